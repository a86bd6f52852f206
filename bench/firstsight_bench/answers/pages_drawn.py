"""Menus, letters, bills and labels, typeset from plain text and then photographed.

A line that begins with "# " is a title, with "## " a heading, and with "~ " small print. A bar parts a table's cells, a
blank line leaves a gap, and "===" starts the second column. Any other line is a paragraph, which wraps.
"""

import random
from collections.abc import Iterator
from itertools import groupby

from pydantic import BaseModel

from firstsight_bench.reading.canvas import FRAME, Canvas

_SIZES = {"# ": 1.7, "## ": 1.25, "~ ": 0.85, "": 1.0}  # of the body's
_MARGIN_PX, _GUTTER_PX, _LARGEST_PX = 110, 130, 46


class Drawn(BaseModel):
    name: str
    text: str
    questions: str
    wide: bool = False
    centred: bool = False
    leaders: bool = False  # dots run from a row's first cell to its last
    ruled: bool = False


def photo(page: Drawn, seed: int = 0) -> bytes:
    chance = random.Random(f"{page.name} {seed}")
    canvas = Canvas(chance, paper_only=True, size=FRAME if page.wide else FRAME[::-1])
    columns, pitch = page.text.split("\n===\n"), chance.uniform(1.35, 1.6)
    width_px = (canvas.image.width - 2 * _MARGIN_PX - _GUTTER_PX * (len(columns) - 1)) / len(columns)
    for size_px in range(_LARGEST_PX, 10, -2):
        setters = [_Setter(canvas, page, size_px, pitch, width_px) for _ in columns]
        for number, (setter, column) in enumerate(zip(setters, columns, strict=True)):
            setter.y = setters[0].under_title if number else _MARGIN_PX
            setter.set(column)
        if all(setter.fits for setter in setters):
            break
    for number, setter in enumerate(setters):
        setter.draw(_MARGIN_PX + number * (width_px + _GUTTER_PX))
    return canvas.photo()


class _Setter:
    """One column, at one size of type."""

    def __init__(self, canvas: Canvas, page: Drawn, size_px: float, pitch: float, width_px: float) -> None:
        self._canvas, self._page, self._size_px, self._pitch, self._width_px = canvas, page, size_px, pitch, width_px
        self._texts: list[tuple[str, float, float, float]] = []
        self._rules: list[float] = []
        self.y = self.under_title = float(_MARGIN_PX)

    @property
    def fits(self) -> bool:
        inside = all(x >= 0 and x + self._canvas.width(t, size) <= self._width_px + 1 for t, x, _, size in self._texts)
        return inside and self.y < self._canvas.image.height - _MARGIN_PX

    def set(self, text: str) -> None:
        for cells, lines in groupby(text.splitlines(), lambda line: line.count("|")):
            if cells:
                self._table([[cell.strip() for cell in line.split("|")] for line in lines])
            else:
                for line in lines:
                    self._paragraph(line)

    def draw(self, left_px: float) -> None:
        for text, x, y, size_px in self._texts:
            self._canvas.write(text, left_px + x, y, size_px)
        for y in self._rules:
            self._canvas.pen.line((left_px, y, left_px + self._width_px, y), self._canvas.ink, 2)

    def _paragraph(self, line: str) -> None:
        mark = next(mark for mark in _SIZES if line.startswith(mark))
        size_px = self._size_px * _SIZES[mark]
        self.y += 0 if line else 0.7 * self._size_px
        for text in self._wrapped(line.removeprefix(mark), size_px):
            self.y += self._pitch * size_px
            spare_px = self._width_px - self._canvas.width(text, size_px)
            self._texts.append((text, spare_px / 2 if self._page.centred or mark == "# " else 0, self.y, size_px))
        if mark == "# ":
            self.under_title = self.y + 0.7 * self._size_px

    def _wrapped(self, text: str, size_px: float) -> Iterator[str]:
        line = ""
        for word in text.split():
            if line and self._canvas.width(f"{line} {word}", size_px) > self._width_px:
                yield line
                line = ""
            line = f"{line} {word}".strip()
        yield from [line] if line else []

    def _table(self, rows: list[list[str]]) -> None:
        """The first column is set to the left, and the others to the right."""
        size_px, width = self._size_px, self._canvas.width
        widths_px = [max(width(cell, size_px) for cell in column) for column in zip(*rows, strict=True)]
        gap_px = max((self._width_px - sum(widths_px)) / (len(widths_px) - 1), 1.5 * size_px)
        for first, *others in rows:
            self.y += self._pitch * size_px
            self._texts.append((first, 0, self.y, size_px))
            for column, cell in enumerate(others, 1):
                x = sum(widths_px[: column + 1]) + column * gap_px - width(cell, size_px)
                self._texts.append((cell, x, self.y, size_px))
            if self._page.leaders and len(others) == 1:
                start_px = width(first, size_px) + size_px / 2
                dots = int((x - size_px / 2 - start_px) / width(". ", size_px))
                self._texts.append((". " * dots, start_px, self.y, size_px))
            self._rules += [self.y + 0.4 * size_px] * self._page.ruled
