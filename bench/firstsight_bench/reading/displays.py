"""The numbers that are stated of real displays."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image
from pydantic import BaseModel

from firstsight.reading.reader import Reader
from firstsight.vision.frame import Frame, decode
from firstsight_bench.daily.findings import Findings
from firstsight_bench.intervals import Estimate
from firstsight_bench.results import Figures, Row, target
from firstsight_export import coco
from firstsight_export.stored import read_json

_VERDICTS = ("right", "unreadable", "wrong")
_FRAME, _WIDTH_IN_FRAME = (1024, 768), 600


class _Image(BaseModel):
    file_name: str
    split: str
    readings: list[str]
    view: str


class _Annotations(BaseModel):
    images: list[_Image]


def framed(strip: Image.Image) -> Image.Image:
    """A photo that is cropped to its digits is refused for touching the edges, which would prove nothing."""
    larger = strip.resize((_WIDTH_IN_FRAME, round(strip.height * _WIDTH_IN_FRAME / strip.width)))
    frame = Image.new("RGB", _FRAME, tuple(np.median(np.asarray(strip), axis=(0, 1)).astype(int).tolist()))
    frame.paste(larger, ((frame.width - larger.width) // 2, (frame.height - larger.height) // 2))
    return frame


def stated(reader: Reader, image: Image.Image) -> list[str]:
    words = (word for row in reader.page(Frame(image, *image.size)).rows for word in row.words)
    return [word.text for word in words if word.sure and any(map(str.isdigit, word.text))]


def verdict(readings: Sequence[str], said: Sequence[str], whole_device: bool) -> str:
    """A device's name, date and clock are not labelled, so they are not judged. Any other number is."""
    unlabelled = r"^[A-Za-z]|\d[-/]\d" if any(":" in each for each in readings) else r"^[A-Za-z]|\d[-/:]\d"
    judged = (word for word in said if not (whole_device and re.search(unlabelled, word)))
    numbers = {_bare(number) for word in judged for number in re.findall(r"-?\.?\d+(?:[.,:]\d+)*", word)}
    return "wrong" if numbers - set(map(_bare, readings)) else "right" if numbers else "unreadable"


def measure(reader: Reader, folder: Path, split: str, most: int | None, left_out: Sequence[str] = ()) -> Findings:
    images = read_json(folder / coco.ANNOTATIONS, _Annotations, "annotations with `readings` for each image").images
    counts: dict[str, Counter[str]] = {"As they are": Counter(), "Those cropped close, set in a frame": Counter()}
    samples = {}
    for entry in [each for each in images if each.split == split and Path(each.file_name).stem not in left_out][:most]:
        photo, whole_device = decode(folder / "images" / entry.file_name).image, entry.view == "whole device"
        for way, image in zip(counts, [photo] if whole_device else [photo, framed(photo)], strict=False):
            said = stated(reader, image)
            counts[way][judged := verdict(entry.readings, said, whole_device)] += 1
            samples[f"{entry.file_name}: {way}"] = {"true": entry.readings, "said": said, "verdict": judged}
    rows: dict[str, Row] = {
        way: {name: Estimate(value=each[name]) for name in _VERDICTS} for way, each in counts.items()
    }
    wrong = Estimate(value=sum(each["wrong"] for each in counts.values()))
    return Findings(
        Figures(title="Displays", note="Counts of photos. Right is at least one reading, and none wrong.", rows=rows),
        [target("Pictures of displays with a wrong number", "at most", 0, wrong, f"Of {len(samples)}.")],
        samples,
    )


def _bare(number: str) -> str:
    return re.sub(r"^0+(?=\d)", "", number)
