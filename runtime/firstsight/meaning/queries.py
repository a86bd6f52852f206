"""What is asked. A Language turns words into a Query, whose own words are English."""

from dataclasses import dataclass, field
from enum import Enum

from firstsight.meaning.rendering import Rendering
from firstsight.meaning.scene import Bearing, Thing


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
    MORE = "more"  # of the description, beyond what has been said of this picture
    WATCH = "watch"
    WAY_UP = "way up"  # whether it is upside down, and how to turn it
    MONEY = "money"  # what the banknotes in view are worth
    LIGHT = "light"  # how much of it there is, or whether one is on
    CLOTHES = "clothes"  # a garment's kind, colours and pattern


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
    ids: tuple[str, ...] = ()  # in the catalogue. A kind, such as "fruit", stands for all of its things
    qualifiers: tuple[str, ...] = ()  # such as "with no nuts". Nothing checks them
    plural: bool = False
    taught: bool = False  # it is one of the user's own things
    subject: Subject | None = None  # set if to say that it is there would answer a question on that subject
    among: tuple[Thing, ...] = ()  # the very ones meant, where a follow-up picks from several of a kind
    own: bool = field(default=False, compare=False)  # the asker called it theirs
    printed: bool = False  # it is a printed word, or a key that is known by one
    other_names: tuple[str, ...] = field(default=(), compare=False)  # that it may have been taught by


@dataclass(frozen=True)
class Query:
    intent: Intent
    targets: tuple[Target, ...] = ()
    subject: Subject | None = None  # that the question touches. The policy decides what follows from that
    fact: Fact | None = None  # for LOOK_UP; and TITLE on a VERIFY of what this is, which a label may tell
    sides: tuple[Bearing, ...] = ()  # for SIDES
    pointing: bool = False  # it is about "this" or "it", which is whatever is in view
    question: str = ""  # tidied, for the language model
    choices: tuple[str, ...] = ()  # of an "A or B?" question, in the asker's words
    implied: bool = False  # nobody asked for print, but it is what could answer
    genuine: bool = False  # it may ask whether a thing is real, which is never told of money
    otherwise: "Query | None" = None  # what it asks if the picture is not of money, or of clothes, after all
    unanswered: tuple[str, ...] = ()  # whatever else the request asked, in its own words
    rendering: Rendering | None = field(default=None, compare=False)  # if it was asked in another language
