"""The recogniser's patches one by one. They show a fence or a hat that is too little of any window to be named."""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from weakref import WeakKeyDictionary

import numpy as np

from firstsight.bundle.thresholds import Features
from firstsight.meaning.scene import Box
from firstsight.vision import colour
from firstsight.vision.naming.evidence import Evidence, log_odds
from firstsight.vision.naming.lexicon import prompt_for
from firstsight.vision.recogniser import TextTower

_NEUTRAL = ("black", "white", "grey", "brown", "beige")
_HUES = (*_NEUTRAL, "red", "orange", "yellow", "green", "blue", "purple", "pink")

_INSIDE = 0.4  # of a patch, or of a box that is smaller
_LEAST_SHARE = 0.004  # of the patches, for a thing to be proposed
_MOST_PATCHES, _ALIKE = 6, 0.3  # that stand for a thing, each with this much of the best one's share

_hue_vectors: WeakKeyDictionary[TextTower, np.ndarray] = WeakKeyDictionary()


class Patches:
    def __init__(self, evidence: Evidence, boxes: Sequence[Box] = ()) -> None:
        """Those in the boxes, or else all."""
        self._frame, self._cells = evidence.frame, evidence.cells
        side = math.isqrt(len(self._cells.shares))
        wide, high = self._frame.width / side, self._frame.height / side
        self._squares = [Box(x * wide, y * high, wide, high) for y in range(side) for x in range(side)]
        self._own = np.array(
            [
                index
                for index, each in enumerate(self._squares)
                if any(box.shared_area(each) > _INSIDE * min(each.area, box.area) for box in boxes)
            ]
            or range(side**2)
        )

    def likeliest(self) -> Iterator[str]:
        """Ids and cues, by how much of them all looks like each."""
        shares, looks = self._cells.shares[self._own].mean(axis=0), self._cells.lexicon.looks
        return iter(dict.fromkeys(looks[index].id for index in np.argsort(-shares) if shares[index] >= _LEAST_SHARE))

    def presence(self, thing: str) -> Features:
        shares = self._cells.share(thing)[self._own]
        lead = shares.max() / self._cells.shares[self._own[shares.argmax()]].max()
        return {
            "patches": log_odds(shares.mean()),
            "best patch": log_odds(shares.max()),
            "lead": math.log(min(lead, 1) + 1e-6),
        }

    def colouring(self, thing: str, names: Sequence[str], tower: TextTower) -> Features:
        """Whether the patches that look most like the thing have these colours, by their pixels and their looks."""
        shares = self._cells.share(thing)[self._own]
        best = [
            self._own[each] for each in np.argsort(-shares)[:_MOST_PATCHES] if shares[each] >= _ALIKE * shares.max()
        ]
        pixels = fmean(colour.share(self._frame, self._squares[each], names) for each in best)
        if tower not in _hue_vectors:
            _hue_vectors[tower] = np.stack([tower.embed(prompt_for(f"the color {each}")) for each in _HUES])
        fits = self._cells.lexicon.fits(self._cells.embeddings[best], _hue_vectors[tower]).mean(axis=0)
        odds, hues = np.exp(fits - fits.max()), set(map(colour.hue_of, names))
        vivid = hues.isdisjoint(_NEUTRAL)  # light and shade make a neutral colour of any other, and never the reverse
        return {
            "pixels": pixels,
            "hue": log_odds(odds[[each in hues for each in _HUES]].sum() / odds.sum()),
            "vivid": vivid,
            "pixels, if vivid": vivid * math.log(pixels + 0.05),
        }
