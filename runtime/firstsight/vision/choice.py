"""The recogniser's choice for the whole frame, among a few phrases that never change."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from firstsight.vision.naming.evidence import Evidence
from firstsight.vision.naming.lexicon import prompt_for
from firstsight.vision.recogniser import TextTower

_vectors: WeakKeyDictionary[TextTower, dict[str, np.ndarray]] = WeakKeyDictionary()


def choice(evidence: Evidence, phrases: Sequence[str], tower: TextTower) -> np.ndarray:
    """The share of each. A phrase's vector is kept for as long as the tower is."""
    known = _vectors.setdefault(tower, {})
    known.update({each: tower.embed(prompt_for(each)) for each in phrases if each not in known})
    fits = np.array([evidence.windows.with_words(known[each])[1][0] for each in phrases])
    odds = np.exp(fits - fits.max())
    return odds / odds.sum()
