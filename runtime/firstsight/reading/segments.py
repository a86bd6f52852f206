"""Seven-segment digits, read by which bars are lit. The recogniser loses their decimal points and minus signs."""

from dataclasses import dataclass

import cv2
import numpy as np

from firstsight.reading.ink import Blob, Ink, blobs_in, closed, runs_in

# The usual names: a is the top bar, b to f follow clockwise, and g is the middle.
_DIGITS = {
    "abcdef": "0", "abdeg": "2", "abcdg": "3", "bcfg": "4", "acdfg": "5", "acdefg": "6", "cdefg": "6",
    "abc": "7", "abcf": "7", "abcdefg": "8", "abcdfg": "9", "abcfg": "9",
}  # fmt: skip
_LIT, _UNLIT = 0.52, 0.4
_SMALL = "small "  # before a lower digit, which is a decimal only after a point


@dataclass(frozen=True)
class Shown:
    text: str  # with a "?" for each glyph whose bars spell no digit
    barred: bool  # its strokes are separate bars, as no typeface's are
    left: int  # columns of the strip
    right: int
    specked: bool  # there is ink at the foot between two digits, which may be a point


def shown_in(ink: Ink, level: float = 0.5) -> Shown | None:
    """None if the line holds nothing like a display's digits. `level` is the darkness at which a bar is lit."""
    darkness = ink.darkness * (0.5 / level)
    blobs, labels = blobs_in(darkness > 0.5)
    # What is longer or taller than any digit is the display's frame.
    blobs = [blob for blob in blobs if blob.width < 2.5 * ink.line_px and blob.height < 1.1 * ink.line_px]
    mask = np.isin(labels, [blob.label for blob in blobs])
    own = slice(ink.strip.column(0), ink.strip.column(ink.line.length))
    if mask[:, own].sum() < 40:
        return None
    darkness = _squared_up(darkness * cv2.dilate(mask.astype(np.uint8), np.ones((3, 3), np.uint8)), own)
    mask = darkness > 0.5
    whole, _ = blobs_in(closed(mask, 0.05 * ink.line_px, 0.12 * ink.line_px))
    within = [blob for blob in whole if own.start < (blob.left + blob.right) / 2 < own.stop]
    tallest = max((blob.height for blob in within), default=0)
    if tallest < 0.35 * ink.line_px:
        return None
    tall = [blob for blob in within if blob.height > 0.7 * tallest]
    top = round(float(np.percentile([blob.top for blob in tall], 30)))
    bottom = round(float(np.percentile([blob.bottom for blob in tall], 70)))
    band = darkness[top:bottom]
    stroke = _stroke(band[:, tall[0].left : tall[-1].right] > 0.5)
    glyphs = _glyphs(band, stroke)
    seed = min(tall, key=lambda blob: abs(blob.left + blob.right - own.start - own.stop))
    number = _number(band, glyphs, stroke, seed, own)
    if number is None:
        return None
    text, left, right = number
    whole_in_view = left > len(band) / 2 and right < band.shape[1] - len(band) / 2
    specked = _specked(darkness[top : bottom + round(stroke), left:right], len(band), stroke)
    return Shown(text if whole_in_view else "?", _barred(band[:, left:right], stroke), left, right, specked)


def _squared_up(darkness: np.ndarray, own: slice) -> np.ndarray:
    """Level, and with the digits' slant taken out: at those angles the bars pile up in the fewest rows and columns."""
    y, x = np.array(np.nonzero(darkness[:, own] > 0.5), float)
    centre_x, centre_y = x.mean() + own.start, len(darkness) / 2
    x, y = x - x.mean(), y - centre_y

    def piled(values: np.ndarray) -> float:
        spread = (
            values - values.min() + np.resize([0.1, 0.5, 0.9, 0.3, 0.7], len(values))
        )  # or a slope of 0 is favoured
        return float(np.square(np.bincount(spread.astype(int))).sum())

    tilt = max(np.arange(-0.2, 0.21, 0.0125), key=lambda slope: piled(y - slope * x) * (1 - 0.15 * abs(slope)))
    slant = max(np.arange(-0.35, 0.21, 0.0125), key=lambda slope: piled(x - slope * (y - tilt * x)))
    turn = np.array([[1, -slant], [0, 1]]) @ np.array([[1, 0], [-tilt, 1]])
    centre = np.array([centre_x, centre_y])
    return cv2.warpAffine(darkness, np.column_stack([turn, centre - turn @ centre]), darkness.shape[::-1])


def _stroke(mask: np.ndarray) -> float:
    """The thickness of an upright bar."""
    widths = [len(run) for share in (0.27, 0.33, 0.67, 0.73) for run in runs_in(mask[int(share * len(mask))])]
    return float(np.median(widths)) if widths else 1.0


def _glyphs(band: np.ndarray, stroke: float) -> list[range]:
    """The columns of each. A decimal point may touch both of its neighbours, so the foot of the band is left out."""
    upper = band[: max(1, round(len(band) - 1.5 * stroke))] > 0.5
    glyphs: list[range] = []
    for run in runs_in(upper.sum(axis=0) > 1):
        if glyphs and run.start - glyphs[-1].stop < 0.6 * stroke and run.stop - glyphs[-1].start < 0.72 * len(band):
            facing = (upper[:, max(glyphs[-1].start, glyphs[-1].stop - 2)], upper[:, min(run.start + 1, run.stop - 1)])
            if not all(column[round(0.22 * len(band)) : round(0.35 * len(band))].all() for column in facing):
                run = range(glyphs.pop().start, run.stop)
        glyphs.append(run)
    return glyphs


def _number(
    band: np.ndarray, glyphs: list[range], stroke: float, seed: Blob, own: slice
) -> tuple[str, int, int] | None:
    """The glyphs that stand with the tallest one, and their first and last columns. A "?" is one that was not read."""
    read = [_glyph(band, glyph, stroke) for glyph in glyphs]
    # Beyond the line, what spells no digit is the display's frame.
    read = [
        "" if each == "?" and not own.start < (glyph.start + glyph.stop) / 2 < own.stop else each
        for each, glyph in zip(read, glyphs, strict=True)
    ]
    at = [index for index, glyph in enumerate(glyphs) if glyph.stop > seed.left and glyph.start < seed.right]
    at = [index for index in at if read[index] not in ("", "-", ":")]
    if not at:
        return None
    first = last = at[0]

    def near(index: int, heights: float) -> bool:
        return glyphs[index + 1].start - glyphs[index].stop < heights * len(band)

    while first and read[first] != "-" and read[first - 1] and near(first - 1, 1.7 if read[first - 1] == "-" else 0.85):
        first -= 1
    while last + 1 < len(glyphs) and read[last + 1] and near(last, 0.85):
        last += 1
    # A unit's letter may be as tall as the digits.
    while last > first and read[last] == "unit":
        last -= 1
    text = ""
    for index in range(first, last + 1):
        before = glyphs[index - 1].stop if index else 0
        before = before if index > first else max(before, glyphs[index].start - round(2.5 * stroke))
        if read[index] not in "-:" and _point(band, range(before, glyphs[index].start), stroke):
            text += "."
        small = read[index].startswith(_SMALL)
        text += "?" if small and "." not in text else read[index].removeprefix(_SMALL)
    after = range(glyphs[last].stop, glyphs[last + 1].start) if last + 1 < len(glyphs) else range(0)
    if len(after) < len(band) and _point(band, after, stroke) and "." not in text:
        text += "?"  # its decimals are too small to read
    return text, glyphs[first].start, glyphs[last].stop


def _point(band: np.ndarray, gap: range, stroke: float) -> bool:
    foot = band[round(len(band) - 1.2 * stroke) :, gap.start : gap.stop]
    return bool(foot.size and ((foot > 0.5).sum(axis=0) >= 0.4 * stroke).sum() >= 0.45 * stroke)


def _specked(darkness: np.ndarray, height: int, stroke: float) -> bool:
    body, foot = darkness[: round(0.72 * height)] > 0.4, darkness[round(0.82 * height) :] > 0.4
    return any(len(run) >= max(2, 0.25 * stroke) for run in runs_in((foot.sum(axis=0) > 1) & ~body.any(axis=0)))


def _glyph(band: np.ndarray, columns: range, stroke: float) -> str:
    """A digit, "-" or ":"; "?" or "unit" if it is tall and none of those; and empty if it is small print."""
    cell = band[:, columns.start : columns.stop]
    height = len(band)
    parts = runs_in(cell.max(axis=1) > 0.5)
    top, bottom = parts[0].start, parts[-1].stop
    narrow = len(columns) < 1.7 * stroke
    # Two digits show their tilt only roughly, so a minus that stands apart may seem well off their middle.
    if len(parts) == 1 and len(parts[0]) < 2.2 * stroke and 0.18 < (top + bottom) / 2 / height < 0.82:
        solid = np.all(cell[(top + bottom) // 2, 2:-2] > 0.5)  # as a small word is not
        return "-" if solid and len(columns) > 1.3 * len(parts[0]) else ""
    if len(parts) == 2 and narrow and max(map(len, parts)) < min(1.8 * stroke, 0.24 * height):
        return ":" if top < height / 2 < bottom else ""
    if bottom - top < 0.72 * height:
        # Tenths are often smaller, and stand on the same line.
        small = bottom > 0.88 * height and bottom - top > 0.45 * height
        digit = _digit(cell[top:bottom], stroke) if small and len(parts) + _pieces(cell) > 2 else ""
        return _SMALL + digit if digit.isdigit() else ""
    return _digit(cell, stroke)


def _digit(cell: np.ndarray, stroke: float) -> str:
    height, width = cell.shape

    def area(top: float, bottom: float, left: float, right: float) -> np.ndarray:
        return cell[int(top * height) : int(bottom * height) + 1, int(left * width) : int(right * width) + 1]

    if width < 1.7 * stroke:
        lit = min(area(top, top + 0.12, 0, 1).mean(axis=0).max() for top in (0.22, 0.66))
        return "1" if lit > _LIT else "?"
    if not 0.25 < width / height < 1.3:
        return "?"
    flat = {"a": (0, 0.16), "g": (0.42, 0.58), "d": (0.84, 1)}
    upright = {"f": (0.24, 0), "b": (0.24, 0.75), "e": (0.66, 0), "c": (0.66, 0.75)}
    bars = {name: area(top, bottom, 0.38, 0.58).mean(axis=1).max() for name, (top, bottom) in flat.items()}
    bars |= {name: area(top, top + 0.1, x, x + 0.24).mean(axis=0).max() for name, (top, x) in upright.items()}
    hollows = max(area(top, top + 0.05, 0.44, 0.54).mean() for top in (0.26, 0.68))
    if hollows > _UNLIT or any(_UNLIT < level < _LIT for level in bars.values()):
        return "?"
    lit_bars = "".join(sorted(name for name, level in bars.items() if level >= _LIT))
    return "unit" if lit_bars in ("adef", "aefg") else _DIGITS.get(lit_bars, "?")


def _pieces(cell: np.ndarray) -> int:
    return cv2.connectedComponents((cell > 0.75).astype(np.uint8), connectivity=4)[0] - 1


def _barred(band: np.ndarray, stroke: float) -> bool:
    """Whether most of the ink falls apart into solid bars, none much over half a digit long."""
    for level in (0.5, 0.7, 0.85):
        _, _, stats, _ = cv2.connectedComponentsWithStats((band > level).astype(np.uint8), connectivity=4)
        long, short, areas = stats[1:, 2:4].max(axis=1), stats[1:, 2:4].min(axis=1), stats[1:, 4]
        bars = (long > 1.6 * short) & (long > 0.2 * len(band)) & (long < 0.55 * len(band)) & (short < 1.7 * stroke)
        bars &= areas > 0.55 * long * short
        if bars.sum() >= 3 and areas[bars].sum() > 0.7 * areas.sum():
            return True
    return False
