"""What more could be said. The model and the recogniser each propose, and every witness gives evidence on each fact."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from firstsight.bundle.thresholds import Features
from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Aspect, Claim, Observation, Sighting
from firstsight.model import Completion, prompts
from firstsight.modes.context import Context
from firstsight.modes.detail import unwitnessed
from firstsight.modes.sightings import sightings_in
from firstsight.modes.told import akin
from firstsight.vision import colour
from firstsight.vision.choice import choice
from firstsight.vision.naming.evidence import log_odds
from firstsight.vision.patches import Patches

WORN = ("clothing", "jewelry", "glasses", "goggles", "backpack")
_SCENERY = ("greenery", "nature", "building", "part_of_a_building", "street_furniture")
_IDLE = ("wall", "floor", "ceiling", "sky", "clothing", "picture", "photograph")  # these go without saying
_MOST_THINGS, _MOST_WORN, _MOST_GARMENTS, _MOST_BOXES = 5, 3, 2, 4
_MOST_CHOSEN, _LIGHT_SHARE, _THING_SHARE = 3, 0.5, 0.06  # of a closed set
_FACE_SHARE = 0.08  # of the frame, that a person must fill for a face to be made out


def observed(context: Context, of: Sighting | None, aspect: Aspect) -> list[Observation]:
    """Of a thing, or of the scene. Each is worked out once for a picture."""
    key = ("observed", of and (of.id, of.things, bool(of.sought)), aspect)
    return context.view.once(key, "observe", _Observer(context, of, aspect).observations)


def aspects_of(sighting: Sighting, catalogue: Catalogue) -> tuple[Aspect, ...]:
    """What is worth asking about a thing, the most telling first."""
    if catalogue.has(sighting.id, Trait.PERSON):
        face = [Aspect.FACE] * (sighting.share >= _FACE_SHARE)
        return Aspect.WEARING, Aspect.DOING, *face, Aspect.HOLDING, Aspect.WHERE, Aspect.HAIR
    if catalogue.has(sighting.id, Trait.ANIMAL):
        return Aspect.COLOUR, Aspect.DOING, Aspect.WHERE
    if catalogue.is_a(sighting.id, "furniture"):
        return Aspect.COLOUR, Aspect.MATERIAL, Aspect.BEARING
    if catalogue.is_a(sighting.id, *WORN):
        return (Aspect.COLOUR,)
    plain = catalogue.has(sighting.id, Trait.FOOD, Trait.SCREEN)  # their colours are of what is on them
    return (Aspect.WHERE,) if plain else (Aspect.COLOUR, Aspect.WHERE)


class _Observer:
    def __init__(self, context: Context, of: Sighting | None, aspect: Aspect) -> None:
        self._context, self._view, self._of, self._aspect = context, context.view, of, aspect
        self._catalogue, self._prompts = context.policy.catalogue, context.tools.prompts
        self._tongue = self._prompts.tongue
        self._boxes = [each.box for each in of.boxed[:_MOST_BOXES]] if of else []

    def observations(self) -> list[Observation]:
        if self._aspect is Aspect.PRESENT:
            return self._checked(chain(self._things(), self._conditions()))
        if self._aspect is Aspect.LIGHT:
            return self._checked(self._conditions())
        if self._aspect in (Aspect.COLOUR, Aspect.HAIR):
            return self._checked(self._colours(self._of) if self._of else self._backdrop_colours())
        if self._of and self._aspect in (Aspect.MATERIAL, Aspect.DOING, Aspect.FACE, Aspect.WHERE):
            return self._checked(self._predicates(self._of))
        things = self._checked(self._things())
        return things + self._checked(self._coloured(things)) if self._aspect is Aspect.WEARING else things

    # Things: what is worn, held, on it, or anywhere

    def _things(self) -> Iterator[Observation]:
        named, patches, doubted = defaultdict(list), self._patches(), self._doubted()
        for answer in self._answers():
            for thing, words in self._tongue.nouns(answer.text).items():
                named[thing].append((words, min((chance for _, chance in answer.tokens), default=0)))
        for thing in filter(self._suits, dict.fromkeys([*doubted, *named, *self._recognised(patches)])):
            as_named = named[thing] and thing not in doubted and self._aspect is not Aspect.WEARING
            words = named[thing][0][0] if as_named else self._tongue.noun(thing)
            boxed = [each for each in self._view.scene.boxed if self._catalogue.is_a(thing, each.id)]
            evidence = {
                "named": len(named[thing]),
                "probability": max((chance for _, chance in named[thing]), default=0),
                "box": max((log_odds(each.confidence) for each in boxed), default=0),
                "unboxed": not boxed and self._catalogue.class_of(thing) is not None,
            }
            seen = self._observation(Claim(words, words, ids=frozenset({thing})), evidence | patches.presence(thing))
            yield replace(seen, of=doubted[thing]) if thing in doubted and doubted[thing].support else seen

    def _recognised(self, patches: Patches) -> list[str]:
        """Scenery is ranked apart, since a thing in front of it tints every patch."""
        things = [
            each for each in filter(self._suits, patches.likeliest()) if not self._catalogue.has(each, Trait.PLACE)
        ]
        if self._aspect is Aspect.PRESENT:
            scenery = [each for each in things if self._catalogue.is_a(each, *_SCENERY)]
            return things[:_MOST_THINGS] + scenery[:_MOST_THINGS]
        return things[:_MOST_WORN] if self._aspect is Aspect.WEARING else []

    def _doubted(self) -> dict[str, Sighting]:
        """What the detector has a box for, and is not sure of."""
        seen = sightings_in(self._view.scene, self._catalogue) if self._aspect is Aspect.PRESENT else []
        doubted = [each for each in seen if each.boxed and each.hedged and not each.shown_in]
        return {each.id: replace(each, things=each.things[:1]) for each in doubted[:_MOST_BOXES]}

    def _suits(self, thing: str) -> bool:
        catalogue = self._catalogue
        if thing not in catalogue or catalogue[thing].vague or thing in _IDLE or catalogue.is_a(thing, "body_part"):
            return False
        if self._of:
            needless = catalogue.has(thing, Trait.PLACE) or catalogue.is_a(thing, self._of.id, *_SCENERY)
        else:
            sure = (each.id for each in self._view.scene.things if each.support is Support.SURE)
            needless = akin([thing], sure, catalogue)
        worn = catalogue.is_a(thing, *WORN)
        return not needless and worn == (self._aspect is Aspect.WEARING) and self._context.policy.observable(thing)

    # What it is doing, where it is, and what it is made of

    def _predicates(self, of: Sighting) -> Iterator[Observation]:
        claims: list[Claim] = []
        for answer in [prompts.SMILING] if self._aspect is Aspect.FACE else self._answers():
            replies = (each for each in self._prompts.replies(answer, of) if self._prompts.tells(self._aspect, each))
            claims += list(filter(self._allowed, replies))[:2]
        sight, glance, name = self._context.tools.sight, self._view.glance, self._tongue.noun(of.id)
        for claim in {each.words: each for each in claims}.values():
            # How much better the words fit than the bare name: in the frame, and where that name fits best.
            (_, bare), (_, fits) = sight.likeness(glance, name), sight.likeness(glance, f"{name} {claim.words}")
            evidence = {
                "named": sum(self._tongue.gist(claim.words) <= self._tongue.gist(each.words) for each in claims),
                "probability": claim.least_probability,
                "gain": float(fits[0] - bare[0]),
                "gain nearby": float((fits - bare)[bare.argmax()]),
            }
            yield self._observation(claim, evidence)

    def _allowed(self, claim: Claim) -> bool:
        offered = Observation(claim, aspect=self._aspect, of=self._of)
        return not (self._context.policy.objection(offered) or unwitnessed(self._context, claim))

    # How the whole scene is

    def _conditions(self) -> Iterator[Observation]:
        """A scene has one light, and several things in it."""
        evidence, tower = self._view.glance.evidence, self._context.tools.sight.text_tower
        lit = self._aspect is Aspect.LIGHT
        for rank, alternatives in enumerate(prompts.CONDITIONS[self._aspect]):
            shares = choice(evidence, [each.look for each in alternatives], tower)
            for index in np.argsort(-shares)[:_MOST_CHOSEN]:
                chosen, share = alternatives[index], float(shares[index])
                if not chosen.words or share <= (_LIGHT_SHARE if lit else _THING_SHARE):
                    continue
                claim = Claim(chosen.question, chosen.words, ids=frozenset(filter(None, [chosen.thing])))
                chance = {"choice": log_odds(min(share, 0.995)), "probability": share, "rank": rank}
                own = self._patches().presence(chosen.thing) if chosen.thing and not lit else {chosen.words: 1}
                yield self._observation(replace(claim, about=chosen.about), chance | own)

    # Colours

    def _colours(self, of: Sighting) -> Iterator[Observation]:
        for seen in (each for answer in self._answers() for each in self._colour(answer, of.id)):
            shares = [colour.share(self._view.frame(), box, seen.claim.colours) for box in self._boxes]
            of_all = len(shares) > 1 and self._aspect is Aspect.COLOUR
            yield _with(seen, {"others' pixels": max(shares) - min(shares) if of_all else 0})

    def _coloured(self, worn: Sequence[Observation]) -> Iterator[Observation]:
        """The likeliest garments, and whatever is worn on top."""
        likeliest = sorted(worn, key=lambda each: -each.evidence["margin"] - each.evidence["patches"])
        garments = {thing: each for each in likeliest if each.evidence["margin"] > 0 for thing in each.claim.ids}
        asked = [*[each for each in garments if self._catalogue.is_a(each, "clothing")][:_MOST_GARMENTS], prompts.TOP]
        for garment, answer in zip(
            asked, self._view.complete(list(map(self._prompts.colour_worn, asked))), strict=True
        ):
            plain = garments.get(garment)
            for seen in self._colour(answer, garment if plain else "clothing"):
                words, ids = self._tongue.noun(garment, seen.claim.words), plain.claim.ids if plain else frozenset()
                own = {f"garment's {each}": plain.evidence[each] for each in ("margin", "patches") if plain}
                yield _with(
                    replace(seen, claim=replace(seen.claim, words=words, ids=ids)), own | {"garment": bool(own)}
                )

    def _backdrop_colours(self) -> Iterator[Observation]:
        [[indoors, outdoors]] = self._view.scores([prompts.WHEREABOUTS], list(prompts.BACKDROPS))
        backdrop = list(prompts.BACKDROPS.values())[outdoors > indoors]
        [answer] = self._view.complete([self._prompts.colour_of(backdrop)])
        for seen in self._colour(answer, backdrop):
            evidence = {"backdrop": 1, "backdrop's patch": self._patches().presence(backdrop)["best patch"]}
            yield _with(replace(seen, claim=replace(seen.claim, about=backdrop)), evidence)

    def _colour(self, answer: Completion, thing: str) -> Iterator[Observation]:
        for claim in [each for each in self._prompts.replies(answer) if each.colours][:1]:
            evidence = {"probability": claim.least_probability, "odds": log_odds(min(claim.least_probability, 0.995))}
            evidence |= self._patches().colouring(thing, claim.colours, self._context.tools.sight.text_tower)
            yield self._observation(replace(claim, ids=frozenset()), evidence)

    # For all of them

    def _answers(self) -> list[Completion]:
        return self._view.complete(self._prompts.wondering(self._aspect, self._of))

    def _patches(self) -> Patches:
        return Patches(self._view.glance.evidence, self._boxes)

    def _observation(self, claim: Claim, evidence: Features) -> Observation:
        size = {"size": math.log(self._of.share or 1), "several": len(self._of.things) > 1} if self._of else {}
        return Observation(claim, aspect=self._aspect, of=self._of, evidence={self._aspect.value: 1} | size | evidence)

    def _checked(self, proposed: Iterator[Observation]) -> list[Observation]:
        """Each is put back to the model, as a yes or no."""
        allowed = [each for each in proposed if not self._context.policy.objection(each)]
        margins = self._view.margins(list(map(self._prompts.checking, allowed))) if allowed else []
        return [_with(replace(each, margin=m), {"margin": m}) for each, m in zip(allowed, margins, strict=True)]


def _with(observation: Observation, evidence: Features) -> Observation:
    return replace(observation, evidence={**observation.evidence, **evidence})
