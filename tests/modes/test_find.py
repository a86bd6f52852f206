from dataclasses import replace

import pytest

from firstsight.languages.english.notices import REFUSALS
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.events import Stream, Tick
from firstsight.meaning.queries import Intent, Query, Target
from firstsight.meaning.scene import Support
from tests.modes.stage import NAMES, Stage, thing, unboxed


@pytest.mark.parametrize("words", ["cup", "Find my cup", "  CUPS! ", "where\u2019s my teacup?"])
def test_a_synonym_gets_the_direction_of_the_box(words):
    stage = Stage(thing("dining table", 480), thing("cup", 20))
    assert stage.said("find", words) == ["Cup on your left."]
    assert stage.calls == []


def test_every_class_is_found_by_its_own_name():
    for label in built_in().labels:
        name = NAMES.name(built_in().id_of(label))
        [found] = Stage(thing(label)).sentences("find", f"find my {name}")
        assert [each.label for each in found.about] == [label]


def test_a_kind_finds_its_things_and_a_broader_box_is_not_passed_off_as_the_thing():
    stage = Stage(thing("banana", 20), thing("cup", 500))
    assert stage.said("find", "fruit") == ["Banana on your left."]
    assert stage.said("find", "a mug") == ["Cup on your right.", 'I haven\'t checked "mug".']


@pytest.mark.parametrize(
    ("words", "label", "part"),
    [
        ("the cake with no nuts", "cake", "no nuts"),
        ("my bottle of insulin", "bottle", "insulin"),
        ("the bus to downtown", "bus", "downtown"),
        ("the red car", "car", "red"),
        ("a woman", "person", "woman"),
    ],
)
def test_what_was_not_checked_is_said_to_be_unchecked(stage, words, label, part):
    stage.things = [thing(label)]
    found, caveat = stage.said("find", words)
    assert found == f"{label.capitalize()} ahead."
    assert caveat.startswith("I haven't checked") and part in caveat


@pytest.mark.parametrize(
    ("words", "label"), [("car keys", "car"), ("phone charger", "cell phone"), ("bus stop", "bus")]
)
def test_a_name_that_only_holds_a_class_is_not_that_class(stage, words, label):
    stage.things = [thing(label)]
    assert stage.said("find", words)[0].startswith("I don't see")


def test_a_doubtful_box_is_counted_but_sends_no_hand_its_way():
    stage = Stage(thing("cup", 20), thing("cup", 510, confidence=0.9))
    assert stage.said("find", "cup") == ["Cup on your left."]
    assert stage.said(Query(Intent.COUNT, (Target("cups", ("cup",)),))) == ["About two cups left and right."]


def test_absence_and_doubt_are_never_stated_as_fact():
    stage = Stage(thing("dog", 500, confidence=0.75))
    assert stage.said("find", "a cat or a dog") == ["I don't see a cat.", "Possibly a dog on your right."]


def test_a_thing_with_no_box_gets_the_direction_of_its_region():
    stage = Stage(unboxed("door", "landmark", angle_deg=-20), unboxed("gizmo", support=Support.POSSIBLE, angle_deg=20))
    assert stage.said("find", "the door") == ["Door on your left."]
    assert stage.said(Query(Intent.FIND, (Target("gizmo"), Target("doodads", plural=True)))) == [
        "Possibly a gizmo on your right.",
        "I don't see any doodads, but I could miss that.",
    ]


@pytest.mark.parametrize("words", ["the green light", "a safe place to cross", "Jennifer", "my uncle"])
def test_find_is_no_way_round_a_refusal(stage, words):
    [said] = stage.said("find", words)
    assert said in REFUSALS.values()


def test_a_stream_guides_until_the_thing_is_centred():
    stage, stream, heard = Stage(), Stream(), []
    for place in (None, None, (10, 200), (20, 200), None, (190, 200), (290, 390), (290, 200)):
        assert not (stage.done and stage.done.ends_stream)
        stage.things = [thing("cup", *place, 60, 80)] if place else []
        heard += stage.said("find", "the red cup", stream=stream)
    assert heard == [
        "I don't see a cup.",
        "Cup on your left.",
        'I haven\'t checked "red".',
        "Cup slightly left.",
        "Cup lower down.",
        "Cup straight ahead.",
    ]
    assert stage.done.ends_stream


def test_a_stream_guides_to_a_thing_with_no_box():
    stage, stream, door = Stage(), Stream(), unboxed("door", "landmark")
    for angle_deg, said in ((20, "Door on your right."), (0, "Door straight ahead.")):
        stage.things = [replace(door, angle_deg=angle_deg)]
        assert (stage.said("find", "door", stream=stream), stage.done.ends_stream) == ([said], not angle_deg)


def test_a_stream_follows_a_change_in_how_directions_are_given():
    stage, stream = Stage(thing("cup", 20)), Stream()
    assert stage.said("find", "cup", stream=stream) == ["Cup on your left."]
    stage.things = [thing("cup", 500)]
    assert stage.said("find", "cup", stream=stream, directions="picture") == ["Cup on the picture's right."]


def test_a_stream_ticks_but_queues_no_direction_behind_speech():
    stage, stream = Stage(thing("cup")), Stream(speaking=True)
    assert Tick() in stage.steps("find", "cup", stream=stream)
    assert stage.said("find", "cup", stream=stream) == []
    assert not stage.done.ends_stream
