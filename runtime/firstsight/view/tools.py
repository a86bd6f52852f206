"""The witnesses and the languages, which outlast a request."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from firstsight import languages
from firstsight.bundle import Bundle
from firstsight.config import Settings
from firstsight.engines.encoder import Encoder
from firstsight.languages import ENGLISH, Language, Understanding
from firstsight.languages.printed import PrintLanguage
from firstsight.meaning.events import StreamId
from firstsight.model import Model
from firstsight.model.asking import Asking
from firstsight.model.prompts import Prompts
from firstsight.policy import Policy
from firstsight.teaching.taught import Taught
from firstsight.vision.sight import Sight
from firstsight.wearer import Wearer

if TYPE_CHECKING:
    from firstsight.reading.reader import Reader


class Listener(NamedTuple):
    language: Language
    understanding: Understanding


class Tools:
    def __init__(self, bundle: Bundle, sight: Sight, model: Model, language: Language, printed: PrintLanguage) -> None:
        self.bundle, self.sight, self.model, self.language, self.printed = bundle, sight, model, language, printed
        self.catalogue = sight.catalogue
        self.encoder = Encoder(bundle)
        self.understanding = language.understanding(self.catalogue, self.encoder)
        self._understandings: dict[Language, Understanding] = {}
        self.prompts, self.asking = Prompts(self.catalogue), Asking(self.catalogue)
        self.streams: WeakKeyDictionary[StreamId, Any] = WeakKeyDictionary()  # each one's Memory
        self._taught: WeakKeyDictionary[Wearer, Taught] = WeakKeyDictionary()

    @cached_property
    def reader(self) -> "Reader":
        """Loaded on first use, so that start-up stays quick."""
        from firstsight.reading.reader import Reader

        return Reader(self.printed)

    def taught(self, wearer: Wearer) -> Taught:
        """Their own things, and everyone's."""
        return self._taught.setdefault(wearer, Taught(self.bundle, self.sight, lambda: self.reader, wearer.owner))

    def listener(self, code: str) -> Listener:
        """Of a setting. A language that a program has handed in takes the place of them all."""
        if self.language.code != ENGLISH or (language := languages.chosen(code)).code == ENGLISH:
            return Listener(self.language, self.understanding)
        if language not in self._understandings:
            self._understandings[language] = language.understanding(self.catalogue, self.encoder)
        return Listener(language, self._understandings[language])

    def policy(self, settings: Settings) -> Policy:
        trust, code = self.model.trust, self.listener(settings.language).language.code
        return Policy(self.catalogue, self.printed, trust, settings.directions, trust.tongue == code)
