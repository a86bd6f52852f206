"""Doors. Their name alone finds too few, so a linear probe also scores each patch."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from firstsight.bundle.thresholds import Features
from firstsight.meaning.scene import bearing_of
from firstsight.vision.naming.evidence import Evidence, log_odds
from firstsight.vision.recogniser import unit

DOOR = "door"

_LEAST_ROWS = 6  # of patches: a door is tall
_ALIKE = 0.85  # of the peak, for a column of the same door
_RIVAL = 0.96  # and for one that could as well be the door


def probe_inputs(patches: np.ndarray) -> np.ndarray:
    return np.concatenate([unit(patches), np.ones((len(patches), 1), np.float32)], axis=1)


def heat_of(patches: np.ndarray, probe: np.ndarray) -> np.ndarray:
    """For each column of patches, how much of a door its likeliest stretch is, from about 0 to 1."""
    side = math.isqrt(len(patches))
    scores = (probe_inputs(patches) @ probe).reshape(side, side)
    return sliding_window_view(scores, _LEAST_ROWS, axis=0).mean(axis=-1).max(axis=0)


def door_features(heat: np.ndarray, evidence: Evidence) -> Features:
    return {"probe": float(heat.max()), "share": log_odds(evidence.windows.share(DOOR).max())}


def direction_deg(heat: np.ndarray, evidence: Evidence) -> float | None:
    """None if it could as well be on another side."""
    first = last = int(heat.argmax())
    alike = heat >= _ALIKE * heat.max()
    while first > 0 and alike[first - 1]:
        first -= 1
    while last < len(heat) - 1 and alike[last + 1]:
        last += 1
    angle_deg = evidence.angle_deg((first + last + 1) / 2 / len(heat))
    rivals = [column for column in np.flatnonzero(heat >= _RIVAL * heat.max()) if not first - 1 <= column <= last + 1]
    sides = {bearing_of(evidence.angle_deg((column + 0.5) / len(heat))) for column in rivals}
    return angle_deg if sides <= {bearing_of(angle_deg)} else None
