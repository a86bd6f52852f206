"""Holding a PDF's words to their ink. A font may draw one letter and name another.

Reading every word would take many times as long as the text itself. So a number, a unit or a negation is always read,
and any other word only while it has a glyph that has not been read before.
"""

import difflib
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from firstsight.english import misreadings
from firstsight.reading.lines import Line, strip_of
from firstsight.reading.ocr import STRIP_PX, Ocr
from firstsight.reading.spelling import SMUDGE, Guess
from firstsight.vision.typeset import Letter

Glyph = tuple[str, tuple[str, int, int]]

_LEGIBLE_PX = 10  # the recogniser is no witness to a lower line
_SURE, _SURE_OF_A_DIGIT = 0.9, 0.6
_SQUEEZE = 0.7  # of the first reading, whose time goes by its width
_ANY = "?"  # a sign that the recogniser may take for anything
_ALIKE = str.maketrans("ilo,", "110.")
# Stops and dashes are heard only in a number.
_UNHEARD = re.compile(r"[^a-z0-9$£€%?.,-]|[.,-](?![0-9])|(?<=[a-z.])[.,-]")


def bears_out(ocr: Ocr, image: np.ndarray, line: Line, words: Sequence[Sequence[Letter]], proven: set[Glyph]) -> bool:
    """False only if two readings differ from the words in the same way. The glyphs that agree are added to `proven`."""
    wanted = [
        index
        for index, word in enumerate(words)
        if any((each.text, each.glyph) not in proven for each in word)
        or misreadings.critical("".join(each.text for each in word))
    ]
    if not wanted or line.height < _LEGIBLE_PX:
        return True
    words = words[max(0, wanted[0] - 1) : wanted[-1] + 2]
    left = float(line.spine[0, 0])
    part = line.part(words[0][0].left - left, words[-1][-1].right - left)
    disputes, agreed = _disputes(
        words, ocr.read_strip(strip_of(image, part, STRIP_PX, room=0.12, stretch=_SQUEEZE)), proven
    )
    if disputes:
        again = strip_of(image, part, STRIP_PX, room=0.12, stretch=1.15)
        second, also_agreed = _disputes(words, ocr.read_strip(again), proven)
        disputes, agreed = disputes & second, agreed | also_agreed
    if not disputes:
        proven |= agreed
    return not disputes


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
        numeric = any(each.text.isdigit() for each in involved) or bool(
            re.search(r"[2-9.-]", theirs[their_start:their_end])
        )
        signs = (
            _ANY in ours[max(0, start - 1) : end + 1] and len(ours[start:end].replace(_ANY, "")) < 2 and end - start < 4
        )
        old = involved and all((each.text, each.glyph) in proven for each in involved)
        sure = witnesses and max(each.confidence for each in witnesses) >= (_SURE_OF_A_DIGIT if numeric else _SURE)
        if sure and not signs and (numeric or not old):
            disputes.update(range(start, max(end, start + 1)))
    unread -= {index for index, letter in zip(owners, ours, strict=True) if letter == _ANY}
    return disputes, {(each.text, each.glyph) for index, each in enumerate(letters) if index not in unread}


def _as_seen(letter: Letter, size: float) -> str:
    """The recogniser is poor at small digits beside large print."""
    return "½" if letter.text.isdigit() and letter.height < 0.8 * size else letter.text


def _sounded(texts: Sequence[str]) -> tuple[str, list[int]]:
    """Only what a listener would hear, with the characters that print alike made one; and which text each is from."""
    plain = [(letter, index) for index, text in enumerate(texts) for each in text for letter in _plain(each)]
    whole = "".join(letter for letter, _ in plain)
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
