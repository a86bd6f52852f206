import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from firstsight.meaning.scene import Box
from firstsight.vision import colour
from firstsight.vision.frame import Frame

# Green beside white, shrunk to half the size that the boxes are in.
IMAGE = Image.new("RGB", (200, 100), "white")
IMAGE.paste("green", (0, 0, 100, 100))
FRAME = Frame(IMAGE, 400, 200)


@pytest.mark.parametrize(
    "name", ["black", "white", "gray", "beige", "red", "orange", "yellow", "green", "blue", "purple"]
)
def test_a_plain_colour_shows_its_own_name(name):
    assert colour.shows(Frame(Image.new("RGB", (400, 200), name), 400, 200), Box(0, 0, 200, 200), [name])


@given(st.floats(0, 400), st.floats(0, 200), st.floats(0, 1), st.floats(0, 1))
def test_no_box_shows_a_colour_that_the_frame_lacks(x, y, across, down):
    assert colour.shows(FRAME, Box(x, y, (400 - x) * across, (200 - y) * down), ["red"]) is False
