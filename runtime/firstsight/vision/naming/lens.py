"""A finger over the lens, and a frame of nothing in particular."""

import numpy as np
from PIL import Image

from firstsight.vision.naming.evidence import STRIPS, TILES, Evidence
from firstsight.vision.naming.lexicon import Cue

_SIDE_PX = 96
_SMOOTH_LEVELS = 3  # between neighbouring pixels. A finger is far too near to be in focus
_LEAST_COVER = 0.6  # of a window
_FINE = 3  # times _SIDE_PX, at which an outline's focus is judged
_EDGE_PX, _EDGE_LEVELS = 19, 20  # an edge changes by this much within this width
_MOST_SHARPNESS = 0.55  # three real fingers had 0.35 at most, and two walls behind laptops 0.67 and 0.89


def finger_share(evidence: Evidence) -> float:
    """How much the recogniser takes for a finger a window that is mostly smooth and ruddy, as skin that near is.

    The recogniser can hardly tell that from a wall. But what stands before a wall gives it a sharp outline.
    """
    pixels = np.asarray(evidence.frame.image.resize((_SIDE_PX, _SIDE_PX), Image.Resampling.BOX), np.float32)
    red, green, blue = pixels.transpose(2, 0, 1)
    smooth = np.hypot(*np.gradient(pixels.mean(axis=2))) < _SMOOTH_LEVELS
    skin = smooth & (red > 1.15 * green) & (red > 1.2 * blue) & (red > 25)
    corners = (np.concatenate([STRIPS, TILES]) * _SIDE_PX).astype(int)
    covered = [skin[top:bottom, left:right].mean() >= _LEAST_COVER for left, top, right, bottom in corners]
    if not any(covered) or _outline_sharpness(evidence.frame.image, skin) > _MOST_SHARPNESS:
        return 0.0
    return float(evidence.windows.share(Cue.FINGER.value)[1:][covered].max())


def nothing_share(evidence: Evidence) -> float:
    return float(evidence.whole.share(Cue.BLUR.value, Cue.FINGER.value)[0])


def _outline_sharpness(image: Image.Image, skin: np.ndarray) -> float:
    """Around the largest patch of skin, the share of an edge's change that comes in one step."""
    import cv2  # few frames get this far

    def square(side_px: int) -> np.ndarray:
        return np.ones((side_px, side_px), np.uint8)

    _, labels = cv2.connectedComponents(skin.astype(np.uint8), connectivity=4)
    patch = (labels == np.bincount(labels[skin]).argmax()).astype(np.uint8)
    outline = cv2.dilate(patch, square(3)) > patch
    grey = np.asarray(image.convert("L").resize((_FINE * _SIDE_PX,) * 2, Image.Resampling.BOX))
    steps, changes = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, square(side_px)) for side_px in (3, _EDGE_PX))
    steps = cv2.dilate(steps, square(_EDGE_PX - 2 * _FINE))
    step, change = (each[1::_FINE, 1::_FINE][outline] for each in (steps, changes))
    edges = change >= _EDGE_LEVELS
    # Its softer parts, since sharp things show through the blur of a finger's edge.
    return float(np.percentile(step[edges] / change[edges], 25)) if edges.any() else 0.0
