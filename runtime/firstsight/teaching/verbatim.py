"""All of a label's print as one string, which is the same for two photos of it and differs for any other label."""

import re
import unicodedata
from statistics import median

from firstsight.languages.printed import Misreadings
from firstsight.meaning.page import Cell, Mark, Page, Unread, Word

_TWINS = str.maketrans("Ii|lOo\u2013\u2014\u2212", "111100---")  # one shape in many typefaces. A capital L is not
_BARCODES_NUMBER = re.compile(r"\W*(?:\d[^\w-]*){11,14}")  # the bars run into it, and it is theirs to give
_LOOSELY_SPACED = re.compile(r"\d(?:[ -]?\d){6,}|[A-Z]\d\d? \d[A-Z]{2}")  # a telephone number, or a postcode
# Spaces and stops are often lost or invented, and mean nothing unless they part two numbers or begin a decimal.
_TELLING = re.compile(r"(?<=\d)\W+(?=\d)|\.(?=\d)|[^\W_]|[%+<>]")
_SPECK, _OUTLINE, _OUTLINE_WIDTH = 0.3, 1.8, 1.25  # in heights of the usual line, and of the cell


def verbatim(page: Page, misreadings: Misreadings) -> str:
    """Empty if any of it is unread, since that may be where another label differs."""
    rows = [row for row in page.rows if not _BARCODES_NUMBER.fullmatch(row.text)]
    cells = [cell for row in rows for cell in row.cells if cell.words[0].mark is not Mark.BLANK]
    heights = [cell.box.h for cell in cells if any(word.sure and len(word.text) > 1 for word in cell.words)]
    bars = {Unread.BARCODE, Unread.PRINT} if page.barcodes or Unread.BARCODE in page.unread else set()
    if not heights or page.unread - bars:  # a barcode passes for print that cannot be read
        return ""
    words = [word for cell in cells if not _is_no_print(cell, median(heights)) for word in cell.words]
    if not all(_is_read(word, misreadings) for word in words):
        return ""
    text = unicodedata.normalize("NFKD", " ".join(f"{_marked(word)}{word.text}" for word in words))
    text = _LOOSELY_SPACED.sub(lambda code: re.sub(r"\W", "", code[0]), text)
    return "".join(each.strip() or " " for each in _TELLING.findall(text)).translate(_TWINS).casefold()


def _is_no_print(cell: Cell, usual_px: float) -> bool:
    """A speck, or the label's own edge, which the reader takes for one letter that is far too wide."""
    if any(len(word.text) > 1 for word in cell.words):
        return False
    doubtful = not all(word.sure and word.text.isalnum() for word in cell.words)
    outline = cell.box.h > _OUTLINE * usual_px and cell.box.w > _OUTLINE_WIDTH * cell.box.h
    return doubtful and (outline or cell.box.h < _SPECK * usual_px)


def _is_read(word: Word, misreadings: Misreadings) -> bool:
    """A doubtful guess at a whole word is hardly ever letter for letter what was taught, unless it is right."""
    letters = re.sub(r"[.,:;()'\u2019-]", "", word.text).replace("0", "o")
    plain = letters.isalpha() and len(letters) >= 3 and not misreadings.critical(word.text.removeprefix("0"))
    serial = re.fullmatch(r"\d{6,}|[A-Z]{2}\d\d?", word.text)
    return word.mark is not Mark.UNCLEAR_BOX and bool(word.sure or plain or serial)


def _marked(word: Word) -> str:
    return f"<{word.mark.value}>" if word.mark else ""
