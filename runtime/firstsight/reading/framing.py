"""How the camera should move for the print in a frame to be whole and sharp."""

from collections.abc import Sequence

import numpy as np

from firstsight.meaning.page import Edge, Move, around
from firstsight.reading.edges import cut_edges
from firstsight.reading.lines import Line
from firstsight.reading.ocr import Ocr
from firstsight.reading.spelling import legibility
from firstsight.reading.survey import Survey

_TOWARDS = {Edge.LEFT: Move.LEFT, Edge.TOP: Move.UP, Edge.RIGHT: Move.RIGHT, Edge.BOTTOM: Move.DOWN}
# In line heights.
# With less, the next word or the next line could be just out of sight.
_MARGINS = {Edge.LEFT: 0.6, Edge.RIGHT: 0.6, Edge.TOP: 1.0, Edge.BOTTOM: 1.0}
_REACH = 4.0  # between lines of one sign or page
_FILLING, _ROOMY = 0.85, 0.6  # shares of the frame's side
_SMALL_PX = 20
_SHARP = 0.88  # the recogniser's confidence
_SAMPLES, _SAMPLE_HEIGHTS = 3, 10


def moves_for(ocr: Ocr, image: np.ndarray) -> tuple[Move, ...]:
    """Any one of them would help. There are none if it is ready to read."""
    survey = Survey(ocr, image)
    survey.look(fine_print=False)
    if not survey.posed and sum(line.heights > 2 for line in survey.lines) < 2:
        return (Move.SEARCH,)
    image, lines = survey.image, _together(survey.lines)
    box = around(line.box for line in lines)
    shares = box.w / image.shape[1], box.h / image.shape[0]
    cut = [edge for edge in Edge if any(edge in cut_edges(line, image, _MARGINS[edge]) for line in lines)]
    only_near = cut and not any(cut_edges(line, image) for line in lines)
    if only_near and _sharpness(ocr, image, lines[0]) < _SHARP:
        return (Move.STILL,)  # blur runs lines together, and so makes their margins seem narrow
    if any(shares[edge in (Edge.TOP, Edge.BOTTOM)] > _FILLING for edge in cut):
        return (Move.BACK,)
    if cut:
        return tuple(_TOWARDS[survey.pose.edge(edge)] for edge in cut)
    if np.median([line.height for line in lines]) < _SMALL_PX and max(shares) < _ROOMY:
        return (Move.CLOSER,)
    # The smallest print is the first to blur.
    samples = sorted([line for line in lines if line.heights > 2] or lines, key=lambda line: line.height)[:_SAMPLES]
    sharpness = np.median([_sharpness(ocr, image, line) for line in samples])
    # The recogniser is never sure of a display's bars, nor of one character.
    return () if sharpness >= _SHARP or (survey.posed and all(line.heights <= 2 for line in lines)) else (Move.STILL,)


def _sharpness(ocr: Ocr, image: np.ndarray, line: Line) -> float:
    """A sample of a long line cuts through the words at its ends, so they do not count."""
    guesses = ocr.read(image, line.middle(_SAMPLE_HEIGHTS))
    return legibility((guesses[1:-1] if line.heights > _SAMPLE_HEIGHTS else []) or guesses)


def _together(lines: Sequence[Line]) -> list[Line]:
    """The most prominent line and those that go with it, so that a far sign at the edge does not steer."""
    found = [max(lines, key=lambda line: line.prominence)]
    for line in found:
        x, y, w, h = line.box
        for other in lines:
            across = max(other.box.x - x - w, x - other.box.x - other.box.w)
            down = max(other.box.y - y - h, y - other.box.y - other.box.h)
            reach = _REACH * max(line.height, other.height) * (3 if down < 0 else 1)  # a table's cells stand far apart
            if max(across, down) < reach and other not in found:
                found.append(other)
    return found
