"""Dates, days and times of day."""

import re

from firstsight.languages.english.numbers import units
from firstsight.languages.english.numbers.rules import (
    DASH,
    after,
    before,
    cardinal,
    follows,
    ordinal,
    rule,
    spelled,
    year,
)

# Not from `calendar`, whose names follow the machine's locale.
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_FULL = {name[:3].lower(): name for name in (*MONTHS, *_DAYS)}
MONTH = rf"(?:{'|'.join(MONTHS)}|sept|{'|'.join(name[:3] for name in MONTHS)})(?![a-z])"
_DAY = rf"(?:{'|'.join(_DAYS)}|tues|weds|thurs?|{'|'.join(name[:3] for name in _DAYS)})(?![a-z])"
_YEAR = r"(?:19|20)\d\d(?!\d)"
_HALF = r"\ ?[ap](?:\.m\b\.?|m\b)"
_HOUR = r"(?:2[0-4]|[01]?\d)"
_CLOCK = rf"(?:{_HOUR}(?::[0-5]\d){{1,2}}(?!\d)(?:{_HALF})?|(?:1[0-2]|0?\d)(?:\.[0-5]\d)?{_HALF})"
_LOOSE_CLOCK = rf"(?:{_CLOCK}|{_HOUR}(?:\.[0-5]\d)?(?![\d.,:/]?\d))"
_PARTS = re.compile(r"(?P<hour>\d+)(?:[:.](?P<minute>\d+))?(?::(?P<second>\d+))? ?(?P<half>[ap])?", re.IGNORECASE)
_TIMER = r"for|timer?\ left|remaining|cook|heat|microwave|high|wait|duration|timer"
_LAST_MONTH, _LAST_DAY = 12, 31


def _as_written(part: str) -> str:
    return year(int(part)) if len(part) == 4 else spelled(part) if part[0] == "0" else cardinal(int(part))


@rule(r"(?<![\d/])(?P<a>\d{4}|\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<c>\d{4}|\d\d)(?!\d|(?P=mark)\d)")
def _numeric_date(match: re.Match[str]) -> str | None:
    """The month is named only if no other order is possible. A two-figure year could come first or last."""
    parts = match["a"], match["b"], match["c"]
    a, b, c = map(int, parts)
    if re.fullmatch(_YEAR, match["a"]) and 0 < b <= _LAST_MONTH and 0 < c <= _LAST_DAY:
        return f"{MONTHS[b - 1]} {ordinal(c)}, {year(a)}"
    if re.fullmatch(_YEAR, match["c"]):
        if 0 < b <= _LAST_MONTH and (_LAST_MONTH < a <= _LAST_DAY or a == b):
            return f"{ordinal(a)} of {MONTHS[b - 1]} {year(c)}"
        if 0 < a <= _LAST_MONTH < b <= _LAST_DAY:
            return f"{MONTHS[a - 1]} {ordinal(b)}, {year(c)}"
    elif len(match["a"]) == 4 or len(match["c"]) == 4:
        return None
    return {"/": " slash ", "-": " dash ", ".": " dot "}[match["mark"]].join(map(_as_written, parts))


@rule(rf"(?<![\d/.-])(?P<month>0[1-9]|1[0-2]|[1-9](?=/))[-/](?P<year>20[1-4]\d)(?![\d/-]|\ ?{units.UNIT})")
def _month_and_year(match: re.Match[str]) -> str:
    return f"{MONTHS[int(match['month']) - 1]} {year(int(match['year']))}"


@rule(
    rf"""(?P<day>3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?[-/ ]?(?P<month>{MONTH})
    (?:\.?[-/ ]?(?P<year>{_YEAR}|\d\d\b(?![:.]\d)))?"""
)
def _day_first(match: re.Match[str]) -> str | None:
    month = _FULL[match["month"][:3].lower()]
    if match["month"].lower() == "may" and not match["year"] and re.match(r" [a-z]", after(match), re.IGNORECASE):
        return None  # "under 12 may take"
    if len(match["year"] or "") == 2:
        return f"{_as_written(match['day'])} {month} {_as_written(match['year'])}"
    return f"{ordinal(int(match['day']))} of {month} {year(int(match['year'])) if match['year'] else ''}"


@rule(rf"(?P<month>{MONTH})\.?[-/ ]?(?:(?P<day>\d\d?)(?:st|nd|rd|th)?(?:,?\ |[-/]))?(?P<year>{_YEAR})")
def _month_first(match: re.Match[str]) -> str:
    day = f" {ordinal(int(match['day']))}," if match["day"] else ""
    return f"{_FULL[match['month'][:3].lower()]}{day} {year(int(match['year']))}"


@rule(rf"(?P<start>{_DAY}|{MONTH})\.?\ ?{DASH}\ ?(?P<end>{_DAY}|{MONTH})")
def _span_of_days(match: re.Match[str]) -> str:
    return f"{_FULL[match['start'][:3].lower()]} to {_FULL[match['end'][:3].lower()]}"


@rule(rf"(?P<name>{_DAY}|{MONTH})(?:\.(?=\ ?\d)|-(?=\d))?")
def _short_name(match: re.Match[str]) -> str | None:
    """Unless a number is beside them, "Sat", "Sun" and "Jan" are other words."""
    certain = match["name"].lower() in ("tue", "tues", "thu", "thur", "thurs", "fri")
    dated = re.match(r"[:,]? ?(?:\d|closed)", after(match), re.IGNORECASE) or re.search(r"\d ?$", before(match))
    return _FULL[match["name"][:3].lower()] if (certain or dated) and match["name"].lower() != "may" else None


def _clock(written: str) -> str:
    parts = _PARTS.match(written)
    assert parts
    hour, minute, second = (int(parts[name] or 0) for name in ("hour", "minute", "second"))
    said = cardinal(hour)
    if minute:
        said += f" {'oh ' * (minute < 10)}{cardinal(minute)}"
    elif parts["minute"] and not parts["half"]:
        said += " o'clock" if 0 < hour <= 12 else " hundred"
    if parts["half"]:
        said += " eigh M" if parts["half"] in "Aa" else " P M"
    return f"{said} and {cardinal(second)} second{'s' * (second > 1)}" if second else said


@rule(r"(?P<minutes>\d\d?):(?P<seconds>[0-5]\d)(?![\d:])(?P<unit>\ ?min(?:ute)?s?\b)?")
def _timer(match: re.Match[str]) -> str | None:
    """A microwave's 2:00 is not two o'clock, so it is read as written."""
    minutes, seconds = int(match["minutes"]), match["seconds"]
    if match["unit"]:
        return f"{minutes} minute{'s' * (minutes != 1)}{f' {int(seconds)} seconds' if int(seconds) else ''}"
    if follows(match, _TIMER) and not re.match(_HALF, after(match), re.IGNORECASE):
        return f"{cardinal(minutes)} {_as_written(seconds)}"
    return None


@rule(
    rf"""(?<![\d:])(?:(?P<start>{_CLOCK})\ ?{DASH}\ ?(?P<end>{_LOOSE_CLOCK})
    |(?P<loose_start>{_LOOSE_CLOCK})\ ?{DASH}\ ?(?P<clock_end>{_CLOCK}))"""
)
def _hours(match: re.Match[str]) -> str:
    return f"{_clock(match['start'] or match['loose_start'])} to {_clock(match['end'] or match['clock_end'])}"


@rule(rf"(?<![\d:]){_CLOCK}")
def _time(match: re.Match[str]) -> str:
    return _clock(match[0])


RULES = (_numeric_date, _month_and_year, _day_first, _month_first, _span_of_days, _short_name, _timer, _hours, _time)
