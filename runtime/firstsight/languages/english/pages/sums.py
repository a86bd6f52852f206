"""Sums and comparisons. They are made from sure prices only, and from the right ones or not at all."""

import re
from collections.abc import Sequence
from dataclasses import replace

from firstsight.languages.english import facts
from firstsight.languages.english.pages.asked import NUMBERS, Asked, Task, Want
from firstsight.languages.english.pages.entries import Entry, Form
from firstsight.languages.english.pages.index import Index
from firstsight.languages.english.pages.orders import Order, orders_in
from firstsight.languages.english.pages.quoting import columns_named, plain, quoted
from firstsight.languages.printed import Reply
from firstsight.meaning.queries import Fact, Target
from firstsight.meaning.reckonings import Operation, Priced, Reckoning

_OPERATIONS = {Task.LEAST: Operation.LEAST, Task.MOST: Operation.MOST, Task.DIFFERENCE: Operation.DIFFERENCE}
_ANY = """item items line meal menu option buy bought order ordered pay paid payment purchase transaction went charged
sell food service course"""
_ANYTHING = frozenset([*_ANY.split(), *NUMBERS])
_SAME_KIND, _RELATED = 0.6, 0.8
_MOST_LISTED = 10


def reckoned(index: Index, asked: Asked) -> Reply | None:
    """None if the question asks for no arithmetic that this page allows."""
    if asked.task in (Task.SHARE, Task.PERCENTAGE):
        return _of_the_total(index, asked)
    if not index.goods or asked.excludes:
        return None
    if asked.task is Task.PICK:
        return _sum(index, asked) if asked.want is Want.MONEY else None
    if asked.task is Task.COUNT:
        own = any(re.search(r"(?i)\b(?:items?|qty|quantity)\b", each.text) for each in index.entries)
        items = [each for entry in index.goods if (each := _priced(index, (), entry))]
        counted = not own and len(items) == len(index.goods) and index.adds_up
        return Reply(reckoning=Reckoning(Operation.COUNT, tuple(items), named=False), partial=True) if counted else None
    if asked.task not in (*_OPERATIONS, Task.UNDER, Task.OVER):
        return None
    orders = orders_in(index, asked.rest)
    if asked.task in _OPERATIONS and len(orders) > 1 and any(each.joint in ("or", "than", "and") for each in orders):
        return _of_orders(index, asked, orders, _OPERATIONS[asked.task])
    heading, entries = _scope(index, asked)
    if entries:
        return _ranked(index, asked, heading, entries)
    if len({entry.heading for entry in index.goods}) > 1:
        return None
    return replace(_ranked(index, asked, None, index.goods), unchecked=(" ".join(asked.terms),))


def _ranked(index: Index, asked: Asked, heading: Entry | None, entries: list[Entry]) -> Reply:
    found = {entry: _priced(index, asked.terms, entry) for entry in entries}
    sign = 1 if asked.task in (Task.UNDER, Task.LEAST) else -1
    items = sorted(filter(None, found.values()), key=lambda item: sign * item.cents)
    doubtful = len(items) < len(entries) or not index.adds_up
    if asked.task in (Task.UNDER, Task.OVER):
        within = [entry for entry, item in found.items() if item and sign * item.cents <= sign * asked.figure]
        return replace(listed(index, asked, within), doubtful=doubtful) if within else Reply(doubtful=doubtful)
    items = [item for item in items if item.cents > 0]
    if len(items) < 2 or (asked.task is Task.DIFFERENCE and len(entries) > 2):
        return listed(index, asked, entries)
    # A price that is in doubt is never said, but its guess shows whether it could have won.
    unsure = [entry for entry, item in found.items() if not item]
    if rivals := [each for each in unsure if any(sign * p.cents < sign * items[0].cents for p in each.costs.values())]:
        leader = next(entry for entry, item in found.items() if item is items[0])
        return replace(listed(index, asked, [leader, *rivals]), unreckoned=True)
    margin = _written(items[0].cents - items[1].cents, items)
    title = plain(heading.rows[0].words, heading) if heading else None
    reckoning = Reckoning(_OPERATIONS[asked.task], tuple(items), margin, named=False, heading=title)
    return Reply(reckoning=reckoning, partial=True, doubtful=doubtful)


def listed(index: Index, asked: Asked, entries: Sequence[Entry]) -> Reply:
    passages = quoted(index, asked, entries[:_MOST_LISTED], listing=True)
    return Reply(passages, goes_on=len(entries) > _MOST_LISTED, partial=True)


def _of_the_total(index: Index, asked: Asked) -> Reply | None:
    total = facts.look_up(index.page, Fact.TOTAL)
    if not (total.exact and asked.figure):
        return None
    boxes = {cell.box for passage in total.passages for row in passage.rows for cell in row.cells}
    lines = [each for each in index.entries if each.prices and each.rows[-1].cells[-1].box in boxes]
    if len(total.passages) > 1 or len(lines) != 1 or not (item := _priced(index, (), lines[0])):
        return Reply(total.passages, unreckoned=True)
    sharing = asked.task is Task.SHARE
    cents = (
        (2 * item.cents + asked.figure) // (2 * asked.figure) if sharing else (item.cents * asked.figure + 50) // 100
    )
    operation = Operation.SHARE if sharing else Operation.PERCENTAGE
    return Reply(reckoning=Reckoning(operation, (item,), _written(cents, [item]), figure=asked.figure))


def _sum(index: Index, asked: Asked) -> Reply | None:
    orders = orders_in(index, asked.rest)
    joined = len(orders) > 1 and all(each.joint in ("and", "plus", "with", "") or each.items for each in orders[1:])
    several = joined or (len(orders) == 1 and orders[0].times > 1 and not index.is_bill)
    named = [order for order in orders if order.items]
    if (
        not several
        or not named
        or (len(named) == 1 and not any(each.joint == "and" or each.times > 1 for each in orders))
    ):
        return None
    return _of_orders(index, asked, orders, Operation.SUM)


def _of_orders(index: Index, asked: Asked, orders: list[Order], operation: Operation) -> Reply | None:
    """If any is missing, could be either of two, or is in doubt, their lines are quoted and nothing is worked out."""
    if operation is not Operation.SUM:  # "which drink is cheaper, the tea or the coffee?"
        orders = orders[next(place for place, each in enumerate(orders) if each.joint in ("or", "than", "and")) - 1 :]
    if not any(order.items for order in orders):
        return None
    items = []
    for order in orders:
        found = [_priced(index, order.terms, entry) for entry in order.items]
        alike = found and all(each and found[0] and each.cents == found[0].cents for each in found)
        # A bill's line is already for all that were bought.
        if alike and found[0] and not (index.is_bill and (order.times > 1 or len(found) > 1)):
            items.append(replace(found[0], times=order.times))
    if len(items) < len(orders) or len({_currency(item) for item in items} - {""}) > 1:
        entries = list(dict.fromkeys(entry for order in orders for entry in order.items))
        missing = tuple(Target(" ".join(order.terms)) for order in orders if not order.items)
        return replace(listed(index, asked, entries), missing=missing, unreckoned=not missing)
    if operation is Operation.SUM:
        cents = sum(item.cents * item.times for item in items)
    else:
        items.sort(key=lambda item: item.cents, reverse=operation is not Operation.LEAST)
        cents = items[0].cents - items[-1].cents
        if any(item.times > 1 for item in items):
            return replace(listed(index, asked, [entry for order in orders for entry in order.items]), unreckoned=True)
    return Reply(reckoning=Reckoning(operation, tuple(items), _written(cents, items)))


def _scope(index: Index, asked: Asked) -> tuple[Entry | None, list[Entry]]:
    """The items of the kind that is asked for: those under its heading, or else those that it names, or else all."""
    terms, goods = [term for term in asked.terms if term not in _ANYTHING], index.goods
    terms = [term for term in terms if not any(columns_named(index, [term], entry) for entry in goods)]
    if not terms:
        return None, goods
    headings = list(dict.fromkeys(entry.heading for entry in goods if entry.heading))
    fits = index.by_meaning(terms, [heading.text for heading in headings]).min(axis=0)
    if under := [
        heading for heading, fit in zip(headings, fits, strict=True) if fit >= max(_SAME_KIND, fits.max() - 0.05)
    ]:
        return under[0] if len(under) == 1 else None, [entry for entry in goods if entry.heading in under]
    fits = index.by_letters(terms, [entry.text for entry in goods]).min(axis=0)
    named = [entry for entry, fit in zip(goods, fits, strict=True) if fit >= _RELATED]
    return None, named


def _priced(index: Index, terms: Sequence[str], entry: Entry) -> Priced | None:
    """None unless one sure price is meant."""
    if entry.form is not Form.ITEM or not entry.costs:
        return None
    places = columns_named(index, terms, entry) or list(entry.costs)[-1 if index.is_bill else 0 :]
    price, row = entry.prices[places[0]], entry.rows[-1]
    several = len(re.findall(r"\d[.,]\d\d|[$£€]\d+\b(?![.,])", row.cells[places[0]].text)) > 1 and not index.is_bill
    if (
        len(places) > 1
        or several
        or not price.sure
        or re.search(r"(?i)\b(?:from|per)\b|/ ?(?:kg|lb)", row.cells[-1].text)
    ):
        return None
    size = entry.columns[places[0]].words if places[0] in entry.columns and not index.is_bill else ()
    name = [word for cell in entry.name for word in cell.words if re.search(r"[\w&+]", word.text) or word.mark]
    return Priced(plain([*name, *size], entry), plain(price.words, entry), price.cents)


def _currency(item: Priced) -> str:
    found = re.search(r"[$£€¥₹]|RM", item.price.text) or re.search(r"(?<=\d)[p¢]", item.price.text)
    return {"p": "£", "¢": "$"}.get(found[0], found[0]) if found else ""


def _written(cents: int, items: Sequence[Priced]) -> str:
    whole = not cents % 100 and not any(re.search(r"[.,]\d\d?\b", item.price.text) for item in items)
    point = "," if all(re.search(r",\d\d?\b(?![.,]\d)", item.price.text) for item in items) else "."
    part = f"{point}{abs(cents) % 100:02}" * (not whole)
    return f"{'-' * (cents < 0)}{max(map(_currency, items))}{abs(cents) // 100}{part}"
