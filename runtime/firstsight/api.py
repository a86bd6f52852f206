"""Firstsight from Python: an image in, sentences with their audio out."""

import atexit
import os
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from firstsight.bundle import MANIFEST, Bundle, default_folder
from firstsight.config import Settings, load_settings
from firstsight.errors import FirstsightError
from firstsight.languages import Language
from firstsight.meaning.events import Done, Mode, Request, Utterance
from firstsight.model import Model
from firstsight.pipeline import Pipeline

Image = str | os.PathLike[str] | bytes  # a file, or the bytes of a camera's frame


class Aid:
    """The models of one bundle. Each method gives sentences as they become ready, the most important first.

    A failure is given as a sentence, for the listener, and then raised as a FirstsightError, for the program.
    """

    def __init__(
        self,
        bundle: str | os.PathLike[str] | None = None,
        settings: Settings | None = None,
        backend: str = "auto",
        *,
        model: Model | None = None,
        language: Language | None = None,
    ) -> None:
        """`model` takes the place of the bundle's language model, and `language` that of English."""
        if bundle is None and not (default_folder() / MANIFEST).exists():
            raise FirstsightError(f"There is no bundle in {default_folder()}. Build one with: firstsight export")
        self.settings = settings or load_settings()
        opened = Bundle.open(Path(bundle or default_folder()))
        self._pipeline = Pipeline(opened, backend, preload_model=False, model=model, language=language)

    def describe(self, image: Image) -> Iterator[Utterance]:
        return self._answer("describe", image)

    def read(self, image: Image) -> Iterator[Utterance]:
        return self._answer("read", image)

    def find(self, thing: str, image: Image) -> Iterator[Utterance]:
        return self._answer("find", image, thing)

    def ask(self, question: str, image: Image) -> Iterator[Utterance]:
        return self._answer("ask", image, question)

    def close(self) -> None:
        self._pipeline.close()

    def __enter__(self) -> "Aid":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _answer(self, mode: Mode, image: Image, words: str = "") -> Iterator[Utterance]:
        request = Request(image if isinstance(image, bytes) else Path(image), mode, words, self.settings)
        for event in self._pipeline.answer(request, threading.Event()):
            if isinstance(event, Utterance):
                yield event
            elif isinstance(event, Done) and event.status == "error":
                raise FirstsightError(event.error)


def describe(image: Image) -> Iterator[Utterance]:
    """What is in the image."""
    return _shared().describe(image)


def read(image: Image) -> Iterator[Utterance]:
    """The print in the image, or on every page of a PDF."""
    return _shared().read(image)


def find(thing: str, image: Image) -> Iterator[Utterance]:
    """Where a thing is, such as "my mug"."""
    return _shared().find(thing, image)


def ask(question: str, image: Image) -> Iterator[Utterance]:
    """The answer to a question in English, or why it cannot be told."""
    return _shared().ask(question, image)


@cache
def _shared() -> Aid:
    aid = Aid()
    atexit.register(aid.close)
    return aid
