"""Proposals where the asker has given the words: one of several choices, or a yes or a no."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from firstsight.bundle.thresholds import Features
from firstsight.meaning.answers import Answer, Kind
from firstsight.meaning.queries import Query, Target
from firstsight.meaning.scene import Support
from firstsight.modes.answering import colours, evidence
from firstsight.modes.answering.lettering import Lettering, lettering_of
from firstsight.modes.context import Context

_MOST_CHOICES, _MOST_MARGIN = 4, 8.0


def choices(context: Context, query: Query) -> list[Answer]:
    asking, lettering = context.tools.asking, lettering_of(context)
    offered = [asking.bare(each) for each in query.choices]
    offered = [next((t.words for t in query.targets if t.words.endswith(f" {each}")), each) for each in offered]
    if len(offered) > _MOST_CHOICES or not asking.can_see(query.question):
        return []
    [scores] = context.view.scores([asking.prompt(query.question)], list(map(asking.as_reply, offered)))
    own = [set(asking.telling(each)) for each in offered]
    # "Pudding" tells nothing of "chocolate pudding or vanilla pudding".
    prints = [_in_print(context, lettering, sorted(each - set.intersection(*own) or each)) for each in own]
    things = [asking.names.main_thing(each)[0] for each in offered]
    looks = [evidence.of_the_looks(context, *each) for each in zip(offered, things, strict=True)]
    pixels = [colours.share_of(context, query, asking.colours(each)) for each in offered]
    fits, packed = np.array([each["fit"] for each in looks]), evidence.labelled(context)

    def lead(values: Sequence[float] | np.ndarray, index: int) -> float:
        return float(np.clip(values[index] - np.delete(values, index).max(), -_MOST_MARGIN, _MOST_MARGIN))

    def features(index: int) -> Features:
        return {
            **evidence.of_the_picture(context, any(prints)),
            **looks[index],
            "the model's lead": lead(scores, index),
            "the model's chance": evidence.bounded(scores[index]),
            "the looks' lead": lead(fits, index),
            "the pixels' lead": lead(pixels, index),
            "printed": prints[index],
            "another is printed": -max(np.delete(prints, index)),
            "unprinted": -packed * (not any(prints)),
            "first": float(index == 0),
        }

    answers = [
        Answer(kind=Kind.CHOICE, by="template", words=words, id=thing, claim=asking.claim(words), evidence=features(n))
        for n, (words, thing) in enumerate(zip(offered, things, strict=True))
    ]
    # With no judge the first is taken: what is printed, or else the model's.
    return sorted(answers, key=lambda each: (-each.evidence["printed"], -each.evidence["the model's lead"]))


def yes_or_no(context: Context, query: Query) -> list[Answer]:
    """Every witness can speak to what a thing is, and only the model to any other state."""
    asking = context.tools.asking
    if query.pointing and len(query.targets) == 1 and (query.fact or not query.targets[0].ids):
        return _is_it(context, query, query.targets[0])
    words = asking.named_in(query)
    if words and evidence.in_the_hand(context) and _in_print(context, lettering_of(context), asking.telling(words)):
        return _is_it(context, query, Target(words))
    return _whether(context, query)


def _is_it(context: Context, query: Query, target: Target) -> list[Answer]:
    asking, lettering = context.tools.asking, lettering_of(context)
    [margin] = context.view.margins(asking.yes_or_no(query.question)[:1] or [asking.prompt(query.question)])
    words = " ".join([*target.qualifiers, target.words])
    printed = _in_print(context, lettering, asking.telling(words))
    signed = evidence.of_the_looks(context, words, next(iter(target.ids), None)) | {
        "margin": float(np.clip(margin, -_MOST_MARGIN, _MOST_MARGIN)),
        "printed": printed,
        "named otherwise": -max((line.naming for line in lettering.name()), default=0.0) * (not printed),
    }
    either = evidence.of_the_picture(context, bool(printed)) | {
        "unprinted": -evidence.labelled(context) * (not printed),
        "the label does not say": -(1 + signed["named otherwise"]) * bool(lettering.lines and not printed),
    }
    return _both_ways(Kind.IS_IT, signed, either)


def _whether(context: Context, query: Query) -> list[Answer]:
    if not (prompts := context.tools.asking.yes_or_no(query.question)):
        return []
    margin, *opposite = np.clip(context.view.margins(prompts), -_MOST_MARGIN, _MOST_MARGIN).tolist()
    doubts = context.policy.trust.doubts
    if (opposite and margin * opposite[0] > 0) or (doubts and abs(margin) < doubts.answer_margin):
        return []
    there = min(
        (evidence.of_the_looks(context, "", each.ids[0])["seen"] for each in query.targets if each.ids), default=1
    )
    answers = _both_ways(
        Kind.WHETHER, {"margin": margin}, evidence.of_the_picture(context) | {"its subject is seen": there}
    )
    return [replace(each, support=Support.LIKELY) for each in answers]  # no second witness can speak to it


def _both_ways(kind: Kind, for_yes: Features, for_either: Features) -> list[Answer]:
    """What speaks for a yes speaks as much against a no. First comes the label's answer, or else the model's."""
    by_label = for_yes.get("printed") or round(for_yes.get("named otherwise", 0))
    signs = sorted((1.0, -1.0), key=lambda sign: -sign * (by_label or for_yes["margin"]))
    return [
        Answer(
            kind=kind,
            by="ocr" if by_label else "model",
            yes=sign > 0,
            evidence=for_either
            | {"yes": float(sign > 0), "no": float(sign < 0)}
            | {name: sign * value for name, value in for_yes.items()},
        )
        for sign in signs
    ]


def _in_print(context: Context, lettering: Lettering, words: Sequence[str]) -> float:
    """By their size. "Sugar" is not printed on what is sugar free, nor "beans" on "beads"."""
    found, negates = lettering.found(words, exactly=True), context.tools.printed.misreadings.negates
    if found.share < 1 and context.rendering:  # a label of one word may not show its language
        found = lettering.found(context.rendering.as_said(" ".join(words)).split(), exactly=True)
    passage = lettering.passage(found.lines, found.words)
    if found.share < 1 or not passage or negates(passage.text) != negates(" ".join(words)):
        return 0.0
    return math.sqrt(min(line.size for line in found.lines))
