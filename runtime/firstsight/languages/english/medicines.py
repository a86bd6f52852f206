"""The words that show a label to be a medicine's, though it may give no dose."""

import re

from firstsight.languages.english import cautions
from firstsight.languages.printed import Sign

_DOSE_UNIT = r"(?:mg|mcg|μg|ug|iu|units?|milligrams?|micrograms?)\b"
_AMOUNT = re.compile(rf"(?<![\d.,])(\d+(?:[.,]\d+)*) ?(%|{_DOSE_UNIT})")
_STRENGTH = re.compile(rf"\d ?{_DOSE_UNIT}|\b(?:tablets|capsules|lozenges)\b")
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


def strengths(text: str) -> list[str]:
    return [number.replace(",", ".") + unit for number, unit in _AMOUNT.findall(text)]


def is_a_medicines(text: str) -> bool:
    """`text` is all of a label, in small letters. Food has milligrams too, and soap comes in tablets."""
    signs = cautions.signs_in(text)
    dosed = (signs.dose_of_medicine or _STRENGTH.search(text)) and not _NO_MEDICINE.search(text)
    return bool(dosed or Sign.MEDICINE in signs or _DISPENSED.search(text))
