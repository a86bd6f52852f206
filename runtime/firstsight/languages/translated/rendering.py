"""A request in English, sentence by sentence."""

import re
import unicodedata
from typing import NamedTuple

from firstsight.languages.translated.folder import Folder
from firstsight.languages.translated.glossary import OTHER, UNKNOWN, Glossary, Sense
from firstsight.languages.translated.order import Order
from firstsight.meaning.rendering import Rendering

_SENTENCE = re.compile(r"¿?(?:[^.?!;\n¿¡]|(?<=\d)\.(?=\d))+[.?!]?")
_WORD = re.compile(r"\d+(?:[.,]\d+)+|[^\W_]+|,")
_COURTESY = "thanks"


class Rendered(NamedTuple):
    english: str
    rendering: Rendering
    unknown: frozenset[str]  # words that stay as they were, for want of an entry


class Renderer:
    def __init__(self, folder: Folder, glossary: Glossary) -> None:
        requests, self._glossary = folder.about.requests, glossary
        self._words, self._questions, self._order = map(Order, (requests.words, requests.questions, requests.order))

    def rendered(self, words: str, asking: bool = True) -> Rendered:
        """Many languages ask by their tone alone, so a lone sentence is a question if it is `asking`."""
        words = "".join(each for each in unicodedata.normalize("NFKC", words) if unicodedata.category(each) != "Cf")
        sentences = [each for each in _SENTENCE.findall(words) if _WORD.search(each.replace(",", ""))]
        english, pairs, unknown = [], [], set()
        for sentence in sentences:
            said = _WORD.findall(sentence)
            matches = list(self._glossary.matches(said))
            pairs.append(
                tuple((" ".join(said[a:b]), sense.english.lstrip("?")) for a, b, sense in matches if said[a] != ",")
            )
            unknown |= {sense.english for *_, sense in matches if sense.kind == UNKNOWN}
            senses = self._words.applied(_telling([sense for *_, sense in matches]))
            question = asking and (sentence[0] == "¿" or sentence[-1] == "?" or sentence is sentences[-1])
            senses = self._order.applied(self._questions.applied(senses) if question else senses)
            if text := _joined(senses):
                english.append(text + ("?" if question else "."))
        text = " ".join(english) or _COURTESY * bool(sentences)
        return Rendered(text, Rendering(tuple(pairs)), frozenset(unknown))


def _telling(senses: list[Sense]) -> list[Sense]:
    """A courtesy takes its commas with it."""
    texts = ["-", *(each.english for each in senses), "-"]
    return [each for n, each in enumerate(senses) if each.english and (each.english != "," or all(texts[n : n + 3]))]


def _joined(senses: list[Sense]) -> str:
    """A sense that no rule has settled is marked with a question mark, and is then left as it is."""
    words = (each.english.lstrip("?") if each.kind == OTHER else each.english for each in senses)
    return re.sub(r"(?: ,)+", ",", " ".join(words)).strip(", ")
