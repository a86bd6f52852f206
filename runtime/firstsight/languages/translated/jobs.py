"""Short answers, and the everyday jobs."""

from dataclasses import replace

from firstsight.languages import quoting
from firstsight.languages.printed import PrintLanguage
from firstsight.languages.translated import scene
from firstsight.languages.translated.phrasing import UNMARKED, Phrasing
from firstsight.meaning.answers import Answer, NoAnswer
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.clothes import Colour, Garment, Part
from firstsight.meaning.events import Sentence
from firstsight.meaning.light import Level, Lighting
from firstsight.meaning.money import Aside, Banknote, Grounds, Money
from firstsight.meaning.page import Edge
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import WayUp

_ANSWERING = (Aside.BANKNOTE, Aside.NO_BANKNOTE, Aside.ON_A_SCREEN, Aside.COINS)
_IN_PAIRS = ("shoe", "boot", "sneaker", "sandal", "slipper", "sock", "glove")


def answer(words: Phrasing, statement: Answer, of_print: PrintLanguage) -> Sentence:
    hedged, passage = statement.hedged, statement.passage
    if statement.yes is not None:
        text = words.say("answer", "yes" if statement.yes else "no", hedged=hedged)
    elif statement.colours and statement.named and statement.about:
        text = scene.coloured(words, statement.about[0].id, False, statement.colours, hedged)
    else:
        if statement.colours:
            what = words.colours(statement.colours, UNMARKED)
        elif passage:
            what = words.printed(statement.words, quoting.language_of(passage, of_print), of_print)
        else:
            what = statement.own_words or words.thing("a", statement.id or "")
        text = words.say("answer", what=what, hedged=hedged)
    quoted = tuple(statement.words.split()) if passage else ()
    return replace(words.sentence("headline", statement.by, text), about=statement.about, hedged=hedged, quoted=quoted)


def no_answer(words: Phrasing, statement: NoAnswer) -> Sentence:
    thing = words.thing("the", statement.thing) if statement.thing else ""
    remedy = words.say("hindrance", statement.hindrance, thing=thing, named=bool(thing))
    return words.sentence(
        "notice", "template", f"{words.say('lead', statement.lead)} {remedy}" if statement.lead else remedy
    )


def money(words: Phrasing, statement: Money) -> Sentence:
    say, notes = words.say, statement.notes
    if aside := statement.aside:
        return words.sentence("headline" if aside in _ANSWERING else "notice", "template", say("money", aside))

    def worth(note: Banknote) -> str:
        if not note.currency:
            return say("note-marked", value=note.value)
        amount = say("price", amount=note.value, cents=0, currency=note.currency)
        return say("note-worth", amount=amount, hedged=note.grounds is not Grounds.AGREED)

    valued = [worth(note) for note in notes if note.value]
    if not valued:
        text = say("notes-unvalued", count=len(notes))
    else:
        rest = [say("notes-rest", count=unvalued)] if (unvalued := len(notes) - len(valued)) else []
        text = say("notes", count=len(notes), notes=words.listed(valued + rest))
    if statement.total:
        text += " " + say(
            "notes-total", amount=say("price", amount=statement.total, cents=0, currency=notes[0].currency)
        )
    return replace(words.sentence("headline", "template", text), hedged=statement.hedged)


def garment(words: Phrasing, statement: Garment) -> Sentence:
    say, kind = words.say, statement.kind
    if kind in built_in():
        assert kind
        of = words.noun(kind).values(many=kind in _IN_PAIRS)
        name = of["name"] if kind in _IN_PAIRS else words.thing("a", kind)
    else:
        name, of = (say("garment", kind), UNMARKED | {"gender": say("garment-gender")}) if kind else ("", UNMARKED)

    def phrase(sure: bool) -> str:
        def taken(support: Support) -> bool:
            return (support is Support.SURE) == sure

        # A colour that comes before its garment has nothing to agree with yet.
        agreeing = of if statement.kind_support is Support.SURE or not sure else UNMARKED
        colours = [_colour(words, each, agreeing) for each in statement.colours if taken(each.support)]
        pattern = (
            say("pattern", statement.pattern, **agreeing)
            if statement.pattern and taken(statement.pattern_support)
            else ""
        )
        thing = name if taken(statement.kind_support) else ""
        return say("garment", thing=thing, colours=words.listed(colours), pattern=pattern).strip()

    sure, possible = phrase(True), phrase(False)
    text = ", ".join(filter(None, [sure, possible and say("possibly", what=possible)]))
    told = {Part.COLOUR: statement.colours, Part.PATTERN: statement.pattern}
    untold = [part for part in Part if part in statement.asked and not told[part]]
    lacking = say("untold", *untold) if untold else ""
    if not text:
        return words.sentence("notice", "template", lacking)
    said = words.sentence("headline", "template", f"{text}. {lacking}".strip())
    return replace(said, about=statement.about, hedged=statement.hedged)


def _colour(words: Phrasing, colour: Colour, of: dict[str, str]) -> str:
    own = words.colours([f"{colour.shade.value} {colour.hue}" if colour.shade else colour.hue], of)
    return words.listed([own, words.colours([colour.rival], of)], "or") if colour.rival else own


def lighting(words: Phrasing, statement: Lighting) -> Sentence:
    say, level = words.say, statement.level
    if statement.flash:
        return words.notice("light-flash")
    if statement.of_a_lamp and statement.lamp_lit:
        return replace(words.sentence("headline", "template", say("light-lamp-on")), hedged=True)
    if level is None:
        parts = [say("light-no-lamp")] * statement.of_a_lamp + [say("light-some")]
    else:
        covered = level in (Level.DARK, Level.DIM) and statement.featureless
        lamp = {Level.DARK: "off", Level.DAYLIGHT: "unseen"}.get(level, "unsure") if statement.of_a_lamp else "none"
        parts = [say("light", level=say("light", level, hedged=statement.hedged), lamp="covered" if covered else lamp)]
        parts += [say("light-unmetered")] * (not statement.metered)
    return replace(words.sentence("headline", "template", " ".join(parts)), hedged=statement.hedged)


def way_up(words: Phrasing, statement: WayUp) -> Sentence:
    whose = statement.in_picture and statement.top in (Edge.LEFT, Edge.RIGHT)
    text = words.say("way-up", way=words.say("way-up", statement.top), print=statement.of_print, camera=whose)
    return words.sentence("headline", "template", text)
