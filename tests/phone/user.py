"""The page as its user meets it, and a record of what it did."""

import base64
import json
import time
from pathlib import Path

from click.testing import CliRunner

from firstsight import protocol
from firstsight.cli import main
from firstsight.meaning.messages import PHONE_FAULTS, Say
from tests.hub.rig import voiced
from tests.modes.stage import words_of

PATIENCE_S = 180
NOTICES = {fault: words_of(Say.PHONE_FAULT(fault=fault)) for fault in PHONE_FAULTS}


def firstsight(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def link_for(name):
    return json.loads(firstsight("pair", name, "--phone", "--json"))["link"]


class User:
    def __init__(self, context):
        context.set_default_timeout(PATIENCE_S * 1000)
        context.add_init_script(path=Path(__file__).with_name("spy.js"))
        self.page, self.faults = context.new_page(), []
        page = self.page
        page.on("pageerror", self.faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and self.faults.append(said.text))
        page.on("request", lambda request: "https://127.0.0.1:" in request.url or self.faults.append(request.url))

    def until(self, condition):
        deadline_s = time.monotonic() + PATIENCE_S
        while not (result := condition()):
            assert time.monotonic() < deadline_s and not self.faults, (self.words, self.state, self.faults)
            self.page.wait_for_timeout(50)
        return result

    def open(self, link, words="Ready."):
        self.page.goto("about:blank")
        self.page.goto(link)
        self.reads(words)
        if words == "Ready.":
            self.until(lambda: self.sent("beat"))
        return self

    def reads(self, part):
        self.until(lambda: part in self.words)

    def begins_a_gesture(self):
        """Far enough from the last press to be one of its own."""
        self.page.wait_for_timeout(400)

    def press(self):
        self.begins_a_gesture()
        self.page.locator("#press").tap()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).last.click()

    def ask(self, words, button="Ask"):
        self.page.get_by_label("A question, or a thing to find").fill(words)
        self.click(button)

    def tells(self, notice):
        """Shown, and played in Piper's voice."""
        self.reads(NOTICES[notice])
        self.until(lambda: self.heard.endswith(voiced(NOTICES[notice]).pcm))

    def choose(self, mode):
        self.click(mode)
        self.until(lambda: self.page.inner_text("#mode") == mode)
        self.reads("mode." if mode != "Aim and read" else mode)
        self.waits()

    def waits(self):
        """Until the answer has ended, and been played."""
        self.until(lambda: self.state == "Press" and not self.spy("played.some((each) => each.state === 'queued')"))

    def hide(self, hidden=True):
        """A headless page is never hidden, so it is only told so."""
        self.page.evaluate(
            """(value) => {
              Object.defineProperty(document, "hidden", {value, configurable: true});
              document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    def spy(self, expression):
        return self.page.evaluate(f"spy.{expression}")

    @property
    def words(self):
        return " ".join(self.page.locator("#words p").all_text_contents())

    @property
    def state(self):
        return self.page.text_content("#state")

    @property
    def heard(self):
        """The PCM that has been played to its end."""
        return b"".join(map(base64.b64decode, self.spy("played.filter((e) => e.state === 'heard').map((e) => e.pcm)")))

    def is_open(self, kind):
        return self.spy(f"tracks.some((track) => track.kind === '{kind}' && track.readyState === 'live')")

    def sent(self, *kinds):
        """What the companion sent, by the reference codec."""
        events = (event.split(" ")[1:] for event in self.spy("down").split("\n\n")[:-1] if event != ":")
        messages = (protocol.decode(name, base64.b64decode(data)) for name, data in events if name in protocol.DOWN)
        return [message for message in messages if getattr(message, "kind", "audio") in kinds]

    def last_answer(self):
        """The PCM that was sent for the latest request that had any."""
        chunks = self.sent("audio")
        return b"".join(chunk.pcm for chunk in chunks if chunk.request == chunks[-1].request)
