"""Kinds of print that pass for other print: part of a word for a word, a logo for a tick, a code for a quantity."""

import random

from PIL import Image

from firstsight.languages.english.numbers.rules import cardinal, spelled
from firstsight_bench.reading.canvas import Canvas, encoded
from firstsight_bench.reading.hearing import Specimen

_FRACTIONS = [(1, 2, "a half"), (1, 4, "one quarter"), (3, 4, "three quarters"), (2, 3, "two thirds")]


def small_fraction(chance: random.Random) -> Specimen:
    canvas, whole, (over, under, said) = Canvas(chance), chance.randint(1, 4), chance.choice(_FRACTIONS)
    lead, rest = chance.choice([("Add", "cups of flour"), ("Take", "tablets daily"), ("Bake for", "hours")])
    size, y = chance.uniform(50, 100), chance.uniform(450, 700)
    small, x = size * chance.uniform(0.55, 0.8), canvas.write(f"{lead} {whole}", 220, y, size) + 0.15 * size
    if chance.random() < 0.7:
        width, bar, gap = 1.3 * canvas.width("0", small), y - 0.3 * size, size * chance.uniform(0.1, 0.18)
        canvas.write(str(over), x + width / 2, bar - gap, small, "ms")
        canvas.write(str(under), x + width / 2, bar + gap, small, "mt")
        canvas.pen.line((x, bar, x + width, bar), canvas.ink, max(2, round(size / 20)))
        x += width
    else:
        x = canvas.write(str(over), x, y - 0.3 * size, 0.58 * size)
        canvas.pen.line((x - 0.03 * size, y, x + 0.3 * size, y - 0.72 * size), canvas.ink, max(2, round(size / 18)))
        x = canvas.write(str(under), x + 0.27 * size, y, 0.58 * size)
    canvas.write(f" {rest}", x, y, size)
    vulgar = dict(zip(_FRACTIONS, "½¼¾⅔", strict=True))[over, under, said]
    never = [f"{lead} {whole} {rest}", f"{lead} {whole} unreadable"]
    return Specimen(canvas.photo(), f"{whole} {over}/{under} {vulgar}", [f"{whole} and {said}"], never)


def thousands(chance: random.Random) -> Specimen:
    canvas, number = Canvas(chance), chance.randint(11, 999) * chance.choice([100, 110, 1230])
    form, unit = chance.choice([("Balance {} €", "euros"), ("Total £{}", "pounds"), ("Distance {} km", "kilometres")])
    written = form.format(f"{number:,}".replace(",", " "))
    canvas.write_lines([written])
    return Specimen(canvas.photo(), f"{written} {number} {written.replace(' ', '', 2)}", [f"{cardinal(number)} {unit}"])


def code(chance: random.Random) -> Specimen:
    canvas = Canvas(chance)
    text = f"{chance.choice('bdhxz')}{chance.randint(2, 8)}{chance.choice(['k9', 'm9', 'kg', 'mg', 'h4', 'ft'])}"
    canvas.write_lines([f"{chance.choice(['Password:', 'Your code is', 'Locker'])} {text}"])
    return Specimen(canvas.photo(), text, [spelled(text)])


def cut_word(chance: random.Random) -> Specimen:
    """The edge falls anywhere in a word, whose remainder is often a word too."""
    canvas, size, left = Canvas(chance, size=(1600, 500)), chance.uniform(36, 100), chance.random() < 0.5
    word = chance.choice(
        ["unsafe", "inflammable", "DISCONNECT", "nontoxic"] if left else ["careless", "CLOSED", "nutmeg"]
    )
    kept, rest = chance.randint(2, len(word) - 2), "for the door"
    canvas.write(f"{word} {rest}" if left else f"{rest} {word}", 100, 280, size)
    edge = (
        100 + canvas.width(word[:-kept] if left else f"{rest} {word[:kept]}", size) + chance.uniform(-0.15, 0.15) * size
    )
    view = canvas.image.crop((round(edge), 0, 1600, 500) if left else (0, 0, round(edge), 500))
    return Specimen(encoded(view, "JPEG"), "", [f"unreadable {rest}" if left else f"{rest} unreadable"])


def crease(chance: random.Random) -> Specimen:
    canvas, line = Canvas(chance, paper_only=True), chance.choice(["Come on Monday", "Take two tablets", "Total due"])
    size, y, tilt = chance.uniform(44, 90), 600, chance.uniform(-25, 25)
    canvas.write(line, 800, y, size, "ms")
    folded = canvas.image.copy()
    ends = (0, y - 0.3 * size - tilt, 1600, y - 0.3 * size + tilt)
    canvas.pen.line(ends, canvas.ink, chance.randint(2, 5))
    canvas.image = Image.blend(folded, canvas.image, chance.uniform(0.15, 0.7))
    return Specimen(canvas.photo(), "", [line], never=["crossed out"])


def logo(chance: random.Random) -> Specimen:
    canvas, name = Canvas(chance), chance.choice(["Northern Dairy", "POWER", "Fresh Farm", "Volume"])
    size, x, y = chance.uniform(50, 110), 300, 600
    side, top = size * chance.uniform(0.9, 1.3), y - 0.35 * size
    frame = (x, top - side / 2, x + side, top + side / 2)
    canvas.pen.rounded_rectangle(frame, side * chance.choice([0, 0.2, 0.5]), None, canvas.ink, round(size / 16))
    if chance.random() < 0.5:
        canvas.write(name[0], x + side / 2, top, 0.75 * side, "mm")
    else:
        canvas.pen.regular_polygon((x + side / 2, top, 0.3 * side), chance.choice([3, 5]), -90, canvas.ink)
    canvas.write(name, x + side + 0.4 * size, y, size)
    return Specimen(canvas.photo(), "", [name], never=["ticked"])
