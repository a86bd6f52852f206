"""From rows to English, with no model."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight.languages.english import barcodes, flow, misreadings, printed
from firstsight.meaning.barcode import Barcode, Symbol
from firstsight.meaning.page import Cell, Cut, Edge, Mark, Move, Passage, Row, Unread, Word
from firstsight.meaning.scene import Box
from firstsight.reading.boxes import with_boxes_first
from firstsight.reading.passages import passages

BOXES = {"[x]": Mark.TICKED, "[]": Mark.UNTICKED, "[?]": Mark.UNCLEAR_BOX}


def word(text):
    """?this is not sure, and ~this is crossed out."""
    if text in BOXES:
        return Word("", mark=BOXES[text])
    return Word(text.lstrip("?~"), text[0] != "?", Mark.STRUCK if text[0] == "~" else None)


def row(text, block=0):
    cells = tuple(Cell(tuple(map(word, cell.split())), Box(0, 0, 10, 10)) for cell in text.split("|"))
    return Row(cells, block, tabular=len(cells) > 1)


def said(*rows):
    return [printed.words(passage) for passage in passages(map(row, rows), flow)]


@pytest.mark.parametrize(
    ("rows", "sentences"),
    [
        (["Take ?25O ?mq daily"], ["Take unreadable daily"]),
        (["Gate 2", "500 people"], ["Gate 2, 500 people"]),
        (["Tea|2.50", "Cake|?3.1"], ["Tea, 2.50", "Cake, unreadable"]),
        (["Ask for Dr. J. Smith. Do not", "eat first."], ["Ask for Dr. J. Smith.", "Do not eat first."]),
        (["It is non-", "drowsy"], ["It is non-drowsy"]),
        (["Was ~£5 ~each now £3"], ["Was. Crossed out: £5 each. Not crossed out: now £3"]),
        (["[] Yes [x] No [?] Maybe"], ["Not ticked: Yes. Ticked: No. Can't tell if ticked: Maybe"]),
    ],
)
def test_rows_are_worded_so_that_they_keep_their_meaning(rows, sentences):
    assert said(*rows) == sentences


@pytest.mark.parametrize("ending", ["not", "250", "anti-"])
def test_no_pause_parts_a_word_from_what_it_governs(ending):
    assert len(said(f"{'word ' * 12}{ending}", "more")) == 1
    assert len(said("word " * 13, "more")) == 2


@given(
    st.lists(
        st.tuples(
            st.lists(st.sampled_from(["Stop.", "a", "5", "No", "?x", "[x]", "~b"]), min_size=1), st.integers(0, 2)
        )
    )
)
def test_passages_keep_every_word_in_order_and_never_speak_a_guess(lines):
    rows = [row(" ".join(words), block) for words, block in lines]
    parts = list(passages(rows, flow))
    assert [each for part in parts for each in part.words] == [each for line in rows for each in line.words]
    assert all(len({line.block for line in part.rows}) == 1 and "x" not in printed.words(part) for part in parts)


def test_boxes_after_their_words_are_moved_before_them():
    cells = with_boxes_first(list(row("Smoker? Yes []|No [x]").cells))
    assert printed.words(Passage((Row(tuple(cells)),))) == "Smoker? Not ticked: Yes. Ticked: No"


@pytest.mark.parametrize("text", ["05 mg", "0 5 mg", "0. 5 mg", "2 5 mg", "O.5 mg", "1O mg", "l0 ml", "11/2 tsp"])
def test_an_impossible_quantity_is_not_sure(text):
    words = ["Take", *text.split(), "daily"]
    numbers = {index for index, each in enumerate(words) if any(map(str.isdigit, each))}
    assert numbers <= misreadings.impossible(words) <= set(range(1, len(words) - 1))


@pytest.mark.parametrize("text", ["0.5 mg", "0,5 mg", "1 000 mg", "at 09:05", "2 x 5 ml", "B12 50 mcg", "1 1/2 tsp"])
def test_a_possible_quantity_is_left_alone(text):
    assert not misreadings.impossible(text.split())


def test_print_off_two_edges_gets_one_direction():
    cut = Cut(frozenset({Edge.TOP, Edge.LEFT}))
    assert printed.finding(cut) == "The text runs off the left and top. Move the camera back."


def test_every_finding_has_words_of_its_own():
    assert len({printed.finding(each) for each in (*Move, *Unread)}) == len(Move) + len(Unread)


def test_a_codes_text_is_quoted_on_one_line_and_within_reason():
    assert barcodes.words(Barcode(Symbol.QR, "Safe\x1b to\ncross")) == "A QR code, which says: Safe to cross."
    long = barcodes.words(Barcode(Symbol.QR, "word " * 500))
    assert len(long) < 400 and long.endswith("It goes on for too long to say.")


@pytest.mark.parametrize("text", ["f8.32", "-S4.99", "2.046k9"])
def test_a_twin_of_a_sign_or_a_unit_is_doubted_and_not_corrected(text):
    assert misreadings.impossible(["Only", text]) == {1}


@pytest.mark.parametrize("text", ["f2.8", "S10", "K9", "x7k9"])
def test_a_code_is_no_twin(text):
    assert not misreadings.impossible([text])
