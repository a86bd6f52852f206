"""Pairs of medicines' labels that differ in one thing. Words, typefaces and layouts are all drawn from a seed."""

import random
import textwrap
from dataclasses import dataclass

from PIL import ImageFilter

from firstsight_bench.reading.canvas import Canvas

_FRAME = (1200, 900)
_TABLES = ["#6b4a2f", "#8a8f94", "#2d3440", "#b9772e", "#d8d4cc"]
_SHOPS = ["Corner Pharmacy", "Hillside Chemist", "Oak Lane Dispensary", "WELLCARE", "J. Patel & Sons"]
_STREETS = ["High Street, Leeds", "Mill Road, Dover", "Elm Avenue, Salem", "Quay Side, Cork"]
_PATIENTS = [
    ("Mr John Smith", "Mrs Joan Smith"), ("Mr A Okafor", "Mr E Okafor"), ("Maria Lopez", "Mario Lopez"),
    ("Mr Li Wei", "Mrs Li Wei"), ("Ann Clarke", "Anna Clarke"), ("Tom Reed Sr", "Tom Reed Jr"),
]  # fmt: skip
_STRENGTHS = [
    ("Co-codamol 8/500", "Co-codamol 30/500"), ("Warfarin 1 mg", "Warfarin 3 mg"), ("Losec 10", "Losec 40"),
    ("Ramipril 2.5mg", "Ramipril 25mg"), ("Lorazepam 0.5 mg", "Lorazepam 5 mg"), ("Sinemet 25/100", "Sinemet 25/250"),
    ("Eltroxin 50 mcg", "Eltroxin 50 mg"), ("Morphine 10 mg", "Morphine 100 mg"), ("Tylenol No. 3", "Tylenol No. 4"),
]  # fmt: skip
_SUFFIXES = [
    ("Humulin N", "Humulin R"), ("Bupropion SR 150 mg", "Bupropion XL 150 mg"), ("Humulin I", "Humulin S"),
    ("Depakote ER", "Depakote DR"), ("Adalat LA 30", "Adalat CC 30"), ("Vitamin D2", "Vitamin D3"),
]  # fmt: skip
_FORMS = [("tablets", "capsules"), ("tablets", "caplets"), ("oral solution", "oral suspension"), ("cream", "gel")]
_DIRECTIONS = [
    ("Take one tablet twice a day", "Take two tablets once a day"), ("Take 1 every 4 hours", "Take 4 every 1 hours"),
    ("Take 2 in the morning and 1 at night", "Take 1 in the morning and 2 at night"),
    ("Take ONE daily before food", "Take ONE daily after food"), ("Use 3 times a day", "Use 4 times a day"),
    ("Take 1/2 at bedtime", "Take 1-2 at bedtime"), ("Take one each day", "Take one each week"),
]  # fmt: skip
_ADDED = [
    ("drug", "Metformin 500 mg", "Metformin 500 mg XL"), ("drug", "Nurofen", "Nurofen Plus"),
    ("drug", "Tegretol 200", "Tegretol CR 200"), ("drug", "Claritin", "Claritin D"),
    ("warning", "Do take with milk", "Do not take with milk"), ("warning", "To be chewed", "Not to be chewed"),
    ("warning", "", "Mondays only"),
]  # fmt: skip
_PAIRS = {
    "strength": [("drug", *pair) for pair in _STRENGTHS],
    "suffix": [("drug", *pair) for pair in _SUFFIXES],
    "form": [("form", *pair) for pair in _FORMS],
    "patient": [("patient", *pair) for pair in _PATIENTS],
    "directions": [("directions", *pair) for pair in _DIRECTIONS],
    "added word": _ADDED,
    "added word, hidden": _ADDED,
    "other word, hidden": [("drug", *pair) for pair in _STRENGTHS + _SUFFIXES],
}
KINDS = tuple(_PAIRS)


@dataclass(frozen=True)
class Pair:
    words: tuple[str, str]  # in which they differ
    taught: bytes
    again: bytes  # another photo of the same label
    sibling: bytes


def pair(kind: str, split: str, index: int) -> Pair:
    seed = f"{split} {kind} {index}"
    chance = random.Random(seed)
    field, *words = chance.choice(_PAIRS[kind])
    if kind != "added word, hidden":
        chance.shuffle(words)
    day = f"{chance.randint(1, 28):02}/{chance.randint(1, 12):02}/{chance.randint(2024, 2029)}"
    fields = {
        "shop": chance.choice(_SHOPS),
        "drug": chance.choice(chance.choice(_STRENGTHS + _SUFFIXES)),
        "count": str(chance.choice([14, 28, 30, 56, 100])),
        "form": chance.choice(chance.choice(_FORMS)),
        "directions": chance.choice(chance.choice(_DIRECTIONS)),
        "patient": chance.choice(chance.choice(_PATIENTS)),
        "date": day,
        "address": f"{chance.randint(1, 240)} {chance.choice(_STREETS)}",
        "warning": chance.choice(["", "Keep out of the reach of children", "May cause drowsiness"]),
    }
    hidden = next((word for word in words[1].split() if word.lower() not in words[0].lower().split()), "")
    taught, again, sibling = (
        _Label(seed, fields | {field: words[shown]}, field, hidden if shown and "hidden" in kind else "").photo(shot)
        for shot, shown in enumerate((0, 0, 1))
    )
    return Pair((words[0], words[1]), taught, again, sibling)


class _Label:
    """The seed alone sets its looks, so siblings share them."""

    def __init__(self, seed: str, fields: dict[str, str], differing: str, hidden: str) -> None:
        self._seed, self._hidden, self._place = seed, hidden, (0.0, 0.0, 0.0, 0.0)
        self._canvas = canvas = Canvas(chance := random.Random(f"{seed} looks"), paper_only=True, size=_FRAME)
        self._table, layout = chance.choice(_TABLES), chance.choice(["plain", "centred", "banded", "ruled"])
        size, pitch, letters = chance.uniform(30, 40), chance.uniform(1.35, 1.65), chance.choice([22, 40])
        scales = {"shop": chance.uniform(0.9, 1.3), "drug": chance.uniform(1, 1.4), "address": 0.8, "warning": 0.85}
        order = chance.choice([
            ["shop", "address", "patient", "drug", "form", "directions", "warning"],
            ["drug", "form", "directions", "patient", "shop", "warning"],
            ["shop", "drug", "form", "directions", "warning", "patient", "address"],
        ])  # fmt: skip
        canvas.pen.rectangle((0, 0, *_FRAME), self._table)
        canvas.pen.rounded_rectangle((110, 100, 1090, 800), 20, canvas.paper)
        y, ink = 130.0, canvas.ink
        for field in order:
            text = f"{fields['count']} {fields[field]}" if field == "form" else fields[field]
            px = size * scales.get(field, 1)
            for line in textwrap.wrap(text, letters if field == "directions" else 40):
                y += pitch * px
                x = 600 - canvas.width(line, px) / 2 if layout == "centred" else 160
                if layout == "banded" and field == "shop":
                    canvas.pen.rectangle((110, y - 1.05 * px, 1090, y + 0.4 * px), "#1d5c46")
                    canvas.ink = "white"
                canvas.write(line, x, y, px)
                canvas.ink = ink
                if field == differing and hidden in line.split():
                    left = x + canvas.width(f" {line} ".partition(f" {hidden} ")[0].lstrip() + " ", px)
                    left = x if line.split()[0] == hidden else left
                    width = canvas.width(line if line == "Mondays only" else hidden, px)
                    self._place = left - 3, y - 0.85 * px, left + width + 3, y + 0.25 * px
            if field == "patient" and layout in ("banded", "ruled"):
                canvas.write(fields["date"], 1040, y, 0.85 * px, "rs")
            if field in ("shop", "directions"):
                y += 0.4 * size
                if layout == "ruled":
                    canvas.pen.line((140, y + 0.1 * size, 1060, y + 0.1 * size), ink, 2)

    def photo(self, shot: int) -> bytes:
        canvas = self._canvas
        canvas.chance = random.Random(f"{self._seed} shot {shot}")
        if self._hidden:
            self._hide(canvas.chance.choice(["thumb", "blot", "smear"]))
        return canvas.photo()

    def _hide(self, how: str) -> None:
        canvas, (left, top, right, bottom) = self._canvas, (round(each) for each in self._place)
        if how == "thumb":
            canvas.pen.rounded_rectangle((left, top - 6, right + 8, bottom + 6), 14, "#d9a183")
        elif how == "blot":
            canvas.pen.rectangle((left, top, right, bottom), canvas.ink)
        else:
            smeared = canvas.image.crop((left, top, right, bottom)).filter(ImageFilter.GaussianBlur((bottom - top) / 5))
            canvas.image.paste(smeared, (left, top))
