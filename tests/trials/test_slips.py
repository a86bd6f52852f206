"""The pages in Chromium, as people slip on them: wrong taps, two screens, reloads, and a phone of their own."""

import base64
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from firstsight.trials.recorder import Recorder
from firstsight.trials.review.phones import serving_phones
from firstsight.trials.serving import is_serving
from firstsight.trials.tasks.plan import Condition
from firstsight.trials.tasks.results import Result
from firstsight_bench.trial.agreement import score
from tests.hub.rig import until
from tests.phone.user import firstsight
from tests.trials.browsing import PHONE, choose, fill, heading, press, shows
from tests.trials.conftest import PROGRAM
from tests.trials.scenes import PLAN, add_scene, answer, play, silence, start, trial

ALL_THREES = {f"q{number}": 3 for number in range(1, 11)}


@pytest.fixture
def tasks(page, site, store):
    store.start("pilot", "P01", "glasses", plan=PLAN)
    page.goto(f"{site}sessions/1/tasks")
    return page


@pytest.fixture
def marking(tasks):
    press(tasks, "Start the task")
    press(tasks, "End the task")
    return tasks


@pytest.fixture
def screen(browser, site):
    """Another computer's."""
    with browser.new_context() as context:
        context.set_default_timeout(60_000)

        def open_page(path="sessions/1/tasks"):
            (page := context.new_page()).goto(site + path)
            return page

        yield open_page


def step(store, number=1):
    return store.tasks.progress(1).steps[number - 1]


def test_a_mistaken_end_is_undone_and_the_task_has_run_all_along(page, site, store, recorder, monkeypatch):
    monkeypatch.setattr("firstsight.trials.recorder.SILENT_S", 1e6)
    start(store, recorder, plan=PLAN)
    until(lambda: store.session(1).connected)
    page.goto(f"{site}sessions/1/tasks")
    for number, button in enumerate(("Start the task", "End the task", "Undo the end"), 1):
        press(page, button)
        until(lambda: store.session(1).attempt_id == store.tasks.progress(1).running_id)
        recorder.pressed("glasses", "capture")
        play(recorder)
        until(lambda number=number: store.counts(1)["all"] == number)
    shows(page, "Presses: 3.")
    press(page, "End the task")
    shows(page, re.compile("ended the task.*undid the end.*ended the task", re.DOTALL))
    [_, first, _, second] = store.tasks.history(store.tasks.progress(1), step(store))
    assert second.after["time_s"] > first.after["time_s"] and second.after["started_at"] == first.after["started_at"]
    assert [store.tasks.progress(1).step_during(each.record).number for each in store.entries("pilot")] == [1, 1, 1]


def test_a_count_a_rating_and_answers_can_be_cleared_and_the_record_shows_it(marking, site, store):
    choose(marking, outcome="success", trust=2, usefulness=4)
    marking.get_by_label("Presses").fill("7")
    marking.get_by_label("Time on task").fill("0:34")
    press(marking, "Save the marks")
    assert (step(store).presses, step(store).result.time_s) == (7, 34)
    marking.get_by_role("link", name="Soup").first.click()
    marking.get_by_label("Presses").fill("")
    marking.get_by_role("group", name="did you trust").get_by_label("No answer").check()
    press(marking, "Save the marks")
    assert (step(store).presses, step(store).result.trust, step(store).result.usefulness) == (None, None, 4)
    shows(marking, "success, 34 s, corrected")
    marking.get_by_role("link", name="Soup").first.click()
    shows(marking, "presses: none, was 7; trust: none, was 2")
    press(marking, "Undo the marks")
    assert (step(store).presses, step(store).result.trust) == (7, 2)

    marking.goto(f"{site}sessions/1/tasks/3")
    choose(marking, **ALL_THREES)
    press(marking, "Save the answers")
    press(marking, "Undo the answers")
    assert step(store, 3).stage == "waiting"
    press(marking, "Redo the answers")
    assert step(store, 3).questionnaire.score == 50


def test_a_participant_corrects_their_own_ratings(marking, store, screen):
    own = screen("sessions/1/next-scene")
    choose(own, usefulness=1, trust=1)
    press(own, "Save")
    own.get_by_role("link", name="Change “Soup”").click()
    shows(own, "Saved.")
    choose(own, trust=5)
    press(own, "Save")
    shows(marking, "trust: 5, was 1")
    expect(marking.get_by_label("5, completely")).to_be_checked()


def test_two_screens_keep_each_others_fields_and_ask_about_the_same_one(marking, store, screen, violations):
    other = screen()
    for page, note in ((marking, "Slow"), (other, "Quick")):
        choose(page, outcome="success")
        page.get_by_label("Note").fill(note)
    marking.get_by_label("Presses").fill("3")
    other.get_by_label("Wrong statements").fill("2")
    press(other, "Save the marks")
    shows(marking, "Another screen has moved on")
    press(marking, "Save the marks")
    shows(marking, "Another screen has saved note as “Quick”")
    assert (step(store).result.note, step(store).result.presses) == ("Quick", None)
    assert violations() == []
    marking.reload()
    shows(marking, "note: Slow")
    assert violations() == []
    marking.get_by_role("link", name="Not saved: The marks of step 1").click()
    expect(marking.get_by_label("Note")).to_have_value("Slow")
    press(marking, "Save the marks")
    result = step(store).result
    assert (result.note, result.presses, result.wrong_statements) == ("Slow", 3, 2)
    assert any(
        ("note", "Quick", "Slow") in each.differences
        for each in store.tasks.history(store.tasks.progress(1), step(store))
    )


def test_what_is_typed_looks_unsaved_and_outlives_a_reload_a_closed_tab_and_leaving(tasks, site, store):
    tasks.goto(f"{site}sessions/1/tasks/3")
    shows(tasks, "Nothing is saved yet.")
    choose(tasks, q1=5, q2=1)
    tasks.reload()
    shows(tasks, "Not saved yet.")
    expect(tasks.locator(".field.unsaved")).to_have_count(2)
    tasks.get_by_text("Go on without the answers").click()
    press(tasks, "Yes, go on")
    store.start("pilot", "P02", "other")
    tasks.goto(f"{site}sessions/2/tasks/3")
    page = tasks.context.new_page()
    tasks.close()
    page.goto(site)
    page.get_by_role("link", name="Not saved: The answers of step 3, of P01").click()
    expect(page.get_by_label("5, strongly agree").first).to_be_checked()
    choose(page, **{name: 3 for name in ALL_THREES if name not in ("q1", "q2")})
    press(page, "Save the answers")
    assert step(store, 3).questionnaire.answers[:3] == [5, 1, 3] and page.evaluate("localStorage.length") == 0

    page.goto(f"{site}sessions/1/tasks/3")
    shows(page, "Saved.")
    choose(page, q1=2)
    page.get_by_role("button", name="Discard my changes").click()
    expect(page.locator(".field.unsaved")).to_have_count(0)
    choose(page, q1=2)
    trial("forget", "P01", "--yes")
    page.goto(site)
    until(lambda: page.evaluate("localStorage.length + sessionStorage.length") == 0)


def test_an_update_wipes_nothing_that_is_being_typed(marking, store, screen):
    own = screen("sessions/1/next-scene")
    choose(own, usefulness=5)
    choose(marking, outcome="success")
    press(marking, "Save the marks")
    press(marking, "Start the task")
    shows(own, "Another screen has moved on")
    choose(own, trust=4)
    press(own, "Save")
    heading(own).to_have_text("Your task")
    assert (step(store).result.usefulness, step(store).result.trust) == (5, 4)

    press(marking, "End the task")
    marking.get_by_label("Note").press_sequentially("Half a")
    heading(own).to_have_text("How was that task?")
    choose(own, usefulness=2, trust=2)
    press(own, "Save")
    shows(marking, "The participant rated it")
    marking.keyboard.type(" note")
    choose(marking, outcome="failure")
    press(marking, "Save the marks")
    result = step(store, 2).result
    assert (result.note, result.trust, result.rated_by) == ("Half a note", 2, "participant")


def test_a_double_tap_does_one_thing_and_says_nothing_false(tasks, store):
    tasks.get_by_text("Skip this task").click()
    tasks.get_by_role("button", name="Yes, skip it").evaluate("(button) => (button.click(), button.click())")
    heading(tasks).to_have_text("Step 2 of 6")
    expect(tasks.get_by_role("alert")).to_have_count(0)
    assert [step(store, number).stage for number in (1, 2)] == ["done", "waiting"]
    press(tasks, "Undo the skip")
    heading(tasks).to_have_text("Step 1 of 6")
    press(tasks, "Start the task")
    is_deaf_at_first = """(button) => {
      button.replaceWith((button = button.cloneNode(true)));
      return getComputedStyle(button).pointerEvents === "none";
    }"""
    assert tasks.get_by_role("button", name="End the task").evaluate(is_deaf_at_first)


@pytest.mark.parametrize("when", ["before", "just before the end"])
def test_presses_are_missing_if_the_wearable_was_away(page, site, store, recorder, monkeypatch, when):
    monkeypatch.setattr("firstsight.trials.recorder.SILENT_S", 0 if when == "before" else 1e6)
    start(store, recorder, plan=PLAN)
    until(lambda: store.session(1).announced_at)
    page.goto(f"{site}sessions/1/tasks")
    press(page, "Start the task")
    shows(page, "Presses: not all counted" if when == "before" else "Presses: 0")
    press(page, "End the task")
    monkeypatch.setattr("firstsight.trials.recorder.SILENT_S", 0)
    shows(page, "Firstsight has no count.")
    assert step(store).presses is None


def test_a_plots_labels_are_whole_and_its_figures_have_the_same_decimals(page, store, tmp_path):
    names = [
        "The participant's own app, with VoiceOver at its usual speed and earphones",
        "WWWWWWWWWWWWWWWWWWWW 参加者のアプリ",
    ]
    plan = PLAN.model_copy(update={"conditions": [Condition(name=name) for name in names]})
    for code, time_s in (("A", 9.5), ("B", 12_000)):
        progress = store.tasks.progress(store.start("pilot", code, code, plan=plan).enrolment_id)
        for number, each in enumerate(each for each in progress.steps if each.task):
            result = Result(outcome="success", time_s=time_s, wrong_statements=int(number == 0 and code == "A"))
            store.tasks.save_result(progress, each, result.model_copy(update={"presses": number % 2}))
    trial("report", "pilot", "--out", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    for row in page.locator("table", has_text="Each condition").locator("tbody tr").all():
        figures = re.findall(r"[\d,]+(\.\d+)?", " ".join(row.locator("td").all_inner_texts()))
        assert len(set(map(len, figures))) <= 1
    plots = [each.get_attribute("src") for each in page.get_by_role("img").all()]
    assert len(plots) == 4
    for plot in plots:
        page.set_content(f"<body style='margin: 0'>{base64.b64decode(plot.partition(',')[2]).decode()}")
        frame, texts = page.locator("svg").bounding_box(), page.locator("text")
        boxes = [each.bounding_box() for each in texts.all()]
        assert not [box for box in boxes if box["x"] < 0 or box["x"] + box["width"] > frame["width"]]
        assert "".join(names).replace(" ", "") in "".join(texts.all_text_contents()).replace(" ", "")
        ticks = page.locator("text[text-anchor=middle]").all_text_contents()
        assert len({len(each.partition(".")[2]) for each in ticks}) == 1


def test_a_participants_page_ends_with_their_session_and_leads_to_no_researchers(page, site, store, session):
    add_scene(store, session)
    page.goto(site)
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Rate").click()
    own = opened.value
    heading(own).to_have_text("Rate scene 1")
    assert own.evaluate("[history.length, document.referrer, opener]") == [1, "", None]
    address = own.url
    trial("stop")
    add_scene(store, store.start("another", "P02", "glasses", frames=True))
    heading(own).to_have_text("This session is over")
    own.goto(address)
    heading(own).to_have_text("This session is over")
    assert not re.search("P0[12]|pilot|another|token", own.content())


def test_live_names_the_scene_that_it_shows_and_counts_the_newer(page, site, store, recorder):
    start(store, recorder, frames=True)
    events = answer("dog")
    take = play(recorder, events[:-2], outcome=None)
    page.goto(f"{site}sessions/1/live")
    shows(page, "Dog ahead.")
    page.get_by_label("Follow new scenes").uncheck()
    for event in events[-2:]:
        take.event(event, 900)
    take.end("finished")
    play(recorder, answer("cat"))
    expect(page.get_by_role("status")).to_contain_text("Scene 1. Newer scenes: 1.")
    shows(page, re.compile("Dog ahead.*The dog is brown", re.DOTALL))
    page.get_by_label("Follow new scenes").check()
    shows(page, re.compile(r"Scene 2\..*Cat ahead", re.DOTALL))


def test_a_held_picture_is_shown_and_speech_that_was_dropped_is_not_called_spoken(page, site, store, recorder, screen):
    start(store, recorder, frames=True, hold=True)
    play(recorder, outcome=None)
    own, listing = screen("sessions/1/next-scene"), screen("sessions/1/scenes")
    fill(own, "dog")
    press(own, "Save")
    take = play(recorder, answer("cat"), outcome=None)
    shows(own, "A new picture is waiting")
    page.goto(f"{site}sessions/1/live")
    expect(page.get_by_role("img", name="The frame of scene 2")).to_be_visible()
    shows(listing, "Held until rated")
    take.end("superseded")
    shows(page, "Not spoken: the wearer has heard none of this.")
    shows(listing, "Not spoken: Cat ahead.")


def test_playback_goes_on_when_the_detail_arrives(page, site, store, recorder):
    start(store, recorder)
    events = answer("dog")
    take = play(recorder, events[:-2], outcome=None)
    until(lambda: store.entry(1))
    page.goto(f"{site}scenes/1")
    player = page.locator("audio").element_handle()
    player.evaluate("(audio) => ((audio.muted = audio.loop = true), audio.play())")
    for event in events[-2:]:
        take.event(event, 900)
    shows(page, "The dog is brown.")
    assert player.evaluate("(audio) => audio.isConnected && !audio.paused")
    player.evaluate("(audio) => ((audio.loop = false), (audio.currentTime = 19.9))")
    expect(page.locator("audio")).to_have_attribute("src", re.compile("sentences=2"))


def test_no_page_says_recording_once_serve_is_gone_however_many_ask(page, site, store, monkeypatch):
    monkeypatch.setattr("firstsight.trials.recorder.SILENT_S", 1e6)
    with Recorder("edge") as recorder:
        start(store, recorder)
        page.goto(f"{site}sessions/1/live")
        shows(page, "glasses: recording.")
    shows(page, "not recording, because firstsight serve is not running")
    with ThreadPoolExecutor(8) as pages:
        assert not any(pages.map(lambda _: is_serving(), range(300)))


def test_the_researcher_sees_and_corrects_what_words_count_as(page, site, store, session):
    scene_id = add_scene(store, session, ("person", "pizza", "bench"))
    page.goto(f"{site}scenes/1/rate")
    fill(page, "boys wearing shorts", "slice of pizza", "somewhere to sit")
    press(page, "Save")
    press(page, "Save")
    page.goto(f"{site}scenes/1")
    shows(page, "person, pizza, somewhere to sit (no such name)")
    page.get_by_label("Third counts as").fill("bench")
    press(page, "Save the correction")
    shows(page, "person, pizza, bench")
    entry = store.entry(scene_id)
    assert score(entry, None).scmi == 1 and entry.rating.labels[2] == "somewhere to sit"
    press(page, "Undo the ranking")
    assert score(store.entry(scene_id), None).scmi == 2 / 3


def test_a_paired_phone_runs_a_trial_over_https_and_gives_the_participant_a_link(browser, store, tmp_path):
    store.start("pilot", "P01", "glasses", plan=PLAN)
    contexts = [browser.new_context(viewport=PHONE, has_touch=True, ignore_https_errors=True) for _ in range(2)]
    phone, other = (context.new_page() for context in contexts)
    with serving_phones("token", silence, "127.0.0.1", 0) as address:
        origin, link = address.urls()[0], json.loads(firstsight("pair", "lead", "--researcher", "--json"))["link"]
        phone.goto(link)
        phone.get_by_role("link", name="Tasks").tap()
        press(phone, "Start the task")
        other.goto(link)
        shows(other, "This phone is not paired")
        assert [other.goto(origin + key).status for key in ("researcher/", "token/")] == [403, 403]
        forged = phone.request.post(f"{origin}researcher/sessions/1/tasks/1", form={"action": "end", "attempt": "1"})
        assert forged.status == 403 and step(store).stage == "running"

        phone.get_by_role("link", name="Their link").tap()
        phone.get_by_role("img").screenshot(path=tmp_path / "code.png")
        other.goto(zxingcpp.read_barcode(np.asarray(Image.open(tmp_path / "code.png").convert("L"))).text)
        heading(other).to_have_text("Your task")

    command = [PROGRAM, "trial", "review", "--phone", str(address.port), "--host", "127.0.0.1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as again:
        try:
            again.stdout.readline()
            phone.goto(origin)
            heading(phone).to_have_text("Sessions")
            assert "lead: a researcher's phone" in firstsight("pair")
            firstsight("unpair", "lead")
            until(lambda: phone.request.get(f"{origin}researcher/").status == 403)
        finally:
            again.terminate()
    for context in contexts:
        context.close()
