"""Describe, past its headline."""

import pytest

from firstsight.languages.english.notices import REMARKS, REMEDIES
from firstsight.meaning.events import Handover
from firstsight.meaning.page import Label
from firstsight.meaning.queries import Intent, Query
from firstsight.meaning.statements import Remark
from firstsight.model import Completion, prompts
from firstsight.vision.frame import decode
from tests.modes.stage import SIZE, Stage, encoded, passage, picture, thing, unboxed

PARK = "This looks like a park."


def plain(prompt):
    return " a park." if prompt in (prompts.SETTING, prompts.GUESS) else " resting."


def detail(*things, reply=plain, doubted=(), margin=9, image=None, **script):
    """The model stands by every claim but those that hold a doubted word."""
    stage = Stage(*things, reply=reply, margins=dict.fromkeys(doubted, -9), margin=margin, **script)
    sentences = [sentence for sentence in stage.sentences(image=image) if sentence.source == "model"]
    assert all(each.hedged == (" may be " in each.text or not each.about) for each in sentences)
    return [sentence.text for sentence in sentences]


def test_detail_follows_the_headline_and_ends_with_the_setting():
    things = thing("dog", salience=2), thing("person", 10), thing("person", 500)
    assert detail(*things) == ["The dog is resting.", "The people are resting.", PARK]


def test_vehicles_signals_pictures_and_doubtful_or_tiny_things_are_never_elaborated():
    assert detail(thing("car"), thing("traffic light", 10), thing("sandwich", 500, confidence=0.9)) == [PARK]
    assert detail(thing("dog", w=50, h=50), thing("person", 10, shown_in="screen")) == [PARK]


def test_it_never_says_that_it_is_not_sure_and_then_names_the_thing():
    assert Stage(reply=" a toy.", margin=9).said() == [REMARKS[Remark.LOOKING_CLOSER], "It might be a toy."]
    assert Stage(reply=" a toy.").said() == [REMARKS[Remark.LOOKING_CLOSER], REMARKS[Remark.NOTHING_NAMED]]
    assert Stage().said(detail=False) == [REMARKS[Remark.NOTHING_NAMED]]


def test_a_guess_needs_a_second_witness():
    assert detail(reply=" a toy.", unseen={"toy"}) == detail(reply=" a zamboni.") == []


def test_a_dropped_sentence_is_asked_for_in_another_way():
    assert detail(thing("cat"), reply=lambda p: " fluffy." if "color" in p.request else " on the left.") == [
        "The cat is fluffy."
    ]


@pytest.mark.parametrize(
    ("reply", "spoken"),
    [
        (Completion(" running" + " and running" * 20, False), "The cat is running."),
        (Completion(" sleeping on a rug.", True, ((0, 0.9), (9, 0.9), (14, 0.05))), "The cat is sleeping."),
        (" sleeping and is placed on a rug.", "The cat is sleeping."),
        (" sleeping on a blanket.", "The cat is sleeping."),
        (" sleeping on a rug.", "The cat is sleeping on a rug."),
        (Completion(" sleeping on the left.", True, ((0, 0.9), (9, 0.2))), "The cat is sleeping."),
        (Completion(" sleeping on the left.", True, ((0, 0.2), (9, 0.9))), "The cat may be sleeping."),
    ],
)
def test_a_sentence_stops_before_a_loop_a_doubt_a_second_claim_or_what_is_not_seen(reply, spoken):
    assert detail(thing("cat"), reply=reply, unseen={"blanket"})[0] == spoken


def test_a_claim_that_the_model_takes_back_is_not_spoken():
    assert detail(thing("dog"), doubted=["resting"]) == [PARK]
    assert detail(thing("dog"), doubted=["park"]) == ["The dog is resting."]


def test_a_definition_is_no_detail():
    assert detail(thing("apple"), reply=lambda p: " a fruit that people eat." if "apple" in p.opener else "") == []


@pytest.mark.parametrize(
    ("margin", "probability", "spoken"),
    [
        (4, 0.4, ["The horse is walking."]),
        (3.9, 0.9, ["The horse may be walking."]),
        (9, 0.39, ["The horse may be walking."]),
        (1.5, 0.9, ["The horse may be walking."]),
        (1.4, 0.9, []),
    ],
)
def test_a_claim_is_stated_hedged_or_dropped(margin, probability, spoken):
    assert detail(thing("horse"), reply=Completion(" walking.", True, ((0, probability),)), margin=margin) == spoken


def test_the_model_is_asked_its_own_claim():
    stage = Stage(thing("person"), thing("person", 10), reply=plain, margin=9)
    stage.said()
    assert [call[1] for call in stage.calls if call[0] == "probe"] == ["Are the people resting?", "Is this a park?"]


def test_a_hedge_does_not_sound_like_permission():
    assert detail(thing("cup"), reply=" placed on a tray.", margin=2)[0] == "The cup may be on a tray."


def on_green(*things, claim, **script):
    image = decode(picture()).image
    image.paste("green", (0, 0, SIZE[0] // 2, SIZE[1] - 100))
    image.paste("white", (SIZE[0] // 2, 0, SIZE[0], SIZE[1] - 100))
    return detail(*things, reply=f" {claim}.", image=encoded(image), **script)


@pytest.mark.parametrize("claim", ["blue", "white", "dark blue", "in blue color", "red and green", "blue colored"])
def test_a_colour_that_is_not_in_the_box_is_dropped_however_sure_the_model_is(claim):
    assert on_green(thing("backpack", 20), claim=claim, margin=20) == []


def test_a_colour_must_hold_for_every_thing_that_it_is_said_of():
    assert on_green(thing("backpack", 20), thing("backpack", 500), claim="green") == []
    assert on_green(thing("backpack"), claim="green and white", margin=2) == ["The backpack is green and white."]
    assert on_green(thing("backpack", 20), claim="green", margin=1) == ["The backpack may be green."]


def test_a_model_with_no_measured_margins_states_nothing():
    stage = Stage(thing("horse"), reply=" walking.", margin=20, trust=Stage.trust.model_copy(update={"margins": None}))
    assert stage.said()[1] == "The horse may be walking."


def test_what_is_held_is_followed_by_its_label_and_needs_no_language_model():
    stage = Stage(unboxed("carton", held=True), largest=Label(passage("Oat drink"), True))
    assert stage.said() == ["You're holding a carton.", "It says: Oat drink."]
    assert stage.calls == [("label",)]


def test_print_elsewhere_is_mentioned_and_is_read_only_for_someone_who_asks_what_this_is():
    stage = Stage(thing("dog", role="subject"), largest=Label(passage("Open daily"), True))
    assert stage.said() == ["Dog ahead.", REMARKS[Remark.THERE_IS_TEXT]]
    assert stage.said(Query(Intent.IDENTIFY)) == ["Dog ahead.", "The largest print says: Open daily."]


def test_the_setting_is_spoken_before_the_language_model_has_looked():
    stage = Stage(thing("dog"), unboxed("kitchen", "setting"), reply=plain, margin=9)
    steps = stage.steps()
    assert steps[steps.index(Handover()) - 1].text == "This looks like a kitchen."
    assert PARK not in stage.said()


def test_a_hopeless_frame_gets_a_remedy_and_no_guess():
    stage = Stage(reply=" a toy.", margin=9, scene_fields={"hopeless": True, "finger": True})
    assert stage.said() == [REMARKS[Remark.FINGER], REMEDIES["hopeless"]]
    assert stage.done.status == "unusable"
