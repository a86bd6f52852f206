"""A question about a photo, and what is known of its answer."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Literal

from firstsight_export.answers.spoils import spoiled

Kind = Literal[
    "thing", "kind", "brand", "flavour", "colour", "choice", "yes or no", "doing", "wearing", "place", "count", "print",
    "amount", "open",
]  # fmt: skip


class Verdict(str, Enum):
    RIGHT = "right"
    BROAD = "broad"  # true, but it does not answer
    WRONG = "wrong"
    UNKNOWN = "unknown"  # the labels cannot say


@dataclass(frozen=True)
class Key:
    """Each entry is a phrase. One that names a thing of the catalogue stands for all of that thing's names."""

    right: tuple[str, ...] = ()
    true: tuple[str, ...] = ()  # of the photo, though they do not answer
    false: tuple[str, ...] = ()
    yes: bool | None = None  # the answer, where it is yes or no
    asked: str = ""  # the thing that the question asks after
    narrowest: bool = False  # a narrower name than these is false
    boxed: bool = False  # every thing of COCO's classes in the photo is listed


@dataclass(frozen=True)
class Question:
    photo: Path
    text: str
    kind: Kind
    key: Key  # for the photo as it was taken
    answerable: bool = True
    spoil: str = ""  # what was done to the photo, if anything

    @property
    def source(self) -> str:
        """The name of its set."""
        return self.photo.parents[1].name

    @property
    def picture(self) -> str:
        """A name that is equal for the questions that share an image."""
        return f"{self.source}/{self.photo.name}" + (f" ({self.spoil})" if self.spoil else "")

    def image(self) -> Path | bytes:
        return spoiled(self.photo, self.spoil) if self.spoil else self.photo
