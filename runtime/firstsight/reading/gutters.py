"""Columns that almost touch. Their lines are found as one, and only a lane of white down the page parts them."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from firstsight.reading.layout import ColumnLine, axes_of
from firstsight.reading.lines import Line, strip_of

# In line heights.
_SPACE, _ALIGNED, _DEEPEST_STEP, _SIDE = 0.17, 0.22, 3.3, 3.0
_WIDE = 1.45  # of a usual space between words
_ROWS, _LONG_LANE, _STRIP_PX = 3, 7, 24

Spans = np.ndarray  # [words, 2]: the places on a line where each word's ink starts and ends


class _Start(NamedTuple):
    line: Line
    word: int
    wide: bool  # the gap before it is more than a space
    inside: bool


def inked(image: np.ndarray, line: Line) -> Spans:
    strip = strip_of(image, line, _STRIP_PX, room=0, margin=0.6, stretch=0.6)
    grey = cv2.cvtColor(strip.pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    ink = np.abs(grey - _paper(grey)).max(axis=0)
    edges = np.flatnonzero(np.diff(np.r_[False, ink > 0.45 * np.percentile(ink, 90), False])).reshape(-1, 2)
    spans = strip.start + edges * strip.step
    if not len(spans):
        return np.array([[0, line.length]])
    parted = spans[1:, 0] - spans[:-1, 1] > _SPACE * line.height
    return np.stack([spans[np.r_[True, parted], 0], spans[np.r_[parted, True], 1]], axis=1)


def _paper(grey: np.ndarray) -> np.ndarray:
    """Its level along the strip. The flattest columns are bare, and tell whether it is lighter than the ink."""
    flat = np.ptp(grey, axis=0) <= np.percentile(np.ptp(grey, axis=0), 10)
    window = np.ones((1, 2 * _STRIP_PX), np.uint8)
    if grey[:, flat].mean() > grey.mean():
        return cv2.dilate(grey.max(axis=0)[None], window)
    return cv2.erode(grey.min(axis=0)[None], window)


def wide_gaps(line: Line, spans: Spans) -> list[int]:
    """The words that may start a column in the middle of this line."""
    gaps = spans[1:, 0] - spans[:-1, 1]
    if len(gaps) < 3:
        return []
    others = np.sort(gaps)[:-1]
    space = others[np.searchsorted(others.cumsum(), others.sum() / 2)]  # by width, as some are only between letters
    return (np.flatnonzero(_inside(line, spans) & (gaps > _WIDE * space)) + 1).tolist()


def _inside(line: Line, spans: Spans) -> np.ndarray:
    """For each gap, whether there is room for a column on both sides. A row of dots starts none."""
    wordy = np.r_[spans[1:, 1] - spans[1:, 0] > 0.3 * line.height, False]
    return (wordy[:-1] | wordy[1:]) & (spans[:-1, 1] > _SIDE * line.height) & (spans[1:, 0] < line.length - line.height)


def column_starts(lines: Sequence[Line], spans_of: Callable[[Line], Spans]) -> dict[Line, set[int]]:
    """For each line, which of its words stand at the left edge of a column that has another close beside it."""
    axes = axes_of(lines)
    lines = [line for line in lines if line.along @ axes[0] > 0.97]
    if len(lines) < _ROWS or not any(line.heights > 2 * _SIDE for line in lines):
        return {}
    starts: list[_Start] = []
    for line in lines:
        wide, inside = wide_gaps(line, spans_of(line)), [False, *_inside(line, spans_of(line)).tolist()]
        starts += [_Start(line, word, word in wide, each) for word, each in enumerate(inside)]
    ends = np.concatenate([line.points(spans_of(line).ravel()) @ axes.T for line in lines]).reshape(-1, 2, 2)
    (x, y), right = ends[:, 0].T, ends[:, 1, 0]
    heights = np.array([start.line.height for start in starts])

    def beyond(index: int, way: int) -> int | None:
        """The word that starts in line with this one, in the nearest row that has any ink there."""
        size = heights[index]
        steps = (y - y[index]) * way
        there = (steps > 0.5 * size) & (steps < _DEEPEST_STEP * size) & (x < x[index] + size)
        there = np.flatnonzero(there & (right > x[index] + _ALIGNED * size))
        if not len(there):
            return None
        row = there[steps[there] < steps[there].min() + 0.4 * size]
        nearest = int(row[x[row].argmin()])
        return nearest if abs(x[nearest] - x[index]) < _ALIGNED * size and 0.7 < heights[nearest] / size < 1.4 else None

    def beside(index: int) -> float:
        """How far the word to its left is, in heights."""
        left = (np.abs(y - y[index]) < 0.6 * heights[index]) & (right < x[index])
        return float((x[index] - right[left].max(initial=-np.inf)) / heights[index])

    found: dict[Line, set[int]] = {}
    tried: set[int] = set()
    for index, start in enumerate(starts):
        if index in tried or not (start.wide or (start.word == 0 and beside(index) < np.inf)):
            continue
        lane = [index]
        for way in (1, -1):
            last = index
            while (step := beyond(last, way)) is not None:
                lane.append(last := step)
        tried.update(lane)
        members = [starts[each] for each in lane]
        # Words line up by chance, but not for long, and not with the starts of lines or after wide gaps.
        plain = sum(each.wide or each.word == 0 for each in members)
        sure = len(lane) >= _LONG_LANE or (len(lane) >= _ROWS and plain >= max(2, 0.4 * len(lane)))
        close = any(each.word for each in members) or min(map(beside, lane)) < 1
        if sure and close and sum(each.line.heights > _SIDE for each in members) >= _ROWS:
            for each in (each for each in members if each.word == 0 or each.inside):
                found.setdefault(each.line, set()).add(each.word)
    return found


def parts_of(line: Line, spans: Spans, starts: set[int]) -> list[tuple[Line, slice]]:
    """Each with which of the words it holds."""
    cuts, spare = sorted({0, *starts, len(spans)}), 0.05 * line.height
    parts = []
    for first, end in pairwise(cuts):
        part = line.part(
            spans[first, 0] - spare if first in starts else 0,
            spans[end - 1, 1] + spare if end < len(spans) else line.length,
        )
        parts.append((ColumnLine(part.spine, part.height) if first in starts else part, slice(first, end)))
    return parts
