import threading

import pytest

from firstsight import config
from firstsight.bundle import default_folder
from firstsight.errors import FirstsightError
from firstsight.meaning.events import Request, Utterance
from firstsight.pipeline import Pipeline
from firstsight.samples import PHOTOS
from firstsight_export import build, workshop
from firstsight_export.agreement import require
from firstsight_export.preset import PRESETS, load_preset


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "cache", lambda: tmp_path / "cache")


def writer(text, calls):
    def write(folder):
        calls.append(text)
        (folder / "part.bin").write_text(text)
        if text == "interrupted":
            raise KeyboardInterrupt
        return {}

    return write


def test_only_a_finished_and_whole_part_is_reused(cache):
    calls = []
    with pytest.raises(KeyboardInterrupt):
        workshop.make("part", "key", writer("interrupted", calls))
    made = workshop.make("part", "key", writer("resumed", calls))
    workshop.make("part", "key", writer("needless", calls))
    (made.folder / "part.bin").write_text("damaged")
    workshop.make("part", "key", writer("repaired", calls))
    workshop.make("part", "other key", writer("changed", calls))
    assert calls == ["interrupted", "resumed", "repaired", "changed"]


def test_a_failed_publish_leaves_the_old_bundle(cache, tmp_path):
    target = tmp_path / "bundle"
    workshop.publish([workshop.make("part", "1", writer("old", []))], b"{}", target)
    new = workshop.make("part", "2", writer("new", []))
    (new.folder / "part.bin").unlink()
    with pytest.raises(OSError):
        workshop.publish([new], b"{}", target)
    assert (target / "part.bin").read_text() == "old"


def test_export_will_not_replace_a_folder_of_other_things(tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    with pytest.raises(FirstsightError, match=r"thesis\.txt"):
        build.export(load_preset("edge"), tmp_path)


def test_export_refuses_weights_fitted_to_another_canvas(bundle, tmp_path):
    (tmp_path / "small.toml").write_text((PRESETS / "edge.toml").read_text().replace("640, 480", "512, 384"))
    with pytest.raises(FirstsightError, match="fitted with canvas 640x480"):
        build.export(load_preset(str(tmp_path / "small.toml")), tmp_path / "bundle")
    assert not (tmp_path / "bundle").exists()


@pytest.mark.parametrize("error", [0.2, float("nan")])
def test_a_graph_that_disagrees_stops_the_export(error):
    with pytest.raises(FirstsightError, match="disagrees"):
        require("tower.onnx", relative_error=(error, 0.1))


def test_every_graph_and_the_gguf_were_compared_with_their_source(bundle):
    graphs = {file for forms in bundle.manifest.graphs.values() for file in forms.values()}
    assert graphs | {bundle.manifest.language.file} <= set(bundle.manifest.agreement)


def test_tiny_exports_and_describes():
    with Pipeline(build.export(load_preset("tiny"), default_folder("tiny"))) as pipeline:
        coffee, cat = (
            [e.sentence for e in pipeline.answer(Request(photo), threading.Event()) if isinstance(e, Utterance)]
            for photo in PHOTOS
        )
    assert cat[0].text == "Cat ahead."
    assert any(sentence.source == "model" for sentence in coffee)  # all that it says of the cat is dropped


def test_what_was_measured_with_the_presets_weights_does_not_pass_to_others(tmp_path):
    edge = load_preset("edge")
    assert edge.detector.prior.of("dog", 0.1) > edge.detector.prior.of("cup", 0.1) > edge.detector.prior.of("cup", 0.01)
    assert edge.with_weights(ranker=tmp_path / "own").detector.prior.of("dog", 0.1) == 0
    assert edge.vlm.detail_margins and edge.with_fusion(tmp_path / "own").vlm.detail_margins is None
    assert edge.vlm.margin_correction != edge.with_fusion(tmp_path / "own").vlm.margin_correction == (1, 0)


def test_a_prior_for_a_class_that_the_detector_lacks_is_refused(bundle, tmp_path):
    (file := tmp_path / "mine.toml").write_text((PRESETS / "edge.toml").read_text().replace('"dog"', '"door"'))
    with pytest.raises(FirstsightError, match="favours door"):
        build.DetectorSource(load_preset(str(file)).detector)
