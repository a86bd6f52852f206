"""A picture as teaching needs it. Each part is worked out only if it is asked for."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from firstsight.meaning.scene import Box
from firstsight.teaching.lettering import Lettering, lettering_on
from firstsight.teaching.prints import Obstacle
from firstsight.vision.frame import Frame
from firstsight.vision.sight import Sight

if TYPE_CHECKING:
    from firstsight.reading.reader import Reader

LABEL_SIDE_PX = 1000  # the short side of a frame whose label is read

_MIDDLE = Box(0.17, 0.12, 0.66, 0.76)  # as shares of the frame. It leaves out most of the hand and the background


class Look:
    def __init__(
        self,
        frame: Frame,
        whole: np.ndarray,
        sharp: Callable[[], Frame],
        sight: Sight,
        reader: Callable[[], "Reader"],
    ) -> None:
        """`whole` is the frame's embedding, and `sharp` gives the frame as large as reading wants it."""
        self.whole = whole
        self._frame, self._sharp, self._sight, self._reader = frame, sharp, sight, reader

    @cached_property
    def vector(self) -> np.ndarray:
        """The whole and its middle together tell look-alikes apart better than either does."""
        x, y, w, h = np.multiply(_MIDDLE, (self._frame.width, self._frame.height) * 2)
        both = self.whole + self._sight.embed(_cropped(self._frame, Box(x, y, w, h)))
        return both / np.linalg.norm(both)

    @cached_property
    def label(self) -> Lettering:
        reader = self._reader()
        return lettering_on(reader.page(self._sharp()), reader.printed)

    @cached_property
    def obstacles(self) -> tuple[Obstacle, ...]:
        from firstsight.teaching.margins import obstacles_in  # slow to import

        return obstacles_in(self._sharp())

    def closer(self, box: Box) -> "Look":
        """One thing of a scene, framed as it would have been when it was taught."""
        x, y, w, h = box
        wide, high = w / _MIDDLE.w, h / _MIDDLE.h
        around = Box(x - (wide - w) / 2, y - (high - h) / 2, wide, high)
        frame = _cropped(self._frame, around)
        return Look(frame, self._sight.embed(frame), lambda: _cropped(self._sharp(), around), self._sight, self._reader)


def _cropped(frame: Frame, box: Box) -> Frame:
    scale = frame.image.width / frame.width
    corners = np.array([box.x, box.y, box.x + box.w + 1 / scale, box.y + box.h + 1 / scale]) * scale
    image = frame.image.crop(tuple(corners.astype(int).clip(0, frame.image.size * 2).tolist()))
    return Frame(image, *image.size)
