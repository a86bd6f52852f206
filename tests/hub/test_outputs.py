import threading

import pytest

from firstsight import config
from firstsight.hub import outputs
from firstsight.link import pairings
from firstsight.meaning.messages import Say
from firstsight.speech.output import OutputError
from tests.hub.rig import until, voiced
from tests.modes.stage import words_of

WORDS = voiced("Private.")


@pytest.fixture
def present(monkeypatch):
    """What each sound output has played. The first is the default, and "stuck" never opens."""
    present = {"earphones": [], "loudspeaker": []}
    test_over = threading.Event()

    class Player:
        def __init__(self, device):
            self.name = device or next(iter(present))
            if device == "stuck":
                test_over.wait()
            if self.lost:
                raise self.lost

        @property
        def lost(self):
            return None if self.name in present else OutputError("gone")

        def play(self, audio):
            if self.lost:
                raise self.lost
            present[self.name].append(audio)

        def check(self):
            pass

        stop = check

        def close(self):
            test_over.wait()

    monkeypatch.setattr(outputs, "Player", Player)
    yield present
    test_over.set()


def test_speech_waits_for_the_earphones_and_never_follows_the_default(present):
    output = outputs.Outputs()
    output.choose("")
    output.play("glasses", WORDS)
    until(lambda: present["earphones"])
    del present["earphones"]
    for _ in range(2):
        output.play("glasses", WORDS)
        until(lambda: output.take_loss("glasses"))
    present["earphones"] = []
    output.play("glasses", WORDS)
    until(lambda: present["earphones"])
    assert present == {"earphones": [WORDS], "loudspeaker": []}
    output.release("glasses")


def test_the_rest_of_an_answer_is_not_played_once_the_setting_changes(present):
    output = outputs.Outputs()
    output.choose("earphones")
    output.choose(None)
    output.play("glasses", WORDS)
    assert output.take_loss("glasses")
    assert not any(present.values())


def test_an_output_that_hangs_is_reported_and_holds_up_nobody(present, rig, monkeypatch):
    config.change_setting("output", "companion")
    config.change_setting("output_device", "stuck")
    monkeypatch.setattr(outputs, "STALL_S", 600)
    waiting = rig.wearable("a").send(b"long").wait_until(lambda answer: answer.texts)
    assert rig.wearable("b").send(b"dog").wait().sentences[0] == "dog ahead."
    monkeypatch.setattr(outputs, "STALL_S", 0)
    assert waiting.wait().pcm == voiced(words_of(Say.OUTPUT_GONE())).pcm


def test_a_disk_that_hangs_holds_up_nobody(rig, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(pairings, "set_offsets", lambda *_: release.wait())
    wearable = rig.wearable()
    try:
        assert wearable.control("faster").wait().sentences == ["Speed 210."]
        assert wearable.send(b"dog").wait().sentences[0] == "dog ahead."
    finally:
        release.set()
