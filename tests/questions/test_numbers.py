"""Judged by Piper's phonemes: the written form must sound the same as the words that a person would say."""

import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from piper.phonemize_espeak import EspeakPhonemizer

from firstsight.languages.english.numbers import spoken
from firstsight.languages.english.numbers.rules import cardinal
from firstsight.speech.text import speakable

PHONEMISER = EspeakPhonemizer()
seeded = settings(derandomize=True, max_examples=150, deadline=None)


def sounds(words):
    """Without stress and pauses, or the variants of a sound that depend on its neighbours."""
    phonemes = "".join("".join(sentence) for sentence in PHONEMISER.phonemize("en-us", speakable(words)))
    return re.sub(r"[ˈˌːʲ ,.:]", "", phonemes).replace("ɾ", "t").replace("ᵻ", "ɪ")  # noqa: RUF001


def table(rows):
    return pytest.mark.parametrize("written, said", [row.strip().split(" => ") for row in rows.strip().splitlines()])


@table("""
    Total $49.95 => Total forty-nine dollars and ninety-five cents
    Ticket £1.05 => Ticket one pound and five pence
    $0.99 => ninety-nine cents
    $1,299.00 => one thousand two hundred ninety-nine dollars
    1.234,56 € => one thousand two hundred thirty-four euros and fifty-six cents
    $4.99/lb => four dollars and ninety-nine cents per pound
    $5-$10 => five dollars to ten dollars
    $1.5m => one point five million dollars
    50p => fifty pence
    RM 204 => RM 204
""")
def test_money_is_said_in_its_units(written, said):
    assert sounds(spoken(written)) == sounds(said)


@table("""
    balance -£245.50 => balance minus two hundred forty-five pounds and fifty pence
    £-245.50 => minus two hundred forty-five pounds and fifty pence
    \u2212$3 => minus three dollars
    245.50- => minus two hundred forty-five point five zero
    (£20.00) => twenty pounds, in brackets
    Coffee - £2.50 => Coffee dash two pounds and fifty pence
    -18 °C => minus eighteen degrees Celsius
    It says: - 18°C => It says minus eighteen degrees Celsius
    -5 to -10 => minus five to minus ten
""")
def test_a_minus_is_never_lost(written, said):
    assert sounds(spoken(written)) == sounds(said)


@table("""
    or 1 1/2 tsp every 4-6 hours => or one and a half teaspoons every four to six hours
    1-1/2 cups => one and a half cups
    1½ tbsp => one and a half tablespoons
    3/4 tsp => three quarters of a teaspoon
    1/2-1 tsp => one half to one teaspoon
    11/2 tsp => eleven slash two teaspoons
    160mg/5ml => one hundred sixty milligrams per five millilitres
    5-325 mg => five dash three hundred twenty-five milligrams
    0,5 mg => zero comma five milligrams
    .5 mg => point five milligrams
    10 000 IU => ten thousand international units
    2x500mg => two times five hundred milligrams
    5.8 mmol/L => five point eight millimoles per litre
    120/80 mmHg => one hundred twenty over eighty millimetres of mercury
    2-8°C => two to eight degrees Celsius
    <2 a day => less than two a day
    Page 1/2 => Page one of two
    Seat 12H => Seat twelve H
    12 W Main => twelve W Main
""")
def test_quantities_keep_their_meaning(written, said):
    assert sounds(spoken(written)) == sounds(said)


@table("""
    Open at 8:00 => Open at eight o'clock
    8:05 pm => eight oh five P M
    Mon-Fri 9-5pm => Monday to Friday nine to five P M
    17:00-19:30 => seventeen hundred to nineteen thirty
    cook for 2:00 => cook for two zero zero
    1:30 min => one minute thirty seconds
    25/12/2018 => twenty-fifth of December twenty eighteen
    12/25/2018 => December twenty-fifth, twenty eighteen
    2027-06-18 => June eighteenth, twenty twenty-seven
    05 MAR 2018 => fifth of March twenty eighteen
    06/2027 => June twenty twenty-seven
    under 12 may take => under twelve may take
""")
def test_times_and_dates_are_said_as_such(written, said):
    assert sounds(spoken(written)) == sounds(said)


@table("""
    03/04/2025 => zero three slash zero four slash twenty twenty-five
    18/06/27 => eighteen slash zero six slash twenty-seven
    due 3/4 => due three slash four
""")
def test_a_date_whose_order_is_ambiguous_is_read_as_written(written, said):
    assert sounds(spoken(written)) == sounds(said)


@table("""
    Call 2025550143 => Call two zero two five five five zero one four three
    (202) 555-0143 => two zero two five five five zero one four three
    +44 20 7946 0958 => plus four four two zero seven nine four six zero nine five eight
    Your code is 480020 => Your code is four eight zero zero two zero
    PIN 1000 => PIN one zero zero zero
    X7K9 => X seven K nine
    *121# => star one two one hash
    https://example.com/my_page => example dot com slash my underscore page
""")
def test_codes_are_read_one_character_at_a_time(written, said):
    assert sounds(spoken(written)) == sounds(said)


@table("""
    Password: x7k9 => Password X seven K nine
    Locker b2mg => Locker B two M G
    Your code is 25kg => Your code is two five K G
    Password: 4h-3may => Password four H dash three M eigh Y
    Key: garden42 => Key garden four two
    Take5mg => Take five milligrams
    5mar2027 => fifth of March twenty twenty-seven
""")
def test_a_codes_letters_are_no_units_or_months(written, said):
    assert sounds(spoken(written)) == sounds(said)


@table("""
    Balance 12 500 € => Balance twelve thousand five hundred euros
    £1 250 300.50 => one million two hundred fifty thousand three hundred pounds and fifty pence
    Balance -7 250,75 => Balance minus seven thousand two hundred fifty comma seventy-five
    CHF 3'400 => three thousand four hundred Swiss francs
    1.250.300 € => one million two hundred fifty thousand three hundred euros
    Population 48 300 => Population forty-eight thousand three hundred
    Net weight 1 500 g => Net weight one thousand five hundred grams
    2\u202f500 IU => two thousand five hundred international units
""")
def test_thousands_are_one_number_however_they_are_grouped(written, said):
    assert sounds(spoken(written)) == sounds(said)


@pytest.mark.parametrize(
    "written, said",
    [
        ("Take 2 500 mg", "Take 2, 500 milligrams"),
        ("Contains 6 330 ml cans", "Contains 6, 330 millilitres cans"),
        ("B12 500 mcg", "B 12, 500 micrograms"),
        ("Calcium 2 500 mg", "Calcium 2 space 500 milligrams"),
        ("Call 612 345", "Call six one two, three four five"),
    ],
)
def test_a_count_and_a_size_are_never_made_one_number(written, said):
    assert spoken(written) == said


@seeded
@given(st.integers(1000, 10**9), st.sampled_from(" \u00a0\u2009\u202f,'"), st.sampled_from(["{} €", "€{}", "EUR {}"]))
def test_any_grouped_sum_keeps_its_value(euros, mark, form):
    assert spoken(form.format(f"{euros:,}".replace(",", mark))) == f"{euros} euros"


@pytest.mark.parametrize(
    "written, heard",
    [
        ("NOT FOR IV USE", "aɪvi"),  # noqa: RUF001
        ("VITAMIN A TABLETS", "neɪt"),  # noqa: RUF001
        ("GATE A CLOSED", "teɪk"),  # noqa: RUF001
        ("TAKE A TABLET", "kɐt"),
        ("AA batteries", "eɪeɪ"),  # noqa: RUF001
        ("PLEASE CALL US", "lʌs"),
        ("type II diabetes", "ptu"),
    ],
)
def test_capitals_are_letters_or_words_as_their_place_demands(written, heard):
    assert heard in sounds(spoken(written))


def test_initials_do_not_end_the_sentence():
    assert len(PHONEMISER.phonemize("en-us", spoken("For Dr. J. A. Smith today"))) == 1


def test_numbers_side_by_side_do_not_become_one():
    assert spoken("20 5") == "20, 5"


@pytest.mark.parametrize("text", ["Dog at 3 o'clock.", "A cat ahead.", "I see 2 people on your left.", "I can't tell."])
def test_a_plain_sentence_is_unchanged(text):
    assert spoken(text) == text


def test_a_tag_is_not_read_as_a_comparison():
    assert speakable(spoken("<b>5</b>")) == "5"


@seeded
@given(
    st.integers(2, 99_999), st.integers(2, 99), st.sampled_from(["-${}", "$-{}", "${}-", "\u2212${}"]), st.booleans()
)
def test_any_debt_keeps_its_sign_and_value(dollars, cents, form, grouped):
    written = form.format(f"{dollars:{',' * grouped}}.{cents:02}")
    assert spoken(f"Balance {written}") == f"Balance minus {dollars} dollars and {cents} cents"


@seeded
@given(st.text("0123456789", min_size=8, max_size=30))
def test_any_long_number_keeps_every_digit_in_order(digits):
    assert spoken(digits).replace(",", "").split() == [cardinal(int(digit)) for digit in digits]


@seeded
@given(st.dates(date(2000, 1, 1), date(2049, 12, 31)), st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y"]))
def test_a_month_is_named_rightly_or_not_at_all(day, form):
    named = re.findall(r"[A-Z]\w+", spoken(day.strftime(form)))
    certain = "Y" in form and (day.day > 12 or day.day == day.month)
    assert named == ([day.strftime("%B")] if certain else [])


@settings(seeded, max_examples=500)
@given(
    st.lists(st.sampled_from([*"0123459 .,-/:$£%°½()+#A", "mg", "am", "May", "IV", "x", "000", "٣", "²"])).map("".join)
)
def test_any_jumble_is_read_without_error(text):
    assert bool(speakable(spoken(text))) or not any(map(str.isalnum, text))
