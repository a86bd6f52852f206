"""Whether a frame shows anything. A model describes a blank frame as readily as a real one."""

from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

Flaw = Literal["dark", "bright", "blank", "blurred", "tiny"]

MIN_SIDE_PX = 32
_SIZE = (160, 120)  # small enough to average sensor noise away, large enough to keep edges
_DARK_LEVEL, _BRIGHT_LEVEL = 40, 225
_MIN_CONTRAST = 10  # grey levels
_MIN_STRUCTURE = 0.25  # noise keeps an eighth of its deviation in blocks of eight by eight; scenes keep most
_MIN_SHARPNESS = 0.05  # of the contrast: passes a 640 px frame blurred by 3 px, and few blurred by 8
_MOST_NOISE = 8  # a median above this is texture


class Quality(NamedTuple):
    level: float  # the median grey
    highlights: float  # a black thing in good light has some
    sharpness: float  # as a share of the contrast


def quality_of(image: Image.Image) -> Quality:
    grey = np.asarray(_small(image), np.float32)
    low, level, highlights, high = np.percentile(grey, (0.2, 50, 90, 99.8))
    return Quality(float(level), float(highlights), _sharpness(grey) / max(float(high - low), 1))


def flaw_of(image: Image.Image) -> Flaw | None:
    if min(image.size) < MIN_SIDE_PX:
        return "tiny"
    small = _small(image)
    grey = np.asarray(small, np.float32)
    low, level, high = np.percentile(grey, (0.2, 50, 99.8))
    if high - low < _MIN_CONTRAST or np.asarray(small.reduce(8)).std() < _MIN_STRUCTURE * grey.std():
        return "dark" if level < _DARK_LEVEL else "bright" if level > _BRIGHT_LEVEL else "blank"
    if _sharpness(grey) < _MIN_SHARPNESS * (high - low):
        return "dark" if level < _DARK_LEVEL else "blurred"
    return None


def _small(image: Image.Image) -> Image.Image:
    return image.convert("L").resize(_SIZE if image.width >= image.height else _SIZE[::-1], Image.Resampling.BOX)


def _sharpness(grey: np.ndarray) -> float:
    """How far the sharpest edges stand above the noise. A soft background around one sharp thing is no flaw."""
    laplacian = grey[1:-1, 2:] + grey[1:-1, :-2] + grey[2:, 1:-1] + grey[:-2, 1:-1] - 4 * grey[1:-1, 1:-1]
    median, peak = np.percentile(np.abs(laplacian), (50, 99.9))
    return float(peak - 5 * min(median, _MOST_NOISE))  # Gaussian noise alone peaks at five times its median
