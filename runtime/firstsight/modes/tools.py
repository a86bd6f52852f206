"""The models, and whatever else outlasts a request."""

from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from firstsight.bundle import Bundle
from firstsight.engines.encoder import Encoder
from firstsight.engines.model import Model
from firstsight.english.names import Names
from firstsight.english.understanding import Understanding
from firstsight.teaching.taught import Taught
from firstsight.vision.sight import Sight
from firstsight.wearer import Wearer

if TYPE_CHECKING:
    from firstsight.reading.reader import Reader


class Tools:
    def __init__(self, bundle: Bundle, sight: Sight, model: Model) -> None:
        self.bundle, self.sight, self.model = bundle, sight, model
        self.names = Names(sight.catalogue)
        self.understanding = Understanding(Encoder(bundle), self.names)
        self._taught: WeakKeyDictionary[Wearer, Taught] = WeakKeyDictionary()

    @cached_property
    def reader(self) -> "Reader":
        """Loaded on first use, so that start-up stays quick."""
        from firstsight.reading.reader import Reader

        return Reader()

    def taught(self, wearer: Wearer) -> Taught:
        """Their own things, and everyone's."""
        return self._taught.setdefault(wearer, Taught(self.bundle, self.sight, lambda: self.reader, wearer.owner))
