"""What the rules for reading aloud share."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from unicode_rbnf import FormatPurpose, RbnfEngine

Say = Callable[[re.Match[str]], str | None]  # None if the match is not of this kind after all

DASH = r"[-\u2013\u2014]"
MINUS = r"[-\u2212\u2013]"
_CONTEXT_CHARACTERS = 32


@dataclass(frozen=True)
class Rule:
    """Every repeat in a pattern is bounded, so that a long text takes time in proportion to its length."""

    pattern: re.Pattern[str]
    say: Say


def rule(pattern: str, flags: re.RegexFlag = re.IGNORECASE) -> Callable[[Say], Rule]:
    return lambda say: Rule(re.compile(pattern, flags | re.VERBOSE), say)


def before(match: re.Match[str]) -> str:
    return match.string[max(match.start() - _CONTEXT_CHARACTERS, 0) : match.start()]


def after(match: re.Match[str]) -> str:
    return match.string[match.end() : match.end() + _CONTEXT_CHARACTERS]


def follows(match: re.Match[str], words: str) -> bool:
    """Whether one of these words comes just before the match."""
    return bool(re.search(rf"(?<![a-z])(?:{words})[ .:#]*$", before(match), re.IGNORECASE))


@cache
def _engine() -> RbnfEngine:
    return RbnfEngine.for_language("en")


def cardinal(number: int) -> str:
    return _engine().format_number(number).text


def ordinal(number: int) -> str:
    return _engine().format_number(number, FormatPurpose.ORDINAL).text


def year(number: int) -> str:
    return _engine().format_number(number, FormatPurpose.YEAR).text


def spelled(characters: str) -> str:
    """One by one. Piper takes a lone A for the article, and says "eigh" as the letter."""
    return " ".join(
        cardinal(int(each)) if each.isdecimal() else "eigh" if each in "Aa" else each.upper() for each in characters
    )
