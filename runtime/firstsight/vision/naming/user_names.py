"""The names that a user adds to the catalogue, in a text file of their own."""

import codecs
import re
from pathlib import Path

from firstsight import config, languages
from firstsight.errors import FirstsightError
from firstsight.meaning.catalogue import Catalogue, Entry, Trait

NAMES_VERSION = 1
MOST_NAMES = 500  # each takes the text tower about 40 ms whenever the models are loaded
MOST_CHARS = 60

_MOST_BYTES = 2**20
_SEPARATOR = re.compile(r"[,;:\t=]")
_VERSION = re.compile(r"version[\s=:]*(\d+)")
_NAME = re.compile(r"[^\W_][\w '\u2019&.-]*")


def names_path() -> Path:
    return config.home() / "names.txt"


def user_entries(catalogue: Catalogue) -> list[Entry]:
    """A line is a name, then perhaps a comma and its kind. With no kind, nothing is known of the thing."""
    path = names_path()
    entries: dict[str, Entry] = {}
    for number, line in enumerate(_text(path).splitlines(), 1):
        line = " ".join(line.partition("#")[0].lower().replace("\t", ",").split())
        if version := _VERSION.fullmatch(line.strip(",; ")):
            if int(version[1]) != NAMES_VERSION:
                raise FirstsightError(f"{path} is version {version[1]}. Upgrade Firstsight.")
            continue
        parts = [part for each in _SEPARATOR.split(line) if (part := each.strip(' "'))]
        if not parts:
            continue
        name, kinds = parts[0], parts[1:]
        if len(name) > MOST_CHARS or not _NAME.fullmatch(name) or len(kinds) > 1:
            raise FirstsightError(
                f"{path}, line {number}: write one name of up to {MOST_CHARS} letters, and after a comma any kind."
            )
        named = languages.load(languages.ENGLISH).names(catalogue).named  # this version of the file is in English
        if kinds and not named(kinds[0]):
            raise FirstsightError(f"{path}, line {number}: {kinds[0]} is no kind in the catalogue. Try a broader word.")
        if not named(name):
            entries[name] = Entry(name, named(kinds[0])) if kinds else Entry(name, None, frozenset({Trait.UNKNOWN}))
    if len(entries) > MOST_NAMES:
        raise FirstsightError(f"{path} is over the limit of {MOST_NAMES} names.")
    return list(entries.values())


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise FirstsightError(f"{path} cannot be read: {error.strerror}.") from error
    if len(data) > _MOST_BYTES:
        raise FirstsightError(f"{path} is over the limit of {MOST_NAMES} names.")
    try:
        return data.decode("utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise FirstsightError(f"{path} is not in UTF-8. Save it again in that encoding.") from error
