"""Holds short conversations about labelled photos, and sees what the last question of each is taken to be about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import BaseModel

from firstsight import pipeline as path
from firstsight.languages.english.grammar import plural
from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.events import Request, Sentence
from firstsight.meaning.queries import Intent, Query
from firstsight.meaning.scene import Box
from firstsight.pipeline import Pipeline
from firstsight.wearer import Notes
from firstsight_bench import datasets
from firstsight_bench.daily.findings import Findings
from firstsight_bench.intervals import mean
from firstsight_bench.questions.counts import count
from firstsight_bench.results import Figures, Row, target
from firstsight_export import coco
from firstsight_export.stored import read_json

SCRIPTS = Path(__file__).with_suffix(".toml")
_LEAST_SHARE = 0.03  # of the photo, for a thing to be asked about
_SAME_BOX_IOU = 0.5
_WAYS = {
    "colour": {Intent.COLOUR},
    "find": {Intent.FIND},
    "count": {Intent.COUNT},
    "model": {Intent.VERIFY, Intent.OPEN},
    "print": {Intent.LOOK_UP},
}


@dataclass(frozen=True)
class Subject:
    """A photo, and what its labels put in a conversation's blanks."""

    path: Path
    a: str = ""
    b: str = ""
    boxes: tuple[Box, ...] = ()  # of a pair, from the left


class _Text(BaseModel):
    text: str


class _Receipt(BaseModel):
    file_name: str
    split: str | None = None
    texts: list[_Text]


class _Receipts(BaseModel):
    images: list[_Receipt]


def measure(pipeline: Pipeline, data: Path, split: str, most: int | None) -> Findings:
    scripts = tomlkit.parse(SCRIPTS.read_text(encoding="utf-8")).unwrap()["train" if split == "train" else "test"]
    [photos] = datasets.load(data / "coco")
    subjects = {"receipt": list(_receipts(data / "receipts", split))}
    for photo in photos.chosen(split, None):
        for kind, subject in _subjects(photo, photos.true_order(photo), pipeline.tools.catalogue):
            subjects.setdefault(kind, []).append(subject)
    samples: dict[str, dict[str, Any]] = {}
    for number, (kind, requests, about, ways) in enumerate(scripts[:most]):
        if fitting := subjects.get(kind):
            subject = fitting[number % len(fitting)]
            samples[f"{number + 1}. {subject.path.name}"] = _talk(pipeline, subject, requests, about, ways) | {
                "set": "receipts" if kind == "receipt" else "coco"
            }
    groups = {
        name: [each for each in samples.values() if name in ("all", each["set"])]
        for name in ("coco", "receipts", "all")
    }
    rows = {name: _row(group) for name, group in groups.items() if group}
    share = rows.get("all", {}).get("share right")
    note = (
        "Model-written. A follow-up is right if it is taken to ask the right kind of question of the right thing, "
        "and its answer is of no other. Whether that answer is true is not judged here."
    )
    targets = [target("Share of follow-ups that are taken to be about the right thing", "at least", 0.85, share)]
    return Findings(Figures(title="Follow-ups", note=note, rows=rows), targets, samples)


def _row(samples: Sequence[dict[str, Any]]) -> Row:
    rights = [each["right"] for each in samples]
    return {"follow-ups": count(len(rights)), "right": count(sum(rights)), "share right": mean(rights)}


def _talk(pipeline: Pipeline, subject: Subject, requests: str, about: str, ways: str) -> dict[str, Any]:
    blanks = {"a": subject.a, "b": subject.b} | {"as": plural(subject.a or "a"), "bs": plural(subject.b or "b")}
    asked, notes, answers = requests.format_map(blanks).split(" > "), Notes(), []
    for words in asked:
        mode: Any = words.split()[0] if words.split()[0] in ("describe", "read", "find") else "ask"
        context = pipeline.context(Request(subject.path, mode, words.removeprefix(mode).strip(), notes=notes))
        answers.append([each for each in path.sentences(context, path.steps(context)) if isinstance(each, Sentence)])
    query = context.policy.query
    right = any(query.intent in _WAYS[way] for way in ways.split()) and not any(each.refused for each in answers[-1])
    if ways == "print":
        right &= _of_print(query, blanks.get(about, about), subject.a if about == "b" else "")
    else:
        label = subject.a if about in ("other", "left") else blanks.get(about, about)
        right &= _of_a_thing(query, label, answers[-1] * (ways != "model"), pipeline.tools.catalogue)
        right &= about not in ("other", "left") or _of_the_one(subject, about, *answers[-2:])
    said = [" ".join(each.text for each in answer) for answer in answers]
    return {"asked": asked, "said": said, "taken as": query.question, "right": right}


def _of_print(query: Query, words: str, not_words: str) -> bool:
    sought = " ".join([query.question, *(each.words for each in query.targets), query.fact.value if query.fact else ""])
    return words in sought and not (not_words and not_words in sought)


def _of_a_thing(query: Query, label: str, answer: Sequence[Sentence], catalogue: Catalogue) -> bool:
    """An open question's answer may bring up another thing, so that is not given."""
    meant = {catalogue.class_of(thing) for each in query.targets for thing in each.ids}
    told = {thing.label or catalogue.class_of(thing.id) for each in answer for thing in each.about}
    return label in meant and told <= {label}


def _of_the_one(subject: Subject, about: str, before: Sequence[Sentence], answer: Sequence[Sentence]) -> bool:
    def which(sentences: Sequence[Sentence]) -> list[int]:
        boxes = [thing.box for each in sentences for thing in each.about]
        return [
            index for index, box in enumerate(subject.boxes) if any(box.iou(each) > _SAME_BOX_IOU for each in boxes)
        ]

    return (
        which(answer) == [0]
        if about == "left"
        else sorted(which(before) + which(answer)) == [0, 1] and len(which(answer)) == 1
    )


def _subjects(photo: datasets.Photo, by_captions: Sequence[str], catalogue: Catalogue) -> Iterator[tuple[str, Subject]]:
    """Each kind of conversation that the photo can bear. Nothing may be told of a vehicle or a signal."""
    assert photo.size
    least_px = _LEAST_SHARE * photo.size[0] * photo.size[1]
    boxes: dict[str, list[Box]] = {}
    for each in sorted(photo.boxes, key=lambda each: -each.box.area):
        boxes.setdefault(each.label, []).append(each.box)
    plain = [
        label
        for label in boxes
        if boxes[label][0].area >= least_px
        and not catalogue.has(catalogue.id_of(label), Trait.PERSON, Trait.VEHICLE, Trait.SIGNAL)
    ]
    single = [label for label in plain if len(boxes[label]) == 1]
    one_person = len(boxes.get("person", ())) == 1 and boxes["person"][0].area >= least_px
    yield from [("person", Subject(photo.path))] * one_person
    for label in single[:1]:
        subject = Subject(photo.path, label)
        yield "thing", subject
        yield from [("owner", subject)] * one_person
        if by_captions[:1] == [label] and "person" not in boxes:
            yield "main", subject
            yield from [("animal", subject)] * catalogue.has(catalogue.id_of(label), Trait.ANIMAL)
    if len(single) > 1:
        yield "two", Subject(photo.path, single[0], single[1])
    for label in [each for each in plain if len(boxes[each]) > 1][:1]:
        yield "many", Subject(photo.path, label)
        if len(boxes[label]) == 2 and boxes[label][1].area >= least_px:
            yield (
                "pair",
                Subject(photo.path, label, boxes=tuple(sorted(boxes[label], key=lambda box: box.x + box.w / 2))),
            )


def _receipts(folder: Path, split: str) -> Iterator[Subject]:
    """No label says which lines are items, so two long words from the middle of the page stand for them."""
    for receipt in read_json(folder / coco.ANNOTATIONS, _Receipts, "a list of images").images:
        third = len(receipt.texts) // 3
        middle = " ".join(each.text for each in receipt.texts[third : 2 * third]).lower()
        words = sorted(dict.fromkeys(re.findall(r"\b[a-z]{5,}\b", middle)), key=len, reverse=True)
        if receipt.split in (split, None) and len(words) > 1:
            yield Subject(folder / "images" / receipt.file_name, words[0], words[1])
