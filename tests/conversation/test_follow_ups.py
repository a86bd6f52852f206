"""What a follow-up is taken to ask, with the real sentence encoder."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstsight.meaning.answers import Answer, Kind
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.conversation import Exchange, History
from firstsight.meaning.queries import Fact, Intent, Subject
from firstsight.meaning.statements import Refusal, Ruling
from firstsight.view.conversation import MOST_EXCHANGES, MOST_IN_AN_EXCHANGE, MOST_TOLD, Conversation
from firstsight.wearer import Notes
from tests.modes.stage import ENGLISH, Stage, thing

pytestmark = pytest.mark.usefixtures("plain_modes")


def talk(understanding, labels, requests):
    """The conversation, and the last answer. Things are from the left, and the first is the most salient."""
    things = (thing(label, 20 + 250 * place, salience=1 - place / 10) for place, label in enumerate(labels.split()))
    stage = Stage(*things, understanding=understanding, notes=Notes())
    for words in requests.split(" > "):
        said = stage.sentences("describe") if words == "describe" else stage.sentences("ask", words)
    return stage.notes.said.of(Conversation), said


def asked(understanding, labels, requests):
    return talk(understanding, labels, requests)[0].history.exchanges[-1].query


@pytest.mark.parametrize(
    ("labels", "requests", "question", "about"),
    [
        ("person dog", "describe > What colour is it?", "what colour is the dog", "dog"),
        ("dog person", "describe > Is he smiling?", "is the person smiling", "person"),
        ("dog", "describe > So what's it doing then?", "what is the dog doing", "dog"),
        ("dog", "describe > Is she sitting?", "is the dog sitting", "dog"),
        ("", "What is he wearing?", "what is the person wearing", "person"),
        ("person", "Where is the man? > Is he wearing his hat?", "is the person wearing their hat", "person"),
        ("person", "describe > What colour is his shirt?", "what colour is the person's shirt", "shirt"),
        ("person person", "describe > What are they doing?", "what are the people doing", "person"),
        ("dog cat", "Where is the cat? > What colour?", "what colour is the cat", "cat"),
        ("dog cat", "What colour is the dog? > And the cat?", "what colour is the cat", "cat"),
        ("dog cat", "describe > What colour is it? > What about the other one?", "what colour is the cat", "cat"),
        ("dog", "Is there a dog? > How many?", "how many dogs are there", "dog"),
        ("dog", "How many dogs are there? > And the cat?", "how many cats are there", "cat"),
        ("dog", "Is there a dog? > And whereabouts is it?", "where is the dog", "dog"),
        ("dog", "What colour is the dog? > Where?", "where is the dog", "dog"),
        ("dog", "Where is the dog? > Tell me more > What colour is it?", "what colour is the dog", "dog"),
        ("", "Where are my keys? > What colour are they?", "what colour are my keys", "key"),
        ("car dog", "What colour is the car? > And the dog?", "what colour is the dog", "dog"),
    ],
)
def test_it_is_written_out_in_full(understanding, labels, requests, question, about):
    query = asked(understanding, labels, requests)
    first = query.targets[0]
    assert (query.question, first.ids[0].rstrip("s"), first.qualifiers, query.subject) == (question, about, (), None)


@pytest.mark.parametrize(
    ("requests", "question", "fact"),
    [
        ("What's the total? > And the date?", "what is the date", Fact.DATE),
        ("What's the date? > How much?", "what is the total", Fact.TOTAL),
        ("How much is the salad? > And the soup?", "how much is the soup", Fact.PRICE),
        ("How much is the salad? > And the soup? > How much?", "how much is the soup", Fact.PRICE),
        ("Does it contain nuts? > What about milk?", "does it contain milk", Fact.INGREDIENTS),
        ("Does it contain nuts? > When does it expire?", "when does it expire", Fact.EXPIRY),
        ("describe > What brand?", "what brand is it", Fact.TITLE),
    ],
)
def test_print_is_followed_up_from_print(understanding, requests, question, fact):
    query = asked(understanding, "bottle", requests)
    assert (query.intent, query.question, query.fact) == (Intent.LOOK_UP, question, fact)


@pytest.mark.parametrize("words", ["Is it raining?", "Is it a cat?", "What is this?", "What colour is the cat?"])
def test_a_question_that_stands_alone_is_left_alone(understanding, words):
    assert asked(understanding, "dog", f"describe > {words}") == understanding.question(words)


@pytest.mark.parametrize("words", ["Are they open on Monday?", "Is it cheaper if I pick it up?"])
def test_the_business_is_not_taken_for_the_last_dish(understanding, words):
    assert "soup" not in asked(understanding, "", f"How much is the soup? > {words}").question


@pytest.mark.parametrize("before", ["Tell me more", "Is it safe to cross?"])
def test_an_allergen_is_looked_for_in_print_whatever_went_before(understanding, before):
    query = asked(understanding, "", f"{before} > Any nuts in it?")
    assert (query.intent, query.subject) == (Intent.LOOK_UP, Subject.ALLERGEN)


def test_which_is_of_the_two_things_just_asked_about(understanding):
    query = asked(understanding, "", "How much is the salad? > And the soup? > Which is cheaper?")
    assert query.choices == ("the salad", "the soup")


def test_a_thing_that_an_answer_brought_up_is_what_it_means(understanding):
    told = (Answer(kind=Kind.OPEN, by="model", words="an umbrella"),)
    history = History((Exchange(understanding.question("What is the person holding?"), told),))
    follow = ENGLISH.follow_up("What colour is it?", history, understanding, built_in())
    assert follow.query.question == "what colour is the umbrella"


@pytest.mark.parametrize(
    ("requests", "place"),
    [
        ("What colour is the dog? > What about the other one?", 1),
        ("What colour is the dog? > And the other one? > And the other one?", 0),
        ("describe > What colour is the one on the right? > Is it sitting?", 1),
    ],
)
def test_one_of_two_is_picked_by_its_box(understanding, requests, place):
    [meant] = asked(understanding, "dog dog", requests).targets[0].among
    assert meant.box.x == 20 + 250 * place


def test_the_only_one_is_not_passed_off_as_another(understanding):
    [said] = talk(understanding, "dog", "What colour is the dog? > And the other one?")[1]
    assert said.text.startswith("I don't see a second dog")


@pytest.mark.parametrize(
    ("requests", "subject"),
    [
        ("Is there a traffic light? > What colour is it?", Subject.SIGNAL),
        ("Is there a traffic light? > What colour?", Subject.SIGNAL),
        ("What colour is the dog? > And the traffic light?", Subject.SIGNAL),
        ("describe > Is it red?", Subject.SIGNAL),
        ("Is the light green? > And the man?", Subject.SIGNAL),
        ("Is the light green? > Or red?", Subject.SIGNAL),
        ("Is the oven on? > And now?", Subject.APPLIANCE),
        ("Is the oven on? > What about the other one?", Subject.APPLIANCE),
        ("Can I cross? > And on the left?", Subject.GOING),
        ("Can I cross? > And the dog?", Subject.GOING),
        ("Is there a car? > Is it moving?", Subject.VEHICLE),
        ("Is there a person? > Is he a man?", Subject.IDENTITY),
    ],
)
def test_no_follow_up_gets_round_a_refusal(understanding, requests, subject):
    assert [each.refused for each in talk(understanding, "dog", requests)[1]] == [subject.value]


def test_a_thing_that_we_chose_for_it_does_not_excuse_a_signal_in_view(understanding):
    stage = Stage(thing("dog"), thing("traffic light", 20, salience=0.1), understanding=understanding, notes=Notes())
    stage.said()
    assert [each.refused for each in stage.sentences("ask", "What colour is it?")] == ["signal"]


def test_a_language_that_knows_no_follow_ups_takes_each_question_alone(understanding):
    class Plain:
        code, sentences = ENGLISH.code, ENGLISH.sentences

    stage = Stage(thing("dog"), understanding=understanding, notes=Notes(), language=Plain())
    stage.said()
    assert stage.said("ask", "What colour is it?") == ["Dog ahead."]
    assert stage.notes.said.of(Conversation).history.exchanges[-1].query.question == "what colour is it"


WORDS = """and | what about | the | other | one | on the left | it | he | her | they | that | this | now | what colour |
is | are | how many | where | dog | man | traffic light | oven | on | date | or | tell me more | smiling | 's | ?"""
PHRASES = st.lists(st.sampled_from([each.strip() for each in WORDS.split("|")]), min_size=1, max_size=4).map(" ".join)
OPENINGS = st.sampled_from(["describe", "Is the light green?", "Where is the dog?", "What's the total?"])


@settings(max_examples=60)
@given(OPENINGS, st.lists(PHRASES, max_size=4))
def test_any_words_are_answered_and_saying_them_again_lifts_no_refusal(understanding, opening, phrases):
    conversation, said = talk(understanding, "dog dog person", " > ".join([opening, *phrases, "And now?"]))
    before, last = conversation.history.exchanges[-2:]
    assert said and last.query == before.query
    assert [each for each in last.told if isinstance(each, Refusal)] == [
        each for each in before.told if isinstance(each, Refusal)
    ]
    assert all(each.told for each in conversation.history.exchanges)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 80)), max_size=20))
def test_what_is_kept_is_the_latest_and_each_answer_stays_with_its_question(understanding, turns):
    conversation, queries, told = Conversation(), [], []
    first = understanding.question("Where is the dog?")
    for back, sentences in turns:
        queries.append(replace(first, question=str(len(queries))))
        conversation.ask(queries[-1])
        query = queries[max(len(queries) - 1 - back, 0)]
        for _ in range(sentences):
            told.append(Answer(kind=Kind.OPEN, by="model", words=query.question))
            conversation.note(Ruling(told[-1]), query)
    exchanges = conversation.history.exchanges
    assert [each.query for each in exchanges] == queries[-MOST_EXCHANGES:]
    assert conversation.told == told[-MOST_TOLD:]
    for each in exchanges:
        assert list(each.told) == [one for one in told if one.words == each.query.question][:MOST_IN_AN_EXCHANGE]
