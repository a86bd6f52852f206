"""Numbers with their signs, ranges and units."""

import re

from firstsight.languages.english.numbers import amounts, units
from firstsight.languages.english.numbers.amounts import AMOUNT, DECIMAL
from firstsight.languages.english.numbers.rules import DASH, MINUS, after, before, follows, rule
from firstsight.languages.english.numbers.units import PER, UNIT

_PLACE = "flat|apt|apartment|unit|suite|room|seat|row|gate|platform|bus|route|size|class|form|no"
_DATED = "exp|expires|expiry|due|date|dated|on|by|until|before|from|thru"
_SIGN = rf"(?:(?<![^\s(:=~<>\"]){MINUS}|\u2212\ ?)"
_MEASURE = re.compile(rf"\ ?(?:{UNIT}|cup|tab|pill|inch)", re.IGNORECASE)
_MARKS = {
    "<": "less than",
    ">": "more than",
    "<=": "at most",
    "≤": "at most",
    ">=": "at least",
    "≥": "at least",
    "~": "about",
    "≈": "about",
    "#": "number",
    "+/-": "plus or minus",
}
_WIDEST_DOSE_RANGE = 10  # "5-325 mg" is the strengths of two drugs


def _measured(amount: str, unit: str | None, per: str = "") -> str:
    said = amounts.words(amount)
    if not unit:
        return said + units.rate(per)
    if amounts.is_fraction(amount) and amounts.value(amount) < 1 and unit != "%":
        name = units.name(unit, plural=False)
        article = "an" if name.startswith(("ou", "hour", "int")) else "a"
        return f"{'half' if said == 'one half' else f'{said} of'} {article} {name}{units.rate(per)}"
    return f"{said} {units.name(unit, plural=amount != '1')}{units.rate(per)}"


def _is_label(match: re.Match[str], amount: str, unit: str) -> bool:
    """Nothing is measured in "seat 12H", "5G" or "12 W Main Street"."""
    if not (len(unit) == 1 and unit.isupper()):
        return False
    address = match[0].endswith(" W") and re.match(r"\.? [A-Z\d]", after(match))
    return bool(address) or follows(match, _PLACE) or f"{amount}{unit}" in ("2G", "3G", "4G", "5G")


@rule(r"(?P<low>\d{1,4})\ ?/\ ?(?P<high>\d{1,4})(?![\d/])")
def _not_a_fraction(match: re.Match[str]) -> str | None:
    if follows(match, "page|pg|step|part|sheet"):
        return f"{match['low']} of {match['high']}"
    if follows(match, "bp|pressure") or re.match(r" ?mmhg", after(match), re.IGNORECASE):
        return f"{match['low']} over {match['high']}"
    if follows(match, _DATED) and not _MEASURE.match(after(match)):
        return f"{match['low']} slash {match['high']}"
    return None


@rule(r"(?P<feet>\d)'\ ?(?P<inches>\d{1,2})(?:\"|''|”)")
def _height(match: re.Match[str]) -> str:
    return f"{match['feet']} foot {match['inches']}"


@rule(
    rf"""(?P<minus>{_SIGN})?(?!\d{{1,3}}-\d{{1,2}}/\d)(?P<low>{AMOUNT})(?:\ ?(?P<low_unit>{UNIT}))?
    (?P<dash>[-\u2013\u2014~]|\ [-\u2013\u2014~]\ )(?P<high>{AMOUNT})(?!{DASH}\d|[/:]\d{{1,4}}\b)
    (?:\ ?(?P<unit>{UNIT}))?(?P<per>{PER})"""
)
def _range(match: re.Match[str]) -> str | None:
    low, high = amounts.value(match["low"]) * (-1 if match["minus"] else 1), amounts.value(match["high"])
    strengths = (match["unit"] or "").lower() == "mg" and high > _WIDEST_DOSE_RANGE * low
    priced = " " in match["dash"] and re.search(r"[.,]\d\d$", match["high"]) and not match["unit"]
    if low >= high or strengths or priced or re.match(r"0\d", match["high"]) or before(match).endswith(("-", "/")):
        return None
    start = _measured(match["low"], match["low_unit"])
    end = _measured(match["high"], match["unit"], match["per"])
    return f"{'minus ' * bool(match['minus'])}{start} to {end}"


@rule(r"\d{1,6}(?:st|nd|rd|th)\b")
def _ordinal(match: re.Match[str]) -> str:
    return match[0].lower()


@rule(r"(?P<amount>\d{1,9}[.,]\d\d)-(?![\w-])")
def _trailing_minus(match: re.Match[str]) -> str:
    return f"minus {amounts.words(match['amount'])}"


@rule(rf"(?P<minus>{_SIGN})?(?P<amount>{AMOUNT})(?:[ -]?(?P<unit>{UNIT}))?(?P<per>(?(unit){PER}))")
def _quantity(match: re.Match[str]) -> str:
    amount, unit, minus = match["amount"], match["unit"], "minus " * bool(match["minus"])
    if unit and _is_label(match, amount, unit):
        return f"{minus}{amount} {unit}{units.rate(match['per'])}"
    return minus + _measured(amount, unit, match["per"])


@rule(rf"(?<![\w.])(?P<unit>{units.UNMISTAKABLE})(?P<per>{PER})|(?P<degrees>°\ ?[cf]\b)")
def _lone_unit(match: re.Match[str]) -> str:
    single = follows(match, "one|an?|per|each")
    return units.name(match["unit"] or match["degrees"], plural=not single) + units.rate(match["per"] or "")


@rule(rf"(?:[<>]=?|[≤≥~≈\#]|\+/-)(?=\ ?[-$£€]?{DECIMAL})")
def _mark(match: re.Match[str]) -> str:
    return _MARKS[match[0]]


@rule(
    rf"(?<=\d)(?:\ ?(?P<times>[x*])\ ?(?=[\d$£€])|(?P<count>x)\b|\ ?(?P<dash>{DASH})(?:\ |(?<!\ .))(?=\d)|[.:](?=\d))"
)
def _between_numbers(match: re.Match[str]) -> str:
    """Piper would skip a dash, and run the two numbers together."""
    if match["times"] or match["count"]:
        return "times"
    return "dash" if match["dash"] else "dot" if match[0] == "." else "to"


RULES = (_not_a_fraction, _height, _range, _ordinal, _trailing_minus, _quantity, _lone_unit, _mark, _between_numbers)
