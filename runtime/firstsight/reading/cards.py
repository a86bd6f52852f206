"""The codes that a phone would act on: a contact, an event, a message, a call, a place, or a sign-in's secret."""

import quopri
import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from urllib.parse import parse_qsl, unquote

from firstsight.meaning.barcode import Card, Day, Detail, Moment, Purpose
from firstsight.reading.payloads import settings_in

Details = Iterator[tuple[Detail, Moment | str]]

_KEYS = {
    **dict.fromkeys(("N", "FN", "SUMMARY"), Detail.NAME),
    **dict.fromkeys(("ADR", "LOCATION"), Detail.ADDRESS),
    **dict.fromkeys(("NOTE", "DESCRIPTION"), Detail.NOTE),
    **dict.fromkeys(("SUB", "SUBJECT"), Detail.SUBJECT),
    **dict.fromkeys(("TO", "CC", "BCC"), Detail.TO),
    "STATUS": Detail.STATUS,
    "TITLE": Detail.ROLE,
    "ORG": Detail.COMPANY,
    "DTSTART": Detail.START,
    "DTEND": Detail.END,
    "RRULE": Detail.REPEATS,
    "TEL": Detail.PHONE,
    "EMAIL": Detail.EMAIL,
    "URL": Detail.LINK,
    "BODY": Detail.MESSAGE,
}
_BOOKKEEPING = {"BEGIN", "END", "VERSION", "PRODID", "UID", "REV", "DTSTAMP", "CREATED", "SEQUENCE", "LAST-MODIFIED"}
_PROPERTY = re.compile(r"^(?:\w+\.)?([\w-]+)(;[^:\n]*)?:(.*)", re.MULTILINE)
_MOMENT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T([01]\d|2[0-3])([0-5]\d)(?:\d\d)?(Z?))?")
_POINT = re.compile(r"(-?\d+(?:\.\d+)?), ?(-?\d+(?:\.\d+)?)(?:[,;].*)?")


def card_in(text: str) -> Card | None:
    scheme, _, rest = text.strip().partition(":")
    path, _, query = rest.partition("?")
    asked = [(key.upper(), value) for key, value in parse_qsl(query)]
    match scheme.lower():
        case "otpauth" | "otpauth-migration":
            label = re.match(r"//[th]otp/([^&=]*)$", path, re.IGNORECASE)
            return Card(Purpose.SIGN_IN, ((Detail.NAME, unquote(label[1])),) if label else ())
        case "begin" if rest.upper().startswith("VCARD"):
            return _card(Purpose.CONTACT, _properties(text, "VCARD"))
        case "begin":
            return _card(Purpose.EVENT, _properties(text, "VEVENT"))
        case "mecard":
            named = ((key, _given_first(value) if key == "N" else value) for key, value in settings_in(rest))
            return _card(Purpose.CONTACT, _keyed(named))
        case "matmsg":
            return _card(Purpose.EMAIL, _keyed(settings_in(rest)))
        case "mailto":
            return _card(Purpose.EMAIL, _keyed([("TO", unquote(path)), *asked]))
        case "sms" | "smsto" if not rest.startswith(" "):
            number, _, body = rest.partition(":")
            fields = [("TO", unquote(path)), *asked] if "?" in number else [("TO", number), ("BODY", body)]
            return _card(Purpose.TEXT, _keyed(fields))
        case "tel" if not rest.startswith(" "):
            return _card(Purpose.CALL, _keyed([("TEL", unquote(rest))]))
        case "geo" if point := _POINT.fullmatch(path):
            degrees = [(Detail.LATITUDE, point[1]), (Detail.LONGITUDE, point[2])]
            placed = any(map(float, point.groups()))  # 0,0 stands in where only a name is given
            return _card(Purpose.PLACE, [(Detail.NAME, dict(asked).get("Q", "")), *degrees * placed])
    return None


def _card(purpose: Purpose, details: Iterable[tuple[Detail, Moment | str]]) -> Card | None:
    filled = dict.fromkeys(each for each in details if each[1])
    return Card(purpose, tuple(sorted(filled, key=lambda each: list(Detail).index(each[0])))) if filled else None


def _keyed(fields: Iterable[tuple[str, str]]) -> Details:
    for key, value in fields:
        yield (_KEYS[key], value) if key in _KEYS else (Detail.OTHER, " " * bool(value))


def _given_first(name: str) -> str:
    return " ".join(reversed(name.split(",", 1)))


def _properties(text: str, component: str) -> Details:
    """Of the first such component only. A calendar's time zones and alarms have starts and summaries of their own."""
    unfolded = re.sub(r"\n[ \t]|(?<==[0-9A-F]{2})=\n", "", re.sub(r"\r\n?", "\n", text.strip()))
    _, *parts = re.split(rf"(?im)^BEGIN:{component}\b", re.sub(r"(?is)BEGIN:VALARM.*?END:VALARM", "", unfolded))
    body = re.split(rf"(?im)^END:{component}", parts[0])[0] if parts else ""
    found = [(key.upper(), options, value.strip()) for key, options, value in _PROPERTY.findall(body)]
    formatted = any(key == "FN" and value for key, _, value in found)
    for key, options, value in found:
        if key in _BOOKKEEPING or (key == "N" and formatted):
            continue
        if key in ("DTSTART", "DTEND"):
            yield _KEYS[key], _moment(value, options, ends=key == "DTEND") or value
        elif key == "TEL":
            yield Detail.FAX if "FAX" in options.upper() else Detail.PHONE, value.removeprefix("tel:")
        else:
            yield from _keyed([(key, _decoded(key, options, value))])
    yield from [(Detail.OTHER, " ")] * (len(parts) > 1)


def _decoded(key: str, options: str, value: str) -> str:
    if "QUOTED-PRINTABLE" in options.upper():
        value = quopri.decodestring(value.encode()).decode(errors="replace")
    parts = [re.sub(r"\\(.)", r"\1", re.sub(r"\\[nN]", " ", part)) for part in re.split(r"(?<!\\);", value)]
    if key == "N":  # family, given, middle, title, suffix
        return " ".join(filter(None, (*parts[3:4], *parts[1:3], parts[0], *parts[4:])))
    return ", ".join(filter(None, parts))


def _moment(value: str, options: str, ends: bool) -> Moment | None:
    if not (found := _MOMENT.fullmatch(value)):
        return None
    year, month, day, hour, minute, utc = found.groups()
    try:  # whole days end on the day after the last
        when = date(int(year), int(month), int(day)) - timedelta(days=ends and not hour)
    except (ValueError, OverflowError):
        return None
    zone = re.search(r"TZID=\"?(?:[^;]*/)?([^;\"]+)", options)
    clock = f"{hour}:{minute}" if hour else ""
    return Moment(Day(when.year, when.month, when.day), clock, "UTC" if utc else zone[1] if zone else "")
