"""What print says, what is worked out from it, and where a word of it is."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from firstsight.languages import quoting, runs
from firstsight.languages.printed import PrintLanguage
from firstsight.languages.translated import barcodes, scene
from firstsight.languages.translated.phrasing import Phrasing
from firstsight.meaning.barcode import Barcode
from firstsight.meaning.displays import Readout
from firstsight.meaning.events import Sentence
from firstsight.meaning.page import (
    PAGE_GIGABYTES,
    PAGE_SECONDS,
    Cut,
    Edge,
    Mirrored,
    Move,
    OtherScript,
    OverLimit,
    PageStart,
    Passage,
    Word,
)
from firstsight.meaning.panels import Fit, Spot, WordPlace
from firstsight.meaning.reckonings import Operation, Priced, Reckoning
from firstsight.meaning.scene import bearing_of
from firstsight.meaning.statements import NotPrinted, Opening, Place, PrintNote, Quote, Steer


def quote(words: Phrasing, statement: Quote, of_print: PrintLanguage) -> Sentence:
    passage, runs_on = statement.passage, statement.opening is Opening.NONE and not isinstance(statement, Readout)
    if isinstance(statement, Readout):
        opening, passage = words.say("opening-display"), _with_our_labels(words, passage)
    else:
        opening = "" if runs_on else words.say("opening", statement.opening)
    text = f"{opening} {quoting.stopped(words.passage(passage, of_print))}".lstrip()
    return replace(words.sentence("headline", "ocr", text), quoted=quoting.quoted(passage), runs_on=runs_on)


def _with_our_labels(words: Phrasing, passage: Passage) -> Passage:
    """A display's digits belong to no language, and its labels stand for words of ours."""

    def word(printed: Word) -> Word:
        return replace(
            printed, text=words.say("display-word", word=printed.text, key=printed.text.lower().replace(" ", "-"))
        )

    cells = [[replace(cell, words=tuple(map(word, cell.words))) for cell in row.cells] for row in passage.rows]
    return Passage(
        tuple(replace(row, cells=tuple(own), language="") for row, own in zip(passage.rows, cells, strict=True))
    )


def note(words: Phrasing, statement: PrintNote, of_print: PrintLanguage) -> Sentence:
    match found := statement.finding:
        case Barcode():
            return barcodes.sentence(words, found, statement, of_print)
        case Move.LEFT | Move.RIGHT if statement.in_picture:
            return words.notice("runs-off-picture", found)
        case Move():
            return words.notice("move", found)
        case Cut(edges):
            named = [edge for edge in Edge if edge in edges]
            sides = words.listed([words.say("edge", edge) for edge in named])
            return words.notice("cut", edges=sides, move=named[0] if len(named) == 1 else "back")
        case PageStart(number, count):
            return words.notice("page", number=number, count=count)
        case OverLimit(most, unit):
            return words.notice("over-limit", unit, most=str(most))
        case Mirrored():
            return words.notice("mirrored")
        case OtherScript(script):
            return words.notice("other-script", script=words.say("script", script))
    return words.notice("unread", found, gigabytes=PAGE_GIGABYTES, seconds=PAGE_SECONDS)


def not_printed(words: Phrasing, statement: NotPrinted) -> Sentence:
    sought = [words.say("quoted", words=words.theirs(target.words)) for target in statement.targets]
    what = words.say("fact-for", fact=statement.fact, words=words.listed(sought, "or")) if sought else None
    return words.notice("not-printed", what=what or words.say("fact", statement.fact))


def reckoning(words: Phrasing, statement: Reckoning, of_print: PrintLanguage) -> Sentence:
    def said(passage: Passage) -> str:
        return words.passage(passage, of_print, bare=True)

    def at(item: Priced) -> str:
        return say("item", name=said(item.name), price=said(item.price), times=item.times)

    say, operation, items = words.say, statement.operation, statement.items
    first = items[0]
    if operation in (Operation.LEAST, Operation.MOST):
        tied = [item for item in items if item.cents == first.cents]
        rest = [say("item-against", name=said(item.name), price=said(item.price)) for item in items if item not in tied]
        form = "of-all" if not statement.named else "against" if rest else "same"
        heading = say("under", heading=said(statement.heading)) if statement.heading else ""
        told = {
            "names": words.listed([said(item.name) for item in tied]),
            "price": said(first.price),
            "tied": len(tied),
        }
        text = say("compared", form, way=operation, count=len(items), rest=words.listed(rest), heading=heading, **told)
    else:
        amount = words.printed(runs.plain(statement.amount), quoting.language_of(first.price, of_print), of_print)
        parts = words.listed(list(map(at, items)))
        text = say("reckoned", operation, amount=amount, items=parts, figure=statement.figure, count=len(items))
    return words.sentence("headline", "ocr", text)


def word_place(words: Phrasing, statement: WordPlace, of_print: PrintLanguage) -> Sentence:
    say, spot, hedged = words.say, statement.spot, statement.hedged
    sought = say("quoted", words=words.theirs(statement.sought.words))
    unseen = say("word-unseen", words=sought, subject=bool(statement.sought.subject))
    if statement.lack:
        return words.sentence("headline", "template", f"{unseen} {say('lack', statement.lack)}")
    name = _legend(words, statement.words, of_print)
    if not spot:  # so that "Stop" or "Exit" is not heard as our advice
        kind = "words" if statement.words[1:] else "number" if statement.words[0].text[:1].isdigit() else "word"
        name = say("word-named", kind=kind, words=say("quoted", words=name))
    name = say("possibly", what=name) if hedged else name
    hours = () if statement.hour is None else (statement.hour,)
    place = Place(() if hours else (bearing_of(statement.angle_deg),), hours, statement.steer)
    direction = scene.place(words, place, statement.in_picture)
    on_a_panel = _on_a_panel(words, spot, of_print) if spot else ""
    if statement.guiding:
        arrived = statement.steer is Steer.CENTRED
        text = say("word-guided", name=name, place=direction, spot=on_a_panel, panel=arrived and bool(spot))
        text += " " + say("word-times", times=statement.times) if arrived and statement.times > 1 else ""
    else:
        where = on_a_panel if spot else say("word-level", level=statement.level, place=direction)
        text = say(
            "word-again" if statement.again else "word-at", name=name, place=where, times=statement.times, hedged=hedged
        )
        if statement.fit is Fit.OTHER_NAME and not statement.again:
            text = f"{unseen} {text[:1].upper()}{text[1:]}"
    quoted = tuple(word.text if word.sure else None for word in statement.words)
    return replace(words.sentence("headline", "ocr", text), hedged=hedged, quoted=quoted)


def _on_a_panel(words: Phrasing, spot: Spot, of_print: PrintLanguage) -> str:
    say = words.say
    if spot.dial:
        parts = [say("dial", sides=words.listed([say("dial", each) for each in (spot.level, spot.side) if each]))]
    else:
        parts = [say("row", spot.level, row=spot.row or 0)] if spot.level else []
        parts += [say("side", spot.side)] if spot.side else []
        parts += [say("part-in-view")] * (spot.cut and bool(parts))
    if neighbour := spot.neighbour:
        parts.append(say("neighbour", neighbour.towards, words=_legend(words, neighbour.words, of_print)))
    return ", ".join(parts)


def _legend(words: Phrasing, legend: Sequence[Word], of_print: PrintLanguage) -> str:
    unreadable = runs.run(words.code, *[words.say("label-unreadable")] * 2)
    text = " ".join(runs.plain(word.text) if word.sure else unreadable for word in legend).rstrip(".,:;")
    language = of_print.language_of(" ".join(word.text for word in legend))
    return words.printed(text.replace("/", ", "), language, of_print)  # on a key, a stroke is not "per"


def spelled(words: Phrasing, word: str | None) -> Sentence:
    """In a password or a code the case matters. In an ordinary word it would only take time."""
    if not word:
        return words.sentence("detail", "template", words.say("unreadable-word"))
    characters = "".join(unicodedata.normalize("NFC", word).split())
    is_code = any(map(str.isdigit, word))
    spoken = words.spelt(characters, cased=not (word.isupper() or word.islower() or (word.istitle() and not is_code)))
    spoken = words.say("in-capitals", letters=spoken) if is_code and word.isupper() else spoken
    return words.sentence("detail", "ocr", runs.run(words.code, " ".join(characters), f"{spoken}."))
