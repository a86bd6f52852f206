"""Whose things are whose, and taking a lesson back."""

import threading
from types import SimpleNamespace

import pytest

from firstsight.errors import FirstsightError
from firstsight.hearing.remembering import learn
from firstsight.languages.english.notices import REMARKS
from firstsight.languages.english.understanding import commands
from firstsight.link import pairings
from firstsight.meaning.events import Request
from firstsight.meaning.messages import Say
from firstsight.meaning.statements import Remark
from firstsight.meaning.wishes import Lesson
from firstsight.samples import PHOTO
from firstsight.teaching import store
from firstsight.trials.store import open_store, wearer_of
from firstsight.wearer import COMMAND_LINE, Owner, Wearer
from tests.modes.stage import unboxed, words_of
from tests.teaching.test_in_modes import Knowing
from tests.teaching.test_teach import run
from tests.teaching.things import Eyes, own, teach
from tests.trials.scenes import on_disk, trial

LOST = REMARKS[Remark.OWN_THINGS_LOST]


def paired(name):
    pairings.pair(name)
    return pairings.wearer_of(name, pairings.load()[name])


def headline(wearer):
    return Knowing(unboxed("mug"), wearer=wearer).said(detail=False)[0]


def say(words, wearer, likeness=1.0):
    eyes, wish = Eyes().show(likeness=likeness, unboxed=(unboxed("mug"),)), commands.wish_of(words)
    pipeline = SimpleNamespace(tools=SimpleNamespace(sight=eyes, reader=eyes), say=lambda said, _: words_of(said))
    lesson = Lesson(Request(PHOTO, words=wish.words, wearer=wearer), wish.what)
    return next(learn(pipeline, lesson, threading.Event()))


def names(wearer):
    return {thing.name: len(thing.photos) for thing in store.load(wearer.owner)}


def test_a_thing_of_everyones_can_be_given_to_one_wearer():
    anna, ben = paired("anna"), paired("Ben")
    teach("my cup", kind="mug")
    assert [headline(each) for each in (anna, ben, Wearer())] == ["Your cup in view."] * 3
    assert run("--give", "My cup", "--to", "ben").output == "Gave my cup to Ben.\n"
    assert [headline(each) for each in (anna, ben, Wearer())] == ["Mug in view.", "Your cup in view.", "Mug in view."]
    assert "cup" not in run().output + run("--wearer", "anna").output
    assert run("--wearer", "Ben").output == "my cup: 1 photo.\n"
    assert "Nothing is taught as" in run("--forget", "my cup").output
    assert run("--forget", "my cup", "--wearer", "Ben").output == "Forgot my cup.\n"


def test_a_gift_never_replaces_the_takers_own_thing():
    store.add(own("my cup", likeness=0.5), anna := paired("anna"))
    teach("my cup")
    assert "already has another" in run("--give", "my cup", "--to", "anna").output
    assert len(store.load()) == len(store.load(anna.owner)) == 1


def test_an_unknown_wearer_is_refused_before_any_model_is_loaded():
    paired("anna")
    assert "There are: anna." in run("my keys", PHOTO, "--wearer", "ana", "--bundle", "nowhere").output


def test_each_wearer_has_the_whole_limit(monkeypatch):
    monkeypatch.setattr(store, "MAX_THINGS", 1)
    teach("my mug")
    store.add(own("my keys"), anna := paired("anna"))
    store.add(own("my keys"), paired("ben"))
    with pytest.raises(FirstsightError, match="limit"):
        store.add(own("my hat"), anna)


def test_a_lent_devices_name_means_the_participant_whose_things_go_with_them(home):
    store.add(own("my own mug"), paired("glasses"))
    teach("the inhaler")
    with open_store() as trials:
        participant = wearer_of(trials.start("pilot", "P01", "glasses"))
    assert run("--give", "the inhaler", "--to", "glasses").output == "Gave the inhaler to P01.\n"
    trial("forget", "p01", "--yes")
    assert b"inhaler" not in on_disk(home) and names(paired("glasses")) == {"my own mug": 1}
    with pytest.raises(FirstsightError, match="erased"):  # a lesson that was under way
        store.add(own("the inhaler"), participant)
    pairings.unpair("glasses")
    assert b"mug" not in on_disk(home)


def test_a_damaged_file_is_heard_once_and_at_every_search():
    teach("my cup", kind="mug")
    stage = Knowing(unboxed("mug"))
    assert stage.said(detail=False) == ["Your cup in view."]
    whole = store.path().read_bytes()
    store.path().write_bytes(whole[:50])
    assert [stage.said(detail=False) for _ in range(2)] == [[LOST, "Mug in view."], ["Mug in view."]]
    assert stage.said("find", "my cup")[0] == LOST
    store.path().write_bytes(whole)
    assert stage.said(detail=False) == ["Your cup in view."]


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("my keys, I mean my wallet", "my wallet"),
        ("my keys, no, my wallet.", "my wallet"),
        ("my keys. Sorry, my wallet.", "my wallet"),
        ("keys, or rather wallet", "wallet"),
        ("my keys, no, my purse, I meant my wallet", "my wallet"),
        ("my no added sugar juice", "my no added sugar juice"),
        ("Mean Girls", "mean girls"),
    ],
)
def test_a_speaker_may_correct_the_name(words, name):
    assert say(f"Remember this as {words}", wearer := Wearer()).startswith("I'll remember this as")
    assert names(wearer) == {name: 1} and wearer.owner == COMMAND_LINE and store.load() == []


def test_undo_takes_back_the_last_lesson_and_no_more():
    anna = paired("anna")
    assert say("Remember this as my mug", anna).endswith("If that's wrong, say undo.")
    say("Remember this as my mug", anna, likeness=0.9)
    assert say("Undo.", paired("ben")) == words_of(Say.NOTHING_TO_UNDO())
    assert say("No, forget that.", anna) == "I've forgotten that picture of your mug."
    assert say("Undo.", anna) == words_of(Say.NOTHING_TO_UNDO()) and names(anna) == {"my mug": 1}
    say("Remember this as my bug", anna)
    assert say("Undo that.", anna) == "I've forgotten your bug." and names(anna) == {"my mug": 1}


def test_a_wearer_forgets_only_their_own_things_and_can_undo_that():
    teach("the beans")
    say("Remember this as my mug", anna := Wearer(Owner("pairing", "anna")))
    assert say("Forget my mug.", paired("ben")) == "You haven't taught me your mug."
    assert say("Forget the beans.", anna).startswith("Everyone shares") and store.load()
    assert say("Forget my mug.", anna).startswith("I've forgotten your mug.")
    assert say("Forget it.", anna) == words_of(Say.NOTHING_TO_UNDO()) and names(anna) == {}
    assert say("Undo.", anna) == "I remember your mug again." and names(anna) == {"my mug": 1}
