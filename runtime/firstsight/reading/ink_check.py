"""Holding a PDF's words to their ink. A font may draw one letter and name another.

Reading every word would take many times as long as the text itself. So a number, a unit or a negation is always read,
and any other word only while it has a glyph that has not been read before.
"""

import difflib
import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from firstsight.languages.printed import Misreadings
from firstsight.reading.lines import Line, Strip, strip_of
from firstsight.reading.ocr import STRIP_PX, Ocr
from firstsight.reading.spelling import SMUDGE, Guess
from firstsight.vision.typeset import Letter

Glyph = tuple[str, tuple[str, int, int]]

_LEGIBLE_PX = 10  # the recogniser is no witness to a lower line
_SURE_OF_A_DIGIT, _SURE, _BEYOND_DOUBT = 0.6, 0.9, 0.97
_SQUEEZED, _STRETCHED = 0.7, 1.15  # the time of a reading goes by its width
_ANY = "?"  # a sign that the recogniser may take for anything
_ALIKE = str.maketrans("ilo,", "110.")
# Stops and dashes are heard only in a number.
_UNHEARD = re.compile(r"[^a-z0-9$£€%?.,-]|[.,-](?![0-9])|(?<=[a-z.])[.,-]")


def bears_out(ocr: Ocr, image: np.ndarray, line: Line, words: Sequence[Sequence[Letter]], proven: set[Glyph]) -> bool:
    """False only if two readings differ from the words in the same way. The glyphs that agree are added to `proven`."""
    wanted = _wanted(words, proven, ocr.language.misreadings)
    if not wanted or line.height < _LEGIBLE_PX:
        return True
    left = float(line.spine[0, 0])
    firsts, lasts = (sorted(index for index in wanted if index + step not in wanted) for step in (-1, 1))
    parts = [line.part(words[a][0].left - left, words[b][-1].right - left) for a, b in zip(firsts, lasts, strict=True)]

    def reading(stretch: float) -> tuple[set[int], set[Glyph]]:
        strips = [strip_of(image, part, STRIP_PX, room=0.15, stretch=stretch).pixels for part in parts]
        seen = ocr.read_strip(Strip(np.hstack(strips), 0, 1))
        return _disputes([words[index] for index in sorted(wanted)], seen, proven)

    disputes, agreed = reading(_SQUEEZED)
    if disputes:
        again, also_agreed = reading(_STRETCHED)
        disputes, agreed = disputes & again, agreed | also_agreed
    if not disputes:
        proven |= agreed
    return not disputes


def _wanted(words: Sequence[Sequence[Letter]], proven: set[Glyph], misreadings: Misreadings) -> set[int]:
    """A critical word brings its neighbours, in case a sign or a digit between them is named as a space."""
    wanted: set[int] = set()
    covered: set[Glyph] = set()
    for index, word in enumerate(words):
        new = {(each.text, each.glyph) for each in word} - proven - covered
        if misreadings.critical("".join(each.text for each in word)):
            wanted |= {max(index - 1, 0), index, min(index + 1, len(words) - 1)}
        elif new:
            wanted.add(index)
        covered |= new
    return wanted


def sure_words(ocr: Ocr, image: np.ndarray, line: Line) -> list[Guess]:
    return [each if each.confidence >= _SURE else replace(each, text=SMUDGE) for each in ocr.read(image, line)]


def _disputes(
    words: Sequence[Sequence[Letter]], seen: Sequence[Guess], proven: set[Glyph]
) -> tuple[set[int], set[Glyph]]:
    """The places among the letters where the ink plainly says something else; and the glyphs that it bears out."""
    letters, ends = [each for word in words for each in word], {word[-1] for word in words}
    size = max(each.height for each in letters)
    ours, owners = _sounded([_as_seen(each, size) + " " * (each in ends) for each in letters])
    theirs, sources = _sounded([guess.text + " " for guess in seen])
    disputes: set[int] = set()
    unread: set[int] = set()
    for change, start, end, their_start, their_end in difflib.SequenceMatcher(None, ours, theirs, False).get_opcodes():
        if change == "equal":
            continue
        involved = [letters[index] for index in owners[start:end]]
        unread.update(owners[start:end])
        # What the recogniser passes over, it is as sure of as of the words on each side.
        witnesses = [
            seen[index] for index in sources[their_start:their_end] or sources[max(0, their_start - 1) : their_end + 1]
        ]
        confidence = max((each.confidence for each in witnesses), default=0)
        named, drawn = ours[start:end], theirs[their_start:their_end]
        if _ANY in ours[max(0, start - 1) : end + 1] and len(named) < 4 and len(named.replace(_ANY, "")) < 2:
            figure = drawn.isdigit() and all(each.text[:1].isdigit() or each.text[-1:].isdigit() for each in witnesses)
            needed = (
                _BEYOND_DOUBT if named and figure and not any(each.text.isnumeric() for each in involved) else math.inf
            )
        elif any(each.text.isdigit() for each in involved) or re.search(r"[2-9.-]", drawn):
            needed = _SURE_OF_A_DIGIT
        else:
            needed = math.inf if involved and all((each.text, each.glyph) in proven for each in involved) else _SURE
        if confidence >= needed:
            disputes.update(range(start, max(end, start + 1)))
    unread -= {index for index, letter in zip(owners, ours, strict=True) if letter == _ANY}
    return disputes, {(each.text, each.glyph) for index, each in enumerate(letters) if index not in unread}


def _as_seen(letter: Letter, size: float) -> str:
    """The recogniser is poor at small digits beside large print."""
    return "½" if letter.text.isdigit() and letter.height < 0.8 * size else letter.text


def _sounded(texts: Sequence[str]) -> tuple[str, list[int]]:
    """Only what a listener would hear, with the characters that print alike made one; and which text each is from."""
    plain = [(letter, index) for index, text in enumerate(texts) for each in text for letter in _plain(each)]
    whole = "".join(letter for letter, _ in plain).replace("-o", "-0").replace("-l", "-1")
    unheard = {match.start() for match in _UNHEARD.finditer(whole)}
    kept = [each for place, each in enumerate(plain) if place not in unheard]
    return "".join(letter for letter, _ in kept).translate(_ALIKE), [index for _, index in kept]


def _plain(letter: str) -> str:
    if letter in "?|":
        return " "
    if letter.isascii() or letter in "£€":
        return letter.lower()
    if unicodedata.category(letter) in ("Pd", "Pi", "Pf") or letter == "\u2212":
        return "-" * (unicodedata.category(letter) in ("Pd", "Sm"))
    bare = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode().lower()
    return bare if bare.isalpha() else _ANY
