"""PDFs, files of several pages, and files that cannot be opened."""

import io
import os
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from firstsight.vision.frame import BadImage, ImageTooLarge, LockedFile, Unopenable, decode, opened
from firstsight_bench.reading.canvas import encoded
from firstsight_bench.reading.documents import scanned
from tests.reading.pdfs import pdf, stream, text

LINES = ["Your parcel is at the depot.", "Bring this card with you."]


def test_a_pdfs_own_text_is_taken_as_it_is(stage, file):
    said = stage.said("read", image=file(pdf(text("Code lI1-O0o", size=3), "", text(LINES[1]))))
    assert said == [
        "Page 1 of 3.",
        "It says: Code lI1-O0o.",
        "Page 2 of 3.",
        "I don't see any text.",
        "Page 3 of 3.",
        f"It says: {LINES[1]}",
    ]


def test_a_pdfs_table_is_read_by_rows_whatever_order_it_was_drawn_in(stage, file):
    drawn = text("Tea") + text("Cake", y=180) + text("2.50", x=300) + text("3.75", x=300, y=180)
    assert stage.said("read", image=file(pdf(drawn))) == ["It says: Tea, 2.50.", "Cake, 3.75."]


def test_strokes_and_small_cents_in_a_pdf_keep_their_meaning(stage, file):
    drawn = (
        text("Come on Monday Friday")
        + "1 w 107 205 m 165 205 l S BT /F 40 Tf 40 80 Td ($4) Tj /F 20 Tf 14 Ts (99) Tj ET"
    )
    said = stage.said("read", image=file(pdf(drawn)))
    assert said == ["It says: Come on. Crossed out: Monday. Not crossed out: Friday.", "It also says: $4.99."]


def test_a_turned_pdf_page_is_read(stage, file):
    assert stage.said("read", image=file(pdf(text(LINES[0]), page="/Rotate 90"))) == [f"It says: {LINES[0]}"]


def test_a_text_layer_that_belies_its_ink_gives_way_to_the_ink(stage, file):
    shifted = "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <41> <7a> <0044> endbfrange"
    content = pdf(text(LINES[0]), font="/ToUnicode 4 0 R", extra=stream(f"begincmap {shifted} endcmap"))
    assert stage.said("read", image=file(content)) == [f"It says: {LINES[0]}"]


def test_each_scanned_page_of_a_pdf_is_read(reader, file):
    pages = reader.whole_pages(file(scanned(random.Random(0), LINES, "PDF")))
    assert [(page.number, page.rows[0].text) for page in pages] == list(enumerate(LINES, 1))


def test_a_brief_reading_of_a_file_stops_at_its_first_page(stage, file):
    said = stage.said("read", image=file(pdf(*map(text, LINES))), brief=True)
    assert said == ["Page 1 of 2.", f"It says: {LINES[0]}", "There is more text."]


def test_a_damaged_page_is_reported_and_the_rest_are_read(stage, file):
    content = pdf(*map(text, LINES)).replace(b"Kids[5 0 R", b"Kids[99 0 R")
    said = stage.said("read", image=file(content))
    assert said[1:] == ["This page is damaged, and I can't read it.", "Page 2 of 2.", f"It says: {LINES[1]}"]


def test_limits_on_pages_and_their_pictures_are_checked_before_drawing(file):
    dot = Image.new("1", (8, 8))
    for content in (pdf(*[""] * 501), encoded(dot, "TIFF", save_all=True, append_images=[dot] * 500)):
        with pytest.raises(ImageTooLarge, match="500 pages"):
            decode(file(content))
    huge = stream("", "/Subtype/Image/Width 20000/Height 20000/ColorSpace/DeviceGray/BitsPerComponent 8")
    with pytest.raises(ImageTooLarge, match="120 megapixels"):
        decode(file(pdf("/I Do", extra=huge)))


def test_a_locked_pdf_names_its_cause(file):
    lock = f"<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
    with pytest.raises(LockedFile, match="password"):
        decode(file(pdf(text("Secret"), extra=lock, trailer="/Encrypt 4 0 R/ID[<00><00>]")))


def test_a_link_carries_no_pdfs():
    with pytest.raises(BadImage, match="not an image"):
        decode(pdf(text("Hello")))


def test_what_cannot_be_opened_is_not_called_damaged(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "missing", tmp_path, tmp_path / "pipe"):
        with pytest.raises(Unopenable):
            decode(path)


def test_an_animation_is_one_page(file):
    first, second = Image.new("RGB", (40, 40), "red"), Image.new("RGB", (40, 40), "blue")
    with opened(file(encoded(first, "GIF", save_all=True, append_images=[second]))) as document:
        assert document.pages == 1


def test_pages_of_different_sizes_and_a_faxs_flat_pixels_keep_their_shapes(file):
    pages = [Image.new("L", (80, 30)), Image.new("RGB", (20, 50))]
    content = encoded(pages[0], "TIFF", save_all=True, append_images=pages[1:], dpi=(204, 98))
    with opened(file(content)) as document:
        assert [document.frame(index).image.size for index in range(2)] == [(80, 60), (20, 100)]


@pytest.mark.parametrize("colours", [["white"], ["black"], ["white", "black"]])
def test_whatever_is_drawn_on_a_transparent_ground_stands_out(colours):
    image = Image.new("RGBA", (90, 30))
    for index, colour in enumerate(colours):
        ImageDraw.Draw(image).rectangle((10 + 40 * index, 10, 30 + 40 * index, 20), colour)
    grey = np.asarray(decode(encoded(image, "PNG")).image.convert("L"), int)
    assert all(abs(grey[15, 20 + 40 * index] - grey[0, 0]) > 120 for index in range(len(colours)))


def test_a_large_transparent_picture_is_never_copied_at_full_size(file, monkeypatch):
    path, sizes, make = file(encoded(Image.new("RGBA", (2400, 2400), "red"), "PNG")), [], Image.Image._new

    def noted(self, core):
        sizes.append(core.size[0] * core.size[1])
        return make(self, core)

    monkeypatch.setattr(Image.Image, "_new", noted)
    assert decode(path).image.getcolors() == [(600 * 600, (255, 0, 0))]
    assert max(sizes) < 2400 * 2400 / 2


DOT = Image.new("L", (16, 16), 200)
PAGED = [pdf(text("One"), text("Two")), encoded(DOT, "TIFF", save_all=True, append_images=[DOT])]


@pytest.mark.filterwarnings("ignore")
@given(st.sampled_from(PAGED), st.lists(st.tuples(st.integers(0, 700), st.integers(0, 255)), max_size=5))
def test_damage_to_pages_gives_pictures_or_a_clear_error(tmp_path_factory, content, changes):
    damaged = io.BytesIO(content)
    for position, value in changes:
        damaged.getbuffer()[position % len(content)] = value
    (path := tmp_path_factory.getbasetemp() / "damaged").write_bytes(damaged.getvalue())
    try:
        with opened(path, short_side_px=32) as document:
            assert all(document.frame(index).image.mode == "RGB" for index in range(document.pages))
    except BadImage as error:
        assert str(error)
