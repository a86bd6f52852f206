"""A PDF's own text, as lines. Only letters that can be seen are taken. The rest of the ink goes to the recogniser."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from operator import attrgetter

import numpy as np

from firstsight.meaning.page import Cell, Mark, Row, Word
from firstsight.meaning.scene import Box
from firstsight.reading import gutters, ink_check, raised
from firstsight.reading.boxes import BOX_MARKS
from firstsight.reading.ink_check import Glyph
from firstsight.reading.lines import Line
from firstsight.reading.ocr import Ocr
from firstsight.reading.runs import Run, runs_of
from firstsight.reading.spelling import Guess
from firstsight.vision.typeset import EMPTY_BOX, TICKED_BOX, UNMAPPED, Letter, Shown, Typeset

_LINE_HEIGHT = 1.15  # the detector's, over a font's own
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# A tick with no box goes through the row's reader as a character that it will not take for a ticked box.
_TICK, _CROSS = "\U0001f5f8", "✘"
_SIGNS = dict.fromkeys("✓✔✅", _TICK) | dict.fromkeys("✗✘✕✖❌", _CROSS)
_BOXES = TICKED_BOX + EMPTY_BOX + "☒□❏❑"
_MARKS = {_TICK: Mark.TICK, _CROSS: Mark.CROSS}
_UNLETTERED = {" ", *_SIGNS, *_BOXES}


class TextLayer:
    """It paints the ticks, crosses and boxes that the file spells out off `image`, so that none is found twice."""

    def __init__(self, ocr: Ocr, image: np.ndarray, typeset: Typeset, proven: set[Glyph]) -> None:
        """`proven` are the glyphs of this file that the ink has borne out so far."""
        self._ocr, self._image, self._proven = ocr, image, proven
        self._misreadings = ocr.language.misreadings
        self._comments = list(typeset.comments)
        plain, doubtful = runs_of(typeset.letters, ocr.language.flow)
        self._words = {_line(run): _words(run) for run in plain}
        self._part_columns()
        self.doubtful = list(map(_line, doubtful))  # where the file has words, and only the ink can say which
        self._cut = [
            (line, {"".join(each.text for each in word) for word in _words(run)})
            for line, run in zip(self.doubtful, doubtful, strict=True)
            if any(each.shown is Shown.PART for each in run)
        ]
        self._notes = raised.footnotes(list(self._words.values()))
        self.known = {line: self._guesses(line, index in self._notes) for index, line in enumerate(self._words)}
        self._unchecked = set(self._words)
        for letter in (word[0] for words in self._words.values() for word in words if _is_a_mark(word[0])):
            _paint_out(image, letter)

    @cached_property
    def scrambled(self) -> bool:
        """Some fonts give every shape another letter's code. Then not even the layout may go by their words."""
        first = min(self._words, key=lambda line: line.centre[1], default=None)
        return first is not None and not self.check(first)

    def check(self, line: Line) -> bool:
        """Whether its words are still known, now that they have been held to the ink."""
        if line in self._unchecked:
            self._unchecked.remove(line)
            words = [word for word in self._words[line] if not _is_a_mark(word[0])]
            if not ink_check.bears_out(self._ocr, self._image, line, words, self._proven):
                marks = [guess for guess in self.known[line] if guess.text in _MARKS or guess.text in _BOXES]
                if marks:  # they are no longer in the ink
                    self.known[line] = sorted(
                        [*marks, *ink_check.sure_words(self._ocr, self._image, line)], key=lambda guess: guess.start
                    )
                else:
                    del self.known[line]
        return line in self.known

    def marked(self, row: Row, lines: Sequence[Line]) -> Row:
        """With the marks that only a file can show."""
        cells = tuple(
            replace(cell, words=tuple(self._marked(word, cell.box) for word in cell.words)) for cell in row.cells
        )
        if any(word.mark in BOX_MARKS for word in row.words):  # a row of choices has no columns to skip
            cells = tuple(cell for cell in cells if cell.words[0].mark is not Mark.BLANK)
        signed = any(word.mark in _MARKS.values() for cell in cells for word in cell.words)
        return replace(
            row, cells=cells, tabular=row.tabular or signed, typeset=all(line in self.known for line in lines)
        )

    def comments(self, read: Sequence[Row], first_block: int) -> list[Row]:
        """Those that are not written out among the rows that were `read`."""
        boxes = [cell.box for row in read for cell in row.cells]
        unsaid = (each for each in self._comments if not any(_within(box, each.corners) for box in boxes))
        return [
            Row((Cell(self._commented(comment.text), Box(0, len(self._image) + block, 1, 1)),), block)
            for block, comment in enumerate(unsaid, first_block)
        ]

    def _commented(self, text: str) -> tuple[Word, ...]:
        sayable = self._misreadings.pronounceable
        return tuple(Word(each, sayable(each) and each.isprintable(), Mark.COMMENT) for each in text.split())

    def _part_columns(self) -> None:
        spans = {
            line: np.array([(word[0].left, word[-1].right) for word in words]) - line.spine[0, 0]
            for line, words in self._words.items()
        }
        for line, starts in gutters.column_starts(list(spans), spans.__getitem__).items():
            words = self._words.pop(line)
            self._words |= {part: words[held] for part, held in gutters.parts_of(line, spans[line], starts)}

    def _marked(self, word: Word, box: Box) -> Word:
        if word.text in _MARKS:
            return Word("", mark=_MARKS[word.text])
        # Half of an 8 reads as a 0. So where letters are cut, a number needs both witnesses.
        cut = [named for line, named in self._cut if line.box.shared_area(box) > 0.4 * box.h * min(box.w, line.box.w)]
        alone = cut and self._misreadings.critical(word.text) and not any(word.text in named for named in cut)
        if alone or word.text == UNMAPPED:
            return replace(word, sure=False)
        if word.sure and raised.is_a_note_number(word.text):
            return replace(word, mark=Mark.FOOTNOTE)
        if not word.mark and any(_within(box, comment.corners) for comment in self._comments):
            return replace(word, mark=Mark.COMMENT)
        return word

    def _guesses(self, line: Line, is_a_note: bool) -> list[Guess]:
        words, left = self._words[line], float(line.spine[0, 0])
        spelt = list(raised.spelt(words, self._notes.values(), is_a_note, self._misreadings))
        guesses: list[Guess] = []
        for index, (text, letters) in enumerate(spelt):
            times = text in "✕✖" and 0 < index < len(spelt) - 1 and spelt[index + 1][0][0].isdigit()
            text = "\u00d7" if times else _SIGNS.get(text, text).translate(_LIGATURES)
            guesses.append(Guess(text, 1.0, letters[0].left - left, letters[-1].right - left))
        return guesses


def _line(run: Run) -> Line:
    tallest = max([each for each in run if each.text not in _UNLETTERED] or run[:1], key=attrgetter("height"))
    left, middle = run[0].left, (tallest.top + tallest.bottom) / 2
    ends = np.array([left, middle]), np.array([max(run[-1].right, left + 1), middle])
    return Line.between(*ends, _LINE_HEIGHT * tallest.height)


def _words(run: Run) -> list[Run]:
    """A tick, a cross or a box is a word of its own."""
    words: list[Run] = [[]]
    for letter in run:
        if letter.text not in _UNLETTERED:
            words[-1].append(letter)
        else:
            words += [[]] if letter.text == " " else [[letter], []]
    return list(filter(None, words))


def _is_a_mark(letter: Letter) -> bool:
    return letter.text in _SIGNS or letter.text in _BOXES


def _paint_out(image: np.ndarray, letter: Letter) -> None:
    left, top, right, bottom = (
        max(0, round(side)) for side in (letter.left - 1, letter.top - 1, letter.right + 1, letter.bottom + 1)
    )
    around = image[max(0, top - 2) : bottom + 2, max(0, left - 2) : right + 2]
    if around.size:
        image[top:bottom, left:right] = np.median(np.concatenate([around[0], around[-1], around[:, 0]]), axis=0)


def _within(box: Box, corners: tuple[float, float, float, float] | None) -> bool:
    if corners is None:
        return False
    left, top, right, bottom = corners
    return left - box.h < box.x and box.x + box.w < right + box.h and top < box.y + box.h / 2 < bottom
