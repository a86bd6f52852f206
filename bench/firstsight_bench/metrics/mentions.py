"""Which objects a text names, and where.

The synonyms are the benchmark's own, apart from the product's, so that teaching the product a word cannot move a score.
Only the catalogue's narrower names are added, since a beagle is a dog.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from firstsight.meaning.catalogue import built_in
from firstsight_export import english

_CLASSES = """
person: man, woman, boy, girl, child, kid, baby, toddler, lady, guy, gentleman, adult, teenager, player, skier, surfer,
    skateboarder, skater, snowboarder, rider, cyclist, biker, motorcyclist, pedestrian, passenger, worker, chef, batter,
    catcher, umpire, officer, policeman, soldier, student, mother, father, bride, groom, someone, crowd
bicycle: bike
car: automobile, taxi, cab, sedan, suv, minivan, van, jeep
motorcycle: motorbike, motor bike, motor cycle, dirt bike, moped, scooter
airplane: plane, aeroplane, air plane, aircraft, airliner, jet, jetliner, passenger jet, passenger plane
bus: minibus, passenger bus
train: locomotive, tram, train car, passenger train
truck: lorry, pickup, firetruck, fire engine
boat: ship, sailboat, canoe, kayak, ferry, yacht
traffic light: traffic signal, stoplight, stop light
fire hydrant: hydrant
stop sign; parking meter; bench
bird: duck, goose, swan, pigeon, seagull, gull, parrot, owl, eagle
cat: kitten, kitty
dog: puppy
horse: pony, foal
sheep: lamb, ram
cow: cattle, bull, calf, ox
elephant; bear; zebra; giraffe
backpack: back pack, rucksack
umbrella: parasol
handbag: hand bag, purse
tie: necktie
suitcase: suit case, luggage
frisbee
skis: ski
snowboard: snow board
sports ball: ball, football
kite
baseball bat: bat
baseball glove: mitt
skateboard: skate board
surfboard: surf board
tennis racket: racket, racquet
bottle
wine glass: wineglass
cup: mug, teacup
fork; knife; spoon; bowl; banana; apple
sandwich: burger, hamburger
orange; broccoli; carrot
hot dog: hotdog
pizza
donut: doughnut
cake: cupcake
chair: armchair, stool
couch: sofa, loveseat
potted plant: plant, houseplant
bed
dining table: table, desk
toilet: toilet bowl
tv: television, monitor, screen, computer monitor, computer screen
laptop: computer, laptop computer, laptop screen
mouse: computer mouse
remote: remote control, controller
keyboard: computer keyboard
cell phone: phone, cellphone, smartphone, phone screen
microwave: microwave oven
oven: stove
toaster; sink
refrigerator: fridge
book; clock; vase; scissors
teddy bear: teddy, teddybear, stuffed animal, stuffed bear
hair drier: hair dryer, hairdryer, blow dryer
toothbrush: tooth brush
"""
# Phrases that hold a class's word and name something else.
_NOT_CLASSES = (
    "bus stop, bus station, train station, train track, toilet paper, ski slope, ski lift, ski pole, ski resort, "
    "orange juice, mouse pad, bike lane, table cloth, o clock, pedestrian crossing, "
    "pedestrian signal, ball park, ball game, zebra crossing, computer room"
)
_IRREGULAR = {
    "person": "people",
    "child": "children",
    "knife": "knives",
    "mouse": "mice",
    "goose": "geese",
    "calf": "calves",
    "ox": "oxen",
    "shelf": "shelves",
}
_COLOURS = {"red", "white", "black", "blue", "green", "yellow", "brown", "grey", "gray", "pink", "purple"}
_FOLLOWS_A_NOUN = {"", ".", "ahead", "at", "on", "in", "is", "and", "with", "next", "near", "sits", "sitting", "slices"}


class Mention(NamedTuple):
    position: int  # in words from the start
    name: str  # a label, or else the word itself
    is_label: bool


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def sentences(text: str) -> list[str]:
    """A list's numbers and headings are no sentences of their own."""
    text = re.sub(r"^\s*\d+\.\s", "", text.replace("*", ""), flags=re.MULTILINE)
    text = re.sub(r":\s+", ": ", text)
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|\n+", text) if words(part)]


def _plural(word: str) -> str:
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word.endswith("man"):
        return word[:-2] + "en"
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(s|x|ch|sh)$", word) else "s")


def _forms(names: Iterable[str], label: str | None) -> dict[tuple[str, ...], str | None]:
    forms = {}
    for *first, last in filter(None, map(words, names)):
        for ending in (last, last + "s", _plural(last)):
            forms[(*first, ending)] = label
    return forms


_ENTRIES = [re.split("[:,]", entry.strip()) for entry in re.split(r";|(?<!,)\n", _CLASSES.strip())]
CLASSES = tuple(entry[0] for entry in _ENTRIES)
_PHRASES = _forms(_NOT_CLASSES.split(","), None)
for _entry in _ENTRIES:
    _PHRASES |= _forms(_entry, _entry[0])
_ANIMALS = CLASSES[CLASSES.index("bird") : CLASSES.index("giraffe") + 1]
for _animal in _ANIMALS:
    _PHRASES |= _forms([f"{age} {_animal}" for age in ("baby", "adult", "mother")], _animal)


def class_of(thing: str) -> str:
    """The COCO class that one of the catalogue's things is a kind of, or else its name."""
    return built_in().class_of(thing) or english.names().name(thing)


for _thing in built_in():
    if _label := built_in().class_of(_thing.id):
        _PHRASES = _forms([english.names().name(_thing.id)], _label) | _PHRASES


def canonical(label: str) -> str:
    """COCO's name for a label that has one, else the label in plain lower case."""
    return _PHRASES.get(tuple(words(label))) or " ".join(words(label))


def scan(text: str, other_labels: Iterable[str] = ()) -> list[Mention]:
    """The text as labels and other words. The longest phrase wins, so a hot dog is no dog."""
    phrases = dict(_PHRASES)
    for label in set(other_labels).difference(CLASSES):
        phrases |= _forms([label], label)
    longest = max(map(len, phrases))
    tokens = re.findall(r"[^\W_]+|\.", re.sub("[!?,;:\n]", ".", text.lower()))
    found, at = [], 0
    while at < len(tokens):
        size = next((n for n in range(longest, 0, -1) if tuple(tokens[at : at + n]) in phrases), 0)
        if not size:
            found.append(Mention(at, tokens[at], False))
        elif (name := phrases[tuple(tokens[at : at + size])]) and not _is_colour(tokens, at):
            found.append(Mention(at, name, True))
        at += size or 1
    return [mention for mention in found if mention.name != "."]


def _is_colour(tokens: list[str], at: int) -> bool:
    if tokens[at] != "orange":
        return False
    before, after = tokens[max(at - 2, 0) : at], [*tokens[at + 1 : at + 3], ""]
    listed = "and" in (*before[-1:], after[0]) and not _COLOURS.isdisjoint(before + after)
    return listed or before[-1:] in (["is"], ["are"]) or after[0] not in _FOLLOWS_A_NOUN


def first_mentions(text: str, other_labels: Iterable[str] = ()) -> dict[str, int]:
    """Each label that the text names, in order, with the position of its first mention."""
    first: dict[str, int] = {}
    for mention in scan(text, other_labels):
        if mention.is_label:
            first.setdefault(mention.name, mention.position)
    return first
