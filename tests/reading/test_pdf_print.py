"""What is said of a PDF is what a sighted person would see on its page."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight.languages.english import flow, printed
from firstsight.meaning.page import Cell, Row, Word
from firstsight.meaning.scene import Box
from firstsight.reading.passages import passages
from tests.reading.pdfs import SCANNED, mapping, pdf, raised, scan, stream, text

OWED = text("You owe $75.00")
FALSE = text("This debt is cancelled", y=150)


@pytest.fixture
def heard(stage, file):
    return lambda content: " ".join(each.spoken for each in stage.sentences("read", image=file(content)))


@pytest.fixture
def said(stage, file):
    return lambda content: [each.text for each in stage.sentences("read", image=file(content)) if each.source == "ocr"]


HIDDEN = {
    "white": f"1 g {FALSE} 0 g {OWED}",
    "all but white": f"0.98 g {FALSE} 0 g {OWED}",
    "turned off": f"q 3 Tr {FALSE} Q {OWED}",
    "transparent": f"q /Clear gs {FALSE} Q {OWED}",
    "covered": f"{FALSE} 1 g 30 140 300 30 re f 0 g {OWED}",
    "blacked out": f"{FALSE} 30 140 300 30 re f {OWED}",
    "as its ground": f"0 0 1 rg 30 140 300 30 re f {FALSE} 0 g {OWED}",
    "clipped": f"q 0 0 9 9 re W n {FALSE} Q {OWED}",
    "off the page": text("Pay nothing", y=320) + text("Pay nothing", x=-200) + OWED,
    "too small": text("Pay nothing", y=150, size=0.4) + OWED,
    "written over": f"{text('You owe $98.00')} 1 g 30 190 300 30 re f 0 g {OWED}",
    "one figure written over": f"{text('You owe $95.00')} 1 g 115.6 196 8.9 18 re f 0 g {text('7', x=115.6)}",
    "white under black": f"1 g {text('You owe $11.00')} 0 g {OWED}",
    "a white word in the line": "BT /F 16 Tf 40 200 Td (You owe $75.00) Tj 1 g ( no longer) Tj ET",
    "a shadow": f"0.7 g {text('You owe $75.00', 40.6, 199.4)} 0 g {OWED}",
}


@pytest.mark.parametrize("content", HIDDEN.values(), ids=HIDDEN)
def test_text_that_cannot_be_seen_is_not_spoken(said, content):
    assert said(pdf(content)) == ["It says: You owe $75.00."]


def test_hidden_text_within_a_form_object_is_not_spoken(said):
    inner = stream(HIDDEN["written over"], "/Subtype/Form/BBox[0 0 400 300]/Resources<</Font<</F 3 0 R>>>>")
    assert said(pdf("/I Do", extra=inner)) == ["It says: You owe $75.00."]


def test_pale_text_and_white_on_black_are_spoken(said):
    content = f"0.8 g {OWED} 0 g 30 90 300 30 re f 1 g {text('Final notice', y=100)}"
    assert said(pdf(content)) == ["It says: You owe $75.00.", "It also says: Final notice."]


def test_a_watermark_hides_nothing(said):
    across = "0.85 g BT /F 70 Tf .8 .6 -.6 .8 70 110 Tm (DRAFT) Tj ET"
    assert said(pdf(text("Pay $30 by Friday at the desk") + across))[0] == "It says: Pay $30 by Friday at the desk."


def test_a_number_that_is_cut_in_half_is_not_taken_for_another(heard):
    assert "00" not in heard(pdf(f"0 206 400 30 re W n {text('Take 88 mg')}"))


def test_a_page_with_nothing_to_see_gets_no_advice_about_light(heard):
    assert heard(pdf(f"1 g {FALSE}")) == "I don't see any text."


@pytest.mark.parametrize(
    ("shown", "layer", "typeface", "hiding"),
    [
        ("Give 2.5 ml at night.", "Give 25 ml at night.", 0, "3 Tr"),
        ("Do not drive today.", "Do drive today.", 3, "3 Tr"),
        ("Pay $380 by June.", "Pay $330 by June.", 7, "under"),
    ],
)
def test_a_scan_is_read_from_its_ink_and_not_its_layer(said, shown, layer, typeface, hiding):
    content = text(layer) + SCANNED if hiding == "under" else f"{SCANNED} {hiding} {text(layer)}"
    assert said(pdf(content, extra=scan(shown, typeface))) == [f"It says: {shown}"]


@pytest.mark.parametrize(
    ("words", "shown", "named", "face", "size"),
    [
        ("Take 3 tablets.", "3", "8", "Times-Roman", 11),
        ("Room 6 or room 9.", "6", "9", "Courier", 9),
        ("Use 0.5 ml a day.", ".", " ", "Helvetica-Bold", 12),
        ("It costs $40 now.", "$", "£", "Times-Italic", 14),
        ("Turn the tap now.", "w", "t", "Helvetica", 10),
        ("It was -4 outside.", "-", "+", "Helvetica", 12),
        ("Take 2 drops.", "2", "•", "Helvetica", 12),
        ("Take 1 tablet.", "1", "4", "Helvetica", 8),
    ],
)
def test_a_font_that_names_the_wrong_letter_gives_way_to_its_ink(said, words, shown, named, face, size):
    content = text("Read this with care", y=260, size=size) + text(words, size=size)
    assert said(pdf(content, face=face, font="/ToUnicode 4 0 R", extra=mapping(shown, named)))[1:] == [
        f"It also says: {words}"
    ]


def field(entries, rect="150 192 350 216"):
    return f"<</Type/Annot/Subtype/Widget/F 4/Rect[{rect}]{entries}>>"


@pytest.mark.parametrize("pages", ["", "/CropBox[20 100 380 280]"])
def test_a_forms_values_and_ticks_are_read_in_their_places(said, pages):
    fields = [
        field("/FT/Tx/T(a)/V(O positive)/DA(/T 14 Tf 0 g)/MK<</BC[0]>>"),
        field("/FT/Btn/T(b)/V/Yes/AS/Yes/MK<</BC[0]>>", "40 156 56 172"),
        field("/FT/Btn/T(c)/V/Off/AS/Off/MK<</BC[0]>>", "40 132 56 148"),
        field("/FT/Tx/T(d)/V(Secret)/DA(/T 14 Tf 0 g)", "150 105 350 125").replace("/F 4", "/F 2"),
    ]
    content = text("Blood type:") + text("Asthma", 64, 159) + text("Diabetes", 64, 135)
    whole = " ".join(said(pdf(content, annotations=fields, pages=pages))).replace("It also says: ", "")
    assert whole.replace(":,", ":") == "It says: Blood type: O positive. Ticked: Asthma. Not ticked: Diabetes."


def test_a_value_on_a_printed_line_is_read_once(said):
    value = field("/FT/Tx/T(a)/V(Ann Lee)/DA(/F 14 Tf 0 g)", "92 198 210 216")
    assert said(pdf(text("Name: ______________"), annotations=[value])) == ["It says: Name: Ann Lee."]


def note(kind, words, rect, more=""):
    return f"<</Type/Annot/Subtype/{kind}/Contents({words})/Rect[{rect}]{more}>>"


def test_comments_are_called_comments_and_questions_have_them_too(said, reader, file):
    notes = [
        note("Text", "Now at noon. Bring ID.", "300 195 320 215"),
        note("Highlight", "Room 4", "40 195 90 215", "/QuadPoints[40 215 90 215 40 195 90 195]/C[1 1 0]"),
        note("FreeText", "Ask for Ann", "40 80 200 100", "/DA(/F 12 Tf 1 0 0 rg)"),
        note("Text", "Withdrawn", "300 95 320 115", "/F 2"),
        note("Link", "A link", "40 195 90 215"),
    ]
    content = pdf(text("Come at ten."), annotations=notes)
    comments = ["Ask for Ann.", "Now at noon.", "Bring ID.", "Room 4."]
    first, *rest = (each.removeprefix("It also says: ") for each in said(content))
    assert (first, sorted(rest)) == ("It says: Come at ten.", sorted(f"Comment: {each}" for each in comments))
    (page,) = reader.whole_pages(file(content))
    assert "Comment: Room 4" in [printed.words(each) for each in page.comments]


def test_a_cross_is_spoken_and_stays_with_its_own_words(said):
    before = text("7", font="Z") + text("Pets", 62) + text("3", y=178, font="Z") + text("Garden", 62, 178)
    assert said(pdf(before)) == ["It says: Cross: Pets.", "Ticked: Garden."]
    after = text("Lift") + text("4", 70, font="Z") + text("Ramp", 150) + text("8", 200, font="Z")
    assert said(pdf(after)) == ["It says: Lift, ticked, Ramp, cross."]


@pytest.mark.parametrize(
    ("content", "meaning"),
    [
        (raised("It costs $40", "2"), "40 dollars (footnote 2)"),
        (raised("Wait 30", "3", " days") + text("3 Or longer by post.", y=40, size=9), "30 (footnote 3) days"),
        (raised("It costs $8", "12") + raised("", "12", " Plus tax.", y=40), "8 dollars (footnote 12)"),
        (raised("See a doctor.", "1,4", " Then rest."), "doctor. (footnote 1) (footnote 4). Then rest."),
        (raised("It costs $8", "95"), "8 dollars and 95 cents"),
        (raised("It is 40 m", "2"), "40 square metres"),
        (raised("About 10", "6", " cells"), "10 to the power of 6 cells"),
        (raised("Add 2", "1", "/2 cups"), "and a half cups"),
    ],
)
def test_a_raised_number_is_never_more_of_the_number_before_it(heard, content, meaning):
    assert meaning in heard(pdf(content))


def column(lines, x, top=250, pitch=13, font="T"):
    return "".join(text(line, x, top - pitch * n, 11, font) for n, line in enumerate(lines))


LEFT = [
    "The pool is shut for repairs until the",
    "end of May, and anyone who has paid",
    "for that month may ask at the desk",
]
RIGHT = [
    "for their money back. Lessons will go",
    "on at the school in Mill Lane, at the",
    "same times as they did last year.",
]
SENTENCES = [
    "The pool is shut for repairs until the end of May, and anyone who has paid for that month may ask at the desk "
    "for their money back.",
    "Lessons will go on at the school in Mill Lane, at the same times as they did last year.",
]


@pytest.mark.parametrize(
    "content",
    [column(LEFT, 20) + column(RIGHT, 220), column(RIGHT, 197) + column(LEFT, 20), column(LEFT + RIGHT, 20, pitch=27)],
    ids=["columns", "close columns", "double spacing"],
)
def test_a_sentence_is_whole_over_lines_and_columns(said, content):
    assert said(pdf(text("Notice", 20, 285, 11) + content))[-2:] == [f"It also says: {SENTENCES[0]}", SENTENCES[1]]


def test_a_long_first_sentence_starts_early_and_gets_no_stop(said):
    first, rest = said(pdf(column(LEFT + RIGHT, 20)))[:2]
    assert first.endswith(",") and f"{first[:-1]} {rest}".replace(",", "") == f"It says: {SENTENCES[0]}".replace(
        ",", ""
    )


def test_an_item_of_a_list_is_one_sentence(said):
    items = (
        text("1.", 20, 250, 11) + column(LEFT[:2], 45) + text("2.", 20, 224, 11) + column(["Bring a towel"], 45, 224)
    )
    assert said(pdf(text("Notice", 20, 285, 11) + items))[1:] == [
        f"It also says: 1. {LEFT[0]} {LEFT[1]}.",
        "2. Bring a towel.",
    ]


def test_a_terms_wrapped_meaning_is_one_sentence(said):
    content = (
        text("Pool", 20, 250, 11) + column(LEFT, 90) + text("Gym", 20, 211, 11) + column(["Open all year"], 90, 211)
    )
    assert said(pdf(content)) == [f"It says: Pool, {' '.join(LEFT)}.", "Gym, Open all year."]


@given(st.lists(st.lists(st.sampled_from(["we", "walked", "homewards", "Slowly", "stop."]), min_size=1), min_size=1))
def test_passages_lose_no_word_and_put_no_stop_in_a_sentence(lines):
    rows = [
        Row((Cell(tuple(map(Word, line)), Box(0, 0, 1, 1)),), followed=index < len(lines))
        for index, line in enumerate(lines, 1)
    ]
    parts = list(passages(rows, flow))
    assert [word.text for part in parts for word in part.words] == [word for line in lines for word in line]
    assert all(printed.words(part)[-1] in ".," for part in parts[:-1])
