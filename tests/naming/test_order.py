"""What leads, among the subject, the boxes and the landmarks."""

import pytest

from firstsight.meaning.scene import Support
from tests.modes.stage import Stage, thing, unboxed

LIKELY = {"support": Support.LIKELY}


def names(*things):
    return list(dict.fromkeys(each.id for s in Stage(*things).sentences(detail=False) for each in s.about))


@pytest.mark.parametrize(
    ("things", "order"),
    [
        ((thing("person"), unboxed("trombone")), ["trombone", "person"]),
        ((thing("person"), unboxed("raincoat")), ["person", "raincoat"]),
        ((thing("car"), unboxed("fountain")), ["car", "fountain"]),
        ((thing("cup"), unboxed("kettle", **LIKELY)), ["cup", "kettle"]),
        ((thing("dining table"), unboxed("food can", **LIKELY)), ["food_can", "table"]),
        ((thing("chair"), unboxed("door", "landmark")), ["door", "chair"]),
        ((thing("chair"), unboxed("door", "landmark", **LIKELY)), ["chair", "door"]),
        ((unboxed("carton", held=True), unboxed("stairs", "landmark", angle_deg=0)), ["stairs", "carton"]),
        ((unboxed("carton", held=True), thing("chair", **LIKELY)), ["carton"]),
        ((thing("tv", w=300), thing("person", shown_in="screen")), ["person"]),
    ],
)
def test_the_order(things, order):
    assert names(*things) == order


def test_a_held_thing_with_no_name_is_still_held_and_the_model_may_guess():
    stage = Stage(unboxed("something", held=True), reply=" a stapler.", margin=9.0)
    assert stage.said() == ["You're holding something.", "It might be a stapler."]


def test_nobody_is_told_that_they_are_off_the_road():
    recognised = Stage(thing("car"), unboxed("sidewalk", "setting"))
    guessed = Stage(thing("car"), reply=" a parking lot.", margin=9.0)
    assert recognised.said() == guessed.said() == ["Car ahead."]
