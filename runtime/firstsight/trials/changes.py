"""Every entry that a person makes, with the value before it. Nothing here is altered, so an undo is one more change."""

import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from firstsight.trials.records import PLACES, now

Who = Literal["participant", "researcher", "csv"]
Action = Literal["start", "end", "skip", "mark", "rate", "discard", "answer", "decline", "rank"]
Way = Literal["undo", "redo"]
Value = dict[str, Any] | None  # an attempt, a questionnaire or a ranking. None is none at all

_BY_SERVE = {"id", "started_s", "resumed_at", "counted_presses", "uncounted"}  # no person enters these
_UNSHOWN = {*_BY_SERVE, "started_at", "source", "rated_by"}
_SHOWN = {"None": "none", "True": "yes", "False": "no"}
_WORDS: dict[Action, tuple[str, str]] = {  # what was done, and its name
    "start": ("started the task", "the start"),
    "end": ("ended the task", "the end"),
    "skip": ("skipped the task", "the skip"),
    "mark": ("saved the marks", "the marks"),
    "rate": ("saved the ratings", "the ratings"),
    "discard": ("discarded the attempt", "the discarding"),
    "answer": ("saved the answers", "the answers"),
    "decline": ("went on without answers", "going on without answers"),
    "rank": ("saved the ranking", "the ranking"),
}


@dataclass(frozen=True)
class Place:
    """A scene, or a step. A questionnaire's task is empty."""

    scene_id: int | None = None
    enrolment_id: int | None = None
    condition: str | None = None
    task: str | None = None


class Difference(NamedTuple):
    field: str
    before: object
    after: object

    def __str__(self) -> str:
        before, after = (_SHOWN.get(repr(each), each) for each in (self.before, self.after))
        return f"{self.field.replace('_', ' ')}: {after}" + ("" if self.before is None else f", was {before}")


class Change(BaseModel):
    uid: str
    at: str
    who: Who
    action: Action  # of an undo or a redo, that of the entry which it is about
    way: Way | None = None
    reverses: str | None = None  # a uid
    before: Value
    after: Value

    @property
    def name(self) -> str:
        return _WORDS[self.action][1]

    @property
    def summary(self) -> str:
        who = "An import" if self.who == "csv" else f"The {self.who}"
        return f"{who} {self.way[:2]}did {self.name}" if self.way else f"{who} {_WORDS[self.action][0]}"

    @property
    def differences(self) -> list[Difference]:
        before, after = _fields(self.before), _fields(self.after)
        pairs = (Difference(name, before.get(name), after.get(name)) for name in before | after)
        return [each for each in pairs if each.before != each.after]

    @property
    def corrects(self) -> bool:
        """Whether it took the place of an earlier entry."""
        return bool(self.way) or (self.action != "end" and any(each.before is not None for each in self.differences))


class Changes:
    """Whoever makes one holds the store's transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def at(self, place: Place) -> list[Change]:
        """The oldest first."""
        where = " AND ".join(f"{name} = :{name}" for name, value in asdict(place).items() if value is not None)
        rows = self._db.execute(f"SELECT change FROM changes WHERE {where} ORDER BY id", asdict(place))
        return [Change.model_validate_json(text) for (text,) in rows]

    def add(self, place: Place, change: Change) -> None:
        self._db.execute(
            "INSERT INTO changes (scene_id, enrolment_id, condition, task, change)"
            " VALUES (:scene_id, :enrolment_id, :condition, :task, :change)",
            asdict(place) | {"change": change.model_dump_json()},
        )

    @contextmanager
    def noting(
        self, place: Place, read: Callable[[], Value], who: Who, action: Action, reversed_: Change | None = None
    ) -> Iterator[None]:
        before = read()
        yield
        if (after := read()) != before:
            change = Change(uid=secrets.token_hex(16), at=now(), who=who, action=action, before=before, after=after)
            if reversed_:
                change.way, change.reverses = "redo" if reversed_.way == "undo" else "undo", reversed_.uid
            self.add(place, change)

    def reversible(self, place: Place, current: Value) -> dict[Way, Change]:
        """What an undo and a redo would each reverse. A merge or an older release may have left nothing to."""
        done: list[Change] = []
        undone: list[Change] = []
        for change in self.at(place):
            if change.way == "undo":
                done, undone = done[:-1], [*undone, change]
            else:
                done, undone = [*done, change], undone[:-1] if change.way else []
        stacks: dict[Way, list[Change]] = {"undo": done, "redo": undone}
        return {way: each[-1] for way, each in stacks.items() if each and _entered(each[-1].after) == _entered(current)}


def _entered(value: Value) -> Value:
    return value and {name: each for name, each in value.items() if name not in _BY_SERVE}


def _fields(value: Value) -> dict[str, object]:
    """By the names of their columns in a sheet."""
    if value is None:
        return {}
    if "answers" in value:
        return {f"q{number}": each for number, each in enumerate(value["answers"], 1)} or {"declined": True}
    if "labels" in value:
        typed = dict(zip(PLACES, value["labels"], strict=False))
        meant = {f"{place}_counts_as": value["meant"].get(label) for place, label in typed.items()}
        return (typed or {"skipped": True}) | meant | {"note": value["note"] or None}
    return {name: each for name, each in value.items() if name not in _UNSHOWN} | {"running": value["running"] or None}
