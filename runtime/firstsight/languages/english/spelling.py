"""Print, letter by letter."""

import unicodedata
from collections.abc import Iterable

from firstsight.languages.english.numbers.rules import spelled
from firstsight.meaning.events import Sentence

UNREADABLE = "An unreadable word."

# Where Unicode's own name is not what people call it.
_MARKS = {
    ".": "dot",
    "-": "dash",
    "/": "slash",
    "\\": "backslash",
    "_": "underscore",
    "@": "at sign",
    "#": "hash",
    "^": "caret",
    "`": "backtick",
    "|": "vertical bar",
    "(": "open bracket",
    ")": "close bracket",
    "\N{RIGHT SINGLE QUOTATION MARK}": "apostrophe",
    "µ": "micro",
}
_SCRIPT_WORDS = {"latin", "small", "capital", "letter", "vulgar"}


def spell(words: Iterable[str | None]) -> list[Sentence]:
    """A sentence for each word. None is a word that could not be read."""
    return [_word(word) if word else Sentence("detail", "template", UNREADABLE) for word in words]


def exactly(text: str) -> str:
    """Every character, with its case, as someone must type it."""
    return ", ".join(f"capital {_name(each)}" if each.isupper() else _name(each) for each in text)


def _word(word: str) -> Sentence:
    characters = [each for each in unicodedata.normalize("NFC", word) if not each.isspace()]
    # In a password or a code the case matters. In an ordinary word it would only take time.
    is_code = any(map(str.isdigit, word))
    ordinary = word.isupper() or word.islower() or (word.istitle() and not is_code)
    names = [f"capital {_name(each)}" if each.isupper() and not ordinary else _name(each) for each in characters]
    opening = "In capitals: " if is_code and word.isupper() else ""
    return Sentence("detail", "ocr", " ".join(characters), spoken=f"{opening}{', '.join(names)}.")


def _name(character: str) -> str:
    if character in _MARKS:
        return _MARKS[character]
    if character.isascii() and character.isalnum():
        return spelled(character)
    words = unicodedata.name(character, "unknown mark").lower().split()
    return " ".join(spelled(word) if len(word) == 1 else word for word in words if word not in _SCRIPT_WORDS)
