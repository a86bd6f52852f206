"""Rankers held against where people looked."""

import math
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from firstsight.bundle.thresholds import Prior
from firstsight.meaning.scene import Thing
from firstsight_bench.datasets import TRUE_LABELS
from firstsight_bench.intervals import Estimate, mean
from firstsight_bench.metrics.ranking import MEASURES
from firstsight_bench.results import Row
from firstsight_export.osie import fixation_counts

MIN_CONFIDENCE = 0.7
MIN_BOXES = 3
CENTRE_SIGMA = 0.25  # of the frame's width and height: the best of 0.2 to 0.5 on OSIE's train split
HALVINGS = 5

Pair = tuple[np.ndarray, np.ndarray]  # true and predicted


@dataclass(frozen=True)
class Viewed:
    """A photo's boxes, and its observers' fixations."""

    things: Sequence[Thing]
    size: tuple[int, int]
    fixations: Sequence[np.ndarray]

    @cached_property
    def looks(self) -> np.ndarray:
        """[observers, boxes]"""
        return np.array([fixation_counts([rows], [thing.box for thing in self.things]) for rows in self.fixations])

    def true_order(self) -> list[str]:
        """The detector's names, in people's order."""
        counts = self.looks.sum(axis=0)
        # A tie goes to the larger box, because the order of `things` is the ranker's.
        order = sorted(
            np.flatnonzero(counts).tolist(), key=lambda index: (-counts[index], -self.things[index].box.area)
        )
        return list(dict.fromkeys(self.things[index].label for index in order))[:TRUE_LABELS]


def off_centre(thing: Thing, size: tuple[int, int]) -> float:
    box = thing.box
    return float(np.hypot((box.x + box.w / 2) / size[0] - 0.5, (box.y + box.h / 2) / size[1] - 0.5))


def size_and_centre(thing: Thing, size: tuple[int, int]) -> float:
    return float(thing.box.area**0.5 * np.exp(-((off_centre(thing, size) / CENTRE_SIGMA) ** 2) / 2))


_BASELINES: dict[str, Callable[[Viewed, Thing], float]] = {
    "Size and centre": lambda photo, thing: size_and_centre(thing, photo.size),
    "Area": lambda photo, thing: thing.box.area,
    "Detector confidence": lambda photo, thing: thing.confidence,
    "Nearest the centre": lambda photo, thing: -off_centre(thing, photo.size),
}


def head(photos: Sequence[Viewed]) -> Row:
    return _ranker(photos, lambda photo, thing: thing.salience)


def with_prior(photos: Sequence[Viewed], prior: Prior, times: float) -> Row:
    """With the prior added to scores that lack it (1), or taken from those that have it (-1)."""

    def score(photo: Viewed, thing: Thing) -> float:
        return thing.salience + times * prior.of(thing.label, thing.box.area / math.prod(photo.size))

    return _ranker(photos, score)


def context(photos: Sequence[Viewed]) -> dict[str, Row]:
    """Baselines below a ranker, and people's agreement with each other above it."""
    several = [photo.looks for photo in _rankable(photos) if len(photo.looks) > 1]
    return {name: _ranker(photos, score) for name, score in _BASELINES.items()} | {
        "One observer against the rest": _row([[(looks.sum(axis=0) - one, one) for one in looks] for looks in several]),
        "Half the observers against the rest": _row([list(_halves(looks)) for looks in several]),
    }


def _rankable(photos: Sequence[Viewed]) -> list[Viewed]:
    return [photo for photo in photos if len(photo.things) >= MIN_BOXES]


def _ranker(photos: Sequence[Viewed], score: Callable[[Viewed, Thing], float]) -> Row:
    return _row([[(p.looks.sum(axis=0), np.array([score(p, t) for t in p.things]))] for p in _rankable(photos)])


def _halves(looks: np.ndarray) -> Iterable[Pair]:
    for seed in range(HALVINGS):
        order = random.Random(seed).sample(range(len(looks)), len(looks))
        yield looks[order[len(looks) // 2 :]].sum(axis=0), looks[order[: len(looks) // 2]].sum(axis=0)


def _row(photos: Sequence[Sequence[Pair]]) -> Row:
    """A photo counts once, however many pairs it has."""
    row: Row = {"Photos": Estimate(value=len(photos))}
    for name, measure in MEASURES.items():
        defined = ([value for pair in pairs if (value := measure(*pair)) is not None] for pairs in photos)
        row[name] = mean(float(np.mean(values)) for values in defined if values)
    return row
