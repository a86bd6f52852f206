"""What is said in Spanish: all of it, with no English, and in agreement."""

import re
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstsight import languages
from firstsight.dialogue.menu import PRESSES, Entry
from firstsight.languages.english import messages
from firstsight.meaning import statements
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.clothes import Colour, Garment, Pattern
from firstsight.meaning.messages import PAGE_LABELS, PHONE_FAULTS, Objection, RecordingFault, Say, Trouble
from firstsight.meaning.money import Banknote, Grounds, Money
from firstsight.meaning.queries import Target
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Amount, Claim, Detail, Naming, NotSeen, Place, Quote, Sighting
from firstsight.policy import tables
from firstsight_firmware.sounds import CLIPS
from tests.languages.statements import STATEMENTS
from tests.modes.stage import ENGLISH, Stage, passage, thing, unboxed

SPANISH, SURE = languages.load("es"), Support.SURE
COMMON = "the is are it of and or in on to your you can see there with that possibly left right ahead says try"
# Names of commands, and what both languages spell alike.
SHARED = (
    "a no me total firstsight teach flash doctor wear pair phone languages wifi qr fax javascript jpeg gigabyte zzq"
)


def spoken(statement, language=SPANISH):
    [sentence] = language.sentences(statement, built_in(), languages.of_print())
    return sentence


def words(text):
    return set(re.findall(r"[^\W\d_]+", text.lower()))


def assert_spanish(sentence, english):
    assert [each.language for each in sentence.runs] == ["es"], sentence
    assert not words(sentence.text) & set(COMMON.split()), sentence
    assert not re.search(r"[{}\ufdd0-\ufdd3]|\?\?\?|  |\bde el\b|\ba el\b", sentence.text), sentence
    names = " ".join(SPANISH.names(built_in()).name(each.id) for each in built_in())
    assert {each for each in words(sentence.text) & words(english) if len(each) > 3} <= words(
        f"{SHARED} {names} megabytes euro euros describe color colores control"
    ) | {f"{each}s" for each in words(names)}, sentence


def test_every_statement_that_the_policy_can_pass_is_tried():
    # These become a Naming, or are the model's own English, which a Spanish listener is never given.
    unworded = {statements.Headline, statements.Further, Sighting, statements.Guess}
    assert set(tables.STATEMENTS) - unworded | {Naming} == set(STATEMENTS)


@pytest.mark.parametrize("kind", STATEMENTS, ids=lambda kind: kind.__name__)
@settings(max_examples=60)
@given(data=st.data())
def test_each_statement_is_worded_in_both_languages(kind, data):
    statement = data.draw(STATEMENTS[kind])
    english, spanish = spoken(statement, ENGLISH), spoken(statement)
    assert_spanish(spanish, "" if kind is statements.Description else english.text)
    same = ("kind", "source", "about", "hedged", "refused", "runs_on")
    assert [getattr(spanish, each) for each in same] == [getattr(english, each) for each in same]
    if re.search(r"(?i)possibly|probably|\bmay be\b|maybe", english.text):
        assert re.search(r"(?i)posiblemente|probablemente|podría|puede que|parece", spanish.text)


def every_message():
    names, both = ["zzq"], [True, False]
    values = {
        Say.GIVEN_UP: [
            {"strain": s, "mode": m} for s in ("heat", "memory") for m in ("describe", "more", "find", "ask")
        ],
        **{say: [{"entry": each} for each in get_args(Entry)] for say in (Say.ENTRY, Say.OFFERED)},
        Say.MODE_CHOSEN: [{"entry": each} for each in PRESSES],
        Say.VOLUME: [{"level": each} for each in (10, 50, 100)],
        Say.RATE: [{"rate_wpm": each} for each in (80, 200, 400)],
        Say.PHONE_FAULT: [{"fault": each} for each in PHONE_FAULTS],
        Say.PAGE: [{"label": each} for each in PAGE_LABELS],
        Say.CLIP: [{"name": name, "words": text} for name, text in CLIPS.items()],
        Say.STATUS: [{"troubles": t, "recording": r} for t in ((), get_args(Trouble)) for r in ("on", "paused", "off")],
        Say.SHUT_DOWN_ASKED: [{"others": each} for each in range(3)],
        **{say: [{"words": "zzq"}] for say in (Say.HEARD, Say.NEEDS_A_WEARABLE, Say.ASKED)},
        Say.REMEMBERED: [{"name": "zzq", "photos": each} for each in (1, 2, 3)],
        **{say: [{"objection": each} for each in Objection] for say in (Say.UNTEACHABLE, Say.OBJECTION)},
        Say.FORGOTTEN: [{"name": each} for each in names],
        Say.NOT_THEIRS: [{"name": "zzq", "everyones": each} for each in both],
        Say.UNDONE: [{"name": "zzq", "known_before": b, "known_after": a} for b in both for a in both],
        Say.RECORDING: [{"frames": f, "text": t} for f in both for t in both],
        Say.RECORDING_STOPPED: [{"fault": each} for each in (None, *RecordingFault)],
    }
    return [say(**each) for say in Say for each in values.get(say, [{}])]


def test_every_message_is_worded():
    for message in every_message():
        assert_spanish(languages.notice(SPANISH, message), messages.words(message))


def sighted(name, count=1, amount=Amount.ONE):
    return Sighting(name, (unboxed(name),) * count, amount=amount)


def ahead(*sightings, **more):
    return Naming(sightings, Place(("ahead",)), **more)


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        (ahead(sighted("cup"), sighted("printer")), "Taza e impresora delante."),
        (ahead(sighted("eagle"), support=Support.POSSIBLE), "Posiblemente un águila delante."),
        (ahead(sighted("scissors"), support=Support.POSSIBLE), "Posiblemente unas tijeras delante."),
        (ahead(sighted("milk"), support=Support.POSSIBLE), "Posiblemente leche delante."),
        (ahead(sighted("chair", 1, Amount.EXACTLY)), "Una silla delante."),
        (
            ahead(sighted("chair", 5, Amount.SEVERAL), sighted("dog", 5, Amount.SEVERAL)),
            "Varias sillas y varios perros delante.",
        ),
        (Naming((sighted("dog"),), Place(hours=(1,))), "Perro a la una."),
        (NotSeen(Target("keys", ("key",), plural=True, own=True)), "No veo tus llaves."),
        (NotSeen(Target("door", ("door",))), "No veo ninguna puerta."),
        (Detail(Claim("", "", colours=("black", "blue")), of=sighted("cow", 2)), "Las vacas son negras y azules."),
        (Detail(Claim("", "", colours=("white",)), of=sighted("eagle")), "El águila es blanca."),
        (Money((Banknote(Grounds.AGREED, 200, "INR"),)), "Doscientas rupias."),
        (Money((Banknote(Grounds.AGREED, 1, "USD"),)), "Un dólar."),
        (
            Garment(
                kind="shirt",
                kind_support=SURE,
                colours=(Colour("red", SURE),),
                pattern=Pattern.PLAIN,
                pattern_support=SURE,
            ),
            "Una camisa roja lisa.",
        ),
    ],
)
def test_gender_number_and_articles_agree(statement, text):
    assert spoken(statement).text == text


def test_print_is_text_whatever_it_holds():
    hostile = "{ $name } de el \ufdd0en\ufdd1x\ufdd2 " + "largo " * 600
    assert spoken(Quote(passage(hostile))).text == f"Dice: {{ $name }} de el enx {'largo ' * 599}largo."


def test_the_model_s_own_words_are_not_said():
    def detail(reply):
        stage = Stage(thing("dog"), reply=reply, margin=9.0)
        return [each.text for each in stage.sentences(language="es") if each.source == "model"]

    assert detail(" asleep on a rug.") == []
    assert Stage(thing("dog")).said(language="es", detail=False) == ["Perro delante."]
