from dataclasses import replace

import pytest

from firstsight.languages.english.notices import CAUTIONS, REFUSALS, REMARKS
from firstsight.meaning.barcode import Barcode, Symbol
from firstsight.meaning.page import Edge, Mark, Page, Unread
from firstsight.meaning.queries import Fact, Intent, Query, Subject, Target
from firstsight.meaning.statements import Remark
from tests.modes.stage import Stage, encoded, page, thing
from tests.questions.pages import page_of
from tests.teaching.things import teach

OFFER = REMARKS[Remark.OFFER_REST]


def looked_up(pages, fact, *words, subject=None, things=()):
    stage = Stage(*things, paper=fact is Fact.TITLE, whole_pages=lambda *_: pages)
    return stage, stage.said(Query(Intent.LOOK_UP, tuple(map(Target, words)), subject, fact))


def test_a_fact_is_quoted_and_the_rest_is_offered():
    stage, said = looked_up([page_of("Milk | 1.20\nTotal | 1.20")], Fact.TOTAL)
    assert said == ["It says: Total, 1.20.", OFFER]
    assert (stage.done.more, stage.calls) == ("read", [])


def test_nothing_is_offered_when_all_was_said():
    assert looked_up([page_of("EXP 06/2027")], Fact.EXPIRY)[1] == ["It says: EXP 06/2027."]


def test_a_fact_is_found_on_a_later_page():
    assert looked_up([page_of("Your bill"), page_of("Total | 9.00")], Fact.TOTAL)[1] == ["It says: Total, 9.00.", OFFER]


def test_a_barcode_answers_for_its_number_its_link_and_its_taught_name():
    teach("my oat milk", barcode="0036000291452")
    codes = Barcode(Symbol.PRODUCT, "0036000291452"), Barcode(Symbol.QR, "https://example.org")
    carton = [page_of("##OATS\n\nLot 12345", barcodes=codes)]
    assert looked_up(carton, Fact.NUMBER, "barcode number")[1][0] == "A product's barcode, number 0036000291452."
    assert looked_up(carton, Fact.LINK)[1] == ["A QR code, with a link to https://example.org.", OFFER]
    assert looked_up(carton, Fact.TITLE)[1][:2] == ["The barcode is that of your oat milk.", "It says: OATS."]


def test_a_word_that_was_not_found_is_never_said_to_be_absent():
    _, said = looked_up([page_of("#OAT BAR")], Fact.INGREDIENTS, "nuts", subject=Subject.ALLERGEN)
    assert "may be there" in said[0]
    assert said[1:] == ["The largest print says: OAT BAR.", CAUTIONS[Subject.ALLERGEN], REMARKS[Remark.TURN_IT_ROUND]]


def test_a_dose_is_followed_by_its_caution_and_by_what_was_not_read():
    label = page_of("Take 2 tablets daily.", cut=frozenset({Edge.BOTTOM}), unread=frozenset({Unread.PRINT}))
    _, said = looked_up([label], Fact.DOSE, subject=Subject.MEDICINE)
    assert said[:2] == ["It says: Take 2 tablets daily.", CAUTIONS[Subject.MEDICINE]]
    assert "runs off the bottom" in said[2] and "unreadable" in said[3]


def test_with_no_print_the_thing_is_named_and_a_dangerous_subject_is_refused():
    _, said = looked_up([Page()], Fact.INGREDIENTS, subject=Subject.ALLERGEN, things=[thing("cake")])
    assert said == [REMARKS[Remark.NO_TEXT], REFUSALS[Subject.ALLERGEN], "Cake ahead."]


@pytest.mark.parametrize(("label", "subject"), [("traffic light", Subject.SIGNAL), ("car", Subject.VEHICLE)])
def test_it_may_be_a_signal_or_a_vehicle(label, subject):
    said = Stage(thing(label)).said(Query(Intent.COLOUR, pointing=True))
    assert said == [REFUSALS[subject]]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many people are there?", ["Two people left and ahead."]),
        ("Is there a dog?", ["Dog on your right."]),
        ("Is there a cat in the room?", ["I don't see a cat."]),
        ("Is the dog on the left or the right?", ["Dog on your right."]),
        ("Which side is the dog on?", ["Dog on your right."]),
        ("What's on my right?", ["Dog on your right."]),
        ("How many windows are there?", [REMARKS[Remark.CANNOT_COUNT]]),
        ("?", [REMARKS[Remark.NO_QUESTION]]),
    ],
)
def test_presence_sides_and_counts_come_from_boxes(question, answer):
    stage = Stage(thing("person", 10), thing("person", 260), thing("dog", 510))
    assert (stage.said("ask", question), stage.calls) == (answer, [])


def test_one_large_word_is_not_the_whole_title():
    assert looked_up([page_of("#Original\nPancake House")], Fact.TITLE)[1] == ["It says: Original Pancake House."]


def test_half_a_title_is_said_to_be_cut():
    _, said = looked_up([page_of("#years", cut=frozenset({Edge.LEFT}))], Fact.TITLE)
    assert said == ["It says: years.", "The text runs off the left. Move the camera left."]


@pytest.mark.parametrize(
    ("line", "said"),
    [("Total (Inclusive of GST) | 9.20", "Total, 9.20"), ("Total excl. VAT | 9.20", "Total excl. VAT, 9.20")],
)
def test_only_a_tax_that_is_left_out_is_mentioned(line, said):
    assert f"It says: {said}." in looked_up([page_of(line)], Fact.TOTAL)[1]


def test_a_real_receipt_is_answered_from_its_words(understanding):
    from firstsight.reading.reader import Reader

    rows = [("Corner Shop", 60), ("Bread 2.10", 160), ("Tea 3.25", 240), ("TOTAL 5.35", 320), ("Thank you", 440)]
    receipt = encoded(page(*((text, 200, y, 44) for text, y in rows)))
    stage = Stage(understanding=understanding, reader=Reader())
    assert stage.said("ask", "How much did I pay?", receipt) == ["It says: TOTAL 5.35.", OFFER]


def test_a_comment_on_the_page_follows_any_answer_from_it():
    page = page_of("Your visit is on 4 March 2027.\n\nMoved to Wednesday")
    visit, note = page.rows
    words = tuple(replace(word, mark=Mark.COMMENT) for word in note.words)
    page = replace(page, rows=(visit, replace(note, cells=(replace(note.cells[0], words=words),))))
    assert "Comment: Moved to Wednesday" in " ".join(looked_up([page], Fact.DATE)[1])


@pytest.mark.parametrize("last", ["Total | 9.00", "Thank you"])
def test_a_page_that_was_not_searched_is_said(last):
    said = looked_up([Page(unread=frozenset({Unread.COSTLY_PAGE})), replace(page_of(last), number=2)], Fact.TOTAL)[1]
    assert "I couldn't search every page." in said
