from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from firstsight.languages.english import facts
from firstsight.languages.english.facts.spans import Print
from firstsight.meaning.page import Cell, Page, Row, Word
from firstsight.meaning.queries import Fact, Intent, Query, Target
from firstsight.meaning.scene import Box
from tests.modes.stage import Stage, encoded
from tests.questions.pages import page_of


def heard(page, fact, *words):
    page = page_of(page) if isinstance(page, str) else page
    stage = Stage(whole_pages=lambda *_: [page])
    return " ".join(stage.said(Query(Intent.LOOK_UP, tuple(map(Target, words)), fact=fact)))


@pytest.mark.parametrize(
    ("text", "fact", "words", "kept"),
    [
        ("Your visit on 3 May 2028\nis postponed.", Fact.DATE, [], "Your visit on 3 May 2028 is postponed."),
        ("YOUR VISIT ON 3 MAY 2028\n\nHAS BEEN CANCELLED", Fact.DATE, [], "2028 HAS BEEN CANCELLED"),
        ("We have cancelled your scan with Dr\nPatel on 3 May 2028.", Fact.DATE, [], "We have cancelled"),
        ("Mfg. Date: 03/05/2025", Fact.DATE, [], "Mfg. Date"),
        ("Scan 03/05/2028\nCANCELLED", Fact.DATE, [], "CANCELLED"),
        ("Scan | 03/05/2028 | Room 4 | Cancelled", Fact.DATE, ["scan"], "Cancelled"),
        ("1 April 2028\n\nYour scan on 3 May is cancelled.", Fact.DATE, [], "3 May is cancelled"),
        ("Sent 12 March 2027\n\nDue 12 June 2027", Fact.DATE, [], "Due 12 June"),
        ("Old balance | 4.00\nHeld balance | 5.00\nNew balance | 6.00", Fact.TOTAL, ["balance"], "New balance, 6.00"),
        ("Your total of $40.00\nwas refunded.", Fact.TOTAL, [], "$40.00 was refunded"),
        ("Item | Last year | This year\nTea | $2.00 | $3.00", Fact.PRICE, ["tea"], "Last year, This year"),
        ("Item | 2026 | 2027\nTea | $2.00 | $3.00", Fact.PRICE, ["tea"], "2026, 2027"),
        ("Do not call 020 7946 0000 at night.", Fact.PHONE, [], "Do not call 020 7946 0000 at night"),
        ("Never log in at www.example.org again.", Fact.LINK, [], "Never log in"),
        ("Old account 123456 is closed.", Fact.NUMBER, ["account number"], "Old account 123456 is closed"),
        ("If frozen, use by 18.06.27 at the latest.", Fact.EXPIRY, [], "If frozen, use by"),
        ("MFG | EXP\n03/2025 | 02/2028", Fact.EXPIRY, [], "MFG, EXP. 03/2025, 02/2028"),
    ],
)
def test_a_quotation_keeps_its_sentence_its_label_and_its_heading(text, fact, words, kept):
    assert kept in heard(text, fact, *words)


VALUES = "3 May 2028; $4.50; total 9.00; exp 06/27; call 020 7946 0000; www.example.org; 330 ml; nuts; take 2 tablets"
FILLING = st.lists(st.sampled_from(["not", "old", "was", "cancelled", "only"]), min_size=1, max_size=4)
SENTENCES = st.builds(
    "We {} {} {}.".format, FILLING.map(" ".join), st.sampled_from(VALUES.split("; ")), FILLING.map(" ".join)
)


@given(st.lists(SENTENCES, min_size=1, max_size=3), st.sampled_from(Fact))
def test_no_fact_is_quoted_as_part_of_a_sentence(sentences, fact):
    for passage in facts.look_up(page_of(" ".join(sentences)), fact, [Target("nuts")]).passages:
        assert passage.text.startswith("We ") and passage.text.endswith(".")


@pytest.mark.parametrize(
    ("bill", "owed"),
    [
        (
            "Total billed | $900.00\nInsurer paid | $700.00\nDiscount | $50.00\nPatient part | $150.00",
            "Patient part, $150",
        ),
        ("Total | $90.00\nInsurer paid | $90.00\nLeft over | $0.00", "Left over, $0.00"),
        ("Total | £200.00\nDeposit by card | £50.00\nOn arrival | £150.00", "On arrival, £150"),
        ("Net amount | £100.00\nVAT | £20.00\nTotal | £120.00", "Total, £120"),
        ("Yours | $40.00\nTotal | $640.00\nPlan paid | $600.00", "Yours, $40"),
        ("Total fees | $500.00\nYours | $75.00", "Yours, $75"),
    ],
)
def test_a_total_is_not_given_alone_when_another_sum_may_be_what_is_owed(bill, owed):
    assert owed in heard(bill, Fact.TOTAL)


@pytest.mark.parametrize(
    "street", ["18 Orchard Gardens", "Rose Cottage\nSouthville SV3 4CD", "9 Elm St\nSalem, OR 97301"]
)
def test_an_envelope_with_two_names_gives_both_and_says_so(street):
    said = heard(f"Dr Ann Lee\n4 Mill Lane\n\nJo Park\n{street}", Fact.ADDRESSEE)
    assert said.startswith("It says: Jo Park") and "Ann Lee" in said and "can't tell which" in said


def stamped(labels, values, lines):
    """The values lie so many lines below their labels."""

    def rows(texts, x, y, block):
        cells = (Cell(tuple(map(Word, text.split())), Box(x, y + 30 * n, 150, 20)) for n, text in enumerate(texts))
        return [Row((cell,), block) for cell in cells]

    return Page((*rows(labels, 0, 100, 0), *rows(values, 200, 100 + 30 * lines, 1)))


@pytest.mark.parametrize("lines", [-0.6, -0.3, 0, 0.3, 0.6])
def test_dates_stamped_out_of_line_go_with_their_labels_in_order(lines):
    page = stamped(["Batch No:", "Mfg. Date:", "Expiry:"], ["B771", "JAN 2026", "DEC 2029"], lines)
    said = heard(page, Fact.EXPIRY)
    assert "Expiry: DEC 2029" in said and "2026" not in said


def test_a_label_in_a_column_of_labels_takes_only_the_value_beside_it():
    page = stamped(["Made:", "Expiry:", "Price:"], ["01/2026", "12/2029"], 0)
    assert heard(page, Fact.EXPIRY).startswith("It says: Expiry: 12/2029.")


@pytest.mark.parametrize("lines", [-1, 1])
@pytest.mark.parametrize("labels", [["Mfg Date", "Exp Date"], ["MFG:", "EXP:"]])
def test_stamped_dates_that_cannot_be_paired_are_all_given(labels, lines):
    said = heard(stamped(labels, ["01/2026", "12/2029"], lines), Fact.EXPIRY)
    assert "12/2029" in said and "can't tell which" in said


@given(
    st.lists(st.lists(st.sampled_from(["Fat", "Per bar", "Salt:", "8 g", "21 g"]), min_size=3, max_size=3), min_size=2)
)
def test_a_table_s_cells_keep_their_places(table):
    page = page_of("\n".join(map(" | ".join, table)))
    assert [row.text for row in Print(page).rows] == [row.text for row in page.rows]


@pytest.mark.parametrize("face", ["DejaVuSerif", "DejaVuSansMono-Bold"])
def test_real_print_is_quoted_whole(understanding, face):
    from firstsight.reading.reader import Reader

    font = ImageFont.truetype(str(files("matplotlib") / f"mpl-data/fonts/ttf/{face}.ttf"), 34)
    letter = Image.new("RGB", (900, 400), "white")
    ImageDraw.Draw(letter).multiline_text(
        (60, 100), "Your delivery on 9 July 2028\nwill not take place.", "black", font, spacing=16
    )
    stage = Stage(understanding=understanding, reader=Reader())
    assert stage.said("ask", "What date is on this?", encoded(letter)) == [
        "It says: Your delivery on 9 July 2028 will not take place."
    ]


@pytest.mark.parametrize(
    ("text", "fact", "kept"),
    [
        ("Date: 3 May 2028\nRoom: 4\nStatus: Cancelled", Fact.DATE, "3 May 2028. Status: Cancelled"),
        ("Status | Waiting list\nGuests | 2\n\nArrival | 03/05/2028", Fact.DATE, "Waiting list"),
        ("POSTPONED\n\nSpring fair\n\nDate: 3 May 2028", Fact.DATE, "POSTPONED"),
        ("Your scan was on 3 May. Dr Lee is away. We have had to cancel.", Fact.DATE, "had to cancel"),
        ("Your scan on 3 May has been moved. Come on 9 May.", Fact.DATE, "9 May"),
        ("Date: 03/04/2028 10:30\nVisit: 17 April", Fact.DATE, "17 April"),
        ("Total | £84.10\n\nThank you. Do not pay.", Fact.TOTAL, "Do not pay"),
        ("THIS IS NOT A BILL\n\nCharges | $9.00\nYou owe | $4.00", Fact.TOTAL, "NOT A BILL"),
        ("Total | $31.00\n\nPAID", Fact.TOTAL, "PAID"),
        ("New balance | $904.33\nMinimum payment due | $35.00", Fact.TOTAL, "It says: New balance, $904.33"),
        ("Account | Due date | Amount due\n5512 | 04/11/2028 | $73.19", Fact.TOTAL, "$73.19"),
        ("Old balance | Payments | New balance\n$50.00 | $20.00 | $30.00", Fact.TOTAL, "$20.00, $30.00"),
        ("Item | Amount due\nTea | 2.00\nCake | 3.00\nTotal | 5.00", Fact.TOTAL, "Total, 5.00"),
        ("Mfg: 02/2027\n\nBest before 18 months from manufacture", Fact.EXPIRY, "02/2027"),
        ("Made without nuts. However, we cannot promise it. Keep dry.", Fact.INGREDIENTS, "cannot promise"),
    ],
)
def test_what_undoes_or_completes_an_answer_comes_with_it(text, fact, kept):
    assert kept in heard(text, fact, {Fact.DATE: "scan", Fact.INGREDIENTS: "nuts"}.get(fact, "owe"))


def test_terms_and_conditions_are_no_status():
    said = heard("Date: 3 May 2028\n\nTickets cannot be cancelled. If it is postponed, we will write.", Fact.DATE)
    assert said == "It says: Date: 3 May 2028. I can read the rest."


def test_a_running_balance_is_given_at_both_its_ends():
    rows = "".join(f"\n{day} Mar | 1.00 | {90 - day}.00" for day in range(1, 9))
    said = heard(f"Date | Out | Balance{rows}", Fact.TOTAL, "balance")
    assert said.count("Balance") == 1
    assert "1 Mar, 1.00, 89.00" in said and "8 Mar, 1.00, 82.00" in said and "4 Mar" not in said


def test_a_heading_names_the_value_in_its_own_column():
    said = heard("LOT | MFG | EXP\nA2291 | 05/2026 | 04/2029", Fact.EXPIRY)
    assert said == "It says: LOT, MFG, EXP. A2291, 05/2026, 04/2029."
