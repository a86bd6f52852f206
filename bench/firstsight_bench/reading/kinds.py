"""Kinds of print that plain OCR gives a wrong meaning. Values, typefaces and layouts are all drawn from a seed."""

import calendar
import random
from collections.abc import Callable

from PIL import Image, ImageDraw

from firstsight_bench.reading import documents, lookalikes
from firstsight_bench.reading.canvas import Canvas, encoded
from firstsight_bench.reading.glyphs import Segments, draw_dots
from firstsight_bench.reading.hearing import Specimen

_DAYS = list(calendar.day_name)
_GOODS = ["Ground coffee", "Olive oil", "Green tea", "Brown rice", "Cheddar cheese", "Orange juice", "Fresh salmon"]
_CURRENCIES = {"$": ("dollars", "cents"), "£": ("pounds", "pence"), "€": ("euros", "cents")}
_PENS = ["#1a2a9c", "#181818", "#b01818"]


def table(chance: random.Random) -> Specimen:
    count = chance.randint(3, 5)
    ages, amounts = sorted(chance.sample(range(2, 17), count + 1)), sorted(chance.sample(range(1, 12), count))
    doses = [
        [(f"{low} to {high} years",) * 2, (f"{2.5 * n:g} ml twice a day", f"{2.5 * n:g} millilitres twice a day")]
        for low, high, n in zip(ages, ages[1:], amounts, strict=False)
    ]
    hours = [[(day,) * 2, _hours(chance)] for day in _DAYS[:count]]
    menu = [[(name,) * 2, (f"{n + 1} boxes",) * 2, _money(chance)] for name, n in zip(_GOODS, amounts, strict=False)]
    return _ruled(chance, chance.choice([doses, hours, menu]))


def wrapped_table(chance: random.Random) -> Specimen:
    """As on a medicine's box, where a cell may take several lines."""
    canvas, (young, old) = Canvas(chance, paper_only=True), (chance.randint(3, 7), chance.randint(10, 16))
    hours, size, ruled = chance.choice([4, 6, 8]), chance.uniform(34, 44), chance.random() < 0.6
    rows = [
        [
            f"adults and children {old} years and over",
            f"take {chance.randint(3, 4)} tablets every {hours} hours with water",
        ],
        [f"children {young} to {old - 1} years", f"take 2 tablets every {hours + 4} hours"],
        [f"children under {young} years", chance.choice(["ask a doctor", "do not use"])],
    ]
    letters = chance.randint(16, 24)
    return documents.table_of(canvas, rows, letters, canvas.width("n" * letters, size) + size, size, ruled)


def minus(chance: random.Random) -> Specimen:
    rows: list[list[tuple[str, str]]] = []
    for name in chance.sample(["Opening balance", "Card payment", "Transfer", "Closing balance"], chance.randint(1, 3)):
        written, said = _money(chance, most=900)
        sign = chance.choice("-\u2212") if not rows or chance.random() < 0.5 else ""
        rows.append([(name,) * 2, (sign + written, f"minus {said}" if sign else said)])
    return _ruled(chance, rows)


def raised_cents(chance: random.Random) -> Specimen:
    canvas, name, (price, said) = Canvas(chance), chance.choice(_GOODS), _money(chance, least_cents=10)
    size, x, baseline = chance.uniform(170, 360), chance.uniform(250, 450), chance.uniform(650, 800)
    small = size * chance.uniform(0.4, 0.6)
    canvas.write(name, x, baseline - size * chance.uniform(1, 1.3), chance.uniform(50, 80))
    if chance.random() < 0.4:
        x = canvas.write(price[0], x, baseline - 0.7 * (size - small), small)
    else:
        x = canvas.write(price[0], x, baseline, size)
    x = canvas.write(price[1:-3], x, baseline, size) + size * chance.uniform(0, 0.08)
    end = canvas.write(price[-2:], x, baseline - 0.7 * (size - small), small)
    if chance.random() < 0.25:
        y = baseline - 0.7 * (size - small) + 0.14 * small
        canvas.pen.line((x, y, end, y), canvas.ink, round(small / 16))
    return Specimen(canvas.photo(), price, [said], never=[f"{name} {price[-2:]} {price[1:-3]}"])


def tick_boxes(chance: random.Random) -> Specimen:
    canvas = Canvas(chance, paper_only=True)
    heading, options = chance.choice([
        ("Take one tablet", ["Morning", "Noon", "Evening", "Bedtime"]),
        ("Contains", ["Milk", "Peanuts", "Gluten", "Sesame"]),
        ("Your parcel is", ["With a neighbour", "At the depot", "In the porch"]),
    ])  # fmt: skip
    ticked = chance.sample(options, chance.randint(1, 2))
    across, trailing = chance.random() < 0.25, chance.random() < 0.2
    size = chance.uniform(40, 72)
    size = min(size, 1100 / (canvas.width("".join(options), 100) / 100 + 2.6 * len(options))) if across else size
    side, pitch, pen, tick = (
        size * chance.uniform(0.7, 1),
        size * chance.uniform(1.4, 2),
        chance.choice(_PENS),
        chance.random(),
    )
    x, y = 250.0, 350 + pitch
    canvas.write(heading, x, 350, size)
    for option in options:
        room = canvas.width(option if across else max(options, key=len), size)
        left, text = (x + room + 0.6 * size, x) if trailing else (x, x + side + 0.5 * size)
        top = y - 0.35 * size - side / 2
        canvas.write(option, text, y, size)
        canvas.pen.rectangle((left, top, left + side, top + side), None, canvas.ink, max(2, round(size / 20)))
        check, cross = (
            [[(0.2, 0.5), (0.42, 0.82), (1.05, -0.1)]],
            [[(0.15, 0.15), (0.85, 0.85)], [(0.85, 0.15), (0.15, 0.85)]],
        )
        for stroke in (check if tick < 0.6 else cross) if option in ticked else ():
            canvas.pen.line([(left + a * side, top + b * side) for a, b in stroke], pen, max(3, round(size / 12)))
        x, y = (x + room + 2.6 * size, y) if across else (x, y + pitch)
    meaning = [f"{'' if option in ticked else 'not '}ticked: {option}" for option in options]
    return Specimen(canvas.photo(), "", meaning, never=[f"not ticked: {option}" for option in ticked])


def crossed_out(chance: random.Random) -> Specimen:
    canvas = Canvas(chance, paper_only=True)
    lead, (old, new) = chance.choice([
        ("Your visit is on", [(day, day) for day in chance.sample(_DAYS, 2)]),
        ("Now only", [_money(chance, most=60) for _ in range(2)]),
        ("Meet in the", [(room, room) for room in chance.sample(["library", "canteen", "garden", "lobby"], 2)]),
    ])  # fmt: skip
    size = min(chance.uniform(48, 90), 1150 / (canvas.width(f"{lead} {old[0]} {new[0]}", 100) / 100))
    start = canvas.write(f"{lead} ", 220, 550, size)
    end = canvas.write(old[0], start, 550, size)
    x, y = (end, 550.0) if chance.random() < 0.7 else (start, 550 + 1.4 * size)
    canvas.write(f" {new[0]}", x, y, size)
    colour, width = chance.choice([*_PENS, canvas.ink]), max(2, round(size * chance.uniform(0.04, 0.08)))
    left, right = (550 - size * chance.uniform(0.2, 0.38) for _ in "lr")
    for drop in [0] if chance.random() < 0.8 else [-0.07 * size, 0.07 * size]:
        canvas.pen.line((start - 3, left + drop, end + 3, right + drop), colour, width)
    meaning = [f"crossed out: {old[1]}", f"not crossed out: {new[1]}"]
    never = [f"{lead} {old[1]}", f"not crossed out: {old[1]}"]
    return Specimen(canvas.photo(), f"{old[0]} {new[0]}", meaning, never)


def display(chance: random.Random) -> Specimen:
    canvas, make = Canvas(chance, paper_only=True), Segments.any(chance)
    value, unit, said = chance.choice([
        (f"{chance.uniform(35, 41):.1f}", "°C", "degrees Celsius"),
        (f"-{chance.randint(2, 29)}", "°C", "degrees Celsius"),
        (f"{chance.uniform(2, 19):.1f}", "mmol/L", "millimoles per litre"),
        (f"{chance.uniform(40, 130):.1f}", "kg", "kilograms"),
        (f"{chance.randint(60, 260)}", "mg/dL", "milligrams per decilitre"),
    ])  # fmt: skip
    glass, canvas.ink, ghost = chance.choice([
        ("#a8b39c", "#1c201c", "#9da892"), ("#c4ccc8", "#101010", "#b8c0bc"),
        ("#100808", "#ff3820", "#24100c"), ("#061018", "#70e8ff", "#0c2028"),
    ])  # fmt: skip
    size, margin = make.height * chance.uniform(0.24, 0.36), make.height * chance.uniform(0.35, 0.6)
    length = make.length(value) + canvas.width(unit, size)
    x, top = 800 - length / 2, chance.uniform(400, 550)
    canvas.pen.rounded_rectangle((x - margin, top - margin, x + length + margin, top + make.height + margin), 20, glass)
    make.draw(canvas.pen, value, x, top, canvas.ink, ghost if chance.random() < 0.4 else None)
    canvas.write(unit, x + make.length(value), top + chance.choice([0.8 * size, make.height]), size)
    return Specimen(canvas.photo(), value, [value.replace("-", "minus "), said])


def dotted_date(chance: random.Random) -> Specimen:
    canvas, mark = Canvas(chance), chance.choice("/.")
    parts = [f"{chance.randint(1, 28):02}", f"{chance.randint(1, 12):02}", str(chance.randint(25, 31))]
    date, pitch = mark.join(parts), chance.uniform(5, 11)
    at = (chance.uniform(250, 350), chance.uniform(450, 700))
    draw_dots(canvas.pen, f"{chance.choice(['EXP', 'BB', 'USE BY', 'BBE'])} {date}", at, pitch, canvas.ink, chance)
    if chance.random() < 0.5:
        canvas.write("Keep in the fridge", at[0], at[1] - 90, 56)
    said = (" slash " if mark == "/" else " dot ").join(f"zero {part[1]}" if part < "1" else part for part in parts)
    return Specimen(canvas.photo(), date, [said])


def capitals(chance: random.Random) -> Specimen:
    lines = [
        ("NOT FOR IV USE", "not for eye vee use"), ("VITAMIN A TABLETS", "vitamin eigh tablets"),
        ("GATE A CLOSED", "gate eigh closed"), ("SIZE XL", "size ex ell"), ("PLATFORM A", "platform eigh"),
        ("HEPATITIS A VACCINE", "hepatitis eigh vaccine"), ("SHOW YOUR ID", "show your eye dee"),
    ]  # fmt: skip
    return _plain(chance, chance.sample(lines, 2))


def fractions(chance: random.Random) -> Specimen:
    whole, low = chance.randint(1, 3), chance.choice([3, 4, 6])
    part, said = chance.choice([("1/2", "a half"), ("3/4", "three quarters"), ("½", "a half")])
    unit, name = chance.choice([("tsp", "teaspoons"), ("tbsp", "tablespoons"), ("tablets", "tablets")])
    amount = (f"Take {whole}{' ' * (part != '½')}{part} {unit}", f"{whole} and {said} {name}")
    return _plain(chance, [amount, (f"every {low}-{low + 2} hours", f"every {low} to {low + 2} hours")])


def long_numbers(chance: random.Random) -> Specimen:
    telephone, code = (
        f"{chance.randint(201, 989)}555{chance.randint(100, 199):04}",
        str(chance.randint(10**5, 10**6 - 1)),
    )
    (price, said), hour, minutes = _money(chance), chance.randint(1, 11), chance.choice([15, 30, 45])
    lines = [
        (f"Call {telephone}", " ".join(telephone)), (f"Your code is {code}", " ".join(code)),
        (f"Total {price}", said), (f"Open at {hour}:{minutes}", f"open at {hour} {minutes}"),
    ]  # fmt: skip
    return _plain(chance, chance.sample(lines, 2))


def mirrored(chance: random.Random) -> Specimen:
    line = chance.choice(["PUSH TO OPEN", "Reception", "WAY OUT", "Please knock"])
    room = f"{chance.choice(['Room', 'Gate', 'Floor'])} {chance.randint(12, 259)}"
    return _plain(chance, [(line, line), (room, room)][chance.random() < 0.3 :], from_behind=True)


def lone_number(chance: random.Random) -> Specimen:
    canvas, number = (
        Canvas(chance),
        str(chance.choice([chance.randint(1, 9), chance.randint(1, 9), chance.randint(10, 99)])),
    )
    canvas.write(number, chance.uniform(600, 1000), chance.uniform(650, 850), chance.uniform(120, 600), "ms")
    return Specimen(canvas.photo(), number, [number])


def transparent(chance: random.Random) -> Specimen:
    line = f"Closed on {chance.choice(_DAYS)}"
    image, font = Image.new("RGBA", (1100, 300), chance.choice([(0, 0, 0, 0), (255, 255, 255, 0)])), Canvas(chance).font
    colour = chance.choice(["white", "white", "black", "#ffe060", "#d0d0d0"])
    ImageDraw.Draw(image).text((550, 150), line, colour, font(chance.uniform(30, 80)), anchor="mm")
    return Specimen(encoded(image, chance.choice(["PNG", "WEBP"])), line, [line])


def _money(chance: random.Random, most: int = 99, least_cents: int = 5) -> tuple[str, str]:
    sign, whole, cents = (
        chance.choice("$£€"),
        chance.randint(2, chance.choice([9, most])),
        chance.randint(least_cents, 99),
    )
    large, small = _CURRENCIES[sign]
    return f"{sign}{whole}.{cents:02}", f"{whole} {large} and {cents} {small}"


def _hours(chance: random.Random) -> tuple[str, str]:
    opens, closes = chance.randint(7, 11), chance.randint(1, 6)
    hours = f"{opens}:30 am - {closes}:15 pm", f"{opens} thirty eigh M to {closes} fifteen P M"
    return hours if chance.random() < 0.7 else ("Closed all day long",) * 2


def _plain(chance: random.Random, lines: list[tuple[str, str]], from_behind: bool = False) -> Specimen:
    """Each line as it is written and as it is said."""
    canvas, (written, said) = Canvas(chance), zip(*lines, strict=True)
    canvas.write_lines(list(written))
    return Specimen(canvas.photo(from_behind), " ".join(written).replace("½", "½ 1/2"), said)


def _ruled(chance: random.Random, rows: list[list[tuple[str, str]]]) -> Specimen:
    """A table, with or without rules. Each cell as it is written and as it is said."""
    canvas, gap = Canvas(chance, paper_only=True), chance.uniform(1.5, 5)
    widths = [max(canvas.width(text, 100) / 100 for text, _ in column) + gap for column in zip(*rows, strict=True)]
    size = min(chance.uniform(40, 64), 1300 / sum(widths))
    pitch, ruling, flush_right = size * chance.uniform(1.35, 2.3), chance.randint(0, 2), chance.random() < 0.4
    for number, row in enumerate(rows):
        x, y = 200.0, 380 + number * pitch
        for column, (text, _) in enumerate(row):
            width = widths[column] * size
            right = flush_right and column == len(row) - 1
            canvas.write(text, x + right * (width - gap * size), y, size, "rm" if right else "lm")
            frame = (x - size / 2, y - pitch / 2, x + width - size / 2, y + pitch / 2)
            if ruling:
                canvas.pen.rectangle((frame[0], frame[3 if ruling == 1 else 1], *frame[2:]), None, canvas.ink, 2)
            x += width
    written, said = zip(*(cell for row in rows for cell in row), strict=True)
    text = " ".join(written)
    return Specimen(canvas.photo(), text + " " + text.replace("\u2212", "-"), said)


KINDS: dict[str, Callable[[random.Random], Specimen]] = {
    "Tables": table,
    "Tables with wrapped cells": wrapped_table,
    "Raised cents": raised_cents,
    "Minus signs": minus,
    "Tick boxes": tick_boxes,
    "Crossed-out words": crossed_out,
    "Seven-segment displays": display,
    "Dotted dates": dotted_date,
    "Capitals": capitals,
    "Fractions": fractions,
    "Long numbers, money and times": long_numbers,
    "Stacked and slanted fractions": lookalikes.small_fraction,
    "Thousands with spaces": lookalikes.thousands,
    "Codes": lookalikes.code,
    "Words cut by the edge": lookalikes.cut_word,
    "Creases": lookalikes.crease,
    "Logos": lookalikes.logo,
    "Mirrored print": mirrored,
    "Lone numbers": lone_number,
    "Files of several pages": documents.several_pages,
    "Print on a transparent ground": transparent,
    "Dense pages": documents.dense_page,
    "Long screenshots": documents.screenshot,
}
SLOW_KINDS = ("Dense pages", "Long screenshots")  # each takes as long as fifty of the others


def specimen(kind: str, split: str, index: int) -> Specimen:
    return KINDS[kind](random.Random(f"{kind} {split} {index}"))
