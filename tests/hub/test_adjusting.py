"""Settings that are no request, commands that are typed, and what a client with a screen is told."""

from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight.dialogue import Job, Script
from firstsight.meaning.events import Done, Handover, Sentence, Tick
from firstsight.meaning.wishes import Lesson
from firstsight.protocol import Adjustment, Beat, Capture, Cue, End, Next, Setting, Text
from tests.hub.rig import printed, utterance
from tests.hub.talk import Talk, Trial


@pytest.fixture
def talk():
    talk = Talk(Trial())
    talk.dialogue.setup.shows = True
    return talk


def spoken(talk):
    lines = {(each.request, each.line): each.text for each in talk.all(Text)}
    return [lines[cue.request, cue.line] for cue in talk.all(Cue)]


def test_faster_is_confirmed_between_sentences_and_the_rest_is_voiced_again_a_little_ahead(talk):
    page = [printed(f"Line {number}.", 2) for number in range(9)]
    talk.send(Capture(mode="read", image=b"page")).give(*page, Done("ok")).wait(1)
    talk.send(Adjustment(setting="faster"), new=False)

    def again():
        scripts = [each.work for each in talk.all(Job) if isinstance(each.work, Script)]
        return [(each.line.text, each.settings.rate_wpm) for each in scripts if isinstance(each.line, Sentence)]

    assert len(again()) <= 3
    talk.wait(10)
    assert spoken(talk) == ["Line 0.", "Speed 210.", *(f"Line {number}." for number in range(1, 9))]
    assert again()[1:] == [(f"Line {number}.", 210) for number in range(1, 9)]
    assert [each.status for each in talk.all(End)] == ["ok"]


@given(st.lists(st.tuples(st.sampled_from(get_args(Setting)), st.sampled_from([0, 0, 0.1, 1.5])), max_size=6))
def test_whatever_is_set_and_when_every_sentence_is_spoken_once_and_in_order(presses):
    talk, lines = Talk(Trial()), [f"Line {number}." for number in range(6)]
    talk.dialogue.setup.shows = True
    talk.send(Capture(mode="read", image=b"page")).give(*(printed(each, 1) for each in lines), Done("ok"))
    for setting, pause_s in presses:
        talk.send(Adjustment(setting=setting), new=False).wait(pause_s)
    said, notices = spoken(talk.wait(8)), [each.text for each in talk.all(Text) if each.kind == "notice"]
    assert [each for each in said if each in lines] == lines and len(notices) == len(presses)
    assert [each for each in said if each not in lines] == notices and not talk.dialogue.busy


@pytest.mark.parametrize("setting", ["louder", "read", "pause recording"])
def test_a_setting_leaves_the_language_model_and_a_stream_at_work(talk, setting):
    talk.send(Capture(image=b"dog")).give(utterance("Dog ahead."), Handover())
    talk.send(Adjustment(setting=setting), new=False).wait(1)
    assert not talk.jobs[-1].cancel.is_set()
    assert spoken(talk.give(utterance("It is brown.", "detail"), Done("ok")).wait(1))[-1] == "It is brown."

    talk.send(Capture(mode="watch", image=b"first")).give(Tick(), Done("ok")).send(
        Adjustment(setting=setting), new=False
    )
    assert (
        talk.wait(1).all(Next)
        and talk.send(Capture(stream=True, image=b"next"), new=False).jobs[-1].work.mode == "watch"
    )


def test_a_mode_that_is_given_back_quietly_says_nothing(talk):
    talk.send(Adjustment(setting="aim", quietly=True), new=False).wait(1)
    assert not talk.all(Text) and (talk.all(Beat)[-1].mode, talk.all(Beat)[-1].stream) == ("read", True)


def test_sentences_carry_their_picture_and_place_and_a_board_is_sent_none_of_that(talk):
    talk.answer("Dog ahead.").wait(1).send(Capture(mode="ask", words="Colour?")).give(utterance("Brown."), Done("ok"))
    talk.wait(1).control("repeat").wait(1).answer("Cat ahead.")
    places = [(each.picture, each.answer, each.index) for each in talk.all(Text)]
    assert places == [(1, 1, 0), (1, 2, 0), (None, None, None), (1, 2, 0), (3, 3, 0)]
    board = Talk().answer("Dog ahead.").wait(1)
    assert not board.all(Cue) and b'line"' not in board.all(Text)[0].encode().replace(b"headline", b"")


def test_what_is_typed_does_what_it_would_if_spoken(talk):
    def typed(words):
        return talk.send(Capture(mode="ask", words=words, image=b"now"))

    assert typed("Is this a stop sign?").jobs[-1].work.mode == "ask"
    assert typed("STOP").said() == ["Stopped."] and talk.jobs[-1].cancel.is_set()
    assert isinstance(typed("remember this as my mug").errands[-1].work, Lesson)
    assert typed("guide me to the door").jobs[-1].work.stream
    talk.give(Tick(), Done("ok"))
    assert typed("louder").wait(1).all(Next)[-1].request == talk.number
