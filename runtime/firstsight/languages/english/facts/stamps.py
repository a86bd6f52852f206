"""Values that were stamped beside printed labels, and so may lie between their lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from firstsight.meaning.page import Cell, Row, around

_ASKEW_LINES = 0.75  # any further out, and they would pass for the values of the next labels


def aligned(rows: Sequence[Row]) -> list[Row]:
    """As many values as there are labels belong to them in order, and each pair is made one row."""
    cells = sorted((cell for row in rows for cell in row.cells if cell.text), key=lambda cell: cell.box.y)
    valued = [cell for cell in cells if re.search(r"\d", cell.text)]
    named = [cell for cell in cells if not re.search(r"\d", cell.text)]
    values = _stacks(valued)
    pairs: dict[int, Cell] = {}
    for labels in _stacks([cell for cell in named if cell.text.endswith(":")]) + _stacks(named):
        beside = [stack for stack in values if _beside(labels, stack) and _alone([*labels, *stack], cells)]
        if len(beside) == 1 and not any(id(label) in pairs for label in labels):
            values.remove(beside[0])
            pairs |= dict(zip(map(id, labels), beside[0], strict=True))
    return list(_paired(rows, pairs)) if pairs else list(rows)


def _stacks(cells: Sequence[Cell]) -> list[list[Cell]]:
    stacks: list[list[Cell]] = []
    for cell in cells:
        if stack := next((each for each in stacks if _under(each[-1], cell)), None):
            stack.append(cell)
        else:
            stacks.append([cell])
    return [stack for stack in stacks if len(stack) > 1]


def _under(above: Cell, cell: Cell) -> bool:
    return abs(cell.box.x - above.box.x) < above.box.h and 0.5 < (cell.box.y - above.box.y) / above.box.h < 2.5


def _beside(labels: Sequence[Cell], values: Sequence[Cell]) -> bool:
    if len(labels) != len(values) or values[0].box.x < max(label.box.x + label.box.w for label in labels):
        return False
    pitch_px = (labels[-1].box.y - labels[0].box.y) / (len(labels) - 1)
    lines = abs(fmean(map(_middle, values)) - fmean(map(_middle, labels))) / pitch_px
    return lines < _ASKEW_LINES


def _alone(both: Sequence[Cell], cells: Sequence[Cell]) -> bool:
    """No other print lies among them, as a table's middle column would."""
    box = around(cell.box for cell in both)
    return sum(cell.box.shared_area(box) > cell.box.area / 2 for cell in cells) == len(both)


def _middle(cell: Cell) -> float:
    return cell.box.y + cell.box.h / 2


def _paired(rows: Sequence[Row], pairs: dict[int, Cell]) -> Iterator[Row]:
    moved = set(map(id, pairs.values()))
    for row in rows:
        cells: list[Cell] = []
        for cell in (cell for cell in row.cells if id(cell) not in moved):
            value = pairs.get(id(cell))
            cells += [cell, replace(value, box=value.box._replace(y=cell.box.y))] if value else [cell]
        if list(map(id, cells)) == list(map(id, row.cells)):
            yield row
        elif filled := tuple(cell for cell in cells if cell.text):
            yield replace(row, cells=filled, tabular=True)
