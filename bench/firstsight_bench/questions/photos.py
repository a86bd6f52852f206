"""A folder of photos, each with a receipt's fields."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict

from firstsight.errors import FirstsightError
from firstsight_export import coco
from firstsight_export.stored import read_json


class Asked(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    file_name: str
    split: str | None = None
    fields: dict[str, str] = {}


class _Annotations(BaseModel):
    images: list[Asked]


def load(folder: Path, split: str) -> list[tuple[Path, Asked]]:
    if not (folder / coco.ANNOTATIONS).is_file():
        raise FirstsightError(f"{folder} has no {coco.ANNOTATIONS}.")
    listed = read_json(folder / coco.ANNOTATIONS, _Annotations, "a list of images").images
    photos = [(folder / "images" / each.file_name, each) for each in listed if each.split in (split, None)]
    if missing := [path for path, _ in photos if not path.is_file()]:
        raise FirstsightError(f"{missing[0]} is listed in {coco.ANNOTATIONS}, but is not there.")
    return photos
