"""Columns are not read across, in a photo or in a PDF."""

import random

import pytest

from firstsight_bench.reading import documents
from tests.reading.pdfs import pdf, text


def letters(text):
    return "".join(filter(str.isalnum, text.replace("It says", "").replace("It also says", "").lower()))


def quoted(stage, image):
    return letters(" ".join(each.text for each in stage.sentences("read", image=image) if each.source == "ocr"))


@pytest.mark.parametrize("seed", [1, 4])
def test_a_wrapped_table_whose_columns_almost_touch_is_read_by_cells(stage, seed):
    specimen = documents.close_table(random.Random(seed))
    assert quoted(stage, specimen.content) == letters(specimen.printed)


@pytest.mark.parametrize("seed", [11])
def test_facing_pages_are_read_one_after_the_other(stage, seed):
    specimen = documents.facing_pages(random.Random(seed))
    assert quoted(stage, specimen.content) == letters(specimen.printed)


def test_a_pdfs_close_columns_are_read_by_cells(stage, file):
    rows = [
        (250, "adults and children of", "take two spoons in the"),
        (236, "twelve and over", "morning"),
        (210, "children from six to", "take one spoon at"),
        (196, "eleven", "night"),
        (170, "children under six", "ask a doctor"),
    ]
    content = "".join(text(left, 20, y, 12) + text(right, 141, y, 12) for y, left, right in rows)
    assert [each.replace(",", "") for each in stage.said("read", image=file(pdf(content)))[:2]] == [
        "It says: adults and children of twelve and over take two spoons in the morning.",
        "children from six to eleven take one spoon at night.",
    ]
