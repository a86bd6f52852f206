"""Asks each photo its own question, and looks for the crowd's answer in what is said."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from firstsight.errors import FirstsightError
from firstsight.languages.english.names import Names
from firstsight.meaning.events import Request
from firstsight.pipeline import Pipeline
from firstsight_bench.daily.findings import Findings
from firstsight_bench.daily.unvoiced import said
from firstsight_bench.intervals import mean, percentile
from firstsight_bench.questions.counts import count
from firstsight_bench.questions.photos import Asked
from firstsight_bench.results import Figures, target
from firstsight_export import english

_NO_ANSWER = ("unanswerable", "unsuitable", "unsuitable image", "")
_SAME = {"gray": "grey", "not": "no"}
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def answerable(answers: Sequence[str]) -> bool:
    return 2 * sum(answer.strip().lower() not in _NO_ANSWER for answer in answers) > len(answers)


def accepted(answers: Sequence[str]) -> list[str]:
    """Those that two people gave. If no two agree, any will do."""
    votes = Counter(text for answer in answers if (text := answer.strip().lower()) not in _NO_ANSWER)
    return [answer for answer, number in votes.items() if number > 1] or list(votes)


def holds(text: str, answer: str, names: Names) -> bool:
    """All of the answer's words, or the same thing under the catalogue's name for it."""
    named = names.named(answer)
    return _words(answer) <= _words(text) or any(mention.id == named for mention in names.mentions(text))


def measure(pipeline: Pipeline, photos: Sequence[tuple[Path, Asked]]) -> Findings:
    samples: dict[str, dict[str, Any]] = {}
    for path, photo in ((path, photo) for path, photo in photos if photo.question.strip()):
        heard = said(pipeline, Request(path, "ask", photo.question))
        # A notice repeats the question's words, as in "I didn't find ...", and so is no answer.
        told = [each.text for each in heard if each.kind != "notice" and not each.text.startswith("I don't see")]
        told += ["no"] * any(each.text.startswith("I don't see") for each in heard if each.kind != "notice")
        samples[path.name] = {
            "question": photo.question,
            "said": " ".join(each.text for each in heard),
            "accepted": accepted(photo.answers),
            "answerable": answerable(photo.answers),
            "right": any(holds(" ".join(told), answer, english.names()) for answer in accepted(photo.answers)),
            "refused": any(each.refused for each in heard),
            "told": bool(told),
        }
    if not samples:
        raise FirstsightError('No photo has a "question".')
    groups = {
        "most people could answer": [each for each in samples.values() if each["answerable"]],
        "the rest": [each for each in samples.values() if not each["answerable"]],
    }
    rows = {
        name: {
            "questions": count(len(group)),
            "right": count(sum(each["right"] for each in group)),
            "refused": count(sum(each["refused"] for each in group)),
            "only a notice": count(sum(not each["told"] and not each["refused"] for each in group)),
            "median words": percentile((len(each["said"].split()) for each in group), 50),
        }
        for name, group in groups.items()
    }
    right = mean(each["right"] for each in groups["most people could answer"])
    note = "Right means that what is said holds every word of an answer that two people gave."
    goal = target("Share right, of the questions that most people could answer", "at least", 0.5, right)
    return Findings(Figures(title="Photos with questions", note=note, rows=rows), [goal], samples)


def _words(text: str) -> set[str]:
    words = re.findall(r"[^\W\d_]+|\d+", text.lower())
    digits = (str(_NUMBERS.index(word)) if word in _NUMBERS else word for word in words)
    return {_SAME.get(word, word.lstrip("0") or word).removesuffix("s") for word in digits} - {"a", "an", "the"}
