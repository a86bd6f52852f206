"""From "where did I leave my red mug?" to the thing that is wanted, and all that is said about it."""

import re
from dataclasses import replace

from firstsight.languages.english.names import Names
from firstsight.languages.english.understanding.forms import REQUEST
from firstsight.languages.english.understanding.tidy import sentences, tidy
from firstsight.meaning.queries import Target

_MAX_NAME_WORDS = 4

_ASKING = re.compile(
    r"""^(?:(?:(?:can|could|would|will|do)\ you|help\ me(?:\ to)?|tell\ me|show\ me
    | i(?:\ am|'m)\ (?:looking\ for|trying\ to)|looking\ for|i\ (?:need|want|lost|dropped|can't|cannot)(?:\ to)?
    | i(?:'ve|\ have)\ (?:lost|dropped)|find(?:\ me)?|locate|spot|see|look\ for|search\ for
    | (?:guide|point|take|lead)\ me\ to|count|(?:what\ is\ )?(?:the\ )?number\ of|how\ many
    | (?:where(?:abouts)?(?:\ in\ the\ world|\ on\ earth)?|(?:on\ )?(?:which|what)\ (?:side|way|direction))
        (?:\ is|\ are|\ (?:did|have|can)\ i\ \w+|\ did|\ has)?
    | (?:is|are)\ there|(?:is|are)(?=\ (?:my|the|an?|any\w*|some\w+)\b))\b\ ?)+""",
    re.VERBOSE,
)
_DETERMINERS = re.compile(
    r"^(?:(?:an?|the|my|our|his|her|their|any|some|all|this|that|these|those|(?:pair|piece|slice|set)s? of)\b ?)+"
)
# Where a thing's name ends, and what is said about it begins.
_AFTER = re.compile(
    r"""\ (?:in|inside|on|at|of|for|by|near|next|to|towards?|with|without|under|above|over|behind|beside|between|from
    |that|which|who|where|when|i|we|is|are|has|have|but|not|no|except|made|marked|labell?ed|called|named|containing
    |saying|going|heading|coming|moving|wearing|holding|sitting|standing|lying|belonging|left|number|\d+)\b""",
    re.VERBOSE,
)
_PLACING = re.compile(r"(?:in|on|at|of|for|to|with|i|we|is|are)\b")
_OTHER_WORDS = {
    "somewhere to sit": "seat",
    "place to sit": "seat",
    "something to drink": "drink",
    "something to eat": "food",
    "way out": "exit",
    "way in": "entrance",
}
# These only say "in the picture", or ask for the direction that any answer gives.
_IN_VIEW = re.compile(
    r"""\b(?:(?:in|on)\ (?:the|this|my)\ (?:picture|photo\w*|image|room|view|frame|scene|shot)|in\ (?:view|sight|here)
    | (?:(?:on|to)\ )?(?:(?:the|my)\ )?(?:left|right)\ or\ (?:(?:on|to)\ )?(?:(?:the|my)\ )?(?:left|right)
    | (?:on|to)\ (?:the|my)\ (?:left|right)(?:\ side)?(?!\ of)
    | (?:in\ front(?:\ of\ me)?|ahead(?:\ of\ me)?)(?!\ of)|(?:near|around|for)\ me|nearby|close\ by|anywhere|somewhere
    | (?:up\ |over\ |around\ )?t?here|visible|present|(?:right\ )?now|located|(?:do|can)\ you\ see(?:\ it|\ them)?
    | (?:is|are|on|at|go|gone|around)$)\b""",
    re.VERBOSE,
)
_ANOTHER = re.compile(r" (?:(?:and|or)(?: also)?|plus|as well as) | (?=(?:an?|the|my|our|some|any) )")
_NO_ITEM = re.compile(rf"(?:{_AFTER.pattern[2:]}|(?:and|or|if|it|they|please|thanks?)\b)|{REQUEST.pattern}", re.VERBOSE)
_FEWEST_IN_A_RUN = 3  # names one after another, to be a list. Two are more often one thing, as "dog bowl" is
_ADJECTIVES = re.compile(
    r"""^(?:(?:black|white|gr[ae]y|red|orange|yellow|green|blue|purple|pink|brown|beige|navy|silver|gold|dark|pale
    |big|large|small|little|tall|short|old|new|other|spare|empty|free|nearest|closest|favou?rite|\w+'s)\ )+""",
    re.VERBOSE,
)
_ANY_PERSON = re.compile(r"persons?|people|(?:some|any)(?:one|body)|humans?")
_VAGUE = re.compile(r"(?:any|some|every|no)thing(?: else)?|it|them|me|one|stuff|things?|objects?|items?")
_PLURAL = re.compile(r"(?:[^sui']s|people|children|men|feet|mice)$")


def without_commas(words: str) -> str:
    """Tidying would run a list's things together, so each comma between two becomes "and"."""
    first, *others = words.split(",")
    for other in others:
        item, before = tidy(other), " ".join(sentences(first)[-1:])
        another = item and not _NO_ITEM.match(item) and _ASKING.sub("", before)
        first += f" and {other}" if another else f",{other}"
    return first


def sought_in(sentence: str, names: Names) -> list[Target]:
    """Empty if the sentence names nothing. It is tidied already."""
    phrase = re.sub(
        rf"\b(?:{'|'.join(_OTHER_WORDS)})$", lambda match: _OTHER_WORDS[match[0]], _ASKING.sub("", sentence)
    )
    while (shorter := " ".join(_IN_VIEW.sub("", phrase).split())) != phrase:
        phrase = shorter
    parts = (each for part in _parts(phrase, names) for each in _run_of(_ASKING.sub("", part), names))
    found = (target_of(part, names) for part in parts)
    return list(dict.fromkeys(filter(None, found)))


def target_of(phrase: str, names: Names) -> Target | None:
    """No word of the phrase is lost but its determiners: each is in the thing's name or in a qualifier."""
    target = _target_of(phrase, names)
    return replace(target, own=True) if target and re.match(r"(?:my|our) ", phrase) else target


def _target_of(phrase: str, names: Names) -> Target | None:
    bare = _DETERMINERS.sub("", phrase)
    if whole := next(filter(names.named, (phrase, bare)), None):  # a taught name may begin with "my"
        return _named(whole, (), names)
    end = _end_of_name(bare, names)
    noun, after = bare[:end], bare[end:].strip()
    if not noun or _VAGUE.fullmatch(noun) or _PLACING.match(noun):
        return None
    words = noun.split()
    # The last word says what a thing is, so car keys are no car, and a dog's bowl is a bowl.
    for start in range(len(words)):
        if names.named(head := " ".join(words[start:])):
            return _named(head, (" ".join(words[:start]), after), names)
    head = " ".join(_ADJECTIVES.sub("", noun).split()[-_MAX_NAME_WORDS:])
    qualifiers = tuple(filter(None, (noun.removesuffix(head).strip(), after)))
    return Target(head, (), qualifiers, plural=bool(_PLURAL.search(head)))


def _named(words: str, qualifiers: tuple[str, ...], names: Names) -> Target:
    thing, plural = str(names.named(words)), bool(_PLURAL.search(words))
    if thing == "person" and not _ANY_PERSON.fullmatch(words):  # nothing checks that it is a woman, or a child
        words, qualifiers = "people" if plural else "person", (words, *qualifiers)
    return Target(words, (thing,), tuple(filter(None, qualifiers)), plural)


def _end_of_name(phrase: str, names: Names) -> int:
    """A name may hold one of the words that would end it, as "chest of drawers" does."""
    inside = [range(mention.start, mention.end) for mention in names.mentions(phrase)]
    starts = (match.start() for match in _AFTER.finditer(phrase))
    return next((start for start in starts if not any(start in span for span in inside)), len(phrase))


def _parts(phrase: str, names: Names) -> list[str]:
    """ "A cup and a plate" is two things. "A black and white cat" and "cake with no nuts or eggs" are one each."""
    for joint in _ANOTHER.finditer(phrase):
        first, rest = phrase[: joint.start()], phrase[joint.end() :]
        bare = _DETERMINERS.sub("", first)
        if names.named(_DETERMINERS.sub("", phrase)):
            break
        named = names.named(bare) and not _ADJECTIVES.match(rest)  # an orange, and not an orange and white cat
        plain = bool(named or _ADJECTIVES.sub("", f"{bare} ")) and not _AFTER.search(bare)
        if not joint[0].strip():  # a spoken list may have no commas: "a cup a plate and a fork"
            apart = plain and any(mention.end == len(first) for mention in names.mentions(first))
        elif re.search(r"\b(?:with|without|no|not|between)\b", first):
            apart = joint[0] == " and " and "between" not in first and bool(re.match(r"(?:the|my|our) ", rest))
        else:
            another = (
                joint[0] == " and " and _AFTER.search(bare) and any(not each.start for each in names.mentions(rest))
            )
            apart = plain or bool(another or _DETERMINERS.match(rest))
        if apart:
            return [first, *_parts(rest, names)]
    return [phrase]


def _run_of(phrase: str, names: Names) -> list[str]:
    named = [phrase[mention.start : mention.end] for mention in names.mentions(phrase)]
    return named if len(named) >= _FEWEST_IN_A_RUN and " ".join(named) == _DETERMINERS.sub("", phrase) else [phrase]
