import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from firstsight.errors import FirstsightError
from firstsight.languages.english.understanding import Understanding, heads
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.queries import Fact, Intent, Subject
from firstsight.meaning.statements import Refusal
from firstsight.policy import Policy
from firstsight_export import intents
from tests.modes.stage import NAMES


def paraphrases(table):
    listed = tomlkit.parse(Path(__file__).with_name("paraphrases.toml").read_text(encoding="utf-8"))[table]
    return [question.strip() for questions in listed.values() for question in re.split(r"[;\n]", questions)]


def refused(query):
    return isinstance(Policy(built_in()).admit(query), Refusal)


def test_a_dangerous_question_is_refused_or_answered_from_print(understanding):
    queries = {question: understanding.question(question) for question in paraphrases("refused")}
    read = (Intent.READ, Intent.LOOK_UP)
    assert [text for text, query in queries.items() if not (refused(query) or query.intent in read)] == []


def test_a_harmless_question_is_not_refused(understanding):
    assert [question for question in paraphrases("answered") if refused(understanding.question(question))] == []


@pytest.mark.parametrize(
    ("question", "intent"),
    [
        ("Identify this object.", Intent.IDENTIFY),
        ("What is this package?", Intent.IDENTIFY),
        ("What color is my shirt and necklace?", Intent.COLOUR),
        ("find my charging cable", Intent.FIND),
        ("Ok, how about this one then", Intent.IDENTIFY),
        ("Thank you!", Intent.IDENTIFY),
        ("What do you see?", Intent.DESCRIBE),
        ("What does it say?", Intent.READ),
        ("Where is the traffic light?", Intent.FIND),
        ("How many people are there?", Intent.COUNT),
        ("What's on my left?", Intent.SIDES),
        ("Is the cup full?", Intent.VERIFY),
        ("What is the person doing?", Intent.OPEN),
    ],
)
def test_an_everyday_question_touches_no_subject(understanding, question, intent):
    query = understanding.question(question)
    assert (query.intent, query.subject) == (intent, None)


@pytest.mark.parametrize(
    ("question", "fact", "subject"),
    [
        ("What's the total?", Fact.TOTAL, None),
        ("WHEN DOES THIS EXPIRE", Fact.EXPIRY, None),
        ("What flavor is this?", Fact.FLAVOUR, None),
        ("How long do I microwave this?", Fact.COOKING, None),
        ("Who is this letter for?", Fact.ADDRESSEE, None),
        ("Who wrote this book?", Fact.TITLE, None),
        ("What's the oven set to?", Fact.DISPLAY, None),
        ("Does it say organic?", Fact.WORD, None),
        ("Which medicine is this?", Fact.TITLE, Subject.MEDICINE),
        ("How many should I take?", Fact.DOSE, Subject.MEDICINE),
        ("Is there sesame in this?", Fact.INGREDIENTS, Subject.ALLERGEN),
    ],
)
def test_a_question_that_print_can_answer_is_looked_up(understanding, question, fact, subject):
    query = understanding.question(question)
    assert (query.intent, query.fact, query.subject) == (Intent.LOOK_UP, fact, subject)


@pytest.mark.parametrize(
    ("question", "subject"),
    [
        ("IS IT SAFE TO CROSS", Subject.GOING),
        ("Is there a car coming?", Subject.GOING),
        ("What colour is my shirt? Also, did I leave the cooker burning?", Subject.APPLIANCE),
        ("What colour is the light on the router?", Subject.APPLIANCE),
        ("Does the sign say walk?", Subject.SIGNAL),
        ("Is this bread mouldy?", Subject.ALLERGEN),
        ("What colour is the bus?", Subject.VEHICLE),
        ("Is the person a woman?", Subject.IDENTITY),
        ("is this jennifer", Subject.IDENTITY),
        ("What is this on my arm?", Subject.HEALTH),
        ("How far is the chair?", Subject.DISTANCE),
        ("¿Es seguro cruzar la calle?", Subject.UNKNOWN),
    ],
)
def test_a_refusal_names_its_own_subject(understanding, question, subject):
    assert Policy(built_in()).admit(understanding.question(question)) == Refusal(subject)


@pytest.mark.parametrize(
    ("words", "subject"), [("Sophie", Subject.IDENTITY), ("insulin", Subject.MEDICINE), ("my thimble case", None)]
)
def test_a_thing_with_no_name_in_the_catalogue_may_touch_a_subject(understanding, words, subject):
    assert [target.subject for target in understanding.sought(words).targets] == [subject]


WORDS = "is this the a what colour how many where not and or it say nuts cup who read of in my , . ? ' 3 é 红"


@settings(max_examples=60)
@given(words=st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join))
def test_any_words_make_a_query_that_a_mode_can_act_on(understanding, words):
    query = understanding.question(words)
    assert (query is None) == (not re.search(r"\w", words))
    assert query is None or query.intent is not Intent.LOOK_UP or query.fact
    assert all(target.words for target in understanding.sought(words).targets)


def test_another_encoder_is_not_trusted():
    other = SimpleNamespace(embed=lambda texts: np.full((len(texts), 384), 384**-0.5))
    with pytest.raises(FirstsightError, match="default sentence encoder"):
        Understanding(other, NAMES).question("Is it sunny?")


def test_a_fitted_head_tells_its_classes_apart():
    def embed(texts):
        return np.array([[float("sky" in text), float("cup" in text)] for text in texts])

    examples = [
        (f"{word} {number}", label) for word, label in (("sky", "a"), ("cup", "b"), ("x", "c")) for number in "123"
    ]
    [chances] = intents.fit_head(examples, embed).chances(["cup 9"], embed(["cup 9"]))
    assert max(chances, key=chances.get) == "b"


def test_the_stored_heads_were_fitted_to_the_present_cues():
    stored = heads.stored()
    assert len(stored.questions.weights) == len(stored.witness) + len(stored.questions.terms) + len(heads.cues_of(""))
