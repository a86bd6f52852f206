import pytest
from bs4 import BeautifulSoup
from scipy.stats import t
from sklearn.metrics import cohen_kappa_score

from firstsight.languages.english.names import Names
from firstsight.meaning.catalogue import built_in
from firstsight.trials.nouns import falls_under, kind_of_name, kind_of_words
from firstsight.trials.records import Said
from firstsight_bench.trial.agreement import score
from firstsight_bench.trial.paired import student_t
from tests.trials.scenes import SCRIPT, add_scene, report_tables, trial


@pytest.fixture
def report(tmp_path):
    def report():
        trial("report", "pilot", "--out", tmp_path / "report.html")
        return report_tables(tmp_path / "report.html")

    return report


def test_agreement_matches_a_worked_example(store, session, report):
    add_scene(store, session, ("person", "dog", "bench"), rated=["A man", "Dogs", "bench"])  # 3 of 3
    add_scene(store, session, ("car", "person", "bus"), rated=["people", "car", "door"])  # 1 of 3
    second = store.start("pilot", "P02", "other")
    add_scene(store, second, ("cup", "truck"), rated=["mug", "car"])  # 1 of 2, but 2 by Wu-Palmer: 0.92
    add_scene(store, second, (), rated=["man", "woman", "dog"])  # 0 of 2
    add_scene(store, second, ("dog",), rated=["cat"], headline_done=False, status=None, outcome="stopped")
    add_scene(store, second, rated=[])
    add_scene(store, second)
    rated = ["person", "dog", "bench", "person", "car", "door", "cup", "car", "person", "dog"]
    spoken = ["person", "dog", "bench", "car", "person", "bus", "cup", "truck", "nothing", "nothing"]

    tables = report()

    expected = {
        "All participants": [4, 11 / 24, 14 / 24, (0.4 - 0.12) / (1 - 0.12)],
        "P01": [2, 2 / 3, 2 / 3, cohen_kappa_score(rated[:6], spoken[:6])],
        "P02": [2, 1 / 4, 1 / 2, cohen_kappa_score(rated[6:], spoken[6:])],
    }
    assert {row[0]: [*map(float, row[1:])] for row in tables["Agreement"]} == {
        name: pytest.approx(figures, abs=5e-4) for name, figures in expected.items()
    }
    assert tables["What became of each description"][2] == ["P02", "0", "2", "1", "1", "1"]


@pytest.mark.parametrize(
    ("rated", "spoken", "scmi"),
    [
        (["old man", "wooden benches"], ["person", "bench"], 1),
        (["a man on a bike", "dog sleeping", "cup of tea"], ["person", "dog", "cup"], 1),
        (["steps", "vehicle", "dining table"], ["stairs", "bus", "table"], 1),
        (["old chest of drawers", "box of pens"], ["chest of drawers", "box"], 1),
        (["boys wearing shorts", "slice of pizza"], ["person", "pizza"], 1),
        (["woman holding phone"], ["person"], 1),
        (["group of people", "a big pile of books", "front of a bus"], ["person", "book", "bus"], 1),
        (["man riding horse", "car parked outside", "kitchen cutting board"], ["person", "car", "cutting board"], 1),
        (["girl holding umbrella"], ["umbrella"], 0),
        (["milk"], ["milk carton"], 1),
        (["horse"], ["donkey"], 0),
        (["apple"], ["fruit", "apple juice"], 0),
        (["bus driver"], ["bus"], 0),
    ],
)
def test_scoring_goes_by_the_main_noun_and_the_name_that_was_spoken(store, session, rated, spoken, scmi):
    said = Said(kind="headline", source="template", text="", labels=["horse"], names=spoken)
    assert score(store.entry(add_scene(store, session, rated=rated, sentences=[said])), None).scmi == scmi


def test_every_name_of_the_catalogue_matches_itself_however_it_is_typed():
    names = Names(built_in())
    missed = [
        (typed, entry.id)
        for entry in built_in()
        for typed in (names.name(entry.id).upper(), names.indefinite(entry.id), f"the {names.plural(entry.id)}")
        if not falls_under(names.name(entry.id), kind_of_words(typed))
    ]
    assert missed == []


def test_a_name_that_the_wearer_gave_is_not_taken_for_one_of_ours():
    assert [kind_of_name(name) for name in ("bike", "mug", "dining table")] == ["bike", "cup", "dining table"]


def test_latency_failures_and_flags(store, session, report):
    for time_ms in (100, 200, 300, 400, 500):
        add_scene(store, session, first_audio_ms=time_ms, flagged=time_ms == 300)
    add_scene(store, session, first_audio_ms=60_000, held=True, outcome="link lost")
    add_scene(store, session, (), first_audio_ms=5, status="unusable", scene=None, outcome=None)
    add_scene(store, session, (), first_audio_ms=5, status="error", error="cut short", outcome="stopped")
    tables = report()
    assert tables["First audio, in milliseconds"][0] == ["All participants", "describe", "5", "300", "460", "496"]
    assert tables["Failures and flags"][1] == ["P01", "8", "1", "1", "1", "1", "1", "1"]
    assert [row[0] for row in tables["Answers flagged as wrong"]] == ["3"]
    assert [row[0] for row in tables["Failed requests"]] == ["6", "7", "8"]


def test_undefined_figures_are_not_shown_as_numbers(store, session, report):
    assert report()["Agreement"][0] == ["All participants", "0", *["not measured"] * 3]
    add_scene(store, session, ("dog",), rated=["dog"])
    assert report()["Agreement"][0] == ["All participants", "1", "1.000", "1.000", "not measured"]


def test_text_stays_text(store, session, report, tmp_path):
    said = Said(kind="detail", source="ocr", text=SCRIPT, labels=[SCRIPT])
    add_scene(store, session, rated=[SCRIPT], note=f"=1+1 {SCRIPT}", sentences=[said], flagged=True)
    assert report()["Answers flagged as wrong"] == [["1", "P01", SCRIPT, f"=1+1 {SCRIPT}"]]
    assert not BeautifulSoup((tmp_path / "report.html").read_text(), "html.parser").script


def test_students_t_matches_scipys():
    freedoms = [*range(1, 40), 100, 1000]
    assert list(map(student_t, freedoms)) == pytest.approx(t.ppf(0.975, freedoms), rel=1e-5)


def test_a_sheet_is_not_overwritten_by_a_report(session, tmp_path):
    (tmp_path / "ratings.csv").write_text("work")
    assert "would be overwritten" in trial("report", "pilot", "--out", tmp_path / "ratings.csv", status=2)
