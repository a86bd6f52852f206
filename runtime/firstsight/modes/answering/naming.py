"""Proposals for what a thing is, for its brand or flavour, and for any other open question."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from firstsight.bundle.thresholds import Features
from firstsight.meaning.answers import Answer, Kind
from firstsight.meaning.catalogue import SOMETHING, Trait
from firstsight.meaning.page import Passage
from firstsight.meaning.queries import Query
from firstsight.model.asking import Reply, Wanted
from firstsight.modes.answering import evidence
from firstsight.modes.answering.lettering import Lettering, Line, alike, lettering_of
from firstsight.modes.context import Context
from firstsight.vision.naming.evidence import log_odds
from firstsight.vision.naming.subject import candidates

_ROLES = {Wanted.THING: ("kind", "variety"), Wanted.VARIETY: ("variety",), Wanted.BRAND: ("brand",)}
_NAMES = 2  # that the recogniser proposes: its likeliest, and the next broader


def proposals(context: Context, query: Query) -> list[Answer]:
    asking, lettering = context.tools.asking, lettering_of(context)
    wanted, asked = asking.wanted(query), asking.telling(query.question)
    # Told the print, the model picks from it better. But asked what a thing is, it then describes the paper.
    told = [line.row.text for line in lettering.lines if wanted is not Wanted.THING]
    [completion] = context.view.complete([asking.prompt(query.question, told)])
    reply = asking.reply(completion)
    answers = [*_by_looks(context, wanted, reply, lettering), *_by_print(context, wanted, reply, lettering, asked)]
    common = evidence.of_the_picture(context) | {each.name.lower(): float(each is wanted) for each in Wanted}
    mentioned = [each.id for each in asking.names.mentions(query.question)]

    def telling(answer: Answer) -> bool:
        """ "Soup" is no answer to "what kind of soup?"."""
        words = asking.telling(answer.words)
        if answer.id and not answer.passage and (not words or asking.names.named(answer.words)):
            return not any(context.policy.catalogue.is_a(each, answer.id) for each in mentioned)
        return not all(any(alike(word, each) for each in asked) for word in words)

    def fitting(answer: Answer) -> Features:
        catalogue = context.policy.catalogue
        within = answer.id is not None and any(each in catalogue.implied(answer.id) for each in mentioned)
        return {"of the kind asked": float(within), "of another kind": float(bool(mentioned) and not within)}

    return [replace(each, evidence=each.evidence | common | fitting(each)) for each in filter(telling, answers)]


def _by_looks(context: Context, wanted: Wanted, reply: Reply | None, lettering: Lettering) -> Iterator[Answer]:
    catalogue, view = context.policy.catalogue, context.view
    packed = evidence.labelled(context)

    def features(words: str, thing: str | None, its_own: bool) -> Features:
        agreed = its_own or bool(reply and reply.id and thing and thing in catalogue.implied(reply.id))
        probability = evidence.bounded(math.log(reply.least_probability + 1e-9)) if reply else 0.0
        return evidence.of_the_looks(context, words, thing) | {
            "the model's": float(its_own),
            "the model agrees": float(agreed),
            "the model's chance": probability * agreed,
            "its chance of another": math.exp(probability) * (not agreed),
            "broad": float(bool(thing and catalogue[thing].broad)),
            "labelled": packed,
            "has print": float(bool(lettering.label.passage)),
            "variety of a package": packed * (wanted is Wanted.VARIETY),
            "words": min(len(words.split()), 4) or 1,
        }

    if reply and wanted is not Wanted.BRAND:
        # Words that name nothing known could be a person's name, or a product's, which only print may give.
        named = packed > 0.5 or any(catalogue.has(each.id, Trait.PERSON) for each in view.scene.things)
        if reply.id or wanted is Wanted.OTHER or not named:
            yield Answer(
                kind=Kind.OPEN if wanted is Wanted.OTHER else Kind.NAME,
                by="model",
                words=reply.words,
                id=reply.id,
                claim=reply.claim,
                about=evidence.things_of(context, reply.id),
                evidence=features(reply.words, reply.id, its_own=True),
            )
    if wanted in (Wanted.THING, Wanted.VARIETY):
        first = [each.id for each in context.headline()[:1] if each.id != SOMETHING]
        for thing in dict.fromkeys([*first, *list(candidates(view.glance.evidence, view.scene.boxed))[:_NAMES]]):
            about = evidence.things_of(context, thing)
            yield Answer(kind=Kind.NAME, by="template", id=thing, about=about, evidence=features("", thing, False))


def _by_print(
    context: Context, wanted: Wanted, reply: Reply | None, lettering: Lettering, asked: Sequence[str]
) -> Iterator[Answer]:
    """The rows that the model's reply is in, and the row that best has the role that was asked for."""
    asking, name = context.tools.asking, lettering.name()
    found = lettering.found([word for word in asking.telling(reply.words if reply else "") if word not in asked])
    roles = _ROLES.get(wanted, ())

    def role(line: Line) -> float:
        return sum(line.roles.get(each, 0) for each in roles)

    news = [line for line in name if not set(asking.telling(line.row.text)) <= set(asked)]
    best = (max(news, key=lambda line: role(line) * math.sqrt(line.size)),) if news and roles else ()
    for lines in filter(None, dict.fromkeys([tuple(map(id, found.lines)), tuple(map(id, best))])):
        chosen = [line for line in lettering.lines if id(line) in lines]
        if not (passage := lettering.passage(chosen, found.words)):
            continue
        things = [each.id for each in asking.names.mentions(passage.text)]
        rivals = [role(line) for line in news if line not in chosen]
        yield replace(
            printed(context, passage),
            evidence={
                "the model agrees": found.share * all(line in chosen for line in found.lines),
                "role": log_odds(min(max(0.02, *map(role, chosen)), 0.98)) * bool(roles),
                "rival's role": max(rivals, default=0.0),
                "filler": max(line.roles.get("filler", 0) for line in chosen),
                "size": math.log(max(min(line.size for line in chosen), 0.1)),
                "sure": float(all(word.sure for line in chosen for word in line.row.words)),
                "rows": min(len(name), 4),
                "labelled": evidence.labelled(context),
                "looks it": max(
                    (float(context.view.glance.evidence.whole.share(each)[0]) for each in things), default=0
                ),
            },
        )


def printed(context: Context, passage: Passage) -> Answer:
    words = " ".join(
        word.text.capitalize() if word.text.isupper() and len(word.text) > 3 else word.text for word in passage.words
    )
    claim = context.tools.asking.claim(words.lower())
    return Answer(kind=Kind.PRINTED, by="ocr", words=words.rstrip(".,:;!?"), passage=passage, claim=claim)
