"""Pages from plain text. A blank line ends a block, | parts a table's cells, # doubles a line's size, and a word that
ends in ?? is doubtful."""

from dataclasses import replace

from firstsight.meaning.page import Cell, Page, Row, Word
from firstsight.meaning.scene import Box


def page_of(text, **fields):
    rows, y = [], 0
    for block, lines in enumerate(text.strip().split("\n\n")):
        for line in map(str.strip, lines.splitlines()):
            height = 20 * 2 ** (len(line) - len(line.lstrip("#")))
            cells = tuple(
                Cell(tuple(map(_word, part.split())), Box(400 * column, y, 350, height))
                for column, part in enumerate(line.lstrip("#").split("|"))
            )
            rows.append(Row(cells, block, tabular=len(cells) > 1))
            y += height + 4
        y += 20
    return Page(tuple(rows), **fields)


def _word(text):
    return Word(text.removesuffix("??"), sure=not text.endswith("??"))


def set_in_type(text, **fields):
    """The same, with each cell as wide as its words."""
    page = page_of(text, **fields)

    def fitted(cell):
        return replace(cell, box=cell.box._replace(w=len(cell.text) * cell.box.h / 2))

    return replace(page, rows=tuple(replace(row, cells=tuple(map(fitted, row.cells))) for row in page.rows))
