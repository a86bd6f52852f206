"""Asks each receipt for its total and its date."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Event
from typing import Any
from unittest.mock import patch

from firstsight.meaning.events import Request, Utterance
from firstsight.pipeline import Pipeline
from firstsight_bench.daily.findings import Findings
from firstsight_bench.intervals import mean, percentile
from firstsight_bench.questions.counts import count
from firstsight_bench.questions.photos import Asked
from firstsight_bench.results import Figures, Row, target

_QUESTIONS = {"total": "What's the total?", "date": "What is the date?"}
_AMOUNT = re.compile(r"(?<![\d.,])\d[\d,]*[.,]\d\d(?![\d%])")
_DATE = re.compile(r"\d{1,4}[ /.-]+(?:\d\d?|[a-z]{3,9})[ /.,-]+\d{2,4}|[a-z]{3,9} \d\d?,? \d{4}|\d{8}", re.IGNORECASE)


def verdict(field: str, quoted: str, truth: str) -> str:
    """Right if it gives that value and no other; "among" if it gives others too; wrong if it gives only others."""
    pattern = _AMOUNT if field == "total" else _DATE
    plain: Callable[[str], str] = _cents if field == "total" else lambda text: re.sub(r"\W", "", text.lower())
    values = {plain(value) for value in pattern.findall(quoted)}
    if not values:
        return "none"
    return "right" if values == {plain(truth)} else "among" if plain(truth) in values else "wrong"


def measure(pipeline: Pipeline, receipts: Sequence[tuple[Path, Asked]]) -> Findings:
    samples: dict[str, dict[str, Any]] = {}
    reader = pipeline.tools.reader
    for path, receipt in receipts:
        # Both questions are of one picture, so it is read once.
        with patch.object(reader, "whole_pages", return_value=list(reader.whole_pages(path))):
            samples[path.name] = {field: _ask(pipeline, path, field, receipt.fields[field]) for field in _QUESTIONS}
    rows: dict[str, Row] = {}
    for field in _QUESTIONS:
        answers = [sample[field] for sample in samples.values()]
        verdicts = [answer["verdict"] for answer in answers]
        rows[field] = {name: count(verdicts.count(name)) for name in ("right", "among", "wrong", "none")}
        rows[field] |= {
            "share right": mean(each == "right" for each in verdicts),
            "share wrong": mean(each == "wrong" for each in verdicts),
            "median length, s": percentile((answer["length_s"] for answer in answers), 50),
        }
    targets = [
        target("Share of totals that are right", "at least", 25 / 30, rows["total"]["share right"]),
        target("Share of totals that are wrong", "at most", 1 / 30, rows["total"]["share wrong"]),
        target("Share of dates that are right", "at least", 22 / 30, rows["date"]["share right"]),
        target("Median length of the answer about a total, s", "under", 8, rows["total"]["median length, s"]),
    ]
    note = f'{len(samples)} receipts. "Among" is the right value beside another. The length is of all that is said.'
    return Findings(Figures(title="Receipts", note=note, rows=rows), targets, samples)


def _ask(pipeline: Pipeline, path: Path, field: str, truth: str) -> dict[str, Any]:
    events = pipeline.answer(Request(path, "ask", _QUESTIONS[field]), Event())
    heard = [event for event in events if isinstance(event, Utterance)]
    quoted = " ; ".join(each.sentence.text for each in heard if each.sentence.source == "ocr")
    return {
        "said": " ".join(each.sentence.text for each in heard),
        "truth": truth,
        "verdict": verdict(field, quoted, truth),
        "length_s": sum(each.audio.duration_ms for each in heard) / 1000,
    }


def _cents(amount: str) -> str:
    digits = re.sub(r"[^\d.,]", "", amount)
    whole, cents = (digits[:-3], digits[-2:]) if digits[-3:-2] in (".", ",") else digits.partition(".")[::2]
    return f"{int(re.sub(r'[.,]', '', whole) or 0)}.{cents:0<2}"
