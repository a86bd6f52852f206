"""Another companion's trials, read from a copy. SQLite never opens the original, since even a reader writes to it."""

import json
import re
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from firstsight.errors import FirstsightError
from firstsight.meaning.events import Mode
from firstsight.trials import schema
from firstsight.trials.changes import Change
from firstsight.trials.records import CUT_OFF, Rating, Record, Session, known_time, one_line
from firstsight.trials.store import checked_code, checked_name, database_path
from firstsight.trials.tasks.ledger import Ledger
from firstsight.trials.tasks.progress import Progress
from firstsight.trials.tasks.results import SUS_STATEMENTS

MAX_FRAME_MB = 100
MAX_PLACE = 10**12
_PARTS = ("", "-wal", "-journal")  # -shm is only an index of -wal, and is made afresh


@dataclass(frozen=True)
class SourceScene:
    id: int
    uid: str
    fields: dict[str, Any]  # the record as it was written, with whatever this release does not know of
    ratable: bool
    picture: Path | None  # None too if it was not copied


class Source:
    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.db, self._folder = db, path.parent
        self.is_old = schema.built_version(db) < schema.FLEET_VERSION  # so it has no name, and no marks
        _make_current(db)
        self.name: str = db.execute("SELECT name FROM companion").fetchall()[0][0]
        self.sessions = [_checked(Session(**row)) for row in db.execute("SELECT * FROM sessions ORDER BY id")]
        self.last_id = int(
            db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'sessions'").fetchone()[0]
        )
        self.forgotten: dict[str, str | None] = {
            _token(uid): sealed and _token(sealed) for uid, sealed in db.execute("SELECT * FROM forgotten")
        }
        self.enrolments = {s.enrolment_id: _progress(db, s) for s in self.sessions if s.enrolment_id is not None}
        self.scenes: defaultdict[int, list[SourceScene]] = defaultdict(list)
        for row in db.execute("SELECT * FROM scenes ORDER BY id"):
            self.scenes[row["session_id"]].append(self._scene(row))
        for rated_at, rating in db.execute("SELECT rated_at, rating FROM ratings"):
            known_time(rated_at), Rating.model_validate_json(rating)
        for (text,) in db.execute("SELECT change FROM changes"):
            change = Change.model_validate_json(text)
            _token(change.uid), known_time(change.at), change.differences
        for (edit,) in db.execute("SELECT edit FROM edits"):
            _token(edit)
        uids = [each.uid for each in self.sessions] + [each.uid for own in self.scenes.values() for each in own]
        _require(len(set(uids)) == len(uids), "two of its rows have one id")

    def stray_pictures(self) -> int:
        known = {scene.picture for own in self.scenes.values() for scene in own}
        return sum(path not in known for path in self._folder.glob("frames/*/[!.]*.jpg"))

    def _scene(self, row: sqlite3.Row) -> SourceScene:
        fields = json.loads(row["record"])
        if fields.get("later_mode") in get_args(Mode):  # it was copied after a rollback
            fields["mode"] = fields.pop("later_mode")
        record = Record.model_validate(fields)
        known_time(record.at)
        json.dumps(fields, allow_nan=False, ensure_ascii=False).encode()  # SQLite could not read it back
        fields |= {"holding": False, "outcome": record.outcome or CUT_OFF}  # it may have been copied in mid-speech
        picture = self._picture(int(row["session_id"]), record.frame) if record.frame else None
        return SourceScene(row["id"], _token(row["uid"]), fields, record.ratable, picture)

    def _picture(self, session_id: int, name: str) -> Path | None:
        _require(re.fullmatch(r"[\w-]{1,64}\.jpg", name, re.ASCII), "a picture's name is not a plain file name")
        path = self._folder / "frames" / str(session_id) / name
        if not _is_own_file(path):
            return None
        _require(path.stat().st_size <= MAX_FRAME_MB * 2**20, f"{path} is over the limit of {MAX_FRAME_MB} MB")
        return path


@contextmanager
def open_source(given: Path, scratch: Path) -> Iterator[Source]:
    path = _find(given)
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
        try:
            _copy(path, scratch / "source.sqlite", db)
            source = Source(path, db)
        except (FirstsightError, sqlite3.Error) as error:
            cause = one_line(str(error)).rstrip(".")
            raise FirstsightError(f"Cannot merge {path}: {cause}. Nothing was merged.") from error
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError) as error:
            # Its own words might quote a participant's.
            raise FirstsightError(
                f"Cannot merge {path}: a record in it is damaged, or is of a later release. Nothing was merged."
            ) from error
        yield source


def _find(given: Path) -> Path:
    name = database_path().name
    places = [given / "trials" / name, given / name] if given.is_dir() else [given]
    path = next((place.parent.resolve() / place.name for place in places if place.exists()), None)
    if path is None:
        hint = "An export cannot be merged. " if (given / "scenes.csv").exists() else ""
        raise FirstsightError(f"{given} has no {name}. {hint}Give a companion's Firstsight folder, or trials in it.")
    if path.samefile(database_path()):
        raise FirstsightError(f"{given} holds this computer's own trials. Give another companion's.")
    return path


def _copy(path: Path, copy: Path, db: sqlite3.Connection) -> None:
    def stamps() -> dict[str, tuple[int, int]]:
        found = {part: Path(f"{path}{part}").stat() for part in _PARTS if _is_own_file(Path(f"{path}{part}"))}
        return {part: (stat.st_size, stat.st_mtime_ns) for part, stat in found.items()}

    try:
        for part in (before := stamps()):
            shutil.copyfile(f"{path}{part}", f"{copy}{part}")
        _require(stamps() == before, "it changed while it was read. Try again")
        with closing(sqlite3.connect(copy)) as file:
            file.backup(db)
    finally:  # it may hold people who were forgotten here
        for part in (*_PARTS, "-shm"):
            Path(f"{copy}{part}").unlink(missing_ok=True)


def _is_own_file(path: Path) -> bool:
    """False if there is nothing there."""
    _require(not any(each.is_symlink() for each in (path, *path.parents[:2])), f"{path} is reached by a link")
    _require(path.is_file() or not path.exists(), f"{path} is not a plain file")
    return path.exists()


def _make_current(db: sqlite3.Connection) -> None:
    db.row_factory = sqlite3.Row
    db.execute("PRAGMA trusted_schema = OFF")
    for kind, name in db.execute("SELECT type, name FROM sqlite_master WHERE type IN ('view', 'trigger')").fetchall():
        quoted = name.replace('"', '""')
        db.execute(f'DROP {kind} IF EXISTS "{quoted}"')  # none of its own SQL is run
    version = schema.version_of(db)
    _require(version > 0, "it holds no trials. If it has a -wal file beside it on the companion, copy that too")
    _require(version <= schema.VERSION, f"it has schema version {version}. Upgrade Firstsight to open it")
    is_whole = db.execute("PRAGMA integrity_check(1)").fetchone()[0] == "ok"
    _require(is_whole and not db.execute("PRAGMA foreign_key_check").fetchall(), "it is damaged. Copy it again")
    schema.upgrade(db)


def _checked(session: Session) -> Session:
    _token(session.uid)
    names = (checked_name(session.trial), checked_code(session.participant))
    _require(names == (session.trial, session.participant), "a name has spaces around it")
    checked_name(session.companion, "A companion's name")
    _require(f"{session.device}{session.stop_reason}".isprintable(), "a session holds control characters")
    _require(session.started_at, "a session has no start")
    for at in (session.started_at, session.announced_at, session.stopped_at):
        known_time(at)
    return session


def _progress(db: sqlite3.Connection, session: Session) -> Progress:
    try:
        progress = Ledger(db).progress(session.enrolment_id)
    except ZeroDivisionError:
        progress = None
    if progress is None or progress.participant.lower() != session.participant.lower():
        raise FirstsightError("a session's tasks are missing")
    _require(0 <= progress.place < MAX_PLACE, "a participant has no place in the order")
    for step in progress.steps:
        known_time(step.attempt.started_at if step.attempt else None)
        answers = step.questionnaire.answers if step.questionnaire else []
        _require(len(answers) in (0, len(SUS_STATEMENTS)), "a questionnaire is cut short")
    return progress


def _token(text: str) -> str:
    _require(re.fullmatch(rf"({schema.OLD}\d{{1,18}}-)?[0-9a-f-]{{1,80}}", text, re.ASCII), "an id is malformed")
    return text


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise FirstsightError(otherwise)
