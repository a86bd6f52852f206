"""A line's ink, apart from its paper. The recogniser knows letters; sizes, strokes and boxes are measured on this."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from firstsight.reading.lines import Line, Strip, strip_of

MARGIN = 1.5  # the height of the strip, in line heights


class Blob(NamedTuple):
    """Ink that hangs together. Its right and bottom are just outside it."""

    left: int
    top: int
    right: int
    bottom: int
    area: int
    label: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


@dataclass(frozen=True)
class Ink:
    line: Line
    strip: Strip
    darkness: np.ndarray  # 0 on paper and about 1 in the line's own print, be that dark or light

    @property
    def line_px(self) -> float:
        """The line's height in the strip."""
        return len(self.darkness) / MARGIN

    def line_over(self, blobs: list[Blob], margin: float = 1.5) -> Line:
        """A line that holds just these blobs."""
        top, bottom = min(blob.top for blob in blobs), max(blob.bottom for blob in blobs)
        left, right = min(blob.left for blob in blobs), max(blob.right for blob in blobs)
        row_px = self.line.height / self.line_px
        lower = ((top + bottom) / 2 - len(self.darkness) / 2) * row_px
        return self.line.part(self.strip.place(left), self.strip.place(right), lower, margin * (bottom - top) * row_px)

    def only(self, labels: np.ndarray, blobs: list[Blob], sizing: list[Blob]) -> Strip:
        """These blobs in black on white, for the recogniser, at the size that suits the `sizing` ones."""
        mask = np.isin(labels, [blob.label for blob in blobs]).astype(np.uint8)
        kept = self.darkness.clip(0, 1) * cv2.dilate(mask, np.ones((3, 3), np.uint8))
        top, bottom = min(blob.top for blob in sizing), max(blob.bottom for blob in sizing)
        left, right = min(blob.left for blob in blobs), max(blob.right for blob in blobs)
        spare = round(0.25 * (bottom - top))
        part = np.pad(kept, spare)[top : bottom + 2 * spare, left : right + 2 * spare]
        return on_white(part, self.strip.place(left - spare), self.strip.step)


def on_white(darkness: np.ndarray, start: float, step: float) -> Strip:
    return Strip(cv2.cvtColor((255 - 255 * darkness.clip(0, 1)).astype(np.uint8), cv2.COLOR_GRAY2RGB), start, step)


def ink_of(image: np.ndarray, line: Line, room: float, line_px: int = 48, inverted: bool = False) -> Ink:
    """With `room` line heights beyond each end. The paper is what borders the line, unless it is `inverted`."""
    strip = strip_of(image, line, round(line_px * MARGIN), room, MARGIN)
    grey = cv2.GaussianBlur(cv2.cvtColor(strip.pixels, cv2.COLOR_RGB2GRAY), (3, 3), 0.6)
    edge = (len(grey) - line_px) // 2
    own = np.s_[edge:-edge, max(0, strip.column(0) - 1) : strip.column(line.length) + 1]
    dark, light = np.percentile(grey[own], (2, 98))
    paper = np.median(grey[own][[0, 1, 2, -3, -2, -1]])
    wider_than_a_stroke = np.ones((round(line_px * 0.7) | 1,) * 2, np.uint8)
    kind = cv2.MORPH_BLACKHAT if (paper - dark >= light - paper) != inverted else cv2.MORPH_TOPHAT
    depth = cv2.morphologyEx(grey, kind, wider_than_a_stroke).astype(np.float32)
    grain, full = np.percentile(depth[own], (25, 99))
    return Ink(line, strip, (depth - np.float32(grain)) / np.float32(max(full - grain, 8)))


def blobs_in(mask: np.ndarray) -> tuple[list[Blob], np.ndarray]:
    """From left to right, less those that run off the top or the bottom; and each pixel's label."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    blobs = [Blob(x, y, x + w, y + h, area, label) for label, (x, y, w, h, area) in enumerate(stats.tolist())][1:]
    return sorted(blob for blob in blobs if blob.top > 0 and blob.bottom < len(mask) and blob.area > 3), labels


def closed(mask: np.ndarray, across: float, down: float) -> np.ndarray:
    """With gaps of about this many pixels filled."""
    kernel = np.ones((round(down) | 1, round(across) | 1), np.uint8)
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, kernel)


def runs_in(flags: np.ndarray) -> list[range]:
    changes = np.flatnonzero(np.diff(flags.astype(np.int8), prepend=0, append=0)).tolist()
    return [range(start, end) for start, end in zip(changes[::2], changes[1::2], strict=True)]
