"""A folder in COCO's layout: `images/` and `annotations.json`, with the fields that our data sets and trials add."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from firstsight.meaning.scene import Box
from firstsight_export.stored import read_json

ANNOTATIONS = "annotations.json"


@dataclass(frozen=True)
class Boxed:
    category: str  # the set's own name for it, or the COCO name that the set gives; empty if it has none
    box: Box
    crowd: bool
    rank: int | None  # a trial participant's, from 1


@dataclass(frozen=True)
class Entry:
    path: Path
    id: str
    split: str | None  # in lower case
    size: tuple[int, int] | None  # in the pixels of its boxes
    captions: list[str]
    boxes: list[Boxed]
    fixations: list[np.ndarray]  # for each observer, rows of x, y and milliseconds in order
    ranked_labels: list[str]
    unrecognizable_votes: int | None
    label: str  # what the photo is of
    product: str  # narrower than its label
    present: list[str]  # the set's names for what is in it, where it has no boxes

    @property
    def for_training(self) -> bool:
        return self.split in ("train", None)


@dataclass(frozen=True)
class Layout:
    entries: list[Entry]
    categories: list[str]
    boxed_by_people: bool


class _Image(BaseModel):
    id: int | str = ""
    file_name: str
    width: int | None = None
    height: int | None = None
    split: str | None = None
    captions: list[str] = []
    fixations: list[list[tuple[float, float, float]]] = []
    ranked_labels: list[str] = []
    unrecognizable_votes: int | None = None
    label: str = ""
    product: str = ""
    present: list[str] = []


class _Annotation(BaseModel):
    image_id: int | str
    category_id: int | str | None = None
    bbox: Box | None = None
    iscrowd: bool = False
    rank: int | None = None
    caption: str = ""  # as in COCO's own captions files


class _Category(BaseModel):
    id: int | str
    name: str
    coco_name: str | None = None


class _Info(BaseModel):
    box_source: str = "people"


class _Stored(BaseModel):
    info: _Info = _Info()
    images: list[_Image]
    annotations: list[_Annotation] = []
    categories: list[_Category] = []


def is_layout(folder: Path) -> bool:
    return (folder / ANNOTATIONS).is_file()


def read(folder: Path) -> Layout:
    stored = read_json(folder / ANNOTATIONS, _Stored, "in COCO's layout")
    names = {str(category.id): category.coco_name or category.name for category in stored.categories}
    boxes, captions = defaultdict(list), defaultdict(list)
    for item in stored.annotations:
        captions[str(item.image_id)].append(item.caption)
        if item.bbox:
            name = names.get(str(item.category_id), "")
            boxes[str(item.image_id)].append(Boxed(name, item.bbox, item.iscrowd, item.rank))
    entries = [
        Entry(
            path=folder / "images" / image.file_name,
            id=str(image.id),
            split=(image.split or "").strip().lower() or None,
            size=(image.width, image.height) if image.width and image.height else None,
            captions=[caption for caption in image.captions + captions[str(image.id)] if caption.strip()],
            boxes=boxes[str(image.id)],
            fixations=[np.array(rows, float).reshape(-1, 3) for rows in image.fixations],
            ranked_labels=image.ranked_labels,
            unrecognizable_votes=image.unrecognizable_votes,
            label=image.label,
            product=image.product,
            present=image.present,
        )
        for image in stored.images
    ]
    return Layout(entries, list(names.values()), stored.info.box_source != "model")
