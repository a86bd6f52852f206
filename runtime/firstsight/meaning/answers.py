"""A short answer that a witness proposes, with the evidence by which the policy states, hedges or drops it."""

from dataclasses import dataclass, field
from enum import Enum, auto

from firstsight.meaning.events import Source
from firstsight.meaning.page import Passage
from firstsight.meaning.scene import Thing
from firstsight.meaning.statements import Claim, Statement


class Kind(str, Enum):
    """Each has its own evidence, and its own judge."""

    NAME = "name"  # what a thing is, by its looks
    PRINTED = "printed"  # the same, or its brand or flavour, in words that OCR found
    OPEN = "open"
    CHOICE = "choice"
    COLOUR = "colour"
    IS_IT = "is it"  # whether this is a certain thing
    WHETHER = "whether"  # any other yes or no


@dataclass(frozen=True, kw_only=True)
class Answer(Statement):
    kind: Kind
    by: Source  # whose words they are. A template's are the asker's, or the catalogue's
    words: str = ""
    own_words: str = ""  # the same as the asker or the model put it, where that was not in English
    id: str | None = None  # the thing that the words name, if the catalogue has it
    yes: bool | None = None
    colours: tuple[str, ...] = ()
    passage: Passage | None = None  # that the words are from
    claim: Claim | None = None  # the words, parsed for what they stray into
    about: tuple[Thing, ...] = ()
    named: bool = False  # say which thing it is of, since the asker only pointed
    evidence: dict[str, float] = field(default_factory=dict, compare=False)


class Hindrance(Enum):
    """Why there is no answer, each with its own remedy."""

    BLUR = auto()
    DARK = auto()
    FINGER = auto()
    UNREADABLE = auto()
    OTHER_SIDE = auto()  # the label that would tell is not in view
    VIEW = auto()


class Lead(Enum):
    """What is said before the remedy."""

    CANNOT_TELL = auto()
    NO_MORE = auto()  # than was just said


@dataclass(frozen=True)
class NoAnswer(Statement):
    hindrance: Hindrance
    thing: str | None = None  # the package to turn
    lead: Lead | None = Lead.CANNOT_TELL  # None if the sentence before has said it
