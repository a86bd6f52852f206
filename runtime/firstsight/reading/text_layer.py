"""A PDF's own text, as lines. It needs no guessing, so only the ink that it leaves over goes to the recogniser."""

import difflib
import unicodedata
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from firstsight.english import misreadings
from firstsight.reading.lines import Line
from firstsight.reading.ocr import Ocr
from firstsight.reading.spelling import SMUDGE, Guess, legibility
from firstsight.vision.pdf import Letter

_CELL_GAP = 0.9  # in the letters' heights
_LINE_HEIGHT = 1.15  # the detector's, over a font's own
_SAMPLES, _SAMPLE_LETTERS = 2, 8
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def lines_of(ocr: Ocr, image: np.ndarray, letters: Sequence[Letter]) -> dict[Line, list[Guess]]:
    """Only lines that are level, whole and all in one size. The rest, such as raised cents, are read from the ink."""
    height, width = image.shape[:2]
    shown = [each for each in letters if each.text.isspace() or (0 < each.right < width and 0 < each.bottom < height)]
    runs = _runs(shown)
    lines = dict(_line(run) for run in runs if _plain(run))
    on_end = sum(len(run) == 1 for run in runs) > max(4, len(shown) / 4)  # then each letter lies below the last
    return {} if on_end or _scrambled(ocr, image, lines) else lines


def _runs(letters: Sequence[Letter]) -> list[list[Letter]]:
    """Of letters that carry on from each other, with no space at either end."""
    runs: list[list[Letter]] = []
    space = None
    for letter in letters:
        if letter.text.isspace():
            space = letter
            continue
        last = runs[-1][-1] if runs else None
        size = max(letter.bottom - letter.top, last.bottom - last.top if last else 0)
        level = last and min(last.bottom, letter.bottom) - max(last.top, letter.top) > 0.3 * size
        if last and level and last.left - 0.1 * size <= letter.left < last.right + _CELL_GAP * size:
            runs[-1] += [space, letter] if space else [letter]
        else:
            runs.append([letter])
        space = None
    return runs


def _plain(run: list[Letter]) -> bool:
    return all(letter.text != SMUDGE for letter in run) and max(letter.bottom - letter.top for letter in run) > 1


def _line(run: list[Letter]) -> tuple[Line, list[Guess]]:
    inked = [letter for letter in run if not letter.text.isspace()]
    tallest = max(inked, key=lambda letter: letter.bottom - letter.top)
    left, middle = run[0].left, (tallest.top + tallest.bottom) / 2
    ends = np.array([left, middle]), np.array([max(run[-1].right, left + 1), middle])
    words = [list(word) for blank, word in groupby(run, lambda letter: letter.text.isspace()) if not blank]
    guesses = [Guess(_spelling(word), 1.0, word[0].left - left, word[-1].right - left) for word in words]
    return Line.between(*ends, _LINE_HEIGHT * (tallest.bottom - tallest.top)), guesses


def _spelling(word: list[Letter]) -> str:
    """Small digits after large ones are cents, or else a power or a footnote. They are never more of the number."""
    text = "".join(letter.text for letter in word)
    for index in range(1, len(word)):
        large, small = (letter.bottom - letter.top for letter in word[index - 1 : index + 1])
        if text[index - 1 : index + 1].isdigit() and small < 0.8 * large:
            return text[:index] + ("." if misreadings.are_cents(text[:index], text[index:]) else "^") + text[index:]
    return text.translate(_LIGATURES)


def _scrambled(ocr: Ocr, image: np.ndarray, lines: dict[Line, list[Guess]]) -> bool:
    """Some fonts give each shape another letter's code. Then the ink plainly says something else."""
    texts = {line: "".join(guess.text for guess in guesses).lower() for line, guesses in lines.items()}
    long_enough = [line for line in lines if len(texts[line]) >= _SAMPLE_LETTERS]
    samples = sorted(long_enough, key=lambda line: line.heights)[:_SAMPLES]
    for line in samples:
        seen = ocr.read(image, line)
        ink = "".join(guess.text for guess in seen).lower()
        if legibility(seen) < 0.9 or difflib.SequenceMatcher(None, ink, texts[line]).ratio() > 0.6:
            return False
    return bool(samples)
