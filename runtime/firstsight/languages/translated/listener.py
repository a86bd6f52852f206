"""The Language that a folder makes. What it has no words for yet is said in English, with English sounds."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import cast

from firstsight import languages
from firstsight.languages import ENGLISH, Conversing, Embedder, Suspicious, runs
from firstsight.languages.printed import PrintLanguage
from firstsight.languages.translated import lacks, reading, scene, wording
from firstsight.languages.translated.messages import Lacking
from firstsight.languages.translated.names import Names
from firstsight.languages.translated.pack import Pack
from firstsight.languages.translated.phrasing import Phrasing
from firstsight.languages.translated.understanding import Understanding
from firstsight.meaning.catalogue import Catalogue, built_in
from firstsight.meaning.conversation import FollowUp, History
from firstsight.meaning.events import Run, Sentence
from firstsight.meaning.messages import Message
from firstsight.meaning.statements import Statement
from firstsight.meaning.wishes import Wish

log = logging.getLogger(__name__)


class Listener:
    def __init__(self, pack: Pack) -> None:
        """Raises unless the language may be chosen."""
        lacks.require_dangers(pack)
        self._pack, self._words, self._english = pack, Phrasing(pack), languages.load()
        self._commands, self._renderer, about = pack.commands, pack.renderer, pack.folder.about
        self.code, self.likely_words = pack.code, about.requests.likely
        self.pace: tuple[Sequence[str], Sequence[str]] = (
            about.voice.pace if all(about.voice.pace) else self._english.pace
        )

    # Words in

    def names(self, catalogue: Catalogue) -> Names:
        return self._names

    def understanding(self, catalogue: Catalogue, encoder: Embedder) -> Understanding:
        english = cast(Suspicious, self._english.understanding(catalogue, encoder))
        return Understanding(self._pack, encoder, english)

    def follow_up(
        self, words: str, history: History, understanding: languages.Understanding, catalogue: Catalogue
    ) -> FollowUp | None:
        return cast(Understanding, understanding).follow_up(words, history, cast(Conversing, self._english), catalogue)

    def command(self, words: str) -> Wish | None:
        return wish if (wish := self._commands.wish(words)) and wish.what != "ask" else None

    def in_english(self, words: str) -> str | None:
        rendered = self._renderer.rendered(words, asking=False)
        return None if rendered.unknown else rendered.english

    # Words out

    def sentences(self, statement: Statement, catalogue: Catalogue, printed: PrintLanguage) -> Iterable[Sentence]:
        try:
            return [wording.sentence(self._words, statement, printed)]
        except Lacking as lack:
            log.debug("%s", lack)
            return map(_in_english, self._english.sentences(statement, catalogue, printed))

    def words(self, message: Message) -> str:
        return self.notice([message]).text

    def notice(self, messages: Sequence[Message]) -> Sentence:
        def text(message: Message) -> str:
            try:
                return wording.message(self._words, message)
            except Lacking:
                return runs.run(ENGLISH, *[self._english.words(message)] * 2)

        return self._words.sentence("notice", "template", " ".join(map(text, messages)))

    def spelled(self, words: Sequence[str | None]) -> Iterable[Sentence]:
        try:
            return [reading.spelled(self._words, word) for word in words]
        except Lacking:
            return map(_in_english, self._english.spelled(words))

    def as_print(self, sentence: Sentence) -> Sentence:
        try:
            return runs.opened(Run(self.code, self._pack.say("opening-first")), sentence)
        except Lacking:
            return self._english.as_print(sentence)

    def recorded(self, labels: Sequence[str]) -> Iterator[tuple[str, str, str]]:
        return scene.recorded(self._words, labels)

    @cached_property
    def _names(self) -> Names:
        english = self._english.names(built_in())

        def suggests_medicine(words: str) -> bool:
            return english.suggests_medicine(self._renderer.rendered(words, asking=False).english)

        return Names(self._pack.folder, self._pack.things, suggests_medicine)


def _in_english(sentence: Sentence) -> Sentence:
    return replace(sentence, runs=sentence.runs or (Run(ENGLISH, sentence.spoken),))
