from dataclasses import dataclass, replace

import pytest

from firstsight.languages.english.notices import CAUTIONS, REMARKS
from firstsight.meaning.barcode import Barcode, Symbol
from firstsight.meaning.events import Dropped
from firstsight.meaning.page import Label, Passage
from firstsight.meaning.queries import Subject
from firstsight.meaning.statements import Caution, Claim, ModelStatement, Opening, Quote, Remark, Statement
from firstsight.policy import Policy
from tests.modes.stage import NAMES, Stage, passage, unboxed
from tests.questions.pages import page_of

PHARMACIST, SIGNAL = CAUTIONS[Subject.MEDICINE], REMARKS[Remark.SIGNAL]


def read(*found):
    rows = [each for part in found for each in (page_of(part).rows if isinstance(part, str) else [part])]
    return Stage(pages=lambda *_: rows).said("read")


@dataclass(frozen=True)
class Advice(Statement):
    pass


@pytest.mark.parametrize("statement", [Advice(), ModelStatement(Claim("It is blue.", "blue"), margin=9)])
def test_a_statement_that_no_rule_names_is_dropped(statement):
    [step] = Policy(NAMES.catalogue).reviewed([statement])
    assert isinstance(step, Dropped)


@pytest.mark.parametrize(
    "label",
    [
        "Lemonade\n500 ml",
        "Hand soap 250ml\nUse daily. Keep away from children.",
        "Nail polish 10 ml",
        "Lager 440 ml\n2.2 units",
        "Sodium | 160mg\nCholesterol | 0mg\nIron | 8 mg",
        "Contains caffeine (32mg/100ml)",
        "Dishwasher\n40 tablets",
        "Add 2 drops of vanilla and 5 ml of oil.",
    ],
)
def test_an_amount_of_what_is_no_medicine_gets_no_pharmacist(label):
    assert PHARMACIST not in read(label)


@pytest.mark.parametrize(
    "label",
    [
        "Naproxen sodium 220 mg",
        "Sodium valproate 200 mg",
        "Age | How much\n2 to 5 years | 2.5 ml",
        "5 ml twice a day",
        "Inject 12 units before breakfast",
        "Two drops in each eye",
        "Cough syrup\n\n200 ml",
        "Insulin glargine\n\n100 units/ml",
        "Give one 5 ml spoonful",
        "Take 2 tablets",
    ],
)
def test_an_amount_of_a_medicine_gets_its_caution(label):
    assert PHARMACIST in read(label)


def test_a_volume_on_what_looks_like_a_medicine_gets_its_caution():
    assert PHARMACIST in Stage(unboxed("pill bottle"), largest=Label(passage("Zorbex 100 ml"), True)).said()


def test_a_code_s_text_is_under_the_rules_of_print():
    assert read(Barcode(Symbol.QR, "Take 2 tablets daily"))[1:] == [PHARMACIST]
    assert "WALK" not in " ".join(read(Barcode(Symbol.QR, "WALK")))


def test_a_signal_s_words_are_withheld_wherever_they_come():
    assert read("Push the button.\nWALK") == ["It says: Push the button.", SIGNAL]
    label = Label(Passage(page_of("WALK\n\nMain Street").rows), True)
    assert Stage(unboxed("box"), largest=label).said()[1:] == ["It says: Main Street.", SIGNAL]


def test_the_last_word_of_a_sentence_is_no_signal():
    assert read("After lunch we all put on our boots and went for a long\nwalk.")[1:] == ["walk."]


def test_print_is_introduced_again_after_words_of_ours():
    goes_on = Quote(passage("It is safe to cross."), Opening.NONE)
    *_, last = Policy(NAMES.catalogue).reviewed([Quote(passage("Notice")), Caution(Subject.HAZARD), goes_on])
    assert last.statement == replace(goes_on, opening=Opening.ALSO)
