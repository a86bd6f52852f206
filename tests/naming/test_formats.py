"""What was stored before there was a recogniser."""

import json
import re

import pytest

from firstsight.bundle import MANIFEST, Bundle, default_folder
from firstsight.errors import FirstsightError
from firstsight.meaning.catalogue import built_in
from firstsight_export import trained
from firstsight_export.naming import looks, vectors
from firstsight_export.preset import PRESETS, Part, load_preset, names


def test_an_older_bundle_asks_for_the_export_that_upgrades_it(tmp_path, monkeypatch):
    monkeypatch.setattr("firstsight.config.cache", lambda: tmp_path)
    for folder, preset, ending in (
        (default_folder(), "edge", "firstsight export"),
        (default_folder("tiny"), "tiny", "firstsight export --preset tiny"),
        (tmp_path / "usb stick", "edge", f"firstsight export --out '{tmp_path}/usb stick'"),
    ):
        folder.mkdir(parents=True)
        (folder / MANIFEST).write_text(json.dumps({"version": 1, "preset": preset}))
        with pytest.raises(FirstsightError, match=f"^[^\n]*run: {re.escape(ending)}$"):
            Bundle.open(folder)


def test_an_older_preset_gains_the_recogniser_and_may_keep_its_crossing_margin(tmp_path):
    text = re.sub(r"revision = .*\n", "", (PRESETS / "edge.toml").read_text())
    (tmp_path / "old.toml").write_text(text.replace("[vlm]\n", "[vlm]\ncrossing_margin = 4.6\n"))
    assert load_preset(str(tmp_path / "old.toml")).recogniser == load_preset("edge").recogniser


@pytest.mark.parametrize("name", names())
def test_presets_pin_each_model_that_our_weights_were_fitted_to(name):
    unpinned = [part.model for _, part in load_preset(name) if isinstance(part, Part) and not part.revision]
    assert unpinned == ["llava-hf/llava-1.5-7b-hf"] * (name == "paper")  # its fusion is the user's to train


def test_thresholds_are_refused_beside_another_recogniser():
    with pytest.raises(FirstsightError, match="train naming"):
        trained.load_thresholds(load_preset("edge").recogniser.thresholds, {"recogniser_sha256": "another"})


def test_the_shipped_vectors_cover_the_catalogue_and_suit_only_their_model():
    part = load_preset("edge").recogniser
    model = json.loads(part.thresholds.read_bytes())["fitted_to"]["recogniser_sha256"]
    missing = {text for _, text in looks.prompts(built_in())} - vectors.load(part.vectors, model).keys()
    assert not missing, f"Run: firstsight train vectors --out {part.vectors}"
    assert vectors.load(part.vectors, "another") == {}
