"""What a table's rows do not show one by one: cells that wrap on to further lines, and cells that are blank."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from firstsight.reading.layout import ColumnLine, Peek
from firstsight.reading.lines import Line, strip_of

_MOST_WRAPPED = 5  # lines of one cell
_WIDER = 1.25  # than the closest lines' pitch: such a space parts rows as a rule does
_SENTENCE_HEIGHTS = 10
_RULE_INK = 0.2  # of the print's contrast

Rows = Sequence[Sequence[Line]]


def ruled(image: np.ndarray, above: Line, below: Line) -> bool:
    """Whether a rule runs between two lines, all along the upper one."""
    drop = float((below.centre - above.centre) @ above.down)
    gap = above.part(0, above.length, drop / 2, max(drop - 0.65 * above.height, 0.2 * above.height))
    between, own = (cv2.cvtColor(strip_of(image, line, 24, room=0).pixels, cv2.COLOR_RGB2GRAY) for line in (gap, above))
    contrast = np.ptp(np.percentile(own, (2, 98)))
    return bool(np.percentile(np.ptp(between, axis=0), 5) > max(_RULE_INK * contrast, 20))


def unwrapped(rows: Rows, image: np.ndarray, axes: np.ndarray, reader: Peek) -> list[list[Line]]:
    """The table's own rows, each with its lines cell by cell.

    Joining two true rows would give one the other's dose. So rules or spaces must part the whole table into small
    groups, and a group's words must run on.
    """
    if len(rows) < 3:
        return [list(row) for row in rows]
    pitches = np.diff([np.mean([line.centre @ axes[1] for line in row]) for row in rows])
    height = np.median([line.height for row in rows for line in row])
    closest = pitches[pitches > 0.6 * height].min(initial=np.inf)
    groups = [[rows[0]]]
    for (above, row), pitch in zip(pairwise(rows), pitches, strict=True):
        if pitch > _WIDER * closest or (pitch > 0.6 * height and ruled(image, above[0], row[0])):
            groups.append([])
        groups[-1].append(row)
    # A heading over a plain list is two groups too.
    parted = max(map(len, groups)) <= _MOST_WRAPPED and (len(groups) > 2 or (len(groups) == 2 and len(rows) <= 4))
    table: list[list[Line]] = []
    for group in groups:
        cells = _columns([line for row in group for line in row], axes)
        if parted and len(group) > 1 and len(cells) > 1 and _runs_on(cells, reader):
            table.append([line for cell in cells for line in cell])
        else:
            begun = len(table)
            for row in group:
                if len(table) > begun and _goes_on(table[-1], row, axes, reader):
                    table[-1] += row
                else:
                    table.append(list(row))
    return table


def _goes_on(above: Sequence[Line], row: Sequence[Line], axes: np.ndarray, reader: Peek) -> bool:
    """A line with nothing beside it, which takes up a sentence from the last cell above."""
    last = above[-1]
    if (
        len(row) > 1
        or last.heights < _SENTENCE_HEIGHTS
        or abs(_reach(last, axes)[0] - _reach(row[0], axes)[0]) > last.height
    ):
        return False
    return reader.flow.breaks_off(reader.text_of(last)) and reader.flow.takes_up(
        reader.text_of(last), reader.text_of(row[0]), wrapped=False
    )


def blanks_in(row: Sequence[Line], rows: Rows, axes: np.ndarray) -> list[float]:
    """Where across the page this row skips a column, so that its next cell would be heard under the wrong heading."""
    headings, cells = (_columns(lines, axes) for lines in (rows[0], row))
    if not 1 < len(cells) < len(headings):
        return []
    columns = _columns([line for each in rows for line in each], axes)
    if len(columns) != len(headings):
        return []
    filled = [index for index, column in enumerate(columns) if any(line in column for line in row)]
    return [_reach(columns[index][0], axes)[0] for index in range(filled[0], filled[-1]) if index not in filled]


def _runs_on(cells: Sequence[Sequence[Line]], reader: Peek) -> bool:
    wraps = [
        reader.flow.runs_on(reader.text_of(above), reader.text_of(below))
        for cell in cells
        for above, below in pairwise(cell)
    ]
    return True in wraps and False not in wraps


def _columns(lines: Sequence[Line], axes: np.ndarray) -> list[list[Line]]:
    """From left to right, each from its top."""
    columns: list[list[Line]] = []
    right = -np.inf
    for line in sorted(lines, key=lambda line: _reach(line, axes)):
        start, end = _reach(line, axes)
        if start > right + (-0.6 if isinstance(line, ColumnLine) else 0.2) * line.height:
            columns.append([])
        columns[-1].append(line)
        right = max(right, end)
    return [sorted(column, key=lambda line: float(line.centre @ axes[1])) for column in columns]


def _reach(line: Line, axes: np.ndarray) -> tuple[float, float]:
    return float(line.spine[0] @ axes[0]), float(line.spine[-1] @ axes[0])
