"""What the recogniser reads straight through: a line through a word, a tick box, small digits and a display's bars.

A small network of our own finds them along a line. `firstsight_export.marks` trains it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import cv2
import numpy as np

from firstsight.engines.onnx import open_session
from firstsight.reading.ink import ink_of, runs_in
from firstsight.reading.lines import Line

LINE_PX, STEP_PX = 32, 4  # the network's height of a line, and the columns to each of its outputs
DISPLAY_SHARE = 0.3  # of a line, as `segmented` gives it
_POSSIBLE = 0.4
_RUN_ON = 2.0  # line heights, by which no pen overshoots at both ends


class Kind(IntEnum):
    PLAIN = 0
    STRUCK = 1
    EMPTY = 2
    TICKED = 3
    RING = 4  # an empty round button, or else a bullet
    SMALL = 5  # digits after larger ones
    SEGMENTS = 6  # a display's digits, whichever way up
    FRACTION = 7  # small digits over a bar, or either side of a slant


BOXES = (Kind.EMPTY, Kind.TICKED, Kind.RING)


@dataclass(frozen=True)
class Span:
    kind: Kind
    start: float  # places on its line
    end: float
    likelihood: float  # that it is of this kind
    presence: float  # that it is a mark: for a box, any kind of box
    runs_on: bool = False  # a stroke goes on far beyond both of its ends, as a crease does
    sharpness: float = 1.0  # of the ink there: about the most that it darkens from one column to the next

    def holds(self, place: float) -> bool:
        return self.start <= place <= self.end


class Marks:
    def __init__(self) -> None:
        self._network = open_session(Path(__file__).with_name("marks.onnx"), arena=False)

    def along(self, image: np.ndarray, line: Line, room: float, inverted: bool = False) -> list[Span]:
        """From left to right, with `room` line heights beyond each end."""
        ink = ink_of(image, line, room, LINE_PX, inverted)
        likelihoods = self._network.run(None, {"darkness": ink.darkness[None, None]})[0][0]
        spans = []
        for kinds in ((Kind.STRUCK,), BOXES, (Kind.SMALL,), (Kind.SEGMENTS,), (Kind.FRACTION,)):
            presence = likelihoods[list(kinds)].sum(axis=0)
            for run in runs_in(presence > _POSSIBLE):
                # Its first and last steps are only partly on the mark.
                core = slice(run.start + 1, run.stop - 1) if len(run) > 2 else slice(run.start, run.stop)
                means = likelihoods[:, core].mean(axis=1)
                kind = max(kinds, key=lambda each: means[each])
                start, end = ink.strip.place(run.start * STEP_PX), ink.strip.place(run.stop * STEP_PX)
                runs_on = kind is Kind.STRUCK and _runs_on(image, line.part(start, end))
                under = ink.darkness[:, max(0, run.start - 1) * STEP_PX : (run.stop + 1) * STEP_PX]
                sharpness = float(np.percentile(np.abs(np.diff(under)), 98))
                chances = float(means[kind]), float(presence[core].mean())
                spans.append(Span(kind, start, end, *chances, runs_on, sharpness))
        return sorted(spans, key=lambda span: span.start)


def segmented(line: Line, spans: Sequence[Span]) -> float:
    """Roughly, the share of a line that is a display's digits."""
    lit = (span for span in spans if span.kind is Kind.SEGMENTS)
    return sum(max(0.0, min(span.end, line.length) - max(span.start, 0)) * span.presence for span in lit) / line.length


def _runs_on(image: np.ndarray, stroke: Line) -> bool:
    """Whether the straight line that best fits a stroke is unbroken ink for some way to each side of it too."""
    ink = ink_of(image, stroke.part(0, stroke.length, height=2.5 * stroke.height), room=_RUN_ON / 2.5, line_px=60)
    darkness = cv2.dilate(ink.darkness, np.ones((3, 1), np.uint8))
    first, last, columns = ink.strip.column(0), ink.strip.column(stroke.length), np.arange(darkness.shape[1])
    rows = len(darkness) // 2 + np.arange(-12, 13)
    left, right = (each.reshape(-1, 1) for each in np.meshgrid(rows, rows))
    paths = (left + (right - left) * (columns - first) / max(last - first, 1)).round().astype(int)
    along = darkness[paths.clip(0, len(darkness) - 1), columns]
    level, *beyond = (
        np.percentile(part, 10, axis=1) for part in (along[:, first : last + 1], along[:, :first], along[:, last:])
    )
    return bool(np.any((level > 0.7 * level.max()) & (np.minimum(*beyond) > max(0.3 * level.max(), 0.08))))
