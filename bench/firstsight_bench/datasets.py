"""Photos and what people have said of them, from COCO-layout folders or OSIE's official download."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from firstsight.errors import FirstsightError
from firstsight.meaning.scene import Box
from firstsight_bench.metrics.mentions import CLASSES, canonical, first_mentions
from firstsight_export import coco, osie

TRUE_LABELS = 3


@dataclass(frozen=True)
class HumanBox:
    label: str
    box: Box
    crowd: bool = False


@dataclass(frozen=True)
class Photo:
    path: Path
    id: str = ""
    split: str | None = None
    size: tuple[int, int] | None = None  # in the pixels of its boxes
    captions: Sequence[str] = ()
    boxes: Sequence[HumanBox] = ()
    fixations: Sequence[np.ndarray] = field(default=(), compare=False)
    rated_labels: Sequence[str] = ()  # a trial participant's order
    unrecognizable_votes: int | None = None


@dataclass(frozen=True)
class Dataset:
    name: str
    folder: Path
    photos: list[Photo]
    boxed: frozenset[str] = frozenset()  # the COCO classes that people looked for and boxed

    def has(self, label_kind: str) -> bool:
        return any(getattr(photo, label_kind) not in (None, (), []) for photo in self.photos)

    def chosen(self, split: str, most: int | None) -> list[Photo]:
        """In a fixed shuffled order, so that fewer photos are a fair sample, and a subset of more."""
        photos = [photo for photo in self.photos if split == "all" or photo.split in (split, None)]
        return sorted(photos, key=lambda photo: hashlib.sha256(photo.path.name.encode()).digest())[:most]

    def true_order(self, photo: Photo) -> list[str]:
        """A participant's order, or the boxed classes by how many captions mention them, then by how early."""
        if photo.rated_labels:
            return list(photo.rated_labels)
        votes: Counter[str] = Counter()
        positions: Counter[str] = Counter()
        for caption in photo.captions:
            first = first_mentions(caption)
            votes.update(first.keys())
            positions.update(first)
        present = {box.label for box in photo.boxes} if self.boxed else set(votes)
        ranked = sorted(present & set(votes), key=lambda label: (-votes[label], positions[label], label))
        return ranked[:TRUE_LABELS]


def load(folder: Path) -> list[Dataset]:
    """The set in a folder, or those in its subfolders that have something to score against."""
    if _is_set(folder):
        found = [_load(folder)]
    else:
        found = [_load(child) for child in sorted(folder.iterdir()) if _is_set(child)]
    kinds = ("captions", "boxes", "fixations", "rated_labels", "unrecognizable_votes")
    usable = [dataset for dataset in found if any(map(dataset.has, kinds))]
    if not usable:
        raise FirstsightError(
            f"{folder} holds no data set. Give a folder with images/ and an {coco.ANNOTATIONS} of captions, COCO-class "
            "boxes or fixations, or OSIE's download with stimuli/ and eye/fixations.mat."
        )
    return usable


def _is_set(folder: Path) -> bool:
    return any((folder / name).is_file() for name in (coco.ANNOTATIONS, "eye/fixations.mat", "data/eye/fixations.mat"))


def _load(folder: Path) -> Dataset:
    name = folder.resolve().name
    if not coco.is_layout(folder):
        photos = [Photo(p.path, p.path.stem, p.split, fixations=p.fixations) for p in osie.load(folder)]
        return Dataset(name, folder, photos)
    layout = coco.read(folder)
    # A model's boxes are no truth to hold a model to.
    named = {category: canonical(category) for category in layout.categories if layout.boxed_by_people}
    labels = {category: label for category, label in named.items() if label in CLASSES}
    photos = [
        Photo(
            path=entry.path,
            id=entry.id,
            split=entry.split,
            size=entry.size,
            captions=entry.captions,
            boxes=[HumanBox(labels[b.category], b.box, b.crowd) for b in entry.boxes if b.category in labels],
            fixations=entry.fixations,
            rated_labels=entry.ranked_labels,
            unrecognizable_votes=entry.unrecognizable_votes,
        )
        for entry in layout.entries
    ]
    return Dataset(name, folder, photos, frozenset(labels.values() if any(photo.boxes for photo in photos) else ()))
