"""Participants' rankings of scenes. Whoever changes one holds the store's transaction."""

import sqlite3
from functools import partial

from firstsight.trials.changes import Change, Changes, Place, Value, Way, Who
from firstsight.trials.records import Rating, now


class Rankings:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db, self._changes = db, Changes(db)

    def save(self, scene_id: int, rating: Rating, who: Who = "participant") -> None:
        self._put(scene_id, rating.model_dump(), who)

    def has(self, scene_id: int) -> bool:
        return bool(self._db.execute("SELECT 1 FROM ratings WHERE scene_id = ?", (scene_id,)).fetchall())

    def history(self, scene_id: int) -> list[Change]:
        return self._changes.at(Place(scene_id))

    def reversible(self, scene_id: int) -> dict[Way, Change]:
        return self._changes.reversible(Place(scene_id), self._value(scene_id))

    def reverse(self, scene_id: int, change: Change) -> None:
        self._put(scene_id, change.before, "researcher", change)

    def _value(self, scene_id: int) -> Value:
        row = self._db.execute("SELECT rating FROM ratings WHERE scene_id = ?", (scene_id,)).fetchone()
        return row and Rating.model_validate_json(row[0]).model_dump()

    def _put(self, scene_id: int, value: Value, who: Who, reversed_: Change | None = None) -> None:
        with self._changes.noting(Place(scene_id), partial(self._value, scene_id), who, "rank", reversed_):
            if value is None:
                self._db.execute("DELETE FROM ratings WHERE scene_id = ?", (scene_id,))
            elif value != self._value(scene_id):
                row = (scene_id, now(), Rating(**value).model_dump_json())
                self._db.execute("REPLACE INTO ratings VALUES (?, ?, ?)", row)
