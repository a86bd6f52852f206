"""A frame as the language model gets it. Training calls this too."""

import math
import uuid
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from firstsight.bundle.manifest import LanguageSpec, PairSpec
from firstsight.meaning.scene import Scene
from firstsight.vision import instances, prepare
from firstsight.vision.frame import Frame
from firstsight.vision.salience import Ranking

Segment = Callable[[np.ndarray], dict[str, np.ndarray]]  # QAGNet's graph

_SHAPES = (1 / 2, 9 / 16, 2 / 3, 3 / 4, 1, 4 / 3, 3 / 2, 16 / 9, 2)
_TOKEN_PX = 32  # the side of the square that an image token commonly stands for
_LEAST_TOKENS = 432  # a tower with few tokens still looks at many pixels


class Inputs(NamedTuple):
    """Of the tower and the projector."""

    pixels: np.ndarray
    features: np.ndarray
    coverage: np.ndarray


class Embedded(NamedTuple):
    """A frame as the language model's tokens. It is taken in again, if another has come between."""

    key: uuid.UUID
    rows: Any  # in the form that its tower gives


def tower_pixels(frame: Frame, language: LanguageSpec) -> np.ndarray:
    """Stretched, not cropped, so that nothing at the edges is lost and a box covers the tokens that show it."""
    return prepare.pixels(frame.image, (language.image_px, language.image_px), Image.Resampling.LANCZOS)


def inputs_of(frame: Frame, ranking: Ranking, language: LanguageSpec, segment: Segment) -> tuple[Inputs, Scene]:
    """The model's inputs, and the scene in the order that its detail follows: QAGNet's, if the bundle has it."""
    pixels = tower_pixels(frame, language)
    if not (side_px := language.qagnet_px):
        return Inputs(pixels, ranking.features, prepare.coverage(ranking.corners, language.image_tokens)), ranking.scene
    outputs = segment(prepare.pixels(frame.image, (side_px, side_px)))
    found = instances.instances_of(outputs, side_px, frame.image.size, language.image_tokens)
    inputs = Inputs(pixels, *instances.fusion_inputs(found, outputs["features"], language.image_tokens))
    return inputs, instances.reordered(ranking.scene, found)


def pair_sizes(language: PairSpec) -> list[tuple[int, int]]:
    """A GGUF pair is shown only these, so that the most tokens that it can make of a picture are known beforehand."""
    side_px = _TOKEN_PX * math.sqrt(max(language.image_tokens, _LEAST_TOKENS))
    return [(round(side_px * shape**0.5), round(side_px / shape**0.5)) for shape in _SHAPES]


def pair_pixels(frame: Frame, language: PairSpec) -> np.ndarray:
    """Stretched to the nearest of those shapes."""
    shape = frame.image.width / frame.image.height
    size = min(pair_sizes(language), key=lambda size: abs(math.log(size[0] / size[1] / shape)))
    return prepare.pixels(frame.image, size, Image.Resampling.LANCZOS)[0]
