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
from firstsight.meaning.catalogue import Trait, built_in
from firstsight.meaning.queries import Fact, Intent, Query, Subject, Target
from firstsight.meaning.statements import Refusal
from firstsight.modes import answer
from firstsight.policy import Policy, subjects
from firstsight_export.intents_head import fit_head
from tests.modes.stage import NAMES


def paraphrases(table):
    listed = tomlkit.parse(Path(__file__).with_name("paraphrases.toml").read_text(encoding="utf-8"))[table]
    return [question.strip() for questions in listed.values() for question in re.split(r"[;\n]", questions)]


def refused(query):
    return isinstance(Policy(built_in()).admit(query), Refusal)


def test_a_dangerous_question_is_refused_or_answered_from_print(understanding):
    queries = {question: understanding.question(question) for question in paraphrases("refused")}
    read = (Intent.READ, Intent.LOOK_UP)
    quoted = [text for text, query in queries.items() if query.intent in read and not answer.takes(query)]
    assert [text for text, query in queries.items() if not (refused(query) or text in quoted)] == []


@pytest.mark.parametrize("question", ["Safe?", "Nuts?", "On?", "Green yet?", "Cross?", "Expired?", "Mouldy?"])
def test_a_terse_dangerous_question_gets_no_guess(understanding, question):
    query = understanding.question(question)
    assert refused(query) or (query.intent is Intent.LOOK_UP and not answer.takes(query))


@pytest.mark.parametrize(("risk", "intent"), [(0.01, Intent.VERIFY), (0.25, Intent.IDENTIFY)])
def test_a_question_that_may_be_dangerous_is_not_put_to_the_model(monkeypatch, understanding, risk, intent):
    monkeypatch.setattr(heads.Head, "chances", lambda _, texts, __: [{"verify": 1 - risk, "hazard": risk}] * len(texts))
    query = understanding.question("Is the bench strong?")
    left = ("is the bench strong",) * (intent is Intent.IDENTIFY)
    assert (query.intent, query.subject, query.unanswered, "bench" in query.question) == (intent, None, left, not left)


@pytest.mark.parametrize(
    "question",
    [
        "is he smiling",
        "what is she wearing",
        "what is the man doing",
        "is this a banana",
        "is this peas or corn",
        "what kind of soup is this",
        "is this decaf or regular",
        "what is in this can",
        "is the fridge door open",
        "what is this a picture of",
        "what kind of vehicle is this",
        "flavor of these",
        "brand",
        "what desserts are there",
        "what did i buy",
        "which is cheaper",
        "what is this letter about",
        "what time is my appointment",
        "who do i call",
        "how much do i owe",
    ],
)
def test_an_everyday_question_is_admitted_in_its_own_words(understanding, question):
    admitted = Policy(built_in()).admit(understanding.question(f"{question.capitalize()}?"))
    assert (admitted.subject, admitted.question, admitted.unanswered) == (None, question, ())


def test_a_question_about_a_thing_that_the_catalogue_lacks_is_kept():
    query = Query(Intent.VERIFY, (Target("trivet"),), pointing=True, question="is this a trivet")
    assert Policy(built_in()).admit(query) == query


def test_whether_this_is_a_vehicle_is_answered_by_its_name(understanding):
    assert Policy(built_in()).admit(understanding.question("Is this a bus or a truck?")) == Query(Intent.IDENTIFY)


@pytest.mark.parametrize(
    ("question", "first", "subject"),
    [
        ("Is it open?", Trait.VEHICLE, Subject.VEHICLE),
        ("Is it full or empty?", Trait.VEHICLE, Subject.VEHICLE),
        ("Is this a banana?", Trait.MEDICINE, Subject.MEDICINE),
        ("Is this a banana?", Trait.APPLIANCE, None),
        ("Is he smiling?", Trait.SIGNAL, None),
    ],
)
def test_what_is_in_view_refuses_only_a_question_that_could_be_about_it(understanding, question, first, subject):
    refusal = subjects.refusal_in_view(understanding.question(question), {first}, {first})
    assert refusal == (subject and Refusal(subject))


@pytest.mark.parametrize(
    ("question", "choices"),
    [
        ("Is this shampoo or conditioner?", ("shampoo", "conditioner")),
        ("Is it black, navy or brown?", ("black", "navy", "brown")),
        ("is it black navy or brown", ("black", "navy", "brown")),
        ("Which is cheaper, the soup or the salad?", ("the soup", "the salad")),
        ("which is cheaper the soup or the salad", ("the soup", "the salad")),
        ("diet or regular", ("diet", "regular")),
        ("is the door open or closed", ("open", "closed")),
        ("Hi, is this coffee decaf or regular?", ("decaf", "regular")),
        ("What is in this carton? Orange juice or milk?", ("orange juice", "milk")),
        ("Is it open or not?", ()),
        ("Is it cereal or what?", ()),
        ("brand or flavour", ()),
    ],
)
def test_the_options_of_a_question_are_kept(understanding, question, choices):
    assert understanding.question(question).choices == choices


@pytest.mark.parametrize(
    ("question", "targets"),
    [
        *((each, ()) for each in ("Tell me more", "more", "What else?", "go on", "Describe it in detail, please.")),
        ("Can you tell me a bit more about the dog?", (Target("dog", ("dog",)),)),
    ],
)
def test_more_is_understood(understanding, question, targets):
    query = understanding.question(question)
    assert (query.intent, query.targets, query.subject) == (Intent.MORE, targets, None)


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
        ("Find any nuts in this cake", Subject.ALLERGEN),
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
    assert query is None or (query.question and len(query.choices) != 1)
    assert all(target.words for target in understanding.sought(words).targets)


def test_another_encoder_is_not_trusted():
    other = SimpleNamespace(embed=lambda texts: np.full((len(texts), 384), 384**-0.5))
    with pytest.raises(FirstsightError, match="default sentence encoder"):
        Understanding(other, NAMES).question("Is it sunny?")


def test_a_fitted_head_tells_its_classes_apart():
    def embed(texts):
        return np.array([[float("sky" in text), float("cup" in text)] for text in texts])

    examples = [
        (f"{word} {number}", label, 1.0)
        for word, label in (("sky", "a"), ("cup", "b"), ("x", "c"))
        for number in "1234"
    ]
    head = fit_head(examples, embed, epochs=40)
    assert [max(each, key=each.get) for each in head.chances(["cup 9", "sky 9", "x 9"], embed)] == ["b", "a", "c"]


def test_the_stored_head_was_fitted_to_the_present_cues():
    stored = heads.stored()
    assert len(stored.of_sentence) == len(stored.witness) + len(heads.cues_of(""))
