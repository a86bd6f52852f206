"""A page's entries, made ready for questions: what each means, and which words it holds."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from firstsight.languages.english.facts import money
from firstsight.languages.english.pages.entries import Entry, Form
from firstsight.languages.english.pages.outline import outline
from firstsight.languages.english.pages.terms import likeness, stem, terms_in
from firstsight.meaning.page import Page

Embed = Callable[[Sequence[str]], np.ndarray]

_REFERS_BACK = re.compile(r"(?:it|they|th(?:is|at|ese) (?:is|are|was|will|means|\w+s))\b", re.I)
_UNRELATED, _AS_GOOD_AS = 0.35, 0.9  # cosines of two words


class Index:
    def __init__(self, page: Page, embed: Embed) -> None:
        self.page, self._embed, self.entries = page, embed, outline(page)
        self._vectors: dict[str, np.ndarray] = {}
        if any(entry.form is Form.ITEM and money.is_change(entry.text) for entry in self.entries):
            for entry in self.entries:  # a till prints large whatever it likes
                entry.heading = None

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors |= zip(new, self._embed(new), strict=True)
        return np.stack([self._vectors[text] for text in texts])

    def under(self, heading: Entry) -> list[Entry]:
        return [entry for entry in self.entries if entry.heading is heading]

    def context_of(self, entry: Entry) -> str:
        """Its heading, or the sentence that its "it" or "this" refers to."""
        before = self.leading_to(entry) or entry.heading
        return before.text if before else ""

    def leading_to(self, entry: Entry) -> Entry | None:
        place = self.entries.index(entry)
        refers = place and entry.form is Form.PROSE and _REFERS_BACK.match(entry.text)
        return self.entries[place - 1] if refers and self.entries[place - 1].form is Form.PROSE else None

    @cached_property
    def title(self) -> Entry | None:
        """A heading near the top that is the largest, or that heads no list."""
        headings = [entry for entry in self.entries if entry.form is Form.HEADING]
        largest = max(headings, key=lambda entry: entry.rows[0].size_px, default=None)
        rivals = [each for each in headings if largest and each.rows[0].size_px > 0.93 * largest.rows[0].size_px]
        if largest in self.entries[:3] and len(rivals) == 1:
            return largest
        listing = headings and any(entry.prices for entry in self.under(headings[0]))
        return headings[0] if headings and headings[0] is self.entries[0] and not listing else None

    @cached_property
    def is_bill(self) -> bool:
        return any(map(closes, self.entries))

    @cached_property
    def goods(self) -> list[Entry]:
        """What is sold, or was bought. A line among them whose price was not made out is one too."""
        priced = [place for place, entry in enumerate(self.entries) if entry.form is Form.ITEM and entry.prices]
        first = next((place for place in priced if not closes(self.entries[place])), len(self.entries))
        end = next((place for place in priced if place > first and closes(self.entries[place])), len(self.entries))
        inside = self.entries[first:end]
        return [
            entry
            for before, entry in zip([None, *inside], inside, strict=False)
            if (entry.form is Form.ITEM and entry.costs and entry.name and not money.is_adjustment(entry.text))
            or (entry.form is Form.FIELD and before and before.form is Form.ITEM and _has_unread_price(entry))
        ]

    @cached_property
    def adds_up(self) -> bool:
        """Whether a bill's goods come to any sum under them. If not, a line or a figure was missed."""
        prices = [max(entry.costs.items())[1].cents for entry in self.goods if entry.costs]
        others = [entry for entry in self.entries if entry not in self.goods]
        totalled = any(closes(entry) and "total" in entry.text.lower() for entry in others)  # unlike a balance
        return not totalled or any(each.cents == sum(prices) for entry in others for each in entry.prices.values())

    def by_letters(self, terms: Sequence[str], texts: Sequence[str]) -> np.ndarray:
        """[terms, texts]: how nearly each text holds each term, from 0 to 1."""
        held = list(map(_stems_in, texts))
        rows = [
            [max((likeness(term, word) for word in words), default=0.0) for words in held] for term in map(stem, terms)
        ]
        return np.array(rows, np.float32).reshape(len(terms), len(texts))

    def by_meaning(self, terms: Sequence[str], texts: Sequence[str]) -> np.ndarray:
        """The same, where a word that means much the same counts too."""
        found = self.by_letters(terms, texts)
        wordy = [row for row, term in enumerate(terms) if not term.isdigit()]
        held = [[word for word in terms_in(text) if word.isalpha() and len(word) > 2] for text in texts]
        if wordy and (words := list(dict.fromkeys(word for each in held for word in each))):
            cosines = self.vectors([terms[row] for row in wordy]) @ self.vectors(words).T
            near = dict(zip(words, ((cosines - _UNRELATED) / (_AS_GOOD_AS - _UNRELATED)).clip(0, 1).T, strict=True))
            for column, own in enumerate(held):
                found[wordy, column] = np.max([found[wordy, column], *(near[word] for word in own)], axis=0)
        return found


@lru_cache(1024)
def _stems_in(text: str) -> frozenset[str]:
    return frozenset(map(stem, terms_in(text)))


def closes(entry: Entry) -> bool:
    return entry.form is Form.ITEM and money.closes_a_bill(entry.rows[-1].text)


def _has_unread_price(entry: Entry) -> bool:
    last = entry.rows[-1].cells[-1]
    return len(entry.rows[-1].cells) > 1 and not all(word.sure for word in last.words)
