"""What a follow-up goes by, and what a language makes of it."""

from dataclasses import dataclass
from enum import Enum, auto

from firstsight.meaning.queries import Query, Target
from firstsight.meaning.scene import Thing
from firstsight.meaning.statements import Statement


@dataclass(frozen=True)
class Exchange:
    query: Query  # whole, as it was put to the policy
    told: tuple[Statement, ...] = ()  # the start of its answer


@dataclass(frozen=True)
class History:
    """Of one picture."""

    exchanges: tuple[Exchange, ...] = ()  # the latest few, the oldest first
    things: tuple[Thing, ...] = ()  # that were seen in it, whether or not they were told


class Tie(Enum):
    """How far the words bind a question to the picture that was last spoken of."""

    NONE = auto()  # "what is this?", "and now?"
    LOOSE = auto()  # "what colour is it?", which could as well be asked of the next thing
    TIGHT = auto()  # "tell me more", "and the date?"


@dataclass(frozen=True)
class FollowUp:
    query: Query  # which stands alone
    tie: Tie = Tie.NONE
    missing: Target | None = None  # it asks about another of these, and that picture has no other
