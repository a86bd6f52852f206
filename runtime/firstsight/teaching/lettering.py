"""What one picture shows of a label, while it can still be read. None of this is stored."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from firstsight.languages.printed import Misreadings, PrintLanguage
from firstsight.meaning.barcode import Barcode, Symbol
from firstsight.meaning.page import Cell, Page
from firstsight.teaching.verbatim import verbatim

_MAIN_WORDS = 10
_MAIN_HEIGHT = 0.25  # of the largest line's
_CODE = re.compile(r"[A-Z]{1,2}\d{0,2}|\d{1,4}(?:/\d{1,4})?")  # neither a date nor a price


@dataclass(frozen=True)
class Lettering:
    """Words are in small letters, with no accents."""

    main: tuple[str, ...] = ()  # its largest words that were surely read
    guessed: tuple[str, ...] = ()  # its largest words that were not
    rest: tuple[str, ...] = ()  # of the print in the picture, largest first
    amounts: tuple[str, ...] = ()  # strengths that were surely read, such as "200mg" and "1.5%"
    codes: tuple[tuple[str, str], ...] = ()  # large words, each with what follows it, such as "XL", "40" or nothing
    negations: tuple[str, ...] = ()  # among the main words
    opposites: tuple[tuple[str, str], ...] = ()  # main words, each with one that would turn it round
    verbatim: str = ""  # all of the print. Empty unless all could be read
    cut: bool = False  # by the edge of the picture
    medicinal: bool = False
    barcode: str = ""  # a product's, if it is the only one in view

    @property
    def words(self) -> tuple[str, ...]:
        return self.main + self.guessed + self.rest


def lettering_on(page: Page, language: PrintLanguage) -> Lettering:
    """The label is the largest print and what stands above and below it. Other print may be a neighbour's."""
    misreadings = language.misreadings
    cells = [cell for row in page.rows for cell in row.cells]
    worded = sorted((cell for cell in cells if _words(cell.text, misreadings)), key=lambda cell: -cell.box.h)
    anchor = max(worded, key=_prominence, default=None)
    label = [cell for cell in cells if anchor and _in_line(cell, anchor)]
    large = [cell for cell in worded if anchor and cell in label and cell.box.h >= _MAIN_HEIGHT * anchor.box.h]
    found = [(plain, word.sure) for cell in large for word in cell.words for plain in _words(word.text, misreadings)][
        :_MAIN_WORDS
    ]
    main = _distinct(word for word, sure in found if sure)
    guessed = _distinct(word for word, _ in found if word not in main)
    sure_text = "\n".join(" ".join(word.text if word.sure else "?" for word in cell.words) for cell in label)
    return Lettering(
        main=main,
        guessed=guessed,
        rest=_distinct(
            word for cell in worded for word in _words(cell.text, misreadings) if word not in main + guessed
        ),
        amounts=_distinct(language.strengths(_plain(sure_text))),
        codes=tuple((word, code) for cell in large for word, code in _codes(cell, misreadings) if word in main),
        negations=tuple(filter(misreadings.negates, main)),
        opposites=tuple((word, other) for word in main for other in misreadings.opposites(word)),
        verbatim=verbatim(page, misreadings),
        cut=bool(page.cut),
        medicinal=language.is_a_medicines(_plain(" ".join(cell.text for cell in cells))),
        barcode=product_in(page.barcodes),
    )


def product_in(codes: Iterable[Barcode]) -> str:
    """Of several, there is no telling which is on the thing that is meant."""
    products = [code.text for code in codes if code.symbol is Symbol.PRODUCT]
    return products[0] if len(products) == 1 else ""


def _codes(cell: Cell, misreadings: Misreadings) -> Iterator[tuple[str, str]]:
    if all(word.sure for word in cell.words):
        texts = [word.text for word in cell.words]
        for index, text in enumerate(texts):
            for word in _words(text, misreadings)[-1:]:
                yield word, "".join(takewhile(_CODE.fullmatch, texts[index + 1 :])).lower()


def _prominence(cell: Cell) -> float:
    return cell.box.h * (1.0 if any(word.sure for word in cell.words) else 0.5)


def _in_line(cell: Cell, anchor: Cell) -> bool:
    box, spare = anchor.box, anchor.box.h / 2
    return cell.box.x < box.x + box.w + spare and box.x - spare < cell.box.x + cell.box.w


def _plain(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def _words(text: str, misreadings: Misreadings) -> list[str]:
    """No numbers: dates and batches change from one pack to the next, and prices belong to the shelf."""
    return [word for word in re.findall(r"[^\W\d_]+", _plain(text)) if len(word) >= 3 or misreadings.negates(word)]


def _distinct(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(words))
