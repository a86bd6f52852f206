"""What a command breaks into goes on afterwards, and print is always heard as print."""

import pytest

from firstsight.meaning.events import Done, Handover, Tick
from firstsight.meaning.messages import Say
from firstsight.meaning.wishes import Heard, Wish
from firstsight.protocol import Capture, End, Next
from tests.hub.rig import printed, utterance
from tests.hub.talk import Trial
from tests.hub.test_talking import Talker
from tests.modes.stage import words_of

MENU_STEPS = {"read": 1, "louder": 3, "faster": 9}


def by_control(talk, command):
    return talk.control(command)


def by_menu(talk, command):
    """As the firmware does it: the first press stops, and the hold follows."""
    talk.control("stop").wait(0.8)
    for step in range(MENU_STEPS[command] + 1):
        talk.control("menu", step=step).wait(1.5)
        assert not calls(talk)
    return talk.control("choose", step=MENU_STEPS[command])


def by_voice(talk, command, words=""):
    talk.control("stop").wait(0.5).listen(image=b"").send(Capture(image=b"now"), new=False)
    return talk.speak(last=True).hear(Heard(True, command, Wish(command, words) if command else None))


def by_two_presses(talk, command):
    return talk.control("stop").wait(0.3).control("stop").wait(0.4).control(command)


def calls(talk):
    return [each for each in talk.all(Next) if each.request == talk.number]


def looking(mode="watch", words="", observer=None):
    talk = Talker(observer).send(Capture(mode=mode, words=words, stream=True, image=b"first"))
    return talk.give(Tick(), utterance("Dog ahead."), Done("ok")).wait(1)


@pytest.mark.parametrize(("mode", "words"), [("watch", ""), ("find", "the door"), ("read", "")])
@pytest.mark.parametrize(
    ("by", "command", "said"),
    [
        (by_control, "faster", ["Speed 210."]),
        (by_menu, "louder", ["Volume 95."]),
        (by_menu, "faster", ["Speed 210."]),
        (by_voice, "quieter", ["Volume 65."]),
        (by_voice, "help", [words_of(Say.HELP())]),
        (by_voice, "", [words_of(Say.NOT_CAUGHT())]),
        (by_two_presses, "repeat", ["Earlier.", "Dog ahead."]),
    ],
)
def test_a_stream_goes_on_after_a_command(mode, words, by, command, said):
    talk = looking(mode, words)
    stream = talk.jobs[-1].work.stream.id
    assert by(talk, command).wait(1).said() == said
    assert calls(talk) and not [each for each in talk.all(End) if each.request == talk.number]
    request = talk.send(Capture(stream=True, image=b"next"), new=False).jobs[-1].work
    assert (request.image, request.mode, request.words, request.stream.id) == (b"next", mode, words, stream)


def test_watching_goes_on_after_a_question_and_aiming_does_not():
    for mode, goes_on in (("watch", True), ("read", False)):
        talk = by_voice(looking(mode), "ask", "What does it say?").give(utterance("Exit."), Done("ok")).wait(1)
        assert (talk.said(), bool(calls(talk))) == (["Exit."], goes_on)


@pytest.mark.parametrize(
    "end",
    [
        lambda talk: talk.control("stop"),
        lambda talk: talk.control("stop").wait(3).control("faster"),
        lambda talk: by_voice(talk, "stop"),
        lambda talk: by_menu(talk, "read"),
        lambda talk: talk.control("stop").answer("Cat.").control("faster"),
    ],
)
def test_a_stream_that_was_stopped_stays_stopped(end):
    talk = end(looking()).wait(3)
    assert not calls(talk) and not talk.dialogue.busy


def test_a_stream_that_cannot_go_on_says_so():
    trial = Trial()
    talk = looking(observer=trial).control("faster")
    trial.session += 1
    assert words_of(Say.SESSION_CHANGED()) in talk.wait(2).said() and not calls(talk)


def reading(*sentences):
    talk = Talker().send(Capture(mode="read", image=b"page")).give(Handover(to_model=False))
    return talk.give(*(printed(text, 2, runs_on=index > 0) for index, text in enumerate(sentences)), Done("ok"))


@pytest.mark.parametrize(("by", "command"), [(by_menu, "louder"), (by_menu, "faster"), (by_voice, "louder")])
def test_a_reading_goes_on_after_a_change_of_voice(by, command):
    talk = reading("It says: One.", "Two.", "Three.").wait(3.5)
    assert by(talk, command).wait(6).said()[1:] == ["It says: Two.", "Three."]


@pytest.mark.parametrize(("move", "heard_s"), [("next", 1.5), ("resume", 3.5), ("back", 5.5)])
def test_print_is_introduced_wherever_speech_resumes_in_it(move, heard_s):
    talk = reading("It says: Notice.", "It is safe to cross.", "The end.").wait(heard_s).control("pause").wait(2)
    assert talk.control(move).wait(6).said() == ["It says: It is safe to cross.", "The end."]
