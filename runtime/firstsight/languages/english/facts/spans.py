"""Runs of a page's words, by line and by sentence, that can be searched as text and spoken as they were read."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby, islice

from firstsight.languages.english import flow
from firstsight.languages.english.facts.stamps import aligned
from firstsight.meaning.page import Cell, Page, Passage, Row, Word, around
from firstsight.meaning.scene import Box

# A line that ends so cannot end a sentence, however wide the gap after it.
_DANGLING = re.compile(
    r"""(?:[:,;]|\b(?:no|not|never|don'?t|without|of|from|with|and|or|if|unless|than|for|to|may|contains?|every
    |on|at|by|the|your|is|was|has|have|been|be|until|before))$""",
    re.I | re.VERBOSE,
)
# Nor can one that begins so start a sentence, even in capitals.
_CONTINUING = re.compile(r"(?:has|have|is|are|was|were|will|been|and|or|but|unless|until|with|after|of|cannot)\b", re.I)
_ABREAST = 0.5  # of the shorter cell's height, that two cells on one line have in common
_NEXT_LINE = 1.5  # the widest gap between a label and a value below it, in heights of the label


@dataclass(frozen=True, eq=False)
class Spot:
    word: Word
    cell: Cell
    row: Row


@dataclass(frozen=True)
class Span:
    spots: tuple[Spot, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.spots)

    def __add__(self, other: "Span") -> "Span":
        return Span(tuple(dict.fromkeys((*self.spots, *other.spots))))

    @cached_property
    def text(self) -> str:
        """With its guesses, so only for matching."""
        return " ".join(spot.word.text for spot in self.spots)

    @property
    def sure(self) -> bool:
        return all(spot.word.sure for spot in self.spots)

    @property
    def box(self) -> Box:
        return around(spot.cell.box for spot in self.spots)

    @property
    def size_px(self) -> float:
        return max(spot.cell.box.h for spot in self.spots)

    @property
    def block(self) -> int:
        return self.spots[0].row.block

    def found(self, pattern: re.Pattern[str]) -> Iterator["Span"]:
        """Each match, grown to whole words, so that no sign or prefix is cut off."""
        ends = list(accumulate(len(spot.word.text) + 1 for spot in self.spots))
        starts = [0, *ends]
        for match in pattern.finditer(self.text):
            touched = (
                index for index, end in enumerate(ends) if starts[index] < match.end() and end - 1 > match.start()
            )
            yield Span(tuple(self.spots[index] for index in touched))

    def before(self, part: "Span") -> "Span":
        return Span(self.spots[: self.spots.index(part.spots[0])])

    def onwards(self, part: "Span") -> "Span":
        """From the part's first word."""
        return Span(self.spots[self.spots.index(part.spots[0]) :])

    def through(self, part: "Span") -> "Span":
        """To the part's last word."""
        return Span(self.spots[: self.spots.index(part.spots[-1]) + 1])

    def passage(self) -> Passage:
        rows: list[Row] = []
        for _, in_row in groupby(self.spots, lambda spot: id(spot.row)):
            runs = [list(run) for _, run in groupby(in_row, lambda spot: id(spot.cell))]
            cells = tuple(replace(run[0].cell, words=tuple(spot.word for spot in run)) for run in runs)
            row = replace(runs[0][0].row, cells=cells)
            # Blocks are spoken with a full stop between them, which would part "do not" from what it forbids.
            rows.append(replace(row, block=rows[-1].block) if rows and hangs(rows[-1].text, row.text) else row)
        return Passage(tuple(rows))


@dataclass(frozen=True)
class Found:
    spans: tuple[Span, ...] = ()
    exact: bool = True  # False if these are only the nearest thing, such as a bare date for an expiry
    most: int | None = None  # quotations to make of them
    missing: tuple[str, ...] = ()  # of the words that were asked for
    rivals: bool = False  # only one of them is the answer, and no label says which
    polish: Callable[[Span], Span] = lambda quotation: quotation


def exactly(spans: Iterable[Span], most: int | None = 4) -> Found:
    return Found(tuple(spans), most=most)


def each_of(wanted: Sequence[str], find: Callable[[str], Iterable[Span]], most: int | None = 4) -> Found:
    """However many things are asked for, each has its own few spans or is missing."""
    found = {words: tuple(find(words))[:most] for words in wanted}
    missing = tuple(words for words, spans in found.items() if not spans)
    return Found(tuple(span for spans in found.values() for span in spans), missing=missing)


def either(exact: Found, nearest: Found) -> Found:
    return exact if exact.spans else replace(nearest, exact=False)


class Print:
    """One page, cut up in the ways that answers need."""

    def __init__(self, page: Page) -> None:
        self.rows = [
            Span(tuple(Spot(word, cell, row) for cell in row.cells for word in cell.words))
            for row in aligned(page.rows)
        ]

    @cached_property
    def cells(self) -> list[Span]:
        return [Span(tuple(run)) for row in self.rows for _, run in groupby(row.spots, lambda spot: id(spot.cell))]

    @cached_property
    def lines(self) -> list[Span]:
        """From the top. A label and its value can be far enough apart to lie in different blocks."""
        lines: list[list[Span]] = []
        for row in sorted(self.rows, key=lambda row: row.box.y + row.box.h / 2):
            if lines and all(_abreast(row.box, other.box) for other in lines[-1]):
                lines[-1].append(row)
            else:
                lines.append([row])
        return [sum(sorted(line, key=lambda row: row.box.x), Span()) for line in lines]

    @cached_property
    def sentences(self) -> list[Span]:
        """Never cut short: a table's row is one, and so is a sign's block that has no full stop."""
        return cut(self.rows, starts_sentence)

    def below(self, span: Span) -> Span:
        """The row that comes straight under it, if there is one."""
        box = span.box
        under = (
            row
            for row in self.rows
            if box.h / 2 < row.box.y + row.box.h / 2 - (box.y + box.h / 2)
            and row.box.y - (box.y + box.h) < _NEXT_LINE * box.h
            and _columns_meet(box, row.box)
        )
        return min(under, key=lambda row: row.box.y, default=Span())

    def column(self, heading: Span) -> list[Span]:
        """The cells under a cell of a table's top row."""
        top, box = heading.spots[0].row, heading.box
        table = [cell for cell in self.cells if cell.block == top.block and len(cell.spots[0].row.cells) > 1]
        if not table or table[0].spots[0].row is not top:
            return []
        return [cell for cell in table if cell.spots[0].row is not top and _columns_meet(box, cell.box)]

    def labelled(self, label: re.Pattern[str], value: re.Pattern[str]) -> Iterator[Span]:
        """Each label, as far as the first value after it on its line or under it. A heading names its whole column."""
        for line in self.lines:
            for named in line.found(label):
                rest, under = line.onwards(named), self.below(named)
                if beside := next(rest.found(value), None):
                    yield rest.through(beside)
                elif column := [hit for cell in self.column(named) for hit in islice(cell.found(value), 1)]:
                    yield from (rest + column[0], *column[1:])
                elif beneath := next(under.found(value), None):
                    yield rest + under.through(beneath)


def _abreast(one: Box, other: Box) -> bool:
    shared = min(one.y + one.h, other.y + other.h) - max(one.y, other.y)
    return shared > _ABREAST * min(one.h, other.h) and not _columns_meet(one, other)


def _columns_meet(one: Box, other: Box) -> bool:
    return min(one.x + one.w, other.x + other.w) > max(one.x, other.x)


def cut(rows: Iterable[Span], starts: Callable[[Spot, Spot], bool]) -> list[Span]:
    found: list[list[Spot]] = []
    for spot in (spot for row in rows for spot in row.spots):
        if not found or starts(found[-1][-1], spot):
            found.append([])
        found[-1].append(spot)
    return [Span(tuple(spots)) for spots in found]


def starts_sentence(last: Spot, spot: Spot) -> bool:
    if last.row is spot.row:
        return not spot.row.tabular and flow.ends_sentence(last.word.text, spot.word.text)
    if flow.ends_sentence(last.word.text, spot.word.text):
        return True
    if last.row.tabular and spot.row.tabular and len(spot.row.cells) > 1 and len(last.row.cells) > 1:
        return True
    if hangs_on(last, spot):
        return False
    if last.row.tabular or spot.row.tabular:
        return True
    return last.row.block != spot.row.block and not spot.word.text[:1].islower()


def hangs_on(last: Spot, spot: Spot) -> bool:
    """Whether the words at the end of one row and the start of the next tie them together."""
    if last.word.text.endswith(":") and (
        spot.row.text.endswith(":") or spot.row.box.y < last.row.box.y - last.row.box.h
    ):
        return False  # in a column of labels, each has its value beside it
    return hangs(last.word.text, spot.word.text)


def hangs(above: str, below: str) -> bool:
    return bool(_DANGLING.search(above) or _CONTINUING.match(below))
