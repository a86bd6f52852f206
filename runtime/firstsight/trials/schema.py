"""The tables of trials.sqlite. A new file and an old one go through the same steps, so they end up alike.

After a rollback, an older release uses the same file. So a step may only add, in a way that its SQL still runs on:
tables, or columns with a default. 0.2.0 inserts into ratings, exports, enrolments and questionnaires by position.
What must hold whichever release writes is done by triggers.
"""

import platform
import re
import secrets
import sqlite3

from firstsight.trials.marks import digest

OLD = "old-"  # begins the uid of a session that was recorded before there were any. Its number follows

# Ids are never reused, so an old sheet of ratings cannot land on somebody else's scenes.
_SCENES = """
CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    trial TEXT NOT NULL COLLATE NOCASE, participant TEXT NOT NULL COLLATE NOCASE, device TEXT NOT NULL,
    frames INTEGER NOT NULL, text INTEGER NOT NULL, hold INTEGER NOT NULL, paused INTEGER NOT NULL DEFAULT 0,
    started_at TEXT NOT NULL, announced_at TEXT, stopped_at TEXT, stop_reason TEXT
);
CREATE UNIQUE INDEX one_open_session ON sessions (device) WHERE stopped_at IS NULL;
CREATE TABLE scenes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    ratable INTEGER NOT NULL, flagged INTEGER NOT NULL, holding INTEGER NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX scenes_of_session ON scenes (session_id, id, ratable, flagged, holding);
CREATE TABLE ratings (
    scene_id INTEGER PRIMARY KEY REFERENCES scenes ON DELETE CASCADE,
    rated_at TEXT NOT NULL, rating TEXT NOT NULL
);
CREATE TABLE exports (
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    made_at TEXT NOT NULL, path TEXT NOT NULL
);
"""

_TASKS = """
CREATE TABLE enrolments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    trial TEXT NOT NULL COLLATE NOCASE, participant TEXT NOT NULL COLLATE NOCASE,
    place INTEGER NOT NULL, plan TEXT NOT NULL,
    UNIQUE (trial, participant), UNIQUE (trial, place)
);
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    enrolment_id INTEGER NOT NULL REFERENCES enrolments ON DELETE CASCADE,
    condition TEXT NOT NULL, task TEXT NOT NULL,
    running INTEGER NOT NULL DEFAULT 0, started_at TEXT, started_s REAL,
    counted_presses INTEGER, uncounted INTEGER NOT NULL DEFAULT 0,
    result TEXT NOT NULL DEFAULT '{}',
    UNIQUE (enrolment_id, condition, task)
);
CREATE TABLE questionnaires (
    enrolment_id INTEGER NOT NULL REFERENCES enrolments ON DELETE CASCADE,
    condition TEXT NOT NULL, questionnaire TEXT NOT NULL,
    PRIMARY KEY (enrolment_id, condition)
);
ALTER TABLE sessions ADD COLUMN enrolment_id INTEGER;
ALTER TABLE sessions ADD COLUMN connected INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN attempt_id INTEGER;
"""

_RANDOM = "lower(hex(randomblob(16)))"
_RATING_EDITED = f"INSERT INTO edits (scene_id, edit) VALUES (new.scene_id, {_RANDOM})"
_STEP_EDITED = "INSERT INTO edits (enrolment_id, condition, task, edit) VALUES"

# A uid is the same on every companion. An older row's is worked out from the row, so that every copy of it agrees.
# `edits` has a row for each change to a rating, an attempt or a questionnaire (whose task is ''): of two copies, the
# newer has all the edits of the older, whatever the clocks said.
_FLEET = f"""
ALTER TABLE sessions ADD COLUMN choices TEXT NOT NULL DEFAULT '{{}}';
ALTER TABLE sessions ADD COLUMN uid TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN companion TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN merged INTEGER NOT NULL DEFAULT 0;
ALTER TABLE scenes ADD COLUMN uid TEXT NOT NULL DEFAULT '';
CREATE TABLE companion (name TEXT NOT NULL);
CREATE TABLE forgotten (uid TEXT PRIMARY KEY, sealed_code TEXT) WITHOUT ROWID;
CREATE TABLE edits (
    scene_id INTEGER REFERENCES scenes ON DELETE CASCADE,
    enrolment_id INTEGER REFERENCES enrolments ON DELETE CASCADE, condition TEXT, task TEXT,
    edit TEXT NOT NULL
);
CREATE INDEX edits_of_scene ON edits (scene_id);
CREATE INDEX edits_of_step ON edits (enrolment_id, condition, task);
CREATE TABLE chores (
    kind TEXT NOT NULL, target TEXT NOT NULL, staged TEXT, session_id INTEGER REFERENCES sessions ON DELETE CASCADE
);

INSERT INTO companion VALUES (new_name());
UPDATE sessions SET companion = (SELECT name FROM companion),
    uid = '{OLD}' || id || '-' || digest(trial, participant, device, started_at);
UPDATE scenes SET uid = digest(id, (SELECT uid FROM sessions WHERE sessions.id = session_id),
    CASE WHEN json_valid(record) THEN json_extract(record, '$.at') END);
INSERT INTO edits (scene_id, edit) SELECT scene_id, digest(rated_at, rating) FROM ratings;
INSERT INTO edits SELECT NULL, enrolment_id, condition, task,
    digest(running, started_at, counted_presses, uncounted, result) FROM attempts;
INSERT INTO edits SELECT NULL, enrolment_id, condition, '', digest(questionnaire) FROM questionnaires;

CREATE TRIGGER session_added AFTER INSERT ON sessions WHEN new.uid = '' BEGIN
    UPDATE sessions SET uid = {_RANDOM}, companion = (SELECT name FROM companion) WHERE id = new.id;
END;
CREATE TRIGGER scene_added AFTER INSERT ON scenes WHEN new.uid = '' BEGIN
    UPDATE scenes SET uid = {_RANDOM} WHERE id = new.id;
END;
CREATE TRIGGER session_forgotten AFTER DELETE ON sessions BEGIN
    INSERT OR IGNORE INTO forgotten (uid) VALUES (old.uid);
END;
CREATE TRIGGER scene_erased AFTER DELETE ON scenes WHEN old.session_id IN (SELECT id FROM sessions) BEGIN
    INSERT OR IGNORE INTO forgotten (uid) VALUES (old.uid);
END;
CREATE TRIGGER rated AFTER INSERT ON ratings BEGIN {_RATING_EDITED}; END;
CREATE TRIGGER answered AFTER INSERT ON questionnaires BEGIN
    {_STEP_EDITED} (new.enrolment_id, new.condition, '', {_RANDOM});
END;
CREATE TRIGGER attempt_added AFTER INSERT ON attempts BEGIN
    {_STEP_EDITED} (new.enrolment_id, new.condition, new.task, {_RANDOM});
END;
CREATE TRIGGER attempt_changed AFTER UPDATE ON attempts BEGIN
    {_STEP_EDITED} (new.enrolment_id, new.condition, new.task, {_RANDOM});
END;
CREATE TRIGGER attempt_discarded AFTER DELETE ON attempts WHEN old.enrolment_id IN (SELECT id FROM enrolments) BEGIN
    {_STEP_EDITED} (old.enrolment_id, old.condition, old.task, {_RANDOM});
END;
"""

# A row of `changes` is one that a person made, with the values before and after. `idle_presses` is null if unknown.
_CHANGES = f"""
CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    scene_id INTEGER REFERENCES scenes ON DELETE CASCADE,
    enrolment_id INTEGER REFERENCES enrolments ON DELETE CASCADE, condition TEXT, task TEXT,
    change TEXT NOT NULL
);
CREATE INDEX changes_of_scene ON changes (scene_id);
CREATE INDEX changes_of_step ON changes (enrolment_id, condition, task);
ALTER TABLE attempts ADD COLUMN resumed_at TEXT;
ALTER TABLE sessions ADD COLUMN idle_presses INTEGER;

CREATE TRIGGER unrated AFTER DELETE ON ratings WHEN old.scene_id IN (SELECT id FROM scenes) BEGIN
    INSERT INTO edits (scene_id, edit) VALUES (old.scene_id, {_RANDOM});
END;
CREATE TRIGGER unanswered AFTER DELETE ON questionnaires WHEN old.enrolment_id IN (SELECT id FROM enrolments) BEGIN
    {_STEP_EDITED} (old.enrolment_id, old.condition, '', {_RANDOM});
END;
"""

_STEPS = (_SCENES, _TASKS, _FLEET, _CHANGES)
VERSION = len(_STEPS)
FLEET_VERSION = _STEPS.index(_FLEET) + 1


def version_of(db: sqlite3.Connection) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]


def built_version(db: sqlite3.Connection) -> int:
    """A rollback lowers the version and keeps the tables. See deploy/releases/stores/trials.py."""
    noted = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'built'").fetchall()
    return max(version_of(db), db.execute("SELECT coalesce(max(version), 0) FROM built").fetchone()[0] if noted else 0)


def upgrade(db: sqlite3.Connection) -> None:
    """Call this inside a transaction, so that a kill leaves the old version whole."""
    db.create_function("digest", -1, digest)
    db.create_function("new_name", 0, _new_name)
    for step in _STEPS[built_version(db) :]:
        statement = ""
        for part in step.split(";"):  # executescript would commit
            statement += f"{part};"
            if sqlite3.complete_statement(statement):
                db.execute(statement)
                statement = ""
    db.execute(f"PRAGMA user_version = {VERSION}")


def companion_name(words: str, tag: str) -> str:
    """The tag tells apart companions that were set up from one image."""
    plain = re.sub(r"\W+", "-", words)[:40].strip("-")
    return f"{plain or 'companion'}-{tag[-6:]}"


def _new_name() -> str:
    return companion_name(platform.node().partition(".")[0], secrets.token_hex(3))
