"""The second witness: whether the words on a thing are those that it was taught with."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from enum import Enum, auto

from firstsight.barcode import Barcode, Symbol
from firstsight.english import misreadings
from firstsight.page import Cell, Page
from firstsight.teaching.prints import Print

_MAIN_WORDS, _OTHER_WORDS = 10, 150
_MAIN_HEIGHT = 0.25  # of the largest line's
_ALIKE = 0.75  # of two readings of one word
_TELLING_LETTERS = 4  # a shorter stray word is mostly a scrap of the background
_ENOUGH_WORDS = 2  # one may be only the brand
_DOSE_UNIT = r"(?:mg|mcg|μg|ug|iu|units?|milligrams?|micrograms?)\b"
_STRENGTH = re.compile(rf"\d ?{_DOSE_UNIT}")
_AMOUNT = re.compile(rf"(?<![\d.,])(\d+(?:[.,]\d+)*) ?(%|{_DOSE_UNIT})")
_NUTRIENTS = frozenset(("nutrition", "nutritional", "calories", "kcal", "protein", "carbohydrate"))


class Agreement(Enum):
    SAME = auto()
    UNCLEAR = auto()  # too little could be read to tell
    DIFFERENT = auto()


def print_on(page: Page) -> Print:
    """The label is the largest print and what stands above and below it. Other print may be a neighbour's."""
    cells = [cell for row in page.rows for cell in row.cells]
    worded = sorted((cell for cell in cells if _words(cell.text)), key=lambda cell: -cell.box.h)
    anchor = max(worded, key=_prominence, default=None)
    label = [cell for cell in cells if anchor and _in_line(cell, anchor)]
    large = [cell for cell in worded if anchor and cell in label and cell.box.h >= _MAIN_HEIGHT * anchor.box.h]
    # On a pharmacy's label the drug's name is seldom the largest print, and stands beside its strength.
    large = [cell for cell in label if _STRENGTH.search(_plain(cell.text))] + large
    found = [(plain, word.sure) for cell in large for word in cell.words for plain in _words(word.text)][:_MAIN_WORDS]
    main = _distinct(word for word, sure in found if sure)
    guessed = _distinct(word for word, _ in found if word not in main)
    rest = _distinct(word for cell in worded for word in _words(cell.text) if word not in main + guessed)
    sure_text = "\n".join(" ".join(word.text if word.sure else "?" for word in cell.words) for cell in label)
    amounts = _distinct(number.replace(",", ".") + unit for number, unit in _AMOUNT.findall(_plain(sure_text)))
    return Print(
        main=main, guessed=guessed, rest=rest[:_OTHER_WORDS], amounts=amounts, barcode=product_in(page.barcodes)
    )


def product_in(codes: Iterable[Barcode]) -> str:
    """Of several, there is no telling which is on the thing that is meant."""
    products = [code.text for code in codes if code.symbol is Symbol.PRODUCT]
    return products[0] if len(products) == 1 else ""


def is_medicinal(label: Print) -> bool:
    """It gives a strength, and not as a food's table of nutrients does."""
    return any(not amount.endswith("%") for amount in label.amounts) and _NUTRIENTS.isdisjoint(_all_of(label))


def marks_of(taught: Sequence[Print]) -> tuple[str, ...]:
    """The large words that recur between photos, as neither a misreading nor the background does."""
    marks: list[str] = []
    for sure in (True, False):
        for index, label in enumerate(taught):
            others = [word for other in (*taught[:index], *taught[index + 1 :]) for word in other.main + other.guessed]
            marks += [w for w in (label.main if sure else label.guessed) if _among(w, others) and not _among(w, marks)]
    return tuple(marks)


def agreement(taught: Sequence[Print], seen: Print) -> Agreement:
    """`taught` begins with the photo that looks most like the picture."""
    if contradicted(taught, seen):
        return Agreement.DIFFERENT
    own, marks = [word for label in taught for word in label.main + label.guessed], marks_of(taught)
    wanted = marks if len(marks) >= _ENOUGH_WORDS else _distinct(marks + taught[0].main)
    missing = [word for word in wanted if not _among(word, _all_of(seen))]
    strange = [word for word in seen.main if len(word) >= _TELLING_LETTERS and not _among(word, own)]
    unheard_of = [word for word in strange if not any(_among(word, label.rest) for label in taught)]
    if unheard_of and (missing or not wanted):  # one word stands in place of another
        return Agreement.DIFFERENT
    enough = len(wanted) >= min(_ENOUGH_WORDS, len(set(own))) > 0
    return Agreement.SAME if enough and not (missing or unheard_of) else Agreement.UNCLEAR


def exactly_the_same(taught: Sequence[Print], seen: Print) -> bool:
    """For medicines. Two drugs' names can differ by less than two readings of one word do."""
    nearest, others = taught[0], {word for label in taught[1:] for word in _all_of(label)}
    wanted = {*nearest.main, *(word for word in nearest.guessed + nearest.rest if word in others)}
    amounts = {amount for label in taught for amount in label.amounts}
    return (
        bool(nearest.main)
        and wanted <= set(_all_of(seen))
        and set(seen.main) <= {*others, *_all_of(nearest)}
        and set(nearest.amounts) <= set(seen.amounts) <= amounts
        and bool(seen.amounts) == bool(amounts)
        and not contradicted(taught, seen)
    )


def contradicted(taught: Sequence[Print], seen: Print) -> bool:
    """By another barcode, another strength, or a word that turns the label round, such as "free" or "unsalted"."""
    codes = {label.barcode for label in taught if label.barcode}
    amounts = {amount for label in taught for amount in label.amounts}
    known = {word for label in taught for word in _all_of(label)}
    new = [word for word in seen.main if word not in known]
    return bool(
        (codes and seen.barcode and seen.barcode not in codes)
        or (amounts and seen.amounts and amounts.isdisjoint(seen.amounts))
        or any(misreadings.negates(word) and not _among(word, known) for word in new)
        or any(_opposed(word, other) or _opposed(other, word) for word in new for other in known)
    )


def _opposed(word: str, other: str) -> bool:
    return len(other) >= _TELLING_LETTERS and bool(re.fullmatch(rf"(?:un|non|de){other}|{other}(?:free|less)", word))


def _all_of(label: Print) -> tuple[str, ...]:
    return label.main + label.guessed + label.rest


def _among(word: str, words: Iterable[str]) -> bool:
    return any(_part_of(word, other) or _part_of(other, word) or _misread(word, other) for other in words)


def _part_of(part: str, whole: str) -> bool:
    """A thumb or a corner may hide some of a word, and a space may be missed."""
    return len(part) >= max(3, len(whole) / 3 + 0.1) and part in whole


def _misread(word: str, other: str) -> bool:
    return SequenceMatcher(None, word, other).ratio() >= _ALIKE


def _prominence(cell: Cell) -> float:
    return cell.box.h * (1.0 if any(word.sure for word in cell.words) else 0.5)


def _in_line(cell: Cell, anchor: Cell) -> bool:
    box, spare = anchor.box, anchor.box.h / 2
    return cell.box.x < box.x + box.w + spare and box.x - spare < cell.box.x + cell.box.w


def _plain(text: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


def _words(text: str) -> list[str]:
    """No numbers: dates and batches change from one pack to the next, and prices belong to the shelf."""
    return [word for word in re.findall(r"[^\W\d_]+", _plain(text)) if len(word) >= 3 or misreadings.negates(word)]


def _distinct(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(words))
