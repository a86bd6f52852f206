"""What was read from a picture or a file. `reading/` makes these, and a Language puts them into words."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal

from firstsight.meaning.barcode import Barcode
from firstsight.meaning.scene import Box

PAGE_GIGABYTES, PAGE_SECONDS = 1, 30  # the most that one page of a PDF may take to draw


class Mark(str, Enum):
    """What a pen has made of a word. A tick box is a word of its own, with no text, before the words that it is for."""

    STRUCK = "struck"
    TICKED = "ticked"
    UNTICKED = "unticked"
    UNCLEAR_BOX = "unclear box"
    BLANK = "blank"  # a table's empty cell, which has no text either
    TICK = "tick"  # printed with no box round it, and left where it stands in its row. It has no text
    CROSS = "cross"  # the same
    FOOTNOTE = "footnote"  # its text is its number, in raised digits
    COMMENT = "comment"  # somebody added the word to the file


@dataclass(frozen=True)
class Word:
    text: str  # if it is not sure, only a guess: good for matching, and never spoken
    sure: bool = True
    mark: Mark | None = None


@dataclass(frozen=True)
class Cell:
    """Words that run on with no wide gap: a line of prose, or a cell of a table."""

    words: tuple[Word, ...]
    box: Box  # in pixels of the page, turned so that its print is upright and level. Its height is the line's
    display: bool = False  # a value in seven segments, with its label and unit

    @property
    def text(self) -> str:
        """With its guesses and its crossed-out words, so not for speaking."""
        return " ".join(word.text for word in self.words if word.text)


@dataclass(frozen=True)
class Row:
    """Cells that stand abreast in one block, from left to right."""

    cells: tuple[Cell, ...]
    block: int = 0  # a paragraph, a table or a sign, numbered on its page in the order of reading
    tabular: bool = False  # the row stands by itself, and does not run on into the next as prose does
    followed: bool = False  # by another row of its block, or perhaps by the rest of its sentence
    typeset: bool = False  # a file spells it out, so the next row will not be long in coming
    unfinished: bool = False  # it ends a passage whose sentence is too long to wait for
    language: str = field(default="", compare=False)  # its code, if its page shows that

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for cell in self.cells for word in cell.words)

    @property
    def text(self) -> str:
        """With its guesses and its crossed-out words, so not for speaking."""
        return " ".join(cell.text for cell in self.cells)

    @property
    def box(self) -> Box:
        return around(cell.box for cell in self.cells)

    @property
    def size_px(self) -> float:
        """The height of its largest line."""
        return max(cell.box.h for cell in self.cells)


@dataclass(frozen=True)
class Passage:
    """What is spoken as one sentence. Its first and last rows may be only parts of the page's."""

    rows: tuple[Row, ...]

    @property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for row in self.rows for word in row.words)

    @property
    def text(self) -> str:
        """With its guesses and its crossed-out words, so not for speaking."""
        return " ".join(row.text for row in self.rows)


class Edge(str, Enum):
    """Of the picture as the wearer took it, however the print is turned. Clockwise."""

    LEFT = "left"
    TOP = "top"
    RIGHT = "right"
    BOTTOM = "bottom"


class Move(str, Enum):
    """The one thing to do next with the camera."""

    LEFT = "left"
    UP = "up"
    RIGHT = "right"
    DOWN = "down"
    BACK = "back"
    CLOSER = "closer"
    STILL = "still"
    SEARCH = "search"  # no print is in view


@dataclass(frozen=True)
class Cut:
    """The print that follows runs off the picture."""

    edges: frozenset[Edge]


class Unread(str, Enum):
    """Something is there that was not read."""

    PRINT = "print"
    DISPLAY = "display"
    CHANGING_DISPLAY = "changing display"  # no two frames of a stream agreed
    BARCODE = "barcode"
    EXCESS = "excess"  # more lines than one page may have
    PAGE = "page"  # a page of a file that is damaged
    COSTLY_PAGE = "costly page"  # one that is past PAGE_GIGABYTES or PAGE_SECONDS


@dataclass(frozen=True)
class PageStart:
    number: int  # from 1
    count: int


@dataclass(frozen=True)
class Mirrored:
    """The print that follows is seen from behind, or in a mirror."""


class Script(Enum):
    ARABIC = "arabic"
    BENGALI = "bengali"
    CHINESE = "chinese"  # or Japanese
    DEVANAGARI = "devanagari"
    HEBREW = "hebrew"
    KOREAN = "korean"
    TAMIL = "tamil"
    THAI = "thai"
    CYRILLIC = "cyrillic"
    GREEK = "greek"


@dataclass(frozen=True)
class OtherScript:
    """Print that no aim or light would make readable."""

    script: Script


@dataclass(frozen=True)
class OverLimit:
    """A file is refused."""

    most: int
    unit: Literal["megabytes", "megapixels", "pages"]


Note = PageStart | Cut | Unread | Mirrored | Move | OverLimit | OtherScript  # said of the print, in our own words
Found = PageStart | Row | Barcode | Cut | Unread | Mirrored | OtherScript
Part = PageStart | Passage | Barcode | Cut | Unread | Mirrored | OtherScript  # of a reading, as it is spoken


@dataclass(frozen=True)
class Page:
    """All that was found on one page."""

    rows: tuple[Row, ...] = ()  # in the order of reading: a sign's largest block first, a document from its top
    barcodes: tuple[Barcode, ...] = ()
    unread: frozenset[Unread] = frozenset()
    cut: frozenset[Edge] = frozenset()
    scripts: tuple[OtherScript, ...] = ()
    mirrored: bool = False
    number: int = 1
    count: int = 1  # of its file's pages

    @property
    def comments(self) -> tuple[Passage, ...]:
        """They are among its rows too. Any of them may overrule what is printed."""
        return tuple(Passage((row,)) for row in self.rows if any(word.mark is Mark.COMMENT for word in row.words))


@dataclass(frozen=True)
class Label:
    """What a quick look at the largest print gives."""

    passage: Passage | None = None  # sure words only, in the order of reading
    has_print: bool = False  # with no passage, there is print and it is unreadable
    more: bool = False  # than the passage holds


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in boxes), strict=True)
    return Box(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))
