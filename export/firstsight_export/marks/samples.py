"""Lines of nonsense, drawn with marks whose places are known, and seen as reading would see them."""

import random
import string
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from firstsight.reading.ink import ink_of
from firstsight.reading.lines import Line
from firstsight.reading.marks import LINE_PX, STEP_PX, Kind

COLUMNS = 288
# The shares in which ink is taken for paper, as it is when a frame borders the line.
INVERTED_PRINT, INVERTED_DISPLAYS = 0.1, 0.25

_EM = 40  # pixels. Lengths below are in ems
_SIZE, _BASELINE = (18 * _EM, 4 * _EM), 2.4 * _EM
_LETTERS = "eeeeeeettttaaaaoooiiinnnsssrrrhhddllccuummwffggyppbvkxjqz"
_ODDMENTS = [
    "-", "\u2013", "\u2014", "•", "·", "*", "&", "+", "=", "°C", "°F", "°", "%", "#", "@", "O", "o", "0", "D", "a", "B",
    "8", "X", "x", "I", "|", "()", "(0)", "-----", "=====", ".....", "_____", "©", "®", "am", "pm", "mm", "ee", "EE",
    "44", "%", "5%", "10%", "1/2", "3/4", "÷", "±", "1-2", ":",
]  # fmt: skip


class _Drawing:
    def __init__(self, chance: random.Random, typeface: Path) -> None:
        self.chance, self.typeface = chance, typeface
        self.image = Image.new("L", _SIZE, 0)
        self.pen = ImageDraw.Draw(self.image)
        self.spans: list[tuple[float, float, Kind]] = []
        self.x = chance.uniform(0.5, 3) * _EM
        self._case = chance.choice([str.lower, str.lower, str.title, str.title, str.upper])
        self._heavy = chance.random() < 0.08

    def between(self, low: float, high: float) -> float:
        return self.chance.uniform(low, high) * _EM

    def write(self, text: str, size: float = 1.0, rise_px: float = 0.0) -> tuple[float, float]:
        font, start = _font(self.typeface, round(size * _EM)), self.x
        self.pen.text((start, _BASELINE - rise_px), text, 255, font, anchor="ls", stroke_width=int(self._heavy))
        self.x += font.getlength(text)
        return start, self.x

    def digits(self, fewest: int, most: int) -> str:
        return "".join(self.chance.choices(string.digits, k=self.chance.randint(fewest, most)))

    def token(self) -> str:
        chance, roll = self.chance, self.chance.random()
        if roll < 0.6:
            return self._case("".join(chance.choices(_LETTERS, k=chance.randint(2, 9))))
        if roll < 0.87:
            tail = chance.choice(["", "", chance.choice("...,:/-") + self.digits(1, 2), "%", "mg", "g", "p"])
            return chance.choice(["", "", "$", "£", "€", "-"]) + self.digits(1, 4) + tail
        return chance.choice(_ODDMENTS)

    def stroke(self, points: Sequence[tuple[float, float]], level: int, width: float) -> None:
        """In ink of its own, which may cover the print or let it show through."""
        layer = Image.new("L", _SIZE, 0)
        ImageDraw.Draw(layer).line(list(points), 255, max(1, round(width)), joint="curve")
        under = self.image.copy()
        self.image.paste(level, mask=layer)
        if self.chance.random() < 0.6:
            self.image.paste(Image.fromarray(np.maximum(np.asarray(under), np.asarray(self.image))))

    def struck(self) -> None:
        chance, words = self.chance, [self.token() for _ in range(self.chance.choice([1, 1, 1, 2, 4]))]
        start, end = self.write(" ".join(word for word in words if word not in _ODDMENTS) or self.digits(2, 3))
        level, width, style = chance.randint(130, 255), self.between(0.03, 0.11), chance.random()
        across = np.linspace(start - self.between(-0.05, 0.2), end + self.between(-0.05, 0.2), 12)
        middle, tilt = self.between(0.19, 0.4), self.between(-0.1, 0.1) * (chance.random() < 0.6)
        steep = self.between(0.2, 0.42)
        ways = (
            [(middle, tilt)] if style < 0.6
            else [(middle - 0.07 * _EM, tilt), (middle + 0.07 * _EM, tilt)] if style < 0.75
            else [(0.33 * _EM, chance.choice([-1, 1, 1]) * steep)] if style < 0.88
            else [(0.33 * _EM, steep), (0.33 * _EM, -steep)] if style < 0.94
            else [(self.between(0.1, 0.5), self.between(-0.2, 0.2)) for _ in range(3)]
        )  # fmt: skip
        waver = self.between(0, 0.05) * (chance.random() < 0.4)
        for rise, slope in ways:
            down = _BASELINE - rise - np.linspace(-slope, slope, 12) + [chance.gauss(0, waver / 2) for _ in across]
            self.stroke(list(zip(across, down, strict=True)), level, width)
        self.spans.append((start, end, Kind.STRUCK))

    def box(self) -> None:
        chance, side, ticked = self.chance, self.between(0.55, 1.25), self.chance.random() < 0.5
        left, top = self.x, _BASELINE - self.between(0.25, 0.42) - side / 2
        frame, width = (left, top, left + side, top + side), max(1, round(self.between(0.025, 0.09)))
        ring, level = chance.random() < 0.2, chance.randint(140, 255)
        rounding = side / 2 if ring else chance.choice([0, 0, 0, 0.12, 0.22]) * side
        filled = ticked and chance.random() < 0.12  # as on a screen, with the tick in the paper's colour
        self.pen.rounded_rectangle(frame, rounding, level if filled else None, level, width)
        if ticked and ring and not filled and chance.random() < 0.7:
            self.pen.circle((left + side / 2, top + side / 2), side * chance.uniform(0.18, 0.3), level)
        elif ticked:
            self._tick(left, top, side, filled)
        self.spans.append((left, left + side, Kind.TICKED if ticked else Kind.RING if ring else Kind.EMPTY))
        self.x += side + self.between(0, 0.5)

    def _tick(self, left: float, top: float, side: float, hollow: bool) -> None:
        chance = self.chance
        over, inset = chance.uniform(-0.2, 0 if hollow else 0.4), chance.uniform(-0.12, 0.22)
        check = [[(0.2, 0.5), (0.42, 0.8), (1 + over, -over)]]
        cross = [[(inset, inset), (1 - inset, 1 - inset)], [(1 - inset, inset), (inset, 1 - inset)]]
        level, width = 0 if hollow else chance.randint(130, 255), max(2, round(self.between(0.04, 0.13)))
        for stroke in check if hollow else chance.choices([check, cross, cross[1:]], [12, 7, 1])[0]:
            points = [
                (left + (a + chance.gauss(0, 0.04)) * side, top + (b + chance.gauss(0, 0.04)) * side) for a, b in stroke
            ]
            self.pen.line(points, level, width, joint="curve")

    def bullet(self) -> None:
        side = self.between(0.2, 0.6)
        frame = (self.x, _BASELINE - 0.33 * _EM - side / 2, self.x + side, _BASELINE - 0.33 * _EM + side / 2)
        self.pen.rounded_rectangle(frame, self.chance.choice([0, side / 2]), 255)
        self.x += side

    def emblem(self) -> None:
        """What stands beside a name as a box would: a logo, an icon or a button."""
        chance, side = self.chance, self.between(0.7, 1.7)
        width = side * chance.choice([1, 1, chance.uniform(0.6, 1.8)])
        left, top, level = self.x, _BASELINE - self.between(0.2, 0.45) - side / 2, chance.randint(130, 255)
        style, filled = chance.random(), chance.random() < 0.5
        if style < 0.7:
            frame, rounding = (left, top, left + width, top + side), chance.choice([0, 0.2, 0.5]) * min(side, width)
            self.pen.rounded_rectangle(frame, rounding, level if filled else None, level, chance.randint(1, 4))
        ink = 0 if filled and style < 0.7 else level
        if style < 0.45:
            letters = "".join(chance.choices("ABCDEFGHKMNPRSTW2345689aegmsi?+", k=chance.choice([1, 1, 2])))
            font = _font(self.typeface, round(0.8 * side / len(letters)))
            self.pen.text((left + width / 2, top + side / 2), letters, ink, font, anchor="mm")
        elif chance.random() < 0.35:
            circle = (left + width / 2, top + side / 2, min(side, width) * chance.uniform(0.25, 0.4))
            self.pen.regular_polygon(circle, chance.choice([3, 3, 5, 6]), chance.choice([0, 90, 180, 270]), ink)
        else:
            for _ in range(chance.randint(2, 4)):
                (x, other_x), (y, other_y) = (sorted(chance.uniform(0.05, 0.95) for _ in "ab") for _ in "xy")
                oval = (left + x * width, top + y * side, left + other_x * width, top + other_y * side)
                shape = getattr(self.pen, chance.choice(["arc", "pieslice", "chord"]))
                shape(oval, chance.uniform(0, 360), chance.uniform(0, 360), ink, width=chance.randint(2, 6))
        self.x += width

    def fraction(self) -> None:
        chance, size = self.chance, self.chance.uniform(0.5, 0.95)
        if chance.random() < 0.6:
            self.write(self.digits(1, 1))
            self.x += self.between(0.02, 0.25)
        over, under, start = self.digits(1, 1), self.digits(*chance.choice([(1, 1)] * 5 + [(2, 2)])), self.x
        if chance.random() < 0.3:
            size = chance.uniform(0.5, 0.68)
            self.write(over, size, 0.7 * (1 - size) * _EM)
            self.x -= self.between(0, 0.1)
            slant = (self.x, _BASELINE, self.x + self.between(0.25, 0.4), _BASELINE - 0.72 * _EM)
            self.pen.line(slant, 255, chance.randint(2, 3))
            self.x = slant[2] - self.between(0, 0.1)
            self.write(under, size)
        else:
            font, gap = _font(self.typeface, round(size * _EM)), self.between(0.05, 0.22)
            width, bar = font.getlength(under) + self.between(0, 0.3), _BASELINE - self.between(0.2, 0.4)
            self.pen.line((start, bar, start + width, bar), 255, chance.randint(1, 3))
            self.pen.text((start + width / 2, bar - gap), over, 255, font, anchor="ms")
            self.pen.text((start + width / 2, bar + gap), under, 255, font, anchor="mt")
            self.x += width
        self.spans.append((start, self.x, Kind.FRACTION))

    def segments(self) -> None:
        """Real displays differ from their typefaces in the weight, corners and spacing of their bars."""
        chance, start, size = self.chance, self.x, self.chance.uniform(0.7, 1.1)
        font, weight, spacing = _font(self.typeface, round(size * _EM)), chance.choice([0, 0, 1, 2]), chance.random()
        ghost, layer = chance.choice([0, 0, chance.randint(15, 70)]), Image.new("L", _SIZE, 0)
        pen, baseline = ImageDraw.Draw(layer), _BASELINE + (size - 0.7) * _EM / 2
        for digit in self.digits(1, chance.choice([3, 7])):
            pen.text((self.x, baseline), "8", ghost, font, anchor="ls")
            pen.text((self.x, baseline), digit, 255, font, anchor="ls", stroke_width=weight)
            self.x += font.getlength("8") * (0.85 + 0.4 * spacing)
            if chance.random() < 0.2:
                mark = chance.choice("..:")
                pen.text((self.x, baseline), mark, 255, font, anchor="ls", stroke_width=weight)
                self.x += font.getlength(mark)
        ink = cv2.medianBlur(np.asarray(layer), chance.choice([1, 3, 3 + 2 * weight]))
        self.image.paste(Image.fromarray(np.maximum(ink, np.asarray(self.image))))
        self.spans.append((start, self.x, Kind.SEGMENTS))

    def dotted(self) -> None:
        """As an ink-jet or a till prints. Its broken strokes are no display's bars."""
        pitch = self.chance.choice([3, 4, 4, 5])
        cells = np.asarray(self.image.reduce(pitch)) > self.chance.randint(70, 130)
        self.image.paste(0, (0, 0, *_SIZE))
        radius = pitch * self.chance.uniform(0.3, 0.55)
        for y, x in (np.argwhere(cells) + 0.5) * pitch:
            self.pen.circle((x, y), radius, 255)

    def crease(self) -> None:
        """Fainter than a pen, and with no regard for where words end."""
        chance, layer = self.chance, Image.new("L", _SIZE, 0)
        middle, tilt = _BASELINE - self.between(0.1, 0.6), self.between(-0.5, 0.5) * chance.random()
        ends = (0, middle - tilt, _SIZE[0], middle + tilt)
        ImageDraw.Draw(layer).line(ends, chance.randint(25, 95), chance.randint(1, 6))
        if chance.random() < 0.4:  # it has worn the print away
            self.pen.line(ends, chance.randint(0, 120), chance.randint(1, 3))
        self.image.paste(Image.fromarray(np.maximum(np.asarray(layer), np.asarray(self.image))))

    def price(self) -> None:
        chance, size = self.chance, self.chance.uniform(0.36, 0.68)
        rise_px = 0.7 * (1 - size) * _EM * chance.uniform(0.8, 1.15)
        self.write(chance.choice(["$", "£", "€", ""]), *chance.choice([(1, 0), (size, rise_px)]))
        self.write(self.digits(1, 3))
        self.x += self.between(-0.02, 0.1)
        rise_px *= size > 0.6 or chance.random() < 0.8
        start, end = self.write(self.digits(*chance.choice([(2, 2)] * 6 + [(1, 1)])), size, rise_px)
        if chance.random() < 0.2:
            self.pen.line((start, _BASELINE - rise_px + 3, end, _BASELINE - rise_px + 3), 255, 1)
        self.spans.append((start, end, Kind.SMALL))

    def surround(self) -> None:
        """With other lines, underlines, and the rules of a table."""
        chance, end = self.chance, self.x
        for side in (-1, 1):
            if chance.random() < 0.4:
                self.x = self.between(0, 3)
                self.write(" ".join(self.token() for _ in range(4)), 1, side * self.between(1, 1.7))
            if chance.random() < 0.2:
                y = _BASELINE + (self.between(0.02, 0.5) if side > 0 else -self.between(0.8, 1.2))
                self.pen.line((self.between(0, 5), y, self.between(6, 18), y), 255, chance.randint(1, 3))
        if chance.random() < 0.15:
            self.crease()
        self.x = end


def sample(chance: random.Random, typeface: Path, lettering: Path) -> tuple[np.ndarray, np.ndarray]:
    """The darkness of a strip, and the kind at each of its steps. `lettering` is for the print round a display."""
    drawing = _Drawing(chance, typeface)
    first = drawing.x
    last = drawing.between(4, 14) if chance.random() < 0.9 else first + 1
    display = is_segmented(typeface)
    marks = [drawing.struck, drawing.box, drawing.price, drawing.bullet, drawing.emblem, drawing.fraction]
    dotted, numeric = (not display and chance.random() < share for share in (0.06, 0.08))
    while drawing.x < last:
        if display:
            drawing.segments()
        elif numeric or (dotted and chance.random() < 0.5):
            drawing.write(chance.choice("./:").join(drawing.digits(1, 3) for _ in range(chance.randint(1, 3))))
        elif dotted:
            drawing.write(drawing.token().upper())
        elif chance.random() < 0.5:
            chance.choices(marks, [8, 9, 4, 1, 4, 4])[0]()
        else:
            drawing.write(drawing.token())
        gap = drawing.between(0.22, 0.6) if chance.random() < 0.85 else drawing.between(0.8, 2.5)
        if gap > _EM and chance.random() < 0.4:
            drawing.pen.line((drawing.x + gap / 2, 0, drawing.x + gap / 2, _SIZE[1]), 255, 2)
        drawing.x += gap
    if dotted:
        drawing.dotted()
    drawing.typeface = lettering
    drawing.surround()
    scale = chance.uniform(0.33, 1)
    squeeze = scale * (2 ** chance.uniform(-1.1, 0.6) if display else chance.uniform(0.7, 1.15))
    middle, drift = _BASELINE - drawing.between(0.22, 0.42), drawing.between(-0.1, 0.1)
    ends = np.array([[first, middle - drift], [min(drawing.x, _SIZE[0]), middle + drift]]) * (squeeze, scale)
    line = Line.between(ends[0], ends[1], drawing.between(0.95, 1.75) * scale)
    inverted = chance.random() < (INVERTED_DISPLAYS if display else INVERTED_PRINT)
    ink = ink_of(_photographed(drawing.image, squeeze, scale, chance), line, chance.uniform(0.5, 2), LINE_PX, inverted)
    kinds = np.zeros(COLUMNS // STEP_PX, np.uint8)
    for start, end, kind in drawing.spans if display or not inverted else ():
        left, right = (ink.strip.column(x * squeeze - ends[0, 0]) for x in (start, end))
        kinds[round(left / STEP_PX) : round(right / STEP_PX)] = kind
    return turned(fitted(ink.darkness), kinds, chance) if display else (fitted(ink.darkness), kinds)


def is_segmented(typeface: Path) -> bool:
    return typeface.name.startswith("DSEG7")


def turned(darkness: np.ndarray, kinds: np.ndarray, chance: random.Random) -> tuple[np.ndarray, np.ndarray]:
    """A display's digits are still digits upside down or in a mirror, so reading can take them the wrong way up."""
    down, across = (chance.choice([1, 1, 1, -1]) for _ in "yx")
    return darkness[::down, ::across], kinds[::across]


def fitted(darkness: np.ndarray) -> np.ndarray:
    part = darkness[:, :COLUMNS]
    return np.pad(part, ((0, 0), (0, COLUMNS - part.shape[1]))).astype(np.float16)


def _photographed(drawn: Image.Image, across: float, down: float, chance: random.Random) -> np.ndarray:
    ink: np.ndarray = np.asarray(drawn, np.float32) / 255
    if blur := chance.choice([0, chance.uniform(0.3, 1), chance.uniform(0.8, 1.9)]):
        ink = cv2.GaussianBlur(ink, (0, 0), blur)
    ink = cv2.resize(ink, None, fx=across, fy=down, interpolation=cv2.INTER_AREA)
    noise = np.random.default_rng(chance.getrandbits(32)).standard_normal(ink.shape, np.float32)
    grey = 220 - chance.uniform(70, 210) * ink + chance.uniform(0, 7) * noise
    _, jpeg = cv2.imencode(
        ".jpg", grey.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, chance.randint(35, 95)]
    )
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))


@lru_cache(maxsize=64)
def _font(typeface: Path, size_px: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(typeface, size_px, layout_engine=ImageFont.Layout.BASIC)
