"""What a page is made of: sentences, fields, priced items and rows of tables, each under its heading."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property

from firstsight.languages.english.facts.money import AMOUNT
from firstsight.meaning.page import Cell, Mark, Row, Word

_BARE_PRICE = re.compile(r"\d{1,3}(?:\.\d)?")
_STOCK_CODE = re.compile(r"[A-Z]{2,}-?\d{2,}[A-Z\d-]*")
_NO_COST = re.compile(r"\b(?:balance|(?:paid|money) in|credits?|deposits)\b", re.I)


class Form(Enum):
    HEADING = auto()
    PROSE = auto()
    FIELD = auto()  # any other line that stands by itself, or a row of a table
    ITEM = auto()  # a thing and its price


@dataclass(eq=False)
class Entry:
    form: Form
    rows: list[Row]
    columns: dict[int, Cell] = field(default_factory=dict)  # the headings of its last row's cells, by their places
    notes: list[Row] = field(default_factory=list)  # what is said of an item, under it
    heading: "Entry | None" = None

    @cached_property
    def text(self) -> str:
        """With its guesses, so only for matching."""
        return " ".join(row.text for row in (*self.rows[:-1], self.headed(), *self.notes))

    def headed(self, only: Iterable[int] | None = None) -> Row:
        """Its last row, with each cell after its column's heading."""
        row = self.rows[-1]
        places = range(len(row.cells)) if only is None else sorted({0, *only})
        cells = (
            replace(cell, words=(*self.columns[place].words, *cell.words)) if place in self.columns else cell
            for place in places
            for cell in [row.cells[place]]
        )
        return replace(row, cells=tuple(cells))

    @cached_property
    def prices(self) -> dict[int, "Price"]:
        """Of an item: the last in each cell that has one, by the cell's place."""
        cells = self.rows[-1].cells if self.form is Form.ITEM else ()
        found = {place: price for place, cell in enumerate(cells) if (price := price_in(cell))}
        return found or {len(cells) - 1: price for cell in cells[-1:] if (price := bare_price_in(cell))}

    @cached_property
    def costs(self) -> dict[int, "Price"]:
        """Those of its prices that are not a statement's running balance, or money that came in."""
        others = [place for place, heading in self.columns.items() if _NO_COST.search(heading.text)]
        return {place: price for place, price in self.prices.items() if place not in others}

    @cached_property
    def name(self) -> list[Cell]:
        """Of an item: the words before its first price, less a till's codes."""
        *above, last = self.rows
        if above:
            return [cell for row in above for cell in less_codes(row.cells) if len(cell.text) > 2]
        place, price = next(iter(self.prices.items()))
        words = last.cells[place].words
        start = next(index for index, word in enumerate(words) if word is price.words[0])
        cells = less_codes([*last.cells[:place], replace(last.cells[place], words=words[:start])])
        while len(cells) > 1 and cells[-1].text.isdigit():  # how many
            cells.pop()
        return cells[len(cells) > 1 and is_stock_code(cells[0]) :]


@dataclass(frozen=True)
class Price:
    words: tuple[Word, ...]
    cents: int
    sure: bool


def price_in(cell: Cell) -> Price | None:
    found = [index for index, word in enumerate(cell.words) if AMOUNT.search(word.text)]
    if not (amounts := list(AMOUNT.finditer(cell.text))):
        return None
    amount = amounts[-1][0]
    words = cell.words[found[-1] :][:1] if found else cell.words[-2:]  # "12 €" is two words
    signs = [word for word in cell.words if re.fullmatch(r"[$£€¥₹]", word.text)][-1:]
    words = tuple(word for word in cell.words if any(word is each for each in (*words, *signs)))
    cents = int(re.sub(r"\D", "", amount)) * (1 if re.search(r"[.,]\d\d$|[p¢]$", amount) else 100)
    negative = re.search(r"[-\u2212(]\D{0,3}\d|\d-$|\dCR\b", " ".join(word.text for word in words))
    return Price(words, -cents if negative else cents, _sure(words))


def bare_price_in(cell: Cell) -> Price | None:
    """Some menus print no sign and no cents."""
    word = cell.words[-1]
    return Price((word,), round(100 * float(word.text)), _sure([word])) if _BARE_PRICE.fullmatch(word.text) else None


def less_codes(cells: Iterable[Cell]) -> list[Cell]:
    """A stock number comes before what it is the number of, whereas a wine's year may come anywhere."""
    bare = (
        replace(cell, words=tuple(word for place, word in enumerate(cell.words) if not _is_a_code(word.text, place)))
        for cell in cells
    )
    return [cell for cell in bare if cell.words]


def is_stock_code(cell: Cell) -> bool:
    return bool(_STOCK_CODE.fullmatch(cell.text.rstrip(" \ufffd")))


def _is_a_code(text: str, place: int) -> bool:
    return bool(re.search(r"\d{7}\W*$", text) or (not place and re.fullmatch(r"(?!(?:19|20)\d\d$)\d{4,}", text)))


def _sure(words: Iterable[Word]) -> bool:
    return all(word.sure and word.mark is not Mark.STRUCK for word in words)
