"""What a barcode holds, as it is spoken."""

import re
from dataclasses import replace

from firstsight.languages import runs
from firstsight.languages.printed import PrintLanguage
from firstsight.languages.translated.phrasing import Phrasing
from firstsight.meaning import barcode
from firstsight.meaning.barcode import Barcode, Card, Day, Detail, Element, Moment, Network, Purpose, Symbol
from firstsight.meaning.events import Sentence
from firstsight.meaning.queries import Fact
from firstsight.meaning.statements import PrintNote

_SIDES = (Detail.LATITUDE, Detail.LONGITUDE)


def sentence(words: Phrasing, code: Barcode, note: PrintNote, of_print: PrintLanguage) -> Sentence:
    telling = _Telling(words, code, note.asked, of_print)
    if code.network:
        said = words.sentence("headline", "ocr", telling.of_a_network(code.network))
        told = code.network.password and note.asked is Fact.PASSWORD
        return said if told else replace(said, quoted=tuple(barcode.plain(code.network.name).split()))
    if code.card:
        return words.sentence("headline", "ocr", telling.of_a_card(code.card))
    fields = code.elements and note.asked is not Fact.LINK
    return words.sentence("headline", "ocr", telling.of_elements() if fields else telling.bare(note.own_name))


class _Telling:
    def __init__(self, words: Phrasing, code: Barcode, asked: Fact | None, of_print: PrintLanguage) -> None:
        self._words, self._say, self._code, self._asked, self._of_print = words, words.say, code, asked, of_print
        self._qr, self._sayable = code.symbol is Symbol.QR, of_print.misreadings.pronounceable

    def bare(self, own_name: str) -> str:
        code, say, text = self._code, self._say, barcode.plain(self._code.text)
        if own_name:
            return say("code-own", qr=self._qr, name=self._words.own_name(own_name))
        if not text or not self._sayable(text):
            return say("code-empty", qr=self._qr)
        if code.symbol is Symbol.PRODUCT:
            return say("code-product", number=self._dialled(code.printed or text))
        said = say(
            "code", qr=self._qr, link=barcode.is_link(text), text=self._text(text[: barcode.LONGEST].rstrip("."))
        )
        return f"{said} {say('code-too-long')}" if len(text) > barcode.LONGEST else said

    def of_a_network(self, network: Network) -> str:
        name, password = barcode.plain(network.name)[: barcode.LONGEST], network.password
        opening = self._say(
            "code-network", qr=self._qr, name=self._text(name), named=bool(name) and self._sayable(name)
        )
        if not password or self._asked is not Fact.PASSWORD or len(password) > barcode.LONGEST:
            why = "none" if not password else "ask" if self._asked is not Fact.PASSWORD else "too-long"
            return f"{opening} {self._say('password', why)}"
        written = "".join(each if each.isprintable() else "\N{REPLACEMENT CHARACTER}" for each in password)
        return f"{opening} {self._say('password')} {runs.run(self._words.code, written, self._words.spelt(password))}"

    def of_elements(self) -> str:
        lines = []
        for element, value in barcode.elements_for(self._code, self._asked):
            text = self._date(value) if isinstance(value, Day) else barcode.plain(value)[: barcode.LONGEST]
            if element in (Element.BATCH, Element.SERIAL):
                text = runs.run(self._words.code, text, self._words.spelt(text, cased=False))
            elif not isinstance(value, Day):
                text = self._words.theirs(text)
            lines.append(self._say("element", element, value=text))
        return " ".join([self._say("code-fields", qr=self._qr), *lines])

    def of_a_card(self, card: Card) -> str:
        lines, room = [], barcode.LONGEST
        for detail, value in barcode.details_for(self._code, card, self._asked):
            if isinstance(value, Moment):
                clock = self._words.theirs(f"{value.clock} {value.zone.replace('_', ' ')}".strip())
                text = self._say("moment", day=self._date(value.day), clock=clock, timed=bool(value.clock))
            elif not self._sayable(value := barcode.plain(value)):
                continue
            elif detail in (Detail.PHONE, Detail.FAX) or (detail is Detail.TO and card.purpose is Purpose.TEXT):
                text = self._dialled(value[:room])
            else:
                text = self._text((value.lstrip("-") if detail in _SIDES else value)[:room].rstrip("."))
            lines.append(self._say("detail", detail, value=text, negative=str(value).startswith("-")))
            if (room := room - len(value if isinstance(value, str) else text)) < 0:
                lines.append(self._say("code-too-long"))
                break
        opening = self._say("code-card", qr=self._qr, purpose=self._say("purpose", card.purpose), details=bool(lines))
        return " ".join([opening, *lines, *[self._say("code-secret")] * (card.purpose is Purpose.SIGN_IN)])

    def _text(self, text: str) -> str:
        return self._words.printed(runs.plain(text), self._of_print.language_of(text), self._of_print)

    def _dialled(self, number: str) -> str:
        return runs.run(self._words.code, number, self._words.spelt(re.sub(r"[ ().-]", "", number)))

    def _date(self, day: Day) -> str:
        values = {"month": self._words.pack.numbers.month(day.month), "year": self._say.spelt(day.year)}
        return self._say("date", day=day.day, short=False, **values) if day.day else self._say("date-month", **values)
