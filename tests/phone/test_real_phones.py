"""What only a real iPhone or Android shows, in Chromium, with stand-ins that behave as the browsers' sources say."""

import io
from pathlib import Path

import pytest
from PIL import Image

from tests.hub.rig import voiced
from tests.phone.conftest import PAGE
from tests.phone.user import NOTICES, link_for

# Chrome on a phone with several back cameras, which takes the last in its list that faces the right way.
ANDROID = """if (location.protocol === "https:") {
  const { getUserMedia } = MediaDevices.prototype, names = ["1, facing front", "0, facing back", "2, facing back"];
  const cameras = names.map((name) => ({ kind: "videoinput", label: `camera2 ${name}`, deviceId: name }));
  MediaDevices.prototype.enumerateDevices = async () => cameras;
  MediaDevices.prototype.getUserMedia = async function ({ video: { deviceId, ...video } }) {
    if (spy.tracks.some((each) => each.readyState === "live")) throw new DOMException("", "NotReadableError");
    const stream = await getUserMedia.call(this, { video });
    const { label } = cameras.findLast((each) => !deviceId || each.deviceId === deviceId.exact);
    Object.defineProperty(stream.getVideoTracks()[0], "label", { value: label });
    return stream;
  };
  HTMLImageElement.prototype.decode = async function () {
    await new Promise((done) => this.addEventListener("load", done));
    if (this.naturalWidth * this.naturalHeight > 32e6) throw new DOMException("", "EncodingError");
  };
}"""


@pytest.fixture
def iphone(companion, user):
    user.page.add_init_script(path=Path(__file__).with_name("iphone.js"))
    return user.open(link_for("mine"))


@pytest.fixture
def android(companion, user):
    user.page.add_init_script(ANDROID)
    return user.open(link_for("mine"))


def test_voiceover_reads_each_sentence_once(iphone, page):
    page.get_by_label("Speak through my screen reader").check()
    iphone.ask("page")
    iphone.reads(PAGE[-1])
    iphone.waits()
    assert page.evaluate("iphone.voiceOver") == list(PAGE)


@pytest.mark.parametrize("stuck", [False, True])
def test_a_watch_that_a_call_has_silenced_stops_and_says_so_and_nothing_stale_plays(companion, iphone, page, stuck):
    iphone.choose("Watch")
    iphone.press()
    iphone.until(lambda: len(companion.requests) >= 2)
    page.evaluate("iphone.ring()")
    iphone.reads(NOTICES["sound"])
    iphone.until(lambda: NOTICES["sound"] in page.evaluate("iphone.voiceOver"))
    assert iphone.state == "Press" and not iphone.spy("played.some((each) => each.state === 'queued')")
    before = iphone.heard
    page.evaluate("iphone.hangUp", stuck)
    iphone.until(lambda: iphone.heard == before + voiced(NOTICES["sound"]).pcm)


def test_sound_that_claims_to_run_and_does_not_is_renewed(iphone, page):
    iphone.waits()
    page.evaluate("iphone.ring(), iphone.hangUp(true)")
    iphone.ask("long")
    iphone.tells("sound")
    iphone.press()
    iphone.until(lambda: iphone.heard.endswith(voiced("Cup ahead.", 0.3).pcm))


def test_a_stream_that_is_held_back_is_pushed_through_without_waiting_for_the_next_message(iphone, page):
    iphone.press()
    iphone.reads("Cup ahead.")
    iphone.waits()
    released = page.evaluate("iphone.released")
    pauses = [by for held, by in released if "data: " in held and "data: " not in by]
    assert pauses and set("".join(pauses)) == {":", "\n"}


def test_the_screen_is_kept_on_from_the_first_touch_and_its_loss_is_told(companion, iphone, page):
    assert page.evaluate("iphone.lock") is None
    iphone.choose("Watch")
    iphone.press()
    iphone.until(lambda: len(companion.requests) >= 3)
    assert page.evaluate("iphone.lock.released") is False and NOTICES["may_sleep"] not in iphone.words
    page.evaluate("iphone.lock.released = iphone.lowPower = true")
    iphone.reads(NOTICES["may_sleep"])


def test_a_second_asking_for_the_camera_waits_for_a_press_and_is_told(companion, iphone, page):
    iphone.hide()
    page.evaluate("iphone.asks = true")
    iphone.hide(False)
    iphone.press()
    iphone.tells("camera_asked")
    assert page.evaluate("iphone.prompts") == 1
    page.evaluate("iphone.allow()")
    iphone.reads("Cup ahead.")
    iphone.click("Talk")
    iphone.tells("microphone_asked")


def test_the_main_camera_is_opened_in_place_of_the_ultra_wide(android):
    assert android.spy("tracks.filter((each) => each.readyState === 'live').map((each) => each.label)") == [
        "camera2 0, facing back"
    ]


def test_a_photo_of_50_megapixels_is_opened(companion, android, tmp_path):
    Image.new("L", (8160, 6144), 200).save(tmp_path / "large.jpg")
    android.page.set_input_files("#photo", tmp_path / "large.jpg")
    android.reads("Cup ahead.")
    picture = Image.open(io.BytesIO(companion.requests[-1].image)).convert("L")
    assert (picture.width, picture.getpixel((800, 600))) == (1600, pytest.approx(200, abs=3))


def test_a_forgotten_certificate_is_told_with_its_remedy(companion, android, page):
    """To a script, it is a connection that fails like any other."""
    page.route("**/up/**", lambda route: route.abort("connectionfailed"))
    page.route("**/down", lambda route: route.abort("connectionfailed"))
    android.press()
    android.reads("reload this page and go past the browser's warning")
