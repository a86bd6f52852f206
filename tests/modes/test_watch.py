from dataclasses import replace

import pytest

from firstsight.languages.english.notices import REMARKS
from firstsight.meaning.events import Sentence, Stream, Tick
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Remark
from tests.modes.stage import Stage, picture, thing, unboxed

PERSON, DOG = thing("person", 260, salience=2), thing("dog", 10, salience=1)


class Watcher:
    def __init__(self, *things, image=None):
        self.stage, self.stream, self.speaking = Stage(*things), Stream(), False
        assert self.stage.said("watch", image=image, stream=self.stream) == [REMARKS[Remark.WATCHING]]

    def see(self, *things, frames=1, played=True, image=None):
        self.stage.things, said = things, []
        for _ in range(frames):
            steps = self.stage.steps("watch", image=image, stream=replace(self.stream, speaking=self.speaking))
            assert steps.count(Tick()) == 1
            sentences = tuple(step for step in steps if isinstance(step, Sentence))
            self.stream = replace(self.stream, heard=sentences if played else ())
            said += [sentence.text for sentence in sentences]
        return said


def test_a_still_scene_is_spoken_once():
    assert Watcher(PERSON, DOG).see(PERSON, DOG, frames=30) == ["Person ahead.", "Dog on your left."]


def test_a_detector_that_changes_its_mind_about_a_still_scene_is_not_heard():
    cat, image = thing("cat", 500), picture(PERSON, DOG)
    watcher = Watcher(image=image)
    assert watcher.see(PERSON, DOG, frames=3, image=image) == ["Person ahead.", "Dog on your left."]
    assert watcher.see(PERSON, frames=12, image=image) + watcher.see(PERSON, DOG, cat, frames=3, image=image) == []


def test_what_enters_is_spoken_at_once_and_a_doubtful_thing_on_its_second_frame():
    watcher, cat = Watcher(PERSON), thing("cat", 500, confidence=0.92)
    watcher.see(PERSON, frames=2)
    assert watcher.see(PERSON, DOG) == ["Dog on your left."]
    assert [watcher.see(PERSON, DOG, cat) for _ in range(3)] == [[], ["Possibly a cat on your right."], []]


def test_a_second_person_is_news_and_a_moving_one_is_not():
    watcher = Watcher(PERSON)
    watcher.see(PERSON, frames=2)
    assert [text for x in (200, 140, 80) for text in watcher.see(thing("person", x))] == []
    assert watcher.see(thing("person", 60), thing("person", 510)) == ["Person on your right."]


def test_a_thing_counts_as_announced_only_once_played():
    watcher = Watcher()
    watcher.see(frames=2)
    assert watcher.see(DOG, frames=2, played=False) == ["Dog on your left."] * 2
    assert watcher.see(DOG, frames=3) == ["Dog on your left."]


def test_nothing_is_queued_behind_speech_and_what_has_gone_is_not_said():
    watcher = Watcher()
    watcher.see(frames=2)
    watcher.speaking = True
    assert watcher.see(DOG, thing("person", 400), frames=2) == []
    watcher.speaking = False
    assert watcher.see(thing("person", 500), frames=3) == ["Person on your right."]


def test_what_leaves_and_returns_is_news_again():
    watcher = Watcher(DOG)
    assert watcher.see(DOG, frames=2) + watcher.see(frames=10) + watcher.see(DOG) == ["Dog on your left."] * 2


@pytest.mark.parametrize(("label", "again"), [("person", "Person ahead, growing in view."), ("car", "Car ahead.")])
def test_growth_is_spoken_but_a_vehicle_gets_only_name_and_direction(label, again):
    sizes = [thing(label, 320 - side / 2, 240 - side / 2, side, side) for side in (100, 115, 135, 160, 180)]
    watcher = Watcher(sizes[0])
    watcher.see(sizes[0], frames=3)
    assert [text for size in sizes for text in watcher.see(size)] == [again]


def test_a_vehicle_goes_before_other_news():
    watcher = Watcher()
    watcher.see(frames=2)
    assert watcher.see(PERSON, thing("car", 500), frames=3) == ["Car on your right.", "Person ahead."]


def test_stairs_doors_and_what_is_in_the_path_go_before_things_at_the_side():
    watcher = Watcher()
    watcher.see(frames=2)
    things = DOG, thing("chair"), unboxed("door", "landmark", angle_deg=20), unboxed("stairs", "landmark")
    assert watcher.see(*things, frames=8) == [
        "Stairs in view.",
        "Door on your right.",
        "Chair ahead.",
        "Dog on your left.",
    ]


def test_furniture_is_news_only_in_the_path_and_not_again_soon():
    watcher = Watcher()
    watcher.see(frames=2)
    assert watcher.see(thing("refrigerator", 500), frames=3) == []
    assert watcher.see(frames=9) + watcher.see(thing("refrigerator"), frames=2) == ["Refrigerator ahead."]
    assert watcher.see(frames=9) + watcher.see(thing("refrigerator"), frames=2) == []


def test_a_landmark_is_told_again_only_after_it_has_gone_and_a_doubtful_one_must_last():
    watcher, stairs = Watcher(), unboxed("stairs", "landmark", Support.POSSIBLE)
    assert [watcher.see(stairs) for _ in range(3)] == [[], ["Possibly stairs in view."], []]
    assert watcher.see(frames=3) + watcher.see(stairs, frames=3) == []
    assert watcher.see(frames=9) + watcher.see(stairs, frames=3) == ["Possibly stairs in view."]
