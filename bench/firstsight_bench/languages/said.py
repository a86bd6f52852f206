"""What is said of the same photos in a language and in English, and of print in a script that cannot be read."""

import json
from collections.abc import Sequence
from pathlib import Path

from firstsight.config import Settings
from firstsight.meaning.events import Request, Sentence
from firstsight.meaning.page import Script
from firstsight.pipeline import Pipeline
from firstsight.vision.frame import READING_SIDE_PX, decode
from firstsight.wearer import Notes
from firstsight_bench.daily.findings import Findings
from firstsight_bench.daily.unvoiced import said
from firstsight_bench.intervals import mean
from firstsight_bench.questions.counts import count
from firstsight_bench.results import Figures, Row, target
from firstsight_export import coco

_LATIN_SETS = ("grocery", "receipts", "things")


def held_out(folder: Path, most: int) -> list[Path]:
    return [entry.path for entry in coco.read(folder).entries if not entry.for_training][:most]


def photos(pipeline: Pipeline, code: str, folder: Path, most: int) -> Findings:
    """The model's own sentences are counted apart, since only its colours can be said in another language."""
    samples, same, details = {}, [], {"en": 0, code: 0}
    for path in held_out(folder, most):
        notes = Notes()  # so that the models look once
        told = {each: said(pipeline, Request(path, settings=Settings(language=each), notes=notes)) for each in details}
        same.append(_facts(told["en"]) == _facts(told[code]))
        samples[path.name] = {"same": same[-1]} | {each: [one.text for one in told[each]] for each in told}
        for each in told:
            details[each] += sum(one.source == "model" for one in told[each])
    rows: dict[str, Row] = {
        each: {"photos": count(len(same)), "the model's sentences": count(number)} for each, number in details.items()
    }
    agreed = target("Share of photos whose other sentences state the same facts", "at least", 1, mean(same))
    return Findings(Figures(title="Descriptions", rows=rows), [agreed], samples)


def _facts(sentences: Sequence[Sentence]) -> list[object]:
    return [(each.kind, each.about, each.hedged, each.quoted) for each in sentences if each.source != "model"]


def scripts(pipeline: Pipeline, data: Path, most: int) -> Findings:
    folder = data / "foreign-print"
    listed = json.loads((folder / coco.ANNOTATIONS).read_bytes())["images"]
    sets = {
        "Devanagari": [folder / "images" / each["file_name"] for each in listed if each["language"] == "hi"],
        "French and German": [folder / "images" / each["file_name"] for each in listed if each["language"] != "hi"],
        **{name: held_out(data / name, -(-most // len(_LATIN_SETS))) for name in _LATIN_SETS if (data / name).is_dir()},
    }
    rows: dict[str, Row] = {}
    samples = {}
    for name, paths in sets.items():
        pages = [pipeline.tools.reader.page(decode(path, short_side_px=READING_SIDE_PX)) for path in paths]
        named = [{each.script for each in page.scripts} for page in pages]
        other = [[row.text for row in page.rows if row.language not in ("", "en")] for page in pages]
        rows[name] = {
            "photos": count(len(pages)),
            "named Devanagari": count(sum(Script.DEVANAGARI in each for each in named)),
            "named another script": count(sum(bool(each - {Script.DEVANAGARI}) for each in named)),
            "with a row taken for another language": count(sum(map(bool, other))),
        }
        for path, own, texts in zip(paths, named, other, strict=True):
            samples[f"{name}/{path.name}"] = {"scripts": [each.value for each in own], "rows": texts}
    return Findings(Figures(title="Scripts and languages of print", rows=rows), [], samples)
