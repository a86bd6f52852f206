"""Where a line of print lies, and the line cut out of its picture and straightened."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from firstsight.meaning.scene import Box

_POINTS = 17
_MAX_STRIP_PX = 4800


@dataclass(frozen=True, eq=False)
class Line:
    """Places on it are distances from its first point, in pixels. They may lie beyond either end."""

    spine: np.ndarray  # [points, 2]: x and y along its middle, from first letter to last
    height: float  # with the margin that the detector leaves: about twice that of a capital

    @classmethod
    def between(cls, first: np.ndarray, last: np.ndarray, height: float) -> "Line":
        return cls(np.linspace(first, last, _POINTS), height)

    @cached_property
    def length(self) -> float:
        return max(float(np.hypot(*(self.spine[-1] - self.spine[0]))), 1e-6)

    @cached_property
    def along(self) -> np.ndarray:
        return (self.spine[-1] - self.spine[0]) / self.length

    @property
    def down(self) -> np.ndarray:
        return np.array([-self.along[1], self.along[0]])

    @cached_property
    def centre(self) -> np.ndarray:
        return self.spine.mean(axis=0)

    @cached_property
    def box(self) -> Box:
        reach = np.abs(self.down) * self.height / 2
        low, high = self.spine.min(axis=0) - reach, self.spine.max(axis=0) + reach
        return Box(*low.tolist(), *(high - low).tolist())

    @property
    def standing(self) -> bool:
        return bool(abs(self.along[1]) > abs(self.along[0]))

    @property
    def heights(self) -> float:
        """Its length in its own heights, each of which holds two or three letters."""
        return self.length / self.height

    @property
    def prominence(self) -> float:
        """Mostly the size of its letters."""
        return float(self.height * self.heights**0.2)

    def points(self, places: np.ndarray) -> np.ndarray:
        known = (self.spine - self.spine[0]) @ self.along
        beyond = places - np.clip(places, known[0], known[-1])
        return (
            np.stack([np.interp(places, known, axis) for axis in self.spine.T], axis=1) + beyond[:, None] * self.along
        )

    def place_of(self, point: np.ndarray) -> float:
        return float((point - self.spine[0]) @ self.along)

    def part(self, start: float, end: float, lower: float = 0.0, height: float | None = None) -> "Line":
        return Line(self.points(np.linspace(start, end, _POINTS)) + lower * self.down, height or self.height)

    def middle(self, heights: float) -> "Line":
        """No more than this many line heights of it."""
        spare = (self.length - heights * self.height) / 2
        return self.part(spare, self.length - spare) if spare > 0 else self

    def joined(self, following: "Line") -> "Line":
        beyond = following.spine[(following.spine - self.spine[-1]) @ self.along > 0]
        both = Line(np.concatenate([self.spine, beyond]), max((self, following), key=lambda line: line.length).height)
        return both.part(0, both.length)

    def reversed(self) -> "Line":
        return Line(self.spine[::-1], self.height)

    def share_within(self, other: "Line") -> float:
        """How much of this line's middle lies on the other line."""
        if not self.box.shared_area(other.box):
            return 0.0
        places = (self.spine - other.spine[0]) @ other.along
        off = np.abs((self.spine - other.points(places)) @ other.down)
        return float(np.mean((places >= 0) & (places <= other.length) & (off < other.height * 0.42)))


@dataclass(frozen=True)
class Strip:
    pixels: np.ndarray  # RGB
    start: float  # the place on the line of its left edge
    step: float  # along the line, for each column

    def place(self, column: float) -> float:
        return self.start + column * self.step

    def column(self, place: float) -> int:
        return int(np.clip(round((place - self.start) / self.step), 0, self.pixels.shape[1]))


def paint_out(image: np.ndarray, line: Line) -> None:
    """So that the recogniser makes no letter of what is there."""
    ends, reach = line.spine[[0, -1]], line.down * line.height / 2
    corners = np.array([ends[0] - reach, ends[1] - reach, ends[1] + reach, ends[0] + reach]).round().astype(np.int32)
    x, y = np.clip(corners, 0, np.array(image.shape[1::-1]) - 1).T
    cv2.fillConvexPoly(image, corners, np.median(image[y, x], axis=0).tolist())


def strip_of(
    image: np.ndarray, line: Line, rows: int, room: float = 0.25, margin: float = 1.0, stretch: float = 1.0
) -> Strip:
    """`room` is added at each end, in line heights. `margin` scales the height taken in, and `stretch` the width."""
    height, start, end = line.height * margin, -room * line.height, line.length + room * line.height
    columns = int(np.clip((end - start) / height * rows * stretch, 16, _MAX_STRIP_PX))
    finer = int(np.clip(height / rows + 0.5, 1, 4))
    centres = line.points(start + (np.arange(columns * finer) + 0.5) * (end - start) / (columns * finer))
    offsets = np.linspace(-height / 2, height / 2, rows * finer)[:, None, None] * line.down
    grid = centres.astype(np.float32) + (offsets - 0.5).astype(np.float32)
    # Only the part in use, since OpenCV cannot remap a picture that is over 32,767 pixels long.
    last = np.array(image.shape[1::-1]) - 1
    low = np.clip(grid[[0, -1]].min(axis=(0, 1)) - 2, 0, last).astype(int)
    high = np.clip(grid[[0, -1]].max(axis=(0, 1)) + 3, low, last).astype(int) + 1
    part = image[low[1] : high[1], low[0] : high[0]]
    pixels = cv2.remap(part, grid - low.astype(np.float32), None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return Strip(cv2.resize(pixels, (columns, rows), interpolation=cv2.INTER_AREA), start, (end - start) / columns)
