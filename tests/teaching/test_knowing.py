"""When a taught name is stated, hedged or dropped."""

import numpy as np
import pytest
import zxingcpp
from PIL import Image

from firstsight import languages
from firstsight.meaning.barcode import Barcode, Symbol
from firstsight.meaning.page import Cell, Page, Row, Word
from firstsight.meaning.queries import Target
from firstsight.meaning.scene import Box
from firstsight.teaching import store
from firstsight.teaching.lettering import lettering_on
from tests.modes.stage import thing, unboxed
from tests.teaching.things import Eyes, page, teach

BEANS = "5000157024671"


@pytest.fixture
def eyes():
    return Eyes()


@pytest.mark.parametrize(
    ("lines", "support"),
    [
        (["SUNNY", "Apple juice"], "SURE"),
        (["sunny", "ÄPPLE? JUlCE?", "14/06/27"], "SURE"),
        (["SUNNY", "Orange juice"], None),
        (["SUNNY", "Apple juice", "sugar free"], None),
        (["SUNNY", "Apple juice", "sparkling"], "POSSIBLE"),
        (["SUNNY"], "POSSIBLE"),
        (["SUNNY", "0r4nq?"], "POSSIBLE"),
        ([], "POSSIBLE"),
    ],
)
def test_a_name_is_stated_if_the_label_agrees_dropped_if_it_differs_and_hedged_if_unread(eyes, lines, support):
    teach("my juice", "SUNNY", "Apple juice", photos=3)
    assert eyes.show(*lines).names() == ([("my juice", support)] if support else [])


@pytest.mark.parametrize(("one", "other"), [("salted", "unsalted"), ("1.5% fat", "3,0% fat"), ("sugar", "sugarfree")])
def test_a_nearly_equal_label_that_means_another_thing_differs_either_way(eyes, one, other):
    for taught, seen in ((one, other), (other, one)):
        teach("my usual", "Meadow Farm", taught, photos=2)
        assert eyes.show("Meadow Farm", seen).names() == []
        store.forget("my usual")


def test_a_neighbours_print_is_no_part_of_the_label():
    beside = Row((Cell((Word("Lemonade"),), Box(500, 0, 100, 15)),))
    assert lettering_on(Page((*page("SUNNY", "Apple juice").rows, beside)), languages.of_print()).main == (
        "sunny",
        "apple",
        "juice",
    )


def test_the_right_words_on_something_unlike_it_name_nothing_and_are_not_even_read(eyes):
    teach("my juice", "SUNNY", "Apple juice")
    assert eyes.show("SUNNY", "Apple juice", likeness=0.8).names() == [] and eyes.readings == 0


def test_the_label_chooses_between_two_taught_look_alikes(eyes):
    teach("apple", "SUNNY", "Apple juice")
    teach("orange", "SUNNY", "Orange juice", likeness=0.97)
    assert eyes.show("SUNNY", "Orange juice").names() == [("orange", "SURE")]
    assert eyes.names(Target("apple")) == []


def test_two_things_that_cannot_be_told_apart_are_hedged(eyes):
    teach("front door key", kind="key")
    teach("shed key", kind="key", likeness=0.999)
    assert eyes.show().names() == [("front door key", "POSSIBLE")]


@pytest.mark.parametrize(("likeness", "names"), [(0.99, ["SURE"]), (0.96, ["POSSIBLE"]), (0.93, [])])
def test_a_thing_with_no_label_goes_by_the_bundles_thresholds(eyes, likeness, names):
    teach("my keys", kind="key")
    assert [support for _, support in eyes.show(likeness=likeness).names()] == names


def test_a_package_whose_label_was_never_read_is_never_stated(eyes):
    teach("my milk")
    assert eyes.show().names() == [("my milk", "POSSIBLE")]


@pytest.mark.parametrize(
    ("lines", "named"),
    [
        (["Corner Pharmacy", "Prednisone 5 mg"], True),
        (["Corner Pharmacy", "Prednisolone 5 mg"], False),
        (["Corner Pharmacy", "Prednisone 50 mg"], False),
        (["Corner Pharmacy", "Prednisone 2.5 mg"], False),
        (["Corner Pharmacy", "Prednisone 5? mg"], False),
        (["Corner Pharmacy", "Prednisone"], False),
        (["Corner Pharmacy"], False),
        ([], False),
    ],
)
def test_a_medicine_is_named_by_its_exact_label_or_not_at_all(eyes, lines, named):
    teach("morning pills", "Corner Pharmacy", "Prednisone 5 mg", medicine=True, photos=2)
    assert eyes.show(*lines).names() == [("morning pills", "SURE")] * named


def test_what_looks_like_a_medicine_is_not_given_another_things_name_by_its_looks(eyes):
    teach("my mints", kind="jar")
    assert eyes.show(unboxed=(unboxed("pill bottle"),)).names() == []


def test_a_barcode_names_a_product_whatever_it_looks_like_and_another_barcode_drops_the_name(eyes):
    teach("the beans", "Baked beans", barcode=BEANS)
    code = zxingcpp.create_barcode(BEANS, zxingcpp.BarcodeFormat.EAN13).to_image(scale=3)
    assert eyes.show(likeness=0.1, image=Image.fromarray(np.asarray(code))).names() == [("the beans", "SURE")]
    assert eyes.show("Baked beans", barcode="5000157024886").names() == []
    assert eyes.taught.name_of(Barcode(Symbol.PRODUCT, BEANS)) == "the beans"
    assert eyes.taught.name_of(Barcode(Symbol.QR, BEANS)) == ""


def test_the_name_goes_to_what_is_held(eyes):
    teach("my juice", "SUNNY", "Apple juice")
    held = unboxed("carton", held=True)
    [sighting] = eyes.show("SUNNY", "Apple juice", objects=(thing("bottle", w=400),), unboxed=(held,)).sightings()
    assert (sighting.things, sighting.held) == ((held,), True)


@pytest.mark.parametrize("large", ["person", "car", "dining table", "traffic light"])
def test_a_name_takes_the_place_of_no_person_vehicle_furniture_or_signal(eyes, large):
    teach("my keys", kind="key")
    [sighting] = eyes.show(objects=(thing(large, w=400),)).sightings()
    assert (sighting.id, sighting.boxed) == ("key", ())


def test_a_small_thing_in_a_wide_scene_is_known_by_a_closer_look_at_its_box(eyes):
    teach("my mug", kind="cup")
    cup = thing("cup", x=20, w=60, h=60)
    [sighting] = eyes.show(likeness=0.5, closer=0.99, objects=(thing("bowl"), cup)).sightings(Target("mug"))
    assert (sighting.own_name, sighting.things, sighting.sought) == ("my mug", (cup,), Target("mug"))


def test_a_taught_name_answers_only_a_request_for_all_of_it(eyes):
    teach("Anna\u2019s Cake", kind="cake")
    assert eyes.taught.answers_to(Target("cake", ("cake",), ("anna's",)))
    assert not eyes.taught.answers_to(Target("cake", ("cake",), ("anna's", "with no nuts")))
    assert not eyes.taught.answers_to(Target("cake", ("cake",)))


def test_a_running_pipeline_follows_teaching_forgetting_and_a_damaged_file(eyes, caplog):
    assert eyes.show().names() == []
    teach("my keys", kind="key")
    assert eyes.names() == [("my keys", "SURE")]
    store.forget("keys")
    assert eyes.names() == []
    teach("my keys", kind="key")
    store.path().write_text("{")
    assert eyes.names() == eyes.names() == [] and caplog.text.count("is damaged") == 1


def test_another_recognisers_embeddings_are_never_compared_but_its_barcodes_hold(eyes, caplog):
    teach("the beans", "Baked beans", barcode=BEANS, recogniser="another@1")
    assert eyes.show("Baked beans").names() == [] and "Teach these again" in caplog.text
    assert eyes.taught.name_of(Barcode(Symbol.PRODUCT, BEANS)) == "the beans"
    assert teach("the beans", "Baked beans").barcodes == {BEANS}
    assert eyes.names() == [("the beans", "SURE")]
