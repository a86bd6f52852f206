"""How soon a second question is answered, what describe costs over its bare stages, and how fast watch keeps up."""

import threading
import time
from collections.abc import Sequence
from dataclasses import replace

from firstsight.config import Settings
from firstsight.meaning.events import Request, Stream, Utterance
from firstsight.meaning.statements import Headline, Notice, Remark, Ruling
from firstsight.model.hosted import Hosted
from firstsight.modes.sightings import sightings_in
from firstsight.pipeline import Pipeline
from firstsight.samples import PHOTO
from firstsight.vision.check import flaw_of
from firstsight.vision.frame import decode
from firstsight_bench import intervals
from firstsight_bench.camera import vga_frame
from firstsight_bench.daily.findings import Findings
from firstsight_bench.daily.unvoiced import scene_of
from firstsight_bench.datasets import Photo
from firstsight_bench.results import Figures, target

_QUESTIONS = ("What is the weather like?", "What kind of place is this?")


def measure(pipeline: Pipeline, photos: Sequence[Photo]) -> Findings:
    """Nothing here is cached between runs. Each pair of timings is taken together, in alternating order."""
    assert isinstance(pipeline.model, Hosted)
    pipeline.model.wait_until_loaded()
    pipeline.warm(Settings())
    _first_audio_ms(pipeline, Request(PHOTO, "ask", _QUESTIONS[0]))
    samples: dict[str, dict[str, float]] = {}
    stream = Stream()
    for index, photo in enumerate(photos):
        request = Request(vga_frame(decode(photo.path).image))
        sample = samples[photo.path.name] = {}
        for name, question in zip(("first", "second"), _QUESTIONS[:: 1 if index % 2 else -1], strict=True):
            sample[name] = _first_audio_ms(pipeline, replace(request, mode="ask", words=question))
        for name in ("describe", "bare", "bare", "describe"):
            took_ms = _first_audio_ms(pipeline, request) if name == "describe" else _bare_ms(pipeline, request)
            sample[name] = min(sample.get(name, took_ms), took_ms)
        start = time.perf_counter()
        list(pipeline.answer(replace(request, mode="watch", stream=stream), threading.Event()))
        sample["watch"] = (time.perf_counter() - start) * 1000
    median = {name: intervals.percentile((s[name] for s in samples.values()), 50) for name in sample}
    again = intervals.percentile((s["second"] / s["first"] for s in samples.values()), 50)
    slowing = intervals.percentile((s["describe"] / s["bare"] for s in samples.values()), 50)
    rate = intervals.percentile((1000 / s["watch"] for s in samples.values()), 50)
    rows = {
        "Ask": {"first question": median["first"], "second question": median["second"]},
        "Describe": {"with every mode loaded": median["describe"], "its stages alone": median["bare"]},
    }
    return Findings(
        Figures(title="Median ms to first audio", rows=rows),
        [
            target("A second question's time over the first's", "under", 0.5, again),
            target("Describe's first audio over its stages alone", "at most", 1.02, slowing, "2% is for timing noise."),
            target("Frames a second that watch can take", "at least", 4, rate, "Each frame is a new scene."),
        ],
        samples,
    )


def _first_audio_ms(pipeline: Pipeline, request: Request) -> float:
    start = time.perf_counter()
    next(event for event in pipeline.answer(request, threading.Event()) if isinstance(event, Utterance))
    return (time.perf_counter() - start) * 1000


def _bare_ms(pipeline: Pipeline, request: Request) -> float:
    """What describe's first audio costs with no modes: decode, check, see and speak."""
    start = time.perf_counter()
    frame = decode(request.image)
    flaw_of(frame.image)
    policy, tools = pipeline.tools.policy(request.settings), pipeline.tools
    rulings = policy.reviewed([Headline(tuple(sightings_in(scene_of(pipeline, frame), tools.catalogue)))])
    statement = next((each.statement for each in rulings if isinstance(each, Ruling)), Notice(Remark.LOOKING_CLOSER))
    pipeline.utter(next(iter(tools.language.sentences(statement, tools.catalogue, tools.printed))), request.settings)
    return (time.perf_counter() - start) * 1000
