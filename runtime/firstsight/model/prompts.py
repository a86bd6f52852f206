"""What a model that writes English is asked, and how its answers are taken."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from firstsight import languages
from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.statements import Aspect, Claim, Observation, Sighting
from firstsight.model import Completion, Prompt

SETTING = Prompt("What kind of place is this?", "This looks like", max_tokens=12)
GUESS = Prompt("What is this?", "It might be", max_tokens=16)
YES_NO = (" Yes", " No")
SMILING = Completion("smiling", True)  # which the model seldom volunteers, so it stands for its answer
TOP = "top"  # a garment of no named kind

_BRIEFLY = " Give a very brief answer."
WHEREABOUTS, BACKDROPS = Prompt("Is this indoors or outdoors?" + _BRIEFLY), {" Indoors": "wall", " Outdoors": "sky"}
# Plain questions, of "the dog" and "is". Brief answers are quicker, but a place needs a sentence for its preposition.
_WONDERING = {
    Aspect.COLOUR: ["What color {is} {it}?"],
    Aspect.MATERIAL: ["What {is} {it} made of?"],
    Aspect.DOING: ["What {is} {it} doing?" + _BRIEFLY, "What {is} {it} doing?"],
    Aspect.WHERE: ["Where {is} {it}?"],
    Aspect.WEARING: [
        "What {is} {it} wearing?" + _BRIEFLY,
        "What kind of top is the person wearing?" + _BRIEFLY,
        "What is the person wearing on their head?" + _BRIEFLY,
    ],
    Aspect.HOLDING: ["What is the person holding?" + _BRIEFLY],
    Aspect.HAIR: ["What color is the person's hair?" + _BRIEFLY],
    Aspect.BEARING: ["What is on {it}?" + _BRIEFLY],
    Aspect.PRESENT: [
        "What is in the background?",
        "What is in the background?" + _BRIEFLY,
        "What covers the ground?" + _BRIEFLY,
        "What else can be seen?" + _BRIEFLY,
    ],
}
_CHECKING = {
    Aspect.WEARING: "is the person wearing {words}",
    Aspect.HOLDING: "is the person holding {words}",
    Aspect.HAIR: "does the person have {words} hair",
    Aspect.BEARING: "is there {words} on {it}",
    Aspect.PRESENT: "is there {words} in the image",
}
# An answer of another form is to some other question.
_TELLING = {
    Aspect.MATERIAL: r"made (?:up )?of (?!an? )",
    Aspect.DOING: r"(?!wearing|holding|looking$|.* (?:in|on|at|with) (?!an? |the |its |their ))\w+ing\b",
    Aspect.FACE: SMILING.text,
    Aspect.WHERE: r"(?:\w+ing )?(?:on|in|at|inside|under|by|near|next to|beside|against) (?:an?|the) ",
}


class Condition(NamedTuple):
    """One of a closed set of ways that a scene can be. The recogniser chooses, and the model is asked."""

    look: str  # as the recogniser is given it
    words: str = ""  # as they are said. With none, it is there only to be chosen when no other is so
    question: str = ""
    about: str | None = None
    thing: str | None = None  # that it names, in the catalogue


def _things(form: str, named: dict[str, str], others: str) -> tuple[Condition, ...]:
    said = (Condition(form.format(w), w, f"Is there {w} in the image?", thing=thing) for w, thing in named.items())
    return (*said, *(Condition(form.format(each)) for each in others.split(", ")))


INDOORS = "indoors"
_NIGHT, _ROOM = Condition("outdoors at night"), Condition("a room indoors")
_WEATHER = (
    Condition("outdoors on a sunny day", "sunny", "Is it sunny?"),
    Condition("outdoors on a cloudy overcast day", "overcast", "Is it overcast?", "sky", "cloud"),
    Condition("outdoors at sunset"),
    _NIGHT,
    _ROOM,
)
_HOUR = (
    Condition("outdoors in daylight", "daytime", "Is it daytime?", "sky"),
    Condition(_NIGHT.look, "dark out", "Is it night?", "sky"),
    Condition("an indoor scene"),
    _ROOM,
)
_SHELTER = (Condition("an indoor scene", INDOORS, "Is this indoors?"), Condition("an outdoor scene"))
_GROUND = _things(
    "something on {}",
    {"grass": "grass", "snow": "snow", "sand": "sand", "water": "water", "rocks": "rock", "gravel": "gravel"}
    | {"a wooden table": "table", "a tablecloth": "tablecloth", "a plate": "plate", "a counter": "counter"}
    | {"a wooden floor": "floor", "a tiled floor": "tiles", "a carpet": "carpet", "a desk": "desk"},
    "asphalt, concrete, dirt, a bed, railway tracks",
)
_BEHIND = _things(
    "something with {} in the background",
    {"trees": "tree", "bushes": "bush", "buildings": "building", "mountains": "mountain", "hills": "hill"}
    | {"a fence": "fence", "a window": "window", "curtains": "curtain", "shelves": "shelf"}
    | {"a brick wall": "wall", "a stone wall": "wall", "a tiled wall": "tiles"},
    "a plain wall, the sea, a crowd, the sky, a field, a blur, darkness",
)

# Within an aspect, the most telling set comes first.
CONDITIONS = {
    Aspect.PRESENT: (_GROUND, _BEHIND),
    Aspect.LIGHT: (_WEATHER, _HOUR, _SHELTER),
}


class Prompts:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self.tongue = catalogue, languages.tongue(catalogue)
        self._names = languages.load(languages.ENGLISH).names(catalogue)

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

    def colour(self, sighting: Sighting) -> Prompt:
        name, verb = self.tongue.subject(sighting)
        return Prompt(f"What color {verb} the {name}?", f"The {name} {verb}")

    def confirming(self, claim: Claim, of: Sighting | None) -> Prompt:
        """The model's own claim as a yes-or-no question, which it answers far better than it describes."""
        if of is None:
            return Prompt(f"Is this {claim.words}?")
        name, verb = self.tongue.subject(of)
        return Prompt(_question(f"{verb} the {name} {claim.words}"))

    def wondering(self, aspect: Aspect, of: Sighting | None) -> list[Prompt]:
        return [Prompt(each.format_map(self._blanks(of.id if of else "", of))) for each in _WONDERING[aspect]]

    def colour_of(self, thing: str) -> Prompt:
        return Prompt(f"What color is the {self._names.name(thing)}?{_BRIEFLY}")

    def colour_worn(self, garment: str) -> Prompt:
        return Prompt(f"What color is the {self._names.name(garment)} that the person is wearing?{_BRIEFLY}")

    def checking(self, observation: Observation) -> Prompt:
        if observation.kind in ("light", "scenery"):
            return Prompt(observation.claim.sentence)
        claim, form = observation.claim, _CHECKING.get(observation.aspect, "{is} {it} {words}")
        return Prompt(_question(form.format(words=claim.words, **self._blanks(claim.about or "", observation.of))))

    def replies(self, answer: Completion, of: Sighting | None = None) -> Iterator[Claim]:
        opener = "The {} {}".format(*self.tongue.subject(of)) if of else "It is"
        return self.tongue.replies(opener, answer.text, answer.finished, answer.tokens)

    def tells(self, aspect: Aspect, claim: Claim) -> bool:
        return bool(re.match(_TELLING[aspect], claim.words))

    def _blanks(self, thing: str, of: Sighting | None) -> dict[str, str]:
        name, verb = self.tongue.subject(of) if of else (self._names.name(thing), "is")
        return {"it": f"the {name}", "is": verb}

    def claims(self, prompt: Prompt, completion: Completion) -> Iterator[Claim]:
        return self.tongue.claims(prompt.opener, completion.text, completion.finished, completion.tokens)


def _question(words: str) -> str:
    return f"{words[:1].upper()}{words[1:]}?"
