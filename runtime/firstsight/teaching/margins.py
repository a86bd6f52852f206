"""What lies close to a label's lines.

A word under a thumb, a smear or the picture's edge is not read at all, and may leave a medicine that reads just as its
sibling does. Only the paper shows that something is in the way.
"""

import re
from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from firstsight.reading.lines import Line, strip_of
from firstsight.reading.ocr import Ocr
from firstsight.reading.spelling import SMUDGE, Guess
from firstsight.reading.survey import Survey
from firstsight.teaching.prints import Kind, Obstacle, Side
from firstsight.vision.frame import Frame

# In line heights.
_REACH, _PIECE, _LETTER_ROOM = 2, 4, 0.25
_LINE_PX, _THINNEST_PX = 16, 5  # of a line as it is looked at, and of an obstacle. A rule is thinner
_NOT_PAPER = 0.15  # of the contrast between a line's paper and its ink
_BEYOND_BAND = 0.15  # of what is looked at
_READ = 0.5  # the recogniser's confidence in a word


def obstacles_in(frame: Frame) -> tuple[Obstacle, ...]:
    survey = Survey(_ocr(), np.array(frame.image))
    survey.look()
    for _ in survey.scan(survey.firm):
        pass
    # A second picture, to cut out along with the first: red where words were read, and green along its edge.
    image, notes, lines = survey.image, np.zeros_like(survey.image), []
    for line in survey.lines:
        words = _words_along(image, line)
        spans = [(each.start - _LETTER_ROOM * line.height, each.end + _LETTER_ROOM * line.height) for each in words]
        if spans and not re.fullmatch(r"\d{6,}", "".join(each.text for each in words)):  # under a barcode's bars
            lines.append(line.part(spans[0][0], spans[-1][1]))
        for span in spans:
            spine, reach = line.part(*span).spine, line.down * line.height / 2
            cv2.fillPoly(notes, [np.concatenate([spine - reach, spine[::-1] + reach]).astype(np.int32)], (255, 0, 0))
    if not lines:
        return ()
    notes[[0, 1, -2, -1], :, 1] = notes[:, [0, 1, -2, -1], 1] = 255
    levels = np.array([line.centre for line in lines]) @ np.sum([line.down * line.length for line in lines], axis=0)
    levels = (levels - levels.min()) / max(np.ptp(levels), 1e-6)
    paper = np.median(image[notes[..., 0] > 0], axis=0)  # roughly, that of most of the label
    gaps: dict[tuple[Side, float, Kind], float] = {}
    for line, level in zip(lines, levels.round(2).tolist(), strict=True):
        for side, kind, gap in _gaps(image, notes, line, paper):
            gaps[side, level, kind] = min(gap, gaps.get((side, level, kind), gap))
    return tuple(Obstacle(side=side, level=level, gap=gap, kind=kind) for (side, level, kind), gap in gaps.items())


def _words_along(image: np.ndarray, line: Line) -> list[Guess]:
    """The detector may take a blot for more of a line, and a label's edge for one letter."""
    words = [each for each in _ocr().read(image, line) if each.confidence > _READ and SMUDGE not in each.text]
    return words if any(len(each.text) > 1 for each in words) else []


def _gaps(image: np.ndarray, notes: np.ndarray, line: Line, paper: np.ndarray) -> Iterator[tuple[Side, Kind, float]]:
    """A piece at a time, since the light changes along a line."""
    count, reach = max(1, round(line.heights / _PIECE)), _REACH * _LINE_PX
    own, core = slice(reach, -reach), slice(reach + _LINE_PX // 4, -reach - _LINE_PX // 4)
    for index in range(count):
        piece = line.part(line.length * index / count, line.length * (index + 1) / count)
        pixels, noted = (
            strip_of(each, piece, 2 * reach + _LINE_PX, room=_REACH, margin=2 * _REACH + 1).pixels
            for each in (image, notes)
        )
        read = noted[..., 0].max(axis=1) > 127
        open_px = {"above": _open_px(read[:reach][::-1]), "below": _open_px(read[-reach:])}
        masks: dict[Kind, np.ndarray] = {
            "blot": _blots(pixels, own, noted.max(axis=2) > 127, paper),
            "frame": noted[..., 1] > 127,
        }
        for kind, found in masks.items():
            outwards: dict[Side, np.ndarray] = {
                "within": found[core, own].max(keepdims=True),
                "above": found[:reach, own].max(axis=1)[::-1],
                "below": found[-reach:, own].max(axis=1),
                "before": found[core, :reach].max(axis=0)[::-1] & (index == 0),
                "after": found[core, -reach:].max(axis=0) & (index == count - 1),
            }
            for side, gap_px in ((side, int(run.argmax())) for side, run in outwards.items() if run.any()):
                yield side, kind if gap_px < open_px.get(side, reach) else "neighbour", gap_px / _LINE_PX


def _open_px(read: np.ndarray) -> int:
    """How far it is from a line to the next, less the edge of any band that that one is on."""
    beyond = read[_THINNEST_PX:]  # this line's own words may reach a little way
    return int(beyond.argmax()) - 2 if beyond.any() else len(read)


def _blots(pixels: np.ndarray, own: slice, ignored: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """Where it is not the paper of the line in the middle. Paper is its light or its dark, whichever lies about it."""
    line = pixels[own, own].reshape(-1, 3)
    ordered, third = line[line.sum(axis=1).argsort()], len(line) // 3
    outside = np.median(pixels[[own.start - 1, own.start, own.stop - 1, own.stop], own], axis=(0, 1))
    extremes = np.median(ordered[:third], axis=0), np.median(ordered[-third:], axis=0)
    difference = np.abs(pixels - min(extremes, key=lambda colour: np.abs(colour - outside).sum())).max(axis=2)
    contrast, papery = np.percentile(difference[own, own], 98), np.abs(pixels - paper).max(axis=2)
    beyond_band = (difference > contrast / 2) & (papery < contrast / 3) & ~ignored
    if beyond_band.mean() > _BEYOND_BAND:  # the line is on a coloured band, which has the label's own paper about it
        difference = np.minimum(difference, np.abs(pixels - np.median(pixels[beyond_band], axis=0)).max(axis=2))
    found = (difference > _NOT_PAPER * contrast) & ~ignored
    joined = cv2.morphologyEx(found.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
    return cv2.morphologyEx(joined, cv2.MORPH_OPEN, np.ones((_THINNEST_PX,) * 2, np.uint8)) > 0


@cache
def _ocr() -> Ocr:
    """A Page does not say where in the picture its lines lie."""
    return Ocr()
