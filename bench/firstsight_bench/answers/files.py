"""Questions written out for another system, and its answers read back."""

import csv
import io
import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

import click

from firstsight.errors import FirstsightError
from firstsight.system.files import write_atomically
from firstsight_export.answers.question import Question
from firstsight_export.answers.words import WORD, folded

log = logging.getLogger(__name__)

_COLUMNS = ("photo", "question", "answer")
_OTHER_NAMES = {"image": "photo", "file_name": "photo"}


def write(path: Path, questions: Sequence[Question], data: Path) -> None:
    """As CSV, or else as JSON Lines."""
    if path.exists():
        raise FirstsightError(f"{path} is there already, and may hold answers. Give another name.")
    rows, text = [(each.photo.relative_to(data).as_posix(), each.text, "") for each in questions], io.StringIO()
    if path.suffix.lower() == ".csv":
        csv.writer(text).writerows([_COLUMNS, *rows])
    else:
        text.writelines(json.dumps(dict(zip(_COLUMNS, row, strict=True))) + "\n" for row in rows)
    write_atomically(path, text.getvalue().encode())


def read(path: Path, questions: Sequence[Question]) -> list[str]:
    """An answer for each question. One that the file lacks is empty, since to leave it out would flatter the system."""
    answers: dict[int, str] = {}
    unused = 0
    for where, record in _records(path):
        photo, asked, answer = (_text(record, name, f"{path}, {where}") for name in _COLUMNS)
        places = _matching(questions, PureWindowsPath(photo), asked)  # which takes either slash
        if len({(questions[place].photo, questions[place].text) for place in places}) > 1:
            raise FirstsightError(f"{path}, {where}: {photo} fits several questions. Give its folder and its question.")
        if free := [place for place in places if place not in answers]:
            answers[free[0]] = answer
        elif places and answer != answers[places[-1]]:
            raise FirstsightError(f'{path}, {where}: a second, different answer to "{questions[places[0]].text}"')
        unused += not places
    if not any(answers.values()):
        raise FirstsightError(f"{path} answers none of these questions. --write-questions lists them.")
    if len(answers) < len(questions):
        log.warning("%s lacks %d of the questions, which count as unanswered.", path, len(questions) - len(answers))
    if unused:
        log.warning("%d of the rows of %s fit no question that was asked, and are left out.", unused, path)
    return [answers.get(place, "") for place in range(len(questions))]


def _matching(questions: Sequence[Question], photo: PureWindowsPath, asked: str) -> list[int]:
    """Sets share file names, so a folder that names another set rules a photo out."""
    named = {part.lower() for part in photo.parts[-3:-1]} & {each.source.lower() for each in questions}
    return [
        place
        for place, each in enumerate(questions)
        if each.photo.name.lower() == photo.name.lower()
        and (not named or each.source.lower() in named)
        and (not asked or WORD.findall(folded(asked)) == WORD.findall(folded(each.text)))
    ]


def _text(record: dict[str, Any], name: str, where: str) -> str:
    value = record.get(name)
    if (name == "photo" and not value) or (name == "answer" and name not in record) or isinstance(value, dict | list):
        raise FirstsightError(f'{where}: "{name}" is missing, or is not text.')
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return "" if value is None else click.unstyle(str(value)).strip()


def _records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each with its place in the file."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise FirstsightError(f"{path} is not UTF-8. Save it as CSV UTF-8, or as JSON Lines.") from error
    for where, record in _json(path, text) if text.lstrip().startswith(("{", "[")) else _csv(path, text):
        if not isinstance(record, dict):
            raise FirstsightError(f"{path}, {where}: it is not an object with {', '.join(_COLUMNS)}.")
        yield where, {_column(name): value for name, value in record.items()}


def _json(path: Path, text: str) -> Iterator[tuple[str, object]]:
    """Objects one after another, or a list of them."""
    decoder, end = json.JSONDecoder(parse_float=str), 0
    while rest := text[end:].lstrip():
        start = len(text) - len(rest)
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise FirstsightError(f"{path} is not JSON Lines: {error}") from error
        if isinstance(value, list):
            yield from ((f"item {number}", each) for number, each in enumerate(value, 1))
        else:
            yield f"line {len(text[: start + 1].splitlines())}", value


def _csv(path: Path, text: str) -> Iterator[tuple[str, object]]:
    """The heading is the first row that names the columns, with whichever separator it uses."""
    for delimiter in ",;\t|":
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        heading: list[str] = []
        try:
            heading = next((row for row in rows if {"photo", "answer"} <= set(map(_column, row))), [])
            for row in (row for row in rows if "".join(row).strip() and row != heading):
                if "".join(row[len(heading) :]).strip():
                    raise csv.Error(f"it has too many cells. Put quotation marks round any that holds {delimiter!r}.")
                yield f"line {rows.line_num}", dict(zip(heading, row + [""] * len(heading), strict=False))
        except csv.Error as error:
            if heading:
                raise FirstsightError(f"{path}, line {rows.line_num}: {error}") from error
        if heading:
            return
    raise FirstsightError(f"{path} is not JSON from its first line, and has no heading row of {', '.join(_COLUMNS)}.")


def _column(name: str) -> str:
    name = name.strip().lower()
    return _OTHER_NAMES.get(name, name)
