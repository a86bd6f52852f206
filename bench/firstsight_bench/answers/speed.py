"""How soon an answer is heard, beside llama.cpp's own multimodal path."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from threading import Event

from firstsight.config import Settings
from firstsight.meaning.events import Request, Sentence, Utterance
from firstsight.pipeline import Pipeline
from firstsight.samples import PHOTO
from firstsight.vision.frame import decode
from firstsight.wearer import Notes
from firstsight_bench.answers import plain
from firstsight_bench.answers.scoring import of_sentences, score
from firstsight_bench.camera import vga_frame
from firstsight_bench.daily.findings import Findings
from firstsight_bench.intervals import percentile
from firstsight_bench.latency.peer_llama import LlamaPeer
from firstsight_bench.questions.counts import count
from firstsight_bench.results import Figures, Row, target
from firstsight_export.answers.question import Key, Question
from firstsight_export.answers.questions import by_picture
from firstsight_export.answers.verdicts import declines

PHOTOS = 24
_SETTLE_S = 0.3  # for the other system's threads to stop spinning
_WARM_UP = ("What is this?", "What brand is this?", "What is the weather like?")
_OURS, _FOLLOW_UP, _PEER = "Firstsight", "Firstsight, a follow-up", "llama.cpp"


@dataclass(frozen=True)
class Timed:
    text: str
    ms: float | None  # None if it neither answered nor declined


def measure(pipeline: Pipeline, questions: Sequence[Question], most: int | None) -> Findings:
    trial = vga_frame(decode(PHOTO).image)
    with plain.opened(pipeline.bundle, pipeline.backend, trial) as peer:
        pipeline.warm(Settings())
        _ours(pipeline, trial, [Question(PHOTO, text, "open", Key()) for text in _WARM_UP])
        _theirs(pipeline, peer, trial, _WARM_UP[0])
        return race(pipeline, peer, by_picture(questions)[: most or PHOTOS])


def race(pipeline: Pipeline, peer: LlamaPeer, photos: Sequence[Sequence[Question]]) -> Findings:
    """Which system goes first alternates, and so does which of a photo's questions is asked first."""
    samples: dict[str, dict[str, Timed]] = {}
    for turn, questions in enumerate(photos):
        asked = [questions[(turn + step) % len(questions)] for step in range(min(2, len(questions)))]
        jpeg, sample = vga_frame(decode(asked[0].photo).image), {}
        for system in (_OURS, _PEER)[:: -1 if turn % 2 else 1]:
            time.sleep(_SETTLE_S)
            if system == _PEER:
                sample[_PEER] = _theirs(pipeline, peer, jpeg, asked[0].text)
            else:
                sample |= zip((_OURS, _FOLLOW_UP), _ours(pipeline, jpeg, asked), strict=False)
        samples[f"{asked[0].picture}: {' / '.join(each.text for each in asked)}"] = sample

    rows: dict[str, Row] = {}
    for name in (_OURS, _FOLLOW_UP, _PEER):
        both = [(sample[name].ms, sample[_PEER].ms) for sample in samples.values() if name in sample]
        timed = [(own_ms, peer_ms) for own_ms, peer_ms in both if own_ms and peer_ms]
        rows[name] = {"photos": count(len(both)), "left out": count(len(both) - len(timed))}
        rows[name] |= {f"p{rank}": percentile((own_ms for own_ms, _ in timed), rank) for rank in (50, 90)}
        if name != _PEER:
            rows[name]["median share of llama.cpp's"] = percentile((own / theirs for own, theirs in timed), 50)
            rows[name]["later than llama.cpp"] = count(sum(own > theirs for own, theirs in timed))
    first, again = (rows[name]["median share of llama.cpp's"] for name in (_OURS, _FOLLOW_UP))
    targets = [
        target("Time to an answer's first audio, over llama.cpp's", "at most", 1, first),
        target("Time to a follow-up's first audio, over llama.cpp's first answer", "at most", 1 / 3, again),
    ]
    table = Figures(title="Ms to the answer's first audio", note=f"llama.cpp ran with {peer.settings}.", rows=rows)
    return Findings(table, targets, {name: {k: vars(v) for k, v in each.items()} for name, each in samples.items()})


def answering(question: Question, sentences: Sequence[Sentence]) -> int | None:
    """The place of the sentence that gives an answer, right or not. Failing that, of one that declines."""
    parts, places = of_sentences(sentences), range(len(sentences))
    answers = (place for place in places if score(question, parts[: place + 1]).outcome != "unanswered")
    return next(answers, next((place for place in places if declines(parts[place].text)), None))


def _ours(pipeline: Pipeline, jpeg: bytes, questions: Sequence[Question]) -> list[Timed]:
    notes, timed = Notes(), []
    for question in questions:
        start_s = time.perf_counter()
        events = pipeline.answer(Request(jpeg, "ask", question.text, notes=notes), Event())
        heard = [(event.sentence, time.perf_counter()) for event in events if isinstance(event, Utterance)]
        sentences = [sentence for sentence, _ in heard]
        place = answering(question, sentences)
        took_ms = None if place is None else (heard[place][1] - start_s) * 1000
        timed.append(Timed(" ".join(each.text for each in sentences), took_ms))
    return timed


def _theirs(pipeline: Pipeline, peer: LlamaPeer, jpeg: bytes, question: str) -> Timed:
    start_s = time.perf_counter()
    text = plain.ask(peer, jpeg, question)
    pipeline.utter(Sentence("headline", "model", text), Settings())
    return Timed(text, (time.perf_counter() - start_s) * 1000)
