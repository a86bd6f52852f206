"""The tables of `words.toml`, and the form in which words are compared."""

import re
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

import tomlkit

from firstsight.meaning.catalogue import listed

WORD = re.compile(r"[^\W\d_]+|\d+")
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_SAME = {word: str(number) for number, word in enumerate(_NUMBERS)} | {"twenty": "20", "fifty": "50", "gray": "grey"}
_SMALL = {"a", "an", "the", "of", "and", "s"}


@cache
def table() -> dict[str, Any]:
    return tomlkit.parse(Path(__file__).with_name("words.toml").read_text(encoding="utf-8")).unwrap()


def groups(text: str) -> list[tuple[str, ...]]:
    """Of words that mean the same."""
    return [tuple(item.split("/")) for item in listed(text)]


def folded(text: str) -> str:
    """In lower case, and without accents."""
    letters = unicodedata.normalize("NFKD", text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def stem(word: str) -> str:
    """Equal for a singular and its plural, and for a number and its word. Empty for a word that tells nothing."""
    if word in _SMALL:
        return ""
    if word.isdigit():
        return word.lstrip("0") or "0"
    return _SAME.get(word) or (re.sub(r"(?:ie|y|e)$", "", word.removesuffix("s")) if word[3:] else word)


@cache
def stems(phrase: str) -> tuple[str, ...]:
    return tuple(filter(None, map(stem, WORD.findall(folded(phrase)))))


def holds(text: str, phrase: str) -> bool:
    return f" {' '.join(stems(phrase))} " in f" {' '.join(stems(text))} "
