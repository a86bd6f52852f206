"""Tick boxes: where they are in a row, and whether they are ticked."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from firstsight.meaning.page import Cell, Mark, Word, around
from firstsight.reading.ink import closed, ink_of
from firstsight.reading.lines import Line
from firstsight.reading.marked import SURE_MARK
from firstsight.reading.marks import BOXES, Kind, Span
from firstsight.reading.spelling import Guess

BOX_MARKS = (Mark.TICKED, Mark.UNTICKED, Mark.UNCLEAR_BOX)

_NARROWEST, _WIDEST = 0.3, 1.6  # in line heights
_LIKELY_BOX, _SURE_BOX = 0.75, 0.9
_CLUTTER = 0.13  # the share of a box's surroundings that may be ink: the ends of a tick, or a rule


Outline = Literal["square", "circle"]


@dataclass(frozen=True)
class TickBox:
    line: Line  # that covers it
    mark: Mark
    ring: bool  # empty and round, as a bullet or a letter may be too
    outline: Outline | None  # of its ink, which is a second witness to the network


def boxes_along(
    image: np.ndarray, line: Line, spans: Sequence[Span], guesses: Callable[[], Sequence[Guess]]
) -> list[TickBox]:
    boxes = []
    for span in spans:
        sized = _NARROWEST < (span.end - span.start) / line.height < _WIDEST
        if span.kind in BOXES and sized and span.presence >= _LIKELY_BOX and not _in_a_word(span, guesses()):
            mark = Mark.TICKED if span.kind is Kind.TICKED else Mark.UNTICKED
            clear = span.kind is Kind.RING or span.likelihood >= SURE_MARK * span.presence
            box, spare = line.part(span.start, span.end), 0.07 * line.height
            outline = _outline(image, box) if span.presence >= _SURE_BOX else None
            overshoot = 2 * spare if mark is Mark.TICKED else spare
            cover = box.part(-spare, box.length + overshoot, height=box.length + 4 * spare)
            boxes.append(TickBox(cover, mark if clear else Mark.UNCLEAR_BOX, span.kind is Kind.RING, outline))
    return boxes


def believed(box: TickBox, block: Iterable[TickBox]) -> bool:
    """A pen may spoil the outline of one box in a list. Where none has an outline, they are logos or buttons.

    A circle alone is no choice, and rings are bullets unless one of them is chosen.
    """
    if box.outline == "square" and not box.ring:
        return True
    others = [other for other in block if not other.line.share_within(box.line)]
    if box.ring and not any(other.mark is Mark.TICKED for other in others):
        return False
    return any(other.outline and 0.7 < other.line.length / box.line.length < 1.43 for other in others)


def _outline(image: np.ndarray, line: Line) -> Outline | None:
    """The shape that the ink closes round, on paper that is otherwise bare."""
    ink = ink_of(image, line.part(0, line.length, height=1.5 * line.length), room=0.4)
    side, centre = ink.line_px / 1.5, (ink.strip.column(line.length / 2), len(ink.darkness) / 2)
    for level in (0.2, 0.35, 0.5):  # a printed box may be much fainter than the pen in it
        filled = np.zeros(ink.darkness.shape, np.uint8)
        inked = closed(ink.darkness > level, 2, 2)
        cv2.drawContours(filled, cv2.findContours(inked, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), -1)
        solid = cv2.morphologyEx(filled, cv2.MORPH_OPEN, np.ones((round(0.3 * side) | 1,) * 2, np.uint8))
        for shape in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            _, sides, angle = cv2.minAreaRect(shape)
            area, radius = cv2.contourArea(shape), cv2.minEnclosingCircle(shape)[1]
            square = area > 0.87 * sides[0] * sides[1] and min(angle % 90, -angle % 90) < 10
            fits = 0.7 * side < min(sides) and max(sides) < min(1.4 * side, 1.3 * min(sides))
            if fits and (square or area > 0.85 * np.pi * radius**2) and cv2.pointPolygonTest(shape, centre, False) > 0:
                x, y, w, h = cv2.boundingRect(shape)
                spare = round(0.25 * side)
                around_it = (filled > solid)[max(0, y - spare) : y + h + spare, max(0, x - spare) : x + w + spare]
                if around_it.mean() < _CLUTTER:
                    return "square" if square else "circle"
    return None


def with_boxes_first(cells: list[Cell]) -> list[Cell]:
    """On some forms each box follows its words, as the row's last box shows."""
    words = [word for cell in cells for word in cell.words]
    if not words or words[0].mark in BOX_MARKS or words[-1].mark not in BOX_MARKS:
        return cells
    ordered: list[Word] = []
    waiting: list[Word] = []
    for word in words:
        if word.mark not in BOX_MARKS:
            waiting.append(word)
        elif waiting:
            # In "Smoker? Yes [] No []", the question is not what is ticked.
            lead = max((index for index, each in enumerate(waiting[:-1], 1) if each.text[-1] in ":?"), default=0)
            ordered, waiting = [*ordered, *waiting[:lead], word, *waiting[lead:]], []
        else:  # a row of a grid, whose boxes are for the headings above them
            return cells
    return [replace(cells[0], words=tuple(ordered), box=around(cell.box for cell in cells))]


def _in_a_word(span: Span, guesses: Sequence[Guess]) -> bool:
    """Such as the O of a square typeface."""
    middle = (span.start + span.end) / 2
    plain = (guess for guess in guesses if guess.confidence > 0.9 and guess.text.isascii() and guess.text.isalnum())
    return any(guess.places[0] < span.start < middle < guess.end for guess in plain)
