"""Photos whose objects people have put in order: by their eye fixations (OSIE), or by rating them in a trial."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy.io

from firstsight.errors import FirstsightError
from firstsight.meaning.scene import Box
from firstsight_export import coco

SAME_BOX_IOU = 0.5


@dataclass(frozen=True)
class Photo:
    path: Path
    split: str
    fixations: tuple[np.ndarray, ...] = ()  # for each observer, rows of x, y and milliseconds in order
    rated: tuple[Box, ...] = ()  # most important first

    def looks(self) -> np.ndarray:
        """x and y of every fixation but each observer's first, which only shows where the eye started."""
        return np.concatenate([np.zeros((0, 2)), *(rows[1:, :2] for rows in self.fixations)])

    def importance(self, boxes: Sequence[Box]) -> np.ndarray:
        """A number for each box; larger is more important to people."""
        if self.fixations:
            return fixation_counts(self.fixations, boxes)
        merits = np.zeros(len(boxes))
        for place, rated in enumerate(self.rated if boxes else ()):
            overlaps = [rated.iou(box) for box in boxes]
            if max(overlaps) >= SAME_BOX_IOU:
                merits[np.argmax(overlaps)] = len(self.rated) - place
        return merits


def fixation_counts(observers: Sequence[np.ndarray], boxes: Sequence[Box]) -> np.ndarray:
    """Each fixation but an observer's first goes to the smallest box that holds it."""
    counts = np.zeros(len(boxes))
    by_size = sorted(enumerate(boxes), key=lambda item: item[1].area)
    for rows in observers:
        for x, y in rows[1:, :2].tolist():
            for index, box in by_size:
                if box.x <= x <= box.x + box.w and box.y <= y <= box.y + box.h:
                    counts[index] += 1
                    break
    return counts


def load(folder: Path) -> list[Photo]:
    """From a COCO-layout folder with `fixations` or ranked boxes, or from OSIE's official download."""
    if coco.is_layout(folder):
        return [photo for photo in map(_ordered, coco.read(folder).entries) if photo.fixations or photo.rated]
    if not (official := next(folder.glob("**/eye/fixations.mat"), None)):
        raise FirstsightError(f"{folder} has neither {coco.ANNOTATIONS} nor OSIE's eye/fixations.mat.")
    try:
        return _official(official)
    except (ValueError, KeyError, TypeError) as error:
        raise FirstsightError(f"The labels in {folder} cannot be read: {error!r}") from error


def _ordered(entry: coco.Entry) -> Photo:
    ranked = sorted((boxed for boxed in entry.boxes if boxed.rank is not None), key=lambda boxed: boxed.rank or 0)
    return Photo(entry.path, entry.split or "train", tuple(entry.fixations), tuple(boxed.box for boxed in ranked))


def _official(file: Path) -> list[Photo]:
    photos = []
    for image in scipy.io.loadmat(file, simplify_cells=True)["fixations"]:
        observers = tuple(
            np.column_stack([subject["fix_x"], subject["fix_y"], subject["fix_duration"]]) - (1.0, 1.0, 0.0)
            for subject in image["subjects"]
        )
        photos.append(Photo(file.parents[1] / "stimuli" / image["img"], _official_split(image["img"]), observers))
    return photos


def _official_split(name: str) -> str:
    """OSIE has no split of its own, so one photo in five is held out by a hash of its name."""
    return "test" if zlib.crc32(name.encode()) % 5 == 0 else "train"
