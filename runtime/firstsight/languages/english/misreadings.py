"""Which printed words matter most, and which readings of them cannot be right."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

from firstsight.languages.english.numbers.codes import SECRET

_UNIT = r"(?:[mµμuk]?g|mcg|m?l|iu|oz|units?|%)"
_NEGATION = r"(?:no|not|non|never|none|without|cannot|\w+n['’]?t(?<!ent)(?<!ant)(?<!int)(?<!unt))"  # noqa: RUF001
_CRITICAL = re.compile(rf"\d|[¼½¾]|^\W*(?:{_UNIT}|{_NEGATION})\W*$", re.IGNORECASE)
_NEGATING = re.compile(rf"\b(?:{_NEGATION}|free|less|zero|de-?caf\w*)\b", re.IGNORECASE)
_BEFORE, _AFTER, _SHORTEST_STEM = ("un", "non", "de"), ("free", "less"), 4
# What a lost decimal point or space, or a letter, a digit and a sign taken for one another, leave behind.
_MALFORMED = re.compile(
    rf"""(?<![\d.,:/-])(?!(?<=\d\ )\d{{3}}\b)0\d+\ ?{_UNIT}(?!\w)
    | (?<![\w.,:/-])0[.,]?\ \d\S*
    | (?<![\w.,:/-])[1-9](?:1/[234]|2/3|3/4)\ ?(?:{_UNIT}|tb?sp|(?:tea|table)spoons?|tablets?|cups?)(?!\w)
    | (?<![\w.,:/-])\d+[.,]?\ [.,]?\d{{1,2}}\ ?{_UNIT}(?!\w)
    | (?<!\w)(?-i:[OoIl]+[.,]?\d[\d.,]*|\d[\d.,]*[Oo][\dOo]*)\ ?{_UNIT}(?!\w)
    | (?<!\w)(?-i:\d+[.,]\d+[km]9|[fS][\d,]+\.\d\d)(?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)


def critical(word: str) -> bool:
    """A number, a unit or a negation: one wrong character changes what a listener does."""
    return bool(_CRITICAL.search(word))


def negates(text: str) -> bool:
    return bool(_NEGATING.search(text))


def opposites(word: str) -> list[str]:
    """As "salted" and "unsalted" are of each other. Most of these are no words."""
    stems = [*map(word.removeprefix, _BEFORE), *map(word.removesuffix, _AFTER)]
    longer = [*(each + word for each in _BEFORE), *(word + each for each in _AFTER)]
    return [other for other in stems + longer if other != word and min(len(word), len(other)) >= _SHORTEST_STEM]


def is_amount(text: str) -> bool:
    return bool(re.fullmatch(r"\S{0,3} ?\d[\d,]*[.,]\d\d ?\S?", text))


def announces_a_code(word: str) -> bool:
    return bool(re.fullmatch(rf"\W*{SECRET}\W*", word, re.IGNORECASE))


def pronounceable(word: str) -> bool:
    """By a voice for the Latin alphabet."""
    return all(not letter.isalpha() or letter in "µμºª" or "LATIN" in unicodedata.name(letter, "") for letter in word)


def impossible(texts: Sequence[str]) -> set[int]:
    """Which of these words are part of a quantity that cannot have been read right."""
    ends = list(accumulate(len(text) + 1 for text in texts))
    return {
        index
        for match in _MALFORMED.finditer(" ".join(texts))
        for index, end in enumerate(ends)
        if end - 1 > match.start() and end - 1 - len(texts[index]) < match.end()
    }


def are_cents(whole: str, small: str) -> bool:
    """Whether these small digits after large ones make a price."""
    return bool(re.fullmatch(r"\d\d[$£€¥]?", small) and re.fullmatch(r"\D*\d+(,\d{3})*", whole))
