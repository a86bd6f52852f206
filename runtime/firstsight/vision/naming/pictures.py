"""What is in a picture or on a screen, and so is not there. In doubt, a thing is real."""

import math

import numpy as np

from firstsight.meaning.catalogue import Trait
from firstsight.meaning.scene import Box, Medium, Scene, Support, Thing
from firstsight.vision.naming.evidence import Evidence

_INSIDE = 0.9  # of the thing's box
_MOST_OF = 0.8  # of the picture. A box that fills more is the picture itself
_WORTH_A_LOOK = 0.25  # a window's share, from which its patches are searched
_LEAST_PATCHES = 3  # along a picture's side

# A pen or a cat may lie on a page, but a person or a car that is wholly within one is printed there.
_SURFACES: tuple[tuple[Trait, Medium, tuple[Trait, ...]], ...] = (
    (Trait.PICTURE, "picture", ()),
    (Trait.SCREEN, "screen", (Trait.PERSON, Trait.VEHICLE, Trait.ANIMAL, Trait.FOOD)),
    (Trait.PAPER, "picture", (Trait.PERSON, Trait.VEHICLE)),
)


def medium_of(thing: Thing, scene: Scene, evidence: Evidence, least_border: float) -> Medium | None:
    catalogue = evidence.catalogue
    for other in scene.things:
        shows = (Trait.PERSON, Trait.VEHICLE, *([Trait.ANIMAL, Trait.FOOD] if other.id == "screen" else []))
        is_screen = other.support >= Support.LIKELY and catalogue.has(other.id, Trait.SCREEN)
        if is_screen and catalogue.has(thing.id, *shows) and _inside(thing.box, other.box):
            return "screen"
    for surface, medium, shows in _SURFACES:
        could_be = not shows or catalogue.has(thing.id, *shows)
        if could_be and not catalogue.has(thing.id, surface) and border(thing.box, surface, evidence) >= least_border:
            return medium
    return None


def border(box: Box, surface: Trait, evidence: Evidence) -> float:
    """How well the best rectangle round a box looks like that surface's edge, on the worst of its four sides.

    A picture's middle looks like what it shows. Only its edge looks like a picture.
    """
    if evidence.windows.share(surface).max() < _WORTH_A_LOOK:
        return 0.0
    side = math.isqrt(len(evidence.patches))
    shares = evidence.cells.share(surface).reshape(side, side)
    x, y = box.x / evidence.frame.width * side, box.y / evidence.frame.height * side
    across = _around(x, x + box.w / evidence.frame.width * side, side)
    down = _around(y, y + box.h / evidence.frame.height * side, side)
    level, upright = _means(shares), _means(shares.T)
    left, right, top, bottom = across[:, :1], across[:, 1:], down[:, 0], down[:, 1]
    sides = [
        level[top, left, right],
        level[bottom, left, right],
        upright[left, top, bottom],
        upright[right, top, bottom],
    ]
    return float(np.minimum.reduce(sides).max(initial=0))


def _around(start: float, end: float, side: int) -> np.ndarray:
    """Each pair of lines of patches whose middles lie either side of a span."""
    before, after = ([line for line in range(side) if test(line + 0.5)] for test in (start.__gt__, end.__lt__))
    return np.array([(a, b) for a in before for b in after if b - a >= _LEAST_PATCHES], int).reshape(-1, 2)


def _means(shares: np.ndarray) -> np.ndarray:
    """[row, first, last]: the mean of that stretch of a row."""
    sums, places = np.pad(shares.cumsum(axis=1), ((0, 0), (1, 0))), np.arange(len(shares))
    lengths = (places[None] - places[:, None] + 1).clip(1)
    return (sums[:, None, 1:] - sums[:, :-1, None]) / lengths


def _inside(inner: Box, outer: Box) -> bool:
    return inner.shared_area(outer) >= _INSIDE * inner.area and inner.area < _MOST_OF * outer.area
