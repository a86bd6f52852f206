"""Open questions about a page. Lines are picked by meaning and layout, and quoted. Arithmetic is done by code."""

import re
from collections.abc import Sequence
from dataclasses import replace

from firstsight.languages.english import cautions, facts
from firstsight.languages.english.facts import dates, money, statuses
from firstsight.languages.english.facts.quotations import Quotations
from firstsight.languages.english.facts.spans import Print
from firstsight.languages.english.pages import routing, scorer, sums
from firstsight.languages.english.pages.asked import Asked, Task, Want, asked_in
from firstsight.languages.english.pages.entries import Form
from firstsight.languages.english.pages.gist import gist
from firstsight.languages.english.pages.index import Embed, Index
from firstsight.languages.english.pages.picking import picked
from firstsight.languages.english.pages.quoting import quoted
from firstsight.languages.printed import Reply, Sign
from firstsight.meaning.page import Page, Passage
from firstsight.meaning.queries import Fact, Query, Subject, Target

_MOST_LISTED = 10
_TIME = re.compile(r"\b\d\d?[:.]\d\d\b")


class Study:
    def __init__(self, page: Page, embed: Embed) -> None:
        self._page, self._index = page, Index(page, embed)

    def reply(self, query: Query) -> Reply | None:
        index, subject = self._index, routing.subject_on(self._page, query)
        if not scorer.candidates(index) or routing.needs_a_finder(index, query, subject):
            return None
        asked = asked_in(query.question)
        reply = self._done(asked) or self._picked(asked_in(query.question, picking=True), query)
        reply = self._with_all_of_a_dose(asked, reply or Reply(sure=False), subject) or reply
        if reply is None or (subject is Subject.MEDICINE and not reply.found):
            return None
        riders = self._riders(asked, reply)
        if subject is Subject.ALLERGEN:  # a dish's line that does not name an allergen must not pass for a no
            advice = facts.look_up(self._page, Fact.INGREDIENTS, routing.allergens_in(query))
            riders, reply = [*riders, *advice.passages], replace(reply, missing=advice.missing or reply.missing)
        return replace(reply, passages=(*reply.passages, *_unheard(riders, reply.passages)), subject=subject)

    def _with_all_of_a_dose(self, asked: Asked, reply: Reply, subject: Subject | None) -> Reply | None:
        """To pick one row of it would be to guess the asker's age."""
        signs = cautions.signs_in(" ".join(each.text for each in reply.passages))
        how_much = Sign.REGIMEN in signs or (not reply.found and asked.want in (Want.NUMBER, Want.MONEY))
        dosing = signs.dose_of_medicine or (subject is Subject.MEDICINE and how_much)
        if dosing and not self._index.is_bill and (dose := facts.look_up(self._page, Fact.DOSE)).exact:
            return Reply((*dose.passages, *_unheard(reply.passages, dose.passages)), partial=True)
        return None

    def _done(self, asked: Asked) -> Reply | None:
        """Whatever the question asks that is more than to pick lines."""
        index = self._index
        if asked.task in (Task.FIRST, Task.LAST):
            return self._end_of_a_timetable(asked)
        bought = index.is_bill and not any(re.match(r"(?i)dear\b", each.text) for each in index.entries)
        if index.goods and (asked.task is Task.LIST or (asked.task is Task.GIST and bought)):
            headings = list(dict.fromkeys(entry.heading for entry in index.goods if entry.heading))
            long = len(index.goods) > _MOST_LISTED and len(headings) > 1 and not index.is_bill
            return replace(sums.listed(index, asked, headings if long else index.goods), doubtful=not index.adds_up)
        if asked.task is Task.GIST:
            return Reply(quoted(index, asked, gist(index), listing=True))
        return None if asked.task is Task.LIST else sums.reckoned(index, asked)

    def _end_of_a_timetable(self, asked: Asked) -> Reply | None:
        index = self._index
        rows = [each for each in index.entries if each.form is Form.FIELD and _TIME.match(each.rows[0].text)]
        found = index.by_letters(asked.terms, [each.text for each in index.entries])
        for term in found[found.max(axis=1, initial=0) > 0]:  # "to Bristol", but not "train"
            holding = [entry for entry, likeness in zip(index.entries, term, strict=True) if likeness and entry in rows]
            rows = holding or rows
        strange = re.search(r"\b(?:to|from) \w", asked.rest) and not found[-1:].any()
        if len(rows) < 2 or strange or len({entry.heading for entry in rows}) > 1:
            return None
        return Reply(quoted(index, asked, [rows[0 if asked.task is Task.FIRST else -1]]), partial=True)

    def _picked(self, asked: Asked, query: Query) -> Reply | None:
        index = self._index
        lines, sure = picked(index, asked)
        if sure:
            listing = lines[0].form is Form.HEADING and sum(bool(each.prices) for each in lines) > 1
            passages = quoted(index, asked, lines[: _MOST_LISTED + 1], listing)
            return Reply(passages, goes_on=len(lines) > _MOST_LISTED + 1, partial=listing)
        if routing.has_another_way(query):
            return None
        return Reply(quoted(index, asked, lines), sure=False, missing=_sought(index, asked))

    def _riders(self, asked: Asked, reply: Reply) -> list[Passage]:
        """Print anywhere on the page that can undo a date or a sum to pay."""
        said, print_ = " ".join(passage.text for passage in reply.passages), Print(self._page)
        spans = []
        if asked.task is Task.GIST or dates.DATE.search(said):
            spans += statuses.of(print_, statuses.OF_A_DATE)
        to_pay = money.closes_a_bill(said) or not self._index.goods
        if to_pay and asked.want is Want.MONEY and money.AMOUNT.search(said):
            spans += statuses.of(print_, statuses.OF_A_SUM)
        return [each.passage() for each in Quotations(print_).of((), None, spans)]


def _unheard(passages: Sequence[Passage], heard: Sequence[Passage]) -> list[Passage]:
    """In blocks of their own, so that each is introduced afresh."""
    words = {id(word) for passage in heard for word in passage.words}
    new = [each for each in passages if 2 * sum(id(word) in words for word in each.words) < len(each.words)]
    return [Passage(tuple(replace(row, block=-1 - row.block) for row in each.rows)) for each in new]


def _sought(index: Index, asked: Asked) -> tuple[Target, ...]:
    """The question's own words are said back only if they name a thing, and are nowhere on the page."""
    words = " ".join(asked.terms)
    named = re.search(rf"\b(?:an?|any|the|my|have|serve|sell|buy|much|many|what) {words}\b", asked.question)
    absent = not index.by_letters(asked.terms, [entry.text for entry in index.entries]).any()
    return (Target(words),) if words and named and absent else ()
