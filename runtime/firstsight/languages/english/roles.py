"""What a row of a label is there for, from its sentence vector. `train roles` fits the weights."""

from functools import cache
from pathlib import Path

import numpy as np

STORED = Path(__file__).with_name("roles.npz")
VERSION = 1


def chances(vectors: np.ndarray) -> list[dict[str, float]]:
    stored = _stored()
    odds = np.exp(vectors @ stored["weights"].T + stored["bias"])
    return [dict(zip(stored["roles"].tolist(), (row / row.sum()).tolist(), strict=True)) for row in odds]


@cache
def _stored() -> dict[str, np.ndarray]:
    with np.load(STORED) as arrays:
        return dict(arrays)
