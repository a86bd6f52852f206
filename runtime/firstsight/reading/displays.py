"""A display's number. It is stated only if its lit bars and the recogniser give the same digits.

Each alone is wrong on real displays: glare puts a bar out, a frame passes for a 1, and the recogniser drops points.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from firstsight.reading.ink import Blob, Ink, blobs_in, ink_of
from firstsight.reading.lines import Line, strip_of
from firstsight.reading.marks import DISPLAY_SHARE, Kind, Span, segmented
from firstsight.reading.ocr import STRIP_PX, Ocr
from firstsight.reading.segments import Shown, shown_in
from firstsight.reading.spelling import Guess, legibility

_NUMBER = re.compile(r"-?(\d+(\.\d+)?|\.\d+|\d\d?(:\d\d)+)")
_DATE = re.compile(r"\d([./-])\d\d\1\d\d")
_LEVELS = (0.5, 0.35, 0.65, 0.25)  # of darkness: glare and shadow leave no one level right for every display
_VIEWS = ((1.0, 1.0), (1.15, 1.35), (1.15, 0.7))  # the margin and the stretch of each of the recogniser's looks
_LARGE_SHARE = 0.05  # of the picture's longer side
_LOWEST_PX, _BARRED_PX, _MOST_HEIGHTS = 14, 32, 12
_SHARE_OF_SMALL_PRINT, _SHARE_OF_A_NUMBER = 0.5, 0.08  # as `segmented` gives them
_ROOM = 2.5  # line heights, in which a minus may stand


def display_at(ocr: Ocr, image: np.ndarray, line: Line, spans: Sequence[Span], guesses: Sequence[Guess]) -> Line | None:
    """The line with any more of the display's digits, or None if it is ordinary print."""
    text = "".join(guess.text for guess in guesses)
    digits = sum(map(str.isdigit, text))
    dated = _DATE.search(text) and segmented(line, spans) < _SHARE_OF_SMALL_PRINT  # an ink-jet's dots pass for bars
    wordy = (dated or not digits) and len(text) > 2 and legibility(guesses) > 0.9
    if wordy or line.height < _LOWEST_PX or line.heights > _MOST_HEIGHTS:
        return None
    needed = _SHARE_OF_SMALL_PRINT
    if line.height > _LARGE_SHARE * max(image.shape):
        needed = _SHARE_OF_A_NUMBER if digits > max(1, len(text) / 2) else DISPLAY_SHARE
        # A display's frame passes for its paper.
        spans = max(spans, ocr.marks.along(image, line, _ROOM, inverted=True), key=lambda each: segmented(line, each))
    if segmented(line, spans) < needed:
        shown = shown_in(ink_of(image, line, _ROOM, 96)) if line.height >= _BARRED_PX and line.heights < 8 else None
        if not (shown and shown.barred):
            return None
    lit = [span for span in spans if span.kind is Kind.SEGMENTS and span.end > 0 and span.start < line.length]
    return line.part(min([0, *(span.start for span in lit)]), max([line.length, *(span.end for span in lit)]))


def on_the_glass(line: Line, display: Line) -> bool:
    """Whether it is so near that its digits are the display's too, such as a clock too small to show its bars."""
    across = display.place_of(line.centre)
    near = abs((line.centre - display.centre) @ display.down) < 1.3 * display.height
    return bool(near) and -display.height < across < display.length + display.height


def number_on(ocr: Ocr, image: np.ndarray, line: Line) -> tuple[Ink, Shown] | None:
    """None unless both witnesses agree, and no other look by either tells against them."""
    inks = [ink_of(image, line, _ROOM, 96, inverted) for inverted in (False, True)]
    looks = [(ink, shown) for ink in inks for level in _LEVELS if (shown := shown_in(ink, level))]
    numbers = [(ink, shown) for ink, shown in looks if _NUMBER.fullmatch(shown.text)]
    if not numbers:
        return None
    seen = [
        "".join(guess.text for guess in ocr.read_strip(strip_of(image, line, STRIP_PX, margin=margin, stretch=stretch)))
        for margin, stretch in _VIEWS
    ]
    value = agreed([shown.text for _, shown in numbers], seen)
    borne_out = [(ink, shown) for ink, shown in numbers if shown.text == value]
    if value and value.lstrip("-").isdigit() and any(shown.specked for _, shown in borne_out):
        return None  # a point that is tucked under a digit is missed by both
    if value and "." in value and "." not in "".join(seen) and not any(shown.barred for _, shown in borne_out):
        return None  # in a picture too soft to show the bars apart, dirt passes for a point
    return borne_out[0] if borne_out else None


def agreed(by_bars: Sequence[str], by_recogniser: Sequence[str]) -> str | None:
    """A look may lose a point, a minus or the digits at an end. One that finds more, or other digits, is a doubt."""
    seen = [match[0].replace(",", ".") for text in by_recogniser if (match := re.search(r"-?\d([\d.,:]*\d)?", text))]
    whole = {_digits(text) for text in by_recogniser}
    value = max((text for text in by_bars if _digits(text) in whole), key=len, default=None)
    if value is None:
        return None
    rivals = [text for text in by_bars if len(_digits(text)) == len(_digits(value)) or _extends(text, value)]
    rivals += [text for text in seen if _digits(text) == _digits(value) or _extends(text, value)]
    if "." in value and value not in seen and by_bars.count(value) < 2:
        return None  # a speck
    return value if all(_within(rival, value) for rival in rivals) else None


def _digits(text: str) -> str:
    return re.sub("[^0-9]", "", text)


def _extends(text: str, value: str) -> bool:
    """Whether it has more digits before these, or decimals after them."""
    return _digits(text).endswith(_digits(value)) or text.startswith(f"{value}.")


def _within(part: str, whole: Iterable[str]) -> bool:
    remaining = iter(whole)
    return all(character in remaining for character in part)


def units_after(ink: Ink, column: int) -> list[Line]:
    """Small print just after a display's digits. The detector misses it, or takes only a part such as the C."""
    size = ink.line_px
    groups: list[list[Blob]] = []
    for blob in blobs_in(ink.darkness > 0.4)[0]:
        if blob.left < column or blob.height > 0.45 * size or blob.width > 0.6 * size:
            continue
        level = (
            group
            for group in groups
            if blob.top < max(each.bottom for each in group) + 2 and blob.bottom > min(each.top for each in group) - 2
        )
        if group := next(level, None):
            group += [blob] * (blob.left < max(each.right for each in group) + 0.12 * size)
        elif blob.left < column + 0.6 * size:
            groups.append([blob])
    return [ink.line_over(group) for group in groups if any(blob.height > 0.07 * size for blob in group)]
