"""What a barcode or a QR code holds, and which of it answers a question."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from firstsight.meaning.queries import Fact

LONGEST = 300  # letters that are said. A QR code can hold an hour's speech


class Symbol(str, Enum):
    PRODUCT = "product"  # EAN or UPC, always given as 13 digits so that one product has one number
    QR = "qr"
    OTHER = "other"


class Element(str, Enum):
    """The fields of a GS1 code that matter to a wearer, by their application identifiers, weightiest first."""

    EXPIRY = "17"
    BEST_BEFORE = "15"
    SELL_BY = "16"
    DUE = "12"
    MADE = "11"
    PACKED = "13"
    KILOGRAMS = "310"
    POUNDS = "320"
    BATCH = "10"
    SERIAL = "21"
    PRODUCT = "01"
    SHIPMENT = "00"
    OTHER = ""  # with no value: there are fields besides these


@dataclass(frozen=True)
class Day:
    year: int
    month: int
    day: int | None  # None for the month as a whole


@dataclass(frozen=True)
class Network:
    """For Wi-Fi."""

    name: str
    password: str = field(repr=False)  # empty if the code gives none


class Purpose(Enum):
    CONTACT = auto()
    EVENT = auto()
    EMAIL = auto()
    TEXT = auto()
    CALL = auto()
    PLACE = auto()
    SIGN_IN = auto()  # sets up one-time passwords. Its secret is not kept


class Detail(Enum):
    """In the order that they are said."""

    NAME = auto()
    STATUS = auto()
    ROLE = auto()
    COMPANY = auto()
    START = auto()
    END = auto()
    REPEATS = auto()
    TO = auto()
    PHONE = auto()
    FAX = auto()
    EMAIL = auto()
    ADDRESS = auto()
    LINK = auto()
    LATITUDE = auto()
    LONGITUDE = auto()
    SUBJECT = auto()
    MESSAGE = auto()
    NOTE = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Moment:
    day: Day
    clock: str  # such as 14:30. Empty for the whole day
    zone: str


@dataclass(frozen=True)
class Card:
    """What a phone would act on."""

    purpose: Purpose
    details: tuple[tuple[Detail, Moment | str], ...]


@dataclass(frozen=True)
class Barcode:
    symbol: Symbol
    text: str  # a stranger's: it is spoken, and never opened or acted on. Empty if the code holds no text
    printed: str = field(default="", compare=False)  # a product's digits as they stand under its bars: 8, 12 or 13
    elements: tuple[tuple[Element, Day | str], ...] = ()
    network: Network | None = None  # and then the text is its name
    card: Card | None = None  # and then the text is that of its details


_ANSWERING = {
    Fact.EXPIRY: (Element.EXPIRY, Element.BEST_BEFORE, Element.SELL_BY),
    Fact.DATE: (Element.EXPIRY, Element.BEST_BEFORE, Element.SELL_BY, Element.DUE, Element.MADE, Element.PACKED),
    Fact.QUANTITY: (Element.KILOGRAMS, Element.POUNDS),
}
_ASKED = {Fact.PHONE: (Detail.PHONE,), Fact.LINK: (Detail.EMAIL, Detail.LINK), Fact.DATE: (Detail.START,)}


def answers(code: Barcode, fact: Fact) -> bool:
    """Whether one of its fields is that fact."""
    if card := code.card:
        secret = fact is Fact.PASSWORD and card.purpose is Purpose.SIGN_IN
        return secret or any(detail in _ASKED.get(fact, ()) for detail, _ in card.details)
    if fact in (Fact.PASSWORD, Fact.TITLE):
        return code.network is not None
    return any(element in _ANSWERING.get(fact, ()) for element, _ in code.elements)


def elements_for(code: Barcode, asked: Fact | None) -> list[tuple[Element, Day | str]]:
    wanted = _ANSWERING.get(asked, tuple(Element)) if asked else tuple(Element)
    return [each for each in code.elements if each[0] in wanted][: len(Element)]


def details_for(code: Barcode, card: Card, asked: Fact | None) -> list[tuple[Detail, Moment | str]]:
    """A text that is withheld takes its details with it."""
    narrow = asked and card.purpose is Purpose.CONTACT and answers(code, asked)
    wanted = (Detail.NAME, *_ASKED[asked]) if asked and narrow else tuple(Detail)
    return [each for each in card.details if each[0] in wanted and (code.text or isinstance(each[1], Moment))]


def is_link(text: str) -> bool:
    return bool(re.match(r"(?i)https?://\S+$|www\.\S+$", text))


def plain(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())
