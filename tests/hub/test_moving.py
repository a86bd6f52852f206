"""Moving through a reading, and aiming at print."""

import pytest

from firstsight.dialogue import Job
from firstsight.languages.english.spelling import spell
from firstsight.meaning.events import Done, Handover, Tick
from firstsight.meaning.messages import Say
from firstsight.protocol import Beat, Capture, Chunk, End, Next
from tests.hub.rig import printed, utterance, voiced
from tests.hub.talk import Talk
from tests.modes.stage import words_of

PAGE = ["One.", "Two.", "Three Xyzal.", "Four.", "Five.", "Six."]
MENU_STEPS = {"resume": 5, "next": 6, "back": 7, "spell": 8, "aim": 11}


@pytest.fixture
def talk():
    return Talk()


def read(talk, sentences=PAGE, whole=True):
    """Each sentence lasts 2 s."""
    talk.send(Capture(mode="read", image=b"page")).give(Handover(to_model=False))
    talk.give(*(printed(text, seconds=2) for text in sentences))
    return talk.give(Done("ok")) if whole else talk


def by_button(talk, entry):
    """As the firmware does it in silence: the hold's first press takes a picture."""
    capture = talk.send(Capture(image=b"unwanted")).number
    for step in range(MENU_STEPS[entry] + 1):
        talk.control("menu", step=step, cancels=capture)
    return talk.control("choose", step=MENU_STEPS[entry], cancels=capture)


@pytest.mark.parametrize("by", [Talk.control, by_button])
@pytest.mark.parametrize(
    ("move", "words"),
    [("resume", PAGE[2:]), ("next", PAGE[3:]), ("back", PAGE[1:]), ("spell", ["T h r e e", "X y z a l"])],
)
def test_a_paused_reading_moves_from_the_sentence_that_was_being_heard(talk, by, move, words):
    read(talk).wait(5.5).control("pause")
    assert by(talk, move).wait(11).said() == words
    assert talk.all(End)[-1].request == talk.number


def test_a_press_just_after_a_sentence_means_that_sentence_and_skips_nothing(talk):
    read(talk).wait(6.3).control("stop")
    assert talk.control("spell").wait(1).said() == ["T h r e e", "X y z a l"]
    assert talk.control("resume").wait(7).said() == PAGE[3:]


def test_quick_steps_add_up_and_stop_at_either_end(talk):
    read(talk)
    assert [talk.control("next").said()[0] for _ in range(6)] == [*PAGE[1:], words_of(Say.NO_MORE())]
    assert [talk.control("back").said()[0] for _ in range(6)] == [*PAGE[4::-1], "One."]


def test_a_reading_that_is_still_being_made_waits_and_then_goes_on(talk):
    job = read(talk, PAGE[:2], whole=False).wait(1.5).jobs[0]
    by_button(talk.control("stop"), "resume")
    assert not job.cancel.is_set() and not job.parked.is_set()
    assert talk.wait(5).said() == PAGE[:2] and talk.dialogue.busy
    talk.control("pause").give(printed(PAGE[2]), job=job)
    assert job.parked.is_set()
    assert talk.control("resume").give(printed(PAGE[3]), Done("ok"), job=job).wait(1).said() == PAGE[2:4]
    assert not talk.dialogue.busy


def test_a_paused_reading_never_takes_the_model_s_turn(talk):
    job = read(talk, PAGE[:1], whole=False).control("pause").give(Handover()).jobs[0]
    assert job.cancel.is_set()


def test_a_reading_paused_for_longer_than_its_picture_is_kept_says_that_there_was_more(talk):
    job = read(talk, PAGE[:1], whole=False).control("pause").skip(300).jobs[0]
    assert job.cancel.is_set()
    assert talk.control("resume").wait(3).said() == ["Earlier.", "One.", words_of(Say.REST_GONE())]


def test_a_reading_cut_by_the_link_can_be_resumed(talk):
    read(talk).wait(9.5).dialogue.link_lost(talk.now_s)
    said = talk.control("resume").wait(5).said()
    assert said == [words_of(Say.CUT_SHORT()), *PAGE[4:]]


def test_a_change_of_speed_goes_on_from_the_same_sentence_at_that_speed(talk):
    assert read(talk).wait(9.5).control("faster").wait(1).said() == ["Speed 210.", *PAGE[4:]]
    script = talk.all(Job)[-1].work
    assert (script.line.text, script.settings.rate_wpm) == ("Six.", 210)


def test_unchanged_audio_is_played_again_a_few_sentences_at_a_time(talk):
    read(talk).control("repeat")
    assert talk.said() == ["Earlier.", "One.", "Two."]
    pcm = b"".join(each.pcm for each in talk.wait(13).all(Chunk) if each.request == talk.number)
    assert pcm == voiced("Earlier.").pcm + b"".join(voiced(text, 2).pcm for text in PAGE)


@pytest.mark.parametrize("heard_s", [0.5, 5])
def test_resume_after_a_short_answer_reads_the_rest_of_its_picture(talk, heard_s):
    talk.send(Capture(mode="ask", words="total?", image=b"receipt"))
    talk.give(printed("Total 5.", seconds=1), utterance("There is more.", seconds=2), Done("ok", more="read"))
    request = by_button(talk.wait(heard_s).control("stop"), "resume").jobs[-1].work
    assert (request.image, request.mode, request.words) == (b"receipt", "read", "")
    assert request.age_s == pytest.approx(heard_s)


def test_the_rest_of_a_dropped_picture_is_not_promised(talk):
    talk.send(Capture(mode="ask", words="total?", image=b"receipt")).give(printed("5."), Done("ok", more="read"))
    assert talk.wait(1).skip(300).control("resume").said() == [words_of(Say.REST_GONE())]


def test_with_nothing_to_move_through_the_wearer_is_told(talk):
    assert talk.control("next").said() == [words_of(Say.NOTHING_READ())]
    assert talk.answer("Dog.").wait(1).control("spell").said() == [words_of(Say.NOTHING_TO_SPELL())]
    assert talk.control("resume").said() == [words_of(Say.NO_MORE())]


@pytest.mark.parametrize(
    ("word", "spoken"),
    [
        ("Cat", "C, eigh, T."),
        ("0.5mg", "zero, dot, five, M, G."),
        ("xK9_b", "X, capital K, nine, underscore, B."),
        ("B52", "In capitals: B, five, two."),
        ("-£4", "dash, pound sign, four."),
        ("café", "C, eigh, F, E with acute."),
        ("[[a", "left square bracket, left square bracket, eigh."),
        (None, "An unreadable word."),
    ],
)
def test_spelling_names_every_character(word, spoken):
    assert [each.spoken for each in spell([word])] == [spoken]


def test_aiming_guides_on_a_stream_and_then_reads_without_losing_a_sentence(talk):
    assert by_button(talk, "aim").said() == [words_of(Say.MODE_CHOSEN(entry="aim"))]
    beat = talk.all(Beat)[-1]
    assert (beat.mode, beat.stream, beat.size) == ("read", True, "UXGA")
    talk.send(Capture(image=b"askew")).give(Tick(), utterance("Move left.", seconds=1), Done("ok")).wait(0.5)
    assert talk.jobs[-1].work.stream and len(talk.all(Next)) == 1
    talk.send(Capture(image=b"square", stream=True), new=False).give(Handover(to_model=False)).wait(8)
    talk.give(*(printed(text, seconds=2) for text in [*PAGE, "Six."]), Done("ok", ends_stream=True))
    assert talk.wait(15).said() == ["Move left.", *PAGE, "Six."]
    assert (len(talk.all(Next)), talk.all(End)[-1].request) == (1, talk.number)
    assert talk.control("back").wait(3).said() == ["Six."]


def test_guidance_that_is_waiting_when_the_aim_is_good_is_not_spoken(talk):
    talk.send(Capture(mode="read", stream=True, image=b"1"))
    talk.give(utterance("Move left.", seconds=2), utterance("Further back."), Done("ok"))
    talk.send(Capture(image=b"2", stream=True), new=False).give(printed("One."), Done("ok", ends_stream=True))
    assert talk.wait(3).said() == ["Move left.", "One."]
