"""A label's rows as a witness."""

from hypothesis import given
from hypothesis import strategies as st

from firstsight import languages
from firstsight.meaning.page import Label
from firstsight.modes.answering.lettering import Lettering, Line
from tests.questions.pages import page_of

WORDS = ["Beans", "Red", "free", "No", "12", "Soup??", "not??", "20??", "Tomato", "xq??"]


def lettering_of(text, **roles):
    rows = page_of(text).rows
    largest_px = max(row.size_px for row in rows)
    lines = [Line(row, row.size_px / largest_px, {roles.get(row.words[0].text, "brand"): 1.0}) for row in rows]
    return Lettering(Label(), lines, languages.of_print())


def said(lettering, lines, agreed=frozenset()):
    passage = lettering.passage(lines, agreed)
    return passage and passage.text


def test_a_misspelt_reply_finds_its_whole_row():
    lettering = lettering_of("#BRIDESMAIDS\nLight Red Kidney Beans")
    assert said(lettering, lettering.found(["kidny", "beans"]).lines) == "Light Red Kidney Beans"
    assert lettering.found(["kidney", "soup"]).share == 0.5


def test_the_asker_s_word_must_be_printed_as_it_is():
    lettering = lettering_of("Glass Beads\nDecaffeinated\nPeach")
    shares = [lettering.found([word], exactly=True).share for word in ("beans", "decaf", "pea", "bead")]
    assert shares == [0, 1, 0, 1]


def test_a_name_has_the_small_flavour_and_not_the_large_slogan():
    lettering = lettering_of("##Norvella\n##NEW LOOK\nCoconut\nLondon", NEW="filler", Coconut="variety")
    assert said(lettering, lettering.name()) == "Norvella Coconut"


def test_a_doubtful_word_is_said_if_the_model_read_it_too_but_never_a_number():
    lettering = lettering_of("Tomato Basil Soup??\nServes about 12??")
    assert said(lettering, lettering.lines[:1]) == "Tomato Basil"
    found = lettering.found(["soup"])
    assert said(lettering, found.lines, found.words) == "Tomato Basil Soup"
    found = lettering.found(["12"])
    assert said(lettering, found.lines, found.words) is None


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4), min_size=1, max_size=5), st.data())
def test_a_passage_is_sure_and_loses_no_number_or_negation_of_its_rows(rows, data):
    lettering = lettering_of("\n".join(map(" ".join, rows)))
    chosen = data.draw(st.sets(st.sampled_from(lettering.lines), min_size=1))
    if passage := lettering.passage(chosen):
        assert all(word.sure for word in passage.words)
        critical = {word.text for line in chosen for word in line.row.words} & {"free", "No", "not", "12", "20"}
        assert critical <= {word.text for word in passage.words}
