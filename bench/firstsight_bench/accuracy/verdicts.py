"""Whether the model's sentences are true. No public label says so, so a judge who saw each photo does."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, StrictBool

from firstsight.meaning.events import Sentence
from firstsight_bench.accuracy.speech import Case
from firstsight_bench.intervals import Estimate, mean, share
from firstsight_bench.results import Row
from firstsight_export.stored import read_json

SHIPPED = Path(__file__).with_name("verdicts.json")


class Verdicts(BaseModel):
    version: Literal[1]
    judge: str
    photos: dict[str, dict[str, StrictBool | None]]  # by file name, then by sentence. None: the photo does not tell

    @classmethod
    def load(cls, path: Path) -> "Verdicts":
        return read_json(path, cls, "a file of verdicts")

    def of(self, case: Case) -> list[tuple[Sentence, bool | None]]:
        known = {_claim(text): verdict for text, verdict in self.photos.get(case.photo.path.name, {}).items()}
        return [(s, known.get(_claim(s.text))) for s in case.answer.sentences if s.text in case.answer.details]

    def row(self, cases: Iterable[Case]) -> Row:
        photos = [self.of(case) for case in cases if case.photo.path.name in self.photos]
        if not photos:
            return {}
        row: Row = {}
        for kind in ("Stated", "Hedged", "Setting or guess"):
            verdicts = [[right for sentence, right in said if _kind(sentence) == kind] for said in photos]
            row[f"{kind}, right"] = share((v.count(True), len(v) - v.count(None)) for v in verdicts)
            row[f"{kind}, spoken"] = Estimate(value=sum(map(len, verdicts)))
        return row | {
            "With no verdict": Estimate(value=sum(right is None for said in photos for _, right in said)),
            "Photos with a wrong statement": mean(
                any(right is False and not sentence.hedged for sentence, right in said) for said in photos
            ),
        }


def _claim(text: str) -> str:
    """A sentence and its hedged form have one verdict."""
    return re.sub(r" (?:is|are|may be) ", " _ ", " ".join(text.lower().split()), count=1)


def _kind(sentence: Sentence) -> str:
    return (
        "Stated"
        if not sentence.hedged
        else "Hedged"
        if any(each.boxed for each in sentence.about)
        else "Setting or guess"
    )
