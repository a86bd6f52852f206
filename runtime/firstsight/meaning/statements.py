"""What could be said. The policy rules on each statement, and a Language puts it into words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import ClassVar

from firstsight.meaning.barcode import Barcode
from firstsight.meaning.events import Source
from firstsight.meaning.page import Edge, Note, Passage
from firstsight.meaning.queries import Fact, Subject, Target
from firstsight.meaning.scene import Bearing, Medium, Support, Thing


@dataclass(frozen=True, kw_only=True)
class Statement:
    """Something that a mode would say. Only the policy can let it be said."""

    source: ClassVar[Source] = "template"
    support: Support = Support.SURE  # its certainty
    age_s: float = 0.0  # of its frame
    in_picture: bool = False  # its sides are the picture's, since the camera does not look where the listener does

    @property
    def hedged(self) -> bool:
        return self.support < Support.SURE


# What the quick models saw


class Steer(Enum):
    """Where a thing is, to someone who is being guided and nearly faces it."""

    SLIGHTLY_LEFT = auto()
    SLIGHTLY_RIGHT = auto()
    LOWER = auto()
    HIGHER = auto()
    CENTRED = auto()


class Amount(Enum):
    """What may be said of how many there are."""

    ONE = auto()  # or nothing
    SOME = auto()  # a plain plural
    ABOUT = auto()
    EXACTLY = auto()
    SEVERAL = auto()


@dataclass(frozen=True)
class Sighting(Statement):
    """The things of one id, and where they are."""

    id: str  # in the catalogue, or else of unknown traits
    things: tuple[Thing, ...]  # most salient first
    share: float = 0.0  # of the frame, that the largest box fills
    number_sure: bool = True  # False if a doubtful box of this id could make the number wrong
    counting: bool = False  # the number was asked for
    sought: Target | None = None
    own_name: str = ""  # that the user taught
    held: bool = False
    shown_in: Medium | None = None
    growing: bool = False
    steer: Steer | None = None
    amount: Amount = Amount.ONE  # the policy sets it

    @property
    def boxed(self) -> tuple[Thing, ...]:
        return tuple(thing for thing in self.things if thing.boxed)

    @property
    def angles_deg(self) -> list[float]:
        return sorted(thing.angle_deg for thing in self.things if thing.angle_deg is not None)


@dataclass(frozen=True)
class Headline(Statement):
    sightings: tuple[Sighting, ...]  # by rank


@dataclass(frozen=True)
class Further(Statement):
    """Things that were not named before."""

    sightings: tuple[Sighting, ...]


@dataclass(frozen=True)
class Place:
    """One of these at most. With none, it is only in view."""

    sides: tuple[Bearing, ...] = ()
    hours: tuple[int, ...] = ()  # of a clock face, from 12 o'clock; negative is left
    steer: Steer | None = None
    held: bool = False


@dataclass(frozen=True)
class Naming(Statement):
    """One sentence that the policy makes of a Headline or a Sighting. Its things are all hedged, or none is."""

    sightings: tuple[Sighting, ...]
    place: Place
    again: bool = False  # the place was just said
    further: bool = False  # it adds to an earlier answer


@dataclass(frozen=True)
class NotSeen(Statement):
    target: Target


@dataclass(frozen=True)
class NothingThere(Statement):
    side: Bearing


@dataclass(frozen=True)
class Surroundings(Statement):
    place: Thing


# What the language model offers


class Topic(str, Enum):
    """What a model's words stray into."""

    TRAFFIC = "vehicle or signal"
    ADVICE = "reassurance or advice"
    ROAD = "road or sidewalk"
    ABSENCE = "absence"
    DIRECTION = "direction"
    COUNT = "count"
    DISTANCE = "distance"
    PRINT = "print"
    NAME = "name or print"
    PERSONAL = "guess about a person"
    LOOP = "loop"
    SECOND_CLAIM = "second claim"
    UNFINISHED = "unfinished"
    NOTHING_NEW = "says nothing"


@dataclass(frozen=True)
class Claim:
    """A model's sentence, or the first part of one, parsed."""

    sentence: str
    words: str  # the model's own: those after the opener, with no full stop
    topics: tuple[Topic, ...] = ()  # in the order of their words
    subject: Subject | None = None  # that it volunteers something on
    ids: frozenset[str] = frozenset()  # of the catalogue's things in its words
    about: str | None = None  # what it is said of, where the model chose that. None for the scene as a whole
    colours: tuple[str, ...] = ()  # if it gives nothing but colours
    least_probability: float = 1.0  # of its words


@dataclass(frozen=True)
class ModelStatement(Statement):
    source = "model"
    claim: Claim
    unwitnessed: frozenset[str] = frozenset()  # what it names and the quick models do not bear out
    margin: float | None = None  # of the model's yes over its no, when asked its own claim. None until it is asked


@dataclass(frozen=True, kw_only=True)
class Detail(ModelStatement):
    of: Sighting
    in_pixels: bool | None = None  # None unless it is a colour


@dataclass(frozen=True)
class Impression(ModelStatement):
    """What kind of place this is."""


@dataclass(frozen=True)
class Guess(ModelStatement):
    """What this is."""


class Aspect(str, Enum):
    """What an observation tells of a thing, in the order that they are said in."""

    COLOUR = "colour"
    MATERIAL = "material"
    DOING = "doing"
    FACE = "face"
    WHERE = "where"
    WEARING = "wearing"
    HOLDING = "holding"
    HAIR = "hair"
    BEARING = "bearing"  # what is on it
    PRESENT = "present"  # what else is in the picture
    LIGHT = "light"  # of the scene: its weather, its hour, or that it is indoors


@dataclass(frozen=True, kw_only=True)
class Observation(ModelStatement):
    """One fact that some witness proposed, with what all of them make of it."""

    aspect: Aspect
    of: Sighting | None = None  # None for the scene, or for a part of it that its claim is `about`
    evidence: Mapping[str, float] = field(default_factory=dict, compare=False)

    @property
    def of_one(self) -> bool:
        """Among several people, it is claimed only of somebody."""
        personal = self.aspect in (Aspect.WEARING, Aspect.HOLDING, Aspect.HAIR)
        return personal and self.of is not None and len(self.of.things) > 1

    @property
    def kind(self) -> str:
        """Each has its own evidence, and its own judge."""
        if "choice" in self.evidence:  # from a closed set
            return "light" if self.aspect is Aspect.LIGHT else "scenery"
        told_in_words = self.aspect in (Aspect.MATERIAL, Aspect.DOING, Aspect.FACE, Aspect.WHERE)
        return "colour" if self.claim.colours else "predicate" if told_in_words else "thing"


@dataclass(frozen=True)
class Description(Statement):
    """Observations of one thing. The policy makes sentences of it, each of which is all hedged or all stated."""

    source = "model"
    observations: tuple[Observation, ...]
    again: bool = False  # the sentence before was about the same thing

    @property
    def of(self) -> Sighting | None:
        return self.observations[0].of


# What is printed


class Opening(Enum):
    FIRST = auto()
    ALSO = auto()  # a further block
    LARGEST = auto()  # the main words, where "it" would not be plain
    NONE = auto()  # it runs on from the quote before


@dataclass(frozen=True)
class Quote(Statement):
    source = "ocr"
    passage: Passage
    opening: Opening = Opening.FIRST


@dataclass(frozen=True)
class PrintNote(Statement):
    finding: Barcode | Note
    own_name: str = ""  # that the user taught a barcode
    asked: Fact | None = None  # of a barcode, which may hold several


@dataclass(frozen=True)
class WayUp(Statement):
    top: Edge  # of the picture, that the top of the thing is towards
    of_print: bool = False  # its looks do not bear its print out, and print may run sideways


@dataclass(frozen=True)
class NotPrinted(Statement):
    """It was not found in what could be read, which does not mean that it is not there."""

    fact: Fact
    targets: tuple[Target, ...] = ()


# What is said of the answer itself


class Remark(Enum):
    EARLIER = auto()
    LOOKING_CLOSER = auto()
    NOTHING_NAMED = auto()
    NOTHING_MORE = auto()
    FINGER = auto()
    MAY_NOT_BE_OWN = auto()
    TEACH_AGAIN = auto()  # too little of what is sought was kept
    OWN_THINGS_LOST = auto()  # their file cannot be read
    NOTHING_WANTED = auto()
    NO_QUESTION = auto()
    CANNOT_TELL = auto()
    CANNOT_TELL_WHICH = auto()  # of the quotes before it is the one that was asked for
    CANNOT_TELL_WAY_UP = auto()
    CANNOT_COUNT = auto()
    CANNOT_WORD = auto()  # the model has an answer, but only in another language
    WATCHING = auto()
    THERE_IS_TEXT = auto()
    UNREADABLE_TEXT = auto()
    NO_TEXT = auto()
    MORE = auto()  # the reading was cut short
    PAGES_UNSEARCHED = auto()
    TURN_IT_ROUND = auto()
    NEAREST = auto()  # the quote before it may not be the answer
    LIST_GOES_ON = auto()
    CANNOT_RECKON = auto()
    OFFER_REST = auto()  # after a short answer from print
    SIGNAL = auto()  # in place of a pedestrian signal's words
    BAD_IMAGE = auto()
    BAD_FILE = auto()
    UNOPENABLE = auto()
    LOCKED = auto()
    IMAGE_TOO_LARGE = auto()
    WORDS_TOO_LONG = auto()
    MODEL_FAILED = auto()
    FAILED = auto()


@dataclass(frozen=True)
class Notice(Statement):
    remark: Remark


@dataclass(frozen=True)
class Remedy(Statement):
    flaw: str  # of the frame


@dataclass(frozen=True)
class Refusal(Statement):
    subject: Subject


@dataclass(frozen=True)
class Caution(Statement):
    """It follows print on a subject where a misreading could do harm."""

    subject: Subject


@dataclass(frozen=True)
class Unchecked(Statement):
    parts: tuple[str, ...]  # of the request, in the asker's words


@dataclass(frozen=True)
class Ruling:
    """A statement as the policy has passed it. Nothing else is put into words."""

    statement: Statement
