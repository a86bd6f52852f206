"""Real models behind a real broker."""

import io
import subprocess
import sys
import wave
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw, ImageFont

from firstsight import config
from firstsight.cli import main
from firstsight.languages.english import notices
from firstsight.link import pairings
from firstsight.meaning.messages import Say
from firstsight.meaning.statements import Remark
from firstsight.samples import PHOTO, PHOTOS
from firstsight.wearable import ServeProcess, Wearable
from tests.hub.rig import Rig, until
from tests.modes.stage import words_of

COFFEE, CAT = (path.read_bytes() for path in PHOTOS)


@pytest.fixture
def wearable(pipeline):
    config.change_setting("detail", False)
    config.change_setting("rate_wpm", 400)
    with Rig(pipeline) as rig:
        yield rig.wearable()


def first_words(answer):
    return answer.wait_for_audio().sentences[0]


def test_a_bad_frame_gets_a_spoken_notice_and_the_next_one_works(wearable):
    for bad in (CAT[: len(CAT) // 2], b"", b"hello"):
        answer = wearable.send(bad).wait()
        assert (answer.sentences, answer.end.status) == ([notices.REMARKS[Remark.BAD_IMAGE]], "error")
        assert any(answer.pcm)
    assert first_words(wearable.send(CAT + bytes(3_000_000))) == notices.REMARKS[Remark.IMAGE_TOO_LARGE]
    assert "cat" in first_words(wearable.send(CAT + bytes(1000))).lower()


def test_the_answer_heard_is_the_last_frame_s(wearable):
    for image in (COFFEE, COFFEE, CAT):
        answer = wearable.send(image)
    assert "cat" in answer.wait().sentences[0].lower()
    assert wearable.repeat().wait().sentences == ["Earlier.", *answer.sentences]


def test_a_real_reading_is_paused_spelled_and_forgotten_at_a_restart(pipeline):
    config.change_setting("rate_wpm", 400)
    page, buffer = Image.new("RGB", (1200, 900), "white"), io.BytesIO()
    lines = "Dear Sam, the parcel came on Monday.\nPlease collect it from the office.\nBring this card with you."
    ImageDraw.Draw(page).text((80, 300), lines, "black", ImageFont.load_default(56), spacing=24)
    page.save(buffer, "JPEG", quality=90)
    login = pairings.pair("glasses")
    with Rig(pipeline) as rig:
        with Wearable(login, port=rig.port) as wearable:
            wearable.send(buffer.getvalue(), "read").wait_for_audio()
            wearable.pause().wait()
            assert "Bring this card" in " ".join(wearable.resume().wait().sentences)
            assert "c a r d" in wearable.control("spell").wait().sentences
        assert rig.wearable(login).repeat().wait().sentences == [words_of(Say.NOTHING_TO_REPEAT())]


@pytest.fixture
def served(bundle):
    """In a process of its own, whose heap holds nothing of earlier tests."""
    config.change_setting("detail", False)
    config.change_setting("rate_wpm", 400)
    credentials = pairings.pair("glasses")
    with ServeProcess() as serve, Wearable(credentials, "127.0.0.1", serve.port) as wearable:
        wearable.wait_for_companion()
        yield psutil.Process(serve.pid), wearable


def test_memory_stays_flat_over_500_distinct_frames(served):
    hub, wearable = served
    photo = Image.open(PHOTO).resize((700, 520))

    def resident_after(numbers):
        for number in numbers:
            left, top, buffer = number % 60, number // 60, io.BytesIO()
            photo.crop((left, top, left + 640, top + 480)).save(buffer, "JPEG", quality=95)
            answer = wearable.send(buffer.getvalue() + bytes(100_000))
            if number % 50 == 49:  # the rest are superseded at one stage or another
                answer.wait_for_audio()
        brokers = [each for each in hub.children() if "firstsight.link.broker" in each.cmdline()]
        return sum(each.memory_info().rss for each in (hub, *brokers))

    warm = resident_after(range(150))
    assert resident_after(range(150, 650)) - warm < 30_000_000  # the frames alone come to over 100 MB


def test_serve_answers_stores_nothing_refuses_a_second_and_leaves_no_process_when_killed(bundle, home):
    with ServeProcess() as serve, Wearable(pairings.pair("glasses"), port=serve.port) as wearable:
        files = {path: path.stat().st_size for path in home.rglob("*")}
        assert "cat" in first_words(wearable.send(CAT)).lower()
        assert wearable.stop().wait().end.status == "stopped"
        assert files == {path: path.stat().st_size for path in home.rglob("*")}
        second = CliRunner().invoke(main, ["serve", "--host=127.0.0.1", "--port=0"])
        assert second.exit_code == 1 and "Another firstsight serve" in second.stderr
        children = psutil.Process(serve.pid).children()
        assert len(children) == 2
        serve.process.kill()
        until(lambda: all(map(has_ended, children)))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_demo_prints_the_words_and_saves_them_without_touching_the_home(bundle, home, tmp_path):
    config.change_setting("rate_wpm", 400)
    before = {path: path.read_bytes() for path in home.iterdir()}
    program = Path(sys.executable).with_name("firstsight")
    words = subprocess.run([program, "demo", "--mute"], cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True)
    assert "cup" in words.stdout.lower() and len(words.stdout.splitlines()) >= 3
    with wave.open(str(tmp_path / "firstsight-demo.wav")) as speech:
        assert speech.getnframes() > speech.getframerate()
    assert {path: path.read_bytes() for path in home.iterdir()} == before
