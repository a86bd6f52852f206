"""What a PDF says is on a page, placed in the page's pixels."""

from enum import Enum
from typing import NamedTuple

UNMAPPED = "\ufffd"
TICKED_BOX, EMPTY_BOX = "☑", "☐"


class Shown(Enum):
    DRAWN = "drawn"  # its own ink is on the page, whole
    HIDDEN = "hidden"  # nothing is to be seen in its place
    PART = "part"  # only some of its ink
    OTHER = "other"  # ink that is not its own, as under a scan's layer of recognised text


class Letter(NamedTuple):
    text: str  # UNMAPPED if its font does not say which letter it is
    left: float
    top: float  # its box is as high as its font, whatever the letter
    right: float
    bottom: float
    height: float
    baseline: float
    shown: Shown = Shown.DRAWN
    glyph: tuple[str, int, int] = ("", 0, 0)  # its font, and its ink's width and height in thousandths of the font's


class Comment(NamedTuple):
    text: str
    corners: tuple[float, float, float, float] | None = None  # if it is written out on the page


class Typeset(NamedTuple):
    letters: tuple[Letter, ...] = ()  # in the file's own order, spaces among them. Only those that are level
    comments: tuple[Comment, ...] = ()


class Refused(Enum):
    """Why a file or a page was not drawn."""

    DAMAGED = "damaged"
    LOCKED = "locked"
    PIXELS = "pixels"
    WORK = "work"
