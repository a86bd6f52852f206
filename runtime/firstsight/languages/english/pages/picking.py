"""From each entry's chance to the few lines that are said."""

import re

import numpy as np

from firstsight.languages.english.pages import scorer
from firstsight.languages.english.pages.asked import Asked, Want
from firstsight.languages.english.pages.entries import Entry, Form
from firstsight.languages.english.pages.index import Index
from firstsight.languages.english.pages.terms import LOOSE, days_in, terms_in

# These are chances.
_SURE = 0.6  # that the answer is among what is quoted
_FOR_A_RIVAL = 0.06  # more than that for each further line, since several weak lines do not make a strong one
_RIVAL = 0.12  # that makes a further line worth hearing
_NEAR = 0.2  # that makes a line worth offering at all
# These are likenesses of two words.
_RELATED, _NAMED, _SAME = 0.275, 0.55, 0.7
_IS_THERE = re.compile(r"(?:is|are|was|were) there\b")
_MOST_RIVALS, _MOST_WORDS, _MOST_ALIKE, _NEAREST_LINES = 3, 48, 5, 3


def picked(index: Index, asked: Asked) -> tuple[list[Entry], bool]:
    """The lines, and whether they are the answer or only the nearest thing to it."""
    found = scorer.chances(scorer.features(index, asked), scorer.stored())
    chances = dict(zip(scorer.candidates(index), found, strict=True))
    best, *rivals = sorted(chances, key=chances.__getitem__, reverse=True)[:_MOST_RIVALS]
    if chances[best] < _NEAR:
        return [], False
    chosen = _lines_of(index, asked, best)
    nearest = chosen[:_NEAREST_LINES]
    if not _is_named(index, asked, best):
        related = index.by_meaning(asked.terms, [best.text]).max(initial=0) >= _RELATED
        return nearest if related and best.form is not Form.HEADING else [], False
    outdone, needed = [], _SURE
    for rival in (each for each in rivals if chances[each] >= _RIVAL):
        more = [line for line in _lines_of(index, asked, rival) if line not in chosen]
        if not more or (rival.form is Form.HEADING and len(more) > 2 and asked.want is not Want.PLURAL):
            continue
        words = sum(len(line.text.split()) for line in (*chosen, *more))
        if _outdone(index, asked, rival, best):
            outdone.append(rival)
        elif words <= _MOST_WORDS and _is_named(index, asked, rival):
            chosen, needed = [*chosen, *more], needed + _FOR_A_RIVAL
    chance = sum(chances.get(entry, 0) for entry in {*chosen, *outdone})
    return (chosen, True) if chance >= needed and not asked.excludes else (nearest, False)


def _is_named(index: Index, asked: Asked, entry: Entry) -> bool:
    """Another item's price, or another list, would pass for the one that was asked for."""
    near = index.by_meaning(asked.terms, [entry.text])
    if entry.form is Form.HEADING and asked.want is Want.WHETHER:
        return bool(near.min(initial=1) >= _NAMED)
    if _IS_THERE.match(asked.question) and len(asked.terms) == 2 and " ".join(asked.terms) in asked.question:
        return bool(near.min() >= _RELATED)  # a late fee is no annual fee
    priced = entry in index.goods or any(each.prices for each in index.under(entry))
    if priced and asked.want is Want.MONEY and _is_another(index, asked, entry):
        return False
    exacting = priced or asked.want in (Want.NUMBER, Want.PERSON)
    return not (exacting and asked.terms) or bool(near.max() >= _NAMED)


def _is_another(index: Index, asked: Asked, entry: Entry) -> bool:
    """Each has a word that the other lacks, as crispy duck and crispy beef do. "Adult" is still an adult ticket."""
    things = [thing for thing in asked.things if thing not in LOOSE]
    if len(things) < 2 or index.by_meaning(things, [f"{index.context_of(entry)} {entry.text}"]).min() >= _SAME:
        return False
    if entry.form is Form.HEADING or not entry.prices:
        return True
    own = [word for cell in entry.name for word in terms_in(cell.text) if word.isalpha()]
    return not index.by_letters(own, [asked.rest]).all()


def _outdone(index: Index, asked: Asked, rival: Entry, best: Entry) -> bool:
    """The best is a row with every word that was asked, and its rival lacks one."""
    if best.form is Form.PROSE or not asked.terms:
        return False
    terms = [term for term in asked.terms if not days_in(term)]
    held = index.by_letters(terms, [f"{index.context_of(each)} {each.text}" for each in (best, rival)]) > 0
    days = [any(asked.days & days_in(line.text) for line in (each, *index.under(each))) for each in (best, rival)]
    found = np.vstack([held, days]) if asked.days else held
    return bool(
        (found[:, 0] >= found[:, 1]).all() and (found[:, 0] > found[:, 1]).any() and (days[0] or held[:, 0].all())
    )


def _lines_of(index: Index, asked: Asked, entry: Entry) -> list[Entry]:
    """A heading brings what is under it, and a row brings the others that answer just as well."""
    if entry.form is Form.HEADING:
        under = index.under(entry) if entry is not index.title else []
        return [entry, *([each for each in under if asked.days & days_in(each.text)] or under)]
    if entry.heading and not entry.prices and asked.want in (Want.ACTION, Want.PLURAL, None):
        listed = entry.heading.text.endswith(":") or not entry.text[0].isalnum()
        if listed and not index.by_letters(asked.terms, [entry.text]).any():
            return _lines_of(index, asked, entry.heading)
    if entry.form is Form.PROSE:
        before = index.leading_to(entry)
        return [before, entry] if before and len(f"{before.text} {entry.text}".split()) < 30 else [entry]
    peers = [each for each in index.entries if each.form is entry.form and each is not entry]
    if days_in(entry.rows[0].words[0].text) and (len(asked.days) > 1 or not asked.days):
        week = [each for each in peers if each.heading is entry.heading and days_in(each.rows[0].words[0].text)]
        days = [each for each in week if not asked.days or asked.days & days_in(each.text)]
        return sorted([entry, *days], key=index.entries.index)
    held = index.by_letters(asked.terms, [each.text for each in (entry, *peers)]) > 0
    if not held[:, 0].any() or not (entry.columns or entry in index.goods):
        return [entry]
    covers = [(column >= held[:, 0]).all() for column in held.T[1:]]
    alike = [each for each, same in zip(peers, covers, strict=True) if same and (each.columns or each in index.goods)]
    return [entry, *alike] if len(alike) < min(_MOST_ALIKE, len(peers) - 1) else [entry]
