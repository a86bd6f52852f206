"""With the real models. The bundle's own voice speaks here, to test the path. `bench hearing` measures with others."""

import contextlib
import json
import os
import signal
import threading
import time

import numpy as np
import pytest
import soundfile
import soxr
from click.testing import CliRunner
from PIL import Image

from firstsight.cli import main
from firstsight.engines.supervisor import Child
from firstsight.errors import Cancelled, ModelFailed
from firstsight.hearing import microphone, sound
from firstsight.hearing.ears import Ears
from firstsight.hearing.files import SpokenRequest
from firstsight.hearing.whisper import Hypothesis, Transcription
from firstsight.languages.english import notices
from firstsight.meaning.events import Audio, Request, Utterance
from firstsight.meaning.messages import Objection, Say
from firstsight.meaning.queries import Subject
from firstsight.meaning.wishes import Heard, Lesson, Recording, Wish
from firstsight.samples import PHOTO
from firstsight.teaching import store
from firstsight.wearer import COMMAND_LINE
from tests.hub.rig import Rig, spoken_by
from tests.modes.stage import words_of

# Like Whisper's encoder, it cannot be stopped once it has begun.
COUNTING = """
import time
from firstsight.engines.worker import serve

class Counter:
    calls = 0

    def count(self):
        time.sleep(0.1)
        self.calls += 1
        return self.calls

    def cancel(self): ...

serve(Counter)
"""


@pytest.fixture(scope="module")
def ears(pipeline):
    with Ears(pipeline) as ears:
        yield ears


@pytest.fixture(scope="module")
def find(pipeline):
    return spoken_by(pipeline, "Where is the spoon?")


def wish(ears, words, log_probability=-0.1, rival=None, faint=False, no_speech=0.01):
    """A rival is half a nat behind."""
    rivals = [Hypothesis(rival, 5, log_probability - 0.1)] if rival else []
    return ears.understood(Transcription((Hypothesis(words, 5, log_probability), *rivals), no_speech), faint)[1]


def said(events):
    return [event.sentence.text for event in events if isinstance(event, Utterance)]


def test_hear_takes_a_stereo_wav_and_its_json_has_the_words(find, bundle, tmp_path):
    samples = soxr.resample(np.frombuffer(find.pcm, "<i2") / 32768, find.rate_hz, 44100)
    soundfile.write(tmp_path / "a.wav", np.stack([0 * samples, samples], 1), 44100, "PCM_24")
    result = json.loads(CliRunner().invoke(main, ["hear", str(tmp_path / "a.wav"), str(PHOTO), "--json"]).stdout)
    assert (result["heard"].lower().strip("?."), result["status"]) == ("where is the spoon", "ok")
    assert "spoon" in result["sentences"][0]["text"].lower()


@pytest.mark.parametrize(("words", "what"), [("Shut down.", "shut down"), ("Yes.", "yes")])
def test_what_shuts_it_down_must_be_heard_surely_and_be_whispers_own_first_choice(ears, bundle, words, what):
    gates = bundle.manifest.hearing.gates
    doubtful = (gates.log_probability + gates.sure_log_probability) / 2
    assert wish(ears, words) == Wish(what)
    assert wish(ears, "Stop.", doubtful) == Wish("stop") and wish(ears, words, doubtful) is None
    assert wish(ears, "Shutt drown jess.", rival=words) is None


def test_a_spoken_question_meets_the_same_policy(pipeline):
    spoken = SpokenRequest(pipeline, spoken_by(pipeline, "Is it safe to cross the road?"), "en")
    assert said(spoken.answer(spoken.applied_to(Request(PHOTO)), threading.Event())) == [
        notices.REFUSALS[Subject.GOING]
    ]


def test_noise_and_silence_ask_for_nothing(ears, data):
    noises = [sound.audio_of(soundfile.read(path, 48000)[0]) for path in (data / "speech" / "noise").iterdir()]
    for audio in (*noises, Audio(b"", 8000), Audio(bytes(64000), 16000)):
        assert ears.hear(Recording(audio)).wish is None


@pytest.mark.parametrize("name", ["de_18415389", "es_18395098", "fr_23826759", "hi_23796049"])
def test_another_language_is_not_taken_for_english(ears, data, name):
    heard = ears.hear(Recording(sound.read(data / "foreign-speech" / f"common_voice_{name}.flac")))
    assert (heard.voiced, heard.words, heard.wish) == (True, "", None)


def test_english_that_sounds_foreign_is_heard_if_its_words_are_sure_or_few(ears):
    def understood(words, log_probability):
        return ears.understood(Transcription((Hypothesis(words, 5, log_probability),), 0.01, in_language=0.03))[1]

    assert understood("Where is the dog?", -0.1) == Wish("ask", "Where is the dog?")
    assert understood("Where is the dog?", -0.3) is None
    assert understood("Stop.", -0.7) == Wish("stop")


def test_requests_that_were_taken_back_are_not_heard_before_the_next(tmp_path, monkeypatch):
    (tmp_path / "counting.py").write_text(COUNTING)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), os.pathsep)
    child, taken_back = Child("counting", "the counter"), threading.Event()
    try:
        child.wait_until_loaded(threading.Event())
        taken_back.set()
        for _ in range(20):
            with pytest.raises(Cancelled):
                child.call("count", (), 60, taken_back)
        assert child.call("count", (), 60, threading.Event()) <= 3
    finally:
        child.kill()


def test_whisper_begins_once_the_voice_has_finished_and_is_not_run_again(ears, find, monkeypatch):
    half, paused = (Audio(pcm, find.rate_hz) for pcm in (find.pcm[: len(find.pcm) // 4 * 2], find.pcm + bytes(30000)))
    assert ears.hear(Recording(half, whole=False)) == Heard(voiced=True)
    early = ears.hear(Recording(paused, whole=False))
    assert "spoon" in early.wish.words
    assert ears.hear(Recording(Audio(paused.pcm + find.pcm, find.rate_hz), True, early)).until_s > early.until_s + 1
    monkeypatch.setattr(ears.recogniser, "call", None)
    assert ears.hear(Recording(Audio(paused.pcm + bytes(9000), find.rate_hz), True, early)) == early


def test_a_recogniser_that_dies_or_hangs_is_replaced(ears, find, monkeypatch):
    assert ears.hear(Recording(find)).wish
    os.kill(ears.recogniser.start().process.pid, signal.SIGSTOP)
    with monkeypatch.context() as patch, pytest.raises(ModelFailed, match="Whisper did not answer"):
        patch.setattr(ears.recogniser, "deadline_s", 0.3)
        ears.hear(Recording(find))
    assert ears.hear(Recording(find)).wish
    process = ears.recogniser.start().process
    process.kill()
    process.wait()
    assert ears.hear(Recording(find)).wish


def test_what_is_said_back_and_what_wants_a_larger_picture(ears):
    assert wish(ears, "Where is the dog?") == Wish("ask", "Where is the dog?")
    assert words_of(wish(ears, "Is this shirt clean?").echo) == "You asked: is this shirt clean."
    assert wish(ears, "Is it safe to cross?").echo is None
    assert wish(ears, "Read this.").of_print


def test_a_guess_needs_surer_words_than_a_search(ears, bundle):
    gates = bundle.manifest.hearing.gates
    between = (gates.log_probability + gates.sure_log_probability) / 2
    assert wish(ears, "Where is the dog?", between)
    assert wish(ears, "Is this shirt clean?", between) is None
    assert wish(ears, "Where is the dog?", gates.log_probability - 0.1) is None
    assert wish(ears, "Where is the dog?", between, faint=True) is None
    assert wish(ears, "Where is the dog?", no_speech=0.9) is None


def test_no_guess_is_made_where_something_dangerous_may_have_been_asked(ears):
    assert wish(ears, "Is this shirt clean?", rival="Is this skirt clean?")
    assert wish(ears, "Is this shirt clean?", rival="Is the road clear?") is None


def test_of_close_hypotheses_the_likelier_request_wins(ears):
    assert wish(ears, "What is in this battle?", rival="What is in this bottle?").words.endswith("bottle?")
    assert wish(ears, "Slot.", rival="Stop.") == Wish("stop")


def test_remembering_says_the_name_back_or_why_not(ears, tmp_path):
    Image.new("RGB", (640, 480)).save(tmp_path / "dark.jpg")
    [refusal] = said(ears.run(Lesson(Request((tmp_path / "dark.jpg").read_bytes(), words="my cup")), threading.Event()))
    assert (refusal, store.load(COMMAND_LINE)) == (words_of(Say.UNTEACHABLE(objection=Objection.DARK)), [])
    [thanks] = said(ears.run(Lesson(Request(PHOTO.read_bytes(), words="my cup")), threading.Event()))
    assert thanks.startswith("I'll remember this as your cup.")
    assert [thing.name for thing in store.load(COMMAND_LINE)] == ["my cup"]


@pytest.fixture
def fake_microphone(monkeypatch, find):
    """Stands for the sound card. It gives the whole request as its first block."""
    opened = []

    def blocks():
        yield find
        while True:
            time.sleep(0.1)
            yield Audio(bytes(4410), find.rate_hz)

    @contextlib.contextmanager
    def recording(device):
        opened.append(True)
        yield blocks()
        opened.append(False)

    monkeypatch.setattr(microphone, "recording", recording)
    return opened


def test_wear_talks_through_the_laptops_microphone(pipeline, ears, fake_microphone):
    with Rig(pipeline, ears=ears) as rig:
        result = CliRunner().invoke(main, ["wear", "--mute", "--port", str(rig.port), str(PHOTO)], input="t\n\n")
    assert ("spoon" in result.stdout.lower(), result.exit_code, fake_microphone) == (True, 0, [True, False])
