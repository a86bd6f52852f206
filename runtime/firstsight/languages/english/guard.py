"""The words that show what a model's sentence strays into. The policy decides what follows from that."""

import re

from firstsight.languages.english.subjects import ALLERGEN, APPLIANCE, DRUG
from firstsight.meaning.queries import Subject
from firstsight.meaning.statements import Topic


def words(listed: str) -> re.Pattern[str]:
    """Whole words or phrases, given as patterns with white space between them and `_` for a space."""
    return re.compile(rf"\b(?:{'|'.join(listed.split()).replace('_', '[ -]')})\b", re.IGNORECASE)


_GENDERED = "man woman boy girl lady guy gentleman child kid baby toddler teenager teen adult infant"
_PLURAL_GENDERED = "men women boys girls ladies guys gentlemen children kids babies toddlers teenagers teens adults"
_HUMAN = rf"(?:person|people|player|skin(?:ned)?|{'|'.join(f'{_GENDERED} {_PLURAL_GENDERED}'.split())})s?"
_BUILD = r"(?:tall|short|thin|slim|slender|skinny|fat|heavy|heavyset|large|big|small|little|old|older|lean|fit|frail)"
_COLOUR = r"(?:black|white|brown|dark|light|fair|pale|tan|olive)"

_WAY = "(?:way|path|road|street|lane|track|crossing|crosswalk|sidewalk|pavement)s?"
_OPEN = "(?:empty|deserted|quiet|free)"

# Only what no evidence could make safe to say. The catalogue knows the vehicles and signals by name.
_TOPICS = {
    Topic.TRAFFIC: words(
        r"""traffic signals? parked parking(?!_meter) car_park driv(?:e|es|en|ing|ers?) wagons? carriages? trolleys?
        (?:red|green|yellow|amber)_(?:light|hand|arrow)s? lights?_(?:is|are|has|have|turn\w*) countdown
        stopp(?:ed|ing) stationary moving revers(?:es|ing) brak(?:es|ing) speeding idling"""
    ),
    Topic.ADVICE: words(
        rf"""safe\w* unsafe clear obstacles? unobstructed hazard\w* danger\w* you your should must okay ok proceed\w* go
        cross wait (?<!bus_)stop {_OPEN},?_(?:\w+_)?{_WAY} {_WAY}_(?:\w+_){{1,3}}{_OPEN}"""
    ),
    # The model calls any paving the road, and a listener may follow the people who are said to be on it.
    Topic.ROAD: words(r"(?:on|in|along|down|across)_(?:the|a)_road crossing(?=_(?:the|a)\b|\.)"),
    Topic.ABSENCE: words(r"no not none nothing nobody without never \w+n't cannot"),
    Topic.DIRECTION: words(
        r"""left\w* right\w* ahead o'clock cent(?:er|re)\w* middle foreground background
        behind(?!_(?:an?|the)\b) in_front(?!_of_(?:an?|the)\b)
        (?:either|each|both|the|one|other|opposite)_sides? north\w* south\w* east\w* west\w* towards? approach\w*"""
    ),
    Topic.COUNT: words(
        r"""one two three four five six seven eight nine ten eleven twelve \w+teen twenty thirty forty fifty dozens?
        hundreds? thousands? single both couple trio"""
    ),
    Topic.DISTANCE: words(
        r"""met(?:er|re)s? centimet\w+ inch(?:es)? yards miles? (?:few|several|some|many)_(?:feet|steps|paces) away far
        farther distan\w+ nearby close closer closest within_reach"""
    ),
    Topic.PRINT: words(
        r"""says? said saying reads reading_(?!an?_|the_)\w+ written printed labell?ed titled named called spell\w*
        stat(?:es|ing) indicat\w+ advertis\w+ inscri\w+ captioned (?:words?|text|name|number|brand|time)_\w+"""
    ),
    Topic.PERSONAL: words(
        rf"""{_GENDERED} {_PLURAL_GENDERED} he she him his hers? himself herself males? females? mothers? fathers? moms?
        dads? sons? daughters? sisters? brothers? wife husband brides? grooms? grand(?:m|p|f|ch)\w+ famil(?:y|ies)
        (?:police|fire|business|fisher|sales|sports|horse|work|chair|post)(?:wo)?m[ae]n (?:cow|school)(?:boy|girl)s?
        waitress actress nuns? young\w* youth\w* elder\w* seniors? aged? teenage years?_old newborn
        asian african caucasian hispanic latin[oa] indian chinese japanese korean arab\w* european american mexican
        muslim jewish ethnic\w* complexion skinned blind deaf disabled handicapped pregnant sick ill injured wounded
        patients? healthy drunk homeless obese overweight chubby plump stocky petite muscular athletic bald\w*
        (?:{_BUILD}|{_COLOUR}),?_(?:\w+_)?{_HUMAN}
        {_HUMAN}_(?:is|are|looks?|seems?|appears?)_(?:to_be_|very_|quite_)?(?:{_BUILD}|{_COLOUR})"""
    ),
    Topic.LOOP: re.compile(r"\b(\w+(?: \w+){0,4}?),? (?:and )?\1\b", re.IGNORECASE),
}
# Past a sentence's first word, a capital starts a name, a brand or print. So do digits and quotation marks.
_NAME_OR_PRINT = re.compile(r"(?<=[\s(/-])(?!I\b|TV\b|T-shirt)[A-Z]|\d|[\"“”«‘]|(?<!\w)'|[^\x00-\x7f’éè]")  # noqa: RUF001

_NEUTRAL = [
    (words(rf"(?:(?:young|little|small|old|older|elderly)_)?(?:{'|'.join(_GENDERED.split()[:7])})"), "person"),
    (words(rf"(?:(?:young|little|small|old|older|elderly)_)?(?:{'|'.join(_PLURAL_GENDERED.split()[:7])})"), "people"),
    (words(r"his her(?=_(?!an?\b|the\b|and\b|in\b|on\b|to\b|with\b)\w)"), "their"),
    (re.compile(r"\b([Aa])n (?=person\b)"), r"\1 "),
]
_DRUG = rf"(?:{DRUG}|pharma\w+|vitamins?|supplements?|syrup)"
_ALLERGEN = rf"(?:{ALLERGEN}|sugar|caffeine|meat)"
# A model that was asked something harmless can still volunteer these.
_VOLUNTEERED = {
    Subject.MEDICINE: rf"\b{_DRUG}\b",
    Subject.ALLERGEN: rf"""\b(?:allerg\w+|gluten|vegan|vegetarian|edible|ingredients?
        |contain\w*\ (?:\w+\ )?{_ALLERGEN})\b""",
    Subject.SIGNAL: r"\b(?:lights?\ (?:\w+\ ){0,2}(?:green|red|amber|yellow)|(?:green|red|amber|yellow)\ lights?)\b",
    Subject.APPLIANCE: rf"""\b(?:(?:turned|switched|powered)\ (?:on|off)|(?:on|off)$|(?:un)?plugged|(?:un)?locked
        |boiling|{APPLIANCE}s?\ (?:is|are)\ (?:\w+ing|hot|cold|lit|done|ready|set|open|closed|off)
        |lit\ {APPLIANCE})\b""",
}


def topics_in(sentence: str, start: int = 0) -> list[Topic]:
    """In the order of their words. Those before `start` are ours, not the model's."""
    patterns = {**_TOPICS, Topic.NAME: _NAME_OR_PRINT}
    found = ((topic, match) for topic, pattern in patterns.items() for match in pattern.finditer(sentence))
    places = sorted((match.start(), topic) for topic, match in found if match.end() > start)
    return list(dict.fromkeys(topic for _, topic in places))


def subject_in(sentence: str) -> Subject | None:
    plain = " ".join(re.findall(r"\w+", sentence.lower()))
    return next((subject for subject, rule in _VOLUNTEERED.items() if re.search(rule, plain, re.VERBOSE)), None)


def neutral(text: str) -> str:
    """With people's gender and age taken out, where one word can stand for another."""
    for pattern, replacement in _NEUTRAL:
        text = pattern.sub(replacement, text)
    return text
