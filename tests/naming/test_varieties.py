"""A food of the detector's is stated only when it is told from the others of its kind."""

import pytest
from PIL import Image, ImageOps

from firstsight.config import Settings
from firstsight.meaning.events import Request
from firstsight_bench.daily import unvoiced
from tests.modes.stage import encoded

WHOLE, MIDDLE, CORNER = (0, 0, 1, 1), (0.3, 0.3, 0.7, 0.7), (0.3, 0.3, 1, 1)


def stated(pipeline, data, number, part=WHOLE, mirrored=False):
    with Image.open(data / f"grocery/images/{number:04}.jpg") as photo:
        image = photo.crop([int(share * side) for share, side in zip(part, photo.size * 2, strict=True)])
    request = Request(encoded(ImageOps.mirror(image) if mirrored else image, "BMP"), settings=Settings(detail=False))
    return {thing.id for each in unvoiced.said(pipeline, request) if not each.hedged for thing in each.about}


@pytest.mark.parametrize(
    "photo",
    [
        pytest.param((117,), id="grapefruit"),
        pytest.param((122,), id="satsumas"),
        pytest.param((120, MIDDLE), id="satsumas with several weak rivals"),
        pytest.param((122, CORNER, True), id="satsumas whose box and frame have different rivals"),
    ],
)
def test_another_citrus_fruit_is_not_stated_to_be_an_orange(pipeline, data, photo):
    assert "orange" not in stated(pipeline, data, *photo)


@pytest.mark.parametrize(("number", "fruit"), [(70, "orange"), (71, "orange"), (2, "apple"), (25, "banana")])
def test_the_real_one_still_is(pipeline, data, number, fruit):
    assert stated(pipeline, data, number) == {fruit}
