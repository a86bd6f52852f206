"""Whole pages and files of pages, with numbered lines so that their order can be checked."""

import io
import random
import textwrap

from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

from firstsight_bench.reading.canvas import Canvas, encoded
from firstsight_bench.reading.hearing import Specimen

_WHO = ["The clinic", "Your landlord", "The library", "Our driver", "The council", "Your bank", "The school"]
_DOES = ["will send", "has kept", "must check", "can replace", "will collect", "has signed"]
_WHAT = ["your letter", "the blue form", "both keys", "every parcel", "the new card", "this notice"]
_WHEN = ["next week", "before noon", "this month", "after lunch", "every spring"]


def sentence(chance: random.Random) -> str:
    return " ".join(chance.choice(part) for part in (_WHO, _DOES, _WHAT, _WHEN)) + "."


def page(chance: random.Random, size: tuple[int, int], print_px: int, pitch_px: int) -> tuple[Image.Image, list[str]]:
    """Filled with lines, and how each of them begins."""
    canvas, openings = Canvas(chance, paper_only=True, size=size), []
    margin = size[0] // 14
    for number, y in enumerate(range(margin + print_px, size[1] - margin, pitch_px), 1):
        openings.append(line := f"Line {number}")
        line += ":"
        while canvas.width(longer := f"{line} {sentence(chance)}", print_px) < size[0] - 2 * margin:
            line = longer
        canvas.write(line, margin, y, print_px)
    return canvas.image, openings


def dense_page(chance: random.Random) -> Specimen:
    image, openings = page(chance, (3000, 4000), chance.randint(18, 24), chance.randint(34, 44))
    return Specimen(encoded(image, "JPEG", quality=85), " ".join(openings), openings)


def screenshot(chance: random.Random) -> Specimen:
    image, openings = page(chance, (1080, chance.randint(9000, 12000)), chance.randint(24, 28), chance.randint(50, 64))
    return Specimen(encoded(image, "PNG", compress_level=1), " ".join(openings), openings)


def several_pages(chance: random.Random) -> Specimen:
    lines = [sentence(chance) for _ in range(chance.randint(2, 3))]
    content = typeset_pdf([[line] for line in lines]) if chance.random() < 0.4 else scanned(chance, lines)
    return Specimen(content, "", lines)


def scanned(chance: random.Random, lines: list[str], kind: str | None = None) -> bytes:
    """A TIFF or a PDF of pictures, with a line on each page."""
    canvases = [Canvas(chance, paper_only=True, size=(1240, 1754)) for _ in lines]
    for canvas, line in zip(canvases, lines, strict=True):
        canvas.write(line, 100, chance.uniform(200, 900), chance.uniform(24, 32))
    first, *rest = (canvas.image for canvas in canvases)
    kind = kind or chance.choice(["TIFF", "PDF"])
    return encoded(first, kind, save_all=True, append_images=rest, resolution=150, compression="tiff_lzw")


def typeset_pdf(pages: list[list[str]]) -> bytes:
    """With a text layer."""
    data = io.BytesIO()
    with rc_context({"pdf.fonttype": 42}), PdfPages(data, metadata={"CreationDate": None}) as pdf:
        for lines in pages:
            figure = Figure(figsize=(8.27, 11.69))
            for number, line in enumerate(lines):
                figure.text(0.1, 0.92 - 0.019 * number, line, size=11)
            pdf.savefig(figure)
    return data.getvalue()


def close_table(chance: random.Random) -> Specimen:
    """Its cells wrap, and its longest line is under a letter's height from the next column."""
    canvas, size, ruled = Canvas(chance, paper_only=True), chance.uniform(34, 44), chance.random() < 0.6
    age = chance.randint(10, 16)
    rows = [
        [f"adults and children {age} years and over", f"take {chance.randint(3, 4)} tablets every 4 hours with water"],
        [f"children 6 to {age - 1} years", "take 2 tablets every 8 hours"],
        ["children under 6 years", "ask a doctor"],
    ]
    letters = chance.randint(16, 24)
    widest_px = max(canvas.width(line, size) for row in rows for line in textwrap.wrap(row[0], letters))
    return table_of(canvas, rows, letters, widest_px + size * chance.uniform(0.35, 0.9), size, ruled)


def table_of(
    canvas: Canvas, rows: list[list[str]], letters: int, column_px: float, size: float, ruled: bool
) -> Specimen:
    """Each cell wraps at so many letters."""
    y = 300.0
    for cells in ([textwrap.wrap(text, letters) for text in row] for row in rows):
        for column, lines in enumerate(cells):
            for number, line in enumerate(lines):
                canvas.write(line, 180 + column * column_px, y + 1.25 * size * number, size, "lm")
        y += size * (1.25 * max(map(len, cells)) + (0.4 if ruled else 0.9))
        if ruled:
            canvas.pen.line((160, y - 0.8 * size, 160 + 2 * column_px, y - 0.8 * size), canvas.ink, 2)
    texts = [text for row in rows for text in row]
    return Specimen(canvas.photo(), " ".join(texts), texts)


def facing_pages(chance: random.Random) -> Specimen:
    canvas, size, width_px = Canvas(chance, paper_only=True), chance.uniform(24, 32), 620
    gutter_px, sentences = size * chance.choice([0.7, 1, 1.5, 3, 5]), chance.randint(3, 9)
    drop_px, justified = chance.choice([0, 0, 0.3, 0.6]) * size, chance.random() < 0.5
    texts = [" ".join(sentence(chance) for _ in range(sentences)) for _ in range(2)]
    for side, text in enumerate(texts):
        lines: list[list[str]] = [[]]
        for word in text.split():
            lines += [[]] * (canvas.width(" ".join([*lines[-1], word]), size) > width_px)
            lines[-1].append(word)
        for number, words in enumerate(lines):
            x, space_px = 120 + side * (width_px + gutter_px), canvas.width(" ", size)
            if justified and words is not lines[-1]:
                space_px = (width_px - sum(canvas.width(word, size) for word in words)) / (len(words) - 1)
            for word in words:
                x = canvas.write(word, x, 250 + side * drop_px + 1.35 * size * number, size) + space_px
    return Specimen(canvas.photo(), " ".join(texts), texts)
