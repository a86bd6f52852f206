"""Works out how a camera is mounted from where a cup appears in three frames.

A detector will name a cup that is upside down, and cannot see mirroring at all. So only the cup's movement counts:
from the wearer's left to their right, and from there upwards.
"""

from collections.abc import Callable
from typing import Literal

from firstsight.config import Camera
from firstsight.meaning.scene import Scene
from firstsight.vision.frame import Frame, decode

Point = tuple[float, float]  # shares of the frame's width and height, from its top left

ROTATIONS: tuple[Literal[0, 90, 180, 270], ...] = (0, 90, 180, 270)
CUPS = ("cup", "bottle", "wine glass")
MIN_ACROSS = 0.2
MIN_UP = 0.12


def locate_cup(jpeg: bytes, detect: Callable[[Frame], Scene]) -> Point | None:
    """Where the nearest cup is in the sensor's own frame. The detector gets each quarter turn, to have one upright."""
    found = []
    for rotation_deg in ROTATIONS:
        scene = detect(decode(jpeg, Camera(rotation_deg=rotation_deg)))
        for thing in scene.boxed:
            if thing.label in CUPS:
                x, y, w, h = thing.box
                centre = ((x + w / 2) / scene.width, (y + h / 2) / scene.height)
                found.append((thing.confidence * thing.box.area**0.5, _turned(centre, -rotation_deg)))
    return max(found)[1] if found else None


def solve(left: Point, right: Point, high: Point) -> tuple[Literal[0, 90, 180, 270], bool] | None:
    """The rotation and mirroring, or None unless the three places leave no doubt."""
    for rotation_deg in ROTATIONS:
        (left_x, left_y), (right_x, right_y), (_, high_y) = (_turned(at, rotation_deg) for at in (left, right, high))
        across = right_x - left_x
        level = abs(across) >= max(MIN_ACROSS, 2 * abs(right_y - left_y))
        if level and high_y <= min(left_y, right_y) - MIN_UP:
            return rotation_deg, across < 0
    return None


def _turned(point: Point, clockwise_deg: int) -> Point:
    x, y = point
    for _ in range(clockwise_deg // 90 % 4):
        x, y = 1 - y, x
    return x, y
