"""What version 0.2.0 stored opens whole in every later release. Only its bundle must be exported again.

The folder `0.2.0` is a home as commit 942844b wrote it, less its private key and its locks. `0.2.0-inputs` has the
drawn photos that it was taught, and the manifest of its `edge` bundle. Never edit either.
"""

import csv
import json
import shlex
import shutil
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner

from firstsight import config
from firstsight.bundle import Bundle, OutdatedBundle
from firstsight.cli import main
from firstsight.link import pairings
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.events import Request, Utterance
from firstsight.samples import PHOTO
from firstsight.teaching import store
from firstsight.trials.store import open_store
from firstsight.vision.naming.user_names import user_entries
from firstsight.wearer import Offsets
from tests.modes.stage import NAMES
from tests.released.test_0_1_0 import firstsight
from tests.trials.scenes import on_disk

RELEASED, INPUTS = Path(__file__).with_name("0.2.0"), Path(__file__).with_name("0.2.0-inputs")


@pytest.fixture(autouse=True)
def released_home(home):
    shutil.copytree(RELEASED, home)


def said(pipeline, photo, device="glasses", **fields):
    wearer = pairings.wearer_of(device, pairings.load()[device])
    request = Request(photo, settings=config.load_settings(), wearer=wearer, **fields)
    events = pipeline.answer(request, threading.Event())
    return " ".join(each.sentence.text for each in events if isinstance(each, Utterance)).lower()


def test_settings_and_names():
    firstsight("settings", "volume", 70)
    assert config.load_settings() == config.Settings(rate_wpm=400, detail=False, microphone_device="USB", volume=70)
    assert [(each.id, each.kind) for each in user_entries(built_in())] == [
        ("spurtle", "kitchen_utensil"),
        ("theremin", None),
    ]


def test_a_wearable_and_a_phone_stay_paired_when_another_is_added():
    firstsight("pair", "another")
    glasses, phone, _ = pairings.load().values()
    assert glasses.accepts("831ec90a84ed4034ced89de8258d600b")
    assert pairings.wearer_of("glasses", glasses).offsets == Offsets(rate_wpm=-30)
    assert phone.accepts_phone("c2c495213b71dc5873ed5ab33b6cb9fb")
    assert (phone.phone.screen_reader, phone.camera.field_of_view_deg) == (True, 70)


def test_taught_things_keep_their_photos_and_lose_their_readable_words(home):
    before = json.loads((RELEASED / "taught.json").read_bytes())["things"]
    things = store.load()
    assert store.load() == things
    for old, new in zip(before, (thing.model_dump(mode="json") for thing in things), strict=True):
        for thing in (old, new):
            thing["photos"] = [(each["embedding"], each["label"]["barcode"]) for each in thing["photos"]]
        assert new == old | {"kind": NAMES.named(old["kind"])}
    assert b"arthritis" in (RELEASED / "taught.json").read_bytes()
    assert not any(word in on_disk(home) for word in (b"arthritis", b"sample", b"codamol"))


def test_taught_things_are_everyones_until_they_are_given_away(pipeline):
    assert "your cup" in said(pipeline, PHOTO) and "your juice" in said(pipeline, INPUTS / "juice.jpg", "phone")
    assert "the beans" in said(pipeline, INPUTS / "barcode.png", mode="read")
    firstsight("teach", "--give", "my juice", "--to", "glasses")
    assert "your juice" in said(pipeline, INPUTS / "juice.jpg")
    assert "your juice" not in said(pipeline, INPUTS / "juice.jpg", "phone")


def test_a_medicine_asks_to_be_taught_again_and_is_then_known(pipeline):
    label = INPUTS / "medicine.jpg"
    assert "my painkillers: 1 photo; a medicine that must be taught again" in firstsight("teach")
    assert "painkillers" not in said(pipeline, label)
    assert "teach it" in said(pipeline, label, mode="find", words="my painkillers")
    firstsight("teach", "my painkillers", label)
    assert said(pipeline, label).startswith("your painkillers")


def test_a_trial_of_tasks_can_be_exported_continued_and_forgotten(home, tmp_path):
    def first_row(name):
        with (tmp_path / "export" / name).open(encoding="utf-8-sig", newline="") as sheet:
            return next(csv.DictReader(sheet))

    firstsight("trial", "export", "kitchen", tmp_path / "export")
    result = first_row("results.csv")
    assert (result["task"], result["outcome"], result["note"]) == ("Find the soup", "success", "Second shelf")
    assert (float(result["time_s"]), float(first_row("usability.csv")["score"])) == (34, 75)
    with open_store() as trials:
        [entry] = trials.entries("kitchen")
        assert entry.record.speech == "It says: SUNNY Apple juice Pressed from whole fruit."
        assert trials.frame_path(entry.record).read_bytes() == (INPUTS / "juice.jpg").read_bytes()
        assert trials.start("kitchen", "P01", "glasses").enrolment_id == entry.session.enrolment_id
    firstsight("trial", "forget", "P01", "--yes")
    assert not any(trace in on_disk(home) for trace in (b"Second shelf", b"SUNNY", b"P01"))


def test_the_bundle_asks_for_an_export_in_one_line():
    with pytest.raises(OutdatedBundle):
        Bundle.open(INPUTS)
    result = CliRunner().invoke(main, ["describe", str(PHOTO), "--bundle", str(INPUTS)])
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1 and line.endswith(f"run: {shlex.join(['firstsight', 'export', '--out', str(INPUTS)])}")
