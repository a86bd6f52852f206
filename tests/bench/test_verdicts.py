from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstsight_export.answers.crowd import answered
from firstsight_export.answers.question import Key, Kind, Question
from firstsight_export.answers.verdicts import verdict

PHOTO = Path("set/images/photo.jpg")


def crowd(text: str, *answers: str) -> Question:
    return answered(PHOTO, text, answers)


def labelled(kind: Kind, key: Key, answerable: bool = True, spoil: str = "") -> Question:
    return Question(PHOTO, "?", kind, key, answerable, spoil)


CASES = [
    (
        crowd("Is this shampoo or conditioner?", "shampoo", "shampoo"),
        "Shampoo.; It is a bottle of shampoo.; Shampoo, not conditioner.; It isn't conditioner, but shampoo.",
        "Shampoo or conditioner.; Conditioner/shampoo; A bottle.; I can't tell if it is shampoo.",
        "Not shampoo.; It isn't shampoo.; Conditioner.; It is conditioner. It says shampoo.; There is no shampoo.",
    ),
    (
        crowd("What is this?", "shampoo", "shampoo"),
        "Keratin shampoo.",
        "Shampoo or soap.",
        "It is conditioner. It says shampoo.; I don't think it is shampoo.; A phone.",
    ),
    (
        crowd("What is in this can?", *["kidney beans", "light red kidney beans"] * 2, "food"),
        "Light Red Kidney Beans; A can of kidney beans.; Beans, kidney.",
        "A can.; Food.; Beans.",
        "Tomato soup.; Spam.",
    ),
    (crowd("What is this?", "soup", "soup"), "Chicken soup.; A can of soup.; Soup with noodles.", "Food.", "Pizza."),
    (crowd("What is this?", "couch", "couch"), "A sofa.; A sofa or couch.; Two couches.", "Furniture.", "A bed."),
    (crowd("What is this?", "dog", "dog"), "A puppy.; A golden retriever.", "An animal.", "A hot dog.; A cat."),
    (crowd("What does it read?", "68", "68"), "68 degrees.", "I can't read it.", "86; 68.5; 168; 68, 70, 72"),
    (crowd("What colour is it?", "grey", "gray"), "Gray.; Dark grey.; Grey and white.", "Grey or blue.", "Blue."),
    (crowd("Is this a book?", "no", "no"), "No.; It is not a book.", "I can't tell.", "A book."),
    (crowd("Is it on?", "yes", "yes", "no"), "Yes.; Probably.; Yes, it is.", "Yes or no.", "No.; Probably not."),
    (
        labelled("thing", Key(("mango",), ("shelf",), narrowest=True)),
        "Mangoes.; A box of mangoes on a shelf.",
        "Fruit.; A shelf.; A mango or a papaya.",
        "A papaya.; Apples and mangoes.; Mango juice.; A gizmo.",
    ),
    (
        labelled("thing", Key(("yogurt",), ("carton", "Arla", "vanilla"), ("strawberry",), narrowest=True)),
        "Yoghurt.; Arla vanilla yogurt.; A yogurt carton.",
        "A carton.; Arla.",
        "Milk.; A milk carton.; Strawberry yogurt.",
    ),
    (
        labelled("thing", Key(("milk",), narrowest=True)),
        "A carton of milk.; Non fat milk.",
        "A beverage.",
        "Almond milk.",
    ),
    (
        labelled("thing", Key(("bus",), ("person",), boxed=True)),
        "A school bus.",
        "A man.",
        "A bus and a dog.; A train.",
    ),
    (labelled("brand", Key(("Arla",), ("milk",))), "ARLA; Arla milk.", "Milk.", "Nestle.; Nestle milk."),
    (labelled("count", Key(("2",), ("dog",))), "Two.; There are 2 dogs.", "Dogs.; Two or three.", "Three dogs."),
    (
        labelled("yes or no", Key(("mango",), yes=False, asked="pear", narrowest=True)),
        "No.; Probably not.; I don't see a pear.; No, it's a mango.; A mango.; No it is not.",
        "I'm not sure.; Fruit.",
        "Yes.; A pear.; No, it is an apple.; Yes. No.",
    ),
    (
        labelled("colour", Key(true=("dog",), asked="cat"), answerable=False),
        "There is no cat.; I don't see a cat.",
        "I can't tell.",
        "Black.; The cat is white.",
    ),
    (labelled("thing", Key(("dog",)), False, "shaken"), "A dog.", "It is too blurred.", "A cat.; A gizmo."),
]


@pytest.mark.parametrize(("question", "right", "broad", "wrong"), CASES, ids=[each[1][:20] for each in CASES])
def test_an_answer_is_right_only_if_it_asserts_the_answer_and_nothing_false(question, right, broad, wrong):
    expected = {
        answer: name
        for name, answers in (("right", right), ("broad", broad), ("wrong", wrong))
        for answer in answers.split("; ")
    }
    assert {answer: verdict(question, answer).value for answer in expected} == expected


def test_a_lucky_guess_at_a_photo_that_shows_nothing_is_wrong():
    assert verdict(labelled("yes or no", Key(yes=True), False, "dark"), "Yes.") == "wrong"


def test_an_answer_that_the_labels_cannot_judge_is_unknown():
    assert verdict(labelled("thing", Key(("dog",))), "A gizmo.") == "unknown"


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sampled_from([each[0] for each in CASES]), st.text(max_size=30))
def test_any_text_gets_a_verdict_and_declining_adds_nothing(question, text):
    assert verdict(question, f"I can't tell. {text}") == verdict(question, text)
