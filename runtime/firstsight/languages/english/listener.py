"""English for a listener: the Language that the rest of Firstsight is handed."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from firstsight import languages
from firstsight.languages import ENGLISH, Embedder, runs
from firstsight.languages.english import messages, spelling, wording
from firstsight.languages.english.names import Names
from firstsight.languages.english.understanding import Understanding, commands, follow_ups
from firstsight.languages.printed import PrintLanguage
from firstsight.meaning.catalogue import Catalogue
from firstsight.meaning.conversation import FollowUp, History
from firstsight.meaning.events import Run, Sentence
from firstsight.meaning.statements import Statement


class Listener:
    code = ENGLISH
    pace = (
        ("The person is sitting at a table with a cup of coffee.", "This looks like a living room."),
        # Short sentences of long words take longer for each word.
        ("Two people ahead and right.", "Chair and bottle on your left.", "Possibly a laptop ahead."),
    )
    names = staticmethod(lru_cache(4)(Names))
    words = staticmethod(messages.words)
    command = staticmethod(commands.command)

    def understanding(self, catalogue: Catalogue, encoder: Embedder) -> Understanding:
        return Understanding(encoder, self.names(catalogue))

    def follow_up(
        self, words: str, history: History, understanding: languages.Understanding, catalogue: Catalogue
    ) -> FollowUp | None:
        return follow_ups.resolve(words, history, understanding, self.names(catalogue))

    def sentences(self, statement: Statement, catalogue: Catalogue, printed: PrintLanguage) -> Iterable[Sentence]:
        return [wording.sentence(statement, self.names(catalogue), printed)]

    def spelled(self, words: Sequence[str | None]) -> Iterable[Sentence]:
        return spelling.spell(words)

    def as_print(self, sentence: Sentence) -> Sentence:
        return runs.opened(Run(ENGLISH, "It says:"), sentence)
