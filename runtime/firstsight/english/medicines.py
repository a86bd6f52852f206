"""The words that show a label to be a medicine's, though it may give no dose."""

import re

from firstsight.english import cautions

DOSE_UNIT = r"(?:mg|mcg|μg|ug|iu|units?|milligrams?|micrograms?)\b"

_STRENGTH = re.compile(rf"\d ?{DOSE_UNIT}|\b(?:tablets|capsules|lozenges)\b")
_NO_MEDICINE = re.compile(
    r"\b(?:nutrition(?:al)?|calories|kcal|protein|carbohydrate|dishwash\w*|laundry|detergent|coffee|espresso)\b"
)
_DISPENSED = re.compile(
    r"""\b(?:chemists?|apothe\w+|dispens(?:ed|ing|ary)|as\ directed|injectable|suppositor\w+|pessar\w+|transdermal
    |by\ mouth|u-[1-5]00|(?:take|give|use|apply|inject|inhale|instill?|insert|chew|dissolve|puffs?|drops?)\b
        (?!\ (?:away|out|within)\b).{0,50}?\b
        (?:daily|nightly|weekly|(?:a|per|each|every)\ (?:day|week|night|morning)|every\ (?:\S+\ ){1,3}hours?
        |at\ (?:night|bedtime)|in\ the\ morning|(?:when|as|if)\ (?:required|needed)
        |(?:before|after|with)\ (?:food|meals)))\b""",
    re.VERBOSE,
)


def is_a_medicines(text: str) -> bool:
    """`text` is all of a label, in small letters. Food has milligrams too, and soap comes in tablets."""
    signs = cautions.signs_in(text)
    dosed = (cautions.is_medicinal(signs) or _STRENGTH.search(text)) and not _NO_MEDICINE.search(text)
    return bool(dosed or cautions.Sign.MEDICINE in signs or _DISPENSED.search(text))
