"""Read mode on drawn print, with the real models."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
import zxingcpp
from PIL import Image, ImageDraw

from firstsight.errors import Cancelled
from firstsight.languages.english import printed
from firstsight.languages.english.notices import CAUTIONS
from firstsight.meaning.barcode import Barcode, Symbol
from firstsight.meaning.page import Label, Row
from firstsight.meaning.queries import Subject
from firstsight.reading.barcodes import barcodes
from firstsight.vision.frame import decode
from tests.modes.stage import encoded, page, picture
from tests.teaching.things import teach

LABEL = [("Lorazepam 0.5 mg", 120, 200, 56), ("Do not take with alcohol", 120, 270, 36)]
SYRUP = [("COUGH SYRUP", 100, 100, 80), ("Not for children", 100, 420, 36)]


def reading(stage, image, **options):
    return stage.said("read", image=encoded(image), **options)


def frame(*rows):
    return decode(encoded(page(*rows)))


def table(rows, columns, pitch=50):
    cells = [(text, x, 150 + pitch * n, 32) for n, row in enumerate(rows) for text, x in zip(row, columns, strict=True)]
    return page(*cells)


def code(text, kind):
    drawn = zxingcpp.write_barcode_to_image(zxingcpp.create_barcode(text, kind), scale=4)
    image = page()
    image.paste(Image.frombuffer("L", drawn.shape[::-1], drawn, "raw", "L", 0, 1), (200, 200))
    return image


@pytest.mark.parametrize("turn_deg", [0, 90, 180, 270])
def test_a_label_reads_the_same_at_any_quarter_turn(stage, turn_deg):
    said = reading(stage, page(*LABEL).rotate(turn_deg, expand=True))
    assert said == ["It says: Lorazepam 0.5 mg Do not take with alcohol.", CAUTIONS[Subject.MEDICINE]]


def test_the_most_prominent_block_is_first(stage):
    image = page(("Welcome to the museum", 60, 40, 28), ("EXIT", 280, 220, 130), ("Mind the step", 60, 520, 28))
    said = reading(stage, image)
    assert said == ["It says: EXIT.", "It also says: Welcome to the museum.", "It also says: Mind the step."]


def test_the_detail_setting_leaves_a_reading_whole(stage):
    assert reading(stage, page(*SYRUP), detail=False) == ["It says: COUGH SYRUP.", "It also says: Not for children."]


def test_a_brief_reading_says_when_there_is_more(stage):
    assert reading(stage, page(*SYRUP), brief=True) == ["It says: COUGH SYRUP.", "There is more text."]
    assert stage.done.more == "read"
    assert reading(stage, page(SYRUP[0]), brief=True) == ["It says: COUGH SYRUP."]


def test_a_small_negation_stays_with_its_large_verb(stage, reader):
    rows = ("DO NOT", 300, 180, 44), ("ENTER", 200, 220, 130)
    assert reading(stage, page(*rows)) == ["It says: DO NOT ENTER."]
    assert printed.words(reader.label(frame(*rows)).passage) == "DO NOT ENTER"


def test_prices_stay_with_their_items(stage):
    image = table([("Coffee", "2.50"), ("Orange juice", "3.10"), ("Toast", "1.75")], (80, 620))
    assert reading(stage, image) == ["It says: Coffee, 2.50.", "Orange juice, 3.10.", "Toast, 1.75."]


def test_a_blank_cell_is_said_so_that_the_next_keeps_its_heading(stage):
    rows = [("Name", "Morning", "Evening"), ("Aspirin", "75", "25"), ("Statin", "", "40")]
    assert reading(stage, table(rows, (60, 300, 560)))[2] == "Statin, blank, 40."


def test_a_cell_that_wraps_is_read_to_its_end(stage):
    rows = [("adults and children", "take two spoons"), ("over twelve", "after meals")]
    image = table(
        [*rows, ("children of six", "take one spoon"), ("to twelve", "at night"), ("babies", "never")], (60, 440)
    )
    for y in (245, 345):
        ImageDraw.Draw(image).line((40, y, 760, y), "black", 2)
    assert reading(stage, image)[:3] == [
        "It says: adults and children over twelve, take two spoons after meals.",
        "children of six to twelve, take one spoon at night.",
        "babies, never.",
    ]


def test_columns_of_prose_are_read_one_after_the_other(stage):
    left = ["The garden is open", "to all our visitors and", "their friends from the", "first day of spring."]
    right = ["Lunch is served in", "the upper hall, and", "tea in the old barn", "by the water mill."]
    said = reading(stage, table(list(zip(left, right, strict=True)), (50, 450), pitch=40))
    assert " ".join(said).replace("..", ".").count("It also says") == 1
    words = [word.strip(".,") for word in " ".join(said).split()]
    assert words == [word.strip(".,") for word in " ".join(["It says:", *left, "It also says:", *right]).split()]


@pytest.mark.parametrize("lost_px", [25, 40, 48, 55])
def test_a_dose_cut_by_the_edge_is_never_a_larger_one(stage, lost_px):
    said = reading(stage, page(("0.5 mg every night", -lost_px, 250, 64)))
    assert said[:2] == ["The text runs off the left. Move the camera left.", "It says: unreadable mg every night."]


@pytest.mark.parametrize(("turn_deg", "move"), [(0, "right"), (90, "up"), (180, "left"), (270, "down")])
def test_the_way_to_move_is_the_wearers_however_the_print_lies(stage, turn_deg, move):
    image = page(("Please use the other entrance", 250, 250, 56)).rotate(turn_deg, expand=True)
    assert reading(stage, image)[0].endswith(f"Move the camera {move}.")


def test_a_smudged_number_is_spoken_as_unreadable(stage):
    image = page(("Take 250 tablets daily", 80, 250, 56))
    image.paste(image.crop((205, 245, 310, 320)).resize((6, 4)).resize((105, 75), Image.Resampling.BICUBIC), (205, 245))
    assert reading(stage, image)[0].replace(",", "") == "It says: Take unreadable tablets daily."


@pytest.mark.parametrize("rows", [["WALK"], ["DON'T WALK"], ["DONT", "WALK"]])
def test_a_lone_walk_is_only_a_signal(stage, rows):
    image = page(*((row, 120, 180 + 100 * n, 90) for n, row in enumerate(rows)))
    assert reading(stage, image) == ["A pedestrian signal."]


def test_letters_that_fill_the_frame_are_read(stage):
    assert reading(stage, page(("PUSH", 70, 150, 250))) == ["It says: PUSH."]


def test_fine_print_on_a_blank_page_is_read(stage):
    image = page(("Back in ten minutes", 700, 600, 20), size=(1600, 1200))
    assert reading(stage, image) == ["It says: Back in ten minutes."]


def test_a_photo_without_print_and_a_blank_frame_get_no_words(stage):
    assert stage.said("read", image=picture()) == ["I don't see any text."]
    assert reading(stage, Image.new("RGB", (640, 480), "black"))[0].startswith("It's too dark")
    assert stage.done.status == "unusable"


def test_blurred_print_is_not_taken_to_be_crossed_out(stage, data):
    said = stage.said("read", image=data / "vizwiz/images/VizWiz_val_00000031.jpg")
    assert "Samsung Recovery Solution 4" in " ".join(said) and "Crossed out" not in " ".join(said)


def test_a_link_in_a_qr_code_is_spoken(stage):
    said = reading(stage, code("https://example.org/menu", zxingcpp.BarcodeFormat.QRCode))
    assert said == ["A QR code, with a link to https://example.org/menu."]


def test_a_taught_barcode_is_spoken_by_its_name(stage):
    teach("my oat milk", barcode="0036000291452")
    said = reading(stage, code("036000291452", zxingcpp.BarcodeFormat.UPCA))
    assert said == ["The barcode is that of your oat milk."]


def test_one_product_has_one_number_in_either_kind_of_barcode():
    upc, ean = code("036000291452", zxingcpp.BarcodeFormat.UPCA), code("0036000291452", zxingcpp.BarcodeFormat.EAN13)
    assert barcodes(upc) == barcodes(ean.rotate(90, expand=True)) == [Barcode(Symbol.PRODUCT, "0036000291452")]


def test_a_label_is_the_largest_print_of_the_frame(reader):
    label = reader.label(frame(("Oat milk", 60, 100, 90), ("Rye bread", 480, 450, 26)))
    assert (printed.words(label.passage), label.more) == ("Oat milk", True)
    assert reader.label(frame()) == Label()


def test_a_logo_on_a_carton_is_no_tick_box(reader, data):
    label = reader.label(decode(data / "grocery/images/0240.jpg", short_side_px=1000))
    assert printed.words(label.passage).lower().split() == ["alpro", "soya"]


def test_three_threads_can_share_a_reader(reader):
    words = ["Kitchen", "Garage", "Library"]
    with ThreadPoolExecutor(3) as pool:
        pages = pool.map(reader.page, [frame((word, 100, 200, 80)) for word in words])
    assert [each.rows[0].text for each in pages] == words


def test_a_cancelled_reading_stops_before_its_next_row(reader):
    cancel = Event()
    findings = reader.read(frame(*LABEL), cancel)
    assert isinstance(next(findings), Row)
    cancel.set()
    with pytest.raises(Cancelled):
        next(findings)
