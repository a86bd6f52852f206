import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight.languages.english import facts, printed
from firstsight.meaning.queries import Fact, Target
from tests.questions.pages import page_of


def answer(text, fact, *words):
    """What is quoted. It begins with None if that is only the nearest thing."""
    found = facts.look_up(page_of(text), fact, [Target(each) for each in words])
    return [None] * (not found.exact) + [printed.words(passage) for passage in found.passages]


@pytest.mark.parametrize(
    ("bill", "total"),
    [
        ("Milk | 1.20\nSubtotal | 10.00\nTax | 0.80\nTotal | 10.80\nCash | 20.00\nChange | 9.20", ["Total, 10.80"]),
        ("Total Qty | 4.00\nTotal savings | 2.00\nTOTAL | $9.99\nTotal tax | 0.50", ["TOTAL, $9.99"]),
        ("Total | 10.02\nRounding | -0.02\nRounded total | 10.00", ["Rounded total, 10.00"]),
        ("Total | 10.02\nRounding | -0.02\nNett | 10.00", ["Total, 10.02", "Rounding, -0.02", "Nett, 10.00"]),
        ("Total | 40.00\nTip | 6.00\nTotal | 46.00", ["Total, 46.00"]),
        ("Total | 8.00\nVAT summary\nTotal | 6.67", ["Total, 8.00"]),
        (
            "Previous balance due | £80.00\nAmount due | £1,204.50\nMinimum payment due | £25.00",
            ["Amount due, £1,204.50"],
        ),
        ("Amount due\n$52.10", ["Amount due $52.10"]),
        ("Total | 12,50 €", ["Total, 12,50 €"]),
        ("Total | -4.50", ["Total, -4.50"]),
        ("Subtotal | 10.00", [None, "Subtotal, 10.00"]),
        ("Thank you | 3.00", [None]),
    ],
)
def test_the_total_is_the_sum_to_pay(bill, total):
    assert answer(bill, Fact.TOTAL) == total


def test_two_totals_that_compete_are_both_given():
    assert answer("Total | 12.00\nThank you\nTotal | 21.00", Fact.TOTAL) == ["Total, 12.00", "Total, 21.00"]


def test_a_doubtful_total_is_said_only_if_the_payment_bears_it_out():
    assert answer("Total | 7.30??\nCash | 10.00\nChange | 2.70", Fact.TOTAL) == ["Total, 7.30"]
    assert answer("Total | 7.80??\nCash | 10.00\nChange | 2.70", Fact.TOTAL) == ["Total, unreadable"]


@given(st.lists(st.integers(1, 9999), min_size=1, max_size=8), st.integers(0, 5000), st.sampled_from(["", "$", "RM "]))
def test_the_total_is_found_among_any_items_and_payment(items, change, sign):
    total = sum(items) + 7
    sums = [*(("Item", each) for each in items), ("Subtotal", total - 7), ("Tax", 7), ("TOTAL", total)]
    sums += [("Cash", total + change), ("Change", change)]
    bill = "\n".join(f"{label} | {sign}{cents / 100:.2f}" for label, cents in sums)
    assert answer(bill, Fact.TOTAL) == [f"TOTAL, {sign}{total / 100:.2f}"]


@pytest.mark.parametrize(
    ("text", "fact", "words", "said"),
    [
        ("Ref 12/144\nDate: 03/04/2026\nValid until 09/09/2027", Fact.DATE, [], ["Date: 03/04/2026"]),
        ("Issued 1 May 2026\n\nDue 29 May 2026", Fact.DATE, [], ["Issued 1 May 2026", "Due 29 May 2026"]),
        ("Date: 1 May 2026\n\nDue 29 May 2026", Fact.DATE, ["due"], ["Due 29 May 2026"]),
        ("Packed 01.02.26\nUse by 18.06.27", Fact.EXPIRY, [], ["Use by 18.06.27"]),
        ("LOT 4411 EXP 06/2027", Fact.EXPIRY, [], ["LOT 4411 EXP 06/2027"]),
        ("Best before\nJUL 08 11", Fact.EXPIRY, [], ["Best before JUL 08 11"]),
        ("Best before: see lid", Fact.EXPIRY, [], ["Best before: see lid"]),
        ("MILK\n\n12 JUN", Fact.EXPIRY, [], [None, "MILK. 12 JUN"]),
        ("MFG 12/06/2025", Fact.EXPIRY, [], [None]),
        ("#DOG YEARS\n\na memoir in nine parts", Fact.TITLE, [], ["DOG YEARS"]),
        ("#Citalopram\n\n20 mg tablets\n\nKeep dry", Fact.TITLE, [], ["Citalopram. 20 mg tablets"]),
        ("no added\n#SUGAR", Fact.TITLE, [], ["no added SUGAR"]),
        ("Corner Shop\nMilk | 1.00\n#TOTAL | 1.00", Fact.TITLE, [], ["Corner Shop"]),
        ("#CRUNCH\n\nSalt & Vinegar\n\nMay contain peanut.", Fact.FLAVOUR, [], ["Salt & Vinegar"]),
        ("Soup | $4.50\nFrench fries | $2.99", Fact.PRICE, ["french fries"], ["French fries, $2.99"]),
        ("#$4.99\n\n$1.25 per lb", Fact.PRICE, [], ["$4.99"]),
        ("Soup | $4.50\nTea | $2.00\nPie | $3.00", Fact.PRICE, [], [None]),
        ("From: Mr A Lee\n\nMs Jo Park\n4 Mill Lane", Fact.ADDRESSEE, [], ["Ms Jo Park 4 Mill Lane"]),
        ("Jo Park\n4 Mill Lane", Fact.ADDRESSEE, [], ["Jo Park 4 Mill Lane"]),
        ("From: Mr A Lee\n\nMs Jo Park\n4 Mill Lane", Fact.SENDER, [], ["From: Mr A Lee"]),
        ("City Water\n\nMs Jo Park\n4 Mill Lane", Fact.SENDER, [], [None, "City Water"]),
        ("#-18 °C\n\nQuick freeze", Fact.DISPLAY, [], ["-18 °C"]),
        ("150\n\n200\n\n250\n\n300\n\n350", Fact.DISPLAY, [], [None]),
        ("Model PP41L\nS/N: 7XK22A9", Fact.NUMBER, ["serial number"], ["S/N: 7XK22A9"]),
        ("Model PP41L", Fact.NUMBER, ["serial number"], [None, "Model PP41L"]),
        ("Order 123456789\nTel: 020 7946 0000", Fact.PHONE, [], ["Tel: 020 7946 0000"]),
        ("See www.example.org today", Fact.LINK, [], ["See www.example.org today"]),
        ("Fat | 3 g\n\nNET WT 12 OZ", Fact.QUANTITY, [], ["NET WT 12 OZ"]),
        ("Keep cold. Microwave for 3 minutes. Made here.", Fact.COOKING, [], ["Microwave for 3 minutes."]),
        ("Smells nice. Do not swallow.", Fact.WARNING, [], ["Do not swallow."]),
        ("Daily shampoo\n\nFor dry hair", Fact.WORD, ["shampoo", "conditioner"], ["Daily shampoo"]),
        ("Per 100 g | Per pack\nSalt 1 g | 2 g", Fact.WORD, ["sodium"], ["Per 100 g, Per pack", "Salt 1 g, 2 g"]),
        ("Low fat yogurt", Fact.WORD, ["fat free"], [None, "Low fat yogurt"]),
        ("Peas", Fact.WORD, ["organic"], [None]),
    ],
)
def test_a_fact_is_a_few_of_the_page_s_words(text, fact, words, said):
    assert answer(text, fact, *words) == said


def test_a_dose_comes_with_every_row_and_condition():
    label = "#SYRUP\n\nAge | Dose\nAdults | 10 ml\n6 to 11 | 5 ml\nUnder 6 | Do not use\n\nDo not\n\ntake with alcohol."
    assert answer(label, Fact.DOSE) == [
        "Age, Dose",
        "Adults, 10 ml",
        "6 to 11, 5 ml",
        "Under 6, Do not use",
        "Do not take with alcohol.",
    ]


def test_a_strength_is_not_passed_off_as_a_dose():
    assert answer("Aspirin\n\n300 mg", Fact.DOSE)[0] is None


@pytest.mark.parametrize(
    ("label", "asked", "said"),
    [
        ("Tasty. Contains no\nnuts.", "nuts", ["Contains no nuts."]),
        ("Free from:\n\nMilk", "dairy", ["Free from: Milk"]),
        ("Ingredients: oats, almonds. Keep dry.", "nuts", ["Ingredients: oats, almonds."]),
        ("Nut free recipe. May contain sesame.", "nuts", ["Nut free recipe.", "May contain sesame."]),
        ("Ingredients: oats. May contain soya.", "sesame", [None, "May contain soya.", "Ingredients: oats."]),
    ],
)
def test_an_allergen_is_quoted_with_its_negations_and_the_label_s_advice(label, asked, said):
    assert answer(label, Fact.INGREDIENTS, asked) == said


WORDS = (
    "total cash change exp date 12/03/24 4.50 $3 not take 2 tablets nuts to: from: Mr 5 min microwave tel -1 . : x??"
)
LINES = st.lists(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=4).map(" ".join), min_size=1, max_size=2)
PAGES = st.lists(st.tuples(LINES.map(" | ".join), st.sampled_from(["\n", "\n\n"])).map("".join), min_size=1, max_size=8)


@given(PAGES.map("".join).map(page_of), st.lists(st.sampled_from(["nuts", "total cash", "(", "5"]), max_size=2))
def test_every_answer_is_made_of_the_page_s_own_words(page, words):
    own = {id(word) for row in page.rows for word in row.words}
    texts = {word.text for row in page.rows for word in row.words}
    for fact in Fact:
        for passage in facts.look_up(page, fact, [Target(each) for each in words]).passages:
            assert passage.words
            assert all(
                id(word) in own or (fact in (Fact.TOTAL, Fact.PRICE) and word.text in texts) for word in passage.words
            )
