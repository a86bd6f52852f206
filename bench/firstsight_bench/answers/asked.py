"""The questions of the rows that any system can answer."""

from collections.abc import Sequence
from itertools import chain, zip_longest
from pathlib import Path

from firstsight.errors import FirstsightError
from firstsight_export import coco
from firstsight_export.answers import crowd
from firstsight_export.answers.question import Question
from firstsight_export.answers.questions import SETS, by_picture, labelled, on_disk

TOTAL = 300


def by_people(data: Path, split: str, most: int | None) -> list[Question]:
    """VizWiz's, which are all for testing, or those of a user's own folder."""
    if coco.is_layout(data):
        return _first(crowd.asked(data, split), most)
    return (
        _first(crowd.asked(data / "vizwiz", None), most) if split == "test" and coco.is_layout(data / "vizwiz") else []
    )


def from_labels(data: Path, split: str, most: int | None) -> list[Question]:
    """An equal number from each set, all of which can be answered. The sets take turns, photo by photo."""
    folders = [folder for folder in (data, *(data / name for name in SETS)) if coco.is_layout(folder)]
    sets = []
    for folder in folders:
        left, photos = TOTAL // len(folders), []
        for asked in labelled(folder, split, only_answerable=True):
            photos.append(asked[:left])
            left -= len(photos[-1])
        sets.append(photos)
    return _first(list(chain.from_iterable(chain.from_iterable(zip_longest(*sets, fillvalue=[])))), most)


def of_rows(data: Path, rows: Sequence[str], split: str, most: int | None) -> dict[str, list[Question]]:
    """With no rows, those that DATA has questions for."""
    makers = {"vizwiz": by_people, "photos": from_labels}
    found = {row: make(data, split, most) for row, make in makers.items() if row in rows or not rows}
    if lacking := [row for row, questions in found.items() if not questions and (rows or not any(found.values()))]:
        raise FirstsightError(
            f"{data} has no questions for the {' or '.join(lacking)} row in its {split} split. Give a folder that "
            f"holds vizwiz, {', '.join(SETS)}, or one with images/ and an {coco.ANNOTATIONS} of questions and answers."
        )
    return {row: questions for row, questions in found.items() if questions}


def _first(questions: Sequence[Question], photos: int | None) -> list[Question]:
    return on_disk(list(chain.from_iterable(by_picture(questions)[:photos])))
