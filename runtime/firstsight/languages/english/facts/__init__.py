"""The sentences or rows of a page that answer a question. They are always the page's own, as they were read."""

import re
from collections.abc import Callable, Sequence

from firstsight.languages.english.facts import contacts, dates, labels, money, prose, statuses
from firstsight.languages.english.facts.quotations import Quotations
from firstsight.languages.english.facts.spans import Found, Print
from firstsight.languages.printed import Lines
from firstsight.meaning.barcode import Barcode, Element, answers
from firstsight.meaning.page import Page
from firstsight.meaning.queries import Fact, Target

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
    Fact.PASSWORD: contacts.password,
    Fact.PHONE: contacts.phone,
    Fact.LINK: contacts.link,
}
_UNDOING = {Fact.DATE: statuses.OF_A_DATE, Fact.TOTAL: statuses.OF_A_SUM, Fact.PRICE: statuses.OF_A_SUM}
_CODES = re.compile(r"\b(?:bar ?codes?|qr|upc|ean)\b")
_NUMBERED = {Element.BATCH: re.compile(r"\b(?:batch|lot)\b"), Element.SERIAL: re.compile(r"\bserial\b")}


def look_up(page: Page, fact: Fact, targets: Sequence[Target] = ()) -> Lines:
    words, print_ = [target.words for target in targets], Print(page)
    found = _FINDERS[fact](print_, words)
    exact = found.exact and bool(found.spans)
    codes = tuple(code for code in page.barcodes if _wanted(code, fact, " ".join(words), found))
    if codes and (not exact or _CODES.search(" ".join(words))):
        return Lines((), True, codes)
    riders = statuses.of(print_, _UNDOING[fact]) if found.spans and fact in _UNDOING else ()
    quotations = Quotations(print_).of(found.spans, found.most, riders)
    passages = tuple(found.polish(each).passage() for each in quotations)
    missing = () if codes else tuple(map(Target, found.missing))
    return Lines(passages, exact, codes, missing, found.rivals and len(passages) > 1)


def _wanted(code: Barcode, fact: Fact, words: str, found: Found) -> bool:
    if fact is Fact.LINK:
        return not (found.spans or code.network) and bool(contacts.LINK.search(code.text))
    numbered = any(_NUMBERED[each].search(words) for each, _ in code.elements if each in _NUMBERED)
    named = code.network is not None and bool(re.search(r"\b(?:wi ?fi|network|ssid)\b", words))
    return answers(code, fact) or numbered or named or bool(_CODES.search(words))
