"""The tables of a trial of tasks. Whoever changes them holds the store's transaction."""

import itertools
import sqlite3
import time
from dataclasses import asdict
from functools import partial
from typing import Any

from firstsight.errors import FirstsightError
from firstsight.trials.changes import Action, Change, Changes, Place, Value, Way, Who
from firstsight.trials.records import now
from firstsight.trials.tasks.plan import Plan
from firstsight.trials.tasks.progress import Attempt, Progress, Step
from firstsight.trials.tasks.results import Questionnaire, Result

_UNTRIED: dict[str, Any] = dict.fromkeys(("id", "started_at", "started_s", "resumed_at", "counted_presses"))
_UNTRIED |= {"running": False, "uncounted": False}


class Ledger:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self._changes = db, Changes(db)

    def enrol(self, trial: str, participant: str, plan: Plan | None) -> int | None:
        """A participant who comes back carries on. A new one takes the first free place, such as a forgotten one's."""
        earlier = self.everyone(trial)
        if earlier and plan and plan.design != earlier[0].plan.design:
            raise FirstsightError(
                f"{trial} was started with other tasks, conditions, settings or bundles, and their results cannot be "
                "mixed. Leave out --tasks to go on as before, or give the trial a new name."
            )
        if not (plan := plan or (earlier[0].plan if earlier else None)):
            return None
        taken = {each.place for each in earlier}
        place = next(place for place in itertools.count() if place not in taken)
        self._db.execute("INSERT OR IGNORE INTO enrolments VALUES (NULL, ?, ?, ?, '')", (trial, participant, place))
        self._db.execute("UPDATE enrolments SET plan = ? WHERE trial = ?", (plan.model_dump_json(), trial))
        return next(each.id for each in self.everyone(trial) if each.participant == participant)

    def everyone(self, trial: str) -> list[Progress]:
        rows = self._db.execute("SELECT * FROM enrolments WHERE trial = ? ORDER BY id", (trial.strip(),)).fetchall()
        return [self._progress(row) for row in rows]

    def progress(self, enrolment_id: int | None) -> Progress | None:
        row = self._db.execute("SELECT * FROM enrolments WHERE id = ?", (enrolment_id,)).fetchone()
        return self._progress(row) if row else None

    def _progress(self, enrolment: sqlite3.Row) -> Progress:
        attempts = {
            (row["condition"], row["task"]): Attempt(**row)
            for row in self._db.execute("SELECT * FROM attempts WHERE enrolment_id = ?", (enrolment["id"],))
        }
        questionnaires = {
            row["condition"]: Questionnaire.model_validate_json(row["questionnaire"])
            for row in self._db.execute("SELECT * FROM questionnaires WHERE enrolment_id = ?", (enrolment["id"],))
        }
        plan = Plan.model_validate_json(enrolment["plan"])
        conditions, tasks = plan.order_at(enrolment["place"])
        steps: list[Step] = []
        for part, condition in enumerate(conditions, 1):
            for task in tasks:
                steps.append(Step(len(steps) + 1, part, condition, task, attempts.get((condition.name, task.name))))
            steps.append(Step(len(steps) + 1, part, condition, None, None, questionnaires.get(condition.name)))
        return Progress(enrolment["id"], enrolment["participant"], enrolment["place"], plan, steps)

    # What `serve` and the sessions do

    def interrupt(self, enrolment_id: int) -> None:
        """The session stopped in the middle of a task, whose time and presses are therefore unknown."""
        self._db.execute(
            "UPDATE attempts SET running = 0, uncounted = 1 WHERE enrolment_id = ? AND running", (enrolment_id,)
        )

    def count_presses(self, attempt_id: int, more: int, missing: bool = False) -> None:
        self._db.execute(
            "UPDATE attempts SET counted_presses = coalesce(counted_presses, 0) + ?, uncounted = uncounted OR ?"
            " WHERE id = ?",
            (more, missing, attempt_id),
        )

    def count_idle_presses(self, session_id: int, more: int, missing: bool = False) -> None:
        """Those since the last End, which are the task's after all if that is undone."""
        self._db.execute(
            "UPDATE sessions SET idle_presses = CASE WHEN NOT ? THEN idle_presses + ? END WHERE id = ?",
            (missing, more, session_id),
        )

    # What people enter

    def start(self, progress: Progress, step: Step) -> None:
        assert step.task
        attempt = (
            _UNTRIED | Result().model_dump() | {"running": True, "started_at": now(), "started_s": time.monotonic()}
        )
        self._enter(_place(progress, step), attempt, "researcher", "start")

    def end(self, progress: Progress, step: Step, counted: bool = True) -> None:
        """`counted` is whether `serve` is there to count presses."""
        assert step.attempt
        elapsed_s, place = step.attempt.elapsed_s, _place(progress, step)
        uncounted = step.attempt.uncounted or not counted
        ended = {"running": False, "time_s": elapsed_s and round(elapsed_s, 1), "uncounted": uncounted}
        self._enter(place, (self._value(place) or {}) | ended, "researcher", "end")

    def discard(self, progress: Progress, step: Step) -> None:
        self._enter(_place(progress, step), None, "researcher", "discard")

    def save_result(self, progress: Progress, step: Step, result: Result, who: Who = "researcher") -> None:
        assert step.task
        place, skips = _place(progress, step), step.attempt is None and result.outcome == "skipped"
        action: Action = "rate" if who == "participant" else "skip" if skips else "mark"
        self._enter(place, (self._value(place) or _UNTRIED) | result.model_dump(), who, action)

    def save_questionnaire(self, progress: Progress, step: Step, questionnaire: Questionnaire) -> None:
        action: Action = "answer" if questionnaire.answers else "decline"
        self._enter(_place(progress, step), questionnaire.model_dump(), questionnaire.source, action)

    def clear_questionnaire(self, progress: Progress, step: Step, who: Who) -> None:
        self._enter(_place(progress, step), None, who, "answer")

    # Taking it back

    def history(self, progress: Progress, step: Step) -> list[Change]:
        return self._changes.at(_place(progress, step))

    def last_changed(self, progress: Progress) -> Step | None:
        last = self._db.execute(
            "SELECT condition, task FROM changes WHERE enrolment_id = ? ORDER BY id DESC LIMIT 1", (progress.id,)
        ).fetchone()
        place = last and Place(None, progress.id, *last)
        return next((step for step in progress.steps if _place(progress, step) == place), None)

    def reversible(self, progress: Progress, step: Step) -> dict[Way, Change]:
        found = self._changes.reversible(place := _place(progress, step), self._value(place))
        return {way: change for way, change in found.items() if self._may_hold(progress, step, change.before)}

    def reverse(self, progress: Progress, step: Step, change: Change) -> None:
        """A task that runs again has run all along, so its clock, presses and requests take in the gap."""
        place, value, attempt = _place(progress, step), change.before, step.attempt
        if value and attempt and (value["running"] or not attempt.running):
            value = value | attempt.model_dump(include={"id", "counted_presses", "uncounted", "resumed_at"})
        if value and value.get("running") and step.stage != "running":
            idle = self._open_session(progress)["idle_presses"]
            value = value | {"resumed_at": now(), "uncounted": value["uncounted"] or idle is None}
            value["counted_presses"] = (value["counted_presses"] or 0) + (idle or 0)
        self._enter(place, value, "researcher", change.action, change)

    def _may_hold(self, progress: Progress, step: Step, value: Value) -> bool:
        """A task can run again only in the session that it began in, and while no other has been started."""
        if not (value and value.get("running")) or step.stage == "running":
            return True
        session = self._open_session(progress)
        changes = self._changes.at(Place(enrolment_id=progress.id))
        starts = [each.after["started_at"] for each in changes if each.action == "start" and each.after]
        is_last = progress.running_id is None and starts[-1:] == [value["started_at"]]
        return bool(session and value["id"] and is_last and session["started_at"] <= value["started_at"])

    def _open_session(self, progress: Progress) -> sqlite3.Row:
        return self._db.execute(
            "SELECT * FROM sessions WHERE enrolment_id = ? AND stopped_at IS NULL", (progress.id,)
        ).fetchone()

    def _value(self, place: Place) -> Value:
        table = "attempts" if place.task else "questionnaires"
        row = self._db.execute(f"SELECT * FROM {table} WHERE {_where(place)}", asdict(place)).fetchone()
        if row is None or not place.task:
            return row and Questionnaire.model_validate_json(row["questionnaire"]).model_dump()
        attempt = Attempt(**row)
        return attempt.model_dump(include=set(_UNTRIED)) | attempt.result.model_dump()

    def _enter(self, place: Place, value: Value, who: Who, action: Action, reversed_: Change | None = None) -> None:
        if value == (old := self._value(place)):
            return
        with self._changes.noting(place, partial(self._value, place), who, action, reversed_):
            self._write(place, value)
        if old and old.get("running") and not (value and value["running"]):
            self._db.execute(
                "UPDATE sessions SET idle_presses = CASE WHEN connected AND NOT paused THEN 0 END"
                " WHERE enrolment_id = ? AND stopped_at IS NULL",
                (place.enrolment_id,),
            )

    def _write(self, place: Place, value: Value) -> None:
        if value is None:
            table = "attempts" if place.task else "questionnaires"
            self._db.execute(f"DELETE FROM {table} WHERE {_where(place)}", asdict(place))
        elif place.task:
            columns = ("enrolment_id", "condition", "task", *_UNTRIED, "result")
            self._db.execute(
                f"REPLACE INTO attempts ({', '.join(columns)}) VALUES (:{', :'.join(columns)})",
                asdict(place) | value | {"result": Result(**value).model_dump_json()},
            )
        else:
            row = (place.enrolment_id, place.condition, Questionnaire(**value).model_dump_json())
            self._db.execute("REPLACE INTO questionnaires VALUES (?, ?, ?)", row)


def _place(progress: Progress, step: Step) -> Place:
    return Place(None, progress.id, step.condition.name, step.task.name if step.task else "")


def _where(place: Place) -> str:
    return "enrolment_id = :enrolment_id AND condition = :condition" + (" AND task = :task" if place.task else "")
