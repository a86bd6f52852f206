import json
import sqlite3

import pytest
from PIL import Image

from firstsight.config import Camera
from firstsight.link import pairings
from firstsight.meaning.scene import Scene
from firstsight.trials.recorder import Recorder
from firstsight.trials.records import KeptScene, Said
from firstsight.trials.store import database_path
from tests.trials.scenes import JPEG, SCRIPT, add_scene, on_disk, sheet, things, trial

START = ("start", "pilot", "--device", "glasses", "--participant", "P01")


def test_start_list_and_stop(monkeypatch):
    monkeypatch.setattr("firstsight.cli.trial.ANNOUNCEMENT_WAIT_S", 0)
    assert "No device is paired as glasses" in trial(*START, status=1)
    pairings.pair("glasses")
    assert "start firstsight serve first" in trial(*START, status=1)
    with Recorder("edge"):
        assert "code has up to 32" in trial(*START[:-1], "Jo Bloggs", status=1)
        assert "begins once the device is connected" in trial(*START)
        assert "already being recorded for pilot" in trial(*START, status=1)
        assert "waiting for the device. Keeps no frames or text" in trial("list")
    assert "firstsight serve is not running" in trial("list")
    assert "No trial is named pilto. There are: pilot." in trial("stop", "pilto", status=1)
    assert "No such recording" in trial("stop", "--device", "other", status=1)
    assert trial("stop", "PILOT") == "Stopped P01 on glasses for pilot. Scenes: 0.\n"


def test_an_unset_clock_is_noticed_and_gives_no_false_date(store, session, recorder, monkeypatch, tmp_path):
    add_scene(store, session, at="1970-01-01T00:02:00.000+00:00")
    trial("export", "pilot", tmp_path / "out")
    assert sheet(tmp_path / "out/scenes.csv")[0]["time_utc"] == ""
    pairings.pair("other")
    monkeypatch.setattr("firstsight.system.computer.EARLIEST_TIME_S", 2**40)
    assert "clock is not set" in trial("start", "pilot", "--device", "other", "--participant", "P02", status=1)
    assert "from an unknown time (the clock was not set)" in trial("list")


def test_one_participant_has_one_spelling(store, session):
    again = store.start("Pilot ", " p01", "other")
    assert (again.trial, again.participant) == ("pilot", "P01")


def test_a_newer_schema_is_refused(store):
    sqlite3.connect(database_path()).execute("PRAGMA user_version = 5")
    assert "schema version 5. Upgrade" in trial("list", status=1)


def test_export_gives_peoples_order_and_marks_the_boxes_as_a_models(store, session, tmp_path):
    add_scene(store, session, ("dog", "person", "cup"), rated=["Two men", "door", "puppy"])
    add_scene(
        store,
        session,
        rated=["dog"],
        camera=Camera(rotation_deg=90),
        scene=KeptScene.of(Scene(400, 600, things("dog"))),
    )
    add_scene(store, session)
    add_scene(store, session, rated=[])
    assert "Scenes: 4. Frames: 4. Rated frames: 2." in trial("export", "pilot", tmp_path / "out")
    coco = json.loads((tmp_path / "out/annotations.json").read_text())
    assert [(image["ranked_labels"], image["split"]) for image in coco["images"]] == [
        (["person", "door", "dog"], "train"),
        (["dog"], "test"),
    ]
    for image in coco["images"]:
        assert Image.open(tmp_path / "out/images" / image["file_name"]).size == (image["width"], image["height"])
    assert [box.get("rank") for box in coco["annotations"]] == [3, 1, None, 1]
    assert {box["label_source"] for box in coco["annotations"]} == {coco["info"]["box_source"]} == {"model"}
    row = sheet(tmp_path / "out/scenes.csv")[0]
    assert (row["first"], row["system_first"], row["first_audio_ms"], row["flagged"]) == ("Two men", "dog", "210", "no")
    assert len(sheet(tmp_path / "out/objects.csv")) == 8
    assert "bench" not in (tmp_path / "out/ratings.csv").read_text()  # the sheet for raters gives nothing away
    assert "not an empty folder" in trial("export", "pilot", tmp_path / "out", status=1)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "out"]


def test_export_drops_a_frames_metadata_and_survives_a_broken_one(store, session, tmp_path):
    paths = [store.frame_path(store.entry(add_scene(store, session, rated=["dog"])).record) for _ in range(2)]
    exif = Image.Exif()
    exif[0x013B] = "private"
    Image.open(paths[0]).save(paths[0], exif=exif, comment="private")
    paths[1].write_bytes(JPEG[:500])
    assert "Scenes: 2. Frames: 1." in trial("export", "pilot", tmp_path / "out")
    assert b"private" not in on_disk(tmp_path / "out")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@SUM(1)", SCRIPT])
def test_text_stays_text_in_the_csv_and_reads_back(store, session, tmp_path, text):
    said = Said(kind="detail", source="ocr", text=text)
    add_scene(store, session, (text,), rated=[text], note=text, sentences=[said], words=text)
    trial("export", "pilot", tmp_path / "out")
    (row,) = sheet(tmp_path / "out/scenes.csv")
    cells = {row["speech"], row["words"], row["first"], row["note"], sheet(tmp_path / "out/objects.csv")[0]["label"]}
    assert cells == {text if text == SCRIPT else f"'{text}"}
    for name in ("ratings.csv", "scenes.csv"):
        assert "imported: 0. Already there: 1" in trial("import", "pilot", tmp_path / "out" / name)


def test_forget_leaves_no_byte_and_lists_the_exports(store, home, tmp_path):
    gone = store.start("pilot", "LEAVER", "glasses", frames=True)
    kept = store.start("pilot", "P02", "other", frames=True)
    elsewhere = store.start("second", "leaver", "third", frames=True)
    for number in range(40):
        add_scene(store, gone, ("zebra",), rated=["unicorn"], note="withdrawn " * number * 5)
        add_scene(store, kept, rated=["dog"])
    add_scene(store, elsewhere, ("zebra",))
    trial("export", "pilot", tmp_path / "out")
    trial("report", "second", "--out", tmp_path / "report.html")
    traces = (b"LEAVER", b"zebra", b"unicorn", b"withdrawn", b"report.html")
    assert all(trace in on_disk(home) for trace in traces)

    trial("forget", "leaver", typed="n\n", status=1)
    assert store.counts(gone.id)["all"] == 40
    output = trial("forget", "leaver", typed="y\n")  # while `store` stays open, as it would in serve

    assert [line.split(",")[0] for line in output.splitlines() if line.startswith("  ")] == [
        f"  {tmp_path / 'out'}",
        f"  {tmp_path / 'report.html'}",
    ]
    assert "Erased LEAVER from pilot, second. Scenes: 41." in output
    assert [trace for trace in traces if trace in on_disk(home)] == []
    assert len(list(home.rglob("*.jpg"))) == store.counts(kept.id)["all"] == 40
    assert "Nothing is stored for leaver" in trial("forget", "leaver", "--yes", status=1)
    assert add_scene(store, kept) == 82  # an erased scene's number is not given out again
