import pytest

from firstsight.meaning.catalogue import SOMETHING, built_in
from tests.modes.stage import NAMES


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("Two women eat hot dogs.", ["person", "hot dog"]),
        ("A teddy bear in the cupboard", ["teddy bear"]),
        ("An orange cat at the train station", ["cat"]),
        ("A bowl of oranges", ["bowl", "orange"]),
        ("An orange and a banana", ["orange", "banana"]),
        ("The cup is orange.", ["cup"]),
        ("KNIVES and a Mug", ["knife", "cup"]),
    ],
)
def test_the_detector_s_classes_are_found_in_a_text(text, labels):
    classes = (built_in().class_of(mention.id) for mention in NAMES.mentions(text))
    assert list(filter(None, classes)) == labels


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("The man is crossing at a bus stop with orange juice", ["person", "bus stop", "orange juice"]),
        ("An orange shirt in a bus lane", ["shirt"]),
        ("KNIVES, shelves and tomatoes", ["knife", "shelf", "tomato"]),
        ("I can see a can", ["can"]),
    ],
)
def test_the_catalogue_s_names_are_found_in_a_text(text, names):
    assert [NAMES.name(mention.id) for mention in NAMES.mentions(text)] == names


def test_every_name_and_every_class_stands_for_itself():
    assert len(built_in().labels) == 80
    for entry in NAMES.catalogue:
        assert NAMES.named(NAMES.name(entry.id).upper()) == (None if entry.id == SOMETHING else entry.id)
    for label in built_in().labels:
        assert built_in().class_of(built_in().id_of(label)) == label
        assert NAMES.named(label)


@pytest.mark.parametrize("said", ["a carton", "an apple", "a ukulele", "an hourglass", "milk", "scissors", "stairs"])
def test_only_what_can_be_counted_takes_an_article(said):
    assert NAMES.indefinite(said.split()[-1]) == said
