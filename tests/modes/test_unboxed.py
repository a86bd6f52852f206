"""What the picture is of counts in every mode, though the detector has no box for it."""

import pytest

from firstsight.meaning.queries import Intent, Query
from firstsight.meaning.scene import Support
from tests.modes.stage import Stage, thing, unboxed
from tests.modes.test_watch import Watcher


def at(*sides):
    return Query(Intent.SIDES, sides=sides)


@pytest.mark.parametrize("subject", [unboxed("kettle", angle_deg=2), unboxed("tractor"), unboxed("carton", held=True)])
def test_what_is_ahead_is_as_describe_has_it(subject):
    stage = Stage(subject)
    assert stage.said(at("ahead")) == stage.said(detail=False)


def test_a_subject_is_denied_only_on_a_side_where_it_is_not():
    assert Stage(unboxed("tractor", angle_deg=-25)).said(at("right"))[0].startswith("I don't recognise")
    assert Stage(unboxed("tractor")).said(at("left", "right")) == ["Tractor in view."]


def test_watch_tells_once_of_a_vehicle_with_no_box_and_before_what_stands_still():
    watcher, tractor = Watcher(), unboxed("tractor", angle_deg=0)
    watcher.see(frames=2)
    assert watcher.see(thing("chair"), tractor, frames=20) == ["Tractor ahead.", "Chair ahead."]


def test_watch_wants_two_frames_of_a_doubtful_vehicle_with_no_box():
    watcher, tractor = Watcher(), unboxed("tractor", support=Support.POSSIBLE, angle_deg=0)
    assert [watcher.see(tractor) for _ in range(3)] == [[], ["Possibly a tractor ahead."], []]
