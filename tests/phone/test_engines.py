"""The page's main jobs in Chromium, Firefox and WebKitGTK, with their own camera, microphone and sound; and Orca."""

import io
import tempfile
import time
from contextlib import ExitStack

import pytest
from PIL import Image

from firstsight.samples import PHOTO
from tests.hub.rig import until
from tests.phone.conftest import MARKUP, PAGE, Companion
from tests.phone.desktop import ENGINES, ENTER, Desktop
from tests.phone.user import NOTICES, link_for

# The made-up camera is drawn by the processor, which at the page's rate has time for little else.
SLOW_CAMERA = "document.querySelector('#camera').srcObject.getVideoTracks()[0].applyConstraints({frameRate: 4})"


@pytest.fixture(scope="module")
def desktop():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
        yield Desktop(stack, folder)


def opened(browser):
    browser.open(link_for("mine"))
    browser.reads("Ready.")
    browser.script(SLOW_CAMERA)
    return browser


@pytest.mark.parametrize("engine", ENGINES)
def test_the_main_jobs(desktop, engine):
    with desktop.browser(engine) as browser:
        with Companion() as companion:
            opened(browser)
            before_s = desktop.sound_s()
            browser.type("#question", f"long{ENTER}")
            until(lambda: desktop.sound_s() > before_s + 1)
            browser.click("Stop")
            browser.waits()
            until(lambda: desktop.sound_s() == (time.sleep(0.5) or desktop.sound_s()))

            browser.click("#press")
            browser.reads("Cup ahead.")
            assert max(Image.open(io.BytesIO(companion.requests[-1].image)).size) == 640

            browser.click("Talk")
            until(lambda: any(each.audio.duration_ms > 300 for each in companion.ears.recordings))
            browser.click("Stop")
            browser.reads("My keys? Keys ahead.")

            browser.click("Read")
            browser.reads("Read mode.")
            browser.script("document.querySelector('#photo').hidden = false")  # or no driver fills it
            browser.type("#photo", str(PHOTO))
            browser.reads(MARKUP)
            browser.type("#question", f"Saucer{ENTER}")
            browser.reads("Second line. Saucer Saucer ahead.")
            assert companion.requests[-1].image == companion.requests[-2].image
            browser.waits()
            browser.click("Copy the text")
            browser.reads(NOTICES["copied"])

            browser.click("Watch")
            browser.reads("Watch mode.")
            browser.click("#press")
            until(lambda: sum(bool(each.stream) for each in companion.requests) >= 3)
        browser.reads(NOTICES["no_companion"])
        with Companion(companion.port) as companion:
            browser.reads("Ready.")
            browser.click("#press")
            until(lambda: [each.mode for each in companion.requests[:2]] == ["watch"] * 2)


@pytest.mark.parametrize("engine", ["chromium", "firefox"])
def test_orca_says_each_sentence_once_and_in_order(desktop, engine):
    """Orca 43 reads no live region in WebKitGTK, on any page."""
    with desktop.orca() as said, desktop.browser(engine) as browser, Companion():
        opened(browser).click("#reader")
        browser.click("Read")
        until(lambda: "Read mode. Press to read." in said())
        begun, before_s = len(said()), desktop.sound_s()
        for last in (PAGE[-1], "Stopped."):
            browser.type("#question", f"{'stop' if last == 'Stopped.' else 'page'}{ENTER}")
            until(lambda last=last: last in said())
        wanted = [*PAGE, "Stopped."]
        assert [each for each in said()[begun:] if any(sentence in each for sentence in wanted)] == wanted
        assert desktop.sound_s() - before_s < 0.3  # only the camera's tone
