"""What is kept of a label: salted digests, which can be compared with what is read later and cannot be read."""

import secrets
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from firstsight import languages
from firstsight.teaching.lettering import Lettering

_SALT_BYTES, _WORD_BYTES, _VERBATIM_BYTES = 16, 4, 16
_OTHER_WORDS = 30
_END_LETTERS = 5
_UPGRADE_SALT = secrets.token_bytes(_SALT_BYTES)  # one for all of a file, so that a thing's photos can be compared

Side = Literal["within", "before", "after", "above", "below"]
Kind = Literal["blot", "frame", "neighbour"]  # the last lies about the next line, as a coloured band does


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_bytes="base64", val_json_bytes="base64")


class Obstacle(Stored):
    """Something that is not paper, close to a line of print."""

    side: Side
    level: float  # of the line, from 0 for the first to 1 for the last
    gap: float  # in line heights
    kind: Kind


class Print(Stored):
    """Lettering as it is kept. Digests compare only under one salt."""

    salt: bytes = Field(default=b"", max_length=_SALT_BYTES)
    main: tuple[bytes, ...] = ()  # each is a word's digest, and then those of its other `forms`
    guessed: tuple[bytes, ...] = ()
    rest: tuple[bytes, ...] = ()  # of whole words only
    amounts: tuple[bytes, ...] = ()
    codes: tuple[tuple[bytes, bytes], ...] = ()
    verbatim: bytes = b""
    obstacles: tuple[Obstacle, ...] = ()
    barcode: str = ""  # which names the thing by itself
    pack: bytes = b""  # a medicine's barcode, which does not: it is on other patients' packs too
    outdated: bool = False  # a medicine's, from version 1

    @property
    def worded(self) -> bool:
        return bool(self.main or self.verbatim or self.outdated)

    @property
    def whole_words(self) -> set[bytes]:
        return {word[:_WORD_BYTES] for word in self.main + self.guessed + self.rest}


def new_salt() -> bytes:
    return secrets.token_bytes(_SALT_BYTES)


def print_of(seen: Lettering, salt: bytes, medicine: bool, obstacles: Sequence[Obstacle] = ()) -> Print:
    """A medicine has one digest for all of its label, so no guess at a name or a drug alone can be confirmed."""
    whole = Print(salt=salt, verbatim=verbatim_digest(seen, salt), obstacles=tuple(obstacles))
    if medicine:
        return whole.model_copy(update={"pack": pack_digest(seen, salt)})
    digests = {
        "barcode": seen.barcode,
        "main": tuple(_kept(word, salt) for word in seen.main),
        "guessed": tuple(_kept(word, salt) for word in seen.guessed),
        "rest": tuple(sorted(digests_of(seen.rest[:_OTHER_WORDS], salt))),
        "amounts": tuple(sorted(digests_of(seen.amounts, salt))),
        "codes": tuple(code_digests(word, code, salt) for word, code in seen.codes),
    }
    return whole.model_copy(update=digests)


def forms(word: str) -> set[str]:
    """Two readings of a word have one of these in common, if a letter is misread or an end is hidden."""
    shortened = (word[:index] + word[index + 1 :] for index in range(len(word)) if len(word) > 3)
    return {word, word[:_END_LETTERS], word[-_END_LETTERS:], *shortened}


def digests_of(texts: Iterable[str], salt: bytes) -> frozenset[bytes]:
    return frozenset(_digest(text, salt, _WORD_BYTES) for text in texts)


def digests_in(word: bytes) -> frozenset[bytes]:
    return frozenset(word[start : start + _WORD_BYTES] for start in range(0, len(word), _WORD_BYTES))


def code_digests(word: str, code: str, salt: bytes) -> tuple[bytes, bytes]:
    return _digest(word, salt, _WORD_BYTES), _digest(f"{word} {code}", salt, _WORD_BYTES)


def verbatim_digest(seen: Lettering, salt: bytes) -> bytes:
    return _digest(seen.verbatim, salt, _VERBATIM_BYTES) if seen.verbatim else b""


def pack_digest(seen: Lettering, salt: bytes) -> bytes:
    return _digest(seen.barcode, salt, _WORD_BYTES) if seen.barcode else b""


def from_version_1(stored: dict[str, Any], medicine: bool) -> Print:
    """That kept words as they were read, and none of a medicine's short words, its numbers or their order."""
    seen = TypeAdapter(Lettering).validate_python(stored)
    if not seen.words:
        return Print(barcode=seen.barcode)
    if medicine or languages.of_print().is_a_medicines(" ".join(seen.words)):
        return Print(outdated=True)
    return print_of(seen, _UPGRADE_SALT, medicine=False)


def must_be_taught_again(label: Print, medicine: bool) -> bool:
    """Too little was kept of this label to tell a medicine from its sibling."""
    return label.outdated or (medicine and label.worded and not label.verbatim)


def _kept(word: str, salt: bytes) -> bytes:
    return b"".join([*digests_of([word], salt), *sorted(digests_of(forms(word) - {word}, salt))])


def _digest(text: str, salt: bytes, size: int) -> bytes:
    return blake2b(text.encode(), digest_size=size, salt=salt).digest()
