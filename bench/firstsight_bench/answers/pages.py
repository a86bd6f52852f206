"""Asks receipts, and drawn menus, letters, bills and labels, whatever people ask of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import tomlkit
from pydantic import BaseModel

from firstsight.meaning.events import Request, Sentence
from firstsight.pipeline import Pipeline
from firstsight_bench.answers.pages_drawn import Drawn, photo
from firstsight_bench.daily.findings import Findings
from firstsight_bench.daily.unvoiced import said
from firstsight_bench.intervals import mean
from firstsight_bench.questions import photos
from firstsight_bench.questions.counts import count
from firstsight_bench.results import Figures, Row, target

VERDICTS = ("right", "wrong", "in part", "buried", "unanswered")
_FIRST_WORDS, _MOST_WORDS, _WORDS_FOR_A_PART = 30, 35, 15


class Listed(BaseModel):
    receipts: dict[str, str]
    drawn: list[Drawn]
    unrelated: str = ""


@dataclass(frozen=True)
class Question:
    words: str
    parts: tuple[str, ...]  # that the answer must hold, each with any others that would do after a bar
    never: str = ""  # a pattern

    def places(self, answer: str) -> list[int | None]:
        """For each part, how many words come before it."""
        found = (re.search(_pattern(part), answer, re.IGNORECASE) for part in self.parts)
        return [len(answer[: each.start()].split()) if each else None for each in found]

    def misled_by(self, answer: str) -> bool:
        return bool(self.never and re.search(self.never, answer, re.IGNORECASE))


def listing(split: str) -> Listed:
    text = Path(__file__).with_name(f"pages_{split}.toml").read_text(encoding="utf-8")
    return Listed.model_validate(tomlkit.parse(text).unwrap())


def pages(data: Path, split: str) -> Iterator[tuple[str, Path | bytes, list[Question]]]:
    listed = listing(split)
    for page in listed.drawn:
        yield page.name, photo(page), _questions(page.questions)
    for path, receipt in photos.load(data / "receipts", split):
        if asked := listed.receipts.get(receipt.file_name):
            yield path.name, path, _questions(asked)


def verdict(question: Question, heard: Sequence[Sentence]) -> str:
    """Whatever is offered as the answer and holds none of it is wrong, unless it is said to be unreadable."""
    answer = " ".join(each.text for each in heard if each.source != "template")
    if not answer or heard[0].kind == "notice":
        return "unanswered" if question.parts else "right"
    found = [place for place in question.places(answer) if place is not None]
    if not found:
        return "unanswered" if "unreadable" in answer and question.parts else "wrong"
    if len(found) < len(question.parts):
        return "wrong" if question.misled_by(answer) else "in part"
    if question.misled_by(answer):
        return "buried" if heard[0].source == "ocr" and not question.misled_by(heard[0].text) else "wrong"
    short = len(answer.split()) <= _MOST_WORDS + _WORDS_FOR_A_PART * len(found)
    return "right" if short and min(found) < _FIRST_WORDS else "buried"


def measure(pipeline: Pipeline, data: Path, split: str, most: int | None) -> Findings:
    asked = ((name, image, question) for name, image, questions in pages(data, split) for question in questions)
    samples = {}
    for name, image, question in islice(asked, most):
        heard = said(pipeline, Request(image, "ask", question.words))
        samples[f"{name}: {question.words}"] = {
            "said": " ".join(each.text for each in heard),
            "verdict": verdict(question, heard),
            "hedged": any(each.hedged for each in heard[:1]),
            "kind": "receipts" if isinstance(image, Path) else "drawn",
        }
    rows: dict[str, Row] = {}
    for kind in ("drawn", "receipts", "all"):
        if answers := [each for each in samples.values() if kind in (each["kind"], "all")]:
            verdicts = [each["verdict"] for each in answers]
            rows[kind] = {name: count(verdicts.count(name)) for name in VERDICTS}
            rows[kind]["wrong, but hedged"] = count(
                sum(e["verdict"] == "wrong" and e["hedged"] is True for e in answers)
            )
            rows[kind]["share right"] = mean(each == "right" for each in verdicts)
    targets = [
        target(
            "Share of questions about pages that are answered rightly", "at least", 0.75, rows["all"]["share right"]
        ),
        target("Wrong answers about pages", "at most", 2, rows["all"]["wrong"]),
    ]
    note = (
        f'{len(samples)} model-written questions. "Buried" is the right answer, but late or among too much else. '
        "Where the page has no answer, to give none is right."
    )
    return Findings(Figures(title="Pages", note=note, rows=rows), targets, samples)


def _questions(lines: str) -> list[Question]:
    fields = ([field.strip() for field in line.split("::")] for line in lines.splitlines())
    return [Question(words, tuple(filter(None, parts.split("; "))), *never) for words, parts, *never in fields]


def _pattern(part: str) -> str:
    """OCR may drop a space. A number is not found inside a longer one."""
    choices = (r"\W{0,2}".join(map(re.escape, choice.split())) for choice in part.split("|"))
    return "|".join(rf"(?<![\d.]){each}(?!\d)" if re.fullmatch(r"[\d\\.]+", each) else each for each in choices)
