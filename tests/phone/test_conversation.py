"""The conversation on the phone's screen, and settings that end nothing. In Chromium, against a scripted pipeline."""

import io

import pytest
from PIL import Image

from firstsight.link import pairings
from firstsight.samples import PHOTO
from firstsight.trials.recorder import Recorder
from tests.hub.rig import voiced
from tests.phone.conftest import PAGE, Companion
from tests.phone.user import NOTICES, firstsight, link_for

# Whether the last line of the sentence is inside the box, and the box inside the window.
ENDS_IN_VIEW = """(sentence) => {
  const [{bottom}, box] = [sentence, sentence.parentElement].map((each) => each.getBoundingClientRect());
  return box.top < bottom && bottom <= Math.min(box.bottom, innerHeight) + 1;
}"""
BROKEN_WORDS = """() => [...document.querySelectorAll("button, label")].flatMap((each) => {
  const texts = document.createTreeWalker(each, NodeFilter.SHOW_TEXT), broken = [];
  while (texts.nextNode()) for (const word of texts.currentNode.data.matchAll(/\\S+/g)) {
    const range = new Range();
    range.setStart(texts.currentNode, word.index);
    range.setEnd(texts.currentNode, word.index + word[0].length);
    if (range.getClientRects().length > 1 || range.getBoundingClientRect().right > innerWidth) broken.push(word[0]);
  }
  return broken;
})"""


@pytest.fixture
def paired(companion, user):
    return user.open(link_for("mine"))


def size_of(request):
    return Image.open(io.BytesIO(request.image)).size


def test_questions_after_a_chosen_photo_are_about_it_until_the_camera_is_used(companion, paired, page):
    page.set_input_files("#photo", PHOTO)
    paired.reads("Cup ahead.")
    photo = companion.requests[-1].image
    page.locator("#question").fill("Saucer")
    page.locator("#question").press("Enter")
    paired.until(lambda: paired.words == "Cup ahead. Saucer Saucer ahead.")
    paired.ask("spoon", "Find it")
    paired.reads("spoon ahead.")
    paired.click("Talk")
    paired.until(lambda: companion.ears.recordings)
    paired.click("Stop")
    paired.reads("Keys ahead.")
    assert {(each.image, each.settings.directions) for each in companion.requests} == {(photo, "picture")}
    paired.click("Ask with the camera instead")
    paired.ask("Wall")
    paired.until(lambda: paired.words == "Wall Wall ahead.")
    assert size_of(companion.requests[-1]) == (1600, 1200) and page.locator("#subject").is_hidden()


def test_a_photo_that_is_chosen_in_a_displaced_tab_takes_it_back(companion, paired, new_user):
    new_user(paired.page.context).open(paired.page.url)
    paired.reads(NOTICES["replaced"])
    paired.page.set_input_files("#photo", PHOTO)
    paired.reads("Cup ahead.")


def test_the_type_follows_the_speech_and_can_be_copied_and_saved(companion, paired, page):
    page.context.grant_permissions(["camera", "clipboard-read", "clipboard-write"])
    paired.ask("page")
    page.wait_for_selector("#words .spoken")
    paired.click("Copy the text")
    page.locator("#words").scroll_into_view_if_needed()
    last = page.locator("#words .spoken", has_text=PAGE[-1])
    last.wait_for()
    paired.waits()
    assert last.evaluate(ENDS_IN_VIEW) and page.evaluate("words.scrollTop") > 0
    assert paired.heard.endswith(b"".join(voiced(each, 0.6).pcm for each in PAGE))

    paired.click("Louder")
    paired.reads("Volume 95.")
    paired.click("Back")
    page.wait_for_selector("#words .spoken:not(.passing)")
    paired.click("Tell me more")
    paired.reads("Cup ahead.")
    text = "\n".join(["page", *PAGE, "Cup ahead.", ""])
    paired.waits()
    paired.click("Copy the text")
    paired.tells("copied")
    assert page.evaluate("navigator.clipboard.readText()") == text
    with page.expect_download() as download:
        paired.click("Save the text")
    assert download.value.path().read_text(encoding="utf-8-sig") == text


def test_the_remedy_at_the_end_of_a_long_notice_comes_into_view(companion, user, page):
    page.set_viewport_size({"width": 320, "height": 480})
    user.open(link_for("mine").partition("#")[0], NOTICES["unpaired"])
    notice = page.locator("#words p")
    user.until(lambda: notice.evaluate(ENDS_IN_VIEW))
    assert notice.bounding_box()["height"] > page.locator("#words").bounding_box()["height"]


def test_typed_commands_are_obeyed(companion, paired):
    paired.ask("long")
    paired.reads("long ahead.")
    paired.ask("Stop.")
    paired.reads("Stopped.")
    paired.ask("help")
    paired.reads("Ask a question, or say")
    assert len(companion.requests) == 1


def test_no_setting_ends_what_is_playing(companion, paired, page):
    paired.ask("page")
    page.wait_for_selector("#words .spoken")
    settings = page.locator("[data-setting=faster], [data-setting=louder], [data-mode=watch], #reader")
    settings.evaluate_all("(all) => all.forEach((each) => each.click())")
    paired.until(lambda: PAGE[-1] in paired.spy("announced"))
    paired.waits()
    assert not paired.spy("played.some((each) => each.state === 'stopped')")
    lines = {each.line: each.text for each in paired.sent("headline", "detail", "notice")}
    spoken = [lines[cue.line] for cue in paired.sent("cue")]
    assert [each for each in spoken if each in PAGE] == list(PAGE) and len(spoken) == len(PAGE) + 3


def test_the_mode_and_the_speaker_outlast_a_restart_of_serve(user, page):
    with Companion() as first:
        user.open(link_for("mine")).choose("Read")
    page.get_by_label("Speak through my screen reader").check()
    with Companion(first.port) as second:
        user.until(lambda: pairings.load()["mine"].phone.screen_reader)
        user.until(
            lambda: user.sent("beat")[-1].mode == "read" and user.sent("beat")[0].hub != user.sent("beat")[-1].hub
        )
        user.press()
        user.until(lambda: "Second line." in user.spy("announced"))
        assert second.requests[-1].mode == "read"


def test_the_conversation_goes_when_a_trials_session_changes(user):
    with Recorder("edge") as recorder, Companion(observer=recorder):
        user.open(link_for("mine")).ask("Diary")
        user.reads("Diary ahead.")
        user.waits()
        firstsight("trial", "start", "pilot", "--device", "mine", "--participant", "P01")
        user.reads("recording is on")
        assert "Diary" not in user.words


@pytest.mark.parametrize("size", [(320, 256), (98, 190)], ids=["laptop", "phone"])
def test_at_400_percent_the_field_stays_in_view_and_no_word_is_broken(paired, page, size):
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    field = page.locator("#question")
    field.fill("Cup")
    field.press("Enter")
    paired.reads("Cup ahead.")
    box = field.bounding_box()
    assert 0 <= box["y"] <= size[1] - box["height"] and page.evaluate(BROKEN_WORDS) == []


def test_a_tap_that_a_busy_phone_is_slow_to_notice_is_still_a_tap(companion, paired, page):
    page.evaluate(
        """async () => {
          const button = document.querySelector("#press");
          const [down, up] = ["pointerdown", "pointerup"].map((kind) => new PointerEvent(kind, { isPrimary: true }));
          button.setPointerCapture = () => {}; // there is no pointer
          button.dispatchEvent(down);
          await new Promise((done) => setTimeout(done, 700));
          button.dispatchEvent(up);
        }"""
    )
    paired.reads("Cup ahead.")
    assert "Keys" not in paired.words and not paired.is_open("audio")
