"""What the wearer hears and controls, through a real broker and hub, with scripted answers."""

import shutil
from types import SimpleNamespace

import pytest

from firstsight.trials.recorder import Recorder
from firstsight.trials.records import Rating
from tests.hub.rig import Rig, Scripted, until
from tests.trials.scenes import answer, on_disk, trial

SPEECH = ["Dog ahead.", "The dog is brown."]


@pytest.fixture
def glasses():
    with Recorder("edge") as recorder, Rig(Scripted(lambda *_: answer("dog")), observer=recorder) as rig:
        glasses = rig.wearable("glasses")
        glasses.wait_for_companion()
        yield glasses


def start(glasses, *options):
    trial("start", "pilot", "--device", "glasses", "--participant", "P01", *options)
    hear(glasses, "Trial recording is on.")


def hear(glasses, words):
    glasses.answer.wait_until(lambda answer: any(words in sentence for sentence in answer.sentences))


def choose(glasses, entry):
    """A hold of the button, whose first press has already taken a picture."""
    step = glasses.wait_for_companion().menu.index(entry)
    capture = glasses.send(b"gesture frame").wait()
    assert glasses.control("menu", step, cancels=capture.request).wait().sentences == [f"{entry}."]
    return glasses.control("choose", step, cancels=capture.request).wait().sentences


def test_start_pause_flag_and_stop(glasses, store, home):
    start(glasses, "--frames", "--text")
    glasses.send(b"first frame").wait()
    assert choose(glasses, "Pause recording") == ["Recording paused."]
    until(lambda: "paused by the wearer" in trial("list"))
    assert glasses.send(b"private frame").wait().sentences == SPEECH
    assert choose(glasses, "Resume recording") == ["Recording resumed."]
    glasses.send(b"", "ask", "what was that?").wait()
    glasses.send(b"second frame").wait()
    capture = glasses.send(b"gesture frame").wait()
    assert glasses.control("flag", cancels=capture.request).wait().sentences == ["Flagged as wrong."]
    until(lambda: "Scenes: 2. Unrated: 2. Flagged: 1." in trial("list"))
    trial("stop")
    hear(glasses, "Recording has stopped.")
    glasses.send(b"private frame").wait()

    records = [entry.record for entry in store.entries("pilot")]
    assert [(store.frame_path(record).read_bytes(), record.flagged) for record in records] == [
        (b"first frame", False),
        (b"second frame", True),
    ]
    assert b"private" not in on_disk(home) and b"gesture" not in on_disk(home)


def test_held_speech_comes_after_the_rating(glasses, store):
    start(glasses, "--hold")
    held = glasses.send(b"frame")
    hear(glasses, "Waiting for your rating.")
    until(lambda: (entry := store.entry(1)) and entry.record.status == "ok")
    assert not set(SPEECH) & set(held.sentences)
    store.rankings.save(1, Rating(labels=["dog"]))
    assert held.wait().sentences[-2:] == SPEECH


def test_a_full_disk_is_announced_and_the_speech_goes_on(glasses, monkeypatch):
    start(glasses)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    during = glasses.send(b"frame").wait()
    hear(glasses, "Recording has stopped because the disk is full.")
    assert set(SPEECH) <= set(during.sentences)
    assert glasses.send(b"frame").wait().sentences[-2:] == SPEECH
