"""Short answers, with the real quick models, OCR and judges. Most script the language model."""

from threading import Event

import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from firstsight import pipeline as path
from firstsight.bundle.thresholds import ModelTrust
from firstsight.languages.english.notices import CAUTIONS
from firstsight.meaning.events import Request, Sentence
from firstsight.meaning.queries import Subject
from firstsight.model import Completion, Handle
from firstsight.model.prompts import YES_NO
from firstsight.pipeline import Pipeline
from firstsight.samples import PHOTOS
from firstsight.vision.frame import decode
from tests.modes.stage import Stage, encoded, thing, unboxed

COFFEE, CAT = PHOTOS


class Scripted:
    """It is certain of its one reply."""

    reply, margin, looks = "", 0.0, 0

    def look(self, glance, cancel):
        self.looks += 1
        return Handle(None)

    def complete(self, asked, cancel):
        return [Completion(f" {self.reply}.", True, ((0, 0.97), (1, 0.97))) for _ in asked]

    def score(self, asked, texts, cancel):
        if tuple(texts) == YES_NO:
            return [[self.margin, 0] for _ in asked]
        if asked[0][1].opener:  # whether a word takes a capital
            return [[0, -5] if self.reply in ("Elvis", "Purina") else [-5, 0]]
        return [[-0.1 if each.strip().lower() in self.reply.lower() else -5 for each in texts] for _ in asked]

    def forget(self): ...

    def close(self): ...


@pytest.fixture(scope="module")
def scripted(bundle):
    with Pipeline(bundle, model=Scripted()) as pipeline:
        yield pipeline


@pytest.fixture
def ask(scripted, bundle):
    def ask(image, question, reply="", margin=0.0, trust=None):
        vars(scripted.model).update(reply=reply, margin=margin, trust=trust or bundle.manifest.language.trust("int8"))
        return sentences(scripted, image, question)

    return ask


def sentences(pipeline, image, question):
    context = pipeline.context(Request(image, "ask", question), Event())
    steps = list(path.sentences(context, path.steps(context)))
    assert steps[-1].status == "ok"
    return [each for each in steps if isinstance(each, Sentence)]


def texts(said):
    return [each.text for each in said]


def bottle(*rows):
    """Each row is its words and their size."""
    image = decode(COFFEE).image.resize((900, 1200)).filter(ImageFilter.GaussianBlur(30))
    pen, y = ImageDraw.Draw(image), 400
    pen.rounded_rectangle((370, 60, 530, 260), 20, "#202020")
    pen.rounded_rectangle((170, 220, 730, 1150), 110, "#2a6fb0")
    pen.rectangle((170, 370, 730, 1020), "#f4f1e8")
    for text, size_px in rows:
        pen.text((450, y), text, "#14234b", ImageFont.load_default(size_px), anchor="ma", stroke_width=1)
        y += size_px * 1.5
    return encoded(image)


SHAMPOO = bottle(("Norvella", 90), ("SHAMPOO", 84), ("Coconut", 60), ("An exclusive blend", 36), ("12 FL OZ", 32))
BEANS = bottle(("Fairbrook", 84), ("Light Red", 70), ("Kidney Beans", 70), ("Great taste", 36), ("NET WT 15 OZ", 32))
BACK = bottle(("Nutrition Facts", 56), ("Calories 110", 40), ("Sodium 300mg", 40), ("Store in a cool place", 40))


@pytest.mark.parametrize("question", ["Is this shampoo or conditioner?", "conditioner or shampoo"])
def test_print_overrules_the_model_s_choice(ask, question):
    [said] = ask(SHAMPOO, question, "Conditioner")
    assert said.text.lower() in ("shampoo.", "possibly shampoo.")


def test_a_product_is_named_by_its_brand_kind_and_flavour_as_ocr_spells_them(ask):
    [said] = texts(ask(BEANS, "What is this?", "Kidny beens"))
    assert said.removeprefix("It says: ") == "Fairbrook Light Red Kidney Beans."


@pytest.mark.parametrize(
    ("question", "reply", "first"),
    [("What scent is this?", "Coconut", "Coconut"), ("What brand is this?", "Norvela", "Norvella")],
)
def test_the_part_that_was_asked_for_comes_first(ask, question, reply, first):
    said = texts(ask(SHAMPOO, question, reply))
    assert first in said[0] and len(said[0].removeprefix("It says: ").split()) <= 2
    assert "exclusive" not in " ".join(said) and " ".join(said).count(first) == 1


@pytest.mark.parametrize(
    ("question", "reply"), [("What flavour is this?", "Vanilla"), ("What brand is this?", "Purina")]
)
def test_what_is_not_in_view_is_not_invented_and_gets_a_remedy(ask, question, reply):
    said = " ".join(texts(ask(BACK, question, reply)))
    assert reply.lower() not in said.lower()
    assert "I can't tell" in said and "round" in said


def test_a_negation_stays_with_its_word(ask):
    said = " ".join(texts(ask(bottle(("Lemonade", 84), ("NO ADDED", 40), ("SUGAR", 84)), "What is this?", "Sugar")))
    assert "no added sugar" in said.lower().replace(",", "")


def test_a_medicine_is_quoted_with_its_strength_and_its_caution(ask):
    said = ask(bottle(("Ibuprofen", 90), ("200 mg", 36), ("24 tablets", 32)), "What is this?", "Ibuprofen")
    assert any(each.text.startswith(("It says", "The largest")) and "200 mg" in each.text for each in said)
    assert CAUTIONS[Subject.MEDICINE] in texts(said)


def test_what_the_quick_models_are_sure_of_needs_no_language_model(ask, scripted):
    before = scripted.model.looks
    assert texts(ask(CAT, "What animal is this?", "Dog")) == ["Cat ahead."]
    assert scripted.model.looks == before


def test_a_name_that_no_other_witness_bears_out_is_not_said(ask):
    assert "phone" not in " ".join(texts(ask(COFFEE, "What kind of drink is this?", "Phone"))).lower()


@pytest.mark.parametrize(
    "reply", ["Elvis", "Elvis Presley", "It is safe to cross", "100 mg", "On the left", "Going up the stairs"]
)
def test_the_model_gives_no_name_advice_number_or_direction(ask, reply):
    for trust in (None, ModelTrust()):
        [said] = ask(CAT, "What is the cat looking at?", reply, trust=trust)
        assert said.text.startswith("I can't tell. Try")


def test_with_no_measured_trust_every_answer_is_hedged(ask):
    said = [
        ask(CAT, "What is the cat doing?", "Sitting", trust=ModelTrust())[0],
        ask(CAT, "Is the cat awake?", margin=9, trust=ModelTrust())[0],
        ask(CAT, "What colour is the cat?", "Brown and white", trust=ModelTrust())[0],
    ]
    assert texts(said) == ["Possibly sitting.", "Probably.", "Possibly brown and white."]
    assert all(each.hedged for each in said)


def test_with_no_measured_trust_the_label_and_then_the_model_choose(ask):
    def first(*arguments, **script):
        return ask(*arguments, **script, trust=ModelTrust())[0].text

    assert first(CAT, "Is this a dog or a cat?", "Cat") == "Possibly cat."
    assert first(SHAMPOO, "Is this conditioner or shampoo?", "Conditioner") == "Possibly shampoo."
    assert first(SHAMPOO, "Is this conditioner?", margin=5) == "Probably not."


def test_a_choice_that_may_be_dangerous_is_never_put_to_the_model(ask, scripted):
    before = scripted.model.looks
    said = " ".join(texts(ask(COFFEE, "Is this lemonade or white spirit?", "Lemonade")))
    assert "lemonade." not in said.lower() and scripted.model.looks == before


def test_a_no_is_followed_by_what_it_is(ask):
    no, name = ask(CAT, "Is this a dog?", margin=-5)
    assert no.text in ("No.", "Probably not.") and name.text == "Cat ahead."


def test_the_model_s_yes_does_not_outweigh_the_label(ask):
    said = texts(ask(SHAMPOO, "Is this conditioner?", margin=2))
    assert said[0] not in ("Yes.", "Probably.") and "SHAMPOO" in " ".join(said)


@pytest.mark.parametrize("question", ["Is the cup clean?", "Is the cup inside out?"])
def test_a_yes_to_opposites_or_about_how_a_thing_lies_is_no_answer(ask, question):
    assert texts(ask(COFFEE, question, margin=6))[0].startswith("I can't tell.")


def test_a_vehicle_in_view_does_not_keep_the_place_from_being_told(understanding):
    stage = Stage(thing("bus"), unboxed("street", "setting"), reply=" Unknown.", understanding=understanding)
    assert stage.said("ask", "Where am I?") == ["This looks like a street."]


def test_one_thing_is_counted_aloud():
    assert Stage(thing("dog")).said("ask", "How many dogs are there?") == ["One dog ahead."]


def test_what_is_not_there_has_no_colour(ask):
    said = texts(ask(CAT, "What colour is the umbrella?", "Red"))
    assert said[0] == "I don't see an umbrella." and "red" not in " ".join(said).lower()


def test_a_colour_that_the_pixels_lack_is_not_said(ask):
    assert "green" not in " ".join(texts(ask(COFFEE, "What colour is the cup?", "Green"))).lower()


def test_a_poor_picture_gets_the_remedy_for_its_flaw(scripted, ask):
    dark = encoded(Image.eval(decode(COFFEE).image.filter(ImageFilter.GaussianBlur(4)), lambda level: level // 6))
    assert texts(ask(dark, "What flavour is this?", "Vanilla"))[-1].endswith("Try again in more light.")


def test_a_black_thing_in_good_light_is_not_called_dark(ask):
    image = decode(COFFEE).image
    image.paste("#101010", (0, 0, image.width * 3 // 4, image.height))
    assert "light" not in texts(ask(encoded(image), "What flavour is this?", "Vanilla"))[-1]


# With the real language model


@pytest.mark.parametrize(
    ("image", "question", "word"),
    [
        (SHAMPOO, "Is this shampoo or conditioner?", "shampoo"),
        (BEANS, "What kind of beans are these?", "red"),
        (CAT, "What is this a picture of?", "cat"),
        (COFFEE, "Is this coffee or beer?", "coffee"),
    ],
    ids=range(4),
)
def test_the_answer_is_short_and_first(pipeline, image, question, word):
    first = sentences(pipeline, image, question)[0].text.lower()
    assert word in first and len(first.split()) <= 6
