"""CSV as spreadsheets save and open it."""

import codecs
import csv
import difflib
import io
import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from firstsight.errors import FirstsightError

MAX_SHEET_MB = 50
MAX_TITLE_LINES = 50
# What a spreadsheet would run as a formula. Text that already has our apostrophe gets another, so that it reads back.
_FORMULA = r"(?:['\"]|[^\S\t\r\n])*[=+\-@\uff1d\uff0b\uff0d\uff20]"


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8-sig") as file:  # Excel needs the mark to see UTF-8
        writer = csv.writer(file, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(header)
        writer.writerows([_as_text(cell) for cell in row] for row in rows)


def _as_text(cell: object) -> object:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    # Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell there or at a line's end.
    return re.sub(rf"(^|[;\t\r\n])(?={_FORMULA})", r"\1'", cell) if isinstance(cell, str) else cell


def _from_text(cell: str) -> str:
    return re.sub(rf"(^|[;\t\r\n])'(?={_FORMULA})", r"\1", cell).strip()


def plain(words: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", words).casefold())


def same_code(typed: str, code: str) -> bool:
    return typed.casefold() == code.casefold() or (typed.isdigit() and typed == code.lstrip("0"))  # 007 saved as 7


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of sheet."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    aliases: Mapping[str, str] = field(default_factory=dict)  # by their plain spelling

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.required, *self.optional)

    def header(self, cells: Iterable[str]) -> list[str]:
        names = {plain(column): column for column in self.columns} | dict(self.aliases)
        return [names.get(plain(cell), plain(cell)) for cell in cells]


@dataclass(frozen=True)
class Sheet:
    path: Path
    layout: Layout
    header: list[str]
    rows: Iterator[tuple[int, dict[str, str]]]  # with their line numbers. Each has all of the layout's columns

    def refuse_misspelt_columns(self) -> None:
        """Other columns are ignored, so one under a mistyped heading would be lost without a word."""
        absent = [column for column in self.layout.optional if column not in self.header]
        for name in self.header:
            if name not in self.layout.columns and (meant := difflib.get_close_matches(name, absent, 1, 0.75)):
                raise FirstsightError(f'{self.path} has a column named "{name}". If that is {meant[0]}, correct it.')


@contextmanager
def blaming(path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except FirstsightError as error:
        raise FirstsightError(f"{path}, line {line}: {error} Nothing was stored.") from error


def read_sheet(path: Path, layouts: Sequence[Layout]) -> Sheet:
    """The header says which of the layouts it has. A title may come before it, and its separator is the file's."""
    with path.open("rb") as file:
        data = file.read(MAX_SHEET_MB * 2**20 + 1)
    if len(data) > MAX_SHEET_MB * 2**20:
        raise FirstsightError(f"{path} is over the limit of {MAX_SHEET_MB} MB.")
    lines = io.StringIO(_decoded(data).replace("\0", ""), newline=None).readlines()
    for (start, line), delimiter in itertools.product(enumerate(lines[:MAX_TITLE_LINES]), ",;\t|"):
        cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
        found = [(set(layout.required) & set(layout.header(cells)), layout) for layout in layouts]
        present, layout = max(found, key=lambda each: (len(each[0]) == len(each[1].required), len(each[0])))
        if len(present) >= 2:
            header = layout.header(cells)
            with blaming(path, start + 1):
                _check(header, layout)
            return Sheet(path, layout, header, _rows(path, lines, start, delimiter, layout, header))
    wanted = "; or with ".join(", ".join(layout.required) for layout in layouts)
    raise FirstsightError(f"{path} has no header row with {wanted}. If it is a workbook, save it as CSV.")


def _decoded(data: bytes) -> str:
    try:
        return data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("windows-1252", "replace")


def _check(header: list[str], layout: Layout) -> None:
    for column in layout.columns:
        if column in layout.required and column not in header:
            raise FirstsightError(f"The header has no column named {column}.")
        if header.count(column) > 1:
            raise FirstsightError(f"The header has two columns for {column}.")


def _rows(
    path: Path, lines: list[str], start: int, delimiter: str, layout: Layout, header: list[str]
) -> Iterator[tuple[int, dict[str, str]]]:
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error(f"it has more cells than the header. Put quotes around text that holds {delimiter!r}")
            given = dict(zip(header, map(_from_text, cells), strict=False))
            row = {column: given.get(column, "") for column in layout.columns}
            if any(row.values()) and layout.header(cells)[: len(header)] != header:
                yield line, row
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise FirstsightError(f"{path}, line {line} cannot be read: {error}. Nothing was stored.") from error
