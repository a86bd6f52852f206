"""What a barcode holds, as it is spoken."""

import re

from firstsight.languages.english import spelling
from firstsight.languages.english.misreadings import pronounceable
from firstsight.languages.english.numbers import spoken
from firstsight.languages.english.numbers.times import MONTHS
from firstsight.meaning.barcode import (
    LONGEST,
    Barcode,
    Card,
    Day,
    Detail,
    Element,
    Moment,
    Network,
    Purpose,
    Symbol,
    details_for,
    elements_for,
    is_link,
    plain,
)
from firstsight.meaning.events import Kind, Sentence
from firstsight.meaning.queries import Fact

_ELEMENTS = {
    Element.EXPIRY: "Expires {}",
    Element.BEST_BEFORE: "Best before {}",
    Element.SELL_BY: "Sell by {}",
    Element.DUE: "Due {}",
    Element.MADE: "Made {}",
    Element.PACKED: "Packed {}",
    Element.KILOGRAMS: "Net weight {} kg",
    Element.POUNDS: "Net weight {} lb",
    Element.BATCH: "Batch {}",
    Element.SERIAL: "Serial number {}",
    Element.PRODUCT: "Product number {}",
    Element.SHIPMENT: "Shipment number {}",
    Element.OTHER: "It has fields that I don't know",
}
_SPELT = (Element.BATCH, Element.SERIAL)
_PURPOSES = {
    Purpose.CONTACT: "a contact",
    Purpose.EVENT: "an event",
    Purpose.EMAIL: "an email",
    Purpose.TEXT: "a text message",
    Purpose.CALL: "a call",
    Purpose.PLACE: "a place",
    Purpose.SIGN_IN: "an authenticator app",
}
_DETAILS = {
    Detail.STATUS: "Status: {}",
    Detail.START: "Starts {}",
    Detail.END: "Ends {}",
    Detail.REPEATS: "It repeats",
    Detail.TO: "To {}",
    Detail.PHONE: "Phone {}",
    Detail.FAX: "Fax {}",
    Detail.EMAIL: "Email {}",
    Detail.ADDRESS: "At {}",
    Detail.LINK: "Website {}",
    Detail.LATITUDE: "Latitude {}",
    Detail.LONGITUDE: "Longitude {}",
    Detail.SUBJECT: "Subject: {}",
    Detail.MESSAGE: "Message: {}",
    Detail.NOTE: "Note: {}",
    Detail.OTHER: _ELEMENTS[Element.OTHER],
}
_SIDES = {Detail.LATITUDE: ("north", "south"), Detail.LONGITUDE: ("east", "west")}


def sentence(kind: Kind, code: Barcode, own_name: str = "", asked: Fact | None = None) -> Sentence:
    """`own_name` is what the user taught it."""
    if code.network:
        return _of_a_network(kind, code, code.network, asked is Fact.PASSWORD)
    if code.card:
        return _of_a_card(kind, code, code.card, asked)
    if code.elements and asked is not Fact.LINK:
        return _of_elements(kind, code, asked)
    return Sentence(kind, "ocr", words(code, own_name))


def words(code: Barcode, own_name: str = "") -> str:
    """Of a code that has no fields."""
    name, text = _name(code), plain(code.text)
    if own_name:
        return f"The {name} is that of {own_name}."
    if not text or not pronounceable(text):
        return f"A {name}, with nothing in it that I can say."
    if code.symbol is Symbol.PRODUCT:
        return f"A product's barcode, number {code.printed or text}."
    rest = " It goes on for too long to say." if len(text) > LONGEST else ""
    holds = "with a link to" if is_link(text) else "which says:"
    return f"A {name}, {holds} {text[:LONGEST].rstrip('.')}.{rest}"


def _of_a_network(kind: Kind, code: Barcode, network: Network, tell_password: bool) -> Sentence:
    name, password = plain(network.name)[:LONGEST], network.password
    which = f'the Wi-Fi network "{name}"' if name and pronounceable(name) else "a Wi-Fi network"
    opening = f"A {_name(code)} for {which}."
    if not password:
        return Sentence(kind, "ocr", f"{opening} It gives no password.", quoted=tuple(name.split()))
    if not tell_password:
        return Sentence(kind, "ocr", f"{opening} Ask me for its password.", quoted=tuple(name.split()))
    if len(password) > LONGEST:
        return Sentence(kind, "ocr", f"{opening} Its password is too long to say.")
    opening += " Its password is:"
    written = "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in password)
    return Sentence(kind, "ocr", f"{opening} {written}", spoken=f"{spoken(opening)} {spelling.exactly(password)}.")


def _of_elements(kind: Kind, code: Barcode, asked: Fact | None) -> Sentence:
    opening = f"A {_name(code)}, which says:"
    written, said = [opening], [spoken(opening)]
    for element, value in elements_for(code, asked):
        text = _date(value) if isinstance(value, Day) else plain(value)[:LONGEST]
        form = f"{_ELEMENTS[element]}."
        written.append(form.format(text))
        said.append(form.format(spelling.exactly(text.lower())) if element in _SPELT else spoken(written[-1]))
    return Sentence(kind, "ocr", " ".join(written), spoken=" ".join(said))


def _of_a_card(kind: Kind, code: Barcode, card: Card, asked: Fact | None) -> Sentence:
    lines = [(detail, _detail(detail, value)) for detail, value in details_for(code, card, asked)]
    lines = [(detail, line) for detail, line in lines if pronounceable(line)]
    written = [f"A {_name(code)} for {_PURPOSES[card.purpose]}{', which says:' if lines else '.'}"]
    said, room = [spoken(written[0])], LONGEST
    for detail, line in lines:
        written.append(f"{line[:room].rstrip('.')}.")
        dialled = detail in (Detail.PHONE, Detail.FAX) or (detail is Detail.TO and card.purpose is Purpose.TEXT)
        said.append(spoken(re.sub(r"[+\d][\d ().-]*\d", _by_digits, written[-1]) if dialled else written[-1]))
        if (room := room - len(line)) < 0:
            break
    ending = ["It goes on for too long to say."] * (room < 0)
    ending += ["I don't say its secret."] * (card.purpose is Purpose.SIGN_IN)
    return Sentence(kind, "ocr", " ".join(written + ending), spoken=" ".join(said + ending))


def _by_digits(number: re.Match[str]) -> str:
    return spelling.exactly(re.sub(r"[^+\d]", "", number[0]))


def _detail(detail: Detail, value: Moment | str) -> str:
    if isinstance(value, Moment):
        zone = value.zone if value.zone in ("", "UTC") else f"{value.zone.replace('_', ' ')} time"
        value = _date(value.day) + f" at {value.clock} {zone}" * bool(value.clock)
    elif detail in _SIDES:
        value = f"{value.lstrip('-')} {_SIDES[detail][value.startswith('-')]}"
    return _DETAILS.get(detail, "{}").format(plain(value))


def _date(day: Day) -> str:
    return f"{day.day or ''} {MONTHS[day.month - 1]} {day.year}".lstrip()


def _name(code: Barcode) -> str:
    return "QR code" if code.symbol is Symbol.QR else "barcode"
