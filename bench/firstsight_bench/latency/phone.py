"""From a tap on the phone's page to its first sound, beside an MQTT wearable's first audio on the same frames."""

import io
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from firstsight.link import pairings
from firstsight.phone import address
from firstsight_bench.browser import fake_phone
from firstsight_bench.latency import served
from firstsight_bench.latency.frames import Frames
from firstsight_bench.latency.summary import BESIDE_THE_PHONE, PHONE
from firstsight_bench.latency.timing import Run, Timing, names_an_object

if TYPE_CHECKING:
    from playwright.sync_api import Page

_CAMERA_SIDE_PX = 1600  # as the page asks of a real one, so that it pays for scaling the picture down
_PATIENCE_MS = 300_000
# The sound's time is when the browser says that its first sample reaches the output, not when it arrived.
_STOPWATCH = """{
  const { start } = AudioBufferSourceNode.prototype;
  window.timed = { playing: 0 };
  addEventListener("pointerdown", (event) => (timed.tap_ms = event.timeStamp), true);
  AudioBufferSourceNode.prototype.start = function (at_s) {
    const { contextTime, performanceTime } = this.context.getOutputTimestamp();
    const spoken = document.querySelector("#words [data-kind]"); // text comes before its sound, and a tone has none
    if (timed.tap_ms && spoken) timed.sound_ms ??= performanceTime + 1000 * (at_s - contextTime) - timed.tap_ms;
    timed.playing++;
    this.addEventListener("ended", () => timed.playing--);
    start.call(this, at_s);
  };
}"""


def compare(warm_up: bytes, frames: Frames, *arguments: str) -> dict[str, Run]:
    """The two take turns, and the page's camera runs throughout, so both meet the same load."""
    tapped, pressed = Run(), Run()
    with (
        served.companion(1, *arguments, "--phone", "0") as companion,
        tempfile.TemporaryDirectory() as folder,
        fake_phone(Path(folder)) as phone,
    ):
        where = address.last_served()
        assert where
        page = phone.profile().new_page()
        page.set_default_timeout(_PATIENCE_MS)
        page.add_init_script(_STOPWATCH)
        link = f"{where.urls()[0]}#phone.{pairings.invite('phone')}"
        for name, jpeg in ({"": warm_up} | frames).items():
            image = Image.open(io.BytesIO(jpeg))
            width, height = (side * _CAMERA_SIDE_PX // max(image.size) for side in image.size)
            phone.point_at(image.resize((width, height), Image.Resampling.LANCZOS))
            _open(page, link)
            pressed.timings |= companion.alone({}, {name: jpeg}).timings
            companion.usage.settle()
            tapped.timings[name] = _tap(page)
    del tapped.timings[""], pressed.timings[""]
    return {PHONE: tapped, BESIDE_THE_PHONE: pressed}


def _open(page: "Page", link: str) -> None:
    page.goto("about:blank")
    page.goto(link)
    page.wait_for_selector("#words p")
    page.wait_for_function("() => performance.getEntries().some((each) => each.name.endsWith('notice/background'))")
    page.wait_for_function("() => !timed.playing")


def _tap(page: "Page") -> Timing:
    page.tap("#press")
    page.wait_for_timeout(1000)  # asking sooner would take time from the page
    page.wait_for_function("() => timed.sound_ms")
    first = page.locator("#words p").first
    kind, text, sound_ms = first.get_attribute("data-kind") or "", first.inner_text(), page.evaluate("timed.sound_ms")
    page.keyboard.press("Escape")
    return Timing(text, first_audio_ms=sound_ms if names_an_object(kind, text) else None)
