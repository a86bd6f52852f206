"""Tell me more, on scripted witnesses. The judge here goes by the model's margin alone."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstsight.bundle.thresholds import AnswerTrust, Judge
from firstsight.languages.english.notices import CAUTIONS, REFUSALS, REMARKS
from firstsight.meaning.events import Handover
from firstsight.meaning.queries import Intent, Query, Subject, Target
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Remark
from firstsight.model import Completion
from firstsight.modes import observing
from firstsight.wearer import Notes
from tests.modes.stage import Stage, encoded, page, thing, unboxed

ALL = REMARKS[Remark.NOTHING_MORE]
JUDGE = Judge(weights={"margin": 1}, bias=0, possible=0.7, likely=0.85, sure=0.95)  # from 0.85, 1.7 and 2.9
JUDGES = AnswerTrust(judges=dict.fromkeys(("thing", "colour", "predicate", "light", "scenery"), JUDGE))


class Scripted(Stage):
    """`answers` are by a part of the question."""

    trust = Stage.trust.model_copy(update={"description": JUDGES})

    def __init__(self, *things, answers=(), **script):
        super().__init__(*things, **{"margin": 9, "notes": Notes(), "reply": self._answer} | script)
        self.answers = dict(answers)

    def _answer(self, prompt):
        return next(
            (text for part, text in self.answers.items() if part in prompt.opener + prompt.request), " Nothing."
        )

    def more(self, *names, **options):
        targets = tuple(Target(name, (name,)) for name in names)
        return self.said(Query(Intent.MORE, targets), **options)


def described(*things, **script):
    stage = Scripted(*things, **script)
    stage.said(detail=False)
    return stage


WALKER = {
    "color is the jacket": " Red.",
    "kind of top": " Jacket.",
    "on their head": " Hat.",
    "doing? Give": " Walking.",
    "holding": " Umbrella.",
    "background? Give": " Trees.",
    "hair": " Gray.",
}


def test_each_request_goes_on_and_the_last_says_that_there_is_no_more():
    stage = described(thing("person"), answers=WALKER, margins={"smiling": -9})
    assert stage.more() == [
        "The person is wearing a red jacket and a hat.",
        "They're walking.",
        "They're holding an umbrella.",
        "They have grey hair.",
    ]
    assert stage.more() == ["I can also see trees.", ALL]
    assert stage.more() == [ALL]


def test_with_nothing_told_it_begins_with_the_headline():
    assert Scripted(thing("dog"), answers={"color is the dog": " The dog is brown."}).more() == [
        "Dog ahead.",
        "The dog is brown.",
        ALL,
    ]


def test_things_that_the_headline_left_out_are_told_before_the_model_is_asked():
    names = ("dog", "cat", "chair", "cup", "book")
    stage = described(
        *(thing(name, (10, 120, 230, 480, 560)[index], w=70, salience=9 - index) for index, name in enumerate(names))
    )
    steps = stage.steps(Query(Intent.MORE))
    assert steps[steps.index(Handover()) - 1].text == "There's also a cup and a book on your right."


@pytest.mark.parametrize(
    ("margin", "said"), [(3, ["The dog is brown."]), (2, ["The dog may be brown."]), (0.8, []), (-3, [])]
)
def test_the_judge_states_hedges_or_drops(margin, said):
    assert described(thing("dog"), answers={"color is the dog": " Brown."}, margin=margin).more() == [*said, ALL]


def test_a_bundle_with_no_judges_states_nothing_and_takes_no_word_from_the_recogniser_alone():
    stage = described(thing("dog"), answers={"color is the dog": " Brown."}, shown="fence", trust=Stage.trust)
    assert stage.more() == ["The dog may be brown.", ALL]


def test_what_is_less_likely_waits_for_all_that_is_likelier():
    answers = {"color is the dog": " Brown.", "background? Give": " Trees."}
    assert described(thing("dog"), answers=answers, margins={"brown": 1}).more() == [
        "I can also see trees.",
        "The dog may be brown.",
        ALL,
    ]


def test_the_recogniser_proposes_too_and_one_thing_gets_one_name():
    assert described(thing("dog"), shown="fence", margins={"barrier": 5}).more() == ["I can also see a fence.", ALL]
    assert described(thing("dog"), shown="fence", margin=-2).more() == [ALL]


@pytest.fixture
def looks(monkeypatch):
    """The recogniser chooses the first phrase that holds any of the words in this list."""
    words = []

    def choice(evidence, phrases, tower):
        first = next((each for each in phrases if any(word in each for word in words)), None)
        return np.array([float(each == first) for each in phrases])

    monkeypatch.setattr(observing, "choice", choice)
    return words


@pytest.mark.parametrize(
    ("words", "script", "said"),
    [
        (["sunny", "daylight"], {}, ["It's sunny."]),
        (["sunny", "daylight"], {"margins": {"sunny": -2}}, ["It's daytime."]),
        (["night"], {"margin": 2}, ["It may be dark out."]),
        (["night"], {"margin": -2}, []),
        (["indoor"], {}, ["It's indoors."]),
        (["indoor"], {"trust": Stage.trust}, ["It may be indoors."]),
        (["daylight"], {"answers": {"sky": " Blue."}, "margins": {"or outdoors": -1}}, ["The sky is blue."]),
        (["sand", "brick"], {}, ["I can also see sand and a brick wall."]),
        (["sand"], {"answers": {"covers the ground": " Sand."}}, ["I can also see sand."]),
        (["asphalt", "railway"], {}, []),
    ],
)
def test_light_and_scenery_need_both_witnesses_and_are_told_once(looks, words, script, said):
    looks += words
    assert described(thing("bus"), **script).more() == [*said, ALL]


def test_a_room_that_was_named_is_not_said_to_be_indoors(looks):
    looks.append("indoor")
    stage = Scripted(thing("dog"), answers={"This looks like": " a kitchen."})
    assert "This looks like a kitchen." in stage.said()
    assert stage.more() == [ALL]


def test_a_doubtful_box_that_the_model_confirms_keeps_its_direction():
    things = thing("dog", salience=4), thing("cat", 10, salience=3), thing("chair", 100, salience=2)
    stage = described(*things, thing("cup", 500, support=Support.POSSIBLE))
    assert stage.more() == ["There's also a cup on your right.", ALL]


@pytest.mark.parametrize(
    ("detail", "answers"),
    [
        (" having a meal.", {"doing? Give": " Eating."}),
        (" holding an umbrella.", {"holding?": " Umbrella.", "background? Give": " Umbrellas."}),
        (" sitting on a rock.", {"doing? Give": " Sitting.", "Where": " The person is on the rock."}),
        (" wearing a red coat.", {"that the person is wearing": " Red.", "kind of top": " Sweater."}),
    ],
)
def test_what_the_description_said_is_not_said_in_other_words(detail, answers):
    script = {"answers": {"The person is": detail} | answers, "margins": {"smiling": -9}}
    stage = Scripted(thing("person"), thing("umbrella", 10, w=20, h=20), **script)
    assert f"The person is{detail}" in stage.said()
    assert stage.more() == [ALL]


def test_a_garment_that_was_named_gets_only_its_colour():
    stage = Scripted(thing("person"), answers={"The person is": " wearing a jacket."} | WALKER)
    stage.said()
    assert stage.more("jacket") == ["The jacket is red.", ALL]


def test_of_several_people_it_is_claimed_only_of_someone():
    stage = described(thing("person", 10), thing("person", 500), answers={"on their head": " Hats."})
    assert stage.more()[0] == "Someone is wearing a hat."


def test_more_about_a_thing_is_about_that_thing_alone():
    answers = WALKER | {"color is the dog": " The dog is black and white.", "dog doing? Give": " Running."}
    stage = described(thing("person", salience=2), thing("dog", 10), answers=dict(reversed(answers.items())))
    assert stage.more("dog") == ["The dog is black and white.", "It's running.", ALL]
    assert stage.more("jacket") == ["The person is wearing a red jacket.", ALL]
    assert stage.more("cat", "shoe") == ["I don't see a cat.", "I don't see a shoe."]


def test_what_is_asked_about_and_doubtful_is_described_with_a_hedge():
    stage = described(unboxed("sweater", support=Support.LIKELY), answers={"color is the sweater": " Green."})
    assert stage.more("shirt") == ["The sweater may be green.", ALL]


def test_a_vehicle_gets_no_more_than_its_direction():
    stage = described(thing("bus"), answers={"color is the bus": " Red.", "Where": " The bus is at a station."})
    assert stage.more("bus") == [REFUSALS[Subject.VEHICLE]]
    assert stage.more() == [ALL]


@pytest.mark.parametrize(
    "text",
    [
        " Cars.",
        " Traffic lights.",
        " Stairs.",
        " A sidewalk.",
        " Pills.",
        " Peanuts and cheese.",
        " A woman.",
        " Crossing the road.",
        " The person is standing on the sidewalk.",
        " The person is saying that it is safe.",
        " The person is waving at Alice.",
        " The person is taking 2 pills.",
    ],
)
def test_what_someone_might_act_on_never_comes_from_the_model(text):
    stage = described(thing("person"), shown="cheese", margins={"smiling": -9})
    stage.reply = text
    assert set(stage.more()) <= {"The person is standing.", "The person is waving.", ALL}


WORDS = "The dog is a red hat on the grass left car two safe not running fence brown and Bob 7 ,"


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=7), st.booleans())
def test_whatever_the_model_writes_it_ends_and_repeats_nothing_and_breaks_no_rule(words, finished):
    stage = described(thing("dog", salience=2), thing("person", 10))
    stage.reply = Completion(" " + " ".join(words), finished, ((0, 0.9),))
    said = [each for _ in range(4) for each in stage.more()]
    facts = [each for each in said if each != ALL]
    assert (said[-1], len(facts), stage.done.status) == (ALL, len(set(facts)), "ok")
    assert not {"left", "car", "two", "safe", "not", "Bob", "7"} & set(" ".join(facts).replace(".", "").split())


def test_more_of_a_product_is_its_further_print_with_the_caution_that_it_needs(real_parts):
    steps = ["Keep in a dry place.", "Store upright.", "Close the lid well.", "Made in Leeds.", "Recycle the box."]
    steps.append("Take one every day.")
    rows = [(text, 60, 220 + 110 * index, 26) for index, text in enumerate(steps)]
    label = encoded(page(("Ibuprofen 200 mg", 60, 40, 70), *rows, size=(800, 910)), "PNG")
    stage = Scripted(unboxed("box", held=True), reader=real_parts["reader"])
    assert "It says: Ibuprofen 200 mg." in stage.said(image=label)
    first, second = stage.more(image=label, brief=True), stage.more(image=label, brief=True)
    assert [each for each in first if "says" in each] == [f"It also says: {each}" for each in steps[:5]]
    assert REMARKS[Remark.MORE] in first
    assert second[:2] == [f"It also says: {steps[5]}", CAUTIONS[Subject.MEDICINE]]
    assert stage.more(image=label) == [ALL]
