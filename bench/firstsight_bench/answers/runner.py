"""Runs the rows of `bench answers`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from firstsight.meaning.events import Request
from firstsight.pipeline import Pipeline
from firstsight.policy import Policy
from firstsight_bench.answers import asked, files, follow_ups, more, pages, plain, scoring, speed, tables
from firstsight_bench.daily.findings import Findings
from firstsight_bench.daily.unvoiced import said
from firstsight_bench.questions import routing
from firstsight_bench.results import Results
from firstsight_export.answers.question import Question

Questions = Mapping[str, Sequence[Question]]  # for each row

_TABLES = {"vizwiz": tables.by_people, "photos": tables.from_labels}
_MEASURES = {"pages": pages.measure, "follow-ups": follow_ups.measure, "more": more.measure}


@dataclass(frozen=True)
class Run:
    data: Path
    split: str
    most: int | None
    questions: Questions
    plain_cache: Path | None  # None leaves the plain model out

    def rows(self, pipeline: Pipeline, row: str) -> Iterator[tuple[str, Findings]]:
        """What one row finds, under its name or names in the samples."""
        if row in _TABLES:
            yield row, _TABLES[row](self.questions[row], self._answers(pipeline, self.questions[row]))
        elif row in _MEASURES:
            yield row, _MEASURES[row](pipeline, self.data, self.split, self.most)
        elif row == "speed":
            *_, questions = asked.of_rows(self.data, (), self.split, None).values()
            yield row, speed.measure(pipeline, questions, self.most)
        else:
            understanding, policy = pipeline.tools.understanding, Policy(pipeline.tools.catalogue)
            yield row, routing.dangerous(understanding, policy)
            if self.split == "test" and (real := self.data / "vizwiz/questions.json").is_file():
                yield "real questions", routing.real(understanding, policy, real)

    def _answers(self, pipeline: Pipeline, questions: Sequence[Question]) -> tables.Answers:
        heard = (said(pipeline, Request(each.image(), "ask", each.text)) for each in questions)
        answers = {"Firstsight": list(map(scoring.of_sentences, heard))}
        if self.plain_cache:
            texts = plain.answers(pipeline.bundle, pipeline.backend, questions, self.plain_cache)
            answers[tables.PLAIN] = list(map(scoring.of_text, texts))
        return answers


def of_file(path: Path, questions: Questions) -> dict[str, Findings]:
    answers = map(scoring.of_text, files.read(path, [each for row in questions.values() for each in row]))
    return {row: _TABLES[row](each, {path.name: list(islice(answers, len(each)))}) for row, each in questions.items()}


def results(found: Mapping[str, Findings], setup: dict[str, str]) -> Results:
    return Results(
        kind="answers",
        setup=setup,
        targets=[each for part in found.values() for each in part.targets],
        tables=[part.table for part in found.values()],
        samples={row: part.samples for row, part in found.items()},
    )
