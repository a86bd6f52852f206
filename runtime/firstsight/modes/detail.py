"""Guided detail: each sentence is opened with the next ranked thing, so the order holds by construction."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field, replace

from firstsight.meaning.catalogue import SOMETHING
from firstsight.meaning.events import Handover
from firstsight.meaning.scene import Support
from firstsight.meaning.statements import Claim, Detail, Guess, Impression, ModelStatement, Sighting
from firstsight.model import Completion, Prompt, prompts
from firstsight.modes.context import Context, Step
from firstsight.modes.sightings import sightings_in
from firstsight.vision import colour

Make = Callable[[Claim], ModelStatement]


@dataclass
class _Line:
    """One sentence of the detail. Each prompt is tried only if the answer to the one before may not be said."""

    prompts: Sequence[Prompt]
    make: Make
    tried: list[ModelStatement] = field(default_factory=list)
    said: bool = False


def details(context: Context, headline: Sequence[Sighting], placed: bool = False) -> Generator[Step, None, bool]:
    """A sentence for each thing, then one for the setting unless it is `placed`. Returns whether any may be said."""
    english, about = context.policy.hears_english, context.tools.prompts
    setting = [] if placed else [_Line([prompts.SETTING], Impression)]
    if english and all(each.id == SOMETHING for each in headline):
        return (yield from _together(context, [_Line([prompts.GUESS], Guess)])) or (
            yield from _together(context, setting)
        )
    things = filter(context.policy.elaborable, headline)
    # Of all that the model may tell of a thing, only its colour can be said in any language.
    asked = {each: [one for one in about.about(each) if english or one == about.colour(each)] for each in things}
    lines = [_Line(wanted, _detail_of(each, context)) for each, wanted in asked.items()] + setting
    # The first goes alone, to be ready sooner. The rest are decoded side by side while it is spoken.
    if said := (yield from _together(context, lines[:1])):
        yield Handover()  # so others' first sentences need not wait for them
    return (yield from _together(context, lines[1:])) or said


def _together(context: Context, lines: Sequence[_Line]) -> Generator[Step, None, bool]:
    policy, told = context.policy, 0
    while pending := [line for line in lines if _open(line)]:
        asked = [line.prompts[len(line.tried)] for line in pending]
        for line, prompt, completion in zip(pending, asked, context.view.complete(asked), strict=True):
            line.tried.append(_longest(context, prompt, completion, line.make))
        if unopposed := [line for line in pending if not policy.objection(line.tried[-1])]:
            margins = context.view.margins([_confirming(line.tried[-1], context) for line in unopposed])
            for line, margin in zip(unopposed, margins, strict=True):
                line.tried[-1] = replace(line.tried[-1], margin=margin)
                line.said = policy.speakable(line.tried[-1])
        while told < len(lines) and not _open(lines[told]):
            yield from lines[told].tried
            told += 1
    return any(line.said for line in lines)


def _open(line: _Line) -> bool:
    return not line.said and len(line.tried) < len(line.prompts)


def _confirming(statement: ModelStatement, context: Context) -> Prompt:
    of = statement.of if isinstance(statement, Detail) else None
    return context.tools.prompts.confirming(statement.claim, of)


def _longest(context: Context, prompt: Prompt, completion: Completion, make: Make) -> ModelStatement:
    """The longest part of the model's answer that the policy has nothing against, or else the whole of it."""
    statements = [_witnessed(context, make(claim)) for claim in context.tools.prompts.claims(prompt, completion)]
    return next((each for each in statements if not context.policy.objection(each)), statements[0])


def _witnessed(context: Context, statement: ModelStatement) -> ModelStatement:
    if context.policy.objection(statement):
        return statement
    return replace(statement, unwitnessed=unwitnessed(context, statement.claim))


def unwitnessed(context: Context, claim: Claim) -> frozenset[str]:
    """The detector has the last word on its own classes, and the recogniser on all else."""
    catalogue, view = context.policy.catalogue, context.view
    sure = [each for each in sightings_in(view.scene, catalogue) if each.support is Support.SURE]
    detected = {None, *(thing.label for sighting in sure for thing in sighting.boxed)}
    return frozenset(each for each in claim.ids if catalogue.class_of(each) not in detected or not view.bears_out(each))


def _detail_of(sighting: Sighting, context: Context) -> Make:
    def make(claim: Claim) -> Detail:
        shown = {colour.shows(context.view.frame(), thing.box, claim.colours) for thing in sighting.boxed}
        return Detail(claim, of=sighting, in_pixels=False if False in shown else True in shown or None)

    return make
