"""What a language must do. No code outside a language's own folder imports it: each is handed one of these.

A listener's `Language` turns words into a Query, and statements into words. A `PrintLanguage` knows the print in a
picture, and a `Tongue` what a language model writes. The three need not be the same.

English is code, in `english/`. Every other language is a folder of data in `packs/`, which `translated/` runs.
"""

import importlib
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, Protocol, cast, runtime_checkable

import numpy as np

from firstsight import config
from firstsight.errors import FirstsightError
from firstsight.languages.printed import PrintLanguage
from firstsight.meaning.barcode import Barcode as Barcode
from firstsight.meaning.catalogue import Catalogue
from firstsight.meaning.conversation import FollowUp, History
from firstsight.meaning.events import Sentence
from firstsight.meaning.messages import Message, Say
from firstsight.meaning.page import Page as Page
from firstsight.meaning.page import Passage as Passage
from firstsight.meaning.queries import Fact as Fact
from firstsight.meaning.queries import Query, Subject
from firstsight.meaning.queries import Target as Target
from firstsight.meaning.statements import Claim, Sighting, Statement
from firstsight.meaning.wishes import Wish

ENGLISH = "en"

log = logging.getLogger(__name__)


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> np.ndarray: ...


@dataclass(frozen=True)
class Mention:
    id: str
    start: int
    end: int


class Names(Protocol):
    """A catalogue's things, in one language."""

    def name(self, thing: str) -> str: ...

    def named(self, words: str) -> str | None:
        """The id that these words, in any case or number, stand for."""

    def mentions(self, text: str) -> list[Mention]:
        """Every thing that a text names, in order."""

    def main_thing(self, phrase: str) -> tuple[str | None, str]:
        """The id of what a noun phrase is about, if it has one, and the phrase without its article."""

    def suggests_medicine(self, words: str) -> bool: ...


class Plurals(Names, Protocol):
    def plural(self, thing: str) -> str: ...


class Understanding(Protocol):
    def question(self, words: str) -> Query | None:
        """None if there are no words."""

    def sought(self, words: str) -> Query:
        """What find is given: a thing's name, or a whole request for it."""

    def wish(self, words: str) -> Wish | None:
        """Of what was spoken, which may be a command. None if it asks for nothing."""

    def strange_words(self, words: str) -> int:
        """How many of them a request seldom has."""


class Suspicion(NamedTuple):
    """What a request showed in its own language, which its English may have lost."""

    subject: Subject | None = None
    doubtful: bool = False
    untranslated: frozenset[str] = frozenset()


class Suspicious(Understanding, Protocol):
    def suspecting(self, suspicion: Suspicion) -> "Suspicious": ...


class Language(Protocol):
    code: str
    # Typical sentences of prose and of headlines, on which a voice is timed.
    pace: tuple[Sequence[str], Sequence[str]]

    def names(self, catalogue: Catalogue) -> Names: ...

    def understanding(self, catalogue: Catalogue, encoder: Embedder) -> Understanding: ...

    def sentences(self, statement: Statement, catalogue: Catalogue, printed: PrintLanguage) -> Iterable[Sentence]:
        """Of a statement that the policy has passed. It must say that it is unsure if the statement is `hedged`."""

    def words(self, message: Message) -> str: ...

    def spelled(self, words: Sequence[str | None]) -> Iterable[Sentence]:
        """None stands for an unreadable word."""

    def as_print(self, sentence: Sentence) -> Sentence:
        """A sentence from the middle of a quotation, introduced so that it is not heard as our own."""


@runtime_checkable
class Conversing(Protocol):
    """A Language may do this too. In one that does not, each question stands alone."""

    def follow_up(
        self, words: str, history: History, understanding: Understanding, catalogue: Catalogue
    ) -> FollowUp | None:
        """A question that may lean on those before it. None if there are no words."""


@runtime_checkable
class Obeying(Protocol):
    """A Language may do this too. In one that does not, all that is typed is about the picture."""

    def command(self, words: str) -> Wish | None:
        """What typed words ask for, unless they are a question. It must be quick, and use no model."""


@runtime_checkable
class Translated(Protocol):
    """A Language that is a folder does these too."""

    likely_words: str  # that Whisper is told were said just before

    def notice(self, messages: Sequence[Message]) -> Sentence: ...

    def in_english(self, words: str) -> str | None:
        """None unless every word is known."""

    def recorded(self, labels: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        """What a voice records for headlines: "lead", "name" or "place"; the words; and others to say them beside."""


class Tongue(Protocol):
    """The language that a model writes."""

    def subject(self, sighting: Sighting) -> tuple[str, str]:
        """As in "dog" and "is", or "dogs" and "are"."""

    def claims(self, opener: str, text: str, finished: bool, tokens: Sequence[tuple[int, float]]) -> Iterator[Claim]:
        """Of the text that follows an opener: the whole sentence, then each shorter one that is still whole."""

    def replies(self, opener: str, text: str, finished: bool, tokens: Sequence[tuple[int, float]]) -> Iterator[Claim]:
        """The same of a free answer, as if it had followed the opener."""

    def nouns(self, text: str) -> dict[str, str]:
        """The catalogue's things in a text, each as in "a dog" or "trees"."""

    def noun(self, thing: str, colours: str = "") -> str:
        """As in "a red jacket"."""

    def gist(self, words: str) -> frozenset[str]:
        """What they tell, however it is worded."""


def codes() -> list[str]:
    return list(dict.fromkeys([ENGLISH, *_translated("folder").folders()]))


def load(code: str = ENGLISH) -> Language:
    """Raises unless it may be chosen."""
    return _english_listener() if code == ENGLISH else _listener_at(_folder_of(code))


def chosen(code: str) -> Language:
    """Of a setting, which may have been typed into its file. English stands in for one that cannot be loaded."""
    return _english_listener() if code == ENGLISH else _chosen(code, config.home())


def lacks(code: str) -> dict[str, list[str]]:
    return {} if code == ENGLISH else _translated("lacks").lacks(_translated("pack").pack_at(_folder_of(code)))


def espeak_voice(code: str) -> str:
    return _translated("pack").pack_at(_folder_of(code)).folder.about.voice.espeak or code


def of_print() -> PrintLanguage:
    """For print in any of them."""
    return _prints(tuple(_translated("folder").folders().values()))


def label_roles(vectors: np.ndarray) -> list[dict[str, float]]:
    """For each row of print, the chance that it is a "brand", a "kind", a "variety", "filler" or an "order"."""
    return _english("roles").chances(vectors)


def tongue(catalogue: Catalogue) -> Tongue:
    return _english("claims").Tongue(load().names(catalogue))


def notice(language: Language, *messages: Message) -> Sentence:
    if isinstance(language, Translated):
        return replace(language.notice(messages), dates=Say.EARLIER() in messages)
    return Sentence("notice", "template", " ".join(map(language.words, messages)), dates=Say.EARLIER() in messages)


def _folder_of(code: str) -> Path:
    if code not in (folders := _translated("folder").folders()):
        raise FirstsightError(f"There is no language {code!r}. There are: {', '.join(codes())}.")
    return folders[code]


@cache
def _english_listener() -> Language:
    return _english("listener").Listener()


@cache
def _listener_at(folder: Path) -> Language:
    return _translated("listener").Listener(_translated("pack").pack_at(folder))


@cache
def _chosen(code: str, home: Path) -> Language:
    try:
        return load(code)
    except FirstsightError as error:
        log.warning("English is spoken in place of %s. %s", code, error)
        return load()


@cache
def _prints(folders: tuple[Path, ...]) -> PrintLanguage:
    return cast(PrintLanguage, _translated("prints").Prints(_english("reader").Reader(), folders))


def _english(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.english.{name}")


def _translated(name: str) -> ModuleType:
    return importlib.import_module(f"{__name__}.translated.{name}")
