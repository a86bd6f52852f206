"""The page in Chromium, against a scripted pipeline."""

import io
import time

import numpy as np
import pytest
import soundfile
from PIL import Image
from playwright.sync_api import Error

from firstsight.link import pairings
from firstsight.meaning.wishes import Wish
from firstsight.samples import PHOTO
from tests.hub.rig import voiced
from tests.phone.conftest import MARKUP, Companion
from tests.phone.user import NOTICES, firstsight, link_for


@pytest.fixture
def paired(companion, user):
    return user.open(link_for("mine"))


def picture(request):
    return Image.open(io.BytesIO(request.image))


def test_a_press_plays_what_was_sent_and_only_the_credential_is_kept(companion, paired, page):
    assert "#" not in page.url and paired.spy("wanted.video.facingMode") == "environment"
    paired.press()
    paired.reads("Cup ahead.")
    paired.waits()
    assert paired.heard.endswith(voiced("Cup ahead.", 0.3).pcm) and paired.spy("announced") == []
    [request] = companion.requests
    assert (request.mode, request.settings.directions, picture(request).size) == ("describe", "sides", (640, 480))
    seen, scene = (np.asarray(each.resize((64, 48)), float) for each in (picture(request), Image.open(PHOTO)))
    assert np.abs(seen - scene).mean() < 8  # so it is neither mirrored nor turned
    assert paired.spy("locks")

    stored = page.context.storage_state(indexed_db=True)
    [cookie] = stored["cookies"]
    assert not stored["origins"] and (cookie["httpOnly"], cookie["secure"], cookie["sameSite"]) == (
        True,
        True,
        "Strict",
    )
    assert page.evaluate("caches.keys()") == [] and page.evaluate("sessionStorage.length") == 0


def test_reading_takes_a_larger_picture_and_markup_stays_text(companion, paired, page):
    paired.choose("Read")
    paired.press()
    paired.reads(f"{MARKUP} Second line.")
    assert picture(companion.requests[-1]).size == (1600, 1200) and not page.locator("#words p *").count()
    paired.waits()
    for control, said in [("Next", "That was the end."), ("Faster", "Speed 210.")]:
        paired.click(control)
        paired.until(lambda said=said: paired.words == f"{MARKUP} Second line. {said}")
        paired.waits()
    paired.click("Louder")
    paired.reads("Volume 95.")
    read = companion.requests[-1]
    paired.click("Tell me more")
    paired.until(lambda: (companion.requests[-1].mode, companion.requests[-1].image) == ("more", read.image))


def test_a_screen_reader_speaks_in_place_of_piper_and_the_choice_is_kept(companion, paired, page):
    page.get_by_label("Speak through my screen reader").check()
    paired.until(lambda: pairings.load()["mine"].phone.screen_reader)
    paired.open(page.url)
    assert page.get_by_label("Speak through my screen reader").is_checked()
    paired.choose("Read")
    page.evaluate("document.querySelector('#press').click()")  # as a screen reader presses it
    paired.until(lambda: paired.spy("announced")[-2:] == [MARKUP, "Second line."])
    paired.waits()
    assert paired.spy("played") == [] and not page.locator("#live p *").count()


def test_the_button_stops_repeats_and_opens_the_menu(companion, paired, page):
    paired.ask("long")
    paired.until(lambda: len(paired.heard) > 20000)
    paired.press()
    paired.until(lambda: any(end.status == "stopped" for end in paired.sent("end")))
    assert not paired.spy("played.some((each) => each.state === 'queued')") and paired.words == "long long ahead."

    paired.press()
    paired.reads("Cup ahead.")
    paired.waits()
    paired.begins_a_gesture()
    page.evaluate("{ const button = document.querySelector('#press'); button.click(); button.click(); }")
    paired.reads("Earlier")
    paired.waits()

    companion.ears.wish = None  # a hold in silence
    page.locator("#press").focus()
    page.keyboard.down("Space")
    paired.reads("Describe.")
    assert not paired.is_open("audio")
    page.keyboard.up("Space")
    paired.reads(" mode.")


def test_a_click_just_after_a_tap_is_a_press_and_the_tap_s_own_click_is_not(companion, paired, page):
    page.evaluate(
        """{
          const button = document.querySelector("#press");
          button.setPointerCapture = () => {}; // there is no pointer
          for (const kind of ["pointerdown", "pointerup"])
            button.dispatchEvent(new PointerEvent(kind, { isPrimary: true }));
          button.click();
          button.click();
        }"""
    )
    paired.until(lambda: paired.words not in ("", "Ready."))
    assert paired.words == "Nothing to repeat yet."


def test_talk_opens_the_microphone_until_stop_and_print_gets_a_larger_picture(companion, phone, paired):
    soundfile.write(phone.microphone, 0.5 * np.sin(2 * np.pi * 440 * np.arange(48000 * 20) / 48000), 48000)
    companion.ears.wish = Wish("ask", "Keys", of_print=True)
    assert not paired.is_open("audio")
    paired.click("Talk")
    paired.until(lambda: any(each.audio.duration_ms > 1000 for each in companion.ears.recordings))
    assert paired.is_open("audio")
    paired.click("Stop")
    assert not paired.is_open("audio")
    paired.reads("My keys? Keys ahead.")
    audio = companion.ears.recordings[-1].audio
    spectrum = np.abs(np.fft.rfft(np.frombuffer(audio.pcm, "<i2")))
    assert spectrum.argmax() / audio.duration_ms * 1000 == pytest.approx(440, abs=10)
    assert picture(companion.requests[-1]).size == (1600, 1200)


def test_a_hold_asks_about_the_picture_of_its_press(companion, paired, page):
    page.locator("#press").hover()
    page.mouse.down()
    paired.until(lambda: companion.ears.recordings)
    page.mouse.up()
    paired.reads("Keys ahead.")
    assert companion.requests[-1].words == "Keys" and not paired.is_open("audio")
    assert voiced("Cup ahead.").pcm[:100] not in paired.heard


def test_sides_are_the_pictures_for_a_webcam_and_a_photo(companion, new_user, tmp_path):
    laptop = new_user(facing_away=False).open(link_for("laptop"))
    laptop.tells("facing")
    laptop.press()
    laptop.reads("Cup ahead.")
    assert companion.requests[-1].settings.directions == "picture"

    user = new_user().open(link_for("mine"))
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Maker"  # on its side
    Image.open(PHOTO).resize((4000, 3000)).save(tmp_path / "photo.jpg", exif=exif)
    with user.page.expect_file_chooser() as chooser:
        user.click("Choose a photo")
    chooser.value.set_files(tmp_path / "photo.jpg")
    user.reads("Cup ahead.")
    user.ask("Saucer", "Ask about the last picture")
    user.reads("Saucer ahead.")
    for request in companion.requests[-2:]:
        assert (request.settings.directions, picture(request).size) == ("picture", (1200, 1600))
        assert not picture(request).getexif()
    user.click("Ask with the camera instead")
    user.ask("Spoon")
    user.reads("Spoon ahead.")
    assert companion.requests[-1].settings.directions == "sides"

    white_on_clear = Image.new("RGBA", (60, 60))
    white_on_clear.paste("white", (20, 20, 40, 40))
    white_on_clear.save(tmp_path / "clear.png")
    user.page.set_input_files("#photo", tmp_path / "clear.png")
    user.reads("Cup ahead.")
    assert [picture(companion.requests[-1]).convert("L").getpixel((at, at)) > 128 for at in (5, 30)] == [False, True]
    (tmp_path / "notes.jpg").write_text("not a photo")
    user.page.set_input_files("#photo", tmp_path / "notes.jpg")
    user.tells("photo")


def test_watching_goes_on_after_faster(companion, paired):
    paired.choose("Watch")
    paired.press()
    paired.until(lambda: len(companion.requests) >= 2)
    paired.click("Faster")
    faster = [("watch", companion.requests[0].settings.rate_wpm + 30)] * 2
    paired.until(lambda: [(each.mode, each.settings.rate_wpm) for each in companion.requests[-2:]] == faster)


def test_watching_stops_aloud_in_the_background(companion, paired):
    paired.choose("Watch")
    paired.press()
    paired.until(lambda: len(companion.requests) >= 3)
    paired.hide()
    paired.tells("background")
    assert not paired.is_open("video")
    paired.hide(False)
    paired.until(lambda: paired.is_open("video"))
    paired.waits()
    frames = len(companion.requests)
    paired.ask("door", "Guide me to it")
    paired.until(lambda: len(companion.requests) >= frames + 3)
    assert {(each.mode, each.words, bool(each.stream)) for each in companion.requests[-2:]} == {("find", "door", True)}


def test_refused_devices_are_told_with_their_remedy(companion, user, page):
    page.context.clear_permissions()
    page.context.grant_permissions([])
    user.open(link_for("mine"), NOTICES["camera_refused"])
    user.click("Talk")
    user.tells("microphone_refused")
    user.press()
    user.tells("camera_refused")
    user.ask(" ")
    user.tells("no_words")
    page.context.grant_permissions(["camera"])
    user.press()
    user.reads("Cup ahead.")


def test_a_camera_that_was_taken_away_does_not_answer_with_its_last_picture(companion, paired, page):
    paired.spy("tracks[0].stop()")
    page.evaluate("navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'AbortError')); 0")
    paired.press()
    paired.tells("camera")
    assert not companion.requests


def test_the_picture_is_fresh_while_the_preview_is_scrolled_away(companion, user, page):
    page.add_init_script("""{
      const canvas = document.createElement("canvas"), pen = canvas.getContext("2d");
      setInterval(() => ((pen.fillStyle = window.scene ?? "black"), pen.fillRect(0, 0, 300, 150), window.drawn++), 50);
      if (navigator.mediaDevices) navigator.mediaDevices.getUserMedia = async () => canvas.captureStream();
    }""")
    page.set_viewport_size({"width": 320, "height": 256})
    user.open(link_for("mine"))
    page.locator("#question").scroll_into_view_if_needed()
    page.evaluate("scene = 'white', drawn = 0")
    user.until(lambda: page.evaluate("drawn") > 20)
    user.ask("Wall")
    user.reads("Wall ahead.")
    assert picture(companion.requests[-1]).convert("L").getpixel((5, 5)) > 250


def test_chromes_warning_can_be_passed_as_the_docs_say(companion, phone, new_user):
    with phone.browser.new_context(permissions=["camera"]) as context:
        user = new_user(context)
        with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
            user.page.goto(link_for("mine"))
        user.click("Advanced")
        user.page.get_by_text("Proceed to 127.0.0.1").click()
        user.page.wait_for_selector("#words p")
        user.faults.clear()  # the warning's own pictures
        user.page.locator("#press").click()
        user.reads("Cup ahead.")


def test_a_lost_companion_is_told_and_found_again(user):
    with Companion() as first:
        user.open(link_for("mine"))
        user.until(lambda: user.page.evaluate("performance.getEntries().some((e) => e.name.endsWith('background'))"))
        user.choose("Watch")
        user.press()
        user.until(lambda: first.requests)
    user.tells("no_companion")
    with Companion(first.port):
        user.tells("ready")
        user.choose("Describe")
        user.press()
        user.reads("Cup ahead.")


def test_a_used_link_a_second_tab_and_unpairing_are_each_told(companion, user, new_user):
    link = link_for("mine")
    user.open(link)
    stranger = new_user().open(link, NOTICES["bad_link"])
    stranger.press()
    stranger.tells("unpaired")
    assert not stranger.is_open("video") and not companion.requests

    tab = new_user(user.page.context).open(link)  # the phone that used it may open it again
    user.tells("replaced")
    user.press()
    user.tells("ready")
    tab.reads(NOTICES["replaced"])

    user.ask("long")
    user.reads("long ahead.")
    firstsight("unpair", "mine")
    user.tells("unpaired")
    assert not user.is_open("video")
    user.page.goto(link_for("mine"))  # only the part after the # differs, so the page is not loaded again
    user.tells("ready")


def test_a_page_from_another_origin_gets_nothing(companion, paired):
    """It is on the same host, so the browser sends the cookie."""
    with Companion() as other:
        page = paired.page.context.new_page()
        page.route("**/elsewhere", lambda route: route.fulfill(body="<p>Elsewhere", content_type="text/html"))
        page.goto(f"https://127.0.0.1:{other.port}/elsewhere")
        attempt = """([url, mode]) => fetch(url, {method: "POST", mode, credentials: "include", body: "picture"})
            .then((response) => response.text(), () => "")"""
        for path in ("down", "up/frame"):
            for mode in ("cors", "no-cors"):
                assert page.evaluate(attempt, [f"https://127.0.0.1:{companion.port}/{path}", mode]) == ""
    time.sleep(0.2)
    assert not companion.requests and paired.words == "Ready."


def test_the_keyboard_reaches_every_control_and_works_it(companion, paired, page):
    controls = page.locator("button:visible, input:visible, #words")
    for index in range(controls.count()):
        page.keyboard.press("Tab")
        assert controls.nth(index).evaluate(
            "(each) => each === document.activeElement && getComputedStyle(each).outlineWidth === '4px'"
        )
    page.locator("#press").press("Enter")
    paired.reads("Cup ahead.")
    page.locator("#question").fill("long")
    page.keyboard.press("Enter")
    paired.reads("long ahead.")
    page.keyboard.press("Escape")
    paired.waits()
    assert [request.mode for request in companion.requests] == ["describe", "ask"]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_is_accessible_when_narrow_and_zoomed(paired, page, violations, scheme, tmp_path):
    page.emulate_media(color_scheme=scheme)
    paired.ask("Pneumonoultramicroscopicsilicovolcanoconiosis")
    paired.reads(" ahead.")
    for width, height in [(320, 568), (320, 256)]:  # the second is 1280 by 1024 at 400%
        page.set_viewport_size({"width": width, "height": height})
        assert violations() == []
        page.evaluate("scrollTo(0, 0)")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        button = page.locator("#press").bounding_box()
        assert button["width"] * button["height"] > 0.5 * width * height
        page.screenshot(path=tmp_path / f"{scheme}-{height}.png", full_page=True)
