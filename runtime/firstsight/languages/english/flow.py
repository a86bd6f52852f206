"""How print runs on: where its sentences end, and which lines carry on from others."""

import re

from firstsight.languages.english.misreadings import negates

_ABBREVIATION = re.compile(
    r"(?:\w|(?:\w\.)+\w|\d{1,2}|mrs?|ms|dr|prof|st|rd|ave|no|nos|tel|ref|exp|approx|max|min|vs|inc|co|ltd|oz|fl|wt"
    r"|tsp|tbsp|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\.",
    re.IGNORECASE,
)


def runs_on(above: str, below: str) -> bool | None:
    """Whether one line of a table's cell carries on from the other. None if their words do not show it."""
    if re.search(r"(?:[,-]|\b(?:and|or|to|of|than|every|under|over|a|the|in|for|with|not))$", above):
        return True
    first, second = (text.partition(" ")[0] for text in (above, below))
    if first == second or below[:1].isupper() or all(any(map(str.isdigit, word)) for word in (first, second)):
        return False
    return True if below[:1].islower() else None


def breaks_off(paragraph: str) -> bool:
    """Whether it is prose that stops in mid-sentence."""
    words = paragraph.split()
    stopped = re.search(r"[.!?:][\"')\u201d]?[⁰¹²³⁴-⁹ ]*$", paragraph)
    return len(words) >= 5 and not stopped and sum(word.islower() for word in words) > 0.6 * len(words)


def takes_up(broken_off: str, following: str, wrapped: bool) -> bool:
    """Whether these words go on with that sentence. Its last line may be as long as one that `wrapped`."""
    last = broken_off.split()[-1]
    hanging = re.fullmatch(r"and|or|to|of|than|an?|the|in|on|at|by|for|from|with|not|until|before|after", last)
    return bool(hanging or following[:1].islower() or (wrapped and last.islower()))


def opens_an_item(word: str) -> bool:
    """Of a list."""
    return bool(re.fullmatch(r"[•◦▪●■‣]|\d{1,2}[.)]|\(?[a-z\d]\)", word))


def ends_sentence(word: str, following: str) -> bool:
    """`following` is empty at the end of a row."""
    stopped = re.search(r"[^.][.!?][\"')\u201d]?$", word) and not _ABBREVIATION.fullmatch(word)
    return bool(stopped) and (not following or following.lstrip("\"'(\u201c")[:1].isupper())


def may_pause_after(word: str) -> bool:
    """A number stays with its unit, a negation with what it negates, and a broken word with its end."""
    return not (re.search(r"[\d¼½¾$£€-]$", word) or negates(word) or _ABBREVIATION.fullmatch(word))
