"""A language's words in English, phrase by phrase. Questions and print are both matched through it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple

from firstsight.errors import FirstsightError
from firstsight.languages import Plurals
from firstsight.languages.translated.folder import GLOSSARY, Folder, phrases
from firstsight.languages.translated.names import Things
from firstsight.meaning.catalogue import SOMETHING

NOUN, OTHER, UNKNOWN = "N", "X", "U"
OF_PRINT = "print"  # the kind of a sense that only print has

_ENDINGS = re.compile(r"\{(\w+)\}")


class Sense(NamedTuple):
    english: str  # empty for a word that adds nothing, as a courtesy does
    kind: str


class Match(NamedTuple):
    start: int
    end: int
    sense: Sense


class Glossary:
    def __init__(self, folder: Folder, things: Things, english: Plurals) -> None:
        self._folder = folder
        self._senses: dict[tuple[str, ...], Sense] = {}
        self._accented: dict[str, Sense] = {}  # an accent can make another word, as in "esta" and "está"
        self._of_print: dict[tuple[str, ...], Sense] = {}
        entries = [*self._entries()]
        for words, thing, many in things.forms():
            if thing != SOMETHING:
                entries.append((words, Sense((english.plural if many else english.name)(thing).lower(), NOUN)))
        plain: set[tuple[str, ...]] = set()
        for words, sense in entries:  # the first entry for a spelling stands
            folded = folder.words(words)
            if sense.kind == OF_PRINT:
                self._of_print.setdefault(folded, sense)
            elif len(folded) == 1 and folded[0] != words.lower():
                self._accented.setdefault(words.lower(), sense)
                self._senses.setdefault(folded, sense)
            elif folded not in plain:
                self._senses[folded] = sense
                plain.add(folded)
        self._longest: dict[str, int] = {}
        for folded in filter(None, (*self._senses, *self._of_print)):
            self._longest[folded[0]] = max(self._longest.get(folded[0], 0), len(folded))

    def matches(self, words: Sequence[str], of_print: bool = False) -> Iterator[Match]:
        """The longest phrase wins. A number, a name or an English word that it does not have stays as it is."""
        folded, start = [self._folder.folded(word) for word in words], 0
        while start < len(words):
            for end in range(min(start + self._longest.get(folded[start], 0), len(words)), start, -1):
                phrase = tuple(folded[start:end])
                exact = self._accented.get(words[start].lower()) if end == start + 1 else None
                if sense := (of_print and self._of_print.get(phrase)) or exact or self._senses.get(phrase):
                    break
            else:
                end, word = start + 1, folded[start]
                sense = Sense(word, NOUN if word in self.english_words else UNKNOWN if word.isalpha() else OTHER)
            yield Match(start, end, sense)
            start = end

    @cached_property
    def own_words(self) -> frozenset[str]:
        return frozenset(word for phrase in (*self._senses, *self._of_print) for word in phrase)

    @cached_property
    def english_words(self) -> frozenset[str]:
        senses = {*self._senses.values(), *self._of_print.values()}
        return frozenset(word for each in senses if each.english[:1] != "?" for word in each.english.split())

    def _entries(self) -> Iterator[tuple[str, Sense]]:
        endings = {name: listing.split("/") for name, listing in self._folder.about.spelling.endings.items()}
        for row in self._folder.rows(GLOSSARY, "english", "kind", "words"):
            kind = OF_PRINT if row["kind"].lower() == OF_PRINT else row["kind"].upper() or OTHER
            sense = Sense(row["english"].lower(), kind)
            for phrase in phrases(row["words"]):
                parts = _ENDINGS.split(phrase)
                if unknown := [each for each in parts[1::2] if each not in endings]:
                    raise FirstsightError(
                        f"{self._folder.path / GLOSSARY} has {phrase!r}, but no endings {unknown[0]}."
                    )
                choices = (endings[part] if place % 2 else [part] for place, part in enumerate(parts))
                yield from (("".join(form), sense) for form in product(*choices))
