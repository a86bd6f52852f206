import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstsight import modes
from firstsight.languages.english import headline
from firstsight.languages.english.notices import CAUTIONS, REFUSALS, REMARKS
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.events import Stream
from firstsight.meaning.page import Label
from firstsight.meaning.queries import Intent, Query, Subject, Target
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Caution, Opening, Quote, Refusal, Remark
from firstsight.policy import Policy
from tests.modes.stage import NAMES, Stage, id_of, passage, thing, unboxed

CATALOGUE = NAMES.catalogue
UNKNOWN = "zamboni"
RESTRICTED = [entry.id for entry in CATALOGUE if CATALOGUE.has(entry.id, Trait.VEHICLE, Trait.SIGNAL)] + [UNKNOWN]
BARE = (
    " ".join(headline.directions()) + " possibly a an about two three several picture of screen showing i don't see any"
)
BARE_WORDS = set(re.findall(r"[\w']+", BARE + " but could miss that one there there's are also may be"))

ids = st.sampled_from(RESTRICTED) | st.sampled_from([UNKNOWN, "dog", "person", "cup"])
names = ids.map(NAMES.name)
marks = {"support": st.sampled_from(Support), "held": st.booleans(), "shown_in": st.sampled_from([None, "picture"])}
things = st.builds(thing, st.just("car"), st.integers(0, 500), w=st.integers(20, 140), name=names, **marks)
things |= st.builds(unboxed, names, **marks)
targets = ids.map(lambda each: Target(NAMES.name(each), (each,) * (each in CATALOGUE)))
queries = st.builds(
    Query,
    st.sampled_from([each for each in Intent if each not in modes.OF_PRINT]),
    st.lists(targets, max_size=2).map(tuple),
    pointing=st.booleans(),
    question=st.just("is it so"),
)
replies = st.builds(
    " {} {}.".format, names, st.sampled_from(["is stopped", "is red", "is turning", "has its door open"])
)
replies |= names.filter(lambda name: name != UNKNOWN).map(" beside a red {}.".format) | st.just(" red.")


def words_of(thing):
    return set(re.findall(r"[\w']+", f"{NAMES.name(thing)} {NAMES.plural(thing)}".lower()))


@settings(max_examples=400)
@given(st.lists(things, max_size=4), queries, replies, st.booleans())
def test_a_vehicle_a_signal_or_an_unknown_thing_gets_only_a_name_and_a_direction(scene, query, reply, streaming):
    # The model chooses its own subject only in an open answer. Elsewhere an unknown word is no thing in the scene.
    stage = Stage(*scene, reply=lambda prompt: "" if prompt.opener and UNKNOWN in reply else reply, margin=9)
    stream = Stream() if streaming else None
    sentences = [each for _ in range(1 + streaming) for each in stage.sentences(query, stream=stream)]
    assert stage.done.status == "ok"
    asked = [id_of(target.words) for target in query.targets]
    allowed = BARE_WORDS.union(*(words_of(each.id) for each in scene), *map(words_of, asked))
    asked_of_one = any(each in RESTRICTED for each in asked)
    for sentence in (each for each in sentences if each.kind != "notice"):
        mentioned = [mention.id for mention in NAMES.mentions(sentence.text)] + [UNKNOWN] * (UNKNOWN in sentence.text)
        if set(RESTRICTED).intersection([*mentioned, *(each.id for each in sentence.about)]):
            assert set(re.findall(r"[\w']+", sentence.text.lower())) <= allowed, sentence.text
        bare_answer = (sentence.kind, sentence.source) == ("headline", "model") and not sentence.about
        assert not (asked_of_one and bare_answer), sentence.text


def test_the_model_may_not_tell_the_state_of_a_vehicle_that_has_no_class():
    for reply in (" rickshaw is stopped.", " rickshaw is red.", " zamboni is red."):
        [said] = Stage(reply=reply).said(Query(Intent.OPEN, question="what is happening"))
        assert said.startswith("I can't tell.")


def test_a_refusal_carries_its_subject_and_ends_a_stream():
    stage = Stage(thing("car"))
    [refusal] = stage.sentences(Query(Intent.FIND, subject=Subject.GOING), stream=Stream())
    assert (refusal.text, refusal.refused, stage.done.ends_stream) == (REFUSALS[Subject.GOING], "going", True)


def test_it_may_be_a_signal():
    said = Stage(thing("dog"), thing("traffic light", 10)).said(Query(Intent.COLOUR, pointing=True))
    assert said == [REFUSALS[Subject.SIGNAL]]


@pytest.mark.parametrize("subject", Subject)
def test_print_answers_what_would_be_refused_but_for_going_and_signals(subject):
    admitted = Policy(CATALOGUE).admit(Query(Intent.READ, subject=subject))
    assert isinstance(admitted, Refusal) == (subject in (Subject.GOING, Subject.SIGNAL))


def test_a_dose_gets_one_caution_after_its_whole_block():
    quotes = [
        Quote(passage("Take 5 ml")),
        Quote(passage("or 10 ml"), Opening.NONE),
        Quote(passage("2 mg"), Opening.ALSO),
    ]
    said = [ruling.statement for ruling in Policy(CATALOGUE).reviewed(quotes)]
    assert said == [*quotes[:2], Caution(Subject.MEDICINE), quotes[2]]


@pytest.mark.parametrize(
    ("words", "said"),
    [("WALK", [REMARKS[Remark.SIGNAL]]), ("Aspirin 75 mg", ["It says: Aspirin 75 mg.", CAUTIONS[Subject.MEDICINE]])],
)
def test_a_label_in_a_description_follows_the_rules_of_print(words, said):
    assert Stage(unboxed("box"), largest=Label(passage(words), True)).said()[1:] == said


def test_an_answer_from_an_old_picture_begins_with_earlier():
    stage = Stage(thing("dog"), thing("cat", 10))
    assert stage.said(age_s=31, detail=False) == ["Earlier.", *stage.said(age_s=29, detail=False)]
