"""A line's words, given the marks that were found along it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from firstsight.languages.printed import Misreadings
from firstsight.reading.marks import Kind, Span
from firstsight.reading.spelling import Guess

SURE_MARK, LIKELY_MARK = 0.85, 0.65
_SURE_STROKE, _LIKELY_STROKE = 0.92, 0.7
_SHARP = 0.26  # blur runs letters together as a stroke does, so a stroke in softer ink is at most a doubt
_SHORTEST_PART = 3  # letters


def with_marks(guesses: Sequence[Guess], spans: Sequence[Span], misreadings: Misreadings) -> list[Guess]:
    strokes, small = ([span for span in spans if span.kind is kind] for kind in (Kind.STRUCK, Kind.SMALL))
    return [part for guess in guesses for part in _struck(_with_cents(guess, small, misreadings), strokes)]


def _struck(guess: Guess, strokes: Sequence[Span]) -> list[Guess]:
    """A stroke can hide a space, so a word is parted where one ends. A word that may be crossed out is not sure."""
    likelihoods = [max((span.presence for span in strokes if span.holds(place)), default=0) for place in guess.places]
    letters = [each for each, letter in zip(likelihoods, guess.text, strict=True) if letter.isalnum()]
    through, surest = sum(map(bool, letters)), max(letters, default=0)
    crossing = [span for span in strokes if any(map(span.holds, guess.places))]
    sharp = any(span.sharpness >= _SHARP for span in crossing)
    if surest < (_LIKELY_STROKE if sharp else _SURE_STROKE) or (through < 3 and through < 0.6 * len(letters)):
        return [guess]
    if surest < _SURE_STROKE or not sharp or any(span.runs_on for span in crossing):
        return [replace(guess, confidence=0.0)]
    if len(letters) - through < 2 or through >= 0.75 * len(letters):
        return [replace(guess, struck=True)]
    runs = [list(run) for _, run in groupby(range(len(likelihoods)), lambda index: likelihoods[index] > 0)]
    if len(runs) > 2 or min(map(len, runs)) < _SHORTEST_PART:  # glare or a crease, as likely as a stroke
        return [replace(guess, confidence=0.0)]
    return [replace(guess.part(run[0], run[-1] + 1), struck=likelihoods[run[0]] > 0) for run in runs]


def _with_cents(guess: Guess, small: Sequence[Span], misreadings: Misreadings) -> Guess:
    """Small digits are never more of the same number. Unless they are two, and so cents, the number is not sure."""
    text = guess.text
    for span in (span for span in small if span.presence >= LIKELY_MARK):
        first = next((index for index, place in enumerate(guess.places) if span.holds(place)), 0)
        if first and text[first - 1 : first + 1].isdigit() and "." not in text:
            cents = span.presence >= SURE_MARK and misreadings.are_cents(text[:first], text[first:])
            return replace(guess, text=f"{text[:first]}.{text[first:]}") if cents else replace(guess, confidence=0.0)
    return guess
