"""The sound that says an answer is coming."""

import pytest

from firstsight.dialogue.waiting import AGAIN_S, FIRST_S
from firstsight.meaning.events import Done, Handover
from firstsight.protocol import Capture, Chunk
from tests.hub.rig import utterance
from tests.hub.test_talking import Talker


def sounds_s(talk, tone=True):
    return [at_s - 100 for at_s, each in talk.log if isinstance(each, Chunk) and each.tone == tone]


def test_a_slow_answer_is_heralded_within_a_second_and_is_not_held_up(talk):
    talk.send(Capture(mode="ask", words="Is it open?", image=b"door")).give(Handover()).wait(3.5)
    talk.give(utterance("Yes."), Done("ok")).wait(5)
    assert sounds_s(talk) == pytest.approx([FIRST_S, FIRST_S + AGAIN_S], abs=0.06) and FIRST_S < 1
    assert sounds_s(talk, tone=False)[0] == pytest.approx(3.5)


def test_a_prompt_answer_has_none_however_slow_its_detail(talk):
    talk.send(Capture(image=b"dog")).wait(0.7).give(utterance("Dog ahead."), Handover()).wait(5)
    assert sounds_s(talk) == []


def test_a_stream_has_none_and_a_stop_ends_it(talk):
    talk.send(Capture(mode="watch", image=b"street")).wait(1.5)
    talk.send(Capture(image=b"dog")).wait(0.5).control("stop").wait(3)
    assert sounds_s(talk) == []


def test_it_never_sounds_into_an_open_microphone_but_does_while_the_words_are_made_out():
    talk = Talker().listen().speak().wait(2)
    assert sounds_s(talk) == []
    assert len(sounds_s(talk.speak(last=True).wait(1))) == 1
