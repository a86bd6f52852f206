"""A PDF's letters, and which of them can be seen.

The page is drawn again without them. A letter that leaves no difference is white, covered, clipped, transparent or
turned off, and it does not matter which.
"""

import ctypes
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import pypdfium2
from pypdfium2 import raw

from firstsight.vision.typeset import UNMAPPED, Letter, Shown

Rectangle = tuple[float, float, float, float]

_MOST_LETTERS = 100_000
_SOFT_HYPHEN = 2  # what PDFium gives for a hyphen at the end of a line
_SPACES = frozenset(b" \t\r\n\xa0")
_FAINTEST = 16  # levels of one colour
_MOST_LAYERS = 4
_SIDE = 0.4  # of a letter's ink box: there is ink this near each side of it, if it is whole
_LEVEL = 0.1  # the steepest slope
_WINGDINGS = dict(zip(b"\xfb\xfc\xfd\xfe\x78\x6f\x70\x71\x72\xa8\x6c\x6e\xa7\xd8", "✘✔☒☑☒☐☐☐☐☐••••", strict=True))
_WINGDINGS_2 = dict(zip(b"\x4f\x50\x51\x52\x53\x54\xa3", "✘✔☒☑☒☒☐", strict=True))
_SYMBOL_BULLET = 0xF0B7


class Placing:
    """From a page's points to its pixels, however it is turned or cropped."""

    def __init__(self, page: pypdfium2.PdfPage, size: tuple[int, int]) -> None:
        x, y = ctypes.c_double(), ctypes.c_double()
        points = []
        for across, down in ((0, 0), (size[0], 0), (0, size[1])):
            raw.FPDF_DeviceToPage(page, 0, 0, *size, 0, across, down, x, y)
            points.append((x.value, y.value))
        self._origin = np.array(points[0])
        self.turn = np.linalg.inv(np.array(points[1:]) - self._origin) * size

    def points(self, points: np.ndarray) -> np.ndarray:
        return (points - self._origin) @ self.turn

    def boxes(self, rectangles: Sequence[Rectangle]) -> np.ndarray:
        """Each as left, top, right and bottom."""
        return np.sort(self.points(np.reshape(rectangles, (-1, 2, 2))), axis=1).reshape(-1, 4)

    def corners(self, rectangle: Rectangle) -> Rectangle:
        left, top, right, bottom = self.boxes([rectangle])[0].tolist()
        return left, top, right, bottom


@dataclass
class _Span:
    """Letters that one command draws."""

    handle: raw.FPDF_PAGEOBJECT
    font: str
    origin: tuple[float, float]
    level: bool
    members: list[int] = field(default_factory=list)


def letters_of(
    text: pypdfium2.PdfTextPage, placing: Placing, pixels: np.ndarray, draw: Callable[[], np.ndarray]
) -> list[Letter]:
    """`pixels` are what `draw` gave. They lose what is written aslant over level letters, and the page its letters."""
    page, turn = text.raw, placing.turn.tolist()
    spans: dict[int, _Span] = {}
    texts: list[str] = []
    fonts: list[str] = []
    fonts_boxes: list[Rectangle] = []
    ink_boxes: list[Rectangle] = []
    loose, (left, right, bottom, top) = raw.FS_RECTF(), (ctypes.c_double() for _ in range(4))
    for index in range(min(text.count_chars(), _MOST_LETTERS)):
        code, span = raw.FPDFText_GetUnicode(page, index), None
        if code not in _SPACES and (handle := raw.FPDFText_GetTextObject(page, index)):
            address = ctypes.addressof(handle.contents)
            span = spans.get(address) or spans.setdefault(address, _span(page, index, handle, turn))
            if not span.level:
                continue
            span.members.append(len(texts))
            raw.FPDFText_GetLooseCharBox(page, index, loose)
            raw.FPDFText_GetCharBox(page, index, left, right, bottom, top)
        texts.append(_letter(code, span.font) if span else " ")
        fonts.append(span.font if span else "")
        fonts_boxes.append((loose.left, loose.bottom, loose.right, loose.top))
        ink_boxes.append((left.value, bottom.value, right.value, top.value))
    level = [span for span in spans.values() if span.level]
    if not level:
        return []
    boxes, inks = placing.boxes(fonts_boxes), placing.boxes(ink_boxes)
    if len(level) < len(spans):  # the eye reads through a watermark, and the recogniser cannot
        for span in (span for span in spans.values() if not span.level):
            raw.FPDFPageObj_SetIsActive(span.handle, False)
        marked, pixels = pixels, draw()
        for own in (boxes[span.members].clip(0).astype(int) for span in level):
            place = np.s_[own[:, 1].min() : own[:, 3].max() + 1, own[:, 0].min() : own[:, 2].max() + 1]
            marked[place] = pixels[place]
    baselines = np.zeros(len(texts))
    for span, origin in zip(level, placing.points(np.array([span.origin for span in level])), strict=True):
        baselines[span.members] = origin[1]
    shapes = ((inks[:, 2:] - inks[:, :2]) * 1000 / np.maximum(boxes[:, 3:] - boxes[:, 1:2], 1e-6)).round().astype(int)
    places = np.vstack([boxes.T, boxes[:, 3] - boxes[:, 1], baselines]).tolist()
    glyphs = zip(fonts, *shapes.T.tolist(), strict=True)
    return list(map(Letter._make, zip(texts, *places, _shown(level, inks, pixels, draw), glyphs, strict=True)))


def _span(page: raw.FPDF_TEXTPAGE, index: int, handle: raw.FPDF_PAGEOBJECT, turn: list[list[float]]) -> _Span:
    matrix, name, x, y = raw.FS_MATRIX(), ctypes.create_string_buffer(128), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(page, index, matrix)
    raw.FPDFText_GetFontInfo(page, index, name, len(name), None)
    raw.FPDFText_GetCharOrigin(page, index, x, y)
    across, down = (matrix.a * turn[0][axis] + matrix.b * turn[1][axis] for axis in (0, 1))
    return _Span(handle, name.value.decode("latin-1"), (x.value, y.value), abs(down) < _LEVEL * across)


@lru_cache(maxsize=1024)
def _letter(code: int, font: str) -> str:
    if "Wingdings" in font and (code < 0x100 or code >> 8 == 0xF0):  # its codes are not those of any alphabet
        table = _WINGDINGS_2 if "2" in font else {} if "3" in font else _WINGDINGS
        return " " if code & 0xFF == 0x20 else table.get(code & 0xFF, UNMAPPED)
    if code in (_SOFT_HYPHEN, 0xAD, _SYMBOL_BULLET):
        return "•" if code == _SYMBOL_BULLET else "-"
    letter = chr(code) if code <= sys.maxunicode else UNMAPPED
    return " " if letter.isspace() else letter if letter.isprintable() else UNMAPPED


def _shown(spans: Sequence[_Span], inks: np.ndarray, pixels: np.ndarray, draw: Callable[[], np.ndarray]) -> list[Shown]:
    limit = np.array(pixels.shape[1::-1] * 2)
    boxes = np.hstack([np.floor(inks[:, :2]), np.ceil(inks[:, 2:])]).clip(0, limit).astype(int)
    whole, traced = np.zeros(len(inks), bool), np.zeros(len(inks), bool)
    painted = [
        span for span in spans if raw.FPDFTextObj_GetTextRenderMode(span.handle) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
    ]
    traced[[index for span in painted for index in span.members]] = True  # any that find no layer stay so
    for layer in _layers(painted, boxes, pixels.shape[:2]):
        for span in layer:
            raw.FPDFPageObj_SetIsActive(span.handle, False)
        members, without = [index for span in layer for index in span.members], draw()
        whole[members], traced[members] = _traces(pixels, without, boxes[members])
        pixels = without
    whole &= ((inks > -1) & (inks < limit + 1)).all(axis=1)
    shown = [Shown.DRAWN] * len(inks)
    for index in (index for span in spans for index in span.members if not whole[index]):
        left, top, right, bottom = boxes[index].tolist()
        under = pixels[top:bottom, left:right].reshape(-1, 3)[:, 1]
        bare = not len(under) or under.max() - under.min() <= _FAINTEST
        shown[index] = Shown.PART if traced[index] else Shown.HIDDEN if bare else Shown.OTHER
    return shown


def _layers(spans: Sequence[_Span], boxes: np.ndarray, shape: tuple[int, ...]) -> list[list[_Span]]:
    """No two of one layer overlap, or a hidden word would be credited with the ink of the word over it."""
    taken = np.zeros(shape, np.uint8)  # a bit for each layer
    layers: list[list[_Span]] = [[] for _ in range(_MOST_LAYERS)]
    for span in spans:
        lefts, tops, rights, bottoms = boxes[span.members].T.tolist()
        place = taken[min(tops) + 1 : max(*bottoms, 1) - 1, min(lefts) + 2 : max(*rights, 2) - 2]
        used = int(np.bitwise_or.reduce(place, axis=None))
        free = next((number for number in range(_MOST_LAYERS) if not used >> number & 1), None)
        if free is not None:
            place |= 1 << free
            layers[free].append(span)
    return [layer for layer in layers if layer]


def _traces(before: np.ndarray, after: np.ndarray, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each box: whether the pictures differ towards all four of its sides, and whether they differ inside it."""
    (x, y), (x_end, y_end) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    before, after = before[y:y_end, x:x_end], after[y:y_end, x:x_end]
    apart = np.maximum(before, after) - np.minimum(before, after) > _FAINTEST
    sums = np.zeros((y_end - y + 1, x_end - x + 1), np.uint16)  # it may wrap, and a letter's own sum is still right
    np.cumsum(apart[..., 0] | apart[..., 1] | apart[..., 2], axis=1, dtype=np.uint16, out=sums[1:, 1:])
    np.cumsum(sums, axis=0, out=sums)

    def inked(left: np.ndarray, top: np.ndarray, right: np.ndarray, bottom: np.ndarray) -> np.ndarray:
        return sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] > 0

    left, top, right, bottom = (boxes - [x, y, x, y]).T
    across, down = (np.minimum(np.ceil(_SIDE * side).astype(int) + 1, side) for side in (right - left, bottom - top))
    rim = (right - left > 3).astype(int)  # which a neighbour's ink may reach
    inside = inked(left + rim, top, right - rim, bottom)
    tall = inked(left, top, right, top + down) & inked(left, bottom - down, right, bottom)
    wide = inked(left, top, left + across, bottom) & inked(right - across, top, right, bottom)
    return inside & tall & wide, inside
