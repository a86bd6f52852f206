"""What is read one character at a time: telephone numbers, codes and links."""

import re

from firstsight.languages.english.numbers import units
from firstsight.languages.english.numbers.rules import after, follows, rule, spelled
from firstsight.languages.english.numbers.times import MONTH

_PHONE = "call|tel|telephone|phone|fax|dial|text|mobile|cell|ring|hotline|helpline|ext"
ANNOUNCING = rf"""{_PHONE}|(?:code|pin|otp|passcode|password|number)(?: is)?|no|ref|reference|id|lot|batch|account|acct
|serial|invoice|order|zip|ending(?: in)?|rx|ndc|barcode|cvv""".replace("\n", "")
SECRET = r"(?:pass(?:word|code|phrase)|code|pin|key|user ?name|login|ref|reference|id|serial|voucher)(?: is)?"
_MARKS = {
    ".": "dot",
    "/": "slash",
    "-": "dash",
    "_": "underscore",
    "@": "at",
    "?": "question mark",
    "=": "equals",
    "&": "and",
    "#": "hash",
    "*": "star",
    ":": "colon",
    "%": "percent",
    "+": "plus",
    "~": "tilde",
    "!": "exclamation mark",
    "$": "dollar sign",
    ",": "comma",
}
_COUNTED = re.compile(rf"\ ?(?:{units.UNIT}|(?:units?|steps|miles|points|people|times|tablets)\b)", re.I | re.X)
_A_WORD = re.compile(r"(?=.*[aeiou])[A-Za-z][a-z]{3,}")
# Print that has only lost its spaces.
_QUANTITIES = re.compile(
    rf"""(?:[a-z]{{4,20}}|\d{{1,4}}x)\d+(?:{units.UNIT}|st|nd|rd|th|[ap]m)?
    |(?:\d+x){{1,2}}\d+(?:{units.UNIT}|m)? | \d+(?:[mk]?g|[mc]?l|oz)x\d+ | \d\d?(?:h|hr|ft|lb)\d\d?(?:m|min|in|oz)?
    |\d\d?{MONTH}\d\d(?:\d\d)?""",
    re.IGNORECASE | re.VERBOSE,
)
_LONGEST_GROUP = 5


def _digits(run: str) -> str:
    """With pauses, as a person takes a long number in threes or fours."""
    if len(run) <= _LONGEST_GROUP:
        return spelled(run)
    size = 4 if len(run) % 4 == 0 and len(run) % 3 else 3
    starts = [*range(0, len(run) - 1, size), len(run)]  # a last lone digit joins the group before it
    return ", ".join(spelled(run[start:end]) for start, end in zip(starts, starts[1:], strict=False))  # noqa: RUF007


def _characters(code: str) -> str:
    runs = re.findall(r"[A-Za-z]+|.", code)
    return " ".join(_MARKS.get(run) or (run if _A_WORD.fullmatch(run) else spelled(run)) for run in runs)


def _groups(number: str) -> str:
    return "plus " * number.startswith("+") + ", ".join(map(_digits, re.findall(r"\d+", number)))


@rule(r"</?[a-z][a-z0-9]{0,9}/?>")
def _tag(match: re.Match[str]) -> str:
    """Left whole for `speakable` to remove, so that its brackets are not read as comparisons."""
    return match[0]


@rule(
    r"""(?<![\w@.-])(?:(?:https?://|(?=www\.))(?P<address>[^\s"<>]{0,2000}[\w/])
    |(?:[\w.+-]{1,64}@(?:[a-z0-9-]{1,63}\.){1,4}[a-z]{2,12}
       |(?:[a-z0-9-]{1,63}\.){1,4}(?:com|org|net|gov|edu|io|uk|ly|info))\b(?:/[^\s"<>]{0,2000}\w)?)"""
)
def _link(match: re.Match[str]) -> str:
    pieces = re.findall(r"[^\W\d_]+|\d+|.", (match["address"] or match[0]).rstrip("/"))
    return " ".join(
        _MARKS.get(piece) or (spelled(piece) if piece.isdecimal() or len(piece) <= 1 else piece) for piece in pieces
    )


@rule(r"\*\d{1,6}(?:\*\d{1,16}){0,3}\#")
def _keypad(match: re.Match[str]) -> str:
    return " ".join(_MARKS.get(key) or spelled(key) for key in match[0])


@rule(
    r"""(?<![\d.,])(?:\+\d{1,3}[ .-]?(?:\(\d{1,4}\)[ .-]?)?\d{1,12}(?:[ .-]\d{2,8}){0,5}
    |(?:1[ .-]?)?\(\d{2,5}\)[ .-]?\d{3,8}(?:[ .-]\d{3,4})?
    |(?:1[ .-])?\d{3}(?P<mark>[ .-])\d{3}(?P=mark)\d{4}
    |0\d{1,4}(?:\ ?-\ ?|[ .])\d{2,8}(?:[ .-]\d{2,6}){0,3}
    |\d{4}(?:\ \d{4}){2,4}
    |\d{1,8}(?:-\d{1,8}){2,6}
    |\d{5}-\d{4}|\d{3}-(?!\d\d[05]0)\d{4})(?![.,:/]?\d)"""
)
def _telephone(match: re.Match[str]) -> str | None:
    return _groups(match[0]) if sum(map(str.isdecimal, match[0])) >= 7 and not _COUNTED.match(after(match)) else None


@rule(r"\d{1,12}(?:[ .-]\d{2,12}){0,5}(?![.,:/]?\d)")
def _announced(match: re.Match[str]) -> str | None:
    """After "call" or "code", any number is digits."""
    if len(match[0]) < 3 or re.search(r"^\d+\.\d\d?$", match[0]) or _COUNTED.match(after(match)):
        return None
    return _groups(match[0]) if follows(match, ANNOUNCING) else None


@rule(r"(?:\d{16,}|(?<![\d.,])(?:\d{5,15}|0\d{2,3})(?![.,]?\d))")
def _long_number(match: re.Match[str]) -> str | None:
    rounded = len(match[0]) <= 7 and match[0].endswith("000") and match[0][0] != "0"
    return None if len(match[0]) <= 15 and (rounded or _COUNTED.match(after(match))) else _digits(match[0])


@rule(r"(?<![^ :])(?=\S{0,20}\d)(?=\S{0,20}[a-z])[!-~]{1,40}[a-z\d](?![^\W_])")
def _secret(match: re.Match[str]) -> str | None:
    return _characters(match[0]) if follows(match, SECRET) else None


@rule(r"(?<![^\W_])(?=[a-z]{0,20}\d)(?=\d{0,20}[a-z])[a-z\d]{2,40}(?![^\W_]|[.,:/]\d)")
def _mixed(match: re.Match[str]) -> str | None:
    """A code's letters are no units, months or signs, however like them."""
    plain = len(re.findall(r"\D+|\d+", match[0])) < 3 or match[0].isupper() or _QUANTITIES.fullmatch(match[0])
    return None if plain else _characters(match[0])


@rule(r"(?<![^\W_])(?=[A-Z]{0,5}\d)(?=\d{0,20}[A-Z])[A-Z\d]{2,40}(?![^\W_]|[.,]\d)", re.UNICODE)
def _letters_and_digits(match: re.Match[str]) -> str | None:
    code, runs = match[0], re.findall(r"[A-Z]+|\d+", match[0])
    if re.fullmatch(rf"(?:\d+X)?\d+(?:{units.UNIT}|ST|ND|RD|TH|X|X\d+)", code, re.I | re.X):
        return None
    if any(len(run) > 3 and run.isalpha() for run in runs) and len(runs) == 2:
        return None  # a word that print has run into a number
    if len(runs) == 2 and all(len(run) <= 3 and run[0] != "0" for run in runs):
        return " ".join(run if run.isdecimal() else spelled(run) for run in runs)
    return spelled(code)


FIRST = (_tag, _link, _secret, _mixed)
RULES = (_keypad, _telephone, _announced, _long_number, _letters_and_digits)
