"""A medicine is never given its sibling's name, and nothing that is kept of a label can be read."""

import base64
import json
import re
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
import zxingcpp
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from firstsight.meaning.barcode import Barcode, Symbol
from firstsight.meaning.page import Mark, Unread, Word
from firstsight.reading.reader import Reader
from firstsight.samples import PHOTO
from firstsight.teaching import store
from firstsight.teaching.lesson import Teacher, Unteachable
from firstsight.teaching.matching import Matcher
from tests.modes import stage
from tests.modes.stage import encoded
from tests.teaching.things import RECOGNISER, Eyes, label, own, page, teach

PACK = "5000157024671"
NAME = "the blue one"
KNOWN = [(NAME, "SURE")]

FONT = ImageFont.truetype(f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf", 44)
HEAD = ("Corner Pharmacy", "12 High Street", "Mr John Smith")


def lesson(*photos, barcode="", **options):
    """Each photo is its lines."""
    examples = []
    for index, lines in enumerate(photos):
        eyes = Eyes().show(*lines, barcode=barcode, likeness=1 - index / 1000)
        examples.append(Teacher(eyes, eyes).example(PHOTO))
    return Teacher(eyes, eyes).thing(NAME, examples, **options)


def names(*lines, **shown):
    return Eyes().show(*lines, **shown).names()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Co-codamol 8/500 mg", "Co-codamol 30/500 mg"),
        ("Humulin N 100 units/ml", "Humulin R 100 units/ml"),
        ("Humulin I", "Humulin L"),
        ("Bupropion SR 150 mg", "Bupropion XL 150 mg"),
        ("Metformin 500 mg", "Metformin 500 mg XL"),
        ("Risperidone .5 mg", "Risperidone 5 mg"),
        ("Take one tablet twice a day", "Take two tablets once a day"),
        ("Take 1 every 4 hours", "Take 4 every 1 hours"),
        ("Take 1/2 at night", "Take 1-2 at night"),
        ("Take 1 1/2 at night", "Take 11/2 at night"),
        ("Do take with milk", "Do not take with milk"),
        ("For A Jones", "For E Jones"),
    ],
)
def test_a_sibling_is_not_named_whichever_of_the_two_was_taught(one, other):
    for taught, sibling in ((one, other), (other, one)):
        store.add(lesson((*HEAD, taught)))
        assert (names(*HEAD, taught), names(*HEAD, sibling)) == (KNOWN, [])
        store.forget(NAME)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(["1", "4", "2.5", "mg", "XL", "not", "take"]), min_size=1), min_size=2))
def test_labels_have_one_digest_only_if_they_have_the_same_words_in_order(labels):
    kept = {label("Pharmacy", " ".join(words), medicine=True) for words in labels}
    assert len(kept) == len(set(map(tuple, labels)))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (("Sinemet", "Take one twice a day"), ("Sinemet", "Take two once a day")),
        (("Hillside Chemist", "Losec", "Mr Li"), ("Hillside Chemist", "Losec", "Mr Wu")),
        (("Eumovate", "Apply thinly 2 times a day"), ("Eumovate", "Apply thinly 4 times a day")),
        (("Lilly", "Humulin N"), ("Lilly", "Humulin R")),
        (("Boots", "Solpadol 8/500"), ("Boots", "Solpadol 30/500")),
        (("Bayer", "Claritin"), ("Bayer", "Claritin D")),
    ],
)
def test_a_label_needs_no_milligrams_to_be_told_from_its_sibling(one, other):
    store.add(lesson(one))
    assert (names(*one), names(*other)) == (KNOWN, [])


@pytest.mark.parametrize("lines", [("Finish", "40 dishwasher tablets"), ("Take away menu", "Open daily")])
def test_what_only_shares_a_word_with_a_medicine_is_none(lines):
    assert not lesson(lines).medicine


def test_a_label_is_known_in_spite_of_lost_spaces_stops_and_twin_letters():
    store.add(lesson(("Mr A. Okafor", "Losec 40 mg, 28 capsules", "Tel 0161 496 0000")))
    assert names("Mr A 0kafor?", "Losec40mg 28capsu1es", "Tel: 01614960000") == KNOWN


def test_unread_print_or_another_tick_is_another_label():
    def ticked(mark):
        shown = page(*HEAD, "Warfarin 1 mg", "Morning")
        [cell] = shown.rows[-1].cells
        row = replace(shown.rows[-1], cells=(replace(cell, words=(Word("", mark=mark), *cell.words)),))
        return replace(shown, rows=(*shown.rows[:-1], row))

    eyes = Eyes().show()
    eyes.page = lambda frame: shown
    shown, teacher = ticked(Mark.TICKED), Teacher(eyes, eyes)
    store.add(teacher.thing(NAME, [teacher.example(PHOTO)]))
    assert eyes.names() == KNOWN
    shown = replace(shown, unread=frozenset({Unread.PRINT}))
    assert eyes.names() == []
    shown = ticked(Mark.UNTICKED)
    assert eyes.names() == []


def test_a_label_that_is_partly_unread_is_not_taught():
    with pytest.raises(Unteachable, match="cut off or unreadable"):
        lesson((*HEAD, "Humulin N?"))


def test_a_siblings_photo_under_the_same_name_never_names_the_sibling():
    weak, strong = ((*HEAD, f"Warfarin {dose} mg") for dose in (1, 5))
    with pytest.raises(Unteachable, match="other words than the other photos"):
        lesson(weak, strong)
    known = store.add(lesson(strong, weak, weak))
    assert (len(known.photos), names(*weak), names(*strong)) == (2, KNOWN, [])
    with pytest.raises(Unteachable, match="other words than the medicine of that name"):
        lesson(strong, known=known)
    teach(NAME, *strong, medicine=True, likeness=0.99)
    assert (names(*weak), names(*strong)) == (KNOWN, [])


def test_a_products_barcode_does_not_name_another_patients_pack():
    image = Image.fromarray(np.asarray(zxingcpp.create_barcode(PACK, zxingcpp.BarcodeFormat.EAN13).to_image(scale=3)))
    image = image.convert("RGB")
    his, hers = ("Warfarin 1 mg", "Mr John Smith"), ("Warfarin 1 mg", "Mrs Joan Smith")
    store.add(lesson(his, barcode=PACK))
    assert (names(*his, barcode=PACK, image=image), names(*hers, barcode=PACK, image=image)) == (KNOWN, [])
    assert names(*his, barcode="5000157024886") == []
    assert Eyes().taught.name_of(Barcode(Symbol.PRODUCT, PACK)) == ""


def test_one_of_many_medicines_from_one_pharmacy_is_known():
    for number in range(12):
        teach(f"box {number}", *HEAD, f"Warfarin {number} mg", medicine=True, likeness=1 - number / 1000)
    assert names(*HEAD, "Warfarin 11 mg") == [("box 11", "SURE")]


@pytest.mark.parametrize("lines", [("Warfarin 1 mg", "for thrombosis"), ("Private",)], ids=["medicine", "envelope"])
def test_no_word_of_a_label_is_readable_in_the_file_and_no_two_lessons_share_a_digest(lines):
    lines = ("Margaret Okafor", "Quayside Cottage", *lines)
    store.add(first := lesson(lines))
    text = store.path().read_text()
    decoded = b" ".join(base64.urlsafe_b64decode(each) for each in re.findall(r'"((?:[\w-]{4})+[\w=-]{4})"', text))
    for word in re.findall(r"[a-z]{5,}", " ".join(lines).lower()):
        assert word not in text.lower() and word.encode() not in decoded.lower()
    assert names(*lines) == KNOWN and first.photos[0].label.verbatim != lesson(lines).photos[0].label.verbatim


def test_a_medicine_of_version_1_is_listed_but_never_named_and_other_things_are_still_known(home):
    def thing(name, words, medicine=False, barcode=""):
        [photo] = own(name).model_dump(mode="json")["photos"]
        photo["label"] = {"main": words.split(), "guessed": [], "rest": [], "amounts": [], "barcode": barcode}
        return {"name": name, "kind": "carton", "medicine": medicine, "recogniser": RECOGNISER, "photos": [photo]}

    home.mkdir()
    things = [
        thing("insulin", "lilly humulin", medicine=True, barcode=PACK),
        thing(NAME, "corner pharmacy losec"),
        thing("my juice", "sunny apple juice"),
    ]
    store.path().write_text(json.dumps({"version": 1, "things": things}))
    assert names("Lilly", "Humulin R") == names("Corner Pharmacy", "Losec 40") == []
    assert names("SUNNY", "Apple juice") == [("my juice", "SURE")]
    assert [(each.outdated, each.barcodes) for each in store.load()] == [(True, set()), (True, set()), (False, set())]
    assert not re.search("humulin|losec|sunny", store.path().read_text())


def drawn(drug, hidden_by="", turn_deg=0):
    """What hides a word hides the last of `drug`."""
    image = Image.new("RGB", (900, 420), "#f4eedc")
    pen = ImageDraw.Draw(image)
    for index, line in enumerate(("Mr John Smith", drug, "Take one daily")):
        pen.text((120, 110 + 70 * index), line, "black", FONT)
    left = 120 + round(FONT.getlength(drug[: drug.rindex(" ") + 1]))
    word = (left - 3, 180, left + 64, 234)
    if hidden_by == "thumb":
        pen.rounded_rectangle((*word[:2], 900, word[3]), 25, "#d9a183")
    elif hidden_by == "smear":
        image.paste(image.crop(word).filter(ImageFilter.GaussianBlur(14)), word[:2])
    elif hidden_by == "edge":
        image = image.crop((0, 0, left, 420))
    return encoded(image.rotate(turn_deg, Image.Resampling.BICUBIC, fillcolor="grey").filter(ImageFilter.BLUR))


@pytest.fixture(scope="module")
def knows():
    teacher = Teacher(eyes := Eyes().show(), Reader())
    taught = teacher.thing(NAME, [teacher.example(drawn("Metformin 500 mg"))])
    matcher = Matcher([taught], eyes.catalogue, stage.RECOGNISER.likenesses)
    return lambda photo: bool(matcher.best(teacher.example(photo).look))


@pytest.mark.parametrize("hidden_by", ["thumb", "smear", "edge"])
def test_a_sibling_whose_added_word_is_hidden_is_not_named(knows, hidden_by):
    assert not knows(drawn("Metformin 500 mg XL", hidden_by))


def test_a_label_that_is_photographed_again_aslant_is_known(knows):
    assert knows(drawn("Metformin 500 mg", turn_deg=5))


def test_a_smeared_line_is_noticed_beyond_a_coloured_band():
    def banded(smeared, turn_deg):
        image = Image.new("RGB", (900, 480), "#f4eedc")
        pen = ImageDraw.Draw(image)
        pen.rectangle((0, 240, 900, 305), "#1d5c46")
        for index, line in enumerate(
            ["Mr John Smith", "Warfarin 1 mg", "Corner Pharmacy", *["Mondays only"] * smeared]
        ):
            pen.text((120, 108 + 70 * index), line, "white" if index == 2 else "black", FONT)
        image.paste(image.crop((100, 315, 500, 385)).filter(ImageFilter.GaussianBlur(12)), (100, 315))
        return teacher.example(encoded(image.rotate(turn_deg, Image.Resampling.BICUBIC, fillcolor="grey")))

    teacher = Teacher(eyes := Eyes().show(), Reader())
    matcher = Matcher([teacher.thing(NAME, [banded(False, 0)])], eyes.catalogue, stage.RECOGNISER.likenesses)
    assert matcher.best(banded(False, 3).look) and not matcher.best(banded(True, 3).look)
