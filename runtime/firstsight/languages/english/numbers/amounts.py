"""One number, however it is written: grouped, decimal or with a fraction."""

import re
import unicodedata
from fractions import Fraction

from firstsight.languages.english.numbers.rules import cardinal, ordinal, spelled

_VULGAR = "[¼-¾⅐-⅞]"
_FRACTION = r"(?:1/[2-68]|2/[35]|3/[458]|4/5|5/[68]|7/8|(?:1[135]|[13579])/16)(?![\d/]|[.,]\d)"
DECIMAL = r"""(?:[1-9]\d{0,2}(?:,\d{2,3}){0,4},\d{3}(?!\d)(?:\.\d{1,9})?
    |[1-9]\d{0,2}(?:\.\d{3}){1,4},\d{2}(?!\d)
    |[1-9]\d{0,2}(?:\u202f\d{3}){1,4}(?:[.,]\d{1,9})?(?!\d)
    |[1-9]\d{0,2}(?:\.\d{3}){2}(?!\.?\d)
    |\d{1,15}(?:[.,·]\d{1,15})?(?!\d)
    |(?<![\w.])\.\d{1,15}(?!\d))"""
AMOUNT = rf"(?:(?:\d{{1,3}}[ -])?{_FRACTION}|(?:\d{{1,3}}\ ?)?{_VULGAR}|{DECIMAL})"

_MIXED = re.compile(rf"(?:(?P<whole>\d+)(?:[ -]|(?={_VULGAR})))?(?P<part>\d+/\d+|{_VULGAR})")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
_CONTINENTAL = re.compile(r"\d+(?:\.\d{3})+,\d{2}|\d+(?:\.\d{3}){2}")
_PARTS = {2: "half", 4: "quarter"}


def ungrouped(amount: str) -> str:
    """Without the marks between thousands. A decimal comma stays."""
    if _GROUPED.fullmatch(amount):
        return amount.replace(",", "")
    amount = amount.replace(".", "") if _CONTINENTAL.fullmatch(amount) else amount
    return amount.replace("\u202f", "").replace("·", ".")


def is_fraction(amount: str) -> bool:
    return bool(_MIXED.fullmatch(amount))


def value(amount: str) -> float:
    if mixed := _MIXED.fullmatch(amount):
        return int(mixed["whole"] or 0) + float(_part(mixed["part"]))
    return float(ungrouped(amount).replace(",", "."))


def words(amount: str) -> str:
    if mixed := _MIXED.fullmatch(amount):
        part = _part(mixed["part"])
        name = _PARTS.get(part.denominator) or ordinal(part.denominator)
        said = f"{cardinal(part.numerator)} {name}{'s' * (part.numerator > 1)}"
        if not mixed["whole"]:
            return said
        return f"{cardinal(int(mixed['whole']))} and {f'a {name}' if part.denominator == 2 else said}"
    digits = ungrouped(amount)
    if digits.startswith("."):
        return f"point {spelled(digits[1:])}"
    return digits.replace(",", " comma ")  # Piper would skip it, and "0,5" would be "zero five"


def _part(fraction: str) -> Fraction:
    return Fraction(unicodedata.normalize("NFKC", fraction).replace("\u2044", "/"))
