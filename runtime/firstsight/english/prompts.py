"""What the language model is asked."""

import re

from firstsight.catalogue import Trait
from firstsight.engines.model import Prompt
from firstsight.english.grammar import capitalised
from firstsight.english.names import Names
from firstsight.english.understanding.forms import WAY_UP
from firstsight.meaning import Claim, Query, Sighting

SETTING = Prompt("What kind of place is this?", "This looks like", max_tokens=12)
GUESS = Prompt("What is this?", "It might be", max_tokens=16)

_PAIRS = "open/closed wet/dry clean/dirty indoors/outdoors inside/outside day/night"
_OPPOSITES = {"shut": "open"} | dict(pair.split("/")[::way] for pair in _PAIRS.split() for way in (1, -1))
# The model does not see how a thing lies, and says no to nearly all of these.
_POSE = re.compile(
    r"""\b(?:(?:inside|right\ side|wrong\ side)\ out|back\ to\ front|backwards?|mirrored|reversed|flipped
    |facing|face\ (?:up|down)|(?:straight|level|crooked|tilted|centred|centered)$)\b""",
    re.VERBOSE,
)


def subject_of(sighting: Sighting, names: Names) -> tuple[str, str]:
    """As in "dog" and "is", or "dogs" and "are"."""
    form = names.catalogue[sighting.name].form
    if form == "plurals" or (form == "things" and len(sighting.things) > 1):
        return names.plural(sighting.name), "are"
    return sighting.name, "is"


def about(sighting: Sighting, names: Names) -> list[Prompt]:
    """What to ask about a thing, and what to ask instead if that answer is dropped.

    A small model answers a plain question far better than it follows "describe the cup", which gets a definition.
    """
    (name, verb), traits = subject_of(sighting, names), names.catalogue.traits(sighting.name)
    opener = f"The {name} {verb}"
    doing, colour = Prompt(f"What {verb} the {name} doing?", opener), Prompt(f"What color {verb} the {name}?", opener)
    briefly = Prompt("Describe the image briefly.", opener)
    if Trait.PERSON in traits:
        return [doing, Prompt(f"What is the {name} wearing?", f"{opener} wearing")] if verb == "is" else [doing]
    if Trait.ANIMAL in traits:
        return [doing, colour]
    return [briefly] if Trait.FOOD in traits else [briefly, colour]


def colour(sighting: Sighting | None, names: Names) -> Prompt:
    if sighting is None:
        return Prompt("What color is this?", "It is")
    name, verb = subject_of(sighting, names)
    return Prompt(f"What color {verb} the {name}?", f"The {name} {verb}")


def answering(query: Query) -> Prompt:
    return Prompt(question(query), "It is" if query.pointing else "The")


def question(query: Query) -> str:
    return f"{capitalised(query.question)}?"


def yes_or_no(query: Query) -> list[str]:
    """The question, and then its opposite if it has one. Empty if the model's answer would be no evidence."""
    if _POSE.search(query.question) or WAY_UP.search(query.question):
        return []
    start, _, last = query.question.rpartition(" ")
    opposite = [f"{capitalised(start)} {_OPPOSITES[last]}?"] if last in _OPPOSITES else []
    return [question(query), *opposite]


def confirming(claim: Claim, of: Sighting | None, names: Names) -> str:
    """The model's own claim as a yes-or-no question, which it answers far better than it describes."""
    if of is None:
        return f"Is this {claim.words}?"
    name, verb = subject_of(of, names)
    return f"{verb.capitalize()} the {name} {claim.words}?"
