"""Sums of money."""

import re
from dataclasses import dataclass

from firstsight.languages.english.numbers import amounts, units
from firstsight.languages.english.numbers.amounts import DECIMAL
from firstsight.languages.english.numbers.rules import DASH, MINUS, before, rule


@dataclass(frozen=True)
class Currency:
    one: str
    many: str
    cent: str = ""
    cents: str = ""


def _dollar(country: str = "") -> Currency:
    return Currency(f"{country}dollar", f"{country}dollars", "cent", "cents")


_CURRENCIES = {
    sign: currency
    for signs, currency in {
        "$": _dollar(),
        "US$ USD": _dollar("U S "),
        "CA$ C$ CAD": _dollar("Canadian "),
        "AU$ A$ AUD": _dollar("Australian "),
        "NZ$ NZD": _dollar("New Zealand "),
        "S$ SGD": _dollar("Singapore "),
        "HK$ HKD": _dollar("Hong Kong "),
        "R$ BRL": Currency("real", "reais", "centavo", "centavos"),
        "£ GBP": Currency("pound", "pounds", "penny", "pence"),
        "€ EUR": Currency("euro", "euros", "cent", "cents"),
        "₹ Rs Rs. INR": Currency("rupee", "rupees", "paisa", "paise"),
        "RM MYR": Currency("ring-git", "ring-git", "sen", "sen"),  # Piper softens the g of "ringgit"
        "CHF": Currency("Swiss franc", "Swiss francs"),
        "¥ JPY": Currency("yen", "yen"),
    }.items()
    for sign in signs.split()
}
SIGN = "(?-i:{})".format("|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True))))
_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
_SCALE = r"(?:(?P<scale>k|m|bn|\ (?:thousand|million|billion|trillion))\b)?"
_NEGATIVE = rf"(?:(?<![\w%)-])(?P<minus>{MINUS})|(?P<true_minus>\u2212)\ ?)?"
_TRAILING_MINUS = r"(?P<trailing>-(?![\w$£€-]))?"


def _sum(amount: str, sign: str, scale: str | None = None) -> str:
    currency = _CURRENCIES[sign]
    if scale:
        return f"{amounts.words(amount)} {_SCALES.get(scale.lower(), scale.strip())} {currency.many}"
    whole, _, cents = amounts.ungrouped(amount).replace(",", ".").partition(".")
    if cents and not (len(cents) == 2 and currency.cents):
        return f"{amounts.words(amount)} {currency.many}"
    large, small = int(whole or 0), int(cents or 0)
    parts = [f"{large} {currency.one if large == 1 else currency.many}"] if large or not small else []
    if small:
        parts.append(f"{small} {currency.cent if small == 1 else currency.cents}")
    return " and ".join(parts)


def _signed(match: re.Match[str], said: str) -> str:
    found = match.groupdict()
    negative = any(found.get(name) for name in ("minus", "true_minus", "inner", "trailing"))
    return f"{'minus ' * negative}{said}{units.rate(match['per'])}"


@rule(rf"\((?P<sign>{SIGN})\ ?(?P<amount>{DECIMAL})\)")
def _bracketed(match: re.Match[str]) -> str:
    """Accounts write a debt in brackets."""
    return f"{_sum(match['amount'], match['sign'])}, in brackets"


@rule(
    rf"""(?P<sign>{SIGN})\ ?(?P<low>{DECIMAL})(?:{DASH}|\ {DASH}\ (?={SIGN}))(?P=sign)?(?P<high>{DECIMAL})
    {_SCALE}(?P<per>{units.PER})"""
)
def _range(match: re.Match[str]) -> str | None:
    if amounts.value(match["low"]) >= amounts.value(match["high"]):
        return None
    low, high = (_sum(match[end], match["sign"], match["scale"]) for end in ("low", "high"))
    return f"{low} to {high}{units.rate(match['per'])}"


@rule(
    rf"""{_NEGATIVE}(?P<sign>{SIGN})(?:\ ?(?P<inner>{MINUS}))?\ ?(?P<amount>{DECIMAL})
    {_SCALE}{_TRAILING_MINUS}(?P<per>{units.PER})"""
)
def _sign_first(match: re.Match[str]) -> str | None:
    if re.fullmatch(r"[A-Z]{2} \d+", match[0]):  # two capitals before a whole number may be any abbreviation
        return None
    return _signed(match, _sum(match["amount"], match["sign"], match["scale"]))


@rule(rf"{_NEGATIVE}(?P<amount>{DECIMAL})\ ?(?P<sign>{SIGN})(?![a-z]|\ ?{MINUS}?\.?\d)(?P<per>{units.PER})")
def _sign_last(match: re.Match[str]) -> str:
    return _signed(match, _sum(match["amount"], match["sign"]))


@rule(rf"{_NEGATIVE}(?P<amount>\d{{1,3}}(?:\.\d)?)(?P<sign>p\b(?!\.m)|\ ?¢)(?P<per>{units.PER})", re.UNICODE)
def _small_change(match: re.Match[str]) -> str | None:
    if match["sign"] == "p" and match["amount"] in ("480", "720"):  # lines of video
        return None
    currency = _CURRENCIES["£" if match["sign"] == "p" else "$"]
    return _signed(match, f"{match['amount']} {currency.cent if match['amount'] == '1' else currency.cents}")


@rule(rf"{DASH}(?=\ ?{SIGN}\ ?\d|\ \d{{1,9}}(?:[.,]\d\d\b|(?:[.,]\d)?\ ?°))")
def _dash(match: re.Match[str]) -> str:
    """A dash that stands apart from a sum or a temperature may be a minus or a separator, so it is read as written."""
    return "minus" if before(match).rstrip()[-1:] in ("", ":") else "dash"


RULES = (_bracketed, _range, _sign_first, _sign_last, _small_change, _dash)
