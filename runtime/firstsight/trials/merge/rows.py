"""Copies one session with all that hangs from it, inside the merge's transaction."""

import itertools
import json
import sqlite3
from collections import Counter
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from firstsight.errors import FirstsightError
from firstsight.trials.merge.source import Source, SourceScene
from firstsight.trials.merge.values import AttemptSlot, Prefer, QuestionnaireSlot, RatingSlot, Slot, reconcile
from firstsight.trials.records import CUT_OFF, STILL_OPEN, Record, Session
from firstsight.trials.store import Store
from firstsight.trials.tasks.plan import balanced_orders
from firstsight.trials.tasks.progress import Progress


@dataclass
class Merged:
    counts: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    exports: list[tuple[str, str]] = field(default_factory=list)  # that hold someone who was erased
    pictures: dict[str, Path] = field(default_factory=dict)  # to copy, by their staged name
    erased: bool = False


class Copier:
    def __init__(self, store: Store, source: Source, prefer: Prefer | None, merged: Merged) -> None:
        self._store, self._db, self._source = store, store.connection, source
        self._prefer, self._merged = prefer, merged
        self._enrolments: dict[int, int] = {}  # our ids, by theirs
        self._attempts: dict[int | None, int] = {}
        self._forgotten = {uid for (uid,) in self._db.execute("SELECT uid FROM forgotten")}

    def copy(self, theirs: Session, ours: Session | None) -> None:
        """`theirs` already bears the names that it has here."""
        self._refuse_other_design(theirs)
        if theirs.enrolment_id is not None and theirs.enrolment_id not in self._enrolments:
            self._enrolments[theirs.enrolment_id] = self._enrol(theirs, self._source.enrolments[theirs.enrolment_id])
        session_id = self._session(theirs, ours)
        rows = self._db.execute("SELECT * FROM scenes WHERE session_id = ?", (session_id,))
        known = {row["uid"]: row for row in rows}
        for scene in self._source.scenes[theirs.id]:
            if scene.uid not in self._forgotten:
                scene_id = self._scene(scene, session_id, known.get(scene.uid))
                self._picture(scene, session_id)
                here = RatingSlot(self._db, {"scene_id": scene_id})
                there = RatingSlot(self._source.db, {"scene_id": scene.id})
                self._reconcile(here, there, "ratings", f"{theirs.trial}, {theirs.participant}, scene {scene_id}")

    def _refuse_other_design(self, theirs: Session) -> None:
        first = next((each for each in self._store.sessions() if each.trial == theirs.trial), None)
        ours = self._store.tasks.progress(first.enrolment_id) if first else None
        plans = (ours, self._source.enrolments.get(theirs.enrolment_id or 0))
        designs = [progress and progress.plan.design for progress in plans]
        if first and designs[0] != designs[1]:
            cause = "other tasks, conditions, settings or bundles there" if all(designs) else "tasks on only one side"
            raise FirstsightError(
                f"{theirs.trial} has {cause}, and the results cannot be mixed. Nothing was merged. "
                "To bring it in under another name, add: --trial NAME --into NEW"
            )

    def _session(self, theirs: Session, ours: Session | None) -> int:
        if not theirs.stopped_at:  # or our `serve` would record a device of the same name into it
            times = [scene.fields.get("at", "") for scene in self._source.scenes[theirs.id]]
            theirs = theirs.model_copy(
                update={"stopped_at": max([theirs.started_at, *times]), "stop_reason": STILL_OPEN}
            )
            self._merged.notes.append(f"{theirs.participant} was still being recorded. Merge again once that is over.")
        row = {name: getattr(theirs, name) for name in ("announced_at", "stopped_at", "stop_reason")}
        row["choices"] = json.dumps(asdict(theirs.choices))
        if ours is None:
            same = ("uid", "companion", "trial", "participant", "device", "frames", "text", "hold", "started_at")
            row |= {name: getattr(theirs, name) for name in same}
            self._merged.counts["sessions"] += 1
            enrolment_id = None if theirs.enrolment_id is None else self._enrolments[theirs.enrolment_id]
            return self._insert("sessions", row | {"merged": True, "enrolment_id": enrolment_id})
        is_later = theirs.stop_reason != STILL_OPEN or (theirs.stopped_at or "") > (ours.stopped_at or "")
        if ours.stop_reason == STILL_OPEN and is_later:
            self._update("sessions", ours.id, row)
        return ours.id

    def _scene(self, scene: SourceScene, session_id: int, ours: sqlite3.Row | None) -> int:
        old = json.loads(ours["record"]) if ours else {}
        attempt_id = self._attempts.get(scene.fields.get("attempt_id"), old.get("attempt_id"))
        fields = old if ours and _how_far(old) >= _how_far(scene.fields) else scene.fields
        fields = fields | {"session_id": session_id, "attempt_id": attempt_id}
        row = {"record": json.dumps(fields, ensure_ascii=False), "flagged": bool(fields.get("flagged"))}
        if ours is None:
            self._merged.counts["scenes"] += 1
            row |= {"uid": scene.uid, "session_id": session_id, "ratable": scene.ratable, "holding": False}
            return self._insert("scenes", row)
        if fields != {"attempt_id": None} | old:
            self._merged.counts["scenes"] += 1
            self._update("scenes", ours["id"], row | {"ratable": Record(**fields).ratable})
        return ours["id"]

    def _picture(self, scene: SourceScene, session_id: int) -> None:
        if not (name := scene.fields.get("frame")):
            return
        path = self._store.frame_path(Record(session_id=session_id, bundle="", frame=name))
        size_bytes = path.stat().st_size if path and path.exists() else -1
        if scene.picture and scene.picture.stat().st_size > size_bytes:  # an earlier copy may have been cut short
            self._merged.pictures[scene.uid] = scene.picture
            self._store.chores.move_in(scene.uid, session_id, name)
        elif size_bytes < 0:
            self._merged.counts["missing pictures"] += 1

    def _enrol(self, session: Session, theirs: Progress) -> int:
        everyone = self._store.tasks.everyone(session.trial)
        who, plan = f"{session.trial}, {session.participant}", everyone[0].plan if everyone else theirs.plan
        # Each companion counts places from 0. A whole round later, the order is the one that was really followed.
        period = plan.condition_orders * len(balanced_orders(len(plan.tasks)))
        taken = {each.place for each in everyone}
        place = next(each for each in itertools.count(theirs.place % period, period) if each not in taken)
        ours = next((each for each in everyone if each.participant == session.participant), None)
        if ours is None:
            row = {"trial": session.trial, "participant": session.participant, "plan": plan.model_dump_json()}
            enrolment_id = self._insert("enrolments", row | {"place": place})
        else:
            enrolment_id = ours.id
            if (ours.place - theirs.place) % period and _has_begun(theirs):
                if _has_begun(ours):
                    self._merged.notes.append(f"{who} had another order of tasks there. Reports show the one here.")
                else:
                    self._update("enrolments", ours.id, {"place": place})
        self._wording(session.trial, everyone, theirs)
        for step in theirs.steps:
            key = {"condition": step.condition.name, "task": step.task.name if step.task else ""}
            kind = AttemptSlot if step.task else QuestionnaireSlot
            here = kind(self._db, {"enrolment_id": enrolment_id, **key})
            there = kind(self._source.db, {"enrolment_id": theirs.id, **key})
            self._reconcile(here, there, "results", f"{who}, {key['condition']}, {key['task'] or 'questionnaire'}")
            attempt = here.attempt() if isinstance(here, AttemptSlot) else None
            if attempt and step.attempt and attempt.started_at == step.attempt.started_at:
                self._attempts[step.attempt.id] = attempt.id
        return enrolment_id

    def _wording(self, trial: str, everyone: list[Progress], theirs: Progress) -> None:
        if not everyone:
            return
        plan = everyone[0].plan
        items: list[Any] = [*plan.tasks, *plan.conditions]
        others: list[Any] = [*theirs.plan.tasks, *theirs.plan.conditions]
        for item, other in zip(items, others, strict=True):
            if item.instructions != other.instructions and self._prefer == "theirs":
                item.instructions = other.instructions
                self._db.execute("UPDATE enrolments SET plan = ? WHERE trial = ?", (plan.model_dump_json(), trial))
            elif item.instructions != other.instructions:
                self._merged.notes.append(f"{trial}, {item.name}: the instructions are worded otherwise there.")

    def _reconcile(self, here: Slot, there: Slot, counted_as: str, what: str) -> None:
        outcome = reconcile(here, there, self._prefer)
        here.take_history(there)
        if outcome == "conflict":
            running = " It is running here." if here.is_in_use() else ""
            self._merged.conflicts.append(f"{what}. Here: {here.shown()}. There: {there.shown()}.{running}")
        elif outcome != "kept":
            self._merged.counts[counted_as] += 1
        if outcome in ("combined", "settled"):
            self._merged.notes.append(f"{what} was changed on both sides, and is now: {here.shown()}.")

    def _insert(self, table: str, row: dict[str, Any]) -> int:
        added = self._db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES (:{', :'.join(row)})", row)
        assert added.lastrowid
        return added.lastrowid

    def _update(self, table: str, row_id: int, row: dict[str, Any]) -> None:
        changes = ", ".join(f"{column} = :{column}" for column in row)
        self._db.execute(f"UPDATE {table} SET {changes} WHERE id = :id", row | {"id": row_id})


def _has_begun(progress: Progress) -> bool:
    return any(step.stage != "waiting" for step in progress.steps)


def _how_far(record: dict[str, Any]) -> tuple[int, ...]:
    """Only its own companion changes a scene, and only by adding to it."""
    ended = record.get("outcome") not in (None, CUT_OFF)
    added = (record.get(name) for name in ("status", "headline_done", "first_audio_ms", "flagged"))
    return (ended, len(record.get("sentences", ())), *map(bool, added))
