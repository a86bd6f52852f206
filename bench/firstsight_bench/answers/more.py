"""Describes each photo, asks once for more, and counts the facts that a judge who saw it calls new and true."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from firstsight import pipeline as path
from firstsight.meaning.events import Request, Sentence
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Description, Naming, Opening, Quote, Statement, Surroundings
from firstsight.pipeline import Pipeline
from firstsight.wearer import Notes
from firstsight_bench.daily.findings import Findings
from firstsight_bench.daily.unvoiced import said
from firstsight_bench.intervals import mean, share
from firstsight_bench.questions import photos
from firstsight_bench.questions.counts import count
from firstsight_bench.results import Figures, Row, target
from firstsight_export.stored import read_json

PHOTOS, WANTED_FACTS = 40, 3
SHIPPED = Path(__file__).with_name("more_verdicts.json")

Verdict = Literal["true", "false", "repeat"]  # a repeat is true, and was said before in other words


class Verdicts(BaseModel):
    version: Literal[1]
    judge: str
    photos: dict[str, dict[Verdict, list[str]]]  # by file name. Each fact is worded as if it were stated alone

    @classmethod
    def load(cls, file: Path = SHIPPED) -> "Verdicts":
        return read_json(file, cls, "a file of verdicts")

    def of(self, photo: Path, fact: str) -> Verdict | None:
        return next((verdict for verdict, facts in self.photos.get(photo.name, {}).items() if fact in facts), None)


def chosen(data: Path, split: str, most: int) -> list[Path]:
    """Every fifth is Flickr's. Each set is taken in a fixed shuffled order, so that fewer are a subset of more."""
    places = []
    for name, step, start in (("coco", 5 / 4, 0), ("flickr8k", 5, 4)):
        files = [file for file, photo in photos.load(data / name, split) if photo.split == split]
        files.sort(key=lambda file: hashlib.sha256(file.name.encode()).digest())
        places += [(start + step * index, file) for index, file in enumerate(files)]
    return [file for _, file in sorted(places)][:most]


def facts(statement: Statement, pipeline: Pipeline) -> Iterator[str]:
    match statement:
        case Description():
            parts: list[Statement] = [Description((each,)) for each in statement.observations]
        case Naming():
            alone = (replace(each, support=Support.SURE) for each in statement.sightings)
            parts = [replace(statement, sightings=(each,), support=Support.SURE) for each in alone]
        case Quote():
            parts = [replace(statement, opening=Opening.FIRST)]
        case _:
            parts = [statement] * isinstance(statement, Surroundings)
    tools = pipeline.tools
    for part in parts:
        yield " ".join(each.text for each in tools.language.sentences(part, tools.catalogue, tools.printed))


def measure(pipeline: Pipeline, data: Path, split: str, most: int | None = None) -> Findings:
    verdicts = Verdicts.load()
    samples = {photo.name: _asked(pipeline, photo, verdicts) for photo in chosen(data, split, most or PHOTOS)}
    rows: dict[str, Row] = {}
    for manner, hedged in (("stated", [False]), ("hedged", [True]), ("all", [False, True])):
        tallies = [Counter(v for _, h, v in each["facts"] if h in hedged) for each in samples.values()]
        total, enough = sum(tallies, Counter[Verdict | None]()), [each["true"] >= WANTED_FACTS for each in tallies]
        rows[manner] = {
            "true and new": count(total["true"]),
            "repeated": count(total["repeat"]),
            "false": count(total["false"]),
            "no verdict": count(total[None]),
            "share true": share((each["true"] + each["repeat"], each.total()) for each in tallies),
            "photos with three": count(sum(enough)),
            "share with three": mean(enough),
        }
    targets = [
        target("Share of photos that get three true new facts", "at least", 0.8, rows["all"]["share with three"]),
        target("Share of stated further facts that are true", "at least", 0.95, rows["stated"]["share true"]),
        target("Share of hedged further facts that are true", "at least", 0.75, rows["hedged"]["share true"]),
    ]
    note = f"{len(samples)} photos. Verdicts are {verdicts.judge}. A fact with no verdict is never counted as true."
    return Findings(Figures(title="Tell me more", note=note, rows=rows), targets, samples)


def _asked(pipeline: Pipeline, photo: Path, verdicts: Verdicts) -> dict[str, Any]:
    notes = Notes()
    described = said(pipeline, Request(photo, notes=notes))
    context = pipeline.context(Request(photo, "ask", "Tell me more", notes=notes))
    before = len(told := context.view.conversation.told)
    added = [step for step in path.sentences(context, path.steps(context)) if isinstance(step, Sentence)]
    return {
        "described": " ".join(each.text for each in described),
        "said": " ".join(each.text for each in added),
        "facts": [
            (fact, each.hedged, verdicts.of(photo, fact)) for each in told[before:] for fact in facts(each, pipeline)
        ],
    }
