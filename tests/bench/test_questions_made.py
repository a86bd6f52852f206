import hashlib
import io
import json
from collections import Counter

import numpy as np
import pytest
from PIL import Image

from firstsight.errors import FirstsightError
from firstsight.samples import PHOTO
from firstsight_bench.answers import asked
from firstsight_export import coco
from firstsight_export.answers import spoils
from firstsight_export.answers.questions import made
from firstsight_export.answers.verdicts import verdict


def folder_of(path, images):
    (path / "images").mkdir(parents=True)
    for name in {each["file_name"] for each in images}:
        Image.new("RGB", (64, 48)).save(path / "images" / name)
    (path / "annotations.json").write_text(json.dumps({"images": images}))
    return path


def test_the_test_questions_are_frozen(data):
    """They were fixed before anything was tuned. If they must change, figures from before cannot be compared."""
    questions = asked.from_labels(data, "test", None)
    assert Counter(each.source for each in questions) == {"coco": 100, "grocery": 100, "things": 100}
    assert all(each.answerable and not each.spoil for each in questions)
    listed = [(each.picture, each.text, each.key.right, each.key.yes) for each in questions]
    assert hashlib.sha256(repr(listed).encode()).hexdigest()[:16] == "416cfdef16ab6f50"


def test_training_questions_are_of_train_photos_and_their_own_answers_are_right(data):
    questions = made(data, "train")
    sets = {each.source for each in questions}
    train = {photo.path for name in sets for photo in coco.read(data / name).entries if photo.for_training}
    assert "vizwiz" not in sets
    assert train >= {each.photo for each in questions}
    assert 0.2 < np.mean([not each.answerable for each in questions]) < 0.4
    for each in (each for each in questions[::4] if each.answerable):
        answer = each.key.right[0] if each.key.yes is None else "Yes." if each.key.yes else "No."
        assert verdict(each, answer) == "right", each


def test_a_folder_with_captions_and_boxes_gets_the_same_questions_each_time(pets):
    assert made(pets, "test") == made(pets, "test")
    assert made(pets, "test", 1) == made(pets, "test")[:1]
    with pytest.raises(FirstsightError, match="no questions or labels for its train split"):
        made(pets, "train")


def test_no_question_about_a_photo_is_lost(tmp_path):
    images = [
        {"file_name": "a.jpg", "question": "What is it?", "answers": ["tea"]},
        {"file_name": "b.jpg", "split": "test", "question": "How many?", "answers": [2]},
        {"file_name": "a.jpg", "questions": [{"question": "Which brand?", "answers": [{"answer": "unanswerable"}]}]},
    ]
    questions = made(folder_of(tmp_path, images), "train")
    assert [(each.text, each.answerable) for each in questions] == [("What is it?", True), ("Which brand?", False)]


def test_a_question_with_no_answers_or_no_photo_is_an_error(tmp_path):
    with pytest.raises(FirstsightError, match='no answers to "Why\\?", about a'):
        made(folder_of(tmp_path / "one", [{"file_name": "a.jpg", "question": "Why?"}]), "train")
    folder = folder_of(tmp_path / "two", [{"file_name": "a.jpg", "question": "Why?", "answers": ["so"]}])
    (folder / "images/a.jpg").unlink()
    with pytest.raises(FirstsightError, match="is not there"):
        made(folder, "train")


@pytest.mark.parametrize("spoil", [*spoils.HEAVY, *spoils.ILLEGIBLE, *sorted(spoils.MILD.keys() - {"turned"})])
def test_a_mild_spoil_keeps_a_photo_s_detail_and_any_other_loses_it(tmp_path, spoil):
    def edges(image):
        return np.diff(np.asarray(image.convert("L").reduce(2), float)).ravel()

    small = Image.open(PHOTO).resize((200, 150))
    small.save(tmp_path / "a.png")
    kept = np.corrcoef(edges(small), edges(Image.open(io.BytesIO(spoils.spoiled(tmp_path / "a.png", spoil)))))[0, 1]
    assert (kept > 0.65) == (spoil in spoils.MILD)
