"""Small cents after large dollars, with no point between them. The recogniser runs the two together."""

import re
from dataclasses import dataclass

from firstsight.reading.ink import Blob, Ink, blobs_in
from firstsight.reading.ocr import Ocr
from firstsight.reading.spelling import Guess

_SIGNS = "$£€¥"


@dataclass(frozen=True)
class Price:
    guesses: list[Guess]  # of the whole line
    end: float  # the place on the line where the cents end, which may be beyond it


def price_in(ocr: Ocr, ink: Ink) -> Price | None:
    """The line read in two sizes, if it ends in large digits and then small ones."""
    blobs, labels = blobs_in(ink.darkness > 0.5)
    own = [blob for blob in blobs if 0 <= ink.strip.place((blob.left + blob.right) / 2) <= ink.line.length]
    tallest = max((blob.height for blob in own), default=0)
    large = [blob for blob in own if blob.height > 0.72 * tallest]  # a currency sign is taller than the digits
    if not large or tallest < 0.3 * ink.line_px:
        return None
    last = large[-1]
    small = _small_after(last, blobs)
    if not small:
        return None
    before = [blob for blob in own if blob.left <= last.left]
    nearest = [blob for blob in large if blob.left >= last.left - 3 * last.height]
    head, tail = ocr.read_strip(ink.only(labels, before, nearest)), ocr.read_strip(ink.only(labels, small, small))
    digits = "".join(guess.text for guess in tail)
    if not head or not head[-1].text[-1].isdigit() or not digits[:1].isdigit():
        return None
    whole = head.pop()
    if head and head[-1].text in _SIGNS:
        sign = head.pop()
        whole = Guess(sign.text + whole.text, min(sign.confidence, whole.confidence), sign.start, whole.end)
    confidence = min(guess.confidence for guess in (whole, *tail))
    end = ink.strip.place(small[-1].right)
    if re.search(r"[.,]\d\d$", whole.text) and len(digits) == 1:  # fuel, to a tenth of a cent
        text = whole.text + digits
    elif re.fullmatch(rf"\d\d[{_SIGNS}]?", digits) and re.fullmatch(r"\D*\d+(,\d{3})*", whole.text):
        text = f"{whole.text}.{digits}"
    elif len(digits) > 2 and not digits.isdigit():  # such as 1 and a raised 1/2
        text = f"{whole.text} {digits}"
    else:  # a power, a footnote or tenths
        text, confidence = whole.text + digits, 0.0
    return Price([*head, Guess(text, confidence, whole.start, end)], end)


def _small_after(last: Blob, blobs: list[Blob]) -> list[Blob]:
    small: list[Blob] = []
    for blob in blobs:
        beside = blob.top > last.top - 0.25 * last.height and blob.bottom < last.bottom + 0.2 * last.height
        if blob.left <= last.left or not beside or not 0.25 * last.height < blob.height < 0.75 * last.height:
            continue
        if small and (blob.top > small[0].bottom or blob.bottom < small[0].top):
            continue  # such as "each", below the cents
        reach = small[-1].right + 0.45 * small[-1].height if small else last.right + 0.5 * last.height
        if blob.left < reach:
            small.append(blob)
    raised = all(blob.bottom < last.bottom - 0.18 * last.height for blob in small)
    # Some typefaces have short digits of their own, at seven tenths of the height of the tall ones.
    return small if raised or all(blob.height < 0.64 * last.height for blob in small) else []
