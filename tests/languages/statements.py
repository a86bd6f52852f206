"""Every kind of statement that the policy can pass, with any values."""

from dataclasses import replace

from hypothesis import strategies as st

from firstsight.meaning import statements as said
from firstsight.meaning.answers import Answer, Kind, NoAnswer
from firstsight.meaning.barcode import Barcode, Card, Day, Detail, Element, Moment, Network, Purpose, Symbol
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.clothes import LONG_SLEEVED_TOP, TOP, Colour, Garment, Part, Pattern, Shade
from firstsight.meaning.currencies import built_in as currencies
from firstsight.meaning.displays import Readout
from firstsight.meaning.light import Level as Brightness
from firstsight.meaning.light import Lighting
from firstsight.meaning.money import Aside, Banknote, Grounds, Money
from firstsight.meaning.page import (
    Cell,
    Cut,
    Edge,
    Mark,
    Mirrored,
    Move,
    OtherScript,
    OverLimit,
    PageStart,
    Passage,
    Row,
    Script,
    Unread,
    Word,
)
from firstsight.meaning.panels import Fit, Lack, Level, Neighbour, Side, Spot, WordPlace
from firstsight.meaning.queries import Fact, Subject, Target
from firstsight.meaning.reckonings import Operation, Priced, Reckoning
from firstsight.meaning.scene import Box, Support, Thing
from firstsight.meaning.statements import Amount, Aspect, Claim, Place, Sighting, Steer
from firstsight.model.prompts import CONDITIONS
from firstsight.policy.subjects import cautioned
from firstsight.vision.palette import COLOURS

WORD = "zzq"  # stands for whatever the print, the asker or a teacher wrote
of, flag, maybe = st.sampled_from, st.booleans(), lambda values: st.none() | values


def some(values, most=3, least=1):
    return st.lists(values, min_size=least, max_size=most).map(tuple)


def passed(kind, /, **fields):
    return st.builds(kind, **{"support": of([Support.POSSIBLE, Support.SURE]), "in_picture": flag} | fields)


ids, own = of([entry.id for entry in built_in()]), st.just(WORD)
hues = of([*COLOURS, "silver", "gray", "golden", "cream", "tan", "khaki", "maroon", "burgundy", "turquoise", "violet"])
colours = some(hues | of(["light blue", "dark green", "navy blue"]))
sides = st.sets(of(range(3)), min_size=1).map(lambda each: tuple(("left", "ahead", "right")[n] for n in sorted(each)))
places = st.one_of(
    st.builds(Place, sides=sides),
    st.builds(Place, hours=some(of([-2, -1, 0, 1, 2]))),
    st.builds(Place, steer=of(Steer)),
    st.builds(Place, held=flag),
)
targets = st.builds(Target, own, some(ids, 1, 0), plural=flag, own=flag, taught=flag, subject=maybe(of(Subject)))
things = st.builds(Thing, ids, st.just("subject"), st.just(Support.SURE), st.just(1.0))
words = st.builds(Word, own, flag, maybe(of([Mark.STRUCK, Mark.COMMENT]))) | st.builds(
    Word, st.just(""), mark=of([Mark.TICKED, Mark.UNTICKED, Mark.UNCLEAR_BOX, Mark.BLANK, Mark.TICK, Mark.CROSS])
)
cells = st.builds(Cell, some(words).map(lambda each: (*each, Word(WORD))), st.just(Box(0, 0, 9, 9)))
passages = st.builds(Passage, some(st.builds(Row, some(cells, 2), tabular=flag), 2))
legends = some(st.builds(Word, own, flag), 2)
days = st.builds(Day, st.just(2027), of(range(1, 13)), maybe(of(range(1, 29))))
moments = st.builds(Moment, days, of(["", "14:30"]), st.just(""))


@st.composite
def sightings(draw):
    thing, amount = draw(things), draw(of(Amount))
    count = 1 if amount is Amount.ONE else draw(of([2, 3]))
    more = {"own_name": draw(of(["", "", WORD])), "shown_in": draw(of([None, "picture", "screen"]))}
    return Sighting(thing.id, (thing,) * count, amount=amount, growing=draw(flag), **more)


@st.composite
def descriptions(draw):
    aspect = draw(
        of([Aspect.COLOUR, Aspect.WEARING, Aspect.HOLDING, Aspect.HAIR, Aspect.BEARING, Aspect.PRESENT, Aspect.LIGHT])
    )
    thing, hue, evidence = draw(ids), draw(hues), {}
    claim = Claim("", draw(of(["a thing", "things"])), ids=frozenset([thing]))
    if aspect in (Aspect.COLOUR, Aspect.HAIR):
        claim = Claim("", hue, colours=(hue,))
    elif aspect is Aspect.WEARING:
        claim = replace(claim, colours=draw(of([(), (hue,)])))
    elif aspect is Aspect.LIGHT:
        claim = Claim("", draw(of([each.words for some in CONDITIONS[aspect] for each in some if each.words])))
        evidence = {"choice": 1.0}
    sighting = None if aspect in (Aspect.PRESENT, Aspect.LIGHT) else draw(sightings())
    seen = said.Observation(claim, aspect=aspect, of=sighting, evidence=evidence)
    return draw(passed(said.Description, observations=st.just((seen,)), again=flag))


barcodes = st.one_of(
    st.builds(Barcode, of(Symbol), of([WORD, "", "8412345678905"])),
    st.builds(Barcode, of(Symbol), own, network=st.builds(Network, of([WORD, ""]), of([WORD, "", WORD * 200]))),
    st.builds(Barcode, of(Symbol), own, elements=some(st.tuples(of(Element), days | own))),
    st.builds(Barcode, of(Symbol), own, card=st.builds(Card, of(Purpose), some(st.tuples(of(Detail), moments | own)))),
)
notes = st.one_of(
    of([*Move, *Unread, Mirrored(), PageStart(2, 3), *map(OtherScript, Script)]),
    st.builds(Cut, st.frozensets(of(Edge), min_size=1)),
    st.builds(OverLimit, st.just(100), of(["megabytes", "megapixels", "pages"])),
)
spots = st.builds(
    Spot,
    st.none() | of([Level.TOP, Level.BOTTOM]),
    maybe(of(range(1, 5))),
    of(Side),
    maybe(st.builds(Neighbour, legends, of(Edge))),
    flag,
) | st.builds(Spot, of([Level.TOP, Level.BOTTOM]), side=maybe(of([Side.LEFT, Side.RIGHT])), dial=st.just(True))
banknotes = st.builds(Banknote, of(Grounds), maybe(of([1, 21, 200, 500])), maybe(of(list(currencies()))))
answers = {"by": of(["model", "template"]), "kind": of(Kind)}
supports = of([Support.POSSIBLE, Support.SURE])

STATEMENTS = {
    said.Naming: passed(said.Naming, sightings=some(sightings()), place=places, again=flag, further=flag),
    said.NotSeen: passed(said.NotSeen, target=targets),
    said.NothingThere: passed(said.NothingThere, side=of(["left", "ahead", "right"])),
    said.Surroundings: passed(said.Surroundings, place=things),
    said.Detail: passed(
        said.Detail, claim=st.builds(Claim, st.just(""), st.just("red"), colours=colours), of=sightings()
    ),
    said.Impression: passed(
        said.Impression, claim=of([Claim("It may be a sandy beach.", "", ids=frozenset(["beach"]))])
    ),
    said.Description: descriptions(),
    Answer: st.one_of(
        passed(Answer, yes=flag, **answers),
        passed(Answer, id=ids, **answers),
        passed(Answer, colours=colours, named=flag, about=some(things, 1, 0), **answers),
        passed(Answer, words=own, passage=passages, **answers),
        passed(Answer, words=own, own_words=own, **answers),
    ),
    NoAnswer: passed(NoAnswer, thing=maybe(ids), lead=...),
    said.Quote: passed(said.Quote, passage=passages, opening=...),
    Readout: passed(Readout, passage=passages),
    said.PrintNote: passed(said.PrintNote, finding=notes | barcodes, own_name=of(["", WORD]), asked=maybe(of(Fact))),
    said.NotPrinted: passed(said.NotPrinted, targets=some(targets, least=0)),
    Reckoning: passed(
        Reckoning,
        operation=of(Operation),
        items=some(st.builds(Priced, passages, passages, of([100, 250]), of([1, 2]))),
        amount=st.just("3,50"),
        named=flag,
        heading=maybe(passages),
        figure=st.just(3),
    ),
    said.WayUp: passed(said.WayUp, of_print=flag),
    Money: passed(Money, aside=of(Aside))
    | passed(Money, notes=some(banknotes))
    | passed(Money, notes=st.just((Banknote(Grounds.AGREED, 20, "EUR"),) * 2), total=st.just(40)),
    WordPlace: passed(
        WordPlace,
        sought=targets,
        words=legends,
        fit=of(Fit),
        level=of(Level),
        spot=maybe(spots),
        times=of([1, 2, 5]),
        again=flag,
        guiding=flag,
        steer=maybe(of(Steer)),
        hour=maybe(of([-1, 0, 1])),
        lack=maybe(of(Lack)),
    ),
    Lighting: passed(
        Lighting, level=maybe(of(Brightness)), metered=flag, of_a_lamp=flag, lamp_lit=flag, featureless=flag, flash=flag
    ),
    Garment: passed(
        Garment,
        kind=maybe(of([TOP, LONG_SLEEVED_TOP, "shirt", "trousers", "sock", "dress"])),
        kind_support=supports,
        colours=some(st.builds(Colour, of(COLOURS), supports, maybe(of(Shade)), maybe(of(COLOURS))), 2, 0),
        pattern=maybe(of(Pattern)),
        pattern_support=supports,
        asked=of([(Part.COLOUR,), (Part.PATTERN,), tuple(Part)]),
    ),
    said.Notice: passed(said.Notice),
    said.Remedy: passed(said.Remedy, flaw=of(["dark", "bright", "blank", "blurred", "tiny", "hopeless"])),
    said.Refusal: passed(said.Refusal),
    said.Caution: passed(said.Caution, subject=of(list(filter(cautioned, Subject)))),
    said.Unchecked: passed(said.Unchecked, parts=some(own)),
}
