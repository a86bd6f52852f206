"""Questions that people asked of their own photos, with the answers that other people gave."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from firstsight.errors import FirstsightError
from firstsight_export import coco
from firstsight_export.answers.question import Key, Kind, Question
from firstsight_export.answers.words import folded, groups, stems, table
from firstsight_export.stored import read_json

_NO_ANSWER = ("unanswerable", "unsuitable", "unsuitable image")


class _Answer(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    answer: str


class _Asked(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    question: str = ""
    answers: list[str | _Answer] = []  # VizWiz's own files have the second form


class _Photo(_Asked):
    file_name: str
    split: str | None = None
    questions: list[_Asked] = []


class _Annotations(BaseModel):
    images: list[_Photo]


def asked(folder: Path, split: str | None) -> list[Question]:
    """Those of the split and of none, or all of them."""
    path, questions = folder / coco.ANNOTATIONS, []
    for photo in read_json(path, _Annotations, "a list of images").images:
        if split and (photo.split or "").strip().lower() not in (split, ""):
            continue
        for each in (each for each in (photo, *photo.questions) if each.question.strip()):
            answers = [text for one in each.answers if (text := (one if isinstance(one, str) else one.answer).strip())]
            if not answers:
                raise FirstsightError(f'{path} has no answers to "{each.question}", about {photo.file_name}.')
            questions.append(answered(folder / "images" / photo.file_name, each.question.strip(), answers))
    return questions


def answered(photo: Path, text: str, answers: Sequence[str]) -> Question:
    """It can be answered if most people did. Right is what two of them said, or what any did if no two agree."""
    votes = Counter(answer for answer in map(folded, answers) if answer not in _NO_ANSWER)
    right = tuple(answer for answer, number in votes.most_common() if number > 1) or tuple(votes)
    answerable = 2 * votes.total() > len(answers)
    if right and right[0] in ("yes", "no"):
        others = tuple(answer for answer in votes if answer not in ("yes", "no"))
        thing = re.fullmatch(r"is (?:this|it|that) (?:an? )?([\w ]+)\W*", folded(text))
        named = tuple(each for each in right if each in others)
        key = Key(named, others, yes=right[0] == "yes", asked=thing[1] if thing else "")
        return Question(photo, text, "yes or no", key, answerable)
    right = tuple(answer for answer in right if answer not in ("yes", "no"))
    choices = [word for pair in re.findall(r"(\w+),? or (?:an? |the )?(\w+)", folded(text)) for word in pair]
    said = {word for answer in right for word in stems(answer)}
    false = tuple(word for word in choices if said.isdisjoint(stems(word)) and word not in ("not", "what"))
    if len(false) == len(choices):
        false = ()  # the "or" offered no choice of answers
    key = Key(right, tuple(answer for answer in votes if answer not in right), false)
    return Question(photo, text, "choice" if false else _kind(right), key, answerable)


def _kind(right: Sequence[str]) -> Kind:
    words = stems(right[0]) if right else ()
    colours = {stems(word)[0] for group in groups(table()["colours"]) for word in group}
    if words and all(word.isdigit() for word in words):
        return "amount"
    return "colour" if words and colours.issuperset(words) else "open"
