"""Entries, undos and two screens, through the pages' own forms, against a plain model."""

import copy
import random
import statistics
from dataclasses import dataclass, field

import pytest
from bs4 import BeautifulSoup

from firstsight.errors import FirstsightError
from firstsight.trials.history import history
from firstsight.trials.tasks.results import read_result
from tests.trials.fleet import Companion
from tests.trials.scenes import PLAN, add_scene, on_disk, report_tables, sheet, trial

QUESTIONS = [f"q{number}" for number in range(1, 11)]
MARKS = {
    "outcome": ["success", "failure"],
    "time_s": ["20", "34", "75"],
    "presses": ["", "1", "4"],
    "usefulness": ["", "2", "5"],
    "trust": ["", "1", "4"],
    "note": ["", "one", "two"],
}
STEPS = {1: "Fast", 2: "Fast", 3: "Fast", 4: "App", 5: "App", 6: "App"}  # each third is a questionnaire


class Screen:
    """A page as it was loaded, which sends its forms as a browser would."""

    def __init__(self, client, path):
        self.client, self.page = client, BeautifulSoup(client.get(path, follow_redirects=True).text, "html.parser")

    def button(self, words):
        return next((each for each in self.page.select("button") if each.text.startswith(words)), None)

    def press(self, words, **typed):
        button = self.button(words)
        form = button.find_parent("form")
        inputs = form.select("input:not([type=radio]), input[checked], textarea")
        data = {each["name"]: each.get("value", each.text) for each in inputs} | typed
        reply = self.client.post(
            form["action"], data | ({button["name"]: button["value"]} if button.get("name") else {})
        )
        if reply.status == 422:
            self.page = BeautifulSoup(reply.text, "html.parser")
        return reply.status


@dataclass
class Modelled:
    """One step. Its value is None, or its fields as text, with `try` and `running` for a task."""

    value: dict | None = None
    done: list = field(default_factory=list)  # the value before each change that stands, and that change's number
    undone: list = field(default_factory=list)
    changes: int = 0
    last_reversed: int | None = None

    def enter(self, value):
        if value != self.value:
            self.changes += 1
            self.done.append((self.value, self.changes))
            self.value, self.undone, self.last_reversed = value, [], None

    def reverse(self, way):
        source, target = (self.done, self.undone) if way == "Undo" else (self.undone, self.done)
        value, self.last_reversed = source.pop()
        self.changes += 1
        target.append((self.value, self.changes))
        self.value = value

    def top(self, way):
        stack = self.done if way == "Undo" else self.undone
        return stack[-1] if stack else (None, None)

    def get(self, name):
        return (self.value or {}).get(name, "")


class Study:
    def __init__(self, store, client, seed):
        self.store, self.client, self.random = store, client, random.Random(seed)
        self.steps, self.tries, self.screens, self.saved = {number: Modelled() for number in STEPS}, 0, {}, set()
        self.last_changed, self.started, self.seen = None, None, set()

    @property
    def due(self):
        running = [number for number, step in self.steps.items() if step.get("running")]
        left = [n for n, step in self.steps.items() if (step.value is None if n % 3 == 0 else not step.get("outcome"))]
        return next(iter(running or left), None)

    def load(self, name):
        number = self.due if self.due and self.random.random() < 0.6 else self.random.choice(list(STEPS))
        undoes = self.last_changed if number == self.due else number
        self.screens[name] = (
            Screen(self.client, f"/token/sessions/1/tasks/{number}"),
            number,
            undoes,
            copy.deepcopy(self.steps),
        )

    def act(self, name):
        screen, number, undoes, seen = self.screens.pop(name)
        offered = ["Start", "End", "Save", "Save", "Save", "Yes, skip", "Yes, discard", "Yes, go on", "Undo", "Redo"]
        if not (offered := [each for each in offered if screen.button(each)]):
            return
        action, before = self.random.choice(offered), {n: step.changes for n, step in self.steps.items()}
        if action in ("Undo", "Redo"):
            self.reverse(screen, action, self.steps[undoes], seen[undoes])
        elif action == "Save":
            self.save(screen, number, self.steps[number], seen[number])
        else:
            self.press(screen, action, number, self.steps[number], seen[number])
        self.last_changed = next((n for n, step in self.steps.items() if step.changes != before[n]), self.last_changed)

    def press(self, screen, action, number, step, seen):
        same, running, status = step.get("try") == seen.get("try"), step.get("running"), screen.press(action)
        repeats = {
            "Start": running,
            "End": step.value and not running,
            "Yes, skip": step.get("outcome") == "skipped",
            "Yes, discard": step.value is None,
            "Yes, go on": step.get("declined"),
        }
        allowed = {"Start": number == self.due, "End": running, "Yes, discard": not running}.get(action, not step.value)
        assert status == (303 if repeats[action] or (same and allowed) else 409)
        self.seen.add((action, status, bool(repeats[action])))
        if repeats[action] or status != 303:
            return
        self.tries += 1
        if action == "End":
            time_s = self.store.tasks.progress(1).steps[number - 1].result.time_s
            step.enter(step.value | {"running": False, "time_s": f"{time_s:g}"})
        else:
            self.started = self.tries if action == "Start" else self.started
            new = {"Start": {"running": True}, "Yes, skip": {"outcome": "skipped"}}.get(action)
            step.enter({"declined": True} if action == "Yes, go on" else new and new | {"try": self.tries})

    def save(self, screen, number, step, seen):
        choices = dict.fromkeys(QUESTIONS, "135") if number % 3 == 0 else MARKS
        needed = [name for name in choices if name in (*QUESTIONS, "outcome") and not seen.get(name)]
        typed = {
            name: self.random.choice(choices[name]) for name in sorted({*needed, *self.random.sample([*choices], 2)})
        }
        typed = {name: value for name, value in typed.items() if value != seen.get(name)}
        status = screen.press("Save", **typed)
        if step.get("try") != seen.get("try") or step.get("running"):
            assert status == 409
            return
        if any(step.get(name) not in (seen.get(name), value) for name, value in typed.items()):
            assert status == 422 and "Another screen has saved" in screen.page.text
            self.seen.add("clash")
            self.check()
            if self.random.random() < 0.5:
                return
            status = screen.press("Save")
        new = {
            name: value for name, value in ((step.value or {}) | typed).items() if value != "" and name != "declined"
        }
        if not all(name in new for name in choices if name in (*QUESTIONS, "outcome")):
            assert status == 422 or not new  # the other screen took back what this one left as it was
            return
        assert status == 303
        # The first marks that are saved also save the form's "No help" and its 0 wrong statements.
        step.enter(new if number % 3 == 0 else new | {"marked": True})
        self.saved |= {(name, value) for name, value in typed.items() if value}

    def reverse(self, screen, way, step, seen):
        (value, top), wanted = step.top(way), seen.top(way)[1]
        restarts = value and value.get("running") and not step.get("running")
        others = any(each.get("running") for each in self.steps.values())
        possible = top == wanted and not (restarts and (others or value["try"] != self.started))
        assert screen.press(way) == (303 if possible or step.last_reversed == wanted else 409)
        self.seen.add((way, bool(possible)))
        if possible:
            step.reverse(way)

    def check(self):
        for step in self.store.tasks.progress(1).steps:
            modelled, given = self.steps[step.number], step.questionnaire
            if step.task:
                stored = {name: getattr(step.result, name) for name in MARKS}
                assert {
                    name: "" if value is None else f"{value:g}" if name == "time_s" else str(value)
                    for name, value in stored.items()
                } == {name: modelled.get(name) for name in MARKS}
                assert (bool(step.attempt), step.stage == "running") == (
                    bool(modelled.value),
                    bool(modelled.get("running")),
                )
            else:
                answers = [int(modelled.get(name)) for name in QUESTIONS if modelled.get(name)]
                assert (given and given.answers) == (modelled.value and answers)

    def mean(self, condition, name):
        steps = [step for number, step in self.steps.items() if STEPS[number] == condition]
        if name == "sus":
            answers = [int(steps[-1].get(each) or 0) for each in QUESTIONS]
            return 2.5 * (sum(answers[::2]) - 5 + 25 - sum(answers[1::2])) if all(answers) else None
        tried = [step for step in steps if step.get("outcome") in ("success", "failure") and step.get(name)]
        values = [100 * (step.get(name) == "success") if name == "outcome" else float(step.get(name)) for step in tried]
        return statistics.mean(values) if values else None


def test_entries_undos_and_two_screens_agree_with_a_plain_model(client, tmp_path, monkeypatch):
    seen = set()
    for seed in range(8):
        monkeypatch.setenv("FIRSTSIGHT_HOME", str(tmp_path / str(seed)))
        with Companion(tmp_path / str(seed)).store() as own:
            own.start("pilot", "P01", "glasses", plan=PLAN)
            study = Study(own, client, seed)
            for _ in range(160):
                name = study.random.choice("AB")
                (study.act if name in study.screens else study.load)(name)
                study.check()
            seen |= study.seen
            changes = [made.change for made in history(own, "pilot")]
        assert len(changes) == sum(step.changes for step in study.steps.values())
        kept = {
            (name, f"{after:g}" if name == "time_s" and after else str(after))
            for each in changes
            for name, _, after in each.differences
        }
        assert study.saved <= kept

        trial("report", "pilot", "--out", tmp_path / "report.html")
        shown = {row[0]: row[1:] for row in report_tables(tmp_path / "report.html")["Each condition"]}
        measures = {"outcome": "Success, %", "time_s": "Time on task, s", "presses": "Presses per task"}
        measures |= {"usefulness": "Usefulness, 1 to 5", "trust": "Trust, 1 to 5", "sus": "SUS score, 0 to 100"}
        for name, measure in measures.items():
            figures = [None if cell == "not measured" else float(cell) for cell in shown[measure]]
            assert figures == pytest.approx([study.mean(each, name) for each in ("Fast", "App")], abs=0.051), (
                seed,
                name,
            )
    assert {"clash", ("Undo", True), ("Undo", False), ("Redo", True), ("Start", 303, True)} <= seen


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [("0:34", 34), (":34", 34), ("1:15", 75), ("01:15,5", 75.5), ("1:02:03", 3723), ("1m 5s", 65), ("2 min", 120)],
)
def test_a_time_is_read_as_a_stopwatch_shows_it(typed, seconds):
    assert read_result({"time_s": typed}).time_s == seconds


@pytest.mark.parametrize(("typed", "cause"), [("00:34:00", "spreadsheet"), ("1:75", "1:15"), ("1.200", "75.5")])
def test_a_time_that_could_mean_two_things_is_refused(typed, cause):
    with pytest.raises(FirstsightError, match=cause):
        read_result({"time_s": typed})


def test_the_record_of_changes_is_exported_reported_merged_once_and_forgotten(store, client, home, tmp_path):
    store.start("pilot", "P01", "glasses", plan=PLAN)
    path = "/token/sessions/1/tasks/1"
    for action, typed in [("Start", {}), ("End", {}), ("Save", {"outcome": "success", "note": "mistaken"})]:
        assert Screen(client, path).press(action, **typed) == 303
    Screen(client, path).press("Save", outcome="failure", note="")
    other = Companion(tmp_path / "other")
    for _ in range(2):
        other.merge(home)
    other.trial("export", "pilot", tmp_path / "out")
    rows = [(row["by"], row["field"], row["before"], row["after"]) for row in sheet(tmp_path / "out/changes.csv")]
    assert rows[-2:] == [("researcher", "outcome", "success", "failure"), ("researcher", "note", "mistaken", "")]
    assert len(rows) == len(set(rows))
    other.trial("report", "pilot", "--out", tmp_path / "report.html")
    [row] = report_tables(tmp_path / "report.html")["Entries that were corrected or undone"]
    assert row[:2] == ["P01", "Soup, under Fast"] and "outcome: failure, was success" in row[3]

    Screen(client, path).press("Undo")
    assert "both sides" not in other.merge(home)
    with other.store() as merged:
        assert merged.tasks.progress(1).steps[0].result.note == "mistaken"
    trial("forget", "P01", "--yes")
    assert b"mistaken" not in on_disk(home)


def test_a_ranking_that_is_undone_is_undone_wherever_it_was_merged(store, session, client, home, tmp_path):
    add_scene(store, session, rated=["dog"])
    other = Companion(tmp_path / "other")
    other.merge(home)
    Screen(client, "/token/scenes/1").press("Undo")
    assert "both sides" not in other.merge(home) and other.scenes() == {"dog": ("P01", None)}
