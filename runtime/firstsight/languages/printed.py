"""What reading needs of the language that print is in, which need not be the listener's."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from typing import Protocol

import numpy as np

from firstsight.meaning.barcode import Barcode
from firstsight.meaning.displays import DisplayWord
from firstsight.meaning.page import Found, Page, Passage
from firstsight.meaning.panels import Fit
from firstsight.meaning.queries import Fact, Query, Subject, Target
from firstsight.meaning.reckonings import Reckoning


class Sign(Flag):
    """Of a medicine, in print. Few are enough alone: soap comes in millilitres, and a biscuit has sodium."""

    NONE = 0
    DOSE = auto()  # a drug's strength, or a number of pills
    MEASURE = auto()  # so many millilitres, units or drops
    SPOONFUL = auto()  # such a measure, small enough to be taken at once
    REGIMEN = auto()  # how, when or by whom a thing is taken
    MEDICINE = auto()  # a word for one, or the look of one

    @property
    def dose_of_medicine(self) -> bool:
        """Whether print with all of these signs gives an amount of one."""
        return any(each in self for each in (Sign.DOSE, Sign.MEASURE | Sign.MEDICINE, Sign.SPOONFUL | Sign.REGIMEN))


@dataclass(frozen=True)
class Lines:
    """The sentences or rows of a page that answer a question."""

    passages: tuple[Passage, ...]
    exact: bool  # False if the fact was not found. Any passages are then only the nearest thing to it
    barcodes: tuple[Barcode, ...] = ()  # that answer, beside any print that does
    missing: tuple[Target, ...] = ()  # what else was asked for, and not found
    rivals: bool = False  # only one of the passages is the answer


@dataclass(frozen=True)
class Reply:
    """What a page says to an open question. With no passage and no reckoning, nothing was found."""

    passages: tuple[Passage, ...] = ()
    reckoning: Reckoning | None = None
    sure: bool = True  # False if the passages are only the nearest thing
    missing: tuple[Target, ...] = ()  # what was asked for, and not found
    unchecked: tuple[str, ...] = ()  # words of the question that played no part
    goes_on: bool = False  # a list was cut short
    partial: bool = False  # it is made from a whole list, of which more may lie out of sight
    doubtful: bool = False  # a price in that list was not made out
    unreckoned: bool = False  # the prices that are quoted do not settle the sum that was asked for
    subject: Subject | None = None  # that the question touches, on this page

    @property
    def found(self) -> bool:
        return self.sure and bool(self.passages or self.reckoning)


class Study(Protocol):
    """One page, made ready for any number of questions."""

    def reply(self, query: Query) -> Reply | None:
        """None if the finder of the query's `Fact` would answer it better."""


class Misreadings(Protocol):
    """Which printed words matter most, and which readings of them cannot be right."""

    def critical(self, word: str) -> bool:
        """A number, a unit or a negation, which needs a surer reading."""

    def negates(self, text: str) -> bool: ...

    def opposites(self, word: str) -> list[str]: ...

    def is_amount(self, text: str) -> bool: ...

    def announces_a_code(self, word: str) -> bool:
        """Such as "Password", after which any letter may be meant."""

    def pronounceable(self, word: str) -> bool: ...

    def impossible(self, texts: Sequence[str]) -> set[int]:
        """Which of these words are part of a quantity that cannot have been read right."""

    def are_cents(self, whole: str, small: str) -> bool: ...


class Flow(Protocol):
    """Where sentences end, and which lines carry on from others."""

    def runs_on(self, above: str, below: str) -> bool | None:
        """Of two lines of a table's cell. None if their words do not show it."""

    def breaks_off(self, paragraph: str) -> bool: ...

    def takes_up(self, broken_off: str, following: str, wrapped: bool) -> bool: ...

    def opens_an_item(self, word: str) -> bool: ...

    def ends_sentence(self, word: str, following: str) -> bool: ...

    def may_pause_after(self, word: str) -> bool: ...


class PrintLanguage(Protocol):
    misreadings: Misreadings
    flow: Flow

    def spoken(self, text: str) -> str:
        """English, with its numbers, dates and units written out as they are said."""

    def spoken_in(self, language: str, text: str) -> str: ...

    def language_of(self, text: str) -> str:
        """Its code. Empty if the words do not show it."""

    def in_languages(self, findings: Iterable[Found]) -> Iterator[Found]:
        """Lazily, those of one page, each row with its language."""

    def in_english(self, text: str, language: str = "") -> str:
        """Word for word, so only for matching."""

    def look_up(self, page: Page, fact: Fact, targets: Sequence[Target] = ()) -> Lines: ...

    def is_open(self, query: Query) -> bool:
        """Whether a page could answer it, and it is more than a plain request for a `Fact` or a reading."""

    def named_subject(self, query: Query) -> Subject | None:
        """The dangerous subject that its very words give away."""

    def study(self, page: Page, embed: Callable[[Sequence[str]], np.ndarray]) -> Study: ...

    def signs_in(self, text: str) -> Sign: ...

    def is_signal(self, text: str) -> bool:
        """Whether it is all that a pedestrian signal says."""

    def legend_fit(self, asked: str, printed: str) -> Fit | None:
        """How well the words on a key or a sign answer to those that were asked for."""

    def is_usual_legend(self, asked: str) -> bool:
        """Whether these words are more often read on a key or a sign than seen as a thing."""

    def display_words(self, text: str) -> list[DisplayWord]:
        """The labels and units in print that stands by a display's digits."""

    def is_a_medicines(self, text: str) -> bool:
        """`text` is all of a label, in small letters."""

    def strengths(self, text: str) -> list[str]:
        """Each in one form, such as "200mg" or "1.5%"."""
