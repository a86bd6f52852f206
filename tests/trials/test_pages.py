"""The review pages and the report in Chromium. They are in one file so that they share one browser."""

import json
import os
import re
import statistics
import subprocess
import sys
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import expect

from firstsight.link.pairings import pair
from firstsight.meaning.scene import Box, Scene, Thing
from firstsight.trials.nouns import name_of
from firstsight.trials.recorder import Recorder
from firstsight.trials.records import KeptScene, Said
from firstsight.trials.review.access import Keys, Seat
from firstsight.trials.tasks.plan import Condition, Task
from firstsight.trials.tasks.results import Questionnaire, Result
from firstsight_bench.trial.agreement import score
from tests.hub.rig import Rig, Scripted, until
from tests.trials.browsing import PHONE, ZOOMED, choose, fill, heading, press
from tests.trials.conftest import review
from tests.trials.scenes import JPEG, PLAN, SCRIPT, add_scene, answer, play, report_tables, sheet, start, trial

# Text that is outside the window, or inside something that cuts it off or scrolls it.
CUT_OFF = """() => [...document.querySelectorAll("main, main *")].filter((each) =>
    each.checkVisibility() && !each.closest("svg, textarea, input, .unseen, .repeat") &&
    (each.getBoundingClientRect().right > innerWidth + 1 ||
     (each.clientWidth && each.scrollWidth > each.clientWidth + 1))
).map((each) => each.outerHTML.slice(0, 80))"""


def test_rating_by_keyboard_alone(page, site, store, session):
    page.goto(f"{site}sessions/1/next-scene")
    heading(page).to_have_text("Nothing to rate")
    add_scene(store, session, ("zebra",))
    expect(page.get_by_label("First object")).to_be_focused()
    assert "zebra" not in page.content().lower()
    page.keyboard.type("horse\ngate\ntree\n")
    expect(page.get_by_role("main")).to_contain_text("Zebra ahead.")
    assert store.entry(1).rating.labels == ["horse", "gate", "tree"]


def test_the_live_view_follows_scenes_and_keeps_the_focus(page, site, store, session):
    add_scene(store, session)
    page.goto(f"{site}sessions/1/live")
    page.get_by_role("link", name="Rate scene 1").focus()
    add_scene(store, session, ("zebra", "person"))
    expect(page.locator("svg text")).to_have_text(["1 zebra", "2 person"])
    expect(page.get_by_label("Follow new scenes")).to_be_focused()
    trial("forget", "P01", "--yes")
    expect(page.get_by_role("main")).to_contain_text("may have been erased")


def test_an_open_form_moves_on_to_a_newer_photo_and_comes_back(page, site, store, session):
    add_scene(store, session)
    page.goto(f"{site}sessions/1/next-scene")
    fill(page, "kettle")
    add_scene(store, session)
    heading(page).to_have_text("Rate scene 2")
    expect(page.get_by_label("First object")).to_have_value("")
    fill(page, "cup")
    press(page, "Save")
    page.get_by_role("link", name="Rate the next scene").click()
    expect(page.get_by_label("First object")).to_have_value("kettle")
    press(page, "Save")
    assert [entry.rating.labels for entry in store.entries("pilot")] == [["kettle"], ["cup"]]
    assert page.evaluate("sessionStorage.length") == 0


def test_two_words_match_and_the_form_says_which_cannot_before_it_is_final(page, site, store, session):
    add_scene(store, session, ("person", "bench"))
    page.goto(f"{site}scenes/1/rate")
    fill(page, "old man", "wooden bench", "whatsit")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("no name for “whatsit”")
    assert not store.rankings.has(1)
    press(page, "Save")
    assert score(store.entry(1), None).scmi == 2 / 3


def test_a_participant_sees_only_their_own(page, site, store, session):
    add_scene(store, store.start("pilot", "P02", "other"), ("zebra",), rated=["unicorn"])
    add_scene(store, session)
    page.goto(f"{site}sessions/1/next-scene")
    assert "token" not in page.url + page.content()
    with page.expect_navigation():
        page.get_by_role("link", name="Firstsight trials").click()
    heading(page).to_have_text("Rate scene 2")
    assert not re.search("P02|zebra|unicorn", page.content())


def test_skipping_typed_words_asks_first_and_can_be_taken_back(page, site, store, session):
    add_scene(store, session)
    page.goto(f"{site}scenes/1/rate")
    fill(page, "dog", "bench")
    press(page, "Skip this scene")
    expect(page.get_by_role("alert")).to_contain_text("would not be saved")
    expect(page.get_by_label("Second object")).to_have_value("bench")
    assert not store.rankings.has(1)
    press(page, "Yes, skip it")
    expect(page.get_by_role("main")).to_contain_text("This scene was skipped.")
    page.get_by_role("link", name="Rate it after all").click()
    fill(page, "dog")
    press(page, "Save")
    assert store.entry(1).rating.labels == ["dog"]


def test_the_whole_answer_arrives_after_an_early_save(page, site, store, recorder):
    start(store, recorder, hold=True)
    events = answer("dog")
    take = play(recorder, events[:-2], outcome=None)
    page.goto(f"{site}sessions/1/next-scene")
    fill(page, "dog")
    press(page, "Save")
    expect(page.get_by_role("main")).to_contain_text("Still answering")
    for event in events[-2:]:
        take.event(event, 900)
    take.end("finished")
    expect(page.get_by_role("main")).to_contain_text(re.compile("The dog is brown.*Answered", re.DOTALL))


def test_after_a_restart_of_review_the_tab_says_what_to_do_and_keeps_the_words(page, store, session):
    add_scene(store, session)
    with review() as address:
        page.goto(f"{address}sessions/1/next-scene")
        fill(page, "dog", "bench")
    expect(page.get_by_role("alert")).to_contain_text("open the new address that it prints")
    with review() as new_address:
        page.get_by_role("button", name="Save").click()
        expect(page.get_by_role("alert")).to_be_focused()
        expect(page.get_by_label("Second object")).to_have_value("bench")
        page.goto(f"{new_address}sessions/1/next-scene")
        expect(page.get_by_label("Second object")).to_have_value("bench")
        press(page, "Save")
    assert new_address != address
    assert store.entry(1).rating.labels == ["dog", "bench"]


HOLD_FOR_EVER = """
from firstsight.trials.recorder import Recorder
from tests.trials.scenes import play, until
with Recorder("edge") as recorder:
    until(lambda: recorder.notices("glasses"))
    play(recorder, outcome=None)
    input()
"""


def test_a_hold_ends_after_serve_is_killed(page, site, store, monkeypatch):
    store.start("pilot", "P01", "glasses", hold=True)
    command = [sys.executable, "-c", HOLD_FOR_EVER]
    with subprocess.Popen(command, stdin=subprocess.PIPE, cwd=Path(__file__).parents[2]) as child:
        page.goto(f"{site}sessions/1/live")
        expect(page.get_by_role("status")).to_contain_text("waiting for its rating")
        child.kill()
    with monkeypatch.context() as three_minutes_later:
        three_minutes_later.setattr("firstsight.trials.records.HOLD_LIMIT_S", 0)
        expect(page.get_by_role("main")).to_contain_text("Dog ahead.")
    with Recorder("edge"):
        expect(page.get_by_role("main")).to_contain_text("the companion stopped")
    assert not store.entry(1).record.holding


def test_live_says_when_the_wearable_is_gone(page, site, store, recorder, monkeypatch):
    monkeypatch.setattr("firstsight.trials.recorder.SILENT_S", 3)
    store.start("pilot", "P01", "glasses")
    with Rig(observer=recorder) as rig:
        glasses = rig.wearable("glasses")
        page.goto(f"{site}sessions/1/live")
        expect(page.get_by_role("status")).to_contain_text("glasses: recording.")
        glasses.close()
        expect(page.get_by_role("status")).to_contain_text("the wearable is not connected")


def test_at_200_percent_the_picture_to_rate_is_in_view(page, site, store, session):
    add_scene(store, session)
    for size in (ZOOMED, {"width": 512, "height": 384}, PHONE):
        page.set_viewport_size(size)
        page.goto(f"{site}scenes/1/rate")
        expect(page.get_by_label("First object")).to_be_focused()
        expect(page.get_by_role("img")).to_be_in_viewport(ratio=0.99)


def test_in_a_crowded_scene_the_top_three_are_legible(page, site, store, session, data):
    coco = json.loads((data / "coco/annotations.json").read_bytes())
    names = {category["id"]: category["name"] for category in coco["categories"]}
    boxes = sorted((each for each in coco["annotations"] if each["image_id"] == 139), key=lambda each: -each["bbox"][0])
    crowd = [Thing.detected(names[each["category_id"]], Box(*each["bbox"]), 0.9, 1, 0) for each in boxes]
    crowd[1] = replace(crowd[1], box=crowd[0].box)
    assert len(crowd) >= 20
    add_scene(store, session, scene=KeptScene.of(Scene(640, 426, tuple(crowd))))
    page.set_viewport_size(PHONE)
    page.goto(f"{site}sessions/1/live")
    expect(page.locator("svg text")).to_have_text([f"{n} {name_of(thing.id)}" for n, thing in enumerate(crowd[:3], 1)])
    picture, *tags = (Box(*each.bounding_box().values()) for each in page.locator("svg, svg .tag").all())
    assert all(tag.h >= 20 and picture.shared_area(tag) > 0.95 * tag.area for tag in tags)
    assert all(one.iou(other) < 0.05 for one, other in combinations(tags, 2))


def test_speech_can_be_sought_in_and_a_damaged_frame_gets_a_note(page, site, store, session):
    store.frame_path(store.entry(add_scene(store, session)).record).write_bytes(JPEG[:3000])
    for path in ("scenes/1/rate", "scenes/1"):
        page.goto(site + path)
        expect(page.get_by_role("main")).to_contain_text("The frame cannot be shown")
        assert page.locator("img, image").count() == 0
    seek = """async (audio) => {
        const once = (name) => new Promise((done) => audio.addEventListener(name, done));
        audio.preload = "auto"; audio.load(); await once("loadedmetadata");
        audio.currentTime = 15; await once("seeked");
        return audio.currentTime;
    }"""
    assert page.locator("audio").evaluate(seek) == 15


def every_page(store, site, report):
    """The address of each kind of page, by name, in a home with markup in every text."""
    ranked = store.start("pilot", "P01", "glasses", frames=True)
    said = Said(kind="detail", source="ocr", text=SCRIPT, labels=["dog"])
    add_scene(store, ranked)
    add_scene(
        store, ranked, (SCRIPT, "dog"), ["dog", SCRIPT, "cup"], SCRIPT, sentences=[said], words=SCRIPT, flagged=True
    )
    store.start("pilot", "P02", "other")
    trial("report", "pilot", "--out", report)
    yield "ranking-report", report.as_uri()
    yield from {
        "scene": f"{site}scenes/2",
        "live": f"{site}sessions/1/live",
        "scenes": f"{site}sessions/1/scenes",
    }.items()
    yield from {"rate": f"{site}scenes/1/rate", "waiting": f"{site}sessions/2/next-scene", "sessions": site}.items()
    yield from {
        "problem": f"{site}scenes/9",
        "own-scene": f"{site}scenes/2/rate",
        "change": f"{site.removesuffix('token/')}{Keys('token').key_of(Seat(1))}/scenes/2/change",
        "over": f"{site.removesuffix('token/')}{Keys('token').key_of(Seat(9))}/",
        "link": f"{site}sessions/1/link",
    }.items()

    tasks, conditions = [Task(name=SCRIPT, instructions=SCRIPT)], [Condition(name=f"$x$ {SCRIPT}"), PLAN.conditions[1]]
    store.start("study", "P03", "third", plan=PLAN.model_copy(update={"tasks": tasks, "conditions": conditions}))
    researcher, participant, progress = (
        f"{site}sessions/3/tasks",
        f"{site}sessions/3/next-scene",
        store.tasks.progress(1),
    )
    yield "task-ready", researcher
    store.tasks.start(progress, progress.steps[0])
    yield from {"task-running": researcher, "participant-task": participant}.items()
    store.tasks.end(progress, store.tasks.progress(1).steps[0])
    yield from {"task-marks": researcher, "participant-ratings": participant}.items()
    result = Result(outcome="success", time_s=63.9, wrong_statements=1, note=SCRIPT, trust=4, rated_by="researcher")
    store.tasks.save_result(progress, progress.steps[0], result)
    yield from {"task-sus": researcher, "participant-sus": participant}.items()
    store.tasks.save_questionnaire(progress, progress.steps[1], Questionnaire(answers=[4] * 10, source="csv"))
    trial("report", "study", "--out", report)
    yield "task-report", report.as_uri()


def test_every_page_is_accessible_whole_and_keeps_text_as_text(page, violations, site, store, tmp_path):
    """To look at them, set FIRSTSIGHT_SCREENSHOTS to a folder."""
    without_text = ("rate", "waiting", "sessions", "problem", "link", "change", "over")
    faults = []
    for number, (name, url) in enumerate(every_page(store, site, tmp_path / "report.html")):
        page.emulate_media(color_scheme="dark" if number % 2 else "light")
        page.goto(url)
        assert (SCRIPT in page.inner_text("main")) == (name not in without_text), name
        assert page.evaluate("window.ran") is None
        for size in ({"width": 1000, "height": 700}, {"width": 320, "height": 400}, ZOOMED, PHONE):
            page.set_viewport_size(size)
            if (folder := os.environ.get("FIRSTSIGHT_SCREENSHOTS")) and size["height"] > 400:
                page.screenshot(path=f"{folder}/{name}-{size['width']}.png", full_page=True)
            faults += [(name, size["width"], cut) for cut in page.evaluate(CUT_OFF)[-1:]]
        faults += [(name, *violation) for violation in violations()]
    assert not faults, "\n".join(map(str, faults))


TASKS_FILE = """kind,name,uses,settings
task,Find the soup,,
task,Read the date,,
condition,Slow,Firstsight,rate_wpm=120
condition,Fast,Firstsight,rate_wpm=300
"""
ORDERS = {
    "P01": [("Slow", "Find the soup", "Read the date"), ("Fast", "Find the soup", "Read the date")],
    "P02": [("Fast", "Find the soup", "Read the date"), ("Slow", "Find the soup", "Read the date")],
    "P03": [("Slow", "Read the date", "Find the soup"), ("Fast", "Read the date", "Find the soup")],
}
# For each of the two tasks: success, presses, wrong statements, usefulness and trust. Then the answers to the odd and
# the even statements of SUS, and the score that they make.
DONE = {
    ("P01", "Slow"): ([(1, 2, 0, 3, 4), (0, 1, 2, 2, 1)], (3, 3, 50)),
    ("P01", "Fast"): ([(1, 1, 0, 5, 4), (1, 1, 1, 4, 4)], (5, 2, 87.5)),
    ("P02", "Slow"): ([(0, 1, 1, 2, 2), (0, 2, 0, 1, 3)], (2, 4, 25)),
    ("P02", "Fast"): ([(1, 1, 0, 4, 3), (1, 0, 0, 3, 3)], (4, 2, 75)),
    ("P03", "Slow"): ([(1, 1, 0, 4, 5), (1, 1, 0, 4, 4)], (4, 3, 62.5)),
    ("P03", "Fast"): ([(0, 1, 1, 3, 2), (1, 2, 0, 5, 5)], (4, 3, 62.5)),
}
T_95_OF_THREE = 4.3027


def do_task(researcher, rater, glasses, task, success, presses, wrong, usefulness, trust):
    expect(researcher.get_by_role("heading", level=2).first).to_have_text(task)
    press(researcher, "Start the task")
    for _ in range(presses):
        glasses.send(b"frame").wait()
    press(researcher, "End the task")
    choose(researcher, outcome="success" if success else "failure")
    researcher.get_by_label("Wrong statements").fill(str(wrong))
    time_s = float(researcher.get_by_label("Time on task").input_value())
    expect(rater.get_by_role("group", name="How much did you trust")).to_be_visible()
    choose(rater, usefulness=usefulness, trust=trust)
    if rater is not researcher:
        press(rater, "Save")
    press(researcher, "Save the marks")
    return time_s


def test_a_whole_trial_of_tasks(page, site, store, recorder, tmp_path):
    """Through a real broker and hub. P02 answers on their own page, and the others aloud."""
    (tmp_path / "tasks.csv").write_text(TASKS_FILE)
    page.set_viewport_size(PHONE)
    pipeline, means, rates = Scripted(lambda *_: answer("can")), {}, []
    with Rig(pipeline, observer=recorder) as rig:
        glasses = rig.wearable(pair("glasses"))
        glasses.wait_for_companion()
        for number, (code, order) in enumerate(ORDERS.items(), 1):
            trial("start", "study", "--device", "glasses", "--participant", code, "--tasks", tmp_path / "tasks.csv")
            until(lambda number=number: store.session(number).announced_at)
            page.goto(f"{site}sessions/{number}/tasks")
            rater = page.context.new_page() if code == "P02" else page
            if rater is not page:
                rater.goto(f"{site}sessions/{number}/next-scene")
            for condition, *tasks in order:
                expect(page.get_by_role("main")).to_contain_text(f"Condition: {condition}")
                marks, (odd, even, sus) = DONE[code, condition]
                times_s = [do_task(page, rater, glasses, task, *each) for task, each in zip(tasks, marks, strict=True)]
                expect(rater.get_by_role("group", name="10. I needed")).to_be_visible()
                choose(rater, **{f"q{n}": odd if n % 2 else even for n in range(1, 11)})
                press(rater, "Save")
                success, *others = map(statistics.mean, zip(*marks, strict=True))
                means[code, condition] = [100 * success, statistics.mean(times_s), *others, sus]
                rates += [
                    (code, condition, task) for task, each in zip(tasks, marks, strict=True) for _ in range(each[1])
                ]
            heading(page).to_have_text("All steps are done")
            if rater is not page:
                rater.close()
            trial("stop")

    assert [request.settings.rate_wpm for request in pipeline.requests] == [
        {"Slow": 120, "Fast": 300}[condition] for _, condition, _ in rates
    ]
    trial("export", "study", tmp_path / "out")
    assert [(row["participant"], row["condition"], row["task"]) for row in sheet(tmp_path / "out/scenes.csv")] == rates

    trial("report", "study", "--out", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("main")).to_contain_text("too few participants to tell conditions apart: 3")
    expect(page.get_by_role("img", name="Plot of Time on task")).to_be_visible()
    tables = report_tables(tmp_path / "report.html")
    measures = ["Success, %", "Time on task, s", "Presses per task", "Wrong statements per task"]
    measures += ["Usefulness, 1 to 5", "Trust, 1 to 5", "SUS score, 0 to 100"]
    for index, (measure, span) in enumerate(zip(measures, (100, 1e9, 1e9, 1e9, 4, 4, 100), strict=True)):
        slow, fast = ([means[code, condition][index] for code in ORDERS] for condition in ("Slow", "Fast"))
        shown = next(row[1:] for row in tables["Each condition"] if row[0] == measure)
        assert [*map(float, shown)] == pytest.approx([statistics.mean(slow), statistics.mean(fast)], abs=0.051)
        gains = [after - before for before, after in zip(slow, fast, strict=True)]
        gain, half = statistics.mean(gains), T_95_OF_THREE * statistics.stdev(gains) / 3**0.5
        row = page.locator("table", has_text="Fast minus Slow").locator("tr", has_text=re.compile(f"^{measure}"))
        count, figures, reading = row.locator("td").all_inner_texts()
        expected = [gain, max(gain - half, -span), min(gain + half, span)] if half > 1e-6 else [gain]
        assert [*map(float, re.findall(r"-?[\d.]+", figures))] == pytest.approx(expected, abs=0.051)
        assert (count, reading) == ("3", "Too few participants to tell")
