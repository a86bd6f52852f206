"""A language's folder: one that ships, or one in the user's home folder."""

import csv
import re
import unicodedata
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Literal

import tomlkit
from pydantic import BaseModel, ConfigDict, ValidationError
from tomlkit.exceptions import TOMLKitError

from firstsight import config
from firstsight.errors import FirstsightError

SHIPPED = Path(__file__).parents[1] / "packs"
ABOUT, MESSAGES, THINGS = "language.toml", "messages.ftl", "things.csv"
GLOSSARY, QUESTIONS = "glossary.csv", "questions.csv"

_ACCENT = re.compile("[\u0300-\u036f]")


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Voice(_Table):
    espeak: str = ""  # by default, the language's code
    model: str = ""
    file: str = ""
    licence: str = ""
    pace: tuple[tuple[str, ...], tuple[str, ...]] = (), ()


class Spelling(_Table):
    letters: str = ""
    joins: tuple[tuple[re.Pattern[str], str], ...] = ()
    plurals: tuple[tuple[re.Pattern[str], str], ...] = ()
    endings: dict[str, str] = {}
    possessives: dict[str, str] = {}
    determiners: tuple[str, ...] = ()


class Requests(_Table):
    likely: str = ""
    commands: dict[str, str] = {}
    openings: dict[str, str] = {}
    corrections: str = ""
    noise: str = ""
    words: tuple[tuple[str, str], ...] = ()
    questions: tuple[tuple[str, str], ...] = ()
    order: tuple[tuple[str, str], ...] = ()


class Print(_Table):
    shared: str = ""
    negations: str = ""
    abbreviations: str = ""
    fine_units: str = ""
    units: dict[str, tuple[str, str, str]] = {}
    currencies: dict[str, str] = {}
    fractions: dict[str, str] = {}
    signs: dict[str, str] = {}


class About(_Table):
    version: Literal[1]
    voice: Voice = Voice()
    spelling: Spelling = Spelling()
    requests: Requests = Requests()
    print: Print = Print()


def folders() -> dict[str, Path]:
    """By code. The user's own takes the place of one that ships."""
    found = (each for parent in (SHIPPED, config.home() / "languages") for each in sorted(parent.glob(f"*/{ABOUT}")))
    return {each.parent.name.lower(): each.parent for each in found}


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.code = path, path.name.lower()

    @cached_property
    def about(self) -> About:
        try:
            return About.model_validate(tomlkit.parse(self.text(ABOUT)).unwrap())
        except (TOMLKitError, ValidationError) as error:
            cause = config.explain(error) if isinstance(error, ValidationError) else error
            raise FirstsightError(f"{self.path / ABOUT} has a mistake: {cause}") from error

    def text(self, name: str) -> str:
        """Empty if the file is missing."""
        try:
            return unicodedata.normalize("NFC", (self.path / name).read_text(encoding="utf-8-sig"))
        except FileNotFoundError:
            return ""
        except UnicodeError as error:
            raise FirstsightError(f"{self.path / name} is not UTF-8. Save it as that.") from error

    def rows(self, name: str, *columns: str) -> list[Mapping[str, str]]:
        """A spreadsheet in Spanish or French saves its CSV with semicolons."""
        lines = [line for line in self.text(name).splitlines(keepends=True) if line.strip(",;\t \r\n")]
        if not lines:
            return []
        head, *rows = csv.reader(lines, delimiter=max(",;\t", key=lines[0].count), skipinitialspace=True)
        head = [each.strip().lower() for each in head]
        if missing := [each for each in columns if each not in head]:
            raise FirstsightError(f"{self.path / name} has no column called {missing[0]}.")
        if long := next((row for row in rows if any(row[len(head) :])), None):
            raise FirstsightError(f"The row of {long[0]!r} in {self.path / name} has too many cells. Put it in quotes.")
        return [dict.fromkeys(head, "") | dict(zip(head, map(str.strip, row), strict=False)) for row in rows]

    def folded(self, text: str) -> str:
        """In small letters and with no accents, which typing and OCR often lose. The language's own letters stay."""
        if text.isascii():
            return text.lower()
        own = self.about.spelling.letters
        letters = unicodedata.normalize("NFKC", text).lower()
        return "".join(c if c in own else _ACCENT.sub("", unicodedata.normalize("NFD", c)) for c in letters)

    def words(self, text: str) -> tuple[str, ...]:
        return tuple(re.findall(r"[^\W_]+", self.folded(text)))


def phrases(listing: str) -> list[str]:
    return [each.strip() for each in re.split(r"[/\n]", listing) if each.strip()]
