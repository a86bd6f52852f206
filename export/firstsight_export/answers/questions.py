"""Questions for a split, made from whatever labels a folder of data holds."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from pydantic import BaseModel

from firstsight.errors import FirstsightError
from firstsight_export import coco
from firstsight_export.answers import crowd, labels, spoils
from firstsight_export.answers.asker import Asker
from firstsight_export.answers.question import Question
from firstsight_export.naming.truth import EXAMPLES, key_of
from firstsight_export.stored import read_json

SETS = ("coco", "grocery", "things")
_TRAINING_SETS = ("flickr8k", "clothes", "rooms", "signs", "receipts", "banknotes")
_TRAINING_SET_PHOTOS = 40  # they add variety, and are not what most questions are about
_EACH_PHOTO = 3
_HEAVY_SHARE, _ILLEGIBLE_SHARE, _MILD_SHARE, _UNSEEN_SHARE = 0.17, 0.2, 0.17, 0.3
_PRINTED = ("brand", "flavour", "print", "amount")
_CLOSED = ("choice", "yes or no")


class _Extras(BaseModel):
    images: list[labels.Extras]


def made(data: Path, split: str, most: int | None = None) -> list[Question]:
    """The same each time. Those about one picture are together, and the first `most` are a fair sample of all."""
    if coco.is_layout(data):
        sets = [by_picture(crowd.asked(data, split)) or labelled(data, split)]
    else:
        sets = [labelled(data / name, split) for name in SETS if coco.is_layout(data / name)]
        further = [name for name in _TRAINING_SETS if split == "train" and coco.is_layout(data / name)]
        sets += [labelled(data / name, split)[:_TRAINING_SET_PHOTOS] for name in further]
    placed = [((place + 0.5) / len(photos), asked) for photos in sets for place, asked in enumerate(photos)]
    questions = [question for _, asked in sorted(placed, key=lambda each: each[0]) for question in asked][:most]
    if not questions:
        raise FirstsightError(
            f"{data} has no questions or labels for its {split} split. Give a folder with images/ and "
            f"{coco.ANNOTATIONS}, or one that holds such folders, named {', '.join(SETS)}."
        )
    return on_disk(questions)


def on_disk(questions: list[Question]) -> list[Question]:
    if missing := [each.photo for each in questions if not each.photo.is_file()]:
        raise FirstsightError(f"{missing[0]} is listed in {coco.ANNOTATIONS}, but is not there.")
    return questions


def labelled(folder: Path, split: str, only_answerable: bool = False) -> list[list[Question]]:
    """The questions about each photo of one set, in an order that is no label's."""
    extras = read_json(folder / coco.ANNOTATIONS, _Extras, "a list of images").images
    pairs = zip(coco.read(folder).entries, extras, strict=True)
    photos = [(photo, more) for photo, more in pairs if photo.split in (split, None) and key_of(photo) not in EXAMPLES]
    others, questions = [photo for photo, _ in photos], []
    for photo, more in photos:
        random = Random(f"{photo.path.name} {photo.label}")
        place, possible = random.random(), labels.questions(Asker(photo, others, random), more)
        if asked := _chosen([each for each in possible if each.answerable], random):
            unseen = [each for each in possible if not each.answerable]
            questions.append((place, asked if only_answerable else _made_harder(asked, unseen, random)))
    return [asked for _, asked in sorted(questions, key=lambda each: each[0])]


def _chosen(possible: Sequence[Question], random: Random) -> list[Question]:
    """The first, and a draw from the rest. Few real questions offer answers to choose from, so one at most does."""
    rest = sorted(possible[1:], key=lambda each: random.random() + 0.3 * (each.kind in (*_CLOSED, "kind")))
    surplus = [each for each in rest if each.kind in _CLOSED][1:]
    rest = [each for each in rest if each not in surplus]
    return list({each.text: each for each in [*possible[:1], *rest][:_EACH_PHOTO]}.values())


def _made_harder(asked: list[Question], unseen: Sequence[Question], random: Random) -> list[Question]:
    if random.random() < _HEAVY_SHARE:
        spoil = random.choice(list(spoils.HEAVY))
        # A colour outlasts blur, and a corner can show that a thing is not in it.
        hidden = [each for each in asked if each.kind != "colour" and (spoil, each.kind) != ("corner", "yes or no")]
        return [replace(each, spoil=spoil, answerable=False) for each in hidden] or asked
    if (printed := [each for each in asked if each.kind in _PRINTED]) and random.random() < _ILLEGIBLE_SHARE:
        spoil = random.choice(list(spoils.ILLEGIBLE))
        return [replace(each, spoil=spoil, answerable=False) for each in printed]
    if unseen and random.random() < _UNSEEN_SHARE:
        asked = [*asked, random.choice(unseen)]
    spoil = random.choice(list(spoils.MILD)) if random.random() < _MILD_SHARE else ""
    return [replace(each, spoil=spoil) for each in asked]


def by_picture(questions: Sequence[Question]) -> list[list[Question]]:
    pictures: dict[str, list[Question]] = {}
    for question in questions:
        pictures.setdefault(question.picture, []).append(question)
    return list(pictures.values())
