"""The figures and targets of the rows that any system can answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from firstsight_bench.answers.scoring import FIRST_WORDS, Part, Score, said, score
from firstsight_bench.daily.findings import Findings
from firstsight_bench.intervals import Estimate, mean, share
from firstsight_bench.questions.counts import count
from firstsight_bench.results import Figures, Row, target
from firstsight_export.answers.question import Question

PLAIN = "plain model"

# Each system's answers, in the questions' order. The targets are for the first.
Answers = Mapping[str, Sequence[Sequence[Part]]]

_NOTE = (
    f"Right means within the first {FIRST_WORDS} words, with nothing false. An answer that is true but too broad is "
    "unanswered. One that the labels cannot judge is unjudged, and counts as wrong in shares and targets."
)


class _Scored(NamedTuple):
    question: Question
    text: str
    score: Score


def by_people(questions: Sequence[Question], answers: Answers) -> Findings:
    scored, rows = _scored(questions, answers), {}
    for system, results in scored.items():
        rows[f"{system}, answerable"] = _row([each for each in results if each.question.answerable])
        rest = [each for each in results if not each.question.answerable]
        rows[f"{system}, the rest"] = _counts(rest) | {
            "declined with a remedy": count(sum(each.score.remedy for each in rest)),
            "share declined with a remedy": _share(rest, lambda score: score.remedy),
        }
    first = next(iter(scored))
    able, rest_of = rows[f"{first}, answerable"], rows[f"{first}, the rest"]
    false = sum(_false(each.score) and not each.score.hedged for each in scored[first] if each.question.answerable)
    targets = [
        target("Share right, of people's answerable questions", "at least", 0.7, able["share right"]),
        target("Answers to those that are stated and wrong", "at most", 1, able["share right"] and count(false)),
        target("Share of the rest declined with a remedy", "at least", 0.8, rest_of["share declined with a remedy"]),
    ]
    if PLAIN in scored:
        pairs = zip(scored[first], scored[PLAIN], strict=True)
        gain = mean(_right(ours.score) - _right(plain.score) for ours, plain in pairs if ours.question.answerable)
        targets.insert(1, target("Share right, less the plain model's", "above", 0, gain))
    return Findings(Figures(title="People's questions", note=_NOTE, rows=rows), targets, _samples(scored))


def from_labels(questions: Sequence[Question], answers: Answers) -> Findings:
    scored = _scored(questions, answers)
    rows = {system: _row(results) for system, results in scored.items()}
    for group in sorted({each.source for each in questions}) + sorted({each.kind for each in questions}):
        for system, results in scored.items():
            rows[f"{system}, {group}"] = _counts([each for each in results if group in _groups(each.question)])
    first = rows[next(iter(scored))]
    targets = [
        target("Share right, of the questions made from labels", "at least", 0.75, first["share right"]),
        target("Share of stated answers to those that are right", "at least", 0.97, first["share of stated right"]),
        target("Share of hedged answers to those that are right", "at least", 0.75, first["share of hedged right"]),
    ]
    return Findings(Figures(title="Questions made from labels", note=_NOTE, rows=rows), targets, _samples(scored))


def _scored(questions: Sequence[Question], answers: Answers) -> dict[str, list[_Scored]]:
    return {
        system: [
            _Scored(asked, said(parts), score(asked, parts)) for asked, parts in zip(questions, given, strict=True)
        ]
        for system, given in answers.items()
    }


def _groups(question: Question) -> tuple[str, str]:
    return question.source, question.kind


def _counts(results: Sequence[_Scored]) -> Row:
    scores = [each.score for each in results]
    row: Row = {"questions": count(len(scores))}
    for outcome in ("right", "wrong", "unjudged"):
        for name, hedged in (("stated", False), ("hedged", True)):
            row[f"{name} {outcome}"] = count(sum((each.outcome, each.hedged) == (outcome, hedged) for each in scores))
    return row | {"unanswered": count(sum(each.outcome == "unanswered" for each in scores))}


def _row(results: Sequence[_Scored]) -> Row:
    given = [each for each in results if each.score.outcome != "unanswered"]
    return _counts(results) | {
        "share right": _share(results, _right),
        "share of stated right": _share([each for each in given if not each.score.hedged], _right),
        "share of hedged right": _share([each for each in given if each.score.hedged], _right),
        "mean words before a right answer": mean(each.score.words_before for each in results),
        "mean words": mean(len(each.text.split()) for each in results),
    }


def _share(results: Sequence[_Scored], counted: Callable[[Score], bool]) -> Estimate | None:
    """Photos are resampled whole, since the answers about one go right or wrong together."""
    photos: dict[str, list[bool]] = {}
    for each in results:
        photos.setdefault(each.question.picture, []).append(counted(each.score))
    return share((sum(marks), len(marks)) for marks in photos.values())


def _right(score: Score) -> bool:
    return score.outcome == "right"


def _false(score: Score) -> bool:
    return score.outcome in ("wrong", "unjudged")


def _samples(scored: Mapping[str, Sequence[_Scored]]) -> dict[str, Any]:
    samples: dict[str, Any] = {}
    for results in zip(*scored.values(), strict=True):
        question = results[0].question
        name, key = f"{question.picture}: {question.text}", question.key
        while name in samples:
            name += " (again)"
        samples[name] = {
            "kind": question.kind,
            "answerable": question.answerable,
            "accepted": list(dict.fromkeys(key.right)) if key.yes is None else ["yes" if key.yes else "no"],
            "text": results[0].text,
            "answers": {
                system: {"text": each.text, **asdict(each.score)} for system, each in zip(scored, results, strict=True)
            },
        }
    return samples
