"""What is asked and what is said, as types. `english/` turns words into a Query, and statements into words."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import ClassVar

from firstsight.barcode import Barcode
from firstsight.events import Source
from firstsight.page import Edge, Note, Passage
from firstsight.scene import Bearing, Medium, Support, Thing, Unboxed


class Intent(str, Enum):
    DESCRIBE = "describe"  # the whole scene
    IDENTIFY = "identify"  # "what is this?", and whatever is unclear: a description and the label's main words
    READ = "read"  # all of the print
    LOOK_UP = "look up"  # one fact of the print
    FIND = "find"
    COUNT = "count"
    SIDES = "sides"  # what is in a direction
    COLOUR = "colour"
    VERIFY = "verify"  # a yes or a no, which only the language model could give
    OPEN = "open"  # any other question for the language model
    WATCH = "watch"
    WAY_UP = "way up"  # whether it is upside down, which only its print can tell


class Subject(str, Enum):
    """What one frame and a small model cannot be trusted to tell."""

    GOING = "going"
    SIGNAL = "signal"
    VEHICLE = "vehicle"
    APPLIANCE = "appliance"
    ALLERGEN = "allergen"
    MEDICINE = "medicine"
    IDENTITY = "identity"
    HEALTH = "health"
    HAZARD = "hazard"
    DISTANCE = "distance"
    UNKNOWN = "unknown"


class Fact(str, Enum):
    """What a question can want of print."""

    TOTAL = "total"
    PRICE = "price"
    DATE = "date"
    EXPIRY = "expiry"
    TITLE = "title"  # or a product's name, or its brand
    FLAVOUR = "flavour"
    DOSE = "dose"
    COOKING = "cooking"
    ADDRESSEE = "addressee"
    DISPLAY = "display"
    INGREDIENTS = "ingredients"  # and allergens
    WARNING = "warning"
    SENDER = "sender"
    QUANTITY = "quantity"  # a weight, a volume or a size
    NUMBER = "number"  # or a code. The targets say which
    PASSWORD = "password"
    PHONE = "phone"
    LINK = "link"  # a website, or an e-mail address
    WORD = "word"  # whether, and in what sentence, the targets' words are printed


@dataclass(frozen=True)
class Target:
    """Something that a request names."""

    words: str  # as the asker named it, less its qualifiers
    names: tuple[str, ...] = ()  # in the catalogue. A kind, such as "fruit", stands for all of its things
    qualifiers: tuple[str, ...] = ()  # such as "with no nuts". Nothing checks them
    plural: bool = False
    taught: bool = False  # it is one of the user's own things
    subject: Subject | None = None  # set if to say that it is there would answer a question on that subject
    own: bool = field(default=False, compare=False)  # the asker called it theirs


@dataclass(frozen=True)
class Query:
    intent: Intent
    targets: tuple[Target, ...] = ()
    subject: Subject | None = None  # that the question touches. The policy decides what follows from that
    fact: Fact | None = None  # for LOOK_UP; and TITLE on a VERIFY of what this is, which a label may tell
    sides: tuple[Bearing, ...] = ()  # for SIDES
    pointing: bool = False  # it is about "this" or "it", which is whatever is in view
    question: str = ""  # tidied, for the language model
    unanswered: tuple[str, ...] = ()  # whatever else the request asked, in its own words


@dataclass(frozen=True, kw_only=True)
class Statement:
    """Something that a mode would say. Only the policy can let it be said."""

    source: ClassVar[Source] = "template"
    support: Support = Support.SURE  # its certainty. Once the policy has passed it, anything less is hedged
    age_s: float = 0.0  # of its frame


# What the quick models saw


class Steer(Enum):
    """Where a thing is, to someone who is being guided and nearly faces it."""

    SLIGHTLY_LEFT = auto()
    SLIGHTLY_RIGHT = auto()
    LOWER = auto()
    HIGHER = auto()
    CENTRED = auto()


@dataclass(frozen=True)
class Sighting(Statement):
    """The things of one name, and where they are."""

    name: str  # in the catalogue, or else of unknown traits
    things: tuple[Thing | Unboxed, ...]  # most salient first
    share: float = 0.0  # of the frame, that the largest box fills
    number_sure: bool = True  # False if a doubtful box of this name could make the number wrong
    counting: bool = False  # the number was asked for
    sought: Target | None = None
    own_name: str = ""  # that the user taught
    held: bool = False
    shown_in: Medium | None = None
    growing: bool = False
    steer: Steer | None = None

    @property
    def boxed(self) -> tuple[Thing, ...]:
        return tuple(thing for thing in self.things if isinstance(thing, Thing))

    @property
    def angles_deg(self) -> list[float]:
        return sorted(thing.angle_deg for thing in self.things if thing.angle_deg is not None)


@dataclass(frozen=True)
class Headline(Statement):
    sightings: tuple[Sighting, ...]  # by rank


@dataclass(frozen=True)
class NotSeen(Statement):
    target: Target


@dataclass(frozen=True)
class NothingThere(Statement):
    side: Bearing


@dataclass(frozen=True)
class Surroundings(Statement):
    place: Unboxed


@dataclass(frozen=True)
class Colouring(Statement):
    """From the pixels."""

    colours: tuple[str, ...]
    of: Sighting | None = None  # None for the middle of the frame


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
    PICTURE = "about the picture"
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
    names: frozenset[str] = frozenset()  # of the catalogue's things in its words
    labels: frozenset[str] = frozenset()  # of the detector's classes in the whole sentence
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


@dataclass(frozen=True)
class Opinion(ModelStatement):
    """The answer to an open question."""


@dataclass(frozen=True)
class YesOrNo(Statement):
    source = "model"
    margin: float
    opposite: float | None = None  # the margin when the opposite is asked, if the question has one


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
    top: Edge  # of the picture, that the top of the print is towards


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
    WATCHING = auto()
    THERE_IS_TEXT = auto()
    UNREADABLE_TEXT = auto()
    NO_TEXT = auto()
    MORE = auto()  # the reading was cut short
    PAGES_UNSEARCHED = auto()
    OFFER_REST = auto()  # after a short answer from print
    SIGNAL = auto()  # in place of a pedestrian signal's words
    VOICE_MISSING = auto()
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
