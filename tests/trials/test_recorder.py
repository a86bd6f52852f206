import errno
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from firstsight.config import Settings
from firstsight.errors import FirstsightError
from firstsight.meaning.events import Done, Dropped, Request, Seen, Sentence, Stream, Utterance
from firstsight.meaning.scene import Scene, Support, Thing
from firstsight.trials import store as store_module
from firstsight.trials import take as take_module
from firstsight.trials.recorder import Recorder
from firstsight.trials.records import NOT_KEPT, KeptScene, KeptThing, Rating
from firstsight.trials.serving import is_serving
from firstsight.trials.store import Store, database_path, open_store
from tests.hub.rig import until
from tests.modes.stage import words_of
from tests.trials.scenes import JPEG, add_scene, answer, notices, on_disk, play, say, start, things, trial


def ended(store, count=1):
    def records():
        return [entry.record for entry in store.entries("pilot") if entry.record.outcome]

    until(lambda: len(records()) >= count)
    return records()


def test_with_no_trial_nothing_is_written(home):
    assert not is_serving()
    with Recorder("edge") as recorder:
        assert is_serving()
        assert notices(recorder) == []
        assert recorder.begin("glasses", Request(JPEG), {}) is None
        assert "cannot be flagged" in words_of(recorder.flag(None))
    assert not is_serving()
    assert on_disk(home) == b""


def test_a_request_is_stored_without_its_frame_by_default(store, recorder, home):
    start(store, recorder)
    play(recorder, outcome="stopped", settings=Settings(output_device="Sam's earphones"))
    (record,) = ended(store)
    assert (record.mode, record.bundle, record.status, record.outcome) == ("describe", "edge-0123", "ok", "stopped")
    assert record.speech == "Dog ahead. Bench ahead. The dog is brown."
    assert record.scene.objects == list(map(KeptThing.of, things("dog", "bench")))
    assert (record.first_audio_ms, record.stages_ms, record.health) == (210, {"check": 6}, {"rssi_dbm": -58})
    assert JPEG[2000:2100] not in on_disk(home)
    assert b"earphones" not in on_disk(home)


def test_frames_are_kept_on_request_and_for_the_owner_only(store, recorder):
    start(store, recorder, frames=True)
    play(recorder)
    path = store.frame_path(ended(store)[0])
    assert path.read_bytes() == JPEG
    assert [p.stat().st_mode & 0o077 for p in (path, database_path(), database_path().parent)] == [0, 0, 0]


def test_only_the_named_device_is_recorded_and_only_once_told(store, recorder):
    store.start("pilot", "P01", "glasses")
    start(store, recorder, "other", "P02")
    assert recorder.begin("glasses", Request(JPEG), {}) is None
    assert notices(recorder) == ["Trial recording is on. Pictures are not kept. Hold the button to pause it."]
    assert notices(recorder) == notices(recorder, "third") == []
    assert recorder.begin("glasses", Request(JPEG), {})
    assert recorder.begin("third", Request(JPEG), {}) is None


def test_the_next_participant_is_told_afresh(store, recorder):
    store.stop(start(store, recorder).id)
    store.start("pilot", "P02", "glasses", frames=True, text=True)
    start(store, recorder, "other", "P03")
    assert recorder.state("glasses") == "off"
    stopped, started = notices(recorder)
    assert stopped == "Recording has stopped."
    assert "Pictures are kept. Questions and text that is read are kept." in started


def test_a_pause_outlasts_a_restart(store):
    with Recorder("edge") as recorder:
        start(store, recorder)
        assert words_of(recorder.pause("glasses", True)) == "Recording paused."
        assert recorder.begin("glasses", Request(JPEG), {}) is None
    with Recorder("edge") as recorder:
        assert "paused" in notices(recorder)[0]
        assert recorder.begin("glasses", Request(JPEG), {}) is None
        recorder.pause("glasses", False)
        assert recorder.begin("glasses", Request(JPEG), {})


def test_the_capture_that_a_longer_gesture_began_is_erased(store, recorder, home):
    start(store, recorder, frames=True)
    take = play(recorder, answer("dog", detail="A private place."), outcome=None)
    until(lambda: b"A private place." in on_disk(home))
    take.end("cancelled")
    play(recorder)
    assert len(ended(store)) == store.counts(1)["all"] == 1
    assert b"A private place." not in on_disk(home)
    assert len(list(home.rglob("*.jpg"))) == 1


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("mode", ["read", "ask", "find", "describe"])
def test_print_and_questions_are_kept_only_with_text(store, recorder, home, mode, text):
    start(store, recorder, frames=True, text=text)
    events = [say("It says secret", source="ocr"), Dropped("A sign reads secret", "print")]
    if mode != "describe":
        events += [say("I don't see secret", "notice"), say("secret", "detail", "model"), Done("error", "secret")]
    play(recorder, events, mode=mode, words="secret" if mode in ("ask", "find") else "")
    (record,) = ended(store)
    assert (b"secret" in on_disk(home)) == text
    assert b"A sign reads" not in on_disk(home)
    assert record.sentences[0].text == ("It says secret" if text else NOT_KEPT)
    assert bool(record.frame) == (text or mode in ("find", "describe"))


def test_a_streams_silent_frames_are_not_stored(store, recorder):
    start(store, recorder, frames=True)
    play(recorder, [Done("ok")], mode="watch", stream=Stream())
    play(recorder, mode="watch", stream=Stream())
    assert [record.top_three for record in ended(store)] == [["dog", "bench"]]


def test_an_earlier_answer_can_be_flagged(store, recorder):
    start(store, recorder)
    take = play(recorder)
    play(recorder)
    ended(store, 2)
    assert words_of(recorder.flag(take)) == "Flagged as wrong."
    until(lambda: [record.flagged for record in ended(store)] == [True, False])


@pytest.mark.parametrize("by", ["rating", "stop", "forget", "time"])
def test_held_speech_is_released(store, recorder, monkeypatch, by):
    session = start(store, recorder, hold=True)
    assert not play(recorder, [say("Too dark.", "notice"), Done("unusable")]).held
    take = play(recorder, outcome=None)
    waiting = until(lambda: store.next_to_rate(session.id))
    assert take.held and waiting.record.holding
    {
        "rating": lambda: store.rankings.save(waiting.record.id, Rating(labels=["dog"])),
        "stop": lambda: store.stop(session.id),
        "forget": lambda: store.forget("P01"),
        "time": lambda: monkeypatch.setattr(take_module, "HOLD_LIMIT_S", 0),
    }[by]()
    until(lambda: not take.held)


def test_a_request_in_flight_does_not_bring_back_a_forgotten_participant(store, home):
    with Recorder("edge") as recorder:
        start(store, recorder, frames=True)
        take = recorder.begin("glasses", Request(JPEG), {})
        store.forget("p01")
        for event in answer("dog"):
            take.event(event, 1)
        take.end("finished")
    assert b"Dog ahead" not in on_disk(home)
    assert not list(home.rglob("*.jpg"))


def no_space(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("where", ["reserve", "frame", "sqlite"])
def test_a_full_disk_stops_the_recording_aloud(store, monkeypatch, where):
    class Capped(Store):
        def __init__(self, **options):
            super().__init__(**options)
            self._db.execute("PRAGMA max_page_count = 1")  # no larger than it is

    if where == "sqlite":
        monkeypatch.setattr("firstsight.trials.recorder.Store", Capped)
    with Recorder("edge") as recorder:
        session = start(store, recorder, frames=True, hold=True)
        if where == "reserve":
            monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
        if where == "frame":
            monkeypatch.setattr(store_module, "write_atomically", no_space)
        take = play(recorder, answer("dog", detail="long " * 5000), outcome=None)
        assert until(lambda: notices(recorder)) == ["Recording has stopped because the disk is full."]
        assert not take.held
        assert recorder.begin("glasses", Request(JPEG), {}) is None
        until(lambda: store.session(session.id).state == "stopped because the disk is full")
    assert not list(database_path().parent.rglob("*.jpg"))


def test_a_locked_database_delays_the_writing_and_not_the_speech(store, recorder):
    start(store, recorder)
    with store.transaction():
        for _ in range(5):
            play(recorder)
    assert len(ended(store, 5)) == 5
    assert notices(recorder) == []


def test_a_damaged_database_does_not_stop_the_companion(caplog):
    database_path().parent.mkdir(parents=True)
    database_path().write_bytes(b"not a database" * 100)
    with Recorder("edge") as recorder:
        assert recorder.begin("glasses", Request(JPEG), {}) is None
    assert caplog.text.count("Cannot record: file is not a database") == 1


def test_the_new_fields_of_sentences_and_scenes_are_kept(store, recorder, tmp_path):
    start(store, recorder, text=True)
    donkey = replace(things("horse")[0], id="donkey", support=Support.POSSIBLE, shown_in="screen")
    carton = Thing("carton", "subject", Support.SURE, 0.9, held=True)
    kitchen = Thing("kitchen", "setting", Support.SURE, 0.8)
    scene = Scene(600, 400, (donkey, carton, kitchen), finger=True)
    sentences = [
        Sentence("headline", "template", "A carton.", (carton, kitchen)),
        Sentence("headline", "template", "Possibly a donkey.", (donkey,), hedged=True),
        Sentence("headline", "ocr", "1 l", spoken="one litre"),
        Sentence("notice", "template", "I can't tell.", refused="safety"),
    ]
    play(recorder, [Seen(scene), *(Utterance(each, say("").audio) for each in sentences), Done("ok")])
    (record,) = ended(store)
    assert (record.scene, record.top_three) == (KeptScene.of(scene), ["carton", "donkey"])
    assert [(said.hedged, said.refused) for said in record.sentences[1::2]] == [(True, None), (False, "safety")]
    assert record.kept_sentences[2] == "one litre"
    trial("export", "pilot", tmp_path / "out")
    assert b'"1 l","one litre","no"' in (tmp_path / "out/sentences.csv").read_bytes()
    assert b'"carton","sure","yes"' in (tmp_path / "out/unboxed.csv").read_bytes()
    assert b'"donkey","possible","no","screen"' in (tmp_path / "out/objects.csv").read_bytes()


def test_without_text_no_new_field_gives_away_what_was_sought_or_read(store, recorder, home):
    start(store, recorder)
    sought = Thing("secret cream", "subject", Support.SURE, 0.9)
    sentences = [
        Sentence("headline", "template", "Secret cream ahead.", (sought,)),
        Sentence("headline", "template", "Your secret cup ahead.", things("cup")),
        Sentence("headline", "ocr", "1 secret", spoken="one secret"),
        Sentence("notice", "template", "No.", refused="secret"),
    ]
    events = [Seen(Scene(600, 400, (sought,))), *(Utterance(each, say("").audio) for each in sentences)]
    play(recorder, events, mode="find", words="my secret cream")
    assert ended(store)[0].top_three == ["cup"]
    assert b"secret" not in on_disk(home).lower()


def test_things_are_stored_by_their_english_names_and_a_private_one_by_its_class(store, recorder):
    start(store, recorder)
    light, table = things("traffic light", "dining table")
    bottle = Thing("pill_bottle", "subject", Support.SURE, 0.9)
    seen = Seen(Scene(600, 400, (light, replace(table, id="secret desk"), bottle)))
    play(recorder, [seen, Done("ok")], mode="find", words="my secret desk")
    scene = json.loads(ended(store)[0].model_dump_json())["scene"]
    shared = {"confidence": 0.9, "held": False, "shown_in": None}
    assert scene["objects"][0] == shared | {
        **{"name": "traffic light", "label": "traffic light", "box": [40, 60, 120, 200]},
        **{"salience": 2, "angle_deg": -20, "support": 0},
    }
    assert scene["objects"][1]["name"] == "dining table"
    assert scene["unboxed"] == [shared | {"name": "pill bottle", "role": "subject", "support": 3, "angle_deg": None}]


def test_the_dialogue_learns_of_every_start_stop_and_forget_by_another_process(store, recorder):
    eras, bystander = [recorder.era("glasses")], recorder.era("other")

    def after(change):
        change()
        until(lambda: recorder.era("glasses") not in eras)
        eras.append(recorder.era("glasses"))

    def start_and_stop_between_two_polls():
        with store.transaction():
            store._db.execute(
                "INSERT INTO sessions (trial, participant, device, frames, text, hold, started_at, stopped_at)"
                " SELECT trial, 'P02', device, 0, 0, 0, started_at, started_at FROM sessions"
            )

    after(lambda: start(store, recorder))
    recorder.pause("glasses", True)
    until(lambda: store.session(1).paused)
    assert recorder.era("glasses") == eras[-1]
    after(lambda: trial("stop"))
    after(start_and_stop_between_two_polls)
    after(lambda: trial("forget", "P01", "--yes"))
    assert recorder.era("other") == bystander


def test_a_second_recorder_on_one_home_is_refused(recorder, monkeypatch):
    monkeypatch.setattr("firstsight.trials.serving.CLAIM_WAIT_S", 0)
    with pytest.raises(FirstsightError, match="Another firstsight serve"), Recorder("edge"):
        pass
    assert is_serving()


@pytest.mark.parametrize("how", ["moved", "deleted", "emptied"])
def test_recording_stops_aloud_when_its_files_go_and_a_later_trial_records(recorder, home, how):
    with open_store() as store:
        start(store, recorder, frames=True)
        in_flight = play(recorder, answer("zebra"), outcome=None)
        until(lambda: in_flight.record.id and store.session(1).announced_at)
    if how == "moved":
        (home / "trials").rename(home / "archive")
    elif how == "deleted":
        shutil.rmtree(home / "trials")
    else:
        os.truncate(database_path(), 0)
    assert until(lambda: notices(recorder))[0].startswith("Recording has stopped because")
    with open_store() as store:
        start(store, recorder, participant="P02", frames=True)
        play(recorder)
        ended(store)
        in_flight.end("finished")
        play(recorder)
        assert [record.top_three for record in ended(store, 2)] == [["dog", "bench"]] * 2


@pytest.mark.parametrize("left", [b"", b"damaged" * 100])
def test_forget_tells_of_frames_that_the_database_no_longer_knows(home, left):
    with open_store() as store:
        add_scene(store, store.start("pilot", "P01", "glasses", frames=True))
    database_path().write_bytes(left)
    assert str(home / "trials/frames") in trial("forget", "P01", "--yes", status=1)
    if not left:
        with open_store() as store:
            add_scene(store, store.start("pilot", "P02", "glasses", frames=True))
        assert str(home / "trials/frames/1") in trial("forget", "P02", "--yes")
        assert [path.parent.name for path in home.rglob("*.jpg")] == ["1"]


RECORD_FOR_EVER = """
from firstsight.trials.recorder import Recorder
from tests.trials.scenes import play, until
with Recorder("edge") as recorder:
    until(lambda: recorder.notices("glasses"))
    while True:
        take = play(recorder)
        print(flush=True)
        until(lambda: take.record.id)
"""


def test_kill_9_loses_at_most_the_request_in_flight(store, session):
    answered = 0
    for round_ in (1, 2, 3):
        command = [sys.executable, "-c", RECORD_FOR_EVER]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as child:
            answered += len([child.stdout.readline() for _ in range(4 * round_)])
            child.kill()
            answered += len(child.stdout.readlines())
        records = [entry.record for entry in store.entries("pilot")]
        assert len(records) >= answered - 1
        assert all(store.frame_path(record).read_bytes() == JPEG for record in records)
        answered = len(records)
    assert sqlite3.connect(database_path()).execute("PRAGMA integrity_check").fetchall() == [("ok",)]
