"""The file that `train captions` writes and `train fusion` reads."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from firstsight.system.files import write_atomically
from firstsight_export.stored import read_json

PAPER_PROMPT = (
    "Please generate a detailed human-centered caption by describing the scene from the most important object to "
    "the least important object."
)


class Turn(BaseModel):
    """A question that the runtime asks, and the writer's answer as the guard let it through."""

    request: str
    opener: str
    rest: str


class Captioned(BaseModel):
    order: list[str]
    order_source: Literal["ratings", "captions", "ranker"]
    caption: str  # empty if nothing could be said
    turns: list[Turn] = []


class CaptionSet(BaseModel):
    version: Literal[1] = 1
    label_source: Literal["model"] = "model"
    writer: str
    photos: dict[str, Captioned] = {}  # by path from this file's folder

    @classmethod
    def load(cls, path: Path) -> "CaptionSet":
        return read_json(path, cls, "a caption set from firstsight train captions")

    def save(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json(indent=1).encode())


def name_in(file: Path, photo: Path) -> str:
    return Path(os.path.relpath(photo.resolve(), file.resolve().parent)).as_posix()
