"""Print that needs a caution after it, or may not be quoted at all."""

import re

from firstsight.english.printed import UNREADABLE

_DOSE = re.compile(
    rf"""\b(?:dos(?:e|es|age)|mg|mcg)\b
    | (?:\d|[¼½¾]|\b(?:one|two|three|four|half|{UNREADABLE}))[ -]?(?:an?\ )?
      (?:mg|mcg|[µμu]g|ml|iu|units?|(?:milli|micro)grams?|tablets?|capsules?|caplets?|pills?|puffs?|drops?)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGNAL_WORDS = re.compile(r"(?:don.?t|walk)+\d{0,2}")


def has_dose(text: str) -> bool:
    return bool(_DOSE.search(text))


def is_signal(text: str) -> bool:
    """A lone WALK or DON'T WALK, or half of one, with any countdown."""
    return bool(_SIGNAL_WORDS.fullmatch(re.sub(rf"{UNREADABLE}|\W", "", text.lower())))
