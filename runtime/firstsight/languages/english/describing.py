"""Observations of one thing, joined as someone would join them."""

from collections.abc import Sequence
from itertools import groupby

from firstsight.languages.english.grammar import capitalised, listed
from firstsight.languages.english.names import Names
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.events import Sentence
from firstsight.meaning.statements import Aspect, Description, Observation

_PRESENT = {  # by whether it is hedged, and whether it follows another such sentence
    (False, False): "I can also see",
    (False, True): "And I can see",
    (True, False): "There may also be",
    (True, True): "And maybe",
}
_SHORT = {("they", "are"): "they're", ("it", "is"): "it's"}
_VERBS = {Aspect.WEARING: "wearing ", Aspect.HOLDING: "holding "}


def sentence(description: Description, names: Names) -> Sentence:
    of, hedged = description.of, description.hedged
    first, words = description.observations[0], [each.claim.words for each in description.observations]
    if first.aspect is Aspect.PRESENT:
        text = f"{_PRESENT[hedged, description.again]} {listed(words)}"
    elif first.aspect is Aspect.BEARING and of:
        there = "may be" if hedged else "are" if len(words) == 1 and _many(first, names) else "is"
        text = f"There {there} {listed(words)} on the {names.subject(of.id, len(of.things))[0]}"
    elif first.aspect is Aspect.LIGHT:
        text = ("it may be " if hedged else "it's ") + listed(words)
    else:
        text = _of_a_thing(description, names)
    return Sentence("detail", "model", f"{capitalised(text)}.", of.things if of else (), hedged)


def _of_a_thing(description: Description, names: Names) -> str:
    of, observations = description.of, description.observations
    thing, count = (of.id, len(of.things)) if of else (observations[0].claim.about or "", 1)
    name, verb = names.subject(thing, count)
    subject = f"the {name}"
    if observations[0].of_one:  # "they" would claim that it is the same one
        subject, verb = "someone", "is"
    elif description.again:
        subject, verb = ("they", "are") if verb == "are" or names.catalogue.has(thing, Trait.PERSON) else ("it", "is")
    be, have = ("may be", "may have") if description.hedged else (verb, "has" if verb == "is" else "have")
    runs = groupby((each for each in observations if each.aspect is not Aspect.HAIR), lambda each: each.aspect)
    parts = [_VERBS.get(aspect, "") + listed([each.claim.words for each in run]) for aspect, run in runs]
    clauses = [f"{be} {_joined(parts)}"] if parts else []
    clauses += [f"{have} {each.claim.words} hair" for each in observations if each.aspect is Aspect.HAIR]
    if parts and (short := _SHORT.get((subject, be))):
        return _joined([f"{short} {_joined(parts)}", *clauses[1:]])
    return f"{subject} {_joined(clauses)}"


def _joined(parts: Sequence[str]) -> str:
    """A pause keeps "black and white" apart from what follows it."""
    return f"{', '.join(parts[:-1])}, and {parts[-1]}" if parts[1:] and " and " in "".join(parts) else listed(parts)


def _many(observation: Observation, names: Names) -> bool:
    [thing] = observation.claim.ids
    return observation.claim.words == names.plural(thing) and thing not in names.stuff
