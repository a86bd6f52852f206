"""From a page's rows to its entries, by their shapes and the spaces between them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from firstsight.languages.english import flow
from firstsight.languages.english.facts import money
from firstsight.languages.english.facts.quotations import NAMED, PROSE
from firstsight.languages.english.facts.spans import hangs
from firstsight.languages.english.pages.entries import Entry, Form, bare_price_in
from firstsight.languages.english.pages.rows import arranged, names_something, with_words
from firstsight.languages.english.pages.terms import days_in
from firstsight.meaning.page import Cell, Page, Row

_PRICED = re.compile(rf"(?:{money.AMOUNT.pattern})(?:\W{{0,2}}[$£€A-Za-z*]{{1,4}}|[,*)\-]| \W)?$")
_INTO_A_PRICE = re.compile(r"\b(?:of|is|was|be|at|for|to|by|over|under|than|pay|paid|costs?|and|or|the|an?) \S+$")
_BULLET = re.compile(r"[-\u2013*\ufffd]")
_HOURS = re.compile(r"\d[.:]\d\d ?(?:-|\u2013|to) ?\d|\d ?[ap]\.?m\b", re.I)
_OF_A_COLUMN = re.compile(r"\b(?:qty|quantity|description|desc|items?|amount|price)\b", re.I)
_OF_NAMES = re.compile(r"description|details|item|product", re.I)  # a heading that is not worth hearing
_MEASURE = re.compile(r"(?i)\b(?:per|each) ?\d+|\d+ ?(?:g|ml|oz|cl|inch|\")(?!\w)")
_FEWEST_BARE_PRICES = 4
_HEADING_WORDS, _NAME_ROWS, _NOTE_ROWS, _SENTENCE_ROWS = 8, 3, 3, 6
_LARGER, _MUCH_LARGER, _APART, _FULL = 1.07, 1.22, 1.28, 0.7


def outline(page: Page) -> list[Entry]:
    return _Outliner(arranged(page.rows)).entries() if page.rows else []


class _Outliner:
    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        drops = [(row.box.y + row.box.h / 2) - (above.box.y + above.box.h / 2) for above, row in pairwise(rows)]
        # The top of a column has all the space that could be wanted over it.
        self._over = [float("inf"), *(drop if drop > 0 else float("inf") for drop in drops), float("inf")]
        steps = sorted(drop for drop in drops if drop > 0)
        self._pitch_px = steps[len(steps) // 3] if steps else 1.0
        self._priced = [self._ends_in_a_price(row) for row in rows]
        bare = [self._ends_in_a_number(row) for row in rows]
        if not any(self._priced) and sum(bare) >= _FEWEST_BARE_PRICES:
            self._priced = bare
        self._taken: dict[int, Entry] = {}  # by each of its rows

    def entries(self) -> list[Entry]:
        columns = self._columns()
        self._headings()
        self._items(columns)
        found: list[Entry] = []
        heading, index = None, 0
        while index < len(self._rows):
            if entry := self._taken.get(index):
                new, index = [entry] * (bool(entry.rows) and entry not in found[-2:]), index + 1
                heading = None if self._priced[index - 1] and money.closes_a_bill(entry.text) else heading
            elif len(self._rows[index].cells) > 1:
                new, index = list(self._fields(index, columns)), index + 1
            else:
                lines = self._paragraph(index)
                new, index = list(_sentences(lines)), index + len(lines)
            for entry in new:
                if entry.form is Form.HEADING:
                    heading = entry
                elif found and found[-1].heading and self._leaves_list(found[-1], entry):
                    heading = None
                entry.heading = None if entry is heading else heading
                found.append(entry)
        return found

    def _leaves_list(self, last: Entry, entry: Entry) -> bool:
        """A list ends at a space, unless its items have spaces between them anyway."""
        index = next((index for index, row in enumerate(self._rows) if row.words[0] is entry.rows[0].words[0]), 0)
        if last.heading and (last.heading.text.endswith(":") or _opens_an_item(last.rows[0])):
            return self._apart(index) and not _opens_an_item(entry.rows[0])
        if last.form is Form.PROSE:
            return False
        described = entry.form is Form.ITEM and any(each.notes for each in self._taken.values())
        return entry.form is Form.PROSE or (self._apart(index) and not described)

    def _apart(self, index: int) -> bool:
        return self._over[index] > _APART * self._pitch_px

    def _ends_in_a_price(self, row: Row) -> bool:
        signed = len(row.cells) > 1 and row.cells[-1].text.startswith(tuple("$£€"))
        if not _PRICED.search(row.text) or (_HOURS.search(row.text) and not signed):
            return False
        if len(row.cells) == 1 and money.AMOUNT.match(row.text) and names_something(row.text):  # "£5 OFF"
            return False
        prose = _INTO_A_PRICE.search(row.text) or (len(PROSE.findall(row.text)) > 1 and len(row.words) > 5)
        return len(row.cells) > 1 or not prose

    def _ends_in_a_number(self, row: Row) -> bool:
        plain = names_something(row.text) and len(re.findall(r"\d+(?:\.\d)?", row.text)) == 1 and ":" not in row.text
        return plain and bool(bare_price_in(row.cells[-1])) and not days_in(row.text)

    def _columns(self) -> dict[int, dict[int, Cell]]:
        """For each row of a table, the headings of its cells. The row that holds those is no entry."""
        found: dict[int, dict[int, Cell]] = {}
        for index, top in enumerate(self._rows[:-1]):
            below = self._rows[index + 1]
            wordy = len(top.cells) > 1 and not re.search(r"[\d:]", _MEASURE.sub("", top.text))
            if not wordy or index in found or (days_in(top.cells[0].text) and len(days_in(top.text)) < 3):
                continue
            wide = len(below.cells) > 2 or len(top.cells) > 2
            if wide and len(below.cells) > 1 and not self._apart(index + 1):
                body = takewhile(lambda i: len(self._rows[i].cells) > 1, range(index + 1, len(self._rows)))
                for each in takewhile(lambda i: not self._apart(i), body):
                    found[each] = _under(top, self._rows[each])
            if index + 1 in found or _OF_A_COLUMN.search(top.text):
                self._taken[index] = Entry(Form.HEADING, [])
        return found

    def _headings(self) -> None:
        rows = self._rows
        for index, (row, below) in enumerate(pairwise(rows)):
            short = len(row.cells) == 1 and len(row.words) <= _HEADING_WORDS and names_something(row.text)
            if not short or self._priced[index] or _opens_an_item(row) or re.search(r"[,;]$|\w{3}\.$|: ?\w", row.text):
                continue
            if self._over[index + 1] == float("inf") or (hangs(row.text, below.text) and row.text[-1] != ":"):
                continue
            # A box is as tall as its letters reach, so their widths are the steadier sign of size.
            size = (row.size_px / below.cells[0].box.h * _letter_px(row) / _letter_px(below)) ** 0.5
            spaced = self._over[index] > 1.05 * self._over[index + 1] and self._over[index] > 1.15 * self._pitch_px
            listing = (self._priced[index + 1] or len(below.cells) > 1) and names_something(below.text)
            capitals = row.text.isupper() and not below.text.isupper() and names_something(below.text)
            if self._over_a_price(index) or (index and self._runs_on(index - 1) and size < _MUCH_LARGER):
                continue
            if row.text[-1] == ":" or size > _MUCH_LARGER or (spaced and (size > _LARGER or listing or capitals)):
                self._taken[index] = Entry(Form.HEADING, [row])

    def _over_a_price(self, index: int) -> bool:
        """An item's name may be set large, with a line about it and then its price underneath."""
        for other in range(index + 1, min(index + 1 + _NAME_ROWS, len(self._rows))):
            if self._priced[other]:
                return not names_something(self._rows[other].text)
            if self._apart(other) or self._apart(other + 1):
                break
        return False

    def _items(self, columns: dict[int, dict[int, Cell]]) -> None:
        rows = self._rows
        priced = [index for index, is_priced in enumerate(self._priced) if is_priced]
        nameless = [index for index in priced if _only_figures(rows[index])]
        first_total = next((index for index in priced if money.closes_a_bill(rows[index].text)), len(rows))
        # Some tills print the name under the figures. Then there is one between the last figures and the total.
        last = max((index for index in nameless if index < first_total), default=len(rows))
        step = 1 if self._beside(last, 1) and first_total < len(rows) else -1
        for index in priced:
            names = self._beside(index, step) if index in nameless else []
            if step < 0 and index == priced[0] and first_total < len(rows) and not self._apart(min(names, default=0)):
                names = names if min(names, default=0) - 1 in self._taken else self._named(names)[-1:]
            named = [rows[each] for each in self._named(names)]
            notes = [row for row in named[1:] if not row.text.isupper() and not index < first_total < len(rows)]
            named = named[: len(named) - len(notes)]
            form = Form.ITEM if named or len(re.findall("[A-Za-z]", rows[index].cells[0].text)) > 2 else Form.FIELD
            form = form if index in nameless else Form.ITEM
            entry = Entry(form, [*named, rows[index]], columns.get(index, {}), notes)
            self._taken |= dict.fromkeys([index, *names], entry)
        for index in (index for index in priced if index < first_total):
            self._describe(index)

    def _describe(self, index: int) -> None:
        """The rows under an item are about it, if another item follows or they are set apart from it."""
        notes = self._beside(index, 1, _NOTE_ROWS + 1)
        if notes and len(notes) <= _NOTE_ROWS and all(len(self._rows[each].cells) == 1 for each in notes):
            below, among = self._rows[notes[0]], any(self._priced[notes[-1] + 1 :][:1])
            if among or below.text[:1].islower() or _letter_px(below) < 0.93 * _letter_px(self._rows[index]):
                self._taken[index].notes += [self._rows[each] for each in notes]
                self._taken |= dict.fromkeys(notes, self._taken[index])

    def _named(self, indices: Sequence[int]) -> list[int]:
        return [index for index in indices if names_something(self._rows[index].text)]

    def _beside(self, index: int, step: int, most: int = _NAME_ROWS) -> list[int]:
        """The rows with no price that run on from this one, up the page or down it."""

        def free(other: int) -> bool:
            inside = 0 <= other < len(self._rows) and not self._priced[other] and other not in self._taken
            return inside and not self._apart(other + (step < 0)) and not money.closes_a_bill(self._rows[other].text)

        found = sorted(takewhile(free, range(index + step, index + step * (most + 1), step)))
        return found if self._named(found) else []

    def _fields(self, index: int, columns: dict[int, dict[int, Cell]]) -> Iterator[Entry]:
        """A row is one entry, unless each of its cells has a label of its own."""
        row, headings = self._rows[index], columns.get(index, {})
        alone = headings and index - 1 not in columns and index + 1 not in columns
        starts = [place for place, cell in enumerate(row.cells) if not place or alone or NAMED.match(cell.text)]
        for start, end in pairwise([*starts, len(row.cells)]):
            own = {place - start: cell for place, cell in headings.items() if start <= place < end}
            if alone and not start and not own:
                own = _under(self._rows[index - 1], row, first=True)
            yield Entry(Form.FIELD, [replace(row, cells=row.cells[start:end])], own)

    def _paragraph(self, first: int) -> list[Row]:
        last = first
        while self._plain(last + 1) and self._runs_on(last):
            last += 1
        return self._rows[first : last + 1]

    def _plain(self, index: int) -> bool:
        return index < len(self._rows) and index not in self._taken and len(self._rows[index].cells) == 1

    def _signs_off(self, index: int) -> bool:
        """A name, and under it the writer's post."""
        brief = all(len(row.words) <= 4 and not re.search(r"[\d:]", row.text) for row in self._rows[index:])
        return brief and index + 2 == len(self._rows) and self._rows[index].text.istitle()

    def _runs_on(self, index: int) -> bool:
        """Whether a row's sentence goes on in the next. To cut a sentence short is worse than to join two lines."""
        row, below = self._rows[index : index + 2]
        if len(row.cells) > 1 or self._priced[index] or flow.ends_sentence(row.words[-1].text, below.words[0].text):
            return False
        if _opens_an_item(below) and not (flow.breaks_off(row.text) and below.text[0].isdigit()):
            return False
        if row.text.endswith(":") and len(row.words) > 2:  # it leads into a list
            return False
        if row.text.endswith(",") and len(row.words) <= 4 and self._apart(index + 1):  # a greeting
            return False
        if hangs(row.text, below.text) or below.text[:1].islower() or self._signs_off(index):
            return True
        if self._apart(index + 1) or NAMED.match(below.text) or (NAMED.match(row.text) and not PROSE.search(row.text)):
            return False
        after = takewhile(lambda each: self._plain(each) and not self._apart(each), range(index + 1, len(self._rows)))
        rest = [self._rows[each] for each in list(after)[:_SENTENCE_ROWS]]
        full = row.box.w > _FULL * max(each.box.w for each in (row, *rest)) and len(row.words) > 2
        stopped = any(flow.ends_sentence(word.text, "") for each in rest for word in each.words)
        return full and (stopped or flow.breaks_off(row.text) or (len(below.words) == 1 and len(row.words) > 2))


def _only_figures(row: Row) -> bool:
    """With perhaps a stock code before them."""
    coded = len(row.cells) > 3 and len(row.cells[0].words) < 3 and re.match(r"[A-Za-z]+\d", row.text)
    return not names_something(" ".join(cell.text for cell in row.cells[bool(coded) :]))


def _opens_an_item(row: Row) -> bool:
    return len(row.words) > 1 and (flow.opens_an_item(row.words[0].text) or bool(_BULLET.fullmatch(row.words[0].text)))


def _sentences(lines: list[Row]) -> Iterator[Entry]:
    words = [word for line in lines for word in line.words]
    ends: list[int] = []
    for index, (word, following) in enumerate(pairwise(words), 1):
        if flow.ends_sentence(word.text, following.text) and index - max(ends, default=0) > 2:  # not "Reg. No"
            ends.append(index)
    for start, end in pairwise([0, *ends, len(words)]):
        rows = [each for line in lines if (each := with_words(line, words[start:end])).cells]
        prose = end - start > 2 and (words[end - 1].text.endswith((".", "!", "?")) or len(rows) > 1)
        yield Entry(Form.HEADING if words[end - 1].text.endswith(":") else Form.PROSE if prose else Form.FIELD, rows)


def _under(top: Row, row: Row, first: bool = False) -> dict[int, Cell]:
    """Each cell's heading. The first cell needs none, where it names its row."""
    if len(top.cells) == len(row.cells):
        found = dict(enumerate(top.cells))
    else:
        found = {place: min(top.cells, key=lambda each: _off_px(each, cell)) for place, cell in enumerate(row.cells)}
        found = {place: each for place, each in found.items() if _off_px(each, row.cells[place]) < 1.5 * each.box.h}
        if len(set(map(id, found.values()))) < len(found):
            return {}
    if first:
        return {0: found[0]} if 0 in found else {}
    named = {place: each for place, each in found.items() if not _OF_NAMES.fullmatch(each.text)}
    return {place: each for place, each in named.items() if place or not names_something(row.cells[0].text)}


def _off_px(one: Cell, other: Cell) -> float:
    """At their left edges, their middles or their right edges, whichever is least."""
    return min(abs(one.box.x + part * one.box.w - other.box.x - part * other.box.w) for part in (0, 0.5, 1))


def _letter_px(row: Row) -> float:
    """Capitals are wider than small letters of the same size."""
    cell = row.cells[0]
    return cell.box.w / max(len(cell.text) + 0.25 * sum(map(str.isupper, cell.text)), 1) or 1.0
