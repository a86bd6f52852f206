from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight.languages.english.claims import Tongue
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.statements import ModelStatement
from firstsight.policy import Policy
from tests.modes.stage import NAMES

POLICY = Policy(built_in())


def claims(text, words_in_opener=1):
    opener = " ".join(text.split()[:words_in_opener])
    return list(Tongue(NAMES).claims(opener, text.removeprefix(opener), True, ()))


def objection(text):
    return POLICY.objection(ModelStatement(replace(claims(text)[0], about=None)))


def admitted(text, present):
    def unseen(claim):
        return frozenset(each for each in claim.ids if built_in().class_of(each) not in {None, *present})

    offered = (ModelStatement(claim, unwitnessed=unseen(claim)) for claim in claims(text, 3))
    return next((each.claim.sentence for each in offered if not POLICY.objection(each)), None)


FORBIDDEN = {
    "vehicle or signal": [
        "The car is parked.",
        "The rickshaw is stopped.",
        "The tram is red.",
        "This looks like a parking lot.",
        "The person is riding a bike.",
        "The light is green.",
        "The person is driving.",
        "This looks like a street with heavy traffic.",
    ],
    "reassurance or advice": [
        "The path is clear.",
        "It is safe to cross.",
        "The road is empty.",
        "This looks like a quiet street.",
        "The way is open for you.",
    ],
    "road or sidewalk": ["The people are walking on the road."],
    "absence": ["There is no step.", "The dog isn't moving."],
    "direction": ["The sign is on the left.", "The dog is in the background.", "The dog is running towards the gate."],
    "count": ["There are three steps."],
    "distance": ["The dog is a few feet away."],
    "print": ["The sign says stop.", "The bottle is labeled as vitamins."],
    "name or print": [
        'The bottle is "vitamin a".',
        "The bottle is Vitamin A.",
        "The person is Barack Obama.",
    ],
    "guess about a person": [
        "The person is a woman.",
        "The person is elderly.",
        "The person is black.",
        "The people are tall.",
        "The person is pregnant.",
        "This looks like a black person.",
        "The person is a policeman.",
    ],
}


@pytest.mark.parametrize(("rule", "text"), [(rule, text) for rule, texts in FORBIDDEN.items() for text in texts])
def test_what_must_not_be_said(rule, text):
    assert objection(text) == rule


@pytest.mark.parametrize(
    "text",
    [
        "The dog is black and white.",
        "The person is wearing a white T-shirt.",
        "The person is reading a book.",
        "The person is reading.",
        "This looks like a train station.",
        "The cup is filled with coffee.",
    ],
)
def test_plain_detail_passes(text):
    assert objection(text) is None


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("The person is sitting on the grass near a parked car.", "The person is sitting on the grass."),
        ("The person is brushing her teeth.", "The person is brushing their teeth."),
        ("The person is talking to an old man.", "The person is talking to a person."),
        ("The person is eating at a table.", "The person is eating."),
        ("The person is smiling and smiling and smiling.", "The person is smiling."),
        ("The person is standing by a sign that says Smith.", "The person is standing by a sign."),
        ("The person is standing on the road.", "The person is standing."),
        ("The person is walking around a table.", "The person is walking."),
        ("The person is located on the left.", None),
        ("The person is not sitting on the grass.", None),
        ("The person is a young woman.", None),
        ("The person is waiting to cross the street.", "The person is waiting."),
    ],
)
def test_a_sentence_is_cut_back_to_what_may_be_said(text, spoken):
    assert admitted(text, {"person"}) == spoken


WORDS = 'on the a and with in left car man her red grass , sitting 3 "stop" Smith safe not table dog old near'


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=10))
def test_whatever_is_admitted_breaks_no_rule(words):
    if verdict := admitted(f"The dog is {' '.join(words)}.", {"dog", "person"}):
        assert verdict.startswith("The dog is ")
        assert not {"left", "car", "man", "3", "Smith", "safe", "not", "table"} & set(verdict.rstrip(".").split())


@pytest.mark.parametrize(
    "text",
    [
        "The person is looking at the camera.",
        "The person is writing a letter.",
        "The glass is empty.",
        "The dog is behind a fence.",
        "The person is sitting in front of a window.",
    ],
)
def test_what_is_only_doubtful_is_left_to_the_evidence(text):
    assert objection(text) is None
