"""The file of taught things. It holds embeddings, labels' words and barcodes, and no picture."""

import json
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from filelock import FileLock
from pydantic import Field, ValidationError

from firstsight.config import explain, home
from firstsight.errors import FirstsightError
from firstsight.files import write_atomically
from firstsight.teaching.prints import Print, Stored

VERSION = 1
MAX_THINGS, MAX_PHOTOS, MAX_NAME_CHARS = 500, 20, 60

_DETERMINERS = frozenset(("my", "our", "your", "the"))  # not "a", which tells vitamin A from the others


class Photo(Stored):
    """What is kept of one."""

    embedding: bytes = b""  # little-endian float16. Empty for a photo of nothing but a barcode
    label: Print = Print()

    @property
    def vector(self) -> np.ndarray:
        return np.frombuffer(self.embedding, "<f2").astype(np.float32)


class OwnThing(Stored):
    name: str
    kind: str  # in the catalogue
    medicine: bool = False
    recogniser: str  # the source model of its embeddings. They hold for any quantization of that, and for no other
    photos: tuple[Photo, ...] = Field(min_length=1)

    @property
    def barcodes(self) -> set[str]:
        return {photo.label.barcode for photo in self.photos if photo.label.barcode}


class _File(Stored):
    version: int = VERSION
    things: list[OwnThing]


def path() -> Path:
    return home() / "taught.json"


def tidied(name: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if len(name) > MAX_NAME_CHARS:
        raise FirstsightError(f"That name is over the limit of {MAX_NAME_CHARS} characters.")
    if not (key_of(name) and name.isprintable()):
        raise FirstsightError(f'{name!r} cannot be said as a name. Give a few words, such as "my keys".')
    return name


def key_of(name: str) -> tuple[str, ...]:
    """The same for "My keys", "the keys" and "keys", and for either kind of apostrophe."""
    words = re.findall(r"[^\W_]+", re.sub(r"['\u2019]", "", unicodedata.normalize("NFKC", name).casefold()))
    return tuple(word for word in words if word not in _DETERMINERS)


def load(file: Path | None = None) -> list[OwnThing]:
    file = file or path()
    try:
        text = file.read_bytes()
        if (version := json.loads(text)["version"]) != VERSION:
            raise FirstsightError(f"{file} is version {version}, not {VERSION}. Upgrade Firstsight to open it.")
        return _File.model_validate_json(text).things
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError) as error:
        cause = explain(error) if isinstance(error, ValidationError) else repr(error)
        raise FirstsightError(f"{file} is damaged ({cause}). Restore it, or delete it and teach again.") from error


def find(things: list[OwnThing], name: str) -> OwnThing | None:
    return next((thing for thing in things if key_of(thing.name) == key_of(name)), None)


def check_room(things: list[OwnThing], name: str, photos: int) -> None:
    if photos > MAX_PHOTOS:
        raise FirstsightError(f"That would make {photos} photos of {name}, and the limit is {MAX_PHOTOS}.")
    if len(things) >= MAX_THINGS and not find(things, name):
        raise FirstsightError(f"{MAX_THINGS} things are taught, which is the limit. Forget one with teach --forget.")


def add(new: OwnThing) -> OwnThing:
    """A name that is already taught gains the photos. Returns all that is now known of it."""
    with _editing() as things:
        old = find(things, new.name)
        if old and old.recogniser == new.recogniser:
            photos = tuple(dict.fromkeys((*old.photos, *new.photos)))
            new = new.model_copy(update={"photos": photos, "kind": old.kind})
        elif old:  # only its barcodes still mean anything
            kept = (Photo(label=Print(barcode=code)) for code in sorted(old.barcodes - new.barcodes))
            new = new.model_copy(update={"photos": (*kept, *new.photos)})
        new = new.model_copy(update={"medicine": new.medicine or bool(old and old.medicine)})
        check_room(things, new.name, len(new.photos))
        for other in things:
            if other is not old and other.barcodes & new.barcodes:
                raise FirstsightError(f'That barcode is taught as "{other.name}". Forget that first, to rename it.')
        things[:] = [*(other for other in things if other is not old), new]
    return new


def forget(name: str) -> OwnThing:
    with _editing() as things:
        if not (thing := find(things, name)):
            raise FirstsightError(f'Nothing is taught as "{name}". To list what is, run: firstsight teach')
        things.remove(thing)
    return thing


@contextmanager
def _editing() -> Iterator[list[OwnThing]]:
    home().mkdir(parents=True, exist_ok=True)
    with FileLock(path().with_suffix(".lock")):
        for draft in home().glob(f".{path().name}.*"):  # a killed write's, which would outlive a forgetting
            draft.unlink()
        things = load()
        yield things
        write_atomically(path(), _File(things=things).model_dump_json(indent=1).encode())
