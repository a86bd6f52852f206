"""Trials of tasks, short of the browser: the file, the order, the recorder, the forms, and the sheets."""

from collections import Counter
from itertools import pairwise, permutations
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from firstsight.errors import FirstsightError
from firstsight.link import pairings
from firstsight.trials.tasks.plan import Condition, balanced_orders
from firstsight.trials.tasks.plan_sheet import read_plan
from tests.hub.rig import until
from tests.trials.scenes import EXAMPLE_TASKS, PLAN, SCRIPT, on_disk, play, report_tables, sheet, start, trial

HEADER = "kind,name,instructions,uses,bundle,settings\n"
CLEAN = f"{HEADER}task,Soup,Hand me the soup.,,,\ntask,Date,,,,\ncondition,Fast,,Firstsight,,rate_wpm=300\n"
CLEAN += "condition,App,,own app,,\n"
SUS = "participant,condition," + ",".join(f"q{number}" for number in range(1, 11))


@pytest.fixture
def written(tmp_path):
    def written(data):
        (tmp_path / "sheet.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
        return tmp_path / "sheet.csv"

    return written


@pytest.fixture
def read(written):
    return lambda data: read_plan(written(data), lambda path: SimpleNamespace(folder=path, identity=f"{path.name}-1"))


@pytest.fixture
def act(store, client):
    def act(action, number=1, status=303, **fields):
        attempt = store.tasks.progress(1).steps[number - 1].attempt
        data = {"action": action, "attempt": attempt.id if attempt else "", **fields}
        assert client.post(f"/token/sessions/1/tasks/{number}", data=data).status == status
        return store.tasks.progress(1).steps[number - 1]

    return act


def enrol(store, *codes, plan=PLAN):
    for code in codes:
        store.stop(store.start("pilot", code, "glasses", plan=plan).id)


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("task", "\uff54\uff41\uff53\uff4b"),  # in full-width letters
        "Study 1\n\n" + CLEAN.replace(",", ";").replace("\n", "\r\n;;;;;\r\n"),
        "Name,Type,Settings,Uses,Instructions\nSoup, TASK,,,Hand me the soup.\nDate,Task\n"
        "Fast,Condition,Rate-WPM: 300.0;\nApp,condition,,Own App",
    ],
)
def test_a_tasks_file_reads_alike_however_it_was_saved(read, data):
    assert read(data) == PLAN


@pytest.mark.parametrize("cell", ["detail=no field_of_view_deg=66,5", "detail = FALSE, field of view deg: 66.5"])
def test_several_settings_share_a_cell(read, cell):
    condition = read(f'{CLEAN}condition,Other,,,small,"{cell}"').conditions[2]
    assert (condition.settings, condition.bundle_identity) == ({"detail": False, "field_of_view_deg": 66.5}, "small-1")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (CLEAN + "taks,Door", 'line 6: The kind must be task or condition, not "taks"'),
        (CLEAN + "task,soup", "on line 2 too"),
        (CLEAN + "task,", "needs a name"),
        (CLEAN + "task,Door,,,,volume=50", "this row is a task"),
        (CLEAN + "condition,Phone", "Firstsight or own app"),
        (CLEAN + "condition,Phone,,own app,,volume=50", "uses the own app"),
        (CLEAN + "condition,Loud,,,,volume=500", "volume"),
        (CLEAN + "condition,Loud,,,,output=companion", 'cannot set "output"'),
        (CLEAN + "condition,Loud,,,,voice=missing.onnx", "missing.onnx is not"),
        (CLEAN + "condition,Loud,,,,loud", "name=value"),
        (CLEAN + "".join(f"task,{number}\n" for number in range(99)), "50 tasks"),
        (CLEAN.replace("settings", "setings"), "If that is settings"),
        (HEADER, "no row whose kind is task"),
        ("Find the soup\n", "no header row with kind, name"),
    ],
)
def test_a_fault_in_a_tasks_file_is_named(read, data, message):
    with pytest.raises(FirstsightError, match=message):
        read(data)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(["task", "condition", "own app", "volume", "=", "50", *',,,;"\n \0']), max_size=14))
def test_any_tasks_file_gives_a_plan_or_a_message(read, parts):
    try:
        assert read(CLEAN + "".join(parts)).tasks[:2] == PLAN.tasks
    except FirstsightError as error:
        assert "sheet.csv, line" in str(error)


@pytest.mark.parametrize("count", range(2, 9))
def test_each_condition_takes_each_position_and_follows_each_other_equally_often(count):
    orders = balanced_orders(count)
    each = len(orders) // count
    assert set(Counter(pair for order in orders for pair in enumerate(order)).values()) == {each}
    assert Counter(pair for order in orders for pair in pairwise(order)) == dict.fromkeys(
        permutations(range(count), 2), each
    )


def test_participants_take_turns_and_a_forgotten_ones_place_is_filled(store):
    enrol(store, "P01", "P02", "P03", "P04", "p01")
    store.forget("P02")
    enrol(store, "P05", plan=None)
    firsts = {each.participant: each.steps[0] for each in store.tasks.everyone("pilot")}
    assert {code: (step.condition.name, step.task.name) for code, step in firsts.items()} == {
        "P01": ("Fast", "Soup"),
        "P05": ("App", "Soup"),
        "P03": ("Fast", "Date"),
        "P04": ("App", "Date"),
    }


def test_the_example_starts_a_trial_that_cannot_then_be_changed(recorder, store, written, monkeypatch):
    monkeypatch.setattr("firstsight.cli.trial.ANNOUNCEMENT_WAIT_S", 0)
    pairings.pair("glasses")
    begin = ("start", "study", "--device", "glasses", "--participant")
    assert "Leave it out" in trial(*begin, "P01", "--tasks", EXAMPLE_TASKS, "--hold", status=1)
    assert "is not a bundle" in trial(*begin, "P01", "--tasks", written(CLEAN + "condition,B,,,nowhere"), status=1)
    assert "Conditions, in order: Firstsight; Own app." in trial(*begin, "P01", "--tasks", EXAMPLE_TASKS)
    trial("stop")
    assert "cannot be mixed" in trial(*begin, "P02", "--tasks", written(CLEAN), status=1)
    assert "Conditions, in order: Own app; Firstsight." in trial(*begin, "P02")
    assert "Steps done: 0 of 10" in trial("list")


def test_a_condition_sets_the_bundle_and_settings_and_requests_attach_to_the_running_task(
    store, recorder, act, tmp_path, monkeypatch
):
    monkeypatch.setattr("firstsight.trials.recorder.SILENT_S", 1e6)
    other = Condition(name="Other", bundle=tmp_path, bundle_identity="small-1", settings={"detail": False})
    start(store, recorder, plan=PLAN.model_copy(update={"conditions": [other, PLAN.conditions[0]]}))
    until(lambda: store.session(1).connected)
    assert (recorder.override("glasses").bundle, recorder.override("other").bundle) == (tmp_path, None)
    for action in ("start", "end"):
        recorder.pressed("glasses", "capture")
        play(recorder)
        act(action)
        until(lambda: store.session(1).attempt_id == store.tasks.progress(1).running_id)
    play(recorder)
    until(lambda: store.counts(1)["all"] == 3)
    assert [(each.record.attempt_id, each.record.bundle) for each in store.entries("pilot")] == [
        (attempt_id, "small-1") for attempt_id in (None, 1, None)
    ]
    assert act("mark", outcome="success").presses == 1

    second = act("start", 2).attempt
    until(lambda: store.session(1).attempt_id == second.id)
    recorder.pause("glasses", True)
    until(lambda: store.session(1).paused)
    act("end", 2)
    assert act("mark", 2, outcome="failure").presses is None  # some were off the record
    act("decline", 3)
    until(lambda: recorder.override("glasses").settings == {"rate_wpm": 300})
    trial("stop")
    until(lambda: not recorder.override("glasses").settings)


def test_a_stale_or_repeated_form_misfiles_nothing(store, act):
    store.start("pilot", "P01", "glasses", plan=PLAN)
    act("start", 2, status=409)
    assert act("start").attempt.id == act("start", attempt="").attempt.id
    act("mark", outcome="success", status=409)
    act("end")
    act("mark", status=422)
    act("mark", outcome="success", wrong_statements="-1", status=422)
    act("discard")
    act("start")
    act("end")
    assert act("mark", attempt=1, outcome="success", status=409).stage == "ended"
    act("answer", 3, q1=5, status=422)


@pytest.mark.parametrize("cause", ["stop", "clock"])
def test_a_time_that_is_not_known_is_left_empty(store, act, cause):
    store.start("pilot", "P01", "glasses", plan=PLAN)
    act("start")
    if cause == "stop":
        trial("stop")
    store._db.execute("UPDATE attempts SET started_at = '1970-01-01T00:02:00+00:00'")
    step = act("end")
    assert (step.stage, step.result.time_s) == ("ended", None)
    assert act("mark", outcome="success", time_s="61,5").result.time_s == 61.5


def test_results_and_questionnaires_go_out_come_back_and_are_forgotten(store, written, home, tmp_path):
    names = {"tasks": [PLAN.tasks[0].model_copy(update={"name": "=1+1", "instructions": SCRIPT}), PLAN.tasks[1]]}
    plan = PLAN.model_copy(update=names)
    enrol(store, "LEAVER", "P02", plan=plan)
    results = (
        "Participant;Condition;Task;Success;Time (s);Helped;Trust;Notes\nleaver;fast;'=1+1;Yes;12,5;no;4;@private\n"
    )
    assert "Results imported: 1." in trial("import", "pilot", written(results))
    assert "Questionnaires imported: 1." in trial("import", "pilot", written(f"{SUS}\nLEAVER,App,5,1,4,2,3,3,5,1,4,2"))
    assert "line 3" in trial("import", "pilot", written(results + "P02;App;Date;yes;1.200"), status=1)
    assert "--replace" in trial("import", "pilot", written(results.replace(";4;", ";2;")), status=1)
    assert "Results imported: 1." in trial("import", "pilot", written(results.replace(";4;", ";2;")), "--replace")

    assert "Tasks done: 1." in trial("export", "pilot", tmp_path / "out")
    rows = sheet(tmp_path / "out/results.csv")
    wanted = {"task": "'=1+1", "outcome": "success", "time_s": "12.5", "trust": "2", "note": "'@private"}
    assert len(rows) == 8 and wanted.items() <= rows[0].items()
    assert [row["score"] for row in sheet(tmp_path / "out/usability.csv")] == ["", "80.0", "", ""]
    assert read_plan(tmp_path / "out/tasks.csv", None) == plan
    for name in ("results.csv", "usability.csv"):
        assert "imported: 0. Already there: 1." in trial("import", "pilot", tmp_path / "out" / name)

    trial("forget", "leaver", "--yes")
    assert b"private" not in on_disk(home) and b"LEAVER" not in on_disk(home)
    trial("forget", "P02", "--yes")
    assert b"Date" not in on_disk(home)


def test_with_five_participants_the_report_calls_a_clear_difference_and_no_other(store, written, tmp_path):
    enrol(store, *"ABCDE")
    rows = ["participant,condition,task,outcome,time_s,trust"]
    for code, slower_s, trust in zip("ABCDE", (8, 9, 10, 11, 12), (2, 4, 2, 4, 3), strict=True):
        rows += [f"{code},Fast,Soup,success,20,3", f"{code},App,Soup,success,{20 + slower_s},{trust}"]
        rows += [f"{code},Fast,Date,success,500,3", f"{code},App,Date,skipped,1,1"]  # so it has no pair
    trial("import", "pilot", written("\n".join(rows)))
    trial("report", "pilot", "--out", tmp_path / "report.html")
    paired = {row[0]: row[1:] for row in report_tables(tmp_path / "report.html")["Paired differences: App minus Fast"]}
    assert paired["Time on task, s"] == ["5", "10.0", "Higher with App"]
    assert paired["Trust, 1 to 5"] == ["5", "0.0", "Cannot tell: the interval includes 0"]
    assert paired["Success, %"] == ["5", "0.0", "The same for everyone, so there is no interval"]
    assert paired["Presses per task"] == ["0", "not measured", "Nobody has this in both"]
    assert "8.0 to 12.0" in (tmp_path / "report.html").read_text()  # 10, less and plus 2.776 times 0.707
