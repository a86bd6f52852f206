"""Puts each query and statement to its table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from firstsight.languages.printed import Sign
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.events import OLD_S, Done, Dropped
from firstsight.meaning.queries import Query
from firstsight.meaning.scene import Scene
from firstsight.meaning.statements import (
    Notice,
    Opening,
    Quote,
    Refusal,
    Remark,
    Ruling,
    Sighting,
    Statement,
    Unchecked,
)
from firstsight.policy import answers, claims, order, subjects, tables, things
from firstsight.policy.record import Record

Other = TypeVar("Other")


class Policy(Record):
    # What a mode may ask ahead
    mentionable = things.mentionable
    elaborable, objection, speakable = claims.elaborable, claims.objection, claims.speakable
    observable, support = claims.observable, claims.support
    chance, trust_in, forbidden, refusal = answers.chance, answers.support, answers.forbidden, answers.refusal

    def headline(self, sightings: Sequence[Sighting]) -> tuple[Sighting, ...]:
        return order.headline(list(filter(self.mentionable, sightings)), self.catalogue)

    def admit(self, query: Query) -> Query | Refusal:
        """The query as it may be answered. The picture plays no part, since a better one would change nothing."""
        query = replace(query, subject=subjects.subject_of(query))
        admitted = subjects.admitted(query, self.catalogue)
        self.query = admitted if isinstance(admitted, Query) else query
        return admitted

    def refusal_in_view(self, scene: Scene, headline: Sequence[Sighting]) -> Refusal | None:
        self.in_view = subjects.traits_of((thing.id for thing in scene.things), self.catalogue)
        if any(self.catalogue.has(sighting.id, Trait.MEDICINE) for sighting in headline):
            self.signs |= Sign.MEDICINE
        of_first = subjects.traits_of((sighting.id for sighting in headline[:1]), self.catalogue)
        return subjects.refusal_in_view(self.query, self.in_view, of_first)

    def reviewed(self, steps: Iterable[Statement | Other]) -> Iterator[Ruling | Dropped | Other]:
        for step in steps:
            if not (isinstance(step, Quote) and step.opening is Opening.NONE):
                while self.owed:
                    yield from map(Ruling, self.once(self.owed.pop(0)))
            if isinstance(step, Done) and step.status == "ok" and self.query.unanswered:
                yield from map(Ruling, self.once(Unchecked(self.query.unanswered)))
            if not isinstance(step, Statement):
                yield step
            elif rule := tables.STATEMENTS.get(type(step)):
                yield from self._ruled(step, rule)
            else:
                yield Dropped(type(step).__name__, "no rule passes it")

    def _ruled(self, statement: Statement, rule: tables.Rule) -> Iterator[Ruling | Dropped]:
        for passed in rule(self, statement):
            if isinstance(passed, Dropped):
                yield passed
                continue
            if statement.age_s > OLD_S and not isinstance(passed, Refusal):
                yield from map(Ruling, self.once(Notice(Remark.EARLIER)))
            self.quoting = isinstance(passed, Quote)
            yield Ruling(replace(passed, in_picture=True) if self.directions == "picture" else passed)
