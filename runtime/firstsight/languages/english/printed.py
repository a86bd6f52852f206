"""What print says, as it is spoken."""

from firstsight.languages import ENGLISH, quoting, runs
from firstsight.languages.printed import PrintLanguage
from firstsight.languages.quoting import Label
from firstsight.meaning.page import (
    PAGE_GIGABYTES,
    PAGE_SECONDS,
    Cut,
    Edge,
    Mirrored,
    Move,
    Note,
    OtherScript,
    OverLimit,
    PageStart,
    Passage,
    Script,
    Unread,
)

UNREADABLE = "unreadable"

LABELS = {
    Label.UNREADABLE: UNREADABLE,
    Label.BLANK: "blank",
    Label.TICKED: "Ticked",
    Label.UNTICKED: "Not ticked",
    Label.UNCLEAR_BOX: "Can't tell if ticked",
    Label.TICK: "ticked",
    Label.CROSS: "cross",
    Label.TICK_BEFORE: "Ticked",
    Label.CROSS_BEFORE: "Cross",
    Label.FOOTNOTE: "Footnote",
    Label.FOOTNOTE_MARK: "footnote",
    Label.COMMENT: "Comment",
    Label.COMMENT_END: "End of comment",
    Label.STRUCK: "Crossed out",
    Label.STRUCK_END: "Not crossed out",
    Label.POWER: "to the power of",
    Label.MINUS: "minus",
}
_SCRIPTS = {Script.CHINESE: "Chinese or Japanese", Script.DEVANAGARI: "Devanagari, the script of Hindi"}
_UNREAD = {
    Unread.PRINT: "Some other text is unreadable.",
    Unread.DISPLAY: "There is a display that I can't read. Move closer, tilt it a little against glare, and try again.",
    Unread.CHANGING_DISPLAY: "The display keeps changing. Wait for it to settle, or take one picture of it.",
    Unread.BARCODE: "There is a QR code that I can't read. Move closer, and hold still.",
    Unread.EXCESS: "There is more small text than I can read at once. Move closer.",
    Unread.PAGE: "This page is damaged, and I can't read it.",
    Unread.COSTLY_PAGE: (
        f"This page is over my limit of {PAGE_GIGABYTES} gigabyte of memory or {PAGE_SECONDS} seconds of work. "
        "Ask for a simpler copy."
    ),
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


def words(passage: Passage) -> str:
    return quoting.written(passage, LABELS.__getitem__)


def said(passage: Passage, of_print: PrintLanguage, bare: bool = False) -> str:
    """The same, as runs if the print is in another language. `bare` leaves off the stop at its end."""
    language = quoting.language_of(passage, of_print)
    if language in ("", ENGLISH):
        return words(passage).rstrip(".,: " * bare)
    text = quoting.written(passage, lambda label: runs.run(ENGLISH, LABELS[label], LABELS[label]))
    return runs.settled(text.rstrip(".,: " * bare), language, lambda each: of_print.spoken_in(language, each))


def finding(found: Note) -> str:
    match found:
        case Cut(edges):
            named = [edge for edge in Edge if edge in edges]
            move = _TOWARDS[named[0]] if len(named) == 1 else "back"
            return f"The text runs off the {' and '.join(edge.value for edge in named)}. Move the camera {move}."
        case PageStart(number, count):
            return f"Page {number} of {count}."
        case OverLimit(most, "pages"):
            return f"The file is over my limit of {most} pages. Split it into parts."
        case OverLimit(most, unit):
            what = "file" if unit == "megabytes" else "page or picture"
            return f"The {what} is over my limit of {most} {unit}. Use a smaller one."
        case Mirrored():
            return "The print is mirrored."
        case OtherScript(script):
            name = _SCRIPTS.get(script) or f"{script.value.capitalize()} script"
            return f"Some text seems to be in {name}, which I can't read."
        case Move():
            return _GUIDANCE[found]
    return _UNREAD[found]
