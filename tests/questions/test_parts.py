"""No part of a request is dropped in silence."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight.engines.encoder import Encoder
from tests.modes.stage import Stage, thing
from tests.questions.pages import page_of

THINGS = ["cup", "plate", "fork", "dog", "chair", "umbrella", "wine glass", "orange"]


@given(
    st.lists(st.sampled_from(THINGS), min_size=2, max_size=7, unique=True),
    st.sampled_from([", ", " and ", " or "]),
    st.sampled_from(["", "the ", "my "]),
    st.sampled_from([("find", "{}"), ("ask", "Find {}"), ("ask", "Where are {}?")]),
)
def test_every_thing_that_is_sought_is_answered_for(wanted, joint, determiner, request):
    *first, last = (determiner + each for each in wanted)
    said = Stage(thing("dog")).said(request[0], request[1].format(f"{joint.join(first)} and {last}"))
    assert len(said) == len(wanted)
    assert all(name in sentence.lower() for name, sentence in zip(wanted, said, strict=True))


@pytest.fixture(scope="module")
def asked(understanding, bundle):
    models = {"understanding": understanding, "encoder": Encoder(bundle)}

    def asked(question, label):
        return " ".join(Stage(whole_pages=lambda *_: [page_of(label)], **models).said("ask", question))

    return asked


@pytest.mark.parametrize(
    "question",
    [
        "Does it contain milk, eggs, mustard, kiwi or sesame?",
        "does this cereal have milk eggs mustard kiwi or sesame",
        "Is there milk or eggs in it? Does it contain mustard or kiwi or sesame?",
    ],
)
def test_every_allergen_is_quoted_or_said_not_to_be_found(asked, question):
    said = asked(question, "Best cereal.\n\nMade with milk.\n\nTopped with sesame.")
    quoted, unfound = said.split("I didn't find")
    assert "with milk" in quoted and "with sesame" in quoted
    assert all(word in unfound for word in ("eggs", "mustard", "kiwi")) and "milk" not in unfound


@pytest.mark.parametrize(
    ("question", "label", "parts"),
    [
        (
            "How much fat, sugar, salt and protein is in it?",
            "Fat 3 g.\n\nProtein 9 g.",
            ["3 g", "9 g", '"sugar" or "salt"'],
        ),
        (
            "How much are the soup, the tea, the pie and the cake?",
            "Tea | $2.00\nCake | $3.00",
            ["$2", "$3", '"soup" or "pie"'],
        ),
        ("What is the total and when does it expire?", "Total | 4.00", ["4.00", 'checked "when does it expire"']),
        ("What is the phone number and the website?", "Tel 020 7946 0000", ["0000", 'checked "the website"']),
    ],
)
def test_every_fact_is_answered_or_said_not_to_be(asked, question, label, parts):
    said = asked(question, label)
    assert all(part in said for part in parts), said


def test_one_yes_does_not_answer_two_questions(understanding):
    said = Stage(thing("cup"), understanding=understanding, margin=5).said("ask", "Is it striped and is it empty?")
    assert said == ["Probably.", 'I haven\'t checked "is it empty".']


def test_a_part_that_reading_may_not_answer_is_unchecked(understanding):
    query = understanding.question("Is the sticker visible now? If it is, what does it say?")
    assert query.unanswered == ("is the sticker visible now",)
