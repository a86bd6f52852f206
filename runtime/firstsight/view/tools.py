"""The witnesses and the languages, which outlast a request."""

from functools import cached_property
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from firstsight.bundle import Bundle
from firstsight.config import Settings
from firstsight.engines.encoder import Encoder
from firstsight.languages import Language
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


class Tools:
    def __init__(self, bundle: Bundle, sight: Sight, model: Model, language: Language, printed: PrintLanguage) -> None:
        self.bundle, self.sight, self.model, self.language, self.printed = bundle, sight, model, language, printed
        self.catalogue = sight.catalogue
        self.encoder = Encoder(bundle)
        self.understanding = language.understanding(self.catalogue, self.encoder)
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

    def policy(self, settings: Settings) -> Policy:
        trust = self.model.trust
        return Policy(self.catalogue, self.printed, trust, settings.directions, trust.tongue == self.language.code)
