"""Print in any of the languages. Its words are matched in English, and quoted as they are printed."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from firstsight.errors import FirstsightError
from firstsight.languages import ENGLISH
from firstsight.languages.printed import Flow, Lines, Misreadings, PrintLanguage, Reply, Sign, Study
from firstsight.languages.translated.glossary import UNKNOWN
from firstsight.languages.translated.pack import Pack, pack_at
from firstsight.meaning.page import Page, Passage, Row, Word
from firstsight.meaning.panels import Fit
from firstsight.meaning.queries import Fact, Query, Target

log = logging.getLogger(__name__)

_LETTERS = re.compile(r"[^\W\d_]+")
_PARTS = re.compile(r"(\W*[\d.,]*)(.*?)(\W*)", re.DOTALL)  # a word's letters, between its signs and any number
_OWN_WORDS = 3  # that a row needs, to be of another language than its page
_LEAST_SHARE = 0.25  # of the words. A few would match in French or Italian too
_LONE_LETTERS = 4  # that a word needs, to tell its language alone


@dataclass(frozen=True)
class _Glossed(Word):
    printed: tuple[Word, ...] = ()


class Prints:
    """English's own rules, with the glossary of each language in front of them."""

    def __init__(self, english: PrintLanguage, folders: Sequence[Path]) -> None:
        self._english, self._folders = english, folders
        self.misreadings: Misreadings = _Misreadings(english.misreadings, self)
        self.flow: Flow = _Flow(english.flow, self)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._english, name)

    def language_of(self, text: str) -> str:
        return self._told(set(_LETTERS.findall(text.lower())))[0]

    def in_languages(self, findings: Iterable[Any]) -> Iterator[Any]:
        """Lazily, each row with its language: that of the page so far, unless its own words plainly say otherwise."""
        words: set[str] = set()
        tally: Counter[str] = Counter()
        for found in findings:
            if isinstance(found, Row):
                own = {each for word in found.words if word.sure for each in _LETTERS.findall(word.text.lower())}
                tally += self._tally(own - words)
                words |= own
                language, lead = self._told(own)
                found = replace(found, language=language if lead >= _OWN_WORDS else _verdict(tally, words)[0])
            yield found

    def spoken_in(self, language: str, text: str) -> str:
        return self.packs[language].numbers.spoken(text) if language in self.packs else self._english.spoken(text)

    def in_english(self, text: str, language: str = "") -> str:
        pack = self.packs.get(language or self.language_of(text))
        return " ".join(each.text for each in _glossed(pack, list(map(Word, text.split())))) if pack else text

    def look_up(self, page: Page, fact: Fact, targets: Sequence[Target] = ()) -> Lines:
        lines = self._english.look_up(self._page(page), fact, targets)
        return replace(lines, passages=tuple(map(_as_printed, lines.passages)))

    def study(self, page: Page, embed: Callable[[Sequence[str]], np.ndarray]) -> Study:
        return _Study(self._english.study(self._page(page), embed))

    def signs_in(self, text: str) -> Sign:
        return self._english.signs_in(text) | self._english.signs_in(self.in_english(text))

    def is_signal(self, text: str) -> bool:
        return any(self._english.is_signal(self.in_english(text, each)) for each in (ENGLISH, *self.packs))

    def legend_fit(self, asked: str, printed: str) -> Fit | None:
        fits = (self._english.legend_fit(asked, each) for each in {printed, self.in_english(printed)})
        return max(filter(None, fits), default=None)

    def is_a_medicines(self, text: str) -> bool:
        return any(map(self._english.is_a_medicines, {text, self.in_english(text)}))

    @cached_property
    def packs(self) -> dict[str, Pack]:
        """A folder with a mistake in it must not stop all reading."""
        packs = {}
        for pack in map(pack_at, self._folders):
            try:
                if pack.glossary.own_words:
                    packs[pack.code] = pack
            except FirstsightError as error:
                log.warning("Print in %s will not be known as that. %s", pack.code, error)
        return packs

    def listed(self, name: str) -> frozenset[str]:
        """One of the lists of words under [print], of all the languages."""
        lists = (pack.folder.words(getattr(pack.folder.about.print, name)) for pack in self.packs.values())
        return frozenset(word for words in lists for word in words)

    @cached_property
    def _telling(self) -> dict[str, frozenset[str]]:
        """For each language, the words that English lacks; and for English, those that the others lack."""
        english = frozenset().union(*(pack.glossary.english_words for pack in self.packs.values()))
        own = {code: pack.glossary.own_words for code, pack in self.packs.items()}
        shared = self.listed("shared")
        telling = {code: words - english - shared for code, words in own.items()}
        return telling | {ENGLISH: english.difference(shared, *own.values())}

    def _tally(self, words: set[str]) -> Counter[str]:
        tally = Counter({ENGLISH: sum(len(word) > 1 and word in self._telling[ENGLISH] for word in words)})
        for code, pack in self.packs.items():
            tally[code] = sum(len(word) > 1 and pack.folder.folded(word) in self._telling[code] for word in words)
        return tally

    def _told(self, words: set[str]) -> tuple[str, int]:
        return _verdict(self._tally(words), words)

    def _page(self, page: Page) -> Page:
        """Rows that came before the page showed its language are of that language too."""
        whole = self.language_of(" ".join(word.text for row in page.rows for word in row.words if word.sure))
        rows = [row if row.language else replace(row, language=whole) for row in page.rows]
        for index, row in enumerate(rows):
            if pack := self.packs.get(row.language):
                cells = (replace(cell, words=tuple(_glossed(pack, cell.words))) for cell in row.cells)
                rows[index] = replace(row, cells=tuple(cells))
        return replace(page, rows=tuple(rows))


def _verdict(tally: Counter[str], words: set[str]) -> tuple[str, int]:
    """The language, or nothing; and by how many words it leads."""
    (language, count), (_, rival), *_ = [*tally.most_common(), ("", 0), ("", 0)]
    wordy = [word for word in words if len(word) > 1]
    alone = len(wordy) <= 2 and all(len(word) >= _LONE_LETTERS for word in wordy)
    enough = language == ENGLISH or (count >= _LEAST_SHARE * len(wordy) and (count > 1 or alone))
    return (language, count - rival) if count > rival and enough else ("", 0)


def _glossed(pack: Pack, words: Sequence[Word]) -> Iterator[Word]:
    """A phrase becomes one word, which holds those that it stands for. What is marked is never part of one."""
    parts = [match.groups() for word in words if (match := _PARTS.fullmatch(word.text))]
    letters = ["" if word.mark else part[1] for word, part in zip(words, parts, strict=True)]
    for start, end, sense in pack.glossary.matches(letters, of_print=True):
        printed = tuple(words[start:end])
        if not (sense.english and letters[start]) or (sense.kind == UNKNOWN and letters[start].isascii()):
            yield from printed
            continue
        english = sense.english.lstrip("?")
        cased = english[0].upper() + english[1:] if letters[start][0].isupper() else english
        text = parts[start][0] + cased + parts[end - 1][2]
        yield _Glossed(text, all(word.sure for word in printed), printed=printed)


def _as_printed(passage: Passage) -> Passage:
    def printed(words: Iterable[Word]) -> tuple[Word, ...]:
        return tuple(each for word in words for each in (word.printed if isinstance(word, _Glossed) else (word,)))

    def row(glossed: Row) -> Row:
        return replace(glossed, cells=tuple(replace(cell, words=printed(cell.words)) for cell in glossed.cells))

    return Passage(tuple(map(row, passage.rows)))


class _Study:
    def __init__(self, english: Study) -> None:
        self._english = english

    def reply(self, query: Query) -> Reply | None:
        if (reply := self._english.reply(query)) is None:
            return None
        if reckoning := reply.reckoning:
            items = (
                replace(each, name=_as_printed(each.name), price=_as_printed(each.price)) for each in reckoning.items
            )
            heading = reckoning.heading and _as_printed(reckoning.heading)
            reckoning = replace(reckoning, items=tuple(items), heading=heading)
        return replace(reply, passages=tuple(map(_as_printed, reply.passages)), reckoning=reckoning)


class _Misreadings:
    """A negation in any language needs a surer reading, and stays with what it negates."""

    def __init__(self, english: Misreadings, prints: Prints) -> None:
        self._english, self._prints = english, prints

    def __getattr__(self, name: str) -> Any:
        return getattr(self._english, name)

    def critical(self, word: str) -> bool:
        return self._english.critical(word) or word.lower().strip(".,:;!¡") in self._negations

    def negates(self, text: str) -> bool:
        return self._english.negates(text) or not self._negations.isdisjoint(_LETTERS.findall(text.lower()))

    @cached_property
    def _negations(self) -> frozenset[str]:
        return self._prints.listed("negations")


class _Flow:
    def __init__(self, english: Flow, prints: Prints) -> None:
        self._english, self._prints = english, prints

    def __getattr__(self, name: str) -> Any:
        return getattr(self._english, name)

    def ends_sentence(self, word: str, following: str) -> bool:
        return self._english.ends_sentence(word, following.lstrip("¿¡«")) and not self._is_shortened(word)

    def may_pause_after(self, word: str) -> bool:
        held = self._is_shortened(word) or self._prints.misreadings.negates(word)
        return self._english.may_pause_after(word) and not held

    def _is_shortened(self, word: str) -> bool:
        return word.endswith(".") and word[:-1].lower() in self._abbreviations

    @cached_property
    def _abbreviations(self) -> frozenset[str]:
        return self._prints.listed("abbreviations")
