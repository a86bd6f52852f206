"""What the witnesses propose for questions whose answers are known, and which of it is true."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from firstsight.config import Settings
from firstsight.meaning.answers import Answer
from firstsight.meaning.answers import Kind as AnswerKind
from firstsight.meaning.events import Request
from firstsight.meaning.queries import Query
from firstsight.meaning.scene import Support
from firstsight.modes import answer
from firstsight.pipeline import Pipeline
from firstsight.view import Unusable
from firstsight_export.answers.question import Key, Kind, Question
from firstsight_export.answers.verdicts import Verdict, verdict
from firstsight_export.trust.packages import Package, drawn

_CLOSED = ("choice", "yes or no", "colour")  # where a name is a way out, and says nothing of how well things are named
_BLURS = ("out of focus", "shaken")
_WORDINGS: dict[str, tuple[Kind, tuple[str, ...]]] = {
    "kind": ("thing", ("What is this?", "What's in this {container}?", "What is this product?")),
    "variety": ("flavour", ("What kind of {kind} is this?", "What flavor is this?", "What type of {kind} is this?")),
    "brand": ("brand", ("What brand is this?", "What brand of {kind} is this?")),
}


@dataclass(frozen=True)
class Proposed:
    answer: Answer
    verdict: Verdict
    true: bool


@dataclass(frozen=True)
class Drawn(Question):
    jpeg: bytes = b""

    def image(self) -> bytes:
        return self.jpeg


def proposed(pipeline: Pipeline, question: Question) -> list[Proposed]:
    """Empty if another mode would answer, or if the question or the picture would be refused."""
    context = pipeline.context(
        Request(question.image(), "ask", question.text, Settings(language=pipeline.model.trust.tongue))
    )
    tools = pipeline.tools
    if question.kind == "colour" and question.spoil in _BLURS:  # which may well keep the colour
        return []
    asked = tools.understanding.question(question.text)
    query = context.policy.admit(asked) if asked else None
    if not (isinstance(query, Query) and answer.takes(query)):
        return []
    try:
        context.view.check()
    except Unusable:
        return []
    judged = []
    for each in answer.proposals(context, query):
        named_instead = each.kind in (AnswerKind.NAME, AnswerKind.PRINTED) and question.kind in _CLOSED
        if not (named_instead or (context.policy.forbidden(each) and not each.passage)):
            stated = replace(each, support=Support.SURE, named=False)
            said = " ".join(one.text for one in tools.language.sentences(stated, tools.catalogue, tools.printed))
            found = verdict(question, said)
            # A broader name will do for what a thing is. Any print is true too, so it counts only if it answers.
            will_do = found is Verdict.BROAD and question.kind in ("thing", "open") and not each.passage
            judged.append(Proposed(each, found, found is Verdict.RIGHT or will_do))
    return judged


def with_yes_or_no(questions: Sequence[Question]) -> Iterator[Question]:
    """Labels tell few states. What someone is doing is one, so it is also asked as a yes or no, truly and falsely."""
    for question in questions:
        yield question
        if not (asked := re.search(r"\b(?:the|this) (\w+) (?:is )?doing", question.text)):
            continue
        for yes, words in ((True, question.key.right), (False, question.key.false)):
            if doings := [each for each in words if each.endswith("ing")]:
                text = f"Is the {asked[1]} {random.Random(question.picture).choice(doings)}?"
                yield replace(question, text=text, kind="yes or no", key=Key(yes=yes))


def about_packages(count: int, backdrops: Sequence[Path]) -> Iterator[Question]:
    for seed in range(count):
        package, chance = drawn(seed, backdrops), random.Random(seed)
        for text, kind, key, part in chance.sample(list(_asked(package, chance)), 3):
            yield Drawn(Path("drawn/images", str(seed)), text, kind, key, part in package.shown, jpeg=package.jpeg)


def _asked(package: Package, chance: random.Random) -> Iterator[tuple[str, Kind, Key, str]]:
    """Each with the part of the label that tells."""
    words = package.words
    true = (*words.values(), package.container, "package", "label")
    for part, (kind, wordings) in _WORDINGS.items():
        text = chance.choice(wordings).format(container=package.container, **words)
        if part in package.shown:
            yield text, kind, Key((words[part],), true, tuple(package.others.values())), part
        else:  # to give the brand for the flavour is no help, but it is not false
            yield text, kind, Key((), tuple(words[each] for each in package.shown) + true[-3:]), part
    part = chance.choice(["kind", "variety"])
    own, other = words[part], package.others[part]
    first, second = chance.sample([own, other], 2)
    yield f"Is this {first} or {second}?", "choice", Key((own,), true, (other,)), part
    named = first if part == "kind" else f"{first} {words['kind']}"
    yield f"Is this {named}?", "yes or no", Key(true=true, yes=first == own), part
