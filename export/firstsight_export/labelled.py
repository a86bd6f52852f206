"""The photos of a folder that may be trained on, with whatever people have said of them."""

from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from firstsight.cli._files import image_paths
from firstsight.errors import FirstsightError
from firstsight.meaning.scene import Box
from firstsight_export import classes, coco


@dataclass(frozen=True)
class Labelled:
    path: Path
    captions: list[str] = field(default_factory=list)
    boxes: list[tuple[str, Box]] = field(default_factory=list)  # people's, with COCO's names
    rated: list[str] = field(default_factory=list)  # a trial participant's order


def training_photos(folder: Path) -> list[Labelled]:
    """The train split of a COCO-layout folder, or every photo of a plain one."""
    if coco.is_layout(folder):
        photos = _train_split(coco.read(folder))
    elif labels := next(chain(folder.rglob(coco.ANNOTATIONS), folder.resolve().parent.glob(coco.ANNOTATIONS)), None):
        raise FirstsightError(f"Give the folder that holds {labels}, so that its test split stays out of training.")
    else:
        photos = list(map(Labelled, image_paths([str(folder)])))
    if not photos:
        raise FirstsightError(f"{folder} has no photos to train on.")
    return photos


def _train_split(layout: coco.Layout) -> list[Labelled]:
    return [
        Labelled(
            entry.path,
            entry.captions,
            [
                (label, boxed.box)
                for boxed in entry.boxes
                if layout.boxed_by_people and (label := classes.class_of(boxed.category))
            ],
            [label for label in map(classes.class_of, entry.ranked_labels) if label],
        )
        for entry in layout.entries
        if entry.for_training
    ]
