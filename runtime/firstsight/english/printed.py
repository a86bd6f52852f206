"""What print says, as it is spoken, and where its sentences end."""

import re

from firstsight.english.misreadings import negates
from firstsight.page import Cut, Edge, Mark, Mirrored, Move, Note, PageStart, Passage, Row, Unread, Word

UNREADABLE = "unreadable"

_MARKS = {Mark.TICKED: "Ticked", Mark.UNTICKED: "Not ticked", Mark.UNCLEAR_BOX: "Can't tell if ticked"}
_UNREAD = {
    Unread.PRINT: "Some other text is unreadable.",
    Unread.DISPLAY: "There is a display that I can't read. Face it squarely, and try again.",
    Unread.BARCODE: "There is a QR code that I can't read. Move closer, and hold still.",
    Unread.EXCESS: "There is more small text than I can read at once. Move closer.",
    Unread.PAGE: "This page is damaged, and I can't read it.",
}
_GUIDANCE = {
    Move.LEFT: "Move left.",
    Move.UP: "Move up.",
    Move.RIGHT: "Move right.",
    Move.DOWN: "Move down.",
    Move.BACK: "Further back.",
    Move.CLOSER: "Closer.",
    Move.STILL: "Hold still.",
    Move.SEARCH: "I don't see any text yet. Move the camera slowly.",
}
_TOWARDS = {Edge.LEFT: "left", Edge.TOP: "up", Edge.RIGHT: "right", Edge.BOTTOM: "down"}
_ABBREVIATION = re.compile(
    r"(?:\w|(?:\w\.)+\w|\d{1,2}|mrs?|ms|dr|prof|st|rd|ave|no|nos|tel|ref|exp|approx|max|min|vs|inc|co|ltd|oz|fl|wt"
    r"|tsp|tbsp|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\.",
    re.IGNORECASE,
)


def words(passage: Passage) -> str:
    """As it is written down: each doubtful span is "unreadable", and what a pen has done is said before its words."""
    text, striking = "", False
    before: Word | None = None
    for index, row in enumerate(passage.rows):
        for cell in row.cells:
            for word in cell.words:
                if word is cell.words[0] and before:
                    joint = ", " if cell is not row.cells[0] else _row_joint(passage.rows[index - 1], row)
                else:
                    joint = " "
                said = word.text if word.sure else UNREADABLE
                if word.mark is Mark.BLANK:
                    text = _joined(text, joint, "blank")
                elif word.mark in _MARKS:
                    text, striking = f"{_joined(text, '. ', _MARKS[word.mark])}:", False
                elif (word.mark is Mark.STRUCK) != striking and (word.sure or striking):
                    striking = not striking
                    text = _joined(text, ". ", f"{'Crossed out' if striking else 'Not crossed out'}: {said}")
                elif word.sure or not before or before.sure or joint == ". ":
                    text = _joined(text, joint, said)
                before = word
    return text.removesuffix(":") if before and not before.text else text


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


def finding(found: Note) -> str:
    match found:
        case Cut(edges):
            named = [edge for edge in Edge if edge in edges]
            move = _TOWARDS[named[0]] if len(named) == 1 else "back"
            return f"The text runs off the {' and '.join(edge.value for edge in named)}. Move the camera {move}."
        case PageStart(number, count):
            return f"Page {number} of {count}."
        case Mirrored():
            return "The print is mirrored."
        case Move():
            return _GUIDANCE[found]
    return _UNREAD[found]


def runs_on(above: str, below: str) -> bool | None:
    """Whether one line of a table's cell carries on from the other. None if their words do not show it."""
    if re.search(r"(?:[,-]|\b(?:and|or|to|of|than|every|under|over|a|the|in|for|with|not))$", above):
        return True
    first, second = (text.partition(" ")[0] for text in (above, below))
    if first == second or below[:1].isupper() or all(any(map(str.isdigit, word)) for word in (first, second)):
        return False
    return True if below[:1].islower() else None


def ends_sentence(word: str, following: str) -> bool:
    """`following` is empty at the end of a row."""
    stopped = re.search(r"[^.][.!?][\"')\u201d]?$", word) and not _ABBREVIATION.fullmatch(word)
    return bool(stopped) and (not following or following.lstrip("\"'(\u201c")[:1].isupper())


def may_pause_after(word: str) -> bool:
    """A number stays with its unit, a negation with what it negates, and a broken word with its end."""
    return not (re.search(r"[\d¼½¾$£€-]$", word) or negates(word) or _ABBREVIATION.fullmatch(word))
