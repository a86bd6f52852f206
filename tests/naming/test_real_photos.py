"""The real detector and recogniser."""

import numpy as np
import pytest
from PIL import Image, ImageOps

from firstsight.config import Settings
from firstsight.languages.english.notices import REMARKS
from firstsight.meaning.events import Request
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Remark
from firstsight.samples import PHOTO, PHOTOS
from firstsight.teaching import store
from firstsight.teaching.lesson import Teacher
from firstsight.teaching.taught import Taught
from firstsight.vision.frame import decode
from firstsight.vision.naming import lens
from firstsight.vision.naming.user_names import names_path
from firstsight.vision.sight import Sight
from firstsight_bench.daily import unvoiced
from tests.modes.stage import encoded


@pytest.fixture
def said(pipeline):
    def said(image, mode="describe", words=""):
        return unvoiced.said(pipeline, Request(image, mode, words, Settings(detail=False)))

    return said


def text_of(sentences):
    return " ".join(sentence.text for sentence in sentences).lower()


def test_a_box_that_looks_like_its_surer_neighbour_is_still_stated_and_comes_after_it(said):
    assert said(PHOTO)[0].text == "Cup, spoon and table ahead."


def test_the_hand_that_holds_a_carton_is_no_person(said, data):
    sentences = said(data / "grocery/images/0213.jpg")
    [held] = sentences[0].about
    assert held.held and (held.id in ("carton", "oat_milk") or sentences[0].hedged)
    assert "person" not in text_of(sentences)


def test_beets_are_not_donuts(said, data):
    sentences = said(data / "grocery/images/0344.jpg")
    assert sentences[0].about[0].id in ("beet", "vegetable") and "donut" not in text_of(sentences)


@pytest.mark.parametrize("name", ["down-1.jpg", "down-2.jpg"])
def test_stairs_going_down_come_first(said, data, name):
    assert said(data / "stairs/images" / name)[0].text == "Stairs ahead."


def test_a_corridor_is_not_stated_to_be_stairs(said, data):
    assert all(each.hedged for each in said(data / "walk/office/0104.jpg") if "stairs" in each.text.lower())


@pytest.mark.parametrize(
    ("path", "name", "medium"),
    [
        ("faults/framed-car.jpg", "car", "picture"),
        ("faults/framed-car.jpg", "person", "picture"),
        ("vizwiz/images/VizWiz_val_00000034.jpg", "person", "screen"),
        ("coco/images/000000184791.jpg", "bowl", "picture"),
    ],
)
def test_what_is_in_a_picture_or_on_a_screen_is_called_that(said, data, path, name, medium):
    things = [thing for sentence in said(data / path) for thing in sentence.about]
    assert {thing.shown_in for thing in things if thing.id == name} == {medium}


def test_a_finger_over_the_lens_is_said(said, data):
    finger = REMARKS[Remark.FINGER].lower()
    assert finger in text_of(said(data / "vizwiz/images/VizWiz_val_00000016.jpg"))
    assert finger not in text_of(said(data / "vizwiz/images/VizWiz_val_00000031.jpg"))  # a wall of the same colour


@pytest.mark.parametrize(("number", "finger"), [(16, True), (43, True), (31, False), (0, False)])
def test_a_finger_is_told_from_a_wall_by_more_than_another_processor_s_drift(pipeline, data, number, finger):
    sight, image = pipeline.tools.sight, decode(data / f"vizwiz/images/VizWiz_val_{number:08}.jpg").image
    share = lens.finger_share(sight.see(decode(encoded(image)), 60).evidence)
    limit = sight.thresholds.finger_share
    assert share > 2 * limit if finger else share < limit / 2


def test_a_hopeless_frame_gets_a_remedy_and_no_guess(said, data):
    image = decode(data / "coco/images/000000489764.jpg").image
    smeared = image.resize((8, image.height), Image.Resampling.BOX).resize(image.size, Image.Resampling.BICUBIC)
    [sentence] = said(encoded(smeared))
    assert sentence.kind == "notice" and "try again" in sentence.text


def test_a_door_is_found_on_its_side(said, data):
    image = decode(data / "walk/office/0061.jpg").image
    for view, side in ((image, "left"), (ImageOps.mirror(image), "right")):
        assert text_of(said(encoded(view), "find", "the door")).endswith(f"door on your {side}.")


def test_a_mug_is_placed_by_the_box_of_its_cup_and_the_table_keeps_its_name(said, pipeline):
    view = Image.linear_gradient("L").resize((640, 480)).convert("RGB")
    view.paste(ImageOps.contain(decode(PHOTO).image, (280, 280)), (0, 150))
    assert text_of(said(encoded(view), "find", "a mug")).endswith("on your left.")
    scene = unvoiced.scene_of(pipeline, decode(encoded(view)))
    assert {thing.id for thing in scene.boxed if thing.label == "dining table"} <= {"table"}


def test_words_outside_the_catalogue_are_sought_and_never_stated(said, data):
    tower = data / "things/images/0290.jpg"
    [found], [missed] = said(tower, "find", "a watertower"), said(tower, "find", "a bobsled")
    assert found.about and found.hedged and not missed.about


def test_a_users_name_is_said_with_no_export(bundle, data):
    names_path().parent.mkdir(parents=True, exist_ok=True)
    names_path().write_text("oscilloscope, device\n")
    scene = Sight(bundle, "cpu", "int8").see(decode(data / "things/images/0166.jpg"), 60).scene
    assert "oscilloscope" in {each.id for each in scene.things}


def test_a_taught_thing_survives_another_quantization(pipeline, bundle):
    tools = pipeline.tools
    teacher = Teacher(tools.sight, tools.reader)
    store.add(teacher.thing("my cup", [teacher.example(PHOTO)]))
    exact = Sight(bundle, "cpu", "float32")
    cup, cat = (exact.see(decode(photo), 60) for photo in PHOTOS)
    assert not np.array_equal(cup.embedding, tools.sight.embed(cup.frame))
    taught = Taught(bundle, exact, lambda: tools.reader)
    assert [(each.own_name, each.support) for each in taught.sightings(cup, lambda: cup.frame)] == [
        ("my cup", Support.SURE)
    ]
    assert taught.sightings(cat, lambda: cat.frame) == ()
