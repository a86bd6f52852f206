"""Spaces between digits. "12 500 €" is one number, "take 2 500 mg tablets" is two, and some could be either."""

import re

from firstsight.languages.english.numbers import codes, money, units
from firstsight.languages.english.numbers.letters import LETTERED, NUMBERED
from firstsight.languages.english.numbers.rules import MINUS, after, before, follows
from firstsight.languages.english.numbers.times import MONTH

_THIN = "[\u2009\u202f]"  # between digits, print sets these only within a number
_BLANKS = re.compile(rf"(?!(?<=\d){_THIN}\d{{3}}(?!\d))\s+")
_CLOSE_SET = re.compile(rf"(?<![\w.,])[1-9]\d{{0,2}}(?:(?:{_THIN}|['\u2019])\d{{3}}){{1,4}}(?!\d)")
_SPACED = re.compile(
    r"(?<![\d.,:/+#])(?<![\d)] )(?:(?<!\w-)|(?<=\d \d{3}-))[1-9]\d{0,2}(?: \d{3}){1,4}"
    r"(?=(?P<decimals>[.,]\d{1,9})?(?![\d/:]|[ .,]\d))"
)
_COUNTING = r"take|give|use|add|swallow|qty|quantity|pack\ of|omega|spf|page|pg"
_MEASURING = (
    "balance|total|amount|due|pay|paid|price|sum|salary|weight|wt|net|contains|contents|volume|dose|max|maximum|exceed"
    "|than"
)
_PACK_SIZE = re.compile(r" ?(?:[mµuk]?g|mcg|[mc]?l|iu|oz|units?)\b", re.IGNORECASE)
_PACKS = re.compile(r" ?\w+ (?:tablet|tab|capsule|caplet|pill|dose|sachet|bottle|can|tin|jar|bag|pack)s\b", re.I)


def settled(text: str) -> str:
    """With one mark for what groups the digits of a number, and a word for a space that may or may not."""
    text = _CLOSE_SET.sub(lambda match: _grouped(match[0]), _BLANKS.sub(" ", text).strip())
    return _SPACED.sub(_spaced, text)


def _grouped(number: str) -> str:
    return re.sub(r"\D", "\u202f", number)


def _spaced(match: re.Match[str]) -> str:
    groups, decimals = match[0].split(), match["decimals"] or ""
    following = after(match)[len(decimals) :]
    if re.search(rf"{money.SIGN} ?-?$", before(match)):
        return _grouped(match[0])
    if before(match)[-1:].isalpha():  # as in "B12 500 mcg"
        return match[0]
    if re.match(rf" ?{money.SIGN}(?![a-z])| (?i:euros?|dollars|pounds|kr|z\u0142)\b", following):
        return _grouped(match[0])
    named = follows(match, rf"(?:{_MEASURING})(?:[ :]+{MINUS})?")
    measured = named or re.match(rf"\ ?{units.UNIT}", following, re.IGNORECASE | re.VERBOSE)
    like_a_telephone = len(groups) > 2 and len(groups[0]) == 3 and not decimals
    if not measured and (follows(match, codes.ANNOUNCING) or like_a_telephone):
        return match[0]
    if len(groups) > 2 or groups[1].startswith("0"):  # no number of its own starts with a zero
        return _grouped(match[0])
    if follows(match, rf"{_COUNTING}|{LETTERED}|{NUMBERED}|vitamin [a-z]|{MONTH}") or _PACKS.match(following):
        return match[0]
    # A count and then a size or a price is printed just as one number is.
    either = _PACK_SIZE.match(following) or decimals.startswith(".")
    return " space ".join(groups) if either and not named else _grouped(match[0])
