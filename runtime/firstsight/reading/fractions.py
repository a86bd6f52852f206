"""Fractions in small digits, stacked or slanted. The recogniser passes over them, or takes half of one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from firstsight.meaning.page import Word
from firstsight.reading.ink import Blob, blobs_in, ink_of
from firstsight.reading.lines import Line
from firstsight.reading.marked import SURE_MARK
from firstsight.reading.marks import Kind, Span
from firstsight.reading.ocr import Ocr
from firstsight.reading.spelling import SMUDGE, Guess

_TALLER = 1.6  # than its line, a stack may be
_SURE_DIGIT = 0.9


@dataclass(frozen=True)
class Fraction:
    line: Line  # that covers it
    word: Word


def fractions_along(
    ocr: Ocr, image: np.ndarray, line: Line, spans: Sequence[Span], guesses: Callable[[], Sequence[Guess]]
) -> list[Fraction]:
    """One that is surely there and cannot be read is a doubtful word."""
    found = []
    for span in (span for span in spans if span.kind is Kind.FRACTION and not _read_whole(span, guesses())):
        if fraction := _read(ocr, image, line.part(span.start, span.end, height=_TALLER * line.height)):
            found.append(fraction)
        elif span.presence >= SURE_MARK:
            found.append(Fraction(line.part(span.start, span.end), Word(SMUDGE, sure=False)))
    return found


def _read_whole(span: Span, guesses: Sequence[Guess]) -> bool:
    """The recogniser has a character of its own for the commonest."""
    sure = (guess for guess in guesses if guess.confidence >= _SURE_DIGIT)
    return any(
        each in "¼½¾" and span.holds(place)
        for guess in sure
        for each, place in zip(guess.text, guess.places, strict=True)
    )


def _read(ocr: Ocr, image: np.ndarray, line: Line) -> Fraction | None:
    ink = ink_of(image, line, room=0.5, line_px=96)
    spare = 0.04 * line.height
    for level in (0.35, 0.5, 0.65):  # a thin bar is faint, and blur joins the digits to it
        blobs, labels = blobs_in(ink.darkness > level)
        blobs = [blob for blob in blobs if -spare < ink.strip.place((blob.left + blob.right) / 2) < line.length + spare]
        middle = len(labels) / 2
        for bar in sorted(blobs, key=lambda blob: abs((blob.top + blob.bottom) / 2 - middle))[:3]:
            others = [blob for blob in blobs if blob is not bar and 0.12 < blob.height / ink.line_px < 0.6]
            over, under = (_stacked if bar.width > 2 * bar.height else _slanted)(bar, others)
            if not over or not under:
                continue
            parts = [_digits(ocr.read_strip(ink.only(labels, part, part))) for part in (over, under)]
            if 0 < parts[0] < parts[1]:
                cover = ink.line_over([*over, bar, *under], margin=1.1)
                return Fraction(cover, Word(f"{parts[0]}/{parts[1]}"))
    return None


def _stacked(bar: Blob, blobs: list[Blob]) -> tuple[list[Blob], list[Blob]]:
    level = (bar.top + bar.bottom) / 2
    blobs = [blob for blob in blobs if bar.left < (blob.left + blob.right) / 2 < bar.right]
    return (
        [blob for blob in blobs if 0 < level - blob.bottom < 0.8 * blob.height],
        [blob for blob in blobs if 0 < blob.top - level < 0.8 * blob.height],
    )


def _slanted(bar: Blob, blobs: list[Blob]) -> tuple[list[Blob], list[Blob]]:
    across, reach = bar.left + bar.right, 0.2 * bar.height
    blobs = [
        blob for blob in blobs if blob.height < 0.8 * bar.height and bar.top < (blob.top + blob.bottom) / 2 < bar.bottom
    ]
    return (
        [blob for blob in blobs if blob.left + blob.right < across and blob.bottom < bar.bottom - reach],
        [blob for blob in blobs if blob.left + blob.right > across and blob.top > bar.top + reach],
    )


def _digits(guesses: Sequence[Guess]) -> int:
    """Zero if they are no sure number."""
    text = "".join(guess.text for guess in guesses)
    sure = text.isascii() and text.isdigit() and all(guess.confidence >= _SURE_DIGIT for guess in guesses)
    return int(text) if sure else 0
