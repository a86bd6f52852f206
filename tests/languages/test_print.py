"""Print keeps its own language, whoever listens."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight import languages
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.page import Cell, Page, Passage, Row, Script, Word
from firstsight.meaning.queries import Fact, Target
from firstsight.meaning.scene import Box
from firstsight.meaning.statements import Quote
from firstsight.reading.scripts import by_letters
from tests.modes.stage import passage

PRINT = languages.of_print()


def page(*lines):
    rows = (Row((Cell(tuple(map(Word, text.split())), Box(0, 40 * n, 400, 20)),), n) for n, text in enumerate(lines))
    return Page(tuple(PRINT.in_languages(rows)))


def runs(quoted, listener):
    [sentence] = languages.load(listener).sentences(Quote(quoted), built_in(), PRINT)
    return [tuple(each) for each in sentence.runs] or sentence.spoken


@pytest.mark.parametrize(
    ("printed", "said"),
    [
        ("1.250,00", "mil doscientos cincuenta"),
        ("1,250.50", "mil doscientos cincuenta punto cincuenta"),
        ("12,05 €", "doce euros con cinco"),
        ("1 €", "un euro"),
        ("$21.50", "veintiuno con cincuenta"),
        ("-3,20 EUR", "menos tres euros con veinte"),
        ("1.000 mg", "mil miligramos"),
        ("0.125 mg", "cero punto uno dos cinco miligramos"),
        ("1.250 kg", "uno punto dos cinco cero kilos"),
        ("0,5 ml", "cero coma cinco mililitros"),
        ("21 gotas", "veintiuna gotas"),
        ("1 botella", "una botella"),
        ("1/2 comprimido", "medio comprimido"),
        ("1 ½ cucharadas", "una cucharada y media"),
        ("2-3 veces", "dos a tres veces"),
        ("5 mg/ml", "cinco miligramos por mililitro"),
        ("<2 años", "menos de dos años"),
        ("03/04", "tres de abril"),
        ("03/04/2027", "tres de abril de dos mil veintisiete"),
        ("2027-04-03", "tres de abril de dos mil veintisiete"),
        ("04/2028", "abril de dos mil veintiocho"),
        ("03/27", "cero tres barra veintisiete"),
        ("21:05", "veintiuna cero cinco"),
        ("912 345 678", "nueve uno dos, tres cuatro cinco, seis siete ocho"),
        ("20 5", "veinte, cinco"),
        ("SIN GLUTEN 100%", "sin gluten cien por ciento"),
    ],
)
def test_spanish_print_is_read_by_its_conventions(printed, said):
    assert PRINT.spoken_in("es", printed) == said


@given(st.text("0123456789.,:/- €$%½mgl", max_size=30))
def test_no_digit_is_left_to_the_voice(text):
    assert not any(map(str.isdecimal, PRINT.spoken_in("es", text)))


def test_each_listener_hears_print_in_its_own_language():
    spanish = Passage(page("Gracias por su compra", "Total 1.250,00").rows[1:])
    english = Passage(page("Thank you for your order", "Total 1,250.00").rows[1:])
    assert runs(spanish, "en") == [("en", "It says:"), ("es", "Total mil doscientos cincuenta.")]
    assert runs(english, "es") == [("es", "Dice:"), ("en", PRINT.spoken("Total 1,250.00."))]
    assert runs(english, "en") == PRINT.spoken("It says: Total 1,250.00.")


def test_print_that_shows_no_language_is_read_by_no_convention():
    assert runs(passage("03/04 1.250"), "es") == [
        ("es", "Dice: cero tres barra cero cuatro, uno punto dos cinco cero.")
    ]


@pytest.mark.parametrize("text", ["Salsa Verde 4.99", "SALE", "San Diego, CA", "Musée du Louvre", "Pan of the day"])
def test_a_borrowed_word_does_not_make_print_spanish(text):
    assert PRINT.language_of(text) != "es"


@pytest.mark.parametrize(
    ("fact", "words", "quoted"),
    [
        (Fact.EXPIRY, (), ["Consumir preferentemente antes del 03/04/27."]),
        (Fact.INGREDIENTS, ("nuts",), ["Puede contener frutos secos."]),
        (Fact.QUANTITY, (), ["Peso neto 250 g."]),
    ],
)
def test_a_fact_is_found_in_spanish_print_and_quoted_as_it_stands(fact, words, quoted):
    label = page("Puede contener frutos secos.", "Peso neto 250 g.", "Consumir preferentemente antes del 03/04/27.")
    lines = PRINT.look_up(label, fact, list(map(Target, words)))
    assert lines.exact and [each.text for each in lines.passages] == quoted


def test_spanish_doses_negations_and_signals_get_their_care():
    assert PRINT.signs_in("Tomar 2 comprimidos al día").dose_of_medicine
    assert PRINT.misreadings.critical("SIN") and not PRINT.flow.may_pause_after("sin")
    assert PRINT.is_signal("NO PASE")


def test_a_script_is_named_by_its_letters():
    assert [by_letters(each) for each in ("Привет", "出口です", "5 μg", "café")] == [
        Script.CYRILLIC,
        Script.CHINESE,
        None,
        None,
    ]
