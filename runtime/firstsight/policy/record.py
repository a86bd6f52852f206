"""What the rules go by: the catalogue, the trust that was measured, and how the answer has gone so far."""

from collections.abc import Iterator

from firstsight import languages
from firstsight.bundle.thresholds import ModelTrust
from firstsight.config import Directions
from firstsight.languages.printed import PrintLanguage, Sign
from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.queries import Intent, Query
from firstsight.meaning.statements import Statement
from firstsight.policy.subjects import RESTRICTED


class Record:
    """For one answer, or one stream, since some things are said only once."""

    def __init__(
        self,
        catalogue: Catalogue,
        printed: PrintLanguage | None = None,
        trust: ModelTrust | None = None,
        directions: Directions = "sides",
        shares_tongue: bool = True,
    ) -> None:
        """`shares_tongue` is whether the listener's language is the one that the model writes."""
        self.catalogue, self.printed, self.trust = catalogue, printed or languages.of_print(), trust or ModelTrust()
        self.directions, self.shares_tongue = directions, shares_tongue
        self.query = Query(Intent.DESCRIBE)
        self.in_view: frozenset[Trait] = frozenset()
        self.owed: list[Statement] = []  # cautions, which wait for the end of the print that they are about
        self.signs = Sign.NONE  # of a medicine, in all the print so far
        self.quoting = False  # the last thing said was print
        self._said: set[Statement] = set()

    @property
    def hears_english(self) -> bool:
        """Whether the model's English may be said. All but a short answer is asked for in that."""
        return self.shares_tongue and self.trust.tongue == languages.ENGLISH

    def restricted(self, thing: str) -> bool:
        return self.catalogue.has(thing, *RESTRICTED)

    def once(self, statement: Statement) -> Iterator[Statement]:
        if statement not in self._said:
            self._said.add(statement)
            self.quoting = False
            yield statement
