"""What has been said of one picture. Only the latest is kept, so a long conversation costs no more than a short."""

from dataclasses import replace

from firstsight.meaning.conversation import Exchange, History
from firstsight.meaning.events import Seen
from firstsight.meaning.queries import Query
from firstsight.meaning.statements import Ruling, Statement
from firstsight.wearer import Kept

MOST_EXCHANGES, MOST_IN_AN_EXCHANGE, MOST_TOLD = 8, 16, 256


class Conversation(Kept):
    """A mode may keep its own state here too."""

    def __init__(self) -> None:
        super().__init__()
        self.told: list[Statement] = []  # as the policy passed them, the oldest first
        self.history = History()  # replaced and never changed, since hearing reads it on a thread of its own

    def ask(self, query: Query) -> None:
        self.history = replace(self.history, exchanges=(*self.history.exchanges, Exchange(query))[-MOST_EXCHANGES:])

    def amend(self, query: Query | None, to: Query) -> None:
        exchanges = (replace(each, query=to) if each.query is query else each for each in self.history.exchanges)
        self.history = replace(self.history, exchanges=tuple(exchanges))

    def note(self, step: object, query: Query | None) -> None:
        """A step of the answer to that query, which need not be the latest: two answers may be taken in turns."""
        if isinstance(step, Seen):
            self.history = replace(self.history, things=step.scene.things)
        elif isinstance(step, Ruling):
            self.told.append(step.statement)
            del self.told[:-MOST_TOLD]
            exchanges = (
                replace(each, told=(*each.told, step.statement)[:MOST_IN_AN_EXCHANGE]) if each.query is query else each
                for each in self.history.exchanges
            )
            self.history = replace(self.history, exchanges=tuple(exchanges))
