import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight.languages.english.understanding import Understanding
from firstsight.languages.english.understanding.targets import target_of
from firstsight.languages.english.understanding.tidy import sentences, tidy
from firstsight.meaning.queries import Subject
from tests.modes.stage import NAMES

BY_RULE = Understanding(None, NAMES)


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("the cake with no nuts", [("cake", "with no nuts")]),
        ("my bottle of insulin", [("bottle", "of insulin")]),
        ("the bus to downtown", [("bus", "to downtown")]),
        ("bus 42", [("bus", "42")]),
        ("Where did I leave my red mug?", [("mug", "red")]),
        ("find my charging cable", [("cable",)]),
        ("a black and white cat", [("cat", "black and white")]),
        ("gluten-free bread", [("bread", "gluten free")]),
        ("cake without nuts or eggs", [("cake", "without nuts or eggs")]),
        ("the woman", [("person", "woman")]),
        ("a moving car", [("car", "moving")]),
        ("a cup and a plate", [("cup",), ("plate",)]),
        ("CUP, plate", [("cup",), ("plate",)]),
        ("Is there a chest of drawers in the room, please?", [("chest of drawers",)]),
        ("anything", []),
    ],
)
def test_what_is_said_about_a_thing_is_kept_apart_from_its_name(words, wanted):
    query = BY_RULE.sought(words)
    assert [(*map(NAMES.name, target.ids), *target.qualifiers) for target in query.targets] == wanted
    assert query.subject is None


@pytest.mark.parametrize(
    ("words", "subject"), [("green light", Subject.SIGNAL), ("a safe place to cross", Subject.GOING)]
)
def test_a_search_can_be_a_dangerous_question(words, subject):
    assert BY_RULE.sought(words).subject is subject


def test_courtesies_and_lead_ins_are_dropped():
    assert sentences("Hi, can you tell me if it\u2019s red, please? Thank you so much.") == ["is it red"]


@given(st.text("aS s'\u2019.,?_-\u200b\u00c9\uff21 what it please 1", max_size=40))
def test_tidying_twice_changes_nothing_more(text):
    assert tidy(tidy(text)) == tidy(text)
    assert all(sentence == " ".join(sentence.split()) != "" for sentence in sentences(text))


@given(
    st.lists(st.sampled_from(["red", "big", "frozen", "dog's", "sugar free"]), max_size=2),
    st.sampled_from(["cake", "bus", "wine glass", "widget"]),
    st.sampled_from(["", "with no nuts", "to the airport", "that is not hot", "of insulin", "for my son"]),
)
def test_no_word_of_a_request_is_dropped_unchecked(before, noun, after):
    phrase = " ".join([*before, noun, after]).strip()
    target = target_of(f"the {phrase}", NAMES)
    assert sorted(" ".join([target.words, *target.qualifiers]).split()) == sorted(phrase.split())
