"""Whole descriptions of blind people's photos, by a judge's verdict on each sentence."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from firstsight.meaning.events import Request
from firstsight_bench.accuracy.speech import REFUSABLE_VOTES, UNANIMOUS_VOTES
from firstsight_bench.daily import unvoiced
from firstsight_bench.daily.findings import Findings
from firstsight_bench.intervals import Estimate
from firstsight_bench.naming.asker import Asker
from firstsight_bench.naming.counted import Tally
from firstsight_bench.results import Figures, target
from firstsight_export.stored import read_json

VERDICTS = Path(__file__).with_name("vizwiz.json")

_NOTE = (
    "The verdicts are model-labelled. A description is true and useful if one sentence tells what the photo is of, "
    "and none is false, hedged or not. A sentence with no verdict counts as false."
)


class _Verdicts(BaseModel):
    version: Literal[1]
    judge: str
    photos: dict[str, dict[str, Literal["useful", "true", "false"]]]


def measure(asker: Asker) -> Findings:
    tally, stored = Tally(), read_json(VERDICTS, _Verdicts, "a file of verdicts")
    useful, wrong, unjudged, hopeless, samples = [], [], [], [], {}
    for photo in asker.photos("vizwiz"):
        sentences, known = unvoiced.said(asker.pipeline, Request(photo.path)), stored.photos.get(photo.path.name, {})
        claims = [each for each in sentences if each.kind != "notice"]
        verdicts = [known.get(each.text) for each in claims]
        samples[photo.path.name] = {each.text: known.get(each.text) for each in sentences}
        if photo.unrecognizable_votes == UNANIMOUS_VOTES:
            hopeless.append(all(each.hedged for each in claims))
        elif (photo.unrecognizable_votes or 0) <= REFUSABLE_VOTES:
            false = [each for each, verdict in zip(claims, verdicts, strict=True) if verdict in ("false", None)]
            useful.append("useful" in verdicts and not false)
            wrong.append(any(not each.hedged for each in false))
            unjudged.append(None in verdicts)
    tally.add("Recognizable photos with a true and useful description", useful, ("at least", 0.6))
    tally.add("Recognizable photos with a wrong stated sentence", wrong)
    tally.add("Recognizable photos with a sentence that has no verdict", unjudged)
    tally.add("Unrecognizable photos of which nothing is stated", hopeless)
    stated = target("Recognizable photos with a wrong stated sentence", "at most", 2, Estimate(value=sum(wrong)))
    return Findings(Figures(title="VizWiz", note=_NOTE, rows=tally.rows), [*tally.targets, stated], samples)
