import json

import pytest
from click.testing import CliRunner

from firstsight.cli import main
from firstsight_bench.reading import displays
from firstsight_bench.reading.photos import Score, score


def test_words_are_counted_as_they_are_heard():
    assert score("TOTAL: RM4.50 TOTAL", "Total RM 450 cash") == Score(true=4, stated=4, right=2)


@pytest.mark.usefixtures("reader")
def test_a_small_run_reads_one_of_each_kind_and_compares_with_plain_ocr(data, tmp_path):
    options = ["--rows=signs,kinds", "--photos=1", "--split=train", f"--out={tmp_path}"]
    result = CliRunner().invoke(main, ["bench", "reading", str(data), *options])
    assert result.exit_code == 0, result.output
    saved = json.loads((tmp_path / "reading.json").read_text())
    assert list(saved["tables"][0]["rows"]) == ["Firstsight", "Plain RapidOCR"]
    verdicts = {name: sample["verdict"] for name, sample in saved["samples"]["kinds"].items()}
    assert verdicts.pop("Creases 0") != "wrong"  # one as dark as a pen leaves its words unreadable
    assert set(verdicts.values()) == {"read"}


@pytest.mark.parametrize(
    ("said", "whole_device", "judged"),
    [
        (["0136.5"], False, "right"),
        (["M7", "12:30", "136.5"], True, "right"),
        (["136.5", "1365"], True, "wrong"),
        (["-136.5"], False, "wrong"),
        (["L3"], False, "wrong"),
        (["M7"], True, "unreadable"),
    ],
)
def test_any_number_that_a_display_does_not_show_is_wrong(said, whole_device, judged):
    assert displays.verdict(["136.5"], said, whole_device) == judged


def test_a_small_run_counts_false_marks_and_displays(data, tmp_path):
    options = ["--rows=marks,displays", "--photos=1", "--split=train", "--leave-out=pump_000", f"--out={tmp_path}"]
    result = CliRunner().invoke(main, ["bench", "reading", str(data), *options])
    assert result.exit_code == 0, result.output
    saved = json.loads((tmp_path / "reading.json").read_text())
    assert [row["photos"]["value"] for row in saved["tables"][0]["rows"].values()] == [0, 1, 1, 0]
    assert {name[:8] for name in saved["samples"]["displays"]} == {"pump_001"}


def test_a_missing_set_is_named(tmp_path):
    result = CliRunner().invoke(main, ["bench", "reading", str(tmp_path), "--rows=receipts"])
    assert result.exit_code == 1 and "receipts/annotations.json" in result.stderr
