"""What the picture's edges cut. Part of a word may be another word, and part of a number is another number."""

from collections.abc import Sequence

import numpy as np

from firstsight.languages.printed import Misreadings
from firstsight.meaning.page import Edge
from firstsight.reading.ink import ink_of, runs_in
from firstsight.reading.lines import Line
from firstsight.reading.spelling import Guess

# In line heights.
_HALF_HEIGHT, _HALF_X_HEIGHT = 0.33, 0.2  # of the letters
_NEAR_EDGE = 0.15  # a line that ends nearer may have lost a decimal point
_NARROWEST_SPACE = 0.16
_WIDER = 1.25  # than the gaps between a word's letters, a space is


def cut_edges(line: Line, image: np.ndarray, spare: float = 0.0) -> set[Edge]:
    """Of this picture, that the line runs off or comes within `spare` line heights of."""
    needed = np.roll([_near_px(line, image), _HALF_HEIGHT * line.height] * 2, line.standing) + spare * line.height
    return {list(Edge)[index] for index in np.flatnonzero(_room(line.spine, image).min(axis=0) < needed)}


def cut_words(line: Line, guesses: Sequence[Guess], image: np.ndarray, misreadings: Misreadings) -> set[int]:
    if not guesses or _room(line.spine, image).min() > line.height:
        return set()
    critical = {index for index, guess in enumerate(guesses) if misreadings.critical(guess.text)}
    middles = line.points(np.array([(guess.start + guess.end) / 2 for guess in guesses]))
    cut = set(np.flatnonzero(_room(middles, image).min(axis=1) < _HALF_X_HEIGHT * line.height).tolist())
    for index, side in ((0, -1), (len(guesses) - 1, 1)):
        near = index in critical and _room(line.spine[[-(side > 0)]], image).min() < _near_px(line, image)
        if near or not _ends_in_view(line, guesses[index], side, image):
            cut.add(index)
    if _room(line.middle(max(line.heights - 2, 0.1)).spine, image).min() < _HALF_HEIGHT * line.height:
        cut |= critical  # an edge along the line hides decimal points first
    return cut


def _ends_in_view(line: Line, guess: Guess, side: int, image: np.ndarray) -> bool:
    """Whether a space can be seen before the word (-1) or after it (1). A gap between two letters is narrower."""
    last = guess.places[-(side > 0)]
    if _room(line.points(np.array([last + side * 1.5 * line.height])), image).min() > 0:
        return True
    ink = ink_of(image, line.part(guess.start, guess.end), room=1.5)
    places = guess.start + ink.strip.start + ink.strip.step * (np.arange(ink.darkness.shape[1]) + 0.5)
    letters = ink.darkness[len(ink.darkness) * 2 // 9 : len(ink.darkness) * 7 // 9]  # an L is open but for its foot
    bare = (letters.max(axis=0) < 0.4) & (_room(line.points(places), image).min(axis=1) > 0)
    gaps = [(places[run.start], places[run.stop - 1], len(run) / ink.line_px) for run in runs_in(bare)]
    within = [width for start, end, width in gaps if guess.places[0] < start and end < guess.places[-1]]
    needed = max(_NARROWEST_SPACE, _WIDER * max(within, default=0.2))
    return any(width >= needed and ((start + end) / 2 - last) * side > 0 for start, end, width in gaps)


def _near_px(line: Line, image: np.ndarray) -> float:
    return min(_NEAR_EDGE * line.height, 0.025 * max(image.shape))


def _room(points: np.ndarray, image: np.ndarray) -> np.ndarray:
    """The distance of each point from each edge. It is negative beyond the edge."""
    return np.concatenate([points, image.shape[1::-1] - points], axis=1)
