"""What people can change on either side: a rating, an attempt at a task, a questionnaire."""

import secrets
import sqlite3
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal

from firstsight.trials.changes import Changes, Place
from firstsight.trials.records import Rating, one_line
from firstsight.trials.tasks.progress import Attempt
from firstsight.trials.tasks.results import Questionnaire, Result

Prefer = Literal["ours", "theirs"]
Outcome = Literal["kept", "taken", "combined", "settled", "conflict"]
Value = dict[str, Any]


@dataclass(frozen=True)
class Slot(ABC):
    """The place of one value in one database."""

    db: sqlite3.Connection
    key: dict[str, Any]  # its columns in `edits` and `changes`

    @abstractmethod
    def read(self) -> Value | None: ...

    @abstractmethod
    def write(self, value: Value | None) -> None: ...

    @abstractmethod
    def combine(self, ours: Value, theirs: Value) -> Value | None:
        """A value that loses nothing of either, if there is one."""

    @abstractmethod
    def words(self, value: Value) -> str: ...

    def is_in_use(self) -> bool:
        return False

    def shown(self) -> str:
        return one_line(self.words(value)) if (value := self.read()) else "nothing"

    def edits(self) -> set[str]:
        return {edit for (edit,) in self.db.execute(f"SELECT edit FROM edits WHERE {self._where}", self.key)}

    def set_edits(self, edits: set[str]) -> None:
        self.db.execute(f"DELETE FROM edits WHERE {self._where}", self.key)
        self.db.executemany(
            f"INSERT INTO edits (edit, {', '.join(self.key)}) VALUES (?{', ?' * len(self.key)})",
            [(edit, *self.key.values()) for edit in sorted(edits)],
        )

    def take_history(self, other: "Slot") -> None:
        """An attempt's id means nothing here, so one that an undo brings back gets a new one."""
        changes, place = Changes(self.db), Place(**self.key)
        known = {change.uid for change in changes.at(place)}
        for change in Changes(other.db).at(Place(**other.key)):
            for value in (change.before, change.after):
                if value and "id" in value:
                    value["id"] = None
            if change.uid not in known:
                changes.add(place, change)

    @property
    def _where(self) -> str:
        return " AND ".join(f"{column} = :{column}" for column in self.key)


def reconcile(here: Slot, there: Slot, prefer: Prefer | None) -> Outcome:
    """A conflict changes nothing, and so comes up again until it is settled."""
    our_edits, their_edits = here.edits(), there.edits()
    if their_edits < our_edits:
        return "kept"
    ours, theirs, edits = here.read(), there.read(), our_edits | their_edits
    outcome: Outcome
    if our_edits < their_edits or ours == theirs:
        value, outcome = theirs, "kept" if ours == theirs else "taken"
    elif ours and theirs and (value := here.combine(ours, theirs)):
        outcome = "kept" if value == ours else "taken" if value == theirs else "combined"
    elif prefer:
        value, outcome = ours if prefer == "ours" else theirs, "settled"
        edits.add(secrets.token_hex(16))  # the other side may settle it the other way
    else:
        return "conflict"
    if value != ours:
        if here.is_in_use():
            return "conflict"
        here.write(value)
    if value != ours or edits != our_edits:
        here.set_edits(edits)
    return outcome


class RatingSlot(Slot):
    def read(self) -> Value | None:
        row = self.db.execute(f"SELECT rated_at, rating FROM ratings WHERE {self._where}", self.key).fetchone()
        return row and {"rated_at": row["rated_at"], **Rating.model_validate_json(row["rating"]).model_dump()}

    def write(self, value: Value | None) -> None:
        self.db.execute(f"DELETE FROM ratings WHERE {self._where}", self.key)
        if value:
            row = (self.key["scene_id"], value["rated_at"], Rating(**value).model_dump_json())
            self.db.execute("INSERT INTO ratings VALUES (?, ?, ?)", row)

    def combine(self, ours: Value, theirs: Value) -> Value | None:
        clashes = any(ours[name] and theirs[name] and ours[name] != theirs[name] for name in ("note", "meant"))
        if ours["labels"] != theirs["labels"] or clashes:
            return None
        fuller = theirs if theirs["note"] and not ours["note"] else ours
        return fuller | {"meant": ours["meant"] or theirs["meant"]}

    def words(self, value: Value) -> str:
        labels = [f"{each} as {value['meant'][each]}" if each in value["meant"] else each for each in value["labels"]]
        return (", ".join(labels) or "skipped") + (f" ({value['note']})" if value["note"] else "")


class QuestionnaireSlot(Slot):
    _ROW = "questionnaires WHERE enrolment_id = :enrolment_id AND condition = :condition"

    def read(self) -> Value | None:
        row = self.db.execute(f"SELECT questionnaire FROM {self._ROW}", self.key).fetchone()
        return row and Questionnaire.model_validate_json(row[0]).model_dump()

    def write(self, value: Value | None) -> None:
        self.db.execute(f"DELETE FROM {self._ROW}", self.key)
        if value:
            row = (self.key["enrolment_id"], self.key["condition"], Questionnaire(**value).model_dump_json())
            self.db.execute("INSERT INTO questionnaires VALUES (?, ?, ?)", row)

    def combine(self, ours: Value, theirs: Value) -> Value | None:
        return ours if ours["answers"] == theirs["answers"] else None

    def words(self, value: Value) -> str:
        return " ".join(map(str, value["answers"])) or "declined"


class AttemptSlot(Slot):
    """One that is running reads as interrupted, since only its own companion can end it."""

    _RUN = ("started_at", "resumed_at", "counted_presses", "uncounted")

    def attempt(self) -> Attempt | None:
        row = self.db.execute(f"SELECT * FROM attempts WHERE {self._where}", self.key).fetchone()
        return row and Attempt(**row)

    def is_in_use(self) -> bool:
        return bool((attempt := self.attempt()) and attempt.running)

    def read(self) -> Value | None:
        if not (attempt := self.attempt()):
            return None
        run = attempt.model_dump(include=set(self._RUN)) | {"uncounted": attempt.uncounted or attempt.running}
        return run | attempt.result.model_dump(exclude_none=True)

    def write(self, value: Value | None) -> None:
        old = self.attempt()
        self.db.execute(f"DELETE FROM attempts WHERE {self._where}", self.key)
        if value:
            # A second try gets a new id, so that the first one's scenes belong to no task.
            same_id = old.id if old and old.started_at == value["started_at"] else None
            self.db.execute(
                f"INSERT INTO attempts (id, enrolment_id, condition, task, result, {', '.join(self._RUN)})"
                f" VALUES (:id, :enrolment_id, :condition, :task, :result, :{', :'.join(self._RUN)})",
                self.key | value | {"id": same_id, "result": Result(**value).model_dump_json()},
            )

    def combine(self, ours: Value, theirs: Value) -> Value | None:
        given = (ours.keys() & theirs.keys()) - {*self._RUN, "rated_by"}
        starts = {ours["started_at"], theirs["started_at"]} - {None}
        if len(starts) > 1 or any(ours[name] != theirs[name] for name in given):
            return None
        further = max(
            ours, theirs, key=lambda v: (bool(v["started_at"]), v["counted_presses"] or 0, not v["uncounted"])
        )
        return theirs | ours | {name: further[name] for name in self._RUN}

    def words(self, value: Value) -> str:
        shown = [f"{name} {each}" for name, each in value.items() if each is not None and name != "uncounted"]
        return ", ".join(shown)
