"""Writing as a person reads it aloud: money, dates, times, quantities, codes and capitals.

Piper's phonemiser reads plain numbers well, so they stay as digits. It loses a minus, reads "IV" as "roman four" and
makes billions of a telephone number, so all of that is put into words first. What could mean two things is read as
written. The text is read once from left to right, and no rule sees another's words.
"""

import re

from firstsight.languages.english.numbers import codes, letters, money, quantities, thousands, times
from firstsight.languages.english.numbers.rules import Rule

# The first rule that fits wins.
_RULES: tuple[Rule, ...] = (
    *codes.FIRST,
    *times.RULES,
    *money.RULES,
    *codes.RULES,
    *quantities.RULES,
    *letters.RULES,
)
_TOKEN = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)?|\d+|.", re.DOTALL)
_LOOSE_STOP = re.compile(r" (?=[,.;:?!](?: |$))")
_NARROW = {0x2010: "-", 0x2011: "-", 0x2012: "-", 0x2019: "'", 0x2044: "/", 0x03BC: "µ", 0x00BA: "°", 0x02DA: "°"}


def spoken(text: str) -> str:
    """The same sentence, with whatever Piper would misread put into words."""
    text = thousands.settled(text).translate(_NARROW).replace("℃", "°C").replace("℉", "°F")
    said: list[str] = []
    position, rewritten = 0, False
    while position < len(text):
        words, end = _read(text, position)
        if words is None:
            word = text[position:end]
            said.append(f" {word}" if rewritten and word[0].isalnum() else word)
        else:
            joint = ", " if _abuts_a_number(text, position) else "" if said and said[-1] in '("/-' else " "
            said.append(joint + words)
        position, rewritten = end, words is not None
    return _LOOSE_STOP.sub("", " ".join("".join(said).split()))


def _read(text: str, position: int) -> tuple[str | None, int]:
    """The words for what starts here, or None to leave it as it is; and where it ends."""
    for rule in _RULES:
        if (match := rule.pattern.match(text, position)) and (words := rule.say(match)) is not None:
            return words, match.end()
    token = _TOKEN.match(text, position)
    assert token
    return None, token.end()


def _abuts_a_number(text: str, position: int) -> bool:
    """Without a pause, "20 5" would be heard as twenty-five."""
    before = text[max(position - 2, 0) : position]
    return len(before) == 2 and before[0].isdecimal() and before[1] == " " and text[position] in "0123456789$£€"
