"""All trials in one SQLite file, with each session's frames in a folder beside it.

The recorder, the review page and the commands are separate processes that meet only here.
"""

import json
import re
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import Timeout

from firstsight import config
from firstsight.errors import FirstsightError
from firstsight.system.files import write_atomically
from firstsight.trials import marks, schema
from firstsight.trials.chores import Chores
from firstsight.trials.rankings import Rankings
from firstsight.trials.records import CUT_OFF, Entry, Rating, Record, Session, now
from firstsight.trials.tasks.ledger import Ledger
from firstsight.trials.tasks.plan import Plan
from firstsight.wearer import Offsets, Owner, Wearer

SCENES = "scenes LEFT JOIN ratings ON scene_id = id"
FILTERS = {"all": "1", "flagged": "flagged", "unrated": "ratable AND scene_id IS NULL"}


def folder() -> Path:
    return config.home() / "trials"


def database_path() -> Path:
    return folder() / "trials.sqlite"


def frames_folder() -> Path:
    return folder() / "frames"


def checked_name(name: str, what: str = "A trial's name") -> str:
    if not re.fullmatch(r"\w[\w .-]{0,63}", name.strip()):
        raise FirstsightError(f"{what} has up to 64 letters, digits, spaces, dots, dashes or underscores.")
    return name.strip()


def checked_code(code: str) -> str:
    # ASCII, because SQLite ignores case in no other letters, and `forget` must find every spelling.
    if not re.fullmatch(r"\w[\w.-]{0,31}", code.strip(), re.ASCII):
        raise FirstsightError("A participant's code has up to 32 of A to Z, digits, dots and dashes, such as P01.")
    return code.strip()


def is_busy(error: Exception) -> bool:
    return isinstance(error, sqlite3.OperationalError) and "database is locked" in str(error)


@contextmanager
def open_store() -> Iterator["Store"]:
    """For commands and pages, whose users need a message when SQLite fails."""
    try:
        store = Store()
        try:
            yield store
        finally:
            store.close()
    except sqlite3.Error as error:
        raise FirstsightError(f"Cannot use {database_path()}: {error}.") from error


def wearer_of(session: Session) -> Wearer:
    def exists() -> bool:
        with open_store() as store:
            return store.session(session.id) is not None

    return Wearer(Owner("participant", session.participant), session.choices, exists)


class Store:
    """One connection, for one thread."""

    def __init__(self, timeout_s: float = 30) -> None:
        self._path, self._frames_folder = database_path(), frames_folder()
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._path.exists():  # opening and closing it would drop this process's locks on it
            self._path.touch(mode=0o600)  # SQLite gives its log the same mode
        self._db = sqlite3.connect(self._path, timeout=timeout_s, isolation_level=None)
        self._db.row_factory = sqlite3.Row
        version = schema.version_of(self._db)
        if version > schema.VERSION:
            self.close()
            raise FirstsightError(f"{self._path} has schema version {version}. Upgrade Firstsight to open it.")
        self._db.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = FULL;")
        if version < schema.VERSION:
            self._upgrade()
        self._inodes = self._find_inodes()
        self.tasks, self.rankings = Ledger(self._db), Rankings(self._db)
        self.chores = Chores(self._db, self._frames_folder)
        if self.chores.staging.exists():
            with suppress(Timeout), self.chores.lock().acquire(blocking=False):  # unless that merge is still running
                self.finish_merge(scrub=True)

    @property
    def connection(self) -> sqlite3.Connection:
        return self._db

    def finish_merge(self, scrub: bool) -> bool:
        """Call this with the chores' lock. False if what was erased is still in SQLite's log, for the next try."""
        with self.transaction():
            self.chores.do()
        if not self.chores.staging.exists():
            return True
        for path in self.chores.staging.iterdir():
            path.unlink()
        if scrub and not self._scrub():
            return False
        self.chores.staging.rmdir()
        return True

    def _upgrade(self) -> None:
        self._db.execute("PRAGMA journal_mode = WAL")
        with self.transaction():
            is_new = schema.version_of(self._db) == 0
            schema.upgrade(self._db)
            # If the file was emptied, a new session must not take over the frames of an old one.
            if is_new and (taken := [int(path.name) for path in self.stray_frames() if path.name.isdecimal()]):
                self._db.execute("INSERT INTO sqlite_sequence VALUES ('sessions', ?)", (max(taken),))

    def close(self) -> None:
        self._db.close()

    def _find_inodes(self) -> list[int]:
        return [path.stat().st_ino for path in self._files() if path.exists()]

    def _files(self) -> list[Path]:
        return [self._path.with_name(self._path.name + suffix) for suffix in ("", "-wal", "-shm")]

    def was_replaced(self) -> bool:
        """Its files were moved, deleted or emptied, so nobody else would see what is written here."""
        with suppress(FileNotFoundError):
            if self._path.stat().st_size == 0 and self._inodes == self._find_inodes():
                # Closing would copy the log into the empty file, and so leave a damaged one.
                for path in self._files():
                    path.unlink()
            return self._inodes != self._find_inodes()
        return True

    def revision(self) -> int:
        """Changes whenever another connection has written."""
        return self._db.execute("PRAGMA data_version").fetchone()[0]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield

    def start(
        self,
        trial: str,
        participant: str,
        device: str,
        *,
        frames: bool = False,
        text: bool = False,
        hold: bool = False,
        plan: Plan | None = None,
    ) -> Session:
        """Without a `plan`, a trial of tasks goes on with the one that it has."""
        trial, participant = checked_name(trial), checked_code(participant)
        with self.transaction():
            for running in self._sessions("device = ? AND stopped_at IS NULL", device):
                raise FirstsightError(
                    f"{device} is already being recorded for {running.trial}, participant {running.participant}. "
                    f"To end that, run: firstsight trial stop --device {device}"
                )
            trial = next((earlier.trial for earlier in self._sessions("trial = ?", trial)), trial)
            participant = next((s.participant for s in self._sessions("participant = ?", participant)), participant)
            if plan and self._sessions("trial = ? AND enrolment_id IS NULL", trial):
                raise FirstsightError(f"{trial} was started without tasks. Give the trial of tasks a new name.")
            enrolment_id = self.tasks.enrol(trial, participant, plan)
            if enrolment_id and hold:
                raise FirstsightError("--hold would delay the speech that the tasks are timed by. Leave it out.")
            choices = next((each.choices for each in reversed(self.sessions_of(participant))), Offsets())
            added = self._db.execute(
                "INSERT INTO sessions (trial, participant, device, frames, text, hold, started_at, enrolment_id,"
                " choices) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (trial, participant, device, frames, text, hold, now(), enrolment_id, json.dumps(asdict(choices))),
            )
            return self._sessions("id = ?", added.lastrowid)[0]

    def stop(self, session_id: int, reason: str | None = None) -> None:
        with self.transaction():
            for session in self._sessions("id = ? AND stopped_at IS NULL", session_id):
                self._db.execute(
                    "UPDATE sessions SET stopped_at = ?, stop_reason = ? WHERE id = ?", (now(), reason, session_id)
                )
                if session.enrolment_id:
                    self.tasks.interrupt(session.enrolment_id)

    def note_wearer(self, session: Session) -> None:
        """What `serve` knows of a wearer, who has been told of the session."""
        self._db.execute(
            "UPDATE sessions SET paused = ?, connected = ?, attempt_id = ?, announced_at = coalesce(announced_at, ?)"
            " WHERE id = ?",
            (session.paused, session.connected, session.attempt_id, now(), session.id),
        )
        choices = json.dumps(asdict(session.choices))
        self._db.execute("UPDATE sessions SET choices = ? WHERE id = ?", (choices, session.id))

    def end_leftovers(self) -> None:
        """Close what the last `serve` left open. Its held speech went with it, and presses may have been missed."""
        with self.transaction():
            for entry in list(self._entries("holding OR json_extract(record, '$.outcome') IS NULL")):
                self.save(entry.record.model_copy(update={"holding": False, "outcome": CUT_OFF}))
            self._db.execute("UPDATE sessions SET connected = 0, idle_presses = NULL WHERE stopped_at IS NULL")
            self._db.execute("UPDATE attempts SET uncounted = 1 WHERE running")

    def session(self, session_id: int) -> Session | None:
        return next(iter(self._sessions("id = ?", session_id)), None)

    def sessions(self, trial: str | None = None) -> list[Session]:
        if trial is None:
            return self._sessions("1")
        if found := self._sessions("trial = ?", trial.strip()):
            return found
        names = ", ".join(dict.fromkeys(session.trial for session in self.sessions()))
        raise FirstsightError(f"No trial is named {trial}. " + (f"There are: {names}." if names else "There are none."))

    def in_order(self, trial: str) -> list[Session]:
        """By their start, since their numbers depend on the order of merges."""
        return sorted(self.sessions(trial), key=lambda session: session.started_at)

    def _sessions(self, where: str, *values: object) -> list[Session]:
        return [Session(**row) for row in self._db.execute(f"SELECT * FROM sessions WHERE {where} ORDER BY id", values)]

    def save(self, record: Record, frame: bytes | None = None) -> int | None:
        """Add or update a scene and return its id. A session that is over takes no new ones."""
        values = (record.ratable, record.flagged, record.holding, record.model_dump_json(exclude={"id"}))
        if record.id is not None:
            self._db.execute(
                "UPDATE scenes SET ratable = ?, flagged = ?, holding = ?, record = ? WHERE id = ?", (*values, record.id)
            )
            return record.id
        path = self.frame_path(record)
        try:
            # The frame is written under the lock, so that it cannot arrive just after `forget` has emptied its folder.
            with self.transaction():
                if not self._sessions("id = ? AND stopped_at IS NULL", record.session_id):
                    return None
                if path and frame is not None:
                    write_atomically(path, frame)
                return self._db.execute(
                    "INSERT INTO scenes (ratable, flagged, holding, record, session_id) VALUES (?, ?, ?, ?, ?)",
                    (*values, record.session_id),
                ).lastrowid
        except sqlite3.Error:
            if path:
                path.unlink(missing_ok=True)
            raise

    def erase(self, record: Record) -> None:
        if path := self.frame_path(record):
            path.unlink(missing_ok=True)
        self._db.execute("DELETE FROM scenes WHERE id = ?", (record.id,))
        self._empty_log()

    def frame_path(self, record: Record) -> Path | None:
        return self._frames(record.session_id) / record.frame if record.frame else None

    def _frames(self, session_id: int) -> Path:
        return self._frames_folder / str(session_id)

    def stray_frames(self) -> list[Path]:
        """Folders of frames whose session is not in the database, so that nothing says whose they are."""
        known = {self._frames(session.id) for session in self.sessions()}
        return sorted({path.parent for path in self._frames_folder.glob("*/*")} - known)

    def entry(self, scene_id: int) -> Entry | None:
        return next(self._entries("id = ?", scene_id), None)

    def entries(self, trial: str) -> Iterator[Entry]:
        ids = json.dumps([session.id for session in self.sessions(trial)])
        order = "(SELECT started_at FROM sessions WHERE sessions.id = session_id), session_id, id"
        return self._entries(f"session_id IN (SELECT value FROM json_each(?)) ORDER BY {order}", ids)

    def newest(self, session_id: int, count: int, skip: int = 0, show: str = "all") -> list[Entry]:
        where = f"session_id = ? AND {FILTERS[show]} ORDER BY id DESC LIMIT ? OFFSET ?"
        return list(self._entries(where, session_id, count, skip))

    def count_newer(self, entry: Entry) -> int:
        newer = (entry.session.id, entry.record.id)
        return self._db.execute("SELECT count(*) FROM scenes WHERE session_id = ? AND id > ?", newer).fetchone()[0]

    def next_to_rate(self, session_id: int) -> Entry | None:
        """The scene whose speech is waiting, or else the oldest."""
        where = f"SELECT id FROM {SCENES} WHERE session_id = ? AND {FILTERS['unrated']}"
        return next(self._entries(f"id = ({where} ORDER BY holding * id DESC, id LIMIT 1)", session_id), None)

    def newest_ratable(self, session_id: int) -> Entry | None:
        return next(self._entries("session_id = ? AND ratable ORDER BY id DESC LIMIT 1", session_id), None)

    def _entries(self, where: str, *values: object) -> Iterator[Entry]:
        sessions = {session.id: session for session in self.sessions()}
        for row in self._db.execute(f"SELECT id, record, rating FROM {SCENES} WHERE {where}", values):
            record = Record.model_validate_json(row["record"])
            record.id = row["id"]
            if session := sessions.get(record.session_id):
                yield Entry(session, record, Rating.model_validate_json(row["rating"]) if row["rating"] else None)

    def counts(self, session_id: int) -> dict[str, Any]:
        """How many scenes each filter shows."""
        sums = ", ".join(f"count(*) FILTER (WHERE {where}) AS '{name}'" for name, where in FILTERS.items())
        return dict(self._db.execute(f"SELECT {sums} FROM {SCENES} WHERE session_id = ?", (session_id,)).fetchone())

    def note_export(self, trial: str, path: Path) -> None:
        self._db.execute(
            "INSERT INTO exports SELECT id, ?, ? FROM sessions WHERE trial = ?",
            (now(), str(path.resolve()), trial.strip()),
        )

    def drop_export(self, path: Path) -> None:
        self._db.execute("DELETE FROM exports WHERE path = ?", (str(path.resolve()),))

    def exports(self, participant: str) -> list[tuple[str, str]]:
        """The path and latest time of each export or report that holds this participant's data."""
        rows = self._db.execute(
            "SELECT path, max(made_at) FROM exports JOIN sessions ON id = session_id WHERE participant = ?"
            " GROUP BY path ORDER BY 2",
            (participant.strip(),),
        )
        return [(path, made_at) for path, made_at in rows]

    def sessions_of(self, participant: str) -> list[Session]:
        return self._sessions("participant = ?", participant.strip())

    def forget(self, participant: str) -> None:
        """Erase a participant. If this is interrupted, running it again finishes the job."""
        with self.transaction():
            self._mark_forgotten(participant.strip())
            for session in self.sessions_of(participant):
                if self._frames(session.id).exists():
                    shutil.rmtree(self._frames(session.id))
                self._db.execute("DELETE FROM sessions WHERE id = ?", (session.id,))
            self._db.execute("DELETE FROM enrolments WHERE participant = ?", (participant.strip(),))
        Owner("participant", participant.strip()).erase()
        if not self._scrub():
            raise FirstsightError(
                f"Another program is reading {database_path()}, so SQLite's log still holds the erased rows. "
                "Close it and run this command again."
            )

    def _mark_forgotten(self, participant: str) -> None:
        """Even one who is not here, since another companion may have them."""
        uids = [session.uid for session in self.sessions_of(participant)]
        known = self._db.execute("SELECT sealed_code FROM forgotten WHERE sealed_code IS NOT NULL").fetchall()
        if uids or not any(marks.is_seal_of(participant, sealed) for (sealed,) in known):
            sealed = marks.seal(participant)
            rows = [(uid, sealed) for uid in uids or [secrets.token_hex(16)]]
            self._db.executemany("REPLACE INTO forgotten VALUES (?, ?)", rows)

    def _scrub(self) -> bool:
        # secure_delete zeroes what is deleted, but not the copies left inside pages that were split earlier.
        self._db.execute("VACUUM")
        return self._empty_log()

    def _empty_log(self) -> bool:
        return not self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
