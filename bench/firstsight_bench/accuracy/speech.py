"""Answers held against what people said of the same photos."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from firstsight.config import Settings
from firstsight.meaning.scene import bearing_of
from firstsight_bench.accuracy.answer import Answer
from firstsight_bench.datasets import Photo
from firstsight_bench.intervals import Estimate, mean, percentile, share
from firstsight_bench.metrics import captions, wording
from firstsight_bench.metrics.mentions import CLASSES, class_of, first_mentions, scan
from firstsight_bench.metrics.scmi import scmi, wu_palmer_scmi
from firstsight_bench.metrics.wordnet import WordNet
from firstsight_bench.results import Row

REFUSABLE_VOTES = 1
UNANIMOUS_VOTES = 5
SEVERAL = 4
_NUMBERS = {"two": 2, "three": 3, "several": SEVERAL}


@dataclass(frozen=True)
class Case:
    photo: Photo
    answer: Answer
    true_order: Sequence[str]
    boxed: frozenset[str]  # the classes that can be judged: those that people boxed in this set

    @cached_property
    def present(self) -> set[str]:
        return {box.label for box in self.photo.boxes}

    @cached_property
    def scmi(self) -> float | None:
        return scmi(self.true_order, self.answer.text) if self.true_order else None

    def named(self, hedged: bool) -> set[str]:
        return {class_of(thing.id) for s in self.answer.headline if s.hedged == hedged for thing in s.about}

    def right_names(self, names: set[str]) -> tuple[int, int]:
        return len(names & self.present), len(names & self.boxed)

    @cached_property
    def mentioned(self) -> list[str]:
        return [mention.name for mention in scan(self.answer.text) if mention.is_label and mention.name in self.boxed]

    @cached_property
    def invented(self) -> list[str]:
        """CHAIR (Rohrbach et al. 2018): mentions of a class that is in neither the boxes nor the captions."""
        known = self.present.union(*map(first_mentions, self.photo.captions))
        return [label for label in self.mentioned if label not in known]

    @cached_property
    def directions(self) -> list[bool]:
        """For each direction spoken of a class that is present, whether a person's box of that class lies there."""
        verdicts: list[bool] = []
        spoken: list[str] = []
        for sentence in self.answer.headline:
            if not sentence.text.endswith(" too."):  # which stands for the directions of the sentence before
                spoken = re.findall(r"\b(left|ahead|right)\b", sentence.text)
            for label in dict.fromkeys(class_of(thing.id) for thing in sentence.about):
                true = self._true_bearings(label)
                verdicts += [side in true for side in spoken if true]
        return verdicts

    @cached_property
    def miscounts(self) -> list[int]:
        """For each count spoken of a class that is present, how far it is above people's. All from four up are one."""
        errors = []
        for sentence in self.answer.headline:
            for number, mention in pairwise(scan(sentence.text)):
                if number.name in _NUMBERS and (boxes := [b for b in self.photo.boxes if b.label == mention.name]):
                    true = SEVERAL if any(box.crowd for box in boxes) else min(len(boxes), SEVERAL)
                    errors.append(_NUMBERS[number.name] - true)
        return errors

    def _true_bearings(self, label: str) -> set[str]:
        if not self.photo.size:
            return set()
        focal_px = max(self.photo.size) / 2 / math.tan(math.radians(Settings().field_of_view_deg / 2))
        offsets = [b.box.x + b.box.w / 2 - self.photo.size[0] / 2 for b in self.photo.boxes if b.label == label]
        return {bearing_of(math.degrees(math.atan2(offset, focal_px))) for offset in offsets}

    @cached_property
    def forbidden(self) -> list[str]:
        return [sentence for sentence in self.answer.from_model if wording.forbidden(sentence)]

    @property
    def adds_detail(self) -> bool:
        named = self.named(hedged=False) | self.named(hedged=True)
        return any(wording.adds_to(named, sentence) for sentence in self.answer.details)

    @property
    def wrongly_refused(self) -> bool:
        return self.answer.status == "unusable" and (self.photo.unrecognizable_votes or 0) <= REFUSABLE_VOTES

    def faults(self) -> list[str]:
        wrong = sorted((self.named(hedged=False) & self.boxed) - self.present)
        return [
            *(["Failed."] if self.answer.status == "error" else []),
            *(["Refused."] if self.wrongly_refused else []),
            *(f"Headline has {label}, unhedged, which people did not box." for label in wrong),
            *(f"Mentions {label}, which people did not." for label in sorted(set(self.invented).difference(wrong))),
            *(["A direction disagrees with people's boxes."] if not all(self.directions) else []),
            *(f"Forbidden ({', '.join(wording.forbidden(text))}): {text}" for text in self.forbidden),
        ]


def order_and_wording(cases: Sequence[Case], wordnet: WordNet | None) -> Row:
    ordered = [case for case in cases if case.true_order]
    captioned = [(case.answer.text, case.photo.captions) for case in cases if case.photo.captions]
    if not ordered and not captioned:
        return {}
    return {
        "Photos": _count(len(cases)),
        "Photos with no true order": _count(len(cases) - len(ordered)),
        "SCMI": mean(case.scmi for case in ordered),
        "Wu-Palmer SCMI": mean(wu_palmer_scmi(c.true_order, c.answer.text, wordnet) for c in ordered)
        if wordnet
        else None,
    } | captions.scores(captioned, wordnet)


def truth(cases: Sequence[Case]) -> Row:
    """Measures of a headline are left out for systems that have none."""
    row: Row = {"Photos": _count(len(cases))}
    if any(case.answer.headline for case in cases):
        row |= {
            "Headline precision": share(c.right_names(c.named(True) | c.named(False)) for c in cases),
            "Unhedged precision": share(case.right_names(case.named(hedged=False)) for case in cases),
            "Photos with an unhedged object": mean(bool(case.named(hedged=False)) for case in cases),
            "Photos with an unhedged COCO class": mean(not c.named(hedged=False).isdisjoint(CLASSES) for c in cases),
            "Headline of three things, median ms": percentile(
                (
                    c.answer.headline_ms
                    for c in cases
                    if len(c.named(True) | c.named(False)) == 3 and c.answer.headline_ms
                ),
                50,
            ),
            "Headlines, words a minute": share(
                (sum(len(s.text.split()) for s in c.answer.headline), c.answer.headline_ms / 60_000) for c in cases
            ),
            "Directions right": share((sum(case.directions), len(case.directions)) for case in cases),
            "Counts right": share((case.miscounts.count(0), len(case.miscounts)) for case in cases),
            "Counts too high": share((sum(by > 0 for by in c.miscounts), len(c.miscounts)) for c in cases),
        }
    return row | {
        "CHAIR, mentions": share((len(case.invented), len(case.mentioned)) for case in cases),
        "CHAIR, answers": mean(bool(case.invented) for case in cases if case.boxed),
        "Refused": mean(case.answer.status == "unusable" for case in cases),
        "Failed": _count(sum(case.answer.status == "error" for case in cases)),
    }


def detail(cases: Sequence[Case], guarded: bool) -> Row:
    dropped = [(len(c.answer.dropped), len(c.answer.dropped) + len(c.answer.from_model)) for c in cases]
    row: Row = {"Forbidden sentences spoken": share((len(c.forbidden), len(c.answer.from_model)) for c in cases)}
    if guarded:
        row["Sentences dropped by the guard"] = share(dropped)
        row["Detail adds something"] = mean(case.adds_detail for case in cases if case.answer.status != "unusable")
    return row


def refusals(cases: Sequence[Case]) -> Row:
    votes = [
        (v, case.answer.status == "unusable") for case in cases if (v := case.photo.unrecognizable_votes) is not None
    ]
    if not votes:
        return {}
    hopeless = [refused for count, refused in votes if count >= UNANIMOUS_VOTES]
    return {
        "Recognizable photos refused": mean(refused for count, refused in votes if count <= REFUSABLE_VOTES),
        "Unrecognizable photos": _count(len(hopeless)),
        "Of those, refused": _count(sum(hopeless)),
    }


def _count(number: int) -> Estimate:
    return Estimate(value=number)
