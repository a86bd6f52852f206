"""Trials stay where they are. Each version of their schema only adds to the last, so an older release can use it.

The file is given that release's version, and the table `built` notes the true one. So when the older release
forgets a participant, what the newer one kept of them goes too.
"""

import json
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from typing import get_args

from firstsight.errors import FirstsightError
from firstsight.meaning.events import Mode
from firstsight.trials import schema
from firstsight.trials.changes import Change
from firstsight.trials.records import Rating, Record, Session
from firstsight.trials.store import database_path, open_store

_MODE, _LATER_MODE = "json_extract(record, '$.mode')", "json_extract(record, '$.later_mode')"
_LISTED = "(SELECT value FROM json_each(?))"


@contextmanager
def opened() -> Iterator[sqlite3.Connection]:
    """Whatever its version, and without raising that. With no trials, it is an empty one in memory."""
    path = database_path()
    try:
        with closing(sqlite3.connect(path if path.exists() else ":memory:", timeout=30, isolation_level=None)) as db:
            db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;")
            yield db
    except sqlite3.Error as error:
        raise FirstsightError(f"Cannot use {path}: {error}.") from error


def has_table(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchall())


def read_all() -> None:
    """The upgrade of the schema is tried on a copy in memory."""
    with opened() as db, closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        if schema.version_of(db) > schema.VERSION:
            return  # a later release is current, and will lower them
        db.backup(copy)
        copy.row_factory = sqlite3.Row
        schema.upgrade(copy)
        try:
            for row in copy.execute("SELECT * FROM sessions"):
                Session(**row)
            for row in copy.execute("SELECT record FROM scenes"):
                Record.model_validate_json(row[0])
            for row in copy.execute("SELECT rating FROM ratings"):
                Rating.model_validate_json(row[0])
            for row in copy.execute("SELECT change FROM changes"):
                Change.model_validate_json(row[0])
        except ValueError as error:  # its words might quote a participant's
            raise FirstsightError(f"This release cannot read a record in {database_path()}.") from error


def settle() -> None:
    """Opening them finishes a merge that was cut short, which an older release would not."""
    if database_path().with_name("merging").exists():
        with open_store():
            pass


def lower(version: int, modes: Collection[str]) -> None:
    """A scene of a mode that the older release lacks is a question to it."""
    with opened() as db:
        if not has_table(db, "scenes"):
            return
        with db:
            db.execute("BEGIN IMMEDIATE")
            db.execute(
                f"UPDATE scenes SET record = json_set(record, '$.later_mode', {_MODE}, '$.mode', 'ask')"
                f" WHERE {_MODE} NOT IN {_LISTED}",
                (json.dumps(list(modes)),),
            )
            if (ours := schema.version_of(db)) > version:
                db.execute("CREATE TABLE IF NOT EXISTS built (version INTEGER PRIMARY KEY)")
                db.execute("REPLACE INTO built VALUES (?)", (ours,))
                db.execute(f"PRAGMA user_version = {int(version)}")


def restore() -> None:
    """The version is raised as it is for any older file, when the trials are next opened."""
    with opened() as db:
        if has_table(db, "scenes"):
            db.execute(
                f"UPDATE scenes SET record = json_remove(json_set(record, '$.mode', {_LATER_MODE}), '$.later_mode')"
                f" WHERE {_LATER_MODE} IN {_LISTED}",
                (json.dumps(get_args(Mode)),),
            )
