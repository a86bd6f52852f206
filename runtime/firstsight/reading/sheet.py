"""One picture from its first words to its last. Rows are given as soon as their place in the order is certain."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from threading import Event

import numpy as np
from PIL import Image

from firstsight.errors import Cancelled
from firstsight.meaning.page import Cut, Edge, Found, Mirrored, OtherScript, Row, Script, Unread, around
from firstsight.reading import gutters
from firstsight.reading.barcodes import Codes, codes_in
from firstsight.reading.edges import cut_edges
from firstsight.reading.ink_check import Glyph
from firstsight.reading.layout import Block, ColumnLine, blocks_of
from firstsight.reading.lines import Line
from firstsight.reading.ocr import Ocr
from firstsight.reading.pose import Pose
from firstsight.reading.rows import RowReader
from firstsight.reading.scripts import by_letters
from firstsight.reading.survey import Survey
from firstsight.reading.text_layer import TextLayer
from firstsight.vision.frame import Frame
from firstsight.vision.typeset import Typeset

MAX_LINES = 1500
WORD_HEIGHTS = 2.0  # a line that is shorter, alone and unreadable is a mark or a pattern, and not print
_SIGN_LINES, _HEADLINE = 12, 1.8  # a sign has no more lines, or else one this many times the size of the rest
_DEVICE_LINES = 30  # a picture with more is of a page
_CLEAR_HEIGHTS = 8  # of lines scanned below a row, to tell a table from columns and a column's end from a gap
_GUTTER_HEIGHTS = 3.5  # and to tell a gutter from a wide space
_PLAIN = 0.9  # the recogniser's confidence in a line


class Sheet:
    def __init__(self, ocr: Ocr, frame: Frame, cancel: Event, proven: set[Glyph]) -> None:
        """`proven` is shared by the pages of a file."""
        self._ocr, self._frame, self._cancel = ocr, frame, cancel
        image = np.array(frame.image)
        self._layer = layer = TextLayer(ocr, image, frame.typeset or Typeset(), proven)
        self._known, self._drawn = layer.known, set(layer.known)  # a line that the ink belies keeps its place
        self._survey = survey = Survey(ocr, image, list(layer.known), layer.doubtful)
        if not survey.posed:
            survey.look()
            if not survey.posed:
                survey.settle_pose()
        self._rows = RowReader(ocr, survey.image, lambda: survey.lines, self._known)
        self._spans = cache(partial(gutters.inked, survey.image))
        self._numbers: dict[Line, int] = {}  # of the block of each line that has been read
        self._legible: set[int] = set()  # blocks
        self._held: dict[int, tuple[Row, Sequence[Line]]] = {}  # the last unreadable row of any other block
        self._said: list[Row] = []
        self._told: set[Edge] = set()
        self._unread: set[Unread] = set()

    def may_show(self, digits_in: Callable[[np.ndarray], bool]) -> bool:
        """Whether a display is worth seeking. A page of print is spared even the quick look."""
        survey = self._survey
        sparse = self._frame.typeset is None and len(survey.lines) <= _DEVICE_LINES
        return sparse and (not survey.posed or digits_in(survey.image))

    def findings(self) -> Iterator[Found]:
        survey = self._survey
        if survey.pose.mirrored:
            yield Mirrored()
        if self._layer.scrambled:
            for line in sorted(self._drawn, key=lambda line: line.centre[1]):
                self._check_cancel()
                self._layer.check(line)
        sign = self._is_a_sign()
        if (sign or self._drawn) and survey.lines:
            first = self._blocks(sign, 0)[0]
            bottom = max(line.box.y + line.box.h for line in first.lines)
            alone = len(first.rows) == 1 and all(line.box.y > bottom for line in self._layer.doubtful)
            if all(map(self._settled, first.lines)) and (sign or alone):
                yield from self._read(first, self._rows.rows_of(first))
        for frontier in survey.scan(self._settled):
            self._check_cancel()
            if len(survey.lines) > MAX_LINES:
                break
            if not sign:
                yield from self._read_down_to(frontier)
        for block in self._blocks(not self._legible and self._is_a_sign()):
            yield from self._read(block, self._rows.rows_of(block))
        yield from self._rest()

    def _check_cancel(self) -> None:
        if self._cancel.is_set():
            raise Cancelled

    def _settled(self, line: Line) -> bool:
        return line in self._numbers or line in self._drawn or self._survey.firm(line)

    def _is_a_sign(self) -> bool:
        """Then its largest print goes first. A document is read from its top."""
        heights = [line.height for line in self._survey.lines if line.heights > 1.2 or len(self._survey.lines) < 4]
        if not heights or self._frame.typeset is not None:
            return False
        return len(heights) <= _SIGN_LINES or max(heights) >= _HEADLINE * float(np.median(heights))

    def _part_columns(self, frontier: float) -> None:
        survey = self._survey
        final = [
            line
            for line in survey.lines[:MAX_LINES]
            if line not in self._drawn and (line.centre[1] < frontier or self._settled(line))
        ]
        for line, starts in gutters.column_starts(final, self._spans).items():
            if line not in self._numbers and not (starts == {0} and isinstance(line, ColumnLine)):
                others = [other for other in survey.lines if other is not line]
                parts = [part for part, _ in gutters.parts_of(line, self._spans(line), starts)]
                # Lines that were found in pieces overlap.
                survey.lines = others + [
                    part for part in parts if len(parts) == 1 or all(part.share_within(other) < 0.7 for other in others)
                ]

    def _blocks(self, largest_first: bool, frontier: float = math.inf) -> list[Block]:
        self._part_columns(frontier)
        lines = sorted(self._survey.lines, key=lambda line: line.centre[1])[:MAX_LINES]
        blocks = blocks_of(lines, self._rows)
        if largest_first and blocks:
            first = max(blocks, key=lambda block: max(line.prominence for line in block.lines))
            size = max(line.height for line in first.lines)
            if any(line.height < 0.8 * size for line in blocks[0].lines):  # or they are all alike, and in order
                blocks.sort(key=lambda block: block is not first)
        return blocks

    def _read_down_to(self, frontier: float) -> Iterator[Found]:
        """While the scan goes on below. It stops at a second column, since the first may not have ended."""
        above: list[Line] = []
        for block in self._blocks(False, frontier):
            box = around(line.box for line in block.lines)
            beside = (line for line in above if line.box.x + line.box.w < box.x + line.height)
            if any(frontier - line.centre[1] < _CLEAR_HEIGHTS * line.height for line in beside):
                return
            for row in self._rows.rows_of(block):
                clear = _CLEAR_HEIGHTS if len(row) > 1 else _GUTTER_HEIGHTS if self._gapped(row[0]) else 0.5
                if any(frontier - line.centre[1] < clear * line.height for line in row):
                    return
                yield from self._read(block, [row])
            above += block.lines

    def _gapped(self, line: Line) -> bool:
        return line not in self._drawn and bool(gutters.wide_gaps(line, self._spans(line)))

    def _read(self, block: Block, rows: Sequence[Sequence[Line]]) -> Iterator[Found]:
        begun = (self._numbers[line] for line in block.lines if line in self._numbers)
        number = max(begun, default=max(self._numbers.values(), default=-1) + 1)
        for lines in filter(None, ([line for line in row if line not in self._numbers] for row in rows)):
            self._check_cancel()
            for line in lines:
                self._layer.check(line)
            if lines[0] in block.rows[0] and self._carries_on(block):
                number = self._said[-1].block
            self._numbers |= dict.fromkeys(lines, number)
            if not (lines := [line for line in lines if not self._in_a_code(line)]):
                continue
            row = self._rows.row(lines, block, number)
            unknown = bool(self._layer.doubtful) or self._rows.flow.breaks_off(self._paragraph(row))
            row = replace(row, followed=lines[-1] not in block.rows[-1] or (unknown and lines[-1] in self._known))
            if self._frame.typeset:
                row = self._layer.marked(row, lines)
            if (
                number not in self._legible
                and not is_legible(row)
                and not (row.typeset and any(word.mark for word in row.words))
            ):
                if any(cell.display for cell in row.cells):
                    self._unread.add(Unread.DISPLAY)
                elif any(line.heights > WORD_HEIGHTS for line in lines) and row.cells:
                    self._held[number] = row, lines
                continue
            if number not in self._legible:
                self._legible.add(number)
                yield from self._cut(block.lines)
            if number in self._held:
                yield self._held.pop(number)[0]
            if row.cells:
                self._said.append(row)
                yield row

    def _carries_on(self, block: Block) -> bool:
        """Whether it goes on with the sentence last read: at the top of the next column, or after a wide space."""
        if not self._said or block.tabular or (last := self._said[-1]).tabular or self._is_a_sign():
            return False
        line, box = block.rows[0][0], last.box
        above = [row for row in self._said[-4:-1] if row.block == last.block]
        under = 0 < line.box.y - box.y < 2.5 * box.h and line.box.x < box.x + box.h
        next_column = bool(above) and line.box.x > box.x + box.w and line.box.y < box.y
        full = next_column and box.w > 0.8 * max(row.box.w for row in above) and len(block.rows) > 1
        alike = 0.8 < line.height / last.size_px < 1.25
        broken = alike and (under or next_column) and self._rows.flow.breaks_off(self._paragraph(last))
        return broken and self._rows.flow.takes_up(last.text, self._rows.text_of(line), full)

    def _paragraph(self, last: Row) -> str:
        """The end of it."""
        above = (row for row in self._said[-3:] if row.block == last.block and row is not last)
        return " ".join(row.text for row in (*above, last))

    def _in_a_code(self, line: Line) -> bool:
        """A QR code's squares pass for letters. Codes take time to find, so plain words do not wait for that."""
        doubtful = line not in self._known and self._rows.legibility(line) < _PLAIN
        return doubtful and self._codes.cover(line.centre)

    @cached_property
    def _codes(self) -> Codes:
        pose, image = self._survey.pose, self._frame.image
        return codes_in(image if pose == Pose() else Image.fromarray(pose.image(np.array(image))))

    def _cut(self, lines: Sequence[Line]) -> Iterator[Cut]:
        image, pose = self._survey.image, self._survey.pose
        edges = {pose.edge(edge) for line in lines for edge in cut_edges(line, image)} - self._told
        if edges and self._frame.typeset is None:
            self._told |= edges
            yield Cut(frozenset(edges))

    def _rest(self) -> Iterator[Found]:
        yield from self._layer.comments(self._said, max(self._numbers.values(), default=-1) + 1)
        yield from self._codes.found
        if len(self._survey.lines) > MAX_LINES:
            self._unread.add(Unread.EXCESS)
        scripts = self._other_scripts()
        yield from (OtherScript(script) for script, _ in Counter(scripts.values()).most_common(1))
        # No aim would make those readable.
        self._held = {number: held for number, held in self._held.items() if scripts.keys().isdisjoint(held[1])}
        if self._held:
            self._unread.add(Unread.PRINT)
        yield from sorted(self._unread)
        if not self._legible:
            yield from self._cut([line for _, lines in self._held.values() for line in lines])

    def _other_scripts(self) -> dict[Line, Script]:
        """A line that was read plainly tells its script by its letters. The largest of the rest tell by their looks."""
        plain = {line for line in self._numbers if line in self._known or self._rows.legibility(line) >= _PLAIN}
        lettered = {line: script for line in plain if (script := by_letters(self._rows.text_of(line)))}
        doubtful = (line for line in self._numbers if line not in plain and not self._in_a_code(line))
        rest = sorted(doubtful, key=lambda line: -line.prominence)
        return lettered | self._ocr.scripts.by_looks(self._survey.image, rest[:_SIGN_LINES])


def is_legible(row: Row) -> bool:
    return any(word.sure and any(map(str.isalnum, word.text)) for word in row.words)
