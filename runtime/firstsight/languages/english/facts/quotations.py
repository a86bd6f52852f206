"""From the words that were matched to what is quoted: their whole sentence or row, its label and its heading."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from firstsight.languages.english.facts.spans import Print, Span, Spot, cut, hangs_on, starts_sentence
from firstsight.meaning.page import Row

PROSE = re.compile(r"\b(?:the|your?|we|our|is|are|was|were|has|have|will|been|be|this|that|with|please)\b", re.I)
NAMED = re.compile(r"[^\s:\d]+(?: [^\s:\d]+){0,2} ?:")
# Over a lone amount, such a heading tells nothing.
_PLAIN_HEADING = re.compile(r"\W*(?:(?:amount|amt|price|total|cost|value)\W*)?(?:[A-Z]{2,3}\W*)?", re.I)
_YEAR_OR_MEASURE = re.compile(r"(?i)\b(?:per|each) ?\d+|\(\d+ ?\w+\)|(?<![\d.,/-])(?:19|20)\d\d(?![\d.,/-])")
_SHORTENED = re.compile(r"[A-Z][A-Za-z]{1,3}\.")  # as in "Mfg. Date"
TAKES_BACK = re.compile(
    r"^(?:but|except|(?:this|that|it)\b.*\b(?:not|cannot|no longer|only))\b|\b(?:however|unfortunately|instead[.,]"
    r"|(?:cannot|can't|not|unable to) (?:be )?guarantee)",
    re.I,
)
_OTHER_SIZE = 1.5  # times the height of the line before
_LABEL_WORDS = 4
_MOST_RIDERS = 3


class Quotations:
    def __init__(self, page: Print) -> None:
        self._page = page

    def of(self, found: Iterable[Span], most: int | None = None, riders: Iterable[Span] = ()) -> list[Span]:
        """Those of the first `most` that differ, and then the riders. A table's row comes after the table's heading."""
        said: dict[str, Span] = {}
        self._add(said, found, most)
        self._add(said, riders, _MOST_RIDERS)
        return list(said.values())

    def _add(self, said: dict[str, Span], found: Iterable[Span], most: int | None) -> None:
        count = 0
        for span in found:
            whole = self._whole(self._labelled(span))
            heard = {spot for each in said.values() for spot in each.spots}
            if _key(whole) in said or heard.issuperset(whole.spots):
                continue
            if count == most:
                break
            count += 1
            for each in (*self._heading(whole), whole, *self._afterthoughts(whole)):
                if not heard.issuperset(each.spots):
                    said.setdefault(_key(each), each)

    def _afterthoughts(self, whole: Span) -> Iterator[Span]:
        """The sentences straight after it that take some of it back."""
        units = list(dict.fromkeys(self._units.values()))
        after = units[units.index(self._units[whole.spots[-1]]) + 1 :]
        return takewhile(lambda unit: TAKES_BACK.search(unit.text), after)

    def _whole(self, span: Span) -> Span:
        units = dict.fromkeys(self._units[spot] for spot in span.spots)
        return Span(tuple(spot for unit in units for spot in unit.spots))

    @cached_property
    def _units(self) -> dict[Spot, Span]:
        """For each word its sentence; or its row, where rows are a list and have no full stops to part them."""
        units = cut(self._page.rows, _starts_unit)
        return {spot: unit for unit in units for spot in unit.spots}

    def _labelled(self, span: Span) -> Span:
        """A bare value's label may lie in another block: to its left, or else over it."""
        whole = self._whole(span)
        if _wordy(whole.text):
            return span
        line = next(line for line in self._page.lines if span.spots[0] in line.spots)
        left = Span(line.before(span).spots[-1:])
        over = (row for row in self._page.rows if span.spots[0] in self._page.below(row).spots and _is_label(row))
        return (left if left and _is_label(self._whole(left)) else next(over, Span())) + span

    def _heading(self, whole: Span) -> Iterator[Span]:
        row = whole.spots[-1].row
        table = (each for each in self._page.rows if each.block == row.block and len(each.spots[0].row.cells) > 1)
        top = next(table, None)
        if not (top and row.tabular) or top.spots[0] in whole.spots or top.box.y > row.box.y:
            return
        heading = top.spots[0].row
        # A heading may hold a number, as "per 100 g" does. So may any whose corner is empty.
        cornered = len(row.cells) > len(heading.cells) and heading.box.x > row.cells[0].box.x + row.cells[0].box.w
        data = re.search(r"[\d:]", _YEAR_OR_MEASURE.sub("", top.text)) and not (cornered and _wordy(top.text))
        lone = sum(bool(re.search(r"\d", cell.text)) for cell in row.cells) == 1
        named = all(re.search(r"\w\w|^%?$", cell.text) for cell in heading.cells)
        if named and not (data or (lone and _PLAIN_HEADING.fullmatch(heading.cells[-1].text))):
            yield top


def is_item(text: str) -> bool:
    """A line such as "Total 4.50" or "Name: Jo", which needs no other."""
    return bool(NAMED.match(text) or re.search(r"\d", text)) and not PROSE.search(text)


def _starts_unit(last: Spot, spot: Spot) -> bool:
    if last.row is spot.row:
        return starts_sentence(last, spot) and not _SHORTENED.fullmatch(last.word.text)
    if starts_sentence(last, spot):
        return True
    if hangs_on(last, spot):
        return False
    if last.word.text.endswith(":"):
        return True
    smaller, larger = sorted((last.row.size_px, spot.row.size_px))
    if larger > _OTHER_SIZE * smaller and last.row.block != spot.row.block:
        return True
    return _lists(last.row, spot.row) and not spot.word.text[:1].islower()


def _lists(above: Row, row: Row) -> bool:
    return is_item(above.text) and (is_item(row.text) or bool(NAMED.match(row.text)))


def _wordy(text: str) -> bool:
    """With a word that is no part of a date or an amount."""
    return bool(re.search(r"(?i)(?<![a-z])(?!jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{3}", text))


def _is_label(span: Span) -> bool:
    return len(span.spots) <= _LABEL_WORDS and _wordy(span.text) and not re.search(r"\d|[.!?]$", span.text)


def _key(span: Span) -> str:
    return re.sub(r"\s", "", span.text.lower())
