import json
import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from firstsight.bundle.thresholds import ModelTrust
from firstsight.cli import main
from firstsight.errors import FirstsightError
from firstsight.meaning.scene import Box, Scene, Support, Thing
from firstsight.model import Completion
from firstsight.samples import PHOTOS
from firstsight_export import captions
from firstsight_export.caption_set import CaptionSet
from firstsight_export.labelled import Labelled, training_photos
from tests.modes.stage import DOUBTS

BOX = Box(0, 0, 50, 50)
TRUST = ModelTrust(doubts=DOUBTS)


def scene(*labels):
    things = (
        replace(Thing.detected(label, Box(100 * i, 0, 50, 50), 0.99, -i), support=Support.SURE)
        for i, label in enumerate(labels)
    )
    return Scene(640, 480, tuple(things))


def writer(**endings):
    return lambda prompt: Completion(endings.get(prompt.opener.split()[1], " a park."), True)


def test_people_decide_what_is_there_and_what_comes_first(tmp_path):
    said = ["A puppy and a man.", "A dog on a bench.", "A dog, its owner the woman, and a cat."]
    photo = Labelled(tmp_path, said, [(label, BOX) for label in ("bench", "person", "dog", "kite")])
    made = captions.caption(
        photo, scene("horse", "kite", "person"), writer(dog=" brown.", person=" walking.", bench=" green."), TRUST
    )
    assert (made.order, made.order_source) == (["dog", "person", "bench"], "captions")
    assert made.caption == "The dog is brown. The person is walking. The bench is green. This looks like a park."


def test_a_word_that_only_describes_something_else_gets_no_vote(tmp_path):
    boxes = [("sports ball", BOX), ("person", BOX), ("laptop", BOX)]
    photo = Labelled(tmp_path, ["A baseball player at a computer."], boxes)
    assert list(captions.ordered(photo, scene())[0]) == ["person", "laptop"]


def test_without_labels_the_ranker_orders_and_a_rating_goes_before_it(tmp_path):
    seen = scene("dog", "cup", "chair", "person")
    assert list(captions.ordered(Labelled(tmp_path), seen)[0]) == ["dog", "cup", "chair"]
    groups, source = captions.ordered(Labelled(tmp_path, rated=["person", "bus"]), seen)
    assert (list(groups), source) == (["person", "dog", "cup"], "ratings")


def test_nothing_absent_or_forbidden_is_kept(tmp_path):
    complete = writer(dog=" chasing a cat.", cup=" safe to drink from.", bus=" moving.", looks=" a bus depot.")
    made = captions.caption(Labelled(tmp_path), scene("bus", "dog", "cup"), complete, TRUST)
    assert (made.caption, made.turns) == ("There is a bus. There is a dog. There is a cup.", [])


@pytest.mark.parametrize(("chance", "caption"), [(0.9, "The dog is brown."), (0.05, "There is a dog.")])
def test_a_word_that_the_writer_is_unsure_of_is_not_kept(tmp_path, chance, caption):
    unsure = Completion(" brown.", True, ((0, chance),))
    assert captions.caption(Labelled(tmp_path), scene("dog"), lambda _: unsure, TRUST).caption.startswith(caption)


def test_an_interrupted_run_keeps_its_captions_and_carries_on(tmp_path):
    photos, looked, out = [Labelled(tmp_path / name) for name in "abc"], [], tmp_path / "set/captions.json"

    def look(path):
        looked.append(path.name)
        if looked == ["a", "b"]:
            raise KeyboardInterrupt
        return scene("dog"), writer(dog=" brown.")

    with pytest.raises(KeyboardInterrupt):
        captions.write_captions(photos, look, "writer", out, TRUST)
    captions.write_captions(photos, look, "writer", out, TRUST)
    assert (looked, list(CaptionSet.load(out).photos)) == (["a", "b", "b", "c"], ["../a", "../b", "../c"])
    with pytest.raises(FirstsightError, match="by writer, not another"):
        captions.write_captions(photos, look, "another", out, TRUST)


def test_a_file_of_something_else_is_never_overwritten(tmp_path):
    (out := tmp_path / "annotations.json").write_text('{"images": []}')
    with pytest.raises(FirstsightError, match="not a caption set"):
        captions.write_captions([], None, "writer", out, TRUST)
    assert out.read_text() == '{"images": []}'


def test_only_the_train_split_and_only_peoples_boxes_are_read(tmp_path):
    layout = {
        "images": [
            {"id": n, "file_name": f"{n}.jpg", "split": split} for n, split in enumerate([" Train", "TEST", "val"])
        ],
        "categories": [{"id": 1, "name": "Sofa"}],
        "annotations": [{"image_id": 0, "category_id": 1, "bbox": BOX}, {"image_id": "0", "caption": "A sofa."}],
    }
    (tmp_path / "images").mkdir()
    (tmp_path / "annotations.json").write_text(json.dumps(layout), encoding="utf-8-sig")
    assert training_photos(tmp_path) == [Labelled(tmp_path / "images/0.jpg", ["A sofa."], [("couch", BOX)])]
    with pytest.raises(FirstsightError, match="test split"):
        training_photos(tmp_path / "images")
    (tmp_path / "annotations.json").write_text(json.dumps(layout | {"info": {"box_source": "model"}}))
    assert training_photos(tmp_path)[0].boxes == []


def test_a_model_of_the_users_choice_writes_for_a_plain_folder(bundle, tmp_path):
    shutil.copy(PHOTOS[1], tmp_path / "CAT.JPG")
    (tmp_path / "broken.jpg").write_bytes(b"nothing")
    model, out = "HuggingFaceTB/SmolVLM-256M-Instruct", tmp_path / "captions.json"
    result = CliRunner().invoke(
        main, ["train", "captions", str(tmp_path), "--vlm", model, "--out", str(out)], catch_exceptions=False
    )
    assert "1 model-labelled captions" in result.stdout
    written = CaptionSet.load(out)
    assert written.writer == model
    assert written.photos["CAT.JPG"].caption.startswith("The cat is ")


@pytest.mark.parametrize("command", ["fusion", "ranker"])
def test_weights_are_never_written_over_a_caption_set(command, tmp_path):
    (kept := tmp_path / "captions.json").write_text("hours of work")
    result = CliRunner().invoke(
        main, ["train", command, str(kept if command == "fusion" else tmp_path), "--out", str(kept)]
    )
    assert "would overwrite" in result.stderr and kept.read_text() == "hours of work"
