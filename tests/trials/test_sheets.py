import csv
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from firstsight.errors import FirstsightError
from firstsight.trials.rating_sheet import COLUMNS, LAYOUT, import_ratings
from firstsight.trials.records import make_rating
from firstsight.trials.sheets import read_sheet, write_sheet
from tests.trials.scenes import add_scene

CLEAN = 'scene,first,second,third,note\n1,dog,café table,door,"wet, dark"\n2,car,,,\n'
RIGHT = [(["dog", "café table", "door"], "wet, dark"), (["car"], "")]
reusing_fixtures = settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def load(store, session, tmp_path):
    add_scene(store, session)
    add_scene(store, session)
    add_scene(store, session, mode="read")
    add_scene(store, store.start("another", "P02", "other"))

    def load(data, replace=False):
        (tmp_path / "r.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
        import_ratings(store, "pilot", read_sheet(tmp_path / "r.csv", [LAYOUT]), replace)
        return [(entry.rating.labels, entry.rating.note) for entry in store.entries("pilot") if entry.rating]

    return load


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\n,,,,\r\n\r\n"),
        'Scene\tFirst\tSecond\tThird\tNote\r\n1\tdog\tcafé table\tdoor\t"wet, dark"\r\n2\tcar\r\n'.encode("utf-16"),
        "sep=;\nPilot, day 1;;\n\nScene ID;1st;2nd;3rd;Notes;\n1,0;dog;café table;door;wet, dark;\n2;car;;;;\n3;;;;;\n",
        'note, third, second, first, scene, participant\n"wet, dark", door , café  table, dog, 1.0, p01\n,,,car,2,',
        CLEAN + CLEAN,
        CLEAN.replace("wet, dark", "wet,\xa0dark\0"),
    ],
)
def test_spreadsheets_forms_read_alike(load, data):
    assert load(data) == RIGHT


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("9,dog", "line 4: pilot has no scene 9"),
        ("4,dog", "pilot has no scene 4"),
        ("3,dog", "Scene 3 is not a description"),
        ("2,bus", "different rating on line 3"),
        ("1.000,dog", 'plain digits, not "1.000"'),
        (",dog", "whole number"),
        ("2,,bus", "first object is empty"),
        ("2,car,,,wet, dark", "more cells than the header"),
        ('2,"car', "line 4 cannot be read"),
        ("2," + "x" * 101, "100 characters at most"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_imported(load, store, row, message):
    with pytest.raises(FirstsightError, match=message):
        load(CLEAN + row)
    assert not store.rankings.has(1)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no header row"),
        (b"PK\x03\x04\x00\x81\xff", "save it as CSV"),
        ("scene,first,secnd,third\n1,dog,cat,cup", "no column named second"),
        ("scene,first,second,third,first\n", "two columns for first"),
        ("scene,participant,first,second,third\n1,P02,dog", "P01's, not P02's"),
    ],
)
def test_a_bad_sheet_is_named(load, data, message):
    with pytest.raises(FirstsightError, match=message):
        load(data)


def test_a_rating_is_overwritten_only_on_request(load):
    load(CLEAN)
    assert load("scene,first,second,third,note\n2,Car,,,late") == [RIGHT[0], (["car"], "late")]
    changed = "scene,first,second,third\n1,cat"
    with pytest.raises(FirstsightError, match="--replace"):
        load(changed)
    assert load(changed, replace=True)[0] == (["cat"], "wet, dark")


@reusing_fixtures
@given(st.text("a é=+-@'\",;\t\n<", max_size=12))
def test_any_note_reads_back_and_none_is_a_formula(load, tmp_path, typed):
    note = make_rating([], typed, "page").note or "none"
    write_sheet(tmp_path / "out.csv", COLUMNS, [[1, "P01", "dog", "", "", note]])
    assert load((tmp_path / "out.csv").read_bytes(), replace=True) == [(["dog"], note)]
    for delimiter in ",;\t":
        with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
            assert not any(
                re.match(r"\s*[=+@-]", cell) for row in csv.reader(file, delimiter=delimiter) for cell in row
            )


@reusing_fixtures
@given(st.binary(max_size=40) | st.text('12a,;"\n\0', max_size=30).map(str.encode))
def test_any_bytes_give_ratings_or_a_message(load, tail):
    try:
        assert len(load(b"scene,first,second,third\n" + tail, replace=True)) <= 2
    except FirstsightError as error:
        assert "r.csv" in str(error)
