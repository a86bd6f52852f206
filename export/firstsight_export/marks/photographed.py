"""Lines of real training photos, each cut out in several ways."""

import random
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from pydantic import BaseModel

from firstsight.reading.ink import ink_of
from firstsight.reading.lines import Line
from firstsight.reading.marks import LINE_PX, STEP_PX, Kind
from firstsight.reading.ocr import Ocr
from firstsight.reading.survey import Survey
from firstsight.vision.frame import decode
from firstsight_export import coco
from firstsight_export.marks.samples import COLUMNS, INVERTED_DISPLAYS, INVERTED_PRINT, fitted, turned
from firstsight_export.stored import read_json

UNKNOWN = 255  # a step that teaches nothing

_PHOTOS, _STRIPS_OF_A_SET, _MOST_CUTS, _CUTS_OF_A_DISPLAY = 220, 2500, 8, 20


class _Display(BaseModel):
    file_name: str
    split: str
    view: str
    readings: list[str]


class _Displays(BaseModel):
    images: list[_Display]


def unmarked(folders: Sequence[Path]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Whatever the detector takes for print, logos and patterns too. Marks on these are too rare to matter."""
    ocr, chance = Ocr(), random.Random(0)
    for folder in folders:
        strips = []
        for entry in [entry for entry in coco.read(folder).entries if entry.for_training][:_PHOTOS]:
            survey = Survey(ocr, np.array(decode(entry.path, short_side_px=1200).image))
            lines = ocr.lines(survey.image, survey.scale)
            for line in lines * int(np.clip(60 // max(len(lines), 1), 1, _MOST_CUTS)):
                inverted = chance.random() < INVERTED_PRINT
                darkness = ink_of(
                    survey.image, _moved(line, chance), chance.uniform(1.5, 3), LINE_PX, inverted
                ).darkness
                starts = range(0, max(1, darkness.shape[1] - COLUMNS // 2), COLUMNS)
                strips += [fitted(darkness[:, left:]) for left in starts]
        for strip in chance.sample(strips, min(len(strips), _STRIPS_OF_A_SET)):
            yield strip, np.zeros(COLUMNS // STEP_PX, np.uint8)


def segments(folder: Path) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Where the digits start and end is not labelled, so only the middle of each line counts."""
    ocr, chance = Ocr(), random.Random(0)
    for entry in read_json(folder / coco.ANNOTATIONS, _Displays, "annotations with `readings` for each image").images:
        if entry.split != "train":
            continue
        photo = np.array(decode(folder / "images" / entry.file_name).image)
        for line in _lines_of_digits(ocr, photo, entry) * _CUTS_OF_A_DISPLAY:
            squeeze = chance.uniform(0.4, 1.1) if line.heights > 5 else chance.uniform(0.75, 1.3)
            image = cv2.resize(photo, None, fx=squeeze, fy=1, interpolation=cv2.INTER_AREA)
            moved = _moved(Line(line.spine * (squeeze, 1), line.height), chance)
            ink = ink_of(image, moved, chance.uniform(1, 3), LINE_PX, chance.random() < INVERTED_DISPLAYS)
            first, end = (ink.strip.column(share * moved.length) // STEP_PX for share in (0.2, 0.75))
            kinds = np.full(COLUMNS // STEP_PX, UNKNOWN, np.uint8)
            kinds[first:end] = Kind.SEGMENTS
            yield turned(fitted(ink.darkness), kinds, chance)


def _lines_of_digits(ocr: Ocr, photo: np.ndarray, entry: _Display) -> list[Line]:
    """All of a photo that is cropped to them, or else the lines that read as one of its labels."""
    height, width = photo.shape[:2]
    if entry.view.startswith("digits only"):
        return [Line.between(np.array([0, height / 2]), np.array([width, height / 2]), height)]
    labels = {re.sub(r"\D", "", reading) for reading in entry.readings}
    lines = [line for scale in (1, 0.5) for line in ocr.lines(photo, scale)]
    return [line for line in lines if re.sub(r"\D", "", "".join(each.text for each in ocr.read(photo, line))) in labels]


def _moved(line: Line, chance: random.Random) -> Line:
    return line.part(0, line.length, chance.gauss(0, 0.05) * line.height, chance.uniform(0.8, 1.25) * line.height)
