import pytest

from firstsight.config import Settings
from firstsight.events import Request
from firstsight_bench.daily import unvoiced


def stated(pipeline, data, number):
    said = unvoiced.said(pipeline, Request(data / f"grocery/images/{number:04}.jpg", settings=Settings(detail=False)))
    return {thing.name for sentence in said if not sentence.hedged for thing in sentence.about}


@pytest.mark.parametrize("number", [117, 122], ids=["grapefruit", "satsumas"])
def test_another_citrus_fruit_is_not_stated_to_be_an_orange(pipeline, data, number):
    assert "orange" not in stated(pipeline, data, number)


def test_an_orange_still_is(pipeline, data):
    assert stated(pipeline, data, 71) == {"orange"}
