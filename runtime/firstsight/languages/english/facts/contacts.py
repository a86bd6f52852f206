"""Who a letter is for and from, and the numbers and addresses by which things are known."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from firstsight.languages.english.facts.spans import Found, Print, Span, each_of, either, exactly

_TO = re.compile(
    r"^(?:(?:ship|deliver|bill|sold|invoice)(?:ed)? to\b"
    r"|(?:to|for|patient|name|recipient) ?:|attn\b|attention\b|dear\b)",
    re.I,
)
_FROM = re.compile(
    r"^(?:from ?:|from$|sender|(?:if undeliver\w+,? )?(?:please )?return (?:to|address)"
    r"|(?:yours )?(?:sincerely|faithfully)|(?:kind |best )?regards)",
    re.I,
)
_NOBODY = re.compile(r"dear (?:sir|madam|customer|valued|resident|member)", re.I)
_TITLED = re.compile(r"^(?:mrs?|ms|miss|mx|dr|the occupier|the resident|current resident)\b", re.I)
_ADDRESS = re.compile(
    r"""^(?i:flat|apt|apartment|suite|p\.?\ ?o\.?\ box)\b|^\d{1,5}[A-Za-z]?,?(?:\ (?:\d+[a-z]{2}|[A-Z][\w'.]*,?)){2,5}$
    |^\d+\w?,?\ (?:\w+\ )+(?i:st|street|rd|road|ave|avenue|lane|drive|dr|way|close|blvd|court)\b
    |\b[A-Z]{1,2}\d[A-Z\d]?\ ?\d[A-Z]{2}$|\b[A-Z]{2},?\ \d{5}(?:-\d{4})?$""",
    re.VERBOSE,
)
_PASSWORD = re.compile(
    r"\b(?:pass ?(?:word|code|phrase)|pwd?|(?:wi-?fi|network|wireless|security|wpa\d?) ?key)\b", re.I
)
_DIGITS = r"\+?\(?\d[\d ().-]{5,}\d(?<! \d)"
_CALL = re.compile(r"\b(?:te[l1](?:ephone)?|phone|ph|call|mobile|helpline|hotline|freephone|toll.free)(?![a-z])", re.I)
_PHONE = re.compile(
    r"(?<![\d-])(?:\+\d[\d ()-]{7,}\d|(?:1[ -])?\(?\d{3}\)?[ .-]\d{3}[.-]\d{4}|0\d{1,4}[ -]\d{3,4} ?\d{3,4})\b"
)
LINK = re.compile(r"\S+@\S+\.\w+|(?:https?://|www\.)\S+|\b[\w-]+\.(?:com|org|net|gov|edu|co\.\w\w)\b\S*", re.I)
_CODE = re.compile(r"(?<!\S)\S*\d\S*(?: \d{3,}\b)*")
_LONG_CODE = re.compile(r"(?<!\S)(?=\S*\d)[\w-]{4,}(?: \d{3,}\b)*(?!\S)")
_ADDRESS_LINES = 6
_ANY_NUMBER = frozenset({"number", "numbers", "code", "codes", "digit", "digits"})
_SHORTENED = {
    "serial": r"serial|s/?n",
    "model": r"model|mod|m/n",
    "account": r"account|acct?|a/c",
    "reference": r"ref(?:erence)?",
    "invoice": r"inv(?:oice)?",
    "prescription": r"prescription|rx",
}


def addressee(page: Print, _: Sequence[str]) -> Found:
    """With no word to mark the recipient, any name over an address may be theirs, or else the sender's."""
    if named := [span for span in _after(page, _TO) if not _NOBODY.match(span.text)]:
        return exactly(named)
    senders = {spot for span in _after(page, _FROM) for spot in span.spots}
    heads = _heads_of_addresses(page)
    names = [row for row in page.rows if (row in heads or _TITLED.match(row.text)) and row.spots[0] not in senders]
    lowest_first = sorted(names, key=lambda row: (row not in heads, -row.box.y))  # a sender's address is at the top
    return either(replace(exactly(lowest_first), rivals=True), exactly(_after(page, _TO)))


def sender(page: Print, _: Sequence[str]) -> Found:
    """With no word to mark the sender, the top of the page is only the likeliest place."""
    recipients = {spot for span in addressee(page, ()).spans[:1] for spot in span.spots}
    others = (line for line in page.lines if line.spots[0] not in recipients and re.search(r"[A-Za-z]{3}", line.text))
    return either(exactly(_after(page, _FROM)), exactly(others, most=1))


def phone(page: Print, _: Sequence[str]) -> Found:
    shaped = (hit for row in page.rows for hit in row.found(_PHONE))
    return exactly(list(page.labelled(_CALL, re.compile(_DIGITS))) or shaped)


def link(page: Print, _: Sequence[str]) -> Found:
    return exactly((hit for row in page.rows for hit in row.found(LINK)), most=3)


def number(page: Print, words: Sequence[str]) -> Found:
    kinds = [word for phrase in words for word in phrase.split() if word not in _ANY_NUMBER]
    named = each_of(kinds, lambda kind: page.labelled(_label_for(kind), _CODE), most=3)
    coded = [cell for cell in page.cells if any(hit.sure for hit in cell.found(_LONG_CODE))]
    numbered = coded or [cell for cell in page.cells if cell.sure and _CODE.search(cell.text)]
    largest = exactly(sorted(numbered, key=lambda cell: -cell.size_px), most=3)
    return either(named, largest) if kinds else largest


def password(page: Print, _: Sequence[str]) -> Found:
    return exactly(_after(page, re.compile(rf".*?{_PASSWORD.pattern}", re.I)))


def _label_for(kind: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{_SHORTENED.get(kind, re.escape(kind))})(?![a-z])", re.I)


def _after(page: Print, label: re.Pattern[str]) -> Iterator[Span]:
    """A label with the rest of its cell, or with the line under it if it stands alone."""
    for row in page.rows:
        if match := label.match(row.text):
            yield row if re.search(r"\w", row.text[match.end() :]) else row + page.below(row)


def _heads_of_addresses(page: Print) -> list[Span]:
    """The first line of a short block that goes on as an address does. In a long one, the line over the address."""
    heads = []
    for _, run in groupby(page.rows, lambda row: row.block):
        rows = list(run)
        above = [row for row in rows if not _ADDRESS.search(row.text) and _ADDRESS.search(page.below(row).text)]
        heads += rows[:1] if above and len(rows) <= _ADDRESS_LINES and not _ADDRESS.search(rows[0].text) else above
    return heads
