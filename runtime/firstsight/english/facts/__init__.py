"""The few words of a page that answer a question. They are always the page's own, as they were read."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from firstsight.barcode import Barcode
from firstsight.english.facts import contacts, dates, labels, money, prose
from firstsight.english.facts.spans import Found, Print
from firstsight.meaning import Fact, Target
from firstsight.page import Page, Passage

_FINDERS: dict[Fact, Callable[[Print, Sequence[str]], Found]] = {
    Fact.TOTAL: money.total,
    Fact.PRICE: money.price,
    Fact.DATE: dates.date,
    Fact.EXPIRY: dates.expiry,
    Fact.TITLE: labels.title,
    Fact.FLAVOUR: labels.flavour,
    Fact.DISPLAY: labels.display,
    Fact.QUANTITY: labels.quantity,
    Fact.DOSE: prose.dose,
    Fact.COOKING: prose.cooking,
    Fact.INGREDIENTS: prose.ingredients,
    Fact.WARNING: prose.warning,
    Fact.WORD: prose.word,
    Fact.ADDRESSEE: contacts.addressee,
    Fact.SENDER: contacts.sender,
    Fact.NUMBER: contacts.number,
    Fact.PHONE: contacts.phone,
    Fact.LINK: contacts.link,
}
_CODES = re.compile(r"\b(?:bar ?codes?|qr|upc|ean)\b")


@dataclass(frozen=True)
class Answer:
    passages: tuple[Passage, ...]
    exact: bool  # False if the fact was not found. Any passages are then only the nearest thing to it
    barcodes: tuple[Barcode, ...] = ()  # that answer in place of print


def look_up(page: Page, fact: Fact, targets: Sequence[Target] = ()) -> Answer:
    words = [target.words for target in targets]
    found = _FINDERS[fact](Print(page), words)
    if codes := tuple(code for code in page.barcodes if _wanted(code, fact, words, found)):
        return Answer((), True, codes)
    return Answer(tuple(span.passage() for span in found.spans), found.exact and bool(found.spans))


def _wanted(code: Barcode, fact: Fact, words: Sequence[str], found: Found) -> bool:
    if fact is Fact.LINK:
        return not found.spans and bool(contacts.LINK.search(code.text))
    return bool(_CODES.search(" ".join(words)))
