"""Chromium as a phone, against `serve` with real models. The tests share one, and the last restarts it."""

import re
from types import SimpleNamespace

import pytest
import soundfile
from PIL import Image, ImageDraw, ImageFont

from firstsight.config import Settings
from firstsight.meaning.events import Sentence
from firstsight.phone import address
from firstsight.samples import PHOTOS
from firstsight.speech.voices import Voices
from firstsight.trials.store import open_store
from firstsight.wearable import ServeProcess
from tests.modes.stage import ENGLISH
from tests.phone.user import NOTICES, firstsight, link_for

COFFEE, CAT = (Image.open(photo) for photo in PHOTOS)


@pytest.fixture(scope="module")
def served(bundle, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FIRSTSIGHT_HOME", str(home := tmp_path_factory.mktemp("home")))
        served = SimpleNamespace(home=home, process=ServeProcess("--phone", "0"))
    yield served
    served.process.close()


@pytest.fixture(autouse=True)
def home(served, monkeypatch):
    monkeypatch.setenv("FIRSTSIGHT_HOME", str(served.home))
    firstsight("settings", "detail", "false")  # one test of it is enough, since it is heard out in real time


@pytest.fixture
def pointed_at(phone, user):
    def point(image):
        phone.point_at(image)
        return user.open(link_for("mine"))

    return point


def plays_what_was_sent(user):
    user.waits()
    sent = user.last_answer()
    assert len(sent) > 20000 and user.heard.endswith(sent)


def test_describe(pointed_at):
    firstsight("settings", "detail", "true")
    user = pointed_at(CAT)
    user.press()
    user.reads("Cat ahead.")
    plays_what_was_sent(user)
    assert len(user.sent("detail")) >= 1
    user.page.set_input_files("#photo", PHOTOS[1])
    user.reads("Cat in the middle of the picture.")


def test_read(pointed_at):
    sign = Image.new("RGB", (1600, 1200), "white")
    ImageDraw.Draw(sign).text((200, 500), "<b>Fresh bread today</b>", "black", ImageFont.load_default(100))
    user = pointed_at(sign)
    user.choose("Read")
    user.press()
    user.reads("Fresh bread today")
    plays_what_was_sent(user)
    assert "<b>" in user.words and not user.page.locator("#words p *").count()


def test_a_spoken_find(pointed_at, phone, bundle):
    question = Sentence("notice", "template", "Where is the cat?")
    audio = Voices(bundle, ENGLISH).utter(question, Settings(rate_wpm=160)).audio
    with soundfile.SoundFile(phone.microphone, "w", audio.rate_hz, 1, "PCM_16") as file:
        file.buffer_write(bytes(audio.rate_hz // 2 * 2) + audio.pcm, "int16")
    user = pointed_at(CAT)
    user.click("Talk")
    user.until(lambda: user.is_open("audio"))
    user.page.wait_for_timeout(audio.duration_ms + 2000)  # the microphone plays the file in real time
    user.click("Stop")
    user.until(lambda: user.sent("end"))
    assert re.search(r"(?i)where is the cat.*cat (straight )?ahead", user.words)
    plays_what_was_sent(user)


def test_watch_and_stop(pointed_at):
    user = pointed_at(CAT)
    user.choose("Watch")
    user.press()
    user.reads("Cat ahead.")
    user.until(lambda: len(user.sent("next")) >= 3 and any(chunk.tone for chunk in user.sent("audio")))
    user.press()
    user.until(lambda: any(end.status == "stopped" for end in user.sent("end")))
    assert user.state == "Press" and not user.spy("played.some((each) => each.state === 'queued')")
    assert user.heard[-2000:] in user.last_answer()


def test_a_recorded_trial(pointed_at):
    user = pointed_at(CAT)
    firstsight("trial", "start", "pilot", "--device", "mine", "--participant", "P01", "--frames")
    user.reads("recording is on")
    plays_what_was_sent(user)
    user.press()
    user.reads("Cat ahead.")
    user.click("Flag as wrong")
    user.reads("Flagged")
    user.click("Pause recording")
    user.page.get_by_role("button", name="Resume recording").wait_for()
    firstsight("trial", "stop")
    user.page.locator("#trial").wait_for(state="hidden")
    with open_store() as store:
        [entry] = user.until(lambda: [each for each in store.entries("pilot") if each.record.flagged])
        assert entry.record.speech.startswith("Cat ahead.") and Image.open(store.frame_path(entry.record)).width > 400


def test_a_restart_of_serve(pointed_at, served):
    user = pointed_at(CAT)
    user.choose("Watch")
    user.press()
    user.until(lambda: user.sent("next"))
    served.process.close()
    user.reads(NOTICES["no_companion"])
    served.process = ServeProcess("--phone", str(address.last_served().port))
    user.reads("Ready.")
    user.until(lambda: user.sent("beat")[-1].hub != user.sent("beat")[0].hub and user.sent("beat")[-1].mode == "watch")
    user.choose("Describe")
    user.press()
    user.reads("Cat ahead.")
    plays_what_was_sent(user)
