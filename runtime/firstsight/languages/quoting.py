"""A passage as it is written down, with words of ours for what is unreadable and for what a pen has done."""

import re
import unicodedata
from collections.abc import Callable
from enum import Enum, auto

from firstsight.languages import runs
from firstsight.languages.printed import PrintLanguage
from firstsight.meaning.page import Mark, Passage, Row, Word


class Label(Enum):
    UNREADABLE = auto()
    BLANK = auto()
    TICKED = auto()
    UNTICKED = auto()
    UNCLEAR_BOX = auto()
    TICK = auto()  # after its words
    CROSS = auto()
    TICK_BEFORE = auto()
    CROSS_BEFORE = auto()
    FOOTNOTE = auto()
    FOOTNOTE_MARK = auto()
    COMMENT = auto()
    COMMENT_END = auto()
    STRUCK = auto()
    STRUCK_END = auto()
    POWER = auto()
    MINUS = auto()


_BOXES = {Mark.TICKED: Label.TICKED, Mark.UNTICKED: Label.UNTICKED, Mark.UNCLEAR_BOX: Label.UNCLEAR_BOX}
_SIGNS = {Mark.TICK: (Label.TICK_BEFORE, Label.TICK), Mark.CROSS: (Label.CROSS_BEFORE, Label.CROSS)}
_POWER = re.compile(r"(?<=\d)⁻?[⁰¹²³⁴-⁹]+|(?<=\w)(?![²³](?![⁰¹²³⁴-⁹]))⁻?[⁰¹²³⁴-⁹]+")  # not that of an area or a volume


def language_of(passage: Passage, of_print: PrintLanguage) -> str:
    """That of its page, or else of its own words. Empty if neither tells."""
    return next((row.language for row in passage.rows if row.language), "") or of_print.language_of(passage.text)


def written(passage: Passage, label: Callable[[Label], str]) -> str:
    def as_a_power(raised: re.Match[str]) -> str:
        power = unicodedata.normalize("NFKC", raised[0]).replace("\u2212", f"{label(Label.MINUS)} ")
        return f" {label(Label.POWER)} {power}"

    text, striking, commenting = "", False, False
    before: Word | None = None
    for index, row in enumerate(passage.rows):
        for cell in row.cells:
            for word in cell.words:
                if word is cell.words[0] and before:
                    joint = ", " if cell is not row.cells[0] else _row_joint(passage.rows[index - 1], row)
                else:
                    joint = " "
                said = runs.plain(word.text) if word.sure else label(Label.UNREADABLE)
                if row.typeset and word.mark is not Mark.FOOTNOTE:
                    said = _POWER.sub(as_a_power, said)
                if word.mark is Mark.BLANK:
                    text = _joined(text, joint, label(Label.BLANK))
                elif word.mark in _SIGNS and row.words[0].mark in _SIGNS:  # then each is for the words after it
                    text = f"{_joined(text, '. ', label(_SIGNS[word.mark][0]))}:"
                elif word.mark in _SIGNS:
                    text = _joined(text, ", ", f"{label(_SIGNS[word.mark][1])},")
                elif word.mark is Mark.FOOTNOTE and word is row.words[0]:
                    text = _joined(text, ". ", f"{label(Label.FOOTNOTE)} {unicodedata.normalize('NFKC', word.text)}:")
                elif word.mark is Mark.FOOTNOTE:
                    text = f"{text} ({label(Label.FOOTNOTE_MARK)} {unicodedata.normalize('NFKC', word.text)})"
                elif word.text and (word.mark is Mark.COMMENT) != commenting:
                    commenting = not commenting
                    text = _joined(text, ". ", f"{label(Label.COMMENT if commenting else Label.COMMENT_END)}: {said}")
                elif word.mark in _BOXES:
                    text, striking = f"{_joined(text, '. ', label(_BOXES[word.mark]))}:", False
                elif (word.mark is Mark.STRUCK) != striking and (word.sure or striking):
                    striking = not striking
                    text = _joined(text, ". ", f"{label(Label.STRUCK if striking else Label.STRUCK_END)}: {said}")
                elif word.sure or not before or before.sure or joint == ". ":
                    text = _joined(text, joint, said)
                before = word
    if before and not before.text:
        return text.removesuffix(":").removesuffix(",")
    if before and before.mark is Mark.FOOTNOTE and text.endswith(")"):
        return text + ("," if passage.rows[-1].unfinished else ".")
    return text + "," * (passage.rows[-1].unfinished and runs.last_written(text).isalnum())


def stopped(text: str) -> str:
    return text + "." * runs.last_written(text).isalnum()


def quoted(passage: Passage) -> tuple[str | None, ...]:
    """Its words as printed, for spelling. None stands for an unreadable one."""
    return tuple(word.text if word.sure else None for word in passage.words if word.text)


def _row_joint(above: Row, row: Row) -> str:
    """Rows run on as wrapped lines do, unless that would make one number of two."""
    if above.tabular or row.tabular or above.block != row.block:
        return ". "
    last, first = above.words[-1], row.words[0]
    if last.sure and first.sure and re.search(r"[a-z]{2}-$", last.text) and first.text[:1].islower():
        return ""  # the hyphen stays, since it may be the word's own
    return ", " if last.text[-1:].isdigit() and first.text[:1].isdigit() else " "


def _joined(text: str, joint: str, more: str) -> str:
    if not text:
        return more
    return text + (" " if joint and text[-1] in ".,:;!?" else joint) + more
