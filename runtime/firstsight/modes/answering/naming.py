"""Proposals for what a thing is, for its brand or flavour, and for any other open question."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from firstsight.bundle.thresholds import Features
from firstsight.meaning.answers import Answer, Kind
from firstsight.meaning.catalogue import SOMETHING
from firstsight.meaning.queries import Query
from firstsight.model.asking import Reply, Wanted
from firstsight.modes.answering import evidence
from firstsight.modes.answering.lettering import Lettering, Line, alike, lettering_of
from firstsight.modes.context import Context
from firstsight.vision.naming.evidence import log_odds
from firstsight.vision.naming.subject import candidates

_ROLES = {Wanted.THING: ("kind", "variety"), Wanted.VARIETY: ("kind", "variety"), Wanted.BRAND: ("brand",)}
_NAMES = 3  # that the recogniser proposes: its likeliest, and the next broader ones
_SCORED_WORDS = 3
_NAME_NATS = -1.0  # a capital at least this likely, beside a small letter, marks a name


def proposals(context: Context, query: Query) -> list[Answer]:
    asking, catalogue, lettering = context.tools.asking, context.policy.catalogue, lettering_of(context)
    wanted, asked = asking.wanted(query), asking.telling(query.question)
    # Told the print, the model picks from it better. But asked what a thing is, it then describes the paper.
    told, tongue = (
        [each.row.text for each in lettering.lines if wanted is not Wanted.THING],
        context.policy.trust.tongue,
    )
    prompt = asking.prompt(query.question, told, tongue)
    reply = asking.reply(context.view.complete([prompt])[0], tongue)
    mentioned = [each.id for each in asking.names.mentions(query.question)]

    def telling(answer: Answer) -> bool:
        """ "Soup" is no answer to "what kind of soup?"."""
        if answer.id and (not answer.words or asking.names.named(answer.words)):
            return not any(catalogue.is_a(each, answer.id) for each in mentioned)
        return not all(any(alike(word, each) for each in asked) for word in asking.telling(answer.words))

    def fitting(answer: Answer, score: float) -> Features:
        within = answer.id is not None and any(each in catalogue.implied(answer.id) for each in mentioned)
        return {each.name.lower(): float(each is wanted) for each in Wanted} | {
            "the model's chance": evidence.bounded(score),
            "of the kind asked": float(within),
            "of another kind": -float(bool(mentioned and answer.id) and not within),
        }

    by_print = _by_print(context, wanted, reply, lettering, asked)
    answers = list(filter(telling, [*_by_looks(context, wanted, reply, lettering, mentioned), *by_print]))
    texts = [
        (each.own_words or each.words or asking.names.name(each.id or "")).split()[:_SCORED_WORDS] for each in answers
    ]
    scores = context.view.scores([prompt], [asking.as_reply(" ".join(each)) for each in texts])[0] if texts else []
    common = evidence.of_the_picture(context)
    scored = zip(answers, scores, strict=True)
    answers = [replace(each, evidence=each.evidence | common | fitting(each, score)) for each, score in scored]
    # With no judge the first is taken, so what two witnesses agree on leads.
    answers.sort(key=lambda each: not (each.passage and each.evidence["the model agrees"]))
    return [each for each in answers if not _is_a_name(context, each)]


def _is_a_name(context: Context, answer: Answer) -> bool:
    """Only print may name a person or a product. Any reply begins with a capital, so the model is asked again."""
    if answer.by != "model" or not answer.claim or answer.claim.ids or not context.policy.trust_in(answer):
        return False
    prompt, texts = context.tools.asking.spellings(answer.words)
    [[capital, small]] = context.view.scores([prompt], texts)
    return capital - small > _NAME_NATS


def _by_looks(
    context: Context, wanted: Wanted, reply: Reply | None, lettering: Lettering, kinds: list[str]
) -> Iterator[Answer]:
    """`kinds` are those that the question names."""
    catalogue, asking = context.policy.catalogue, context.tools.asking
    packed = evidence.labelled(context)

    def features(words: str, thing: str | None, its_own: bool) -> Features:
        agreed = its_own or bool(reply and reply.id and thing and thing in catalogue.implied(reply.id))
        looks = evidence.of_the_looks(context, words, thing)
        broad = bool(thing and (catalogue[thing].broad or catalogue[thing].vague))
        printed = lettering.found(asking.telling(words or asking.names.name(thing or "")), exactly=True).share
        return looks | {
            "the model's": float(its_own),
            "the recogniser's": float(not its_own),
            "the model agrees": float(agreed),
            "its chance of another": -(reply.least_probability if reply else 0.0) * (not agreed),
            "share of its kind": _share_among(context, thing, kinds),
            "share, if unknown": looks["share"] * (thing is None),
            "broad": float(broad),
            "broad, for a variety": -float(broad and wanted is Wanted.VARIETY),
            "printed": printed,
            "labelled": -packed * (1 - printed),
            "named otherwise": -max((line.naming for line in lettering.name()), default=0.0) * (1 - printed),
            "variety of a package": -packed * (wanted is Wanted.VARIETY),
        }

    # Words that only echo the print are proposed as print.
    echo = reply and not reply.id and lettering.found(asking.telling(reply.words)).share >= 0.5
    if reply and wanted is not Wanted.BRAND and not echo:
        yield Answer(
            kind=Kind.OPEN if wanted is Wanted.OTHER else Kind.NAME,
            by="model",
            words=reply.words,
            own_words=reply.own_words,
            id=reply.id,
            claim=reply.claim,
            about=evidence.things_of(context, reply.id),
            evidence=features(reply.words, reply.id, its_own=True),
        )
    if wanted in (Wanted.THING, Wanted.VARIETY):
        for thing in _recognised(context, kinds):
            astray = wanted is Wanted.VARIETY and not any(each in catalogue.implied(thing) for each in kinds)
            if not (astray or catalogue[thing].vague or (reply and asking.names.named(reply.words) == thing)):
                about = evidence.things_of(context, thing)
                yield Answer(kind=Kind.NAME, by="template", id=thing, about=about, evidence=features("", thing, False))


def _share_among(context: Context, thing: str | None, kinds: list[str]) -> float:
    whole = context.view.glance.evidence.whole
    if not (thing and context.policy.catalogue.is_a(thing, *kinds)):
        return 0.0
    return float(whole.share(thing)[0] / max(whole.share(*kinds)[0], 1e-9))


def _recognised(context: Context, kinds: list[str]) -> list[str]:
    """Its likeliest of the kinds that are asked after, then what leads the picture, then broader names for that."""
    seen, catalogue = context.view.glance.evidence, context.policy.catalogue
    looks = (seen.lexicon.looks[index].id for index in np.argsort(-seen.whole.shares[0]) if kinds)
    narrower = next(([each] for each in looks if each not in kinds and catalogue.is_a(each, *kinds)), [])
    first = [each.id for each in context.headline()[:1] if each.id != SOMETHING]
    return list(dict.fromkeys([*narrower, *first, *candidates(seen, context.view.scene.boxed)]))[:_NAMES]


def _by_print(
    context: Context, wanted: Wanted, reply: Reply | None, lettering: Lettering, asked: list[str]
) -> Iterator[Answer]:
    """A product's whole name. Or else the rows that hold the model's reply, and those of the role asked for."""
    asking, name, whole = context.tools.asking, lettering.name(), context.view.glance.evidence.whole
    found = lettering.found([word for word in asking.telling(reply.words if reply else "") if word not in asked])

    def role(line: Line) -> float:
        return sum(line.roles.get(each, 0) for each in _ROLES.get(wanted, ()))

    news = [line for line in name if not set(asking.telling(line.row.text)) <= set(asked)]
    best = sorted(news, key=lambda line: -role(line) * math.sqrt(line.size))[: wanted in _ROLES]
    telling = [line for line in found.lines if line.filler < 0.5]
    if wanted is Wanted.VARIETY:  # which may take several rows, and is hard to tell from the kind
        best = [line for line in news if line.naming > 0.5] or best
    replied = set() if set(found.lines) <= set(best) else set(found.lines)
    offers = [{*name, *telling}] if wanted is Wanted.THING else [replied, set(best)]
    for lines in filter(None, dict.fromkeys(map(frozenset, offers))):
        if not (passage := lettering.passage(lines, found.words)):
            continue
        words = " ".join(_cased(context, word.text) for word in passage.words).rstrip(".,:;!?")
        things = [each.id for each in asking.names.mentions(words)]
        features = {
            "the model agrees": found.share * lines.issuperset(found.lines),
            "role": log_odds(np.clip(max(map(role, lines)), 0.02, 0.98)) * (wanted in _ROLES),
            "rival's role": -max((role(line) for line in news if line not in lines), default=0.0),
            "filler": -max(line.filler for line in lines),
            "all filler": -float(np.mean([line.filler for line in lettering.lines])),
            "size": math.log(max(0.1, *(line.size for line in lines))),
            "sure": float(all(word.sure for line in lines for word in line.row.words)),
            "rows": min(len(name), 4) * (wanted is Wanted.THING),
            "labelled": evidence.labelled(context),
            "looks it": max((float(whole.share(each)[0]) for each in things), default=0.0),
        }
        claim = asking.claim(words.lower())
        yield Answer(kind=Kind.PRINTED, by="ocr", words=words, passage=passage, claim=claim, evidence=features)


def _cased(context: Context, word: str) -> str:
    """Capitals that spell a word are only its typeface."""
    return word.capitalize() if word[:2].isupper() and context.tools.printed.misreadings.pronounceable(word) else word
