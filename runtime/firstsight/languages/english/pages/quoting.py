"""From entries to what is quoted: each with its heading, its columns' headings and whatever takes it back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from firstsight.languages.english.facts.quotations import TAKES_BACK
from firstsight.languages.english.pages.asked import Asked, Want
from firstsight.languages.english.pages.entries import Entry, Form, is_stock_code, less_codes
from firstsight.languages.english.pages.index import Index
from firstsight.meaning.page import Cell, Passage, Row, Word

_LIKE = 0.8


def quoted(index: Index, asked: Asked, entries: Sequence[Entry], listing: bool = False) -> tuple[Passage, ...]:
    """Passages of one block are heard as one quotation, so only a list, or lines that follow on, share one."""
    said: list[Entry] = []
    passages: list[Passage] = []
    block = 0
    for entry in entries:
        follows = said and (listing or index.entries.index(entry) == index.entries.index(said[-1]) + 1)
        block += not follows
        for each in (*_before(index, entry), entry, *_afterthoughts(index, entry)):
            if each not in said:
                said.append(each)
                passages += (_passage(rows, block) for rows in _parts(index, asked, each, listing))
    return tuple(passages)


def columns_named(index: Index, terms: Sequence[str], entry: Entry) -> list[int]:
    """Those of an item's prices whose heading was asked for, as a size is."""
    places = [place for place in entry.prices if place in entry.columns]
    found = index.by_letters(terms, [entry.columns[place].text for place in places]).max(axis=0, initial=0)
    return [place for place, likeness in zip(places, found, strict=True) if likeness >= _LIKE]


def plain(words: Sequence[Word], like: Entry) -> Passage:
    row = like.rows[-1]
    return Passage((replace(row, cells=(replace(row.cells[0], words=tuple(words)),)),))


def _before(index: Index, entry: Entry) -> Iterator[Entry]:
    """A sentence stands by itself, unless its heading leads into it or is one of several."""
    if (heading := entry.heading) and heading is not index.title:
        brief = len(heading.text.split()) <= 4 and not heading.text.endswith("?")
        yield from [heading] * (entry.form is not Form.PROSE or brief or heading.text.endswith(":"))
    elif heading and re.search(r"(?i):$|\b(?:no|not|never|don't|free|without|child\w*|kids?)\b", heading.text):
        yield heading


def _afterthoughts(index: Index, entry: Entry) -> Iterator[Entry]:
    after = index.entries[index.entries.index(entry) + 1 :]
    return takewhile(lambda each: TAKES_BACK.search(each.text), after)


def _parts(index: Index, asked: Asked, entry: Entry, listing: bool) -> Iterator[list[Row]]:
    row = entry.rows[-1]
    if entry.form is not Form.ITEM or not entry.prices:
        yield [*entry.rows[:-1], entry.headed()]
        return
    sizes = columns_named(index, asked.terms, entry)
    if index.is_bill and entry in index.goods:
        # A line's last figure is what it came to. Those before it say how.
        *_, price = entry.costs.values()
        single = len(set(re.findall(r"\d+[.,]\d\d", row.text))) == 1 and not re.search(
            r"(?<![\d.])[2-9] ?[xX*@]", row.text
        )
        brief = (listing or (single and not entry.columns)) and asked.want is not Want.NUMBER
        name = entry.name if brief or len(entry.rows) > 1 else []
        cells = [*name, *([Cell(price.words, row.box)] if brief else _figures(entry))]
    else:
        cells = [cell for above in entry.rows[:-1] for cell in above.cells] + list(entry.headed(sizes or None).cells)
    yield [replace(row, cells=tuple(cells))]
    if entry.notes and not listing:
        yield entry.notes


def _figures(entry: Entry) -> list[Cell]:
    """As far as the last price, less a till's codes."""
    cells = entry.rows[-1].cells[: max(entry.prices) + 1]
    headed = zip(cells, entry.headed().cells, strict=False)
    return [each for cell, each in headed if less_codes([cell]) and (cell in entry.name or not is_stock_code(cell))]


def _passage(rows: list[Row], block: int) -> Passage:
    """An entry's rows run on, whatever the table round them does."""
    return Passage(tuple(replace(row, block=block, tabular=False, unfinished=False) for row in rows))
