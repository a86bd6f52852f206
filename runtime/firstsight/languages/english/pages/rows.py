"""A page's rows as a reader takes them: one column after another, and each price with the words beside it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import median

from firstsight.languages.english.facts.money import AMOUNT
from firstsight.languages.english.numbers.money import SIGN
from firstsight.meaning.page import Cell, Row, Word

# A till's units and tax codes name nothing.
_NAME = re.compile(rf"(?<![^\W\d])(?!(?:{SIGN}|units?|pcs|each|qty|(?<=\()disc|zrl|lit(?:re|er))\b)[^\W\d_]{{3}}", re.I)
# Dots that lead to a price stand alone, or cling to the words at either end.
_LEADER = re.compile(r"^[.·…_]+$|^[.·…_]{2,}|^[.·…](?=[$£€]|\d+[.,]\d\d)|[.·_]{2,}$|…+\.*$")
_FEWEST_ABREAST = 2


def names_something(text: str) -> bool:
    return bool(_NAME.search(text))


def with_words(row: Row, kept: Iterable[Word]) -> Row:
    ids = set(map(id, kept))
    cells = (replace(cell, words=tuple(word for word in cell.words if id(word) in ids)) for cell in row.cells)
    return replace(row, cells=tuple(cell for cell in cells if cell.words))


def arranged(rows: Sequence[Row]) -> list[Row]:
    return _in_columns(_with_strays([row for row in map(_less_leaders, rows) if row.cells]))


def _less_leaders(row: Row) -> Row:
    def bare(words: Iterable[Word]) -> Iterator[Word]:
        for word in words:
            if (text := _LEADER.sub("", word.text)) == word.text:
                yield word
            elif text:
                yield replace(word, text=text)

    cells = (replace(cell, words=tuple(bare(cell.words))) for cell in row.cells)
    return replace(row, cells=tuple(cell for cell in cells if cell.words))


def _with_strays(rows: list[Row]) -> list[Row]:
    """A value can be far enough from its label to lie in a row, or a block, of its own."""
    joined = dict(enumerate(rows))
    for index, row in enumerate(rows):
        valued = len(row.cells) == 1 and bool(AMOUNT.search(row.text)) and not names_something(row.text)
        hosts = [
            other
            for other, host in joined.items()
            if (valued or host.text.endswith(":"))
            and host.box.x + host.box.w < row.box.x
            and row.size_px < 2 * host.size_px
            and abs(_middle(host) - _middle(row)) < 0.4 * min(host.size_px, row.size_px)
        ]
        if hosts:
            nearest = max(hosts, key=lambda other: joined[other].box.x + joined[other].box.w)
            joined[nearest] = replace(joined[nearest], cells=(*joined[nearest].cells, *joined.pop(index).cells))
    return list(joined.values())


def _in_columns(rows: list[Row]) -> list[Row]:
    """Two lists side by side are read as one table. Where a name follows a price, the second begins."""
    starts = {index: cell for index, row in enumerate(rows) if (cell := _second_list(row))} or _second_box(rows)
    if len(starts) < _FEWEST_ABREAST:
        return rows
    gutter_px = median(cell.box.x - 1.5 * cell.box.h for cell in starts.values())
    first, end = min(starts), max(starts) + 1
    for index in reversed(range(first)):  # their headings, and any lines that are not abreast
        if rows[index].cells[-1].box.x > gutter_px and not _spans(rows[index], gutter_px):
            first = index
        elif _spans(rows[index], gutter_px) or rows[index].block != rows[first].block:
            break
    while end < len(rows) and not _spans(rows[end], gutter_px):
        end += 1
    sides: tuple[list[Row], list[Row]] = ([], [])
    for row in rows[first:end]:
        for right, side in enumerate(sides):
            if cells := tuple(cell for cell in row.cells if (cell.box.x > gutter_px) == right):
                side.append(replace(row, cells=cells))
    left, others = map(_with_strays, sides)
    return [*rows[:first], *left, *_in_columns(others), *rows[end:]] if left and others else rows


def _second_list(row: Row) -> Cell | None:
    for index, cell in enumerate(row.cells[1:], 1):
        before = " ".join(each.text for each in row.cells[:index])
        priced = AMOUNT.search(row.cells[index - 1].words[-1].text) and names_something(before)
        if priced and names_something(cell.text) and not AMOUNT.match(cell.text):
            return cell
    return None


def _second_box(rows: list[Row]) -> dict[int, Cell]:
    """A label and its value, twice over. A table of four columns would have a row of headings with no figures."""
    if any(len(row.cells) > 2 and not re.search(r"\d", row.text) for row in rows):
        return {}
    fours = {index: [cell.text for cell in row.cells] for index, row in enumerate(rows) if len(row.cells) == 4}
    return {
        index: rows[index].cells[2]
        for index, (label, value, other, _) in fours.items()
        if names_something(label) and names_something(other) and value[:1].isdigit() and not re.search(r"\d", other)
    }


def _spans(row: Row, gutter_px: float) -> bool:
    """It belongs to both columns: a line that runs across, or a label on the left with its figure on the right."""
    first, last = row.cells[0].box, row.cells[-1]
    figure = len(row.cells) == 2 and last.box.x > gutter_px and not names_something(last.text)
    return first.x < gutter_px and (figure or gutter_px < first.x + first.w - 2 * first.h)


def _middle(row: Row) -> float:
    return row.box.y + row.box.h / 2
