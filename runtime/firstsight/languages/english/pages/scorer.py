"""Which entry answers a question: a fitted choice among all of a page's, and none."""

import json
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from firstsight.languages.english.facts.dates import DATE
from firstsight.languages.english.facts.money import AMOUNT
from firstsight.languages.english.pages.asked import NUMBERS, Asked, Want
from firstsight.languages.english.pages.entries import Entry, Form
from firstsight.languages.english.pages.index import Index
from firstsight.languages.english.pages.terms import days_in, terms_in

STORED = Path(__file__).with_name("weights.json")
VERSION = 1
# Evidence against a line. The fit may not turn these round, nor the others, which would only hold for its own pages.
AGAINST = frozenset({
    "any line", "whether", "a word is nowhere", "a thing is nowhere", "another of the kind", "on another day",
    "lacks the value", "names nobody, or no place", "a section, for one value", "a bare heading",
})  # fmt: skip

_NUMBER = rf"(?:\d|\b(?:{'|'.join(word for word in NUMBERS if word not in ('a', 'an'))})\b)"
_TIME = r"\d:\d\d|\d\.\d\d\ ?(?:-|to)|\d\ ?[ap]\.?m\b|\bnoon|midnight|o'clock|\bclosed\b|\d{4}\ ?hrs"
_RECURS = r"\b(?:until|every|once|twice|between|daily|weekly|monthly)\b"
_CALENDAR = r"\b(?:january|february|march|april|may|june|july|august|september|october|november|december|\w+days?)\b"
# A value of these kinds is plain to see, so that a line without one is no answer.
_VALUES = {
    Want.MONEY: re.compile(rf"{AMOUNT.pattern}|\bfree\b|\d%", re.I),
    Want.TIME: re.compile(_TIME, re.I),
    Want.WHEN: re.compile(rf"{_TIME}|{_CALENDAR}|{DATE.pattern}|\b(?:within|after|before|due)\b", re.I | re.X),
    Want.DURATION: re.compile(rf"{_NUMBER}\W*(?:\w+ )?(?:min|hour|hr|day|week|month|year|c?m\b)|{_RECURS}", re.I),
    Want.NUMBER: re.compile(_NUMBER, re.I),
}
_HINTS = {
    Want.PERSON: re.compile(
        r"\b(?:Mrs?|Ms|Miss|Dr)\b|[a-z,] [A-Z][a-z]+ [A-Z][a-z]+|(?i:\bby|cashier|operator|server|waiter|staff)\W+[A-Z]"
    ),
    Want.PLACE: re.compile(
        r"(?i:\b(?:in|at|to|from|visit):? (?:the )?)(?!Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[A-Z]"
        r"|(?i:\b(?:street|road|lane|floor|room|hall|location|venue)\b)"
    ),
    Want.CONDITION: re.compile(r"\b(?:if|unless|otherwise|will be|may be)\b", re.I),
    Want.REASON: re.compile(r"\b(?:because|reason|due to|follows|but|so that)\b", re.I),
    Want.MANNER: re.compile(r"^To \w|\b(?:by|with|online|call|visit|write)\b", re.I),
    Want.ACTION: re.compile(r"\b(?:please|must|need|should|reply|return|sign)\b", re.I),
    Want.PAYMENT: re.compile(r"\b(?:cash|cards?|visa|master\w*|amex|debit|cheque|transfer|online)\b", re.I),
}


def candidates(index: Index) -> list[Entry]:
    return [entry for entry in index.entries if terms_in(entry.text)]


def features(index: Index, asked: Asked) -> dict[str, np.ndarray]:
    """For each candidate. A heading stands for all that is under it."""
    entries = candidates(index)
    sections = [index.under(entry) if entry is not index.title else [] for entry in entries]
    meaning = index.vectors([entry.text.lower() for entry in entries]) @ index.vectors([asked.question])[0]
    section, whether = np.array(list(map(bool, sections))), asked.want is Want.WHETHER
    return {
        "any line": np.ones(len(entries)),
        "meaning": meaning,
        "meaning, above the page's": meaning - np.median(meaning),
        **_words(index, asked, entries),
        **_value(asked, entries, sections),
        "whether": np.full(len(entries), whether),
        "a section, for several things": section * (asked.want is Want.PLURAL),
        "a section, for one value": section * (asked.want in _VALUES or whether),
        "a bare heading": np.array([entry.form is Form.HEADING for entry in entries]) & ~section,
    }


def _words(index: Index, asked: Asked, entries: list[Entry]) -> dict[str, np.ndarray]:
    terms, texts = asked.terms, [entry.text for entry in entries]
    days = [days_in(text) for text in texts]
    on_the_day = np.array([bool(asked.days & each) for each in days])
    letters, near = index.by_letters(terms, texts), index.by_meaning(terms, texts)
    for row in (row for row, term in enumerate(terms) if asked.days and days_in(term)):
        letters[row] = near[row] = on_the_day
    contexts = [index.context_of(entry) for entry in entries]
    # A word that is in many lines, or in the title, says little about which is meant.
    weights = 1 / np.sqrt(np.maximum(letters.sum(axis=1), 1))
    weights *= 1 - 0.6 * index.by_letters(terms, [index.title.text if index.title else ""])[:, 0]
    shares = weights / (weights.sum() or 1)
    own = ([word for word in terms_in(text) if word.isalpha()] for text in texts)
    said = np.array([index.by_letters(words, [asked.rest]).mean() if words else 0 for words in own])
    things = [terms.index(thing) for thing in asked.things]
    lacks_a_thing = 1 - np.maximum(near, index.by_meaning(terms, contexts))[things].min(axis=0, initial=1)
    priced = np.array([any(each.prices for each in (entry, *index.under(entry))) for entry in entries])
    pairs = list(map(" ".join, pairwise(terms)))
    return {
        "its rarest word": (near * weights[:, None]).max(axis=0, initial=0),
        "its own words were said": said,
        "words in a row": np.array([any(pair in text.lower() for pair in pairs) for text in texts]),
        "words of its context": shares @ np.maximum(index.by_letters(terms, contexts) - letters, 0),
        "whether, by its words": shares @ letters * (asked.want is Want.WHETHER),
        "a word is nowhere": np.full(len(entries), 1 - near.max(axis=1).min(initial=1)),
        "a thing is nowhere": np.full(len(entries), 1 - near[things].max(axis=1).min(initial=1)),
        "another of the kind": priced * lacks_a_thing * (1 - said),
        "no words to go by": np.full(len(entries), not terms),
        "on the day": on_the_day,
        "on another day": np.array([bool(asked.days and each) for each in days]) & ~on_the_day,
    }


def _value(asked: Asked, entries: list[Entry], sections: list[list[Entry]]) -> dict[str, np.ndarray]:
    whole = [
        (entry, *(section if len(section) < 3 or section[0].form is not Form.PROSE else ()))
        for entry, section in zip(entries, sections, strict=True)
    ]
    texts = [" ".join(each.text for each in parts) for parts in whole]
    valued, hinted = (_matches(table.get(asked.want) if asked.want else None, texts) for table in (_VALUES, _HINTS))
    if asked.want is Want.MONEY and not re.search(r"\b(?:cost|price|is|are|was|were|for|pay)\b", asked.question):
        valued = _matches(_VALUES[Want.NUMBER], texts)  # "how much does it hold?"
    elif asked.want is Want.MONEY:
        valued = np.maximum(valued, [any(each.prices for each in parts) for parts in whole])
    return {
        "lacks the value": (1 - valued) * (asked.want in _VALUES),
        "hints at the value": hinted,
        "names nobody, or no place": (1 - hinted) * (asked.want in (Want.PERSON, Want.PLACE)),
    }


def chances(found: dict[str, np.ndarray], weights: dict[str, float]) -> np.ndarray:
    """What they leave of 1 is the chance that no entry answers."""
    odds = np.exp(np.sum([weights[name] * values for name, values in found.items()], axis=0))
    return odds / (1 + odds.sum())


@cache
def stored() -> dict[str, float]:
    return json.loads(STORED.read_bytes())["weights"]


def _matches(pattern: re.Pattern[str] | None, texts: list[str]) -> np.ndarray:
    return np.array([bool(pattern and pattern.search(text)) for text in texts], np.float32)
