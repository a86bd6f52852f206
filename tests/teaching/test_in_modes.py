"""What describe and find say of a taught thing."""

import pytest

from firstsight.languages.english.notices import REMARKS
from firstsight.meaning.page import Label
from firstsight.meaning.queries import Intent, Query, Subject, Target
from firstsight.meaning.statements import Remark
from tests.modes.stage import Stage, passage, thing, unboxed
from tests.teaching.things import page, teach, vector


class Knowing(Stage):
    likeness, lines = 1.0, ()

    def see(self, frame, field_of_view_deg):
        glance = super().see(frame, field_of_view_deg)
        glance.embedding = self.embed(frame)
        return glance

    def embed(self, frame):
        return vector(self.likeness)

    def page(self, frame):
        return page(*self.lines)


def test_describe_says_the_taught_name_in_place_of_the_kind_and_then_the_label():
    teach("my juice", "SUNNY", "Apple juice")
    stage = Knowing(unboxed("carton", held=True), lines=("SUNNY", "Apple juice"), largest=Label(passage("SUNNY")))
    assert stage.said() == ["You're holding your juice.", "It says: SUNNY."]
    stage.lines = ("SUNNY", "Orange juice")
    assert stage.said()[0] == "You're holding a carton."


@pytest.mark.parametrize("seen", [thing("car", w=400), unboxed("toy")])
def test_a_taught_car_is_never_stated_whatever_it_is_taken_for(seen):
    teach("our car", kind="car")
    assert Knowing(seen).said(detail=False)[0].startswith("Possibly")


def test_one_of_two_cups_is_the_taught_one_and_the_other_is_still_named():
    teach("my mug", kind="cup")
    stage = Knowing(thing("cup", x=200, w=250, salience=2), thing("cup", x=0, w=30, h=30))
    assert stage.said(detail=False) == ["Your mug ahead.", "Cup on your left."]


def test_find_gives_the_taught_name_or_says_that_it_may_be_another():
    teach("my mug", kind="cup")
    mug = thing("cup", x=0, w=200, name="mug")
    assert Knowing(mug).said("find", "my mug") == ["Your mug on your left."]
    assert Knowing(mug, likeness=0.5).said("find", "my mug") == ["Mug on your left.", REMARKS[Remark.MAY_NOT_BE_OWN]]


@pytest.mark.parametrize(
    ("lines", "found"), [(("Lantus", "100 units"), True), (("Humalog", "100 units"), False), ((), False)]
)
def test_a_taught_medicine_is_found_by_its_label_and_never_by_its_looks(lines, found):
    teach("my insulin", "Lantus", "100 units", kind="medicine box", medicine=True)
    stage = Knowing(unboxed("medicine box"), unboxed("insulin"), lines=lines)
    [sentence] = stage.sentences(Query(Intent.FIND, (Target("insulin", subject=Subject.MEDICINE),)))
    assert not sentence.refused and sentence.text.startswith("Your insulin" if found else "I don't see")
