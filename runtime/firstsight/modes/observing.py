"""What more could be said. The model and the recogniser each propose, and every witness gives evidence on each fact."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from firstsight.bundle.thresholds import Features
from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.scene import Box, Support
from firstsight.meaning.statements import Aspect, Claim, Observation, Sighting
from firstsight.model import Completion, Prompt, prompts
from firstsight.modes.context import Context
from firstsight.modes.detail import unwitnessed
from firstsight.modes.sightings import sightings_in
from firstsight.vision import colour
from firstsight.vision.naming.evidence import log_odds
from firstsight.vision.naming.lexicon import Readings

WORN = ("clothing", "jewelry", "glasses", "goggles", "backpack")
_SCENERY = ("greenery", "nature", "building", "part_of_a_building", "street_furniture")
_IDLE = ("wall", "floor", "ceiling", "sky", "clothing", "picture", "photograph")  # these go without saying
_MOST_THINGS, _MOST_OF_A_KIND, _MOST_GARMENTS, _MOST_BOXES = 5, 3, 2, 4
_LEAST_SHARE = 0.004  # of the patches, for the recogniser to propose a thing
_FACE_SHARE = 0.08  # of the frame, that a person must fill for a face to be made out
_PIXEL_SHARES = (0.12, 0.25, 0.4, 0.55, 0.7)


def observed(context: Context, of: Sighting | None, aspect: Aspect) -> list[Observation]:
    """Each is worked out once for a picture."""
    key = ("observed", of and (of.id, of.things, of.sought), aspect)
    return context.view.once(key, "observe", lambda: list(_Observer(context, of, aspect).observations()))


def aspects_of(sighting: Sighting, catalogue: Catalogue) -> tuple[Aspect, ...]:
    """What is worth asking about a thing, the most telling first."""
    if catalogue.has(sighting.id, Trait.PERSON):
        return Aspect.WEARING, Aspect.DOING, Aspect.HOLDING, Aspect.WHERE, Aspect.HAIR
    if catalogue.has(sighting.id, Trait.ANIMAL):
        return Aspect.COLOUR, Aspect.DOING, Aspect.WHERE
    if catalogue.is_a(sighting.id, "furniture"):
        return Aspect.COLOUR, Aspect.MATERIAL, Aspect.BEARING
    if catalogue.is_a(sighting.id, *WORN):
        return (Aspect.COLOUR,)
    # A lamp's colour would tell its state, and nobody needs that of a meal or a screen.
    plain = catalogue.has(sighting.id, Trait.FOOD, Trait.SCREEN) or catalogue.is_a(sighting.id, "light_fitting")
    return (Aspect.WHERE,) if plain else (Aspect.COLOUR, Aspect.WHERE)


class _Observer:
    """Of one aspect of a thing, or of the scene."""

    def __init__(self, context: Context, of: Sighting | None, aspect: Aspect) -> None:
        self._context, self._view, self._of, self._aspect = context, context.view, of, aspect
        self._catalogue, self._prompts = context.policy.catalogue, context.tools.prompts
        self._tongue = self._prompts.tongue
        self._boxes = [each.box for each in of.boxed[:_MOST_BOXES]] if of else []

    def observations(self) -> Iterator[Observation]:
        if self._aspect in (Aspect.COLOUR, Aspect.HAIR):
            yield from self._confirmed(self._colours() if self._of else self._backdrop_colours())
        elif self._aspect in (Aspect.MATERIAL, Aspect.DOING, Aspect.WHERE):
            yield from self._confirmed(self._predicates())
        else:
            yield from (things := self._confirmed(self._things()))
            if self._aspect is Aspect.WEARING:
                yield from self._confirmed(self._coloured(things))

    # Proposals

    def _things(self) -> Iterator[Observation]:
        named: dict[str, list[tuple[str, float]]] = {}
        for _, answer in self._answers():
            for thing, words in self._tongue.nouns(answer.text).items():
                named.setdefault(thing, []).append((words, min((chance for _, chance in answer.tokens), default=0)))
        evidence = self._view.glance.evidence
        regions = evidence.within(self._boxes) if self._boxes else evidence.windows
        doubted, patches = self._doubted(), self._patches()
        for thing in filter(self._suits, dict.fromkeys([*doubted, *named, *self._recognised(patches)])):
            as_named = thing in named and thing not in doubted and self._aspect is not Aspect.WEARING
            words = named[thing][0][0] if as_named else self._tongue.noun(thing)
            boxed = [each for each in self._view.scene.boxed if self._catalogue.is_a(thing, each.id)]
            yield self._observation(
                Claim(words, words, ids=frozenset({thing})),
                {
                    "named": len(named.get(thing, ())),
                    "probability": max((chance for _, chance in named.get(thing, ())), default=0),
                    "share": log_odds(regions.share(thing).max()),
                    "fit": float(regions.fit(thing).max()),
                    "patches": log_odds(patches.share(thing).mean()),
                    "best patch": log_odds(patches.share(thing).max()),
                    "share of its kind": self._share_of_kind(thing, patches),
                    "frame share": log_odds(evidence.whole.share(thing)[0]),
                    "box": max((log_odds(each.confidence) for each in boxed), default=0),
                    "unboxed": not boxed and self._catalogue.class_of(thing) is not None,
                    "scenery": self._catalogue.is_a(thing, *_SCENERY),
                },
                of=doubted.get(thing),
            )

    def _predicates(self) -> Iterator[Observation]:
        assert self._of
        opener, claims = self._prompts.opener(self._of), []
        for _, answer in self._answers():
            replies = self._tongue.replies(opener, answer.text, answer.finished, answer.tokens)
            claims += [each for each in replies if self._allowed(each) and self._prompts.tells(self._aspect, each)][:2]
        unasked = []
        if self._aspect is Aspect.DOING and self._is_person and self._of.share >= _FACE_SHARE:
            unasked = list(self._tongue.replies(opener, prompts.SMILING, True, ((0, 1.0),)))
        for claim in {each.words: each for each in claims + unasked}.values():
            gist = self._tongue.gist(claim.words)
            yield self._observation(
                claim,
                {
                    "unasked": claim in unasked,
                    "named": sum(gist <= self._tongue.gist(each.words) for each in claims),
                    "probability": claim.least_probability,
                    "words": len(gist),
                    **self._likeness(self._of.id, f"{self._tongue.noun(self._of.id)} {claim.words}"),
                },
            )

    def _colours(self) -> Iterator[Observation]:
        assert self._of
        for _, answer in self._answers():
            yield from self._colour(answer, prompts.HAIR if self._aspect is Aspect.HAIR else self._of.id, self._boxes)

    def _coloured(self, worn: Sequence[Observation]) -> Iterator[Observation]:
        """The likeliest garments, and whatever is worn on top, each with its colour."""
        assert self._of
        likeliest = sorted(worn, key=lambda each: -(each.margin or 0) - each.evidence["patches"])
        garments = [thing for each in likeliest if (each.margin or 0) > 0 for thing in each.claim.ids]
        garments = [each for each in garments if self._catalogue.is_a(each, "clothing")]
        garments = [*garments[:_MOST_GARMENTS], prompts.TOP]
        answers = self._view.complete([self._prompts.colour_worn(each) for each in garments])
        for garment, answer in zip(garments, answers, strict=True):
            plain = next((each for each in worn if garment in each.claim.ids), None)
            for seen in self._colour(answer, garment, self._boxes):
                words = self._tongue.noun(garment, seen.claim.words)
                claim = replace(seen.claim, words=words, ids=plain.claim.ids if plain else frozenset())
                doubts = {"garment": 1, "garment's margin": plain.margin or 0} if plain else {}
                shares = {"garment's share": plain.evidence["patches"]} if plain else {}
                yield replace(seen, claim=claim, evidence={**seen.evidence, **doubts, **shares})

    def _backdrop_colours(self) -> Iterator[Observation]:
        """Of the sky or the wall, whichever the recogniser would rather see at the top of the picture."""
        scene, evidence = self._view.scene, self._view.glance.evidence
        tops = [Box(scene.width * third / 3, 0, scene.width / 3, scene.height / 4) for third in range(3)]
        regions = evidence.within(tops)
        backdrop = max(prompts.BACKDROPS, key=lambda each: regions.share(each).max())
        [answer] = self._view.complete([self._prompts.colour_of(backdrop)])
        shown = {"backdrop": 1, "backdrop's share": log_odds(regions.share(backdrop).max())}
        for seen in self._colour(answer, backdrop, tops):
            yield replace(seen, claim=replace(seen.claim, about=backdrop), evidence={**seen.evidence, **shown})

    def _colour(self, answer: Completion, thing: str, boxes: Sequence[Box]) -> Iterator[Observation]:
        frame = self._view.frame()
        replies = self._tongue.replies(prompts.ANY_OPENER, answer.text, answer.finished, answer.tokens)
        for claim in [each for each in replies if each.colours][:1]:
            regions = [self._part_of(box) for box in boxes] or [colour.middle(frame)]
            together = min if self._of and self._aspect is Aspect.COLOUR else max  # it is said of them all, or of one
            shares = (sum(bool(colour.shows(frame, box, claim.colours, s)) for s in _PIXEL_SHARES) for box in regions)
            main = (self._tongue.gist(" ".join(colour.named(frame, box).names[:1])) for box in regions)
            yield self._observation(
                replace(claim, ids=frozenset()),
                {
                    "probability": claim.least_probability,
                    "pixels": together(shares),
                    "main colour": together(bool(each & self._tongue.gist(claim.words)) for each in main),
                    **self._likeness(thing, self._tongue.noun(thing, claim.words)),
                },
            )

    def _answers(self) -> Iterator[tuple[Prompt, Completion]]:
        asked = self._prompts.wondering(self._aspect, self._of)
        return zip(asked, self._view.complete(asked), strict=True)

    def _recognised(self, patches: Readings) -> list[str]:
        """What most of the patches look like. Scenery is ranked apart, since a thing in front of it tints them all."""
        shares, looks = patches.shares.mean(axis=0), patches.lexicon.looks
        ranked = dict.fromkeys(looks[index].id for index in np.argsort(-shares) if shares[index] >= _LEAST_SHARE)
        things = [each for each in ranked if self._suits(each) and not self._catalogue.has(each, Trait.PLACE)]
        if self._aspect is Aspect.PRESENT:
            scenery = [each for each in things if self._catalogue.is_a(each, *_SCENERY)]
            return things[:_MOST_THINGS] + scenery[:_MOST_OF_A_KIND]
        return things[:_MOST_OF_A_KIND] if self._aspect is Aspect.WEARING else []

    def _patches(self) -> Readings:
        """Those that its boxes touch."""
        cells, scene = self._view.glance.evidence.cells, self._view.scene
        side = math.isqrt(len(cells.shares))
        wide, high = scene.width / side, scene.height / side
        squares = (Box(x * wide, y * high, wide, high) for y in range(side) for x in range(side))
        inside = [any(map(each.shared_area, self._boxes)) for each in squares]
        return replace(cells, shares=cells.shares[inside]) if any(inside) else cells

    def _doubted(self) -> dict[str, Sighting]:
        """What the detector has a box for, and is not sure of."""
        seen = sightings_in(self._view.scene, self._catalogue) if self._aspect is Aspect.PRESENT else []
        doubted = [each for each in seen if each.boxed and each.support < Support.SURE and not each.shown_in]
        return {each.id: replace(each, things=each.things[:1]) for each in doubted[:_MOST_BOXES]}

    def _suits(self, thing: str) -> bool:
        catalogue = self._catalogue
        if thing not in catalogue or catalogue[thing].vague or thing in _IDLE or catalogue.is_a(thing, "body_part"):
            return False
        if self._of:
            fixed = catalogue.has(thing, Trait.PLACE) or catalogue.is_a(thing, self._of.id, *_SCENERY)
        else:
            sure = (each.id for each in self._view.scene.things if each.support is Support.SURE)
            fixed = any(catalogue.is_a(each, thing) or catalogue.is_a(thing, each) for each in sure)
        worn = catalogue.is_a(thing, *WORN)
        return not fixed and worn == (self._aspect is Aspect.WEARING) and self._context.policy.observable(thing)

    # Evidence

    def _confirmed(self, proposed: Iterator[Observation]) -> list[Observation]:
        observations = [each for each in proposed if not self._context.policy.objection(each)]
        margins = self._view.margins([self._prompts.checking(each) for each in observations]) if observations else []
        return [
            replace(each, margin=margin, evidence={**each.evidence, "margin": margin})
            for each, margin in zip(observations, margins, strict=True)
        ]

    def _observation(self, claim: Claim, evidence: Features, of: Sighting | None = None) -> Observation:
        if self._of:
            evidence |= {"size": math.log(self._of.share or 1), "several": len(self._of.things) > 1}
        return Observation(claim, aspect=self._aspect, of=of or self._of, evidence={self._aspect.value: 1, **evidence})

    def _allowed(self, claim: Claim) -> bool:
        offered = Observation(claim, aspect=self._aspect, of=self._of)
        return not (self._context.policy.objection(offered) or unwitnessed(self._context, claim))

    def _likeness(self, thing: str, words: str) -> Features:
        """How much better the words fit than the thing's bare name: in the frame, and where that name fits best."""
        sight, glance = self._context.tools.sight, self._view.glance
        (_, bare), (_, fits) = sight.likeness(glance, self._tongue.noun(thing)), sight.likeness(glance, words)
        return {"gain": float(fits[0] - bare[0]), "gain nearby": float((fits - bare)[bare.argmax()])}

    def _share_of_kind(self, thing: str, patches: Readings) -> float:
        """Where it shows most. A pizza looks a little like a pie, but far more like another food."""
        share, kind = patches.share(thing), patches.share(self._catalogue.family(thing))
        return log_odds(float(share @ share) / max(float(share @ kind), 1e-12))

    def _part_of(self, box: Box) -> Box:
        if self._aspect is Aspect.HAIR:
            return Box(box.x + box.w / 4, box.y, box.w / 2, box.h / 7)
        return box

    @property
    def _is_person(self) -> bool:
        return self._of is not None and self._catalogue.has(self._of.id, Trait.PERSON)
