"""The tables of trials.sqlite. A new file and an old one go through the same steps, so they end up alike."""

import sqlite3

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

_CHOICES = "ALTER TABLE sessions ADD COLUMN choices TEXT NOT NULL DEFAULT '{}'"
_STEPS = (_SCENES, _TASKS, _CHOICES)
VERSION = len(_STEPS)


def version_of(db: sqlite3.Connection) -> int:
    return db.execute("PRAGMA user_version").fetchone()[0]


def upgrade(db: sqlite3.Connection) -> None:
    """Call this inside a transaction, so that a kill leaves the old version whole."""
    for step in _STEPS[version_of(db) :]:
        for statement in step.split(";"):  # executescript would commit
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {VERSION}")
