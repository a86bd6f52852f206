import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstsight.trials.records import STILL_OPEN, Rating
from firstsight.trials.tasks.plan import Task
from firstsight.trials.tasks.results import Questionnaire
from tests.trials.fleet import Companion
from tests.trials.scenes import JPEG, PLAN, add_scene, notices, on_disk, play, report_tables, sheet, start

RELEASED = Path(__file__).parents[1] / "released"
NOTHING_NEW = "New sessions: 0. New or changed scenes: 0. Pictures: 0. Ratings: 0. Results: 0."


@pytest.fixture
def laptop(home):
    return Companion(home)


@pytest.fixture
def a(tmp_path):
    return Companion(tmp_path / "a")


@pytest.fixture
def b(tmp_path):
    return Companion(tmp_path / "b")


def sql(companion, script):
    with closing(sqlite3.connect(companion.home / "trials/trials.sqlite")) as db:
        db.executescript(f"PRAGMA foreign_keys = ON; {script}")


def rate(companion, word, *labels):
    scene_id = companion.scene_id(word)
    with companion.store() as store:
        store.rankings.save(scene_id, Rating(labels=list(labels)))


def export(companion, folder, name="pilot"):
    companion.trial("export", name, folder)
    return folder


@pytest.mark.parametrize("part", ["", "trials", "trials/trials.sqlite"])
def test_companions_whose_numbers_collide_are_merged_once_and_left_as_they_were(laptop, a, b, tmp_path, part):
    a.record("P01", "dog", "cat", rated=["dog"])
    b.record("P02", "cup")
    before = a.files()
    assert "sessions: 1. New or changed scenes: 2. Pictures: 2. Ratings: 2." in laptop.merge(
        a.home / part, "--as", "red"
    )
    laptop.merge(b, "--as", "blue")
    assert NOTHING_NEW in laptop.merge(a) and a.files() == before
    assert laptop.scenes() == {"dog": ("P01", ["dog"]), "cat": ("P01", ["dog"]), "cup": ("P02", None)}
    a.record("P03", "bus")
    laptop.merge(a)
    out = export(laptop, tmp_path / "out")
    assert [row["companion"] for row in sheet(out / "scenes.csv")] == ["red", "red", "blue", "red"]
    assert [row["companion"] for row in sheet(out / "sessions.csv")] == ["red", "blue", "red"]
    assert "P02 on glasses of blue" in laptop.trial("list")
    assert "already called red" in laptop.merge(b, "--as", "red", status=1)


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_released_companion_exports_the_same_once_merged_and_is_known_after_its_upgrade(laptop, a, tmp_path, release):
    shutil.copytree(RELEASED / release, a.home)
    before = a.files()
    laptop.merge(a)
    assert a.files() == before
    with a.store() as store:
        name = store.sessions()[0].trial
    assert NOTHING_NEW in laptop.merge(a) and NOTHING_NEW in a.merge(laptop)
    ours, theirs = export(laptop, tmp_path / "ours", name), export(a, tmp_path / "theirs", name)
    assert sheet(ours / "scenes.csv")[0]["companion"].startswith("a-")
    for path in [*theirs.glob("images/*"), *theirs.glob("*.csv")]:
        copy = ours / path.relative_to(theirs)
        if path.suffix == ".jpg":
            assert copy.read_bytes() == path.read_bytes()
        elif path.name != "sessions.csv":
            assert [row | {"companion": ""} for row in sheet(copy)] == [row | {"companion": ""} for row in sheet(path)]


def test_a_copy_made_in_mid_task_is_completed_by_a_later_one(laptop, a, tmp_path):
    stick = Companion(tmp_path / "stick")
    with a.store() as store:
        session = store.start("pilot", "P01", "glasses", frames=True, plan=PLAN)
        progress = store.tasks.progress(session.enrolment_id)
        store.tasks.start(progress, progress.steps[0])
        attempt_id = store.tasks.progress(progress.id).running_id
        scene_id = add_scene(store, session, attempt_id=attempt_id, outcome=None, at="1970-01-01T00:02:00.000+00:00")
        subprocess.run(["cp", "-r", a.home, stick.home], check=True)
        assert (stick.home / "trials/trials.sqlite-wal").stat().st_size
        before = stick.files()
        laptop.record("P02", "cup", plan=PLAN)
        laptop.mark("P02", outcome="failure")
        assert "P01 was still being recorded" in laptop.merge(stick) and stick.files() == before
        assert STILL_OPEN in laptop.trial("list")
        a.merge(laptop)
        assert store.session(session.id) == session and store.tasks.progress(progress.id).running_id == attempt_id
        store.save(store.entry(scene_id).record.model_copy(update={"outcome": "finished", "flagged": True}))
        store.tasks.count_presses(attempt_id, 3)
        store.tasks.end(progress, store.tasks.progress(progress.id).steps[0])
        store.tasks.save_questionnaire(progress, progress.steps[2], Questionnaire(answers=[3] * 10, source="csv"))
        store.stop(session.id)
    assert "both sides" not in laptop.merge(a)
    assert NOTHING_NEW in laptop.merge(stick) and STILL_OPEN not in laptop.trial("list")
    out = export(laptop, tmp_path / "out")
    row = sheet(out / "scenes.csv")[0]
    assert [row[name] for name in ("time_utc", "outcome", "flagged", "task")] == ["", "finished", "yes", "Soup"]
    assert next(row["presses"] for row in sheet(out / "results.csv") if row["participant"] == "P01") == "3"
    assert [row["participant"] for row in sheet(out / "usability.csv") if row["score"]] == ["P01"]


def test_a_recording_here_goes_on_through_a_merge_of_a_device_of_the_same_name(laptop, a, store, recorder):
    with a.store() as theirs:
        theirs.start("pilot", "P02", "glasses")
    session = start(store, recorder)
    era = recorder.era("glasses")
    laptop.merge(a)
    take = play(recorder)
    recorder.__exit__()
    assert store.entry(take.record.id).session.id == session.id
    assert recorder.era("glasses") == era and notices(recorder) == []


def test_pictures_that_a_copy_lacked_or_cut_short_come_with_the_next(laptop, a, tmp_path):
    a.record("P01", "dog", "cat")
    first, second = shutil.copytree(a.home, tmp_path / "stick").glob("trials/frames/1/*")
    first.unlink()
    second.write_bytes(JPEG[:100])
    assert "missing there: 1" in laptop.merge(tmp_path / "stick")
    laptop.merge(a)
    laptop.merge(tmp_path / "stick")
    assert [path.read_bytes() for path in laptop.home.rglob("*.jpg")] == [JPEG, JPEG]


def test_a_code_that_each_side_started_needs_the_researchers_word_once(laptop, a, b):
    laptop.record("P01", "bus")
    a.record("p01", "dog")
    b.record("P01", "cat")
    assert "p01 was started on each side" in laptop.merge(a, status=1) and len(laptop.scenes()) == 1
    laptop.merge(a, "--same", "P01")
    assert "was started on each side" in laptop.merge(b, "--other", "P01", status=1)
    laptop.merge(b, "--other", "P01=P11")
    a.record("P01", "cup")
    b.record("P01", "car")
    laptop.merge(a)
    laptop.merge(b)
    codes = {word: code for word, (code, _) in laptop.scenes().items()}
    assert codes == {"bus": "P01", "dog": "P01", "cup": "P01", "cat": "P11", "car": "P11"}
    b.trial("forget", "P01", "--yes")
    assert "Erased P11" in laptop.merge(b) and set(laptop.scenes()) == {"bus", "dog", "cup"}


def test_one_person_there_who_is_two_here_is_left_out(laptop, a, b):
    a.record("P01", "dog")
    b.record("P01", "cat")
    laptop.merge(a)
    laptop.merge(b, "--other", "P01=P11")
    a.merge(b, "--same", "P01")
    a.record("P01", "cup")
    assert "several here: P01, P11" in laptop.merge(a) and set(laptop.scenes()) == {"dog", "cat"}


@pytest.mark.parametrize("plan", [None, PLAN.model_copy(update={"tasks": [Task(name="Pills")]})])
def test_trials_of_one_name_and_two_designs_are_not_mixed(laptop, a, plan):
    laptop.record("P01", "dog", plan=PLAN)
    a.record("P03", "cup", name="street")
    a.record("P02", "cat", plan=plan)
    assert "cannot be mixed. Nothing was merged" in laptop.merge(a, status=1) and set(laptop.scenes()) == {"dog"}
    assert "There are: street, pilot" in laptop.merge(a, "--trial", "pilto", status=1)
    laptop.merge(a, "--trial", "pilot", "--into", "second")
    assert set(laptop.scenes()) == {"dog", "cat"}
    a.record("P04", "bus")
    laptop.merge(a)
    with laptop.store() as store:
        assert [each.participant for each in store.sessions("second")] == ["P02", "P04"]


def test_changes_on_both_sides_are_reported_until_they_are_settled(laptop, a, tmp_path):
    a.record("P01", "dog", plan=PLAN)
    a.mark("P01", outcome="success")
    laptop.merge(a)
    rate(a, "dog", "cat")
    rate(laptop, "dog", "puppy")
    a.mark("P01", trust=4)
    laptop.mark("P01", helped=True)
    a.mark("P01", 2, outcome="success")
    laptop.mark("P01", 2, outcome="failure")
    assert "Fast, Soup was changed on both sides, and is now: outcome success, helped True, trust 4." in laptop.merge(a)
    again = laptop.merge(a)
    assert "P01, scene 1. Here: puppy. There: cat." in again
    assert "Fast, Date. Here: outcome failure. There: outcome success." in again
    laptop.merge(a, "--prefer", "ours")
    assert "both sides" not in laptop.merge(a) + a.merge(laptop)
    assert a.scenes() == laptop.scenes() == {"dog": ("P01", ["puppy"])}
    assert sheet(export(a, tmp_path / "a-out") / "results.csv") == sheet(
        export(laptop, tmp_path / "out") / "results.csv"
    )


def test_a_discarded_attempt_and_a_withdrawn_capture_do_not_come_back(laptop, a, tmp_path):
    a.record("P01", "zebra", "dog", plan=PLAN)
    a.mark("P01", outcome="failure")
    laptop.merge(older := shutil.copytree(a.home, tmp_path / "older"))
    with a.store() as store:
        store.erase(store.entry(1).record)
        [progress] = store.tasks.everyone("pilot")
        store.tasks.discard(progress, progress.steps[0])
    laptop.merge(a)
    laptop.merge(older)
    assert set(laptop.scenes()) == {"dog"} and b"zebra" not in on_disk(laptop.home)
    assert "Steps done: 0 of 6" in laptop.trial("list")


def test_someone_forgotten_here_does_not_come_back_and_goes_there_too(laptop, a, b):
    a.record("LEAVER", "zebra")
    laptop.merge(a, "--as", "red")
    assert "still on red" in laptop.trial("forget", "leaver", "--yes")
    a.record("LEAVER", "giraffe")
    assert "Left out LEAVER" in laptop.merge(a)
    b.record("leaver", "elephant")
    assert "forgotten here" in laptop.merge(b, status=1)
    laptop.merge(b, "--same", "leaver")
    a.merge(laptop)
    b.merge(laptop)
    for each in (laptop, a, b):
        stored = on_disk(each.home).lower()
        assert not each.scenes() and not any(word in stored for word in (b"leaver", b"zebra", b"giraffe", b"elephant"))


def test_someone_forgotten_there_goes_here_and_their_code_can_be_used_again(laptop, a, tmp_path):
    a.record("P01", "zebra", rated=["unicorn"], plan=PLAN)
    a.mark("P01", note="private")
    laptop.merge(older := shutil.copytree(a.home, tmp_path / "older"))
    out = export(laptop, tmp_path / "out")
    a.trial("forget", "P01", "--yes")
    a.record("P01", "dog", plan=PLAN)
    output = laptop.merge(a)
    assert "Erased P01" in output and str(out) in output
    laptop.merge(older)
    assert laptop.scenes() == {"dog": ("P01", None)}
    assert not any(word in on_disk(laptop.home) for word in (b"zebra", b"unicorn", b"private"))


@pytest.mark.parametrize(("word", "left"), [("--same", set()), ("--other", {"dog"})])
@pytest.mark.parametrize("forgotten_there", [True, False])
def test_a_forgotten_code_that_shares_no_session_is_asked_about(laptop, a, word, left, forgotten_there):
    forgetter, keeper = (a, laptop) if forgotten_there else (laptop, a)
    forgetter.trial("forget", "P01", "--yes", status=1)
    keeper.record("P01", "dog")
    assert "was forgotten" in laptop.merge(a, status=1)
    laptop.merge(a, word, "P01")
    assert NOTHING_NEW in laptop.merge(a) and set(laptop.scenes()) == left


@pytest.mark.parametrize("alone", [True, False])
def test_someone_whom_release_0_2_0_forgets_goes_or_is_warned_of(laptop, a, alone):
    shutil.copytree(RELEASED / "0.2.0", a.home)
    if not alone:
        sql(
            a,
            "INSERT INTO sessions (trial, participant, device, frames, text, hold, started_at)"
            " VALUES ('street', 'P02', 'other', 0, 0, 0, '1970-01-01T00:01:00.000+00:00')",
        )
    laptop.merge(a)
    sql(a, "DELETE FROM sessions WHERE participant = 'P01'; DELETE FROM enrolments")
    assert ("forget them here too" if alone else "Erased P01") in laptop.merge(a)
    assert ("P01" in laptop.trial("list")) == alone


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE scenes SET record = json_set(record, '$.frame', '../../../pairings.json')", "not a plain file name"),
        ("UPDATE scenes SET uid = '../x'", "an id is malformed"),
        ("UPDATE scenes SET record = '[1'", "a record in it is damaged"),
        ("UPDATE sessions SET started_at = 'noon'", "a record in it is damaged"),
        ("UPDATE sessions SET trial = '../up'", "A trial's name has"),
        ("UPDATE sessions SET device = char(27)", "control characters"),
        ("""UPDATE enrolments SET plan = '{"tasks": [], "conditions": []}'""", "tasks are missing"),
        ("DROP TABLE ratings; CREATE VIEW ratings AS SELECT 1", "no such table"),
        ("PRAGMA user_version = 99", "schema version 99. Upgrade"),
        (lambda db, picture: db.write_bytes(db.read_bytes()[:9000]), "malformed"),
        (lambda db, picture: db.write_bytes(JPEG), "not a database"),
        (lambda db, picture: db.write_bytes(b""), "holds no trials"),
        (lambda db, picture: db.unlink(), "has no trials.sqlite"),
        (lambda db, picture: (picture.unlink(), picture.symlink_to(db)), "reached by a link"),
        (lambda db, picture: (picture.unlink(), os.mkfifo(picture)), "not a plain file"),
    ],
)
def test_a_damaged_source_is_refused_and_changes_nothing(laptop, a, damage, cause):
    a.record("P01", "dog", plan=PLAN)
    if callable(damage):
        damage(a.home / "trials/trials.sqlite", next(a.home.rglob("*.jpg")))
    else:
        sql(a, damage)
    assert cause in laptop.merge(a, status=1)
    assert not laptop.scenes() and not (laptop.home / "trials/merging").exists()


def test_a_computer_is_not_merged_into_itself(laptop):
    laptop.record("P01")
    assert "own trials" in laptop.merge(laptop, status=1)


KILLED = """
import itertools, os, shutil, sys
from pathlib import Path
from firstsight.trials.merge import Options, merge
from firstsight.trials.store import open_store

laptop, source = map(Path, sys.argv[1:])
for limit in itertools.count():
    os.environ["FIRSTSIGHT_HOME"] = str(shutil.copytree(laptop, laptop.with_name(f"killed-{limit}")))
    if not os.fork():
        steps = itertools.count()
        def step(what, *_):
            if what.startswith(("os.re", "os.rm", "os.mkdir", "COMMIT", "VACUUM")) and next(steps) == limit:
                os.kill(os.getpid(), 9)
        with open_store() as store:
            store.connection.set_trace_callback(step)
            sys.addaudithook(step)
            merge(store, source, Options())
        os._exit(0)
    if not os.WIFSIGNALED(status := os.wait()[1]):
        sys.exit(bool(status))
"""


def test_a_kill_at_any_step_leaves_all_of_a_merge_or_none(laptop, a, tmp_path):
    a.record("P01", "zebra")
    laptop.merge(a)
    a.trial("forget", "P01", "--yes")
    a.record("P02", "dog", "cat")
    subprocess.run([sys.executable, "-c", KILLED, laptop.home, a.home], check=True)
    found = []
    for killed in map(Companion, tmp_path.glob("killed-*")):
        found.append(" ".join(sorted(killed.scenes())))
        assert (b"zebra" in on_disk(killed.home)) == (found[-1] == "zebra")
        assert not (killed.home / "trials/merging").exists()
    assert set(found) == {"zebra", "cat dog"} and min(map(found.count, found)) > 3


def test_each_participant_keeps_the_order_that_they_followed(laptop, a, b):
    def orders(companion):
        with companion.store() as store:
            return {p.participant: p.plan.order_at(p.place) for p in store.tasks.everyone("pilot")}

    for companion, code in ((a, "P1"), (a, "P2"), (a, "P3"), (b, "P4"), (b, "P5"), (laptop, "P6")):
        companion.record(code, plan=PLAN)
    followed = orders(a) | orders(b) | orders(laptop)
    laptop.merge(a)
    laptop.merge(b)
    assert orders(laptop) == followed


def test_the_report_of_a_merged_trial_is_that_of_one_companion(laptop, a, b, tmp_path, monkeypatch):
    monkeypatch.setattr("firstsight_bench.metrics.wordnet.load", lambda _: None)  # it is slow to read
    one = Companion(tmp_path / "one")
    # Each companion starts the orders afresh, so it gets a whole round of them.
    plan = PLAN.model_copy(update={"tasks": PLAN.tasks[:1]})
    for number, companion in enumerate((a, a, b, b, a, a)):
        for each in (companion, one):
            each.record(f"P{number}", *["dog", "cat", "cup"][: 1 + number % 3], rated=["dog"], plan=plan)
            each.mark(f"P{number}", 1, outcome="success", time_s=10 + number**2)
            each.mark(f"P{number}", 3, outcome="failure", time_s=30 - number, note="slow")
    laptop.merge(b, "--as", "blue")
    laptop.merge(a, "--as", "red")
    pages = [tmp_path / "merged.html", tmp_path / "one.html"]
    for each, page in zip((laptop, one), pages, strict=True):
        each.trial("report", "pilot", "--out", page)
    merged, single = (page.read_text().partition("<h2>Sessions and ratings")[0] for page in pages)
    assert merged == single and "Paired differences" in merged and "kappa" in merged
    merged, single = map(report_tables, pages)
    assert [row[-1] for row in merged.pop("Sessions")] == ["red", "red", "blue", "blue", "red", "red"]
    for caption, rows in merged.items():
        skip = caption.startswith("Scored scenes")  # their numbers are each computer's own
        assert [row[skip:] for row in rows] == [row[skip:] for row in single[caption]]


WHO = st.integers(0, 2)
STEPS = st.tuples(st.sampled_from(["new", "again", "rate", "rate", "forget", "merge", "merge", "merge"]), WHO, WHO)


@settings(max_examples=20)
@given(st.lists(STEPS, min_size=8, max_size=16))
def test_any_order_of_work_and_merges_matches_a_plain_model(steps):
    """The model has, for each companion, whose each scene is, who is forgotten, and each rating with its forebears."""
    with tempfile.TemporaryDirectory() as folder:
        fleet = [Companion(Path(folder, name)) for name in "abc"]
        scenes, gone, ratings = [{}, {}, {}], [set(), set(), set()], [{}, {}, {}]
        opening = [("new", 0, 0), ("rate", 0, 0), ("merge", 1, 1), ("new", 2, 0)]
        for turn, (action, at, pick) in enumerate(opening + steps):
            here, word = fleet[at], sorted(scenes[at])[pick % len(scenes[at])] if scenes[at] else None
            if action == "merge":
                other = (at + 1 + pick % 2) % 3
                output, conflicts = here.merge(fleet[other]), 0
                gone[at] |= gone[other]
                scenes[at] |= scenes[other]
                for word, (theirs, their_past) in ratings[other].items():
                    _, our_past = ratings[at].get(word, (None, set()))
                    if our_past <= their_past:
                        ratings[at][word] = (theirs, their_past)
                    elif not their_past <= our_past and scenes[other].get(word) not in {None, *gone[at]}:
                        conflicts += 1
                assert output.count("Here: ") == conflicts
            elif action in ("new", "again") or word is None:
                code = scenes[at][word] if action == "again" and word else f"P{turn}"
                here.record(code, f"thing{turn}")
                scenes[at][f"thing{turn}"] = code
            elif action == "rate":
                rate(here, word, f"rating{turn}")
                ratings[at][word] = ([f"rating{turn}"], {turn} | ratings[at].get(word, (None, set()))[1])
            else:
                here.trial("forget", scenes[at][word], "--yes")
                gone[at].add(scenes[at][word])
            scenes[at] = {word: code for word, code in scenes[at].items() if code not in gone[at]}
            assert here.scenes() == {
                word: (code, ratings[at].get(word, [None])[0]) for word, code in scenes[at].items()
            }


BARE = """
import json, sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "scipy", "matplotlib", "nltk", "sklearn", "wn", "onnx"]))
from firstsight.cli import main
for arguments in json.loads(sys.argv[1]):
    main(["trial", *arguments], standalone_mode=False)
"""


def test_merge_report_and_export_need_only_the_runtimes_packages(a, tmp_path):
    for number in range(2):
        a.record(f"P{number}", "dog", rated=["dog"], plan=PLAN)
        a.mark(f"P{number}", 1 + 3 * number, outcome="success", time_s=10 + number)
    commands = json.dumps([["merge", "a"], ["report", "pilot"], ["export", "pilot", "out"]])
    subprocess.run([sys.executable, "-c", BARE, commands], cwd=tmp_path, check=True)
    page = (tmp_path / "pilot-report.html").read_text()
    assert "Plot of Time on task, s. Fast: 10.5 (4.1 to 16.9)" in page and "Wu-Palmer SCMI is left out" in page
    assert report_tables(tmp_path / "pilot-report.html")["Agreement"][0][:3] == ["All participants", "2", "1.000"]
    assert len(list(tmp_path.glob("out/images/*.jpg"))) == 2
