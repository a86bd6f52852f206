"""What a code's text stands for: the fields of GS1, or a Wi-Fi network."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from decimal import Decimal

from firstsight.meaning.barcode import Day, Element, Network

Elements = tuple[tuple[Element, Day | str], ...]

_DATED = (Element.EXPIRY, Element.BEST_BEFORE, Element.SELL_BY, Element.DUE, Element.MADE, Element.PACKED)
# GS1 fixes the length of a field by its first two digits. Any other runs to a group separator.
_FIELD = re.compile(r"00.{18}|0[1-3].{14}|04.{16}|1[1-9].{6}|20..|3[1-6].{8}|41.{14}|[^\x1d]+")
_DIGITAL_LINK = re.compile(r"https?://\S+/01/\d{14}(?!\d)\S*", re.IGNORECASE)
_LINKED_FIELD = re.compile(r"[/?&](\d{2,4})[/=]([\w.-]+)(?=[/?&#]|$)")
_SETTING = re.compile(r"\s*(\w+):((?:\\.|[^;])*);?", re.DOTALL)
_YEARS_AHEAD = 50  # the furthest that GS1 lets two digits of a year mean


def elements_in(data: str) -> Elements:
    """From the code's own bytes, since a batch's number may hold the brackets that set fields apart in print."""
    return _known(_FIELD.findall(data))


def elements_of_link(text: str) -> Elements:
    """A GS1 Digital Link is a web address that holds the same fields."""
    if not _DIGITAL_LINK.fullmatch(text):
        return ()
    return _known(map("".join, _LINKED_FIELD.findall(text, text.rindex("/01/"))))


def network_in(text: str) -> Network | None:
    if text[:5].upper() != "WIFI:":
        return None
    settings = dict(settings_in(text[5:]))
    is_open = settings.get("T", "").lower() == "nopass"
    return Network(settings.get("S", ""), "" if is_open else settings.get("P", ""))


def settings_in(text: str) -> list[tuple[str, str]]:
    """Of the form KEY:value;KEY:value;"""
    return [(key.upper(), _unescaped(value)) for key, value in _SETTING.findall(text)]


def _unescaped(value: str) -> str:
    """Quotation marks go round what would pass for hexadecimal."""
    return re.sub(r"\\([\\;,:\"])", r"\1", re.sub(r'^"([0-9a-fA-F]+)"$', r"\1", value))


def _known(fields: Iterable[str]) -> Elements:
    found = dict.fromkeys(next(_meanings(field), (Element.OTHER, "")) for field in fields)
    return tuple(sorted(found, key=lambda each: list(Element).index(each[0])))


def _meanings(field: str) -> Iterator[tuple[Element, Day | str]]:
    for element in Element:
        value = field.removeprefix(element.value)
        if not value or value == field:
            continue
        if element in _DATED:
            yield from [(element, day)] if (day := _day(value)) else ()
        elif element in (Element.KILOGRAMS, Element.POUNDS):
            if re.fullmatch(r"[0-5][0-9]{6}", value):  # the first digit counts the decimal places
                yield element, f"{Decimal(value[1:]).scaleb(-int(value[0])).normalize():f}"
        else:
            yield element, value


def _day(digits: str) -> Day | None:
    if not re.fullmatch(r"[0-9]{6}", digits):
        return None
    latest, month, day = date.today().year + _YEARS_AHEAD, int(digits[2:4]), int(digits[4:])
    year = latest - (latest - int(digits[:2])) % 100
    try:
        date(year, month, day or 1)
    except ValueError:
        return None
    return Day(year, month, day or None)
