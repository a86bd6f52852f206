"""Moving through the last answer: repeat, resume, next, back and spell."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from firstsight.config import Settings
from firstsight.dialogue.answer import AnswerChange, AnswerState, Bookmark, KeptAnswer, Picture
from firstsight.languages import Language, notice
from firstsight.meaning.events import OLD_S, Mode, Sentence, Utterance
from firstsight.meaning.messages import Message, Say

# Sentences that may be waiting to be heard. A whole page at once would overflow a serial link, and be synthesised
# again at each step back.
AHEAD = 3

Move = Literal["repeat", "resume", "next", "back", "spell"]


@dataclass(frozen=True)
class Rest:
    """What a short answer left out is to be made from its picture."""

    picture: Picture
    mode: Mode


@dataclass(frozen=True)
class Retold:
    words: Sentence | Utterance
    mark: Bookmark | None = None


class Retelling:
    """Hands out its opening, and then an answer's sentences from `start` on, as fast as they are made."""

    def __init__(self, opening: Iterable[Sentence], start: Bookmark | None, language: Language) -> None:
        self._opening, self._language = deque(opening), language
        self._next = self._start = start
        if start:
            start.answer.reach(start.index)
            start.answer.change(AnswerChange.RESUME)

    @property
    def is_over(self) -> bool:
        return not self._opening and self._next is None

    def next_line(self, settings: Settings) -> Retold | None:
        if self._opening:
            return Retold(self._opening.popleft())
        if (mark := self._next) is None:
            return None
        answer = mark.answer
        if mark.index < len(answer.utterances):
            self._next = mark.following
            utterance = answer.utterances[mark.index]
            if mark == self._start and utterance.sentence.runs_on:
                return Retold(self._language.as_print(utterance.sentence), mark)
            return Retold(utterance if settings == answer.settings else utterance.sentence, mark)
        if answer.growing:
            return None
        self._next = None
        cut_short = answer.state is AnswerState.ABANDONED and answer.has_print
        return Retold(notice(self._language, Say.REST_GONE())) if cut_short else None

    def interrupt(self) -> None:
        if self._next:
            self._next.answer.change(AnswerChange.INTERRUPT)


def plan(move: Move, answer: KeptAnswer | None, language: Language, now_s: float) -> Retelling | Rest | Message:
    """A message is the reason why there is nothing to tell."""
    if answer is None:
        return Say.NOTHING_TO_REPEAT() if move == "repeat" else Say.NOTHING_READ()
    opening = [notice(language, Say.EARLIER())] if move == "repeat" or now_s - answer.picture.taken_s > OLD_S else []
    if move == "spell":
        printed = answer.print_at_place()
        return Retelling([*opening, *language.spelled(printed)], None, language) if printed else Say.NOTHING_TO_SPELL()
    starts = {"repeat": 0, "resume": answer.unheard, "next": answer.place + 1, "back": max(answer.unheard - 1, 0)}
    # A sentence that has not been made yet cannot be skipped.
    index = min(starts[move], len(answer.utterances))
    at_end = index == len(answer.utterances) and not answer.growing
    if answer.more and (at_end or move == "resume"):
        return Rest(answer.picture, answer.more) if answer.picture.image else Say.REST_GONE()
    if at_end:
        return Say.NO_MORE() if answer.state is AnswerState.WHOLE else Say.REST_GONE()
    return Retelling(opening, Bookmark(answer, index), language)


def carry_on(answer: KeptAnswer, language: Language) -> Retelling:
    """Without a break, after a change of speed or volume."""
    return Retelling([], Bookmark(answer, answer.unheard), language)
