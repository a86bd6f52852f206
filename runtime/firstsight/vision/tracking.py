"""Following things from frame to frame, and telling a change in the scene from a change of the detector's mind."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageFilter

from firstsight.meaning.scene import Box, Scene, Thing
from firstsight.vision.frame import Frame

# Spans are in frames, of which there are three or four a second.
_FORGET_FRAMES, _GROWTH_FRAMES, _HISTORY_FRAMES = 8, 6, 24
_REACH = 0.25  # of the frame: how far a thing can move between sightings, as the wearer turns
_SAME_BOX_IOU = 0.75
_GROWTH = 1.25  # of both width and height. A thing that comes in from one side grows in width alone
_THUMBNAIL, _JITTER_PX = (128, 96), 7
_SAME_CORRELATION, _NOISE_LEVELS = 0.85, 4.0


@dataclass(eq=False)
class Track:
    thing: Thing
    sightings: int = 0
    missed: int = 0
    boxes: deque[Box] = field(default_factory=lambda: deque(maxlen=_GROWTH_FRAMES))

    @property
    def growing(self) -> bool:
        """In each of its last two sightings, so that one bad box does not count."""
        boxes = list(self.boxes)
        return any(all(new.w > _GROWTH * old.w and new.h > _GROWTH * old.h for new in boxes[-2:]) for old in boxes[:-2])


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._thumbnails: deque[np.ndarray] = deque(maxlen=_HISTORY_FRAMES)
        self._size = (1, 1)

    def update(self, frame: Frame, scene: Scene) -> dict[Thing, Track]:
        """The track of each thing in this scene."""
        small = frame.image.convert("L").resize(_THUMBNAIL, Image.Resampling.BOX).filter(ImageFilter.GaussianBlur(1))
        self._thumbnails.append(np.asarray(small, np.float32))
        self._size = (scene.width, scene.height)
        pairs = [(self._gap(track.thing, thing), track, thing) for track in self.tracks for thing in scene.boxed]
        found: dict[Thing, Track] = {}
        for gap, track, thing in sorted(pairs, key=lambda pair: pair[0]):
            if gap < math.inf and thing not in found and track not in found.values():
                found[thing] = track
        for track in self.tracks:
            track.missed += 1
        for thing in scene.boxed:
            if thing not in found:
                found[thing] = Track(thing)
                self.tracks.append(found[thing])
            track = found[thing]
            track.thing, track.missed, track.sightings = thing, 0, track.sightings + 1
            track.boxes.append(thing.box)
        self.tracks = [track for track in self.tracks if track.missed < _FORGET_FRAMES]
        return found

    def changed(self, box: Box) -> bool:
        """Whether the pixels there differ from the last frame's, or from those of some seconds ago."""
        *earlier, now = self._thumbnails
        across, down = (small / large for small, large in zip(_THUMBNAIL, self._size, strict=True))
        left, right = _inside(box.x * across, box.w * across, _THUMBNAIL[0])
        top, bottom = _inside(box.y * down, box.h * down, _THUMBNAIL[1])
        patch = now[top:bottom, left:right]
        near = np.s_[top - _JITTER_PX : bottom + _JITTER_PX, left - _JITTER_PX : right + _JITTER_PX]
        return any(_best_correlation(patch, old[near]) < _SAME_CORRELATION for old in earlier[:1] + earlier[-1:])

    def _gap(self, old: Thing, new: Thing) -> float:
        """Infinite if they cannot be the same thing."""
        a, b = old.box, new.box
        if old.label != new.label:
            return 1.0 if a.iou(b) > _SAME_BOX_IOU else math.inf
        moved = math.hypot((a.x - b.x + (a.w - b.w) / 2) / self._size[0], (a.y - b.y + (a.h - b.h) / 2) / self._size[1])
        resized = abs(math.log(max(a.h, 1) / max(b.h, 1)))
        return moved + resized / 4 if (moved < _REACH or a.iou(b) > 0.3) and resized < math.log(2) else math.inf


def _inside(start: float, length: float, limit: int) -> tuple[int, int]:
    """Clear of the frame's border, where jitter alone brings new pixels in."""
    first = min(max(int(start), _JITTER_PX), limit - _JITTER_PX - 3)
    return first, min(max(math.ceil(start + length), first + 3), limit - _JITTER_PX)


def _best_correlation(patch: np.ndarray, area: np.ndarray) -> float:
    """Over every shift. A change of exposure does not lower it, and two flat patches match."""
    windows = sliding_window_view(area, patch.shape).reshape(-1, patch.size)
    windows, flat = windows - windows.mean(axis=1, keepdims=True), patch.ravel() - patch.mean()
    floor = _NOISE_LEVELS**2 * patch.size
    products = np.einsum("ij,j->i", windows, flat) + floor
    return float(
        (products / np.sqrt((np.einsum("ij,ij->i", windows, windows) + floor) * ((flat**2).sum() + floor))).max()
    )
