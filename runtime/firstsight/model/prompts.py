"""What a model that writes English is asked, and how its answers are taken."""

import re
from collections.abc import Iterator

from firstsight import languages
from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.queries import Query
from firstsight.meaning.statements import Claim, Sighting
from firstsight.model import Completion, Prompt

SETTING = Prompt("What kind of place is this?", "This looks like", max_tokens=12)
GUESS = Prompt("What is this?", "It might be", max_tokens=16)
YES_NO = (" Yes", " No")

_PAIRS = "open/closed wet/dry clean/dirty indoors/outdoors inside/outside day/night"
_OPPOSITES = {"shut": "open"} | dict(pair.split("/")[::way] for pair in _PAIRS.split() for way in (1, -1))
# The model does not see how a thing lies, and says no to nearly all of these.
_POSE = re.compile(
    r"""\b(?:(?:inside|right\ side|wrong\ side)\ out|back\ to\ front|backwards?|mirrored|reversed|flipped|rotated
    |(?:side|way|end)\ (?:up|down|a?round)|up\ ?side\ down|upright|sideways|inverted|on\ its\ side|orient\w+
    |facing|face\ (?:up|down)|(?:straight|level|crooked|tilted|centred|centered)$)\b""",
    re.VERBOSE,
)


class Prompts:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self.tongue = catalogue, languages.tongue(languages.ENGLISH, catalogue)

    def about(self, sighting: Sighting) -> list[Prompt]:
        """What to ask about a thing, and what to ask instead if that answer is dropped.

        A small model answers a plain question far better than it follows "describe the cup", which gets a definition.
        """
        (name, verb), traits = self.tongue.subject(sighting), self._catalogue.traits(sighting.id)
        opener = f"The {name} {verb}"
        doing, briefly = Prompt(f"What {verb} the {name} doing?", opener), Prompt("Describe the image briefly.", opener)
        if Trait.PERSON in traits:
            return [doing, Prompt(f"What is the {name} wearing?", f"{opener} wearing")] if verb == "is" else [doing]
        if Trait.ANIMAL in traits:
            return [doing, self.colour(sighting)]
        return [briefly] if Trait.FOOD in traits else [briefly, self.colour(sighting)]

    def colour(self, sighting: Sighting | None) -> Prompt:
        if sighting is None:
            return Prompt("What color is this?", "It is")
        name, verb = self.tongue.subject(sighting)
        return Prompt(f"What color {verb} the {name}?", f"The {name} {verb}")

    def answering(self, query: Query) -> Prompt:
        return Prompt(_question(query.question), "It is" if query.pointing else "The")

    def yes_or_no(self, query: Query) -> list[Prompt]:
        """The question, and then its opposite if it has one. Empty if the model's answer would be no evidence."""
        start, _, last = query.question.rpartition(" ")
        opposite = [f"{start} {_OPPOSITES[last]}"] if last in _OPPOSITES else []
        return [] if _POSE.search(query.question) else [Prompt(_question(each)) for each in (query.question, *opposite)]

    def confirming(self, claim: Claim, of: Sighting | None) -> Prompt:
        """The model's own claim as a yes-or-no question, which it answers far better than it describes."""
        if of is None:
            return Prompt(f"Is this {claim.words}?")
        name, verb = self.tongue.subject(of)
        return Prompt(_question(f"{verb} the {name} {claim.words}"))

    def claims(self, prompt: Prompt, completion: Completion) -> Iterator[Claim]:
        return self.tongue.claims(prompt.opener, completion.text, completion.finished, completion.tokens)


def _question(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}?"
