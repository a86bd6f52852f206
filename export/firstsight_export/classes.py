"""COCO's classes, as captions name them. The catalogue's names mislead there: a baseball player is no baseball."""

import re
from dataclasses import dataclass
from functools import cache

from firstsight.languages.english.grammar import plural

# Each class, then its everyday names.
_NAMES = """
person: man, woman, boy, girl, child, kid, baby, toddler, lady, guy, gentleman, adult, teenager, human, someone,
    somebody, player, skier, surfer, skateboarder, snowboarder, skater, rider, cyclist, biker, pedestrian, passenger,
    worker, chef, batter, catcher, umpire, officer, student, couple, crowd, mother, father, bride, groom
bicycle: bike
car: sedan, taxi, cab, suv, van, minivan, jeep, automobile
motorcycle: motorbike, motor bike, motor cycle, dirt bike, scooter, moped
airplane: plane, aeroplane, air plane, jet, aircraft, airliner, jetliner
bus: minibus
train: locomotive, tram, streetcar, train car
truck: lorry, pickup, firetruck
boat: ship, sailboat, canoe, kayak, ferry, yacht
traffic light: traffic signal, stop light, stoplight
fire hydrant: hydrant
stop sign:
parking meter:
bench:
bird: duck, goose, pigeon, seagull, gull, parrot, swan, owl, eagle, crow
cat: kitten, kitty
dog: puppy, pup
horse: pony, foal
sheep: lamb, ram
cow: cattle, bull, calf, ox
elephant:
bear:
zebra:
giraffe:
backpack: rucksack, back pack, knapsack
umbrella: parasol
handbag: purse, hand bag
tie: necktie, bow tie
suitcase: luggage, suit case, baggage
frisbee: flying disc
skis: ski
snowboard: snow board
sports ball: ball, football
kite:
baseball bat: bat
baseball glove: mitt
skateboard: skate board
surfboard: surf board
tennis racket: racket, racquet
bottle:
wine glass: wineglass
cup: mug, teacup
fork:
knife:
spoon: teaspoon
bowl:
banana:
apple:
sandwich: burger, hamburger, cheeseburger
orange: tangerine
broccoli:
carrot:
hot dog: hotdog
pizza:
donut: doughnut
cake: cupcake, cheesecake
chair: armchair, stool
couch: sofa, settee
potted plant: houseplant, house plant, pot plant, plant
bed:
dining table: table, desk
toilet:
tv: television, monitor, telly
laptop: computer
mouse: computer mouse
remote: remote control, controller
keyboard: computer keyboard
cell phone: phone, cellphone, smartphone, mobile
microwave: microwave oven
oven: stove, cooker
toaster:
sink: washbasin
refrigerator: fridge, freezer
book:
clock:
vase:
scissors:
teddy bear: teddy, stuffed animal, stuffed bear
hair drier: hair dryer, hairdryer
toothbrush: tooth brush
"""
_SYNONYMS: dict[str, tuple[str, ...]] = {
    label: tuple(filter(None, (name.strip() for name in names.split(","))))
    for label, names in (line.split(":") for line in _NAMES.replace("\n    ", " ").strip().splitlines())
}
CLASSES = tuple(_SYNONYMS)

_SPOKEN = {
    "dining table": "table",  # the class holds desks and counters too
    "tv": "screen",  # and this one monitors
    "sports ball": "ball",
    "potted plant": "plant",
    "cell phone": "phone",
    "remote": "remote control",
    "mouse": "computer mouse",
    "hair drier": "hair dryer",
    "skis": "pair of skis",
    "scissors": "pair of scissors",
    "broccoli": "piece of broccoli",
}
# Phrases that hold a class's name without meaning the thing.
_OTHER_MEANINGS = r"""
    train\ (?:station|track|platform|yard)s? | bus\ (?:stop|station|lane)s? | car\ park | bike\ (?:lane|path|rack)s?
  | ski\ (?:slope|resort|lift|pole|jacket|suit|run|trail|gear|boot)s? | toilet\ paper | table\ ?cloths?
  | ball\ (?:park|game|field) | football\ (?:field|game|stadium|pitch) | pedestrian\ (?:crossing|signal)s?
  | o'clock | zebra\ crossings? | dog\ park | couple\ of | computer\ (?:room|lab)
  | baby(?=\ (?:elephant|giraffe|zebra|sheep|cow|bear|bird|horse)) | adult(?=\ (?:elephant|giraffe|zebra))
  | passenger(?=\ (?:train|jet|plane|bus|airplane)) | (?<=\ban\ )orange(?=\ and\ (?!an?\b)\w)
  | orange(?=\ (?!(?:is|on|in|ahead|at|sits?|and)\b)\w)
  | (?<=\bis\ )orange | (?<=\band\ )orange\b(?!s)
"""


@dataclass(frozen=True)
class Mention:
    label: str
    start: int
    end: int


def spoken(label: str) -> str:
    return _SPOKEN.get(label, label)


@cache
def _index() -> tuple[dict[str, str], re.Pattern[str]]:
    labels = {
        form: label
        for label, synonyms in _SYNONYMS.items()
        for name in (label, spoken(label), *synonyms)
        for form in (name, plural(name))
    }
    names = "|".join(re.escape(name) for name in sorted(labels, key=len, reverse=True))
    return labels, re.compile(rf"\b(?:{_OTHER_MEANINGS}|(?P<name>{names}))\b", re.IGNORECASE | re.VERBOSE | re.ASCII)


def class_of(name: str) -> str | None:
    """The class that a name, in any case or number, stands for."""
    return _index()[0].get(" ".join(name.lower().split()))


def mentions(text: str) -> list[Mention]:
    """Every class that a text names, in order. The longest name wins, so a hot dog is no dog."""
    labels, pattern = _index()
    return [Mention(labels[found["name"].lower()], *found.span()) for found in pattern.finditer(text) if found["name"]]
