"""The order to read lines in. It goes by their shapes, and reads a few only to tell columns of prose from a table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np

from firstsight.languages.printed import Flow
from firstsight.meaning.page import around
from firstsight.meaning.scene import Box
from firstsight.reading.lines import Line

# In line heights.
_WORD_GAP, _LINE_GAP, _TABLE_GAP, _FARTHEST_CELL = 0.6, 0.75, 1.6, 45
_COLUMN_WIDTH, _PAGE_WIDTH, _WIDE_COLUMN = 5, 10, 16
_PROSE_ROWS = 4

Run = list[Line]  # lines that carry on from each other


class ColumnLine(Line):
    """It starts at the left edge of a column, however close the line before it ends."""


class Peek(Protocol):
    flow: Flow

    def text_of(self, line: Line) -> str: ...

    def ruled(self, above: Line, below: Line) -> bool: ...


@dataclass(frozen=True, eq=False)
class Block:
    rows: list[list[Line]]
    tabular: bool

    @cached_property
    def lines(self) -> list[Line]:
        return [line for row in self.rows for line in row]


class _Link(NamedTuple):
    first: int
    second: int


class _Shapes:
    """Runs as arrays, on a page that has been turned level."""

    def __init__(self, runs: Sequence[Run], axes: np.ndarray) -> None:
        self.runs = runs
        largest = [max(run, key=lambda line: line.height * line.length) for run in runs]
        self.height = np.array([line.height for line in largest])
        ends = np.array([[run[0].spine[0], run[-1].spine[-1]] for run in runs]) @ axes.T
        self.left, self.right = ends[:, 0, 0], ends[:, 1, 0]
        own = np.array([line.spine[[0, -1]] for line in largest]) @ axes.T
        self.length = np.maximum(self.right - self.left, 1e-6)
        self.y = own[:, :, 1].mean(axis=1)
        # A short line's own slope is mostly noise.
        self.trust = np.clip(np.array([line.heights for line in largest]) / 8, 0, 1) ** 2
        self.slope = (own[:, 1, 1] - own[:, 0, 1]) / np.maximum(own[:, 1, 0] - own[:, 0, 0], 1e-6) * self.trust
        self.x = (self.left + self.right) / 2

    def box(self, index: int) -> Box:
        return Box(self.left[index], self.y[index] - self.height[index] / 2, self.length[index], self.height[index])

    @cached_property
    def gaps(self) -> np.ndarray:
        """From the end of each run to the start of each other, in the smaller's heights."""
        return (self.left - self.right[:, None]) / np.minimum.outer(self.height, self.height)

    @cached_property
    def drops(self) -> np.ndarray:
        """How far each other run lies below where each would carry on to, in pixels. Paper bends, so slopes vary."""
        slope = np.add.outer(self.slope, self.slope) / np.maximum(np.add.outer(self.trust, self.trust), 1)
        return self.y - self.y[:, None] - slope * (self.x - self.x[:, None])

    @cached_property
    def abreast(self) -> list[_Link]:
        """Each run with the next to its right, where each is the other's nearest."""
        low, high = np.minimum.outer(self.height, self.height), np.maximum.outer(self.height, self.height)
        off = np.abs(self.drops) / (0.3 * low + 0.2 * high)
        fits = (off < 1) & (self.gaps > -1.5) & (self.gaps < _FARTHEST_CELL) & (high < 2.5 * low)
        fits &= (self.left > self.left[:, None]) & (self.right > self.right[:, None])
        cost = np.where(fits, self.gaps + 2 * off, np.inf)
        rights, lefts = cost.argmin(axis=1).tolist(), cost.argmin(axis=0).tolist()
        return [_Link(one, other) for one, other in enumerate(rights) if fits[one, other] and lefts[other] == one]

    def stacked(self, reach: np.ndarray | float) -> np.ndarray:
        """Whether each other run is next below each. Sizes may differ, so a small "DO NOT" stays with "ENTER"."""
        low, high = np.minimum.outer(self.height, self.height), np.maximum.outer(self.height, self.height)
        # The margin round a line may reach into the next column.
        shared = self.gaps < np.array([-0.6 * isinstance(run[0], ColumnLine) for run in self.runs])
        under = shared & shared.T & (self.drops > 0.3 * low)
        drops = np.where(under & (self.drops - (low + high) / 2 < reach * high), self.drops, np.inf)
        return np.isfinite(drops) & (drops < drops.min(axis=1, keepdims=True) + low / 2)


def axes_of(lines: Iterable[Line]) -> np.ndarray:
    """The directions across and down the page."""
    level = [line for line in lines if not line.standing]
    angles = np.array([np.arctan2(*line.along[::-1]) for line in level] + [0.0])
    weights = np.array([line.heights**2 if line.heights > 2 else 0 for line in level] + [1e-6])
    order = angles.argsort()
    median = angles[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2)]
    return np.array([[np.cos(median), np.sin(median)], [-np.sin(median), np.cos(median)]])


def blocks_of(lines: Sequence[Line], reader: Peek) -> list[Block]:
    """In the order of reading."""
    axes = axes_of(lines)
    level = [line for line in lines if line.along @ axes[0] > 0.75]
    placed = _level_blocks(level, axes, reader) if level else []
    askew = sorted((line for line in lines if line.along @ axes[0] <= 0.75), key=lambda line: line.centre[1])
    return _in_order(placed) + [Block([[line]], False) for line in askew]


def _level_blocks(lines: Sequence[Line], axes: np.ndarray, reader: Peek) -> list[tuple[Box, Block]]:
    shapes = _Shapes(_runs(lines, axes), axes)
    count = len(shapes.runs)
    below = shapes.stacked(_LINE_GAP)
    only = below & (below.sum(axis=1, keepdims=True) == 1) & (below.sum(axis=0) == 1)
    stacks = _groups(count, _links(only))
    stack_of = {index: number for number, stack in enumerate(stacks) for index in stack}
    pairs: dict[_Link, list[_Link]] = {}
    for link in shapes.abreast:
        pairs.setdefault(_Link(stack_of[link.first], stack_of[link.second]), []).append(link)

    def prose(stack: list[int]) -> bool:
        return _is_prose(shapes, stack, reader)

    def are_columns(pair: _Link, links: list[_Link]) -> bool:
        """Beside a page of prose, any lines that are as long are another page."""
        narrower = min(np.median(shapes.length[stacks[n]] / shapes.height[stacks[n]]) for n in pair)
        rows = max(len(stacks[number]) for number in pair)
        enough = len(links) >= _PROSE_ROWS - 1 and rows >= _PROSE_ROWS
        if enough and narrower > _COLUMN_WIDTH and all(prose(stacks[number]) for number in pair):
            return True
        pages = narrower > _PAGE_WIDTH and len(links) >= 2
        return bool(pages and any(_is_a_paragraph(shapes, stacks[number], reader) for number in pair))

    gutters = [_gutter(shapes, links) for pair, links in pairs.items() if are_columns(pair, links)]

    def parted(link: _Link) -> bool:
        """By a gutter: on its two sides, or one beside it and the other above or below it."""
        for x, top, _, depth in gutters:
            beside = [top < shapes.y[index] < top + depth for index in link]
            if any(beside) and (not all(beside) or (shapes.x[link.first] < x) != (shapes.x[link.second] < x)):
                return True
        return False

    def aligned(pair: _Link, links: list[_Link]) -> bool:
        """Two paragraphs that merely stand side by side share few of their rows, or have print of different sizes."""
        first, second = (np.median(shapes.height[stacks[number]]) for number in pair)
        fewer = min(len(stacks[number]) for number in pair)
        return fewer < 3 or len(links) < 2 or max(first, second) < 1.5 * min(first, second)

    across = [link for pair, links in pairs.items() if aligned(pair, links) for link in links if not parted(link)]
    in_table = np.isin(np.arange(count), across)
    reach = np.where(np.logical_and.outer(in_table, in_table), _TABLE_GAP, _LINE_GAP)
    down = [link for link in _links(shapes.stacked(reach)) if not parted(link)]
    rows = [sorted(row, key=lambda index: shapes.x[index]) for row in _groups(count, across)]
    row_of = {index: number for number, row in enumerate(rows) for index in row}
    placed = []
    for group in _groups(len(rows), [_Link(row_of[link.first], row_of[link.second]) for link in down]):
        ordered = sorted((rows[number] for number in group), key=lambda row: shapes.y[row].mean())
        tabular = sum(len(row) > 1 for row in ordered) >= len(ordered) / 4
        block = Block([[line for index in row for line in shapes.runs[index]] for row in ordered], tabular)
        placed.append((around(shapes.box(index) for row in ordered for index in row), block))
    return placed


def _runs(lines: Sequence[Line], axes: np.ndarray) -> list[Run]:
    """Small print at the side of a large numeral, such as its cents or its unit, goes with it."""
    shapes = _Shapes([[line] for line in lines], axes)
    size = shapes.height[:, None]
    hosts = (shapes.height < 0.7 * size) & (shapes.length[:, None] < 4.5 * size) & (shapes.length < 1.6 * size)
    hosts &= np.abs(shapes.y - shapes.y[:, None]) < 0.42 * size
    after = (shapes.x > shapes.x[:, None]) & (shapes.left < shapes.right[:, None] + 0.5 * size)
    before = (shapes.x < shapes.x[:, None]) & (shapes.right > shapes.left[:, None] - 0.4 * size)
    hosts &= after | (before & (shapes.length < 0.7 * size))
    guests = hosts.any(axis=0)
    links = _links(hosts & (hosts.cumsum(axis=0) == 1))
    for link in shapes.abreast:
        both_long = min(shapes.length[index] / shapes.height[index] for index in link) > 10  # a gutter may be as narrow
        apart = both_long or isinstance(lines[link.second], ColumnLine)
        if shapes.gaps[link] < _WORD_GAP and not apart and not guests[link.first]:
            links.append(link)

    def order(index: int) -> tuple[float, float]:
        host = hosts[:, index].argmax()
        if guests[index] and after[host, index]:
            return shapes.right[host], shapes.y[index]
        return shapes.left[index], 0

    return [[lines[index] for index in sorted(group, key=order)] for group in _groups(len(lines), links)]


def _is_prose(shapes: _Shapes, stack: list[int], reader: Peek) -> bool:
    """Its lines fill their width, and run on in mid-sentence. A table's cells start afresh, or hold figures."""
    stack = sorted(stack, key=lambda index: shapes.y[index])
    widths = shapes.length[stack[:-1]]
    if np.mean(widths > 0.72 * widths.max()) < 0.6:
        return False
    if any(reader.ruled(shapes.runs[above][0], shapes.runs[below][0]) for above, below in pairwise(stack[:6])):
        return False
    if np.median(widths / shapes.height[stack[:-1]]) > _WIDE_COLUMN and len(stack) > 2 * _PROSE_ROWS:
        return True
    texts = [" ".join(map(reader.text_of, shapes.runs[index])) for index in stack[: _PROSE_ROWS + 1]]
    running = np.mean([text[:1].islower() for text in texts[1:]]) >= 0.5
    figures = np.mean([any(map(str.isdigit, text)) for text in texts]) > 0.6
    return bool(running and not figures and np.median([len(text.split()) for text in texts]) >= 3)


def _is_a_paragraph(shapes: _Shapes, stack: list[int], reader: Peek) -> bool:
    """One sentence ends and the next begins in the middle of a full line, and another runs over a line's end."""
    stack = sorted(stack, key=lambda index: shapes.y[index])[: _PROSE_ROWS + 2]
    if len(stack) < 3 or np.mean(shapes.length[stack[:-1]] > 0.72 * shapes.length[stack].max()) < 0.7:
        return False
    if any(reader.ruled(shapes.runs[above][0], shapes.runs[below][0]) for above, below in pairwise(stack)):
        return False
    lines = [" ".join(map(reader.text_of, shapes.runs[index])).split() for index in stack]
    midway = any(reader.flow.ends_sentence(*words) for line in lines for words in pairwise(line))
    return midway and sum(line[0][0].islower() for line in lines[1:] if line) >= (len(lines) - 1) / 2


def _gutter(shapes: _Shapes, links: list[_Link]) -> Box:
    """The space between two columns, up and down to the first lines that cross it."""
    lefts, rights = (list(side) for side in zip(*links, strict=True))
    x = (np.percentile(shapes.right[lefts], 80) + np.percentile(shapes.left[rights], 20)) / 2
    middle = np.median(shapes.y[lefts])
    crossing = shapes.y[(shapes.left < x - shapes.height) & (shapes.right > x + shapes.height)]
    top, bottom = crossing[crossing < middle].max(initial=-1e9), crossing[crossing > middle].min(initial=1e9)
    return Box(x, top + 1, 0, bottom - top - 2)


def _links(matrix: np.ndarray) -> list[_Link]:
    return [_Link(*pair) for pair in np.argwhere(matrix).tolist()]


def _groups(count: int, links: Iterable[_Link]) -> list[list[int]]:
    """Of the numbers below `count`, those that are linked to each other."""
    groups = [[index] for index in range(count)]
    for first, second in links:
        small, large = sorted((groups[first], groups[second]), key=len)
        if small is not large:
            large += small
            for index in small:
                groups[index] = large
    return [group for index, group in enumerate(groups) if group[0] == index]


def _in_order(placed: list[tuple[Box, Block]]) -> list[Block]:
    """Cut the page at its widest gap, again and again: above before below, and left before right."""
    blocks, pending = [], [placed]
    while pending:
        part = pending.pop()
        if len(part) < 2:
            blocks += [block for _, block in part]
            continue
        cuts = []
        for axis in (1, 0):
            ordered = sorted(part, key=lambda each: each[0][axis])
            ends = np.maximum.accumulate([box[axis] + box[axis + 2] for box, _ in ordered])
            gaps = np.array([box[axis] for box, _ in ordered[1:]]) - ends[:-1]
            # Columns side by side go first, or a gap between paragraphs that lines up in both would cut across them.
            columns = axis == 0 and gaps.max() > 0 and max(len(block.rows) for _, block in part) >= _PROSE_ROWS
            cuts.append(
                (np.inf if columns else gaps.max() if gaps.max() > 0 or axis else -np.inf, gaps.argmax() + 1, ordered)
            )
        _, at, ordered = max(cuts, key=lambda cut: cut[0])
        pending += [ordered[at:], ordered[:at]]
    return blocks
