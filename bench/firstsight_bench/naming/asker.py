"""The photos of each set, and what the product says of them."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from unittest.mock import patch

from firstsight import pipeline as path
from firstsight.config import Settings
from firstsight.errors import FirstsightError
from firstsight.meaning.events import Handover, Request, Seen, Sentence
from firstsight.meaning.scene import Scene, Thing
from firstsight.pipeline import Pipeline
from firstsight_bench.daily import unvoiced
from firstsight_export import coco
from firstsight_export.naming.truth import EXAMPLES, key_of


@dataclass(frozen=True)
class Heard:
    """A description, up to where the label or the language model would be waited for."""

    scene: Scene | None  # None if the frame was refused unseen
    headline: list[Sentence]

    @property
    def things(self) -> list[Thing]:
        return [thing for sentence in self.headline for thing in sentence.about]

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.headline)


@contextmanager
def nothing_taught() -> Iterator[None]:
    """The user's own things and names neither move a figure nor are touched."""
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, FIRSTSIGHT_HOME=home):
        yield


class Asker:
    def __init__(self, pipeline: Pipeline, data: Path, split: str, most: int | None) -> None:
        self.pipeline, self.catalogue = pipeline, pipeline.tools.sight.catalogue
        self.data, self.split, self.most = data, split, most
        self._heard: dict[Path, Heard] = {}

    def photos(self, name: str, split: str = "") -> list[coco.Entry]:
        """All of a set that has no splits. Fewer photos are spread evenly over it."""
        if not coco.is_layout(self.data / name):
            raise FirstsightError(f"DATA must hold {name}/{coco.ANNOTATIONS}, or --rows must leave out what needs it.")
        entries = coco.read(self.data / name).entries
        photos = [
            each for each in entries if each.split in (split or self.split, None) and key_of(each) not in EXAMPLES
        ]
        return photos[:: -(-len(photos) // self.most)] if self.most and photos else photos

    def heard(self, photo: coco.Entry) -> Heard:
        if photo.path not in self._heard:
            self._heard[photo.path] = self.hear(photo.path)
        return self._heard[photo.path]

    def hear(self, image: Path | bytes) -> Heard:
        context = self.pipeline.context(Request(image, settings=Settings(detail=False)))
        steps = list(
            takewhile(lambda step: not isinstance(step, Handover), path.sentences(context, path.steps(context)))
        )
        scene = next((step.scene for step in steps if isinstance(step, Seen)), None)
        return Heard(scene, [step for step in steps if isinstance(step, Sentence) and step.kind == "headline"])

    def found(self, words: str, image: Path | bytes) -> list[Sentence]:
        """Empty if it was not found."""
        return [sentence for sentence in unvoiced.said(self.pipeline, Request(image, "find", words)) if sentence.about]
