"""Which of a page's priced items a question names, and how many of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from firstsight.languages.english.pages.asked import NUMBERS
from firstsight.languages.english.pages.entries import Entry
from firstsight.languages.english.pages.index import Index
from firstsight.languages.english.pages.terms import FILLER, LOOSE, words_in

_JOINTS = frozenset({"and", "or", "plus", "than", "with", "versus", "vs", "the", "between"})
_LIKE, _AHEAD = 0.6, 0.1


@dataclass
class Order:
    terms: list[str] = field(default_factory=list)
    times: int = 1
    joint: str = ""  # the word that parts it from the one before
    items: list[Entry] = field(default_factory=list)  # all that it could mean


def orders_in(index: Index, words: str) -> list[Order]:
    found: list[Order] = []
    for order in _phrases(index, words):
        together = [*found[-1].terms, *order.terms] if found else []
        # "Fish and chips" is one thing.
        if together and order.times == 1 and order.joint in ("and", "with") and _meant(index, together, 0.8):
            found[-1].terms = together
        else:
            found.append(order)
    for order in found:
        order.items = _meant(index, order.terms, _LIKE)
    return found


def _phrases(index: Index, words: str) -> Iterator[Order]:
    """Speech has no commas, so a phrase also ends where the next one's number begins."""
    order = Order()
    for word in words_in(words):
        number = NUMBERS.get(word) or (int(word) if word.isdigit() and len(word) < 3 else 0)
        if number and order.times > 1 and not order.terms:  # "twenty five" is not worked out, and nor is "two 12 inch"
            number = 0
        if number and order.terms and _meant(index, [*order.terms, word], 1.0):  # it is part of the name
            number = 0
        if order.terms and (number or word in _JOINTS):
            yield order
            order = Order()
        order.joint = order.joint or word * (word in _JOINTS)
        order.times = max(order.times, number)
        order.terms += [word] * (not number and word not in FILLER | _JOINTS | LOOSE)
    yield from [order] * bool(order.terms)


def _meant(index: Index, terms: Sequence[str], least: float) -> list[Entry]:
    """Those whose name, column or heading holds every term. Failing that, a term may only mean the same."""
    goods = [entry for entry in index.goods if entry.prices]
    names = [" ".join(cell.text for cell in entry.name) for entry in goods]
    around = [" ".join([*(cell.text for cell in each.columns.values()), index.context_of(each)]) for each in goods]
    match = index.by_letters if least > _LIKE else index.by_meaning
    named = match(terms, names)
    fits = np.maximum(named, 0.85 * index.by_letters(terms, around)).min(axis=0, initial=1)
    fits *= named.max(axis=0, initial=0) >= least
    if not goods or fits.max() < least:
        return []
    best = [(entry, name) for entry, name, fit in zip(goods, names, fits, strict=True) if fit > fits.max() - _AHEAD]
    # "Coffee" is meant before "Iced coffee".
    whole = [entry for entry, name in best if index.by_letters(_words(name), [" ".join(terms)]).min(initial=1) == 1]
    return whole or [entry for entry, _ in best]


def _words(name: str) -> list[str]:
    return [word for word in words_in(name) if word not in FILLER and word.isalpha() and len(word) > 1]
