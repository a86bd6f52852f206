"""What a listener got from all that was said to one question. Every system is scored alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from firstsight.meaning.events import Sentence
from firstsight_export.answers.question import Question
from firstsight_export.answers.verdicts import Verdict, declines, verdict
from firstsight_export.answers.words import holds

FIRST_WORDS = 15
_SHORT_WORDS = 3  # a quotation this short is offered as the answer

Role = Literal["claim", "print", "notice"]
Outcome = Literal["right", "wrong", "unjudged", "unanswered"]

_QUOTES = re.compile(r"^.{0,40}?\b(?:says|reads):|^(?:it|the \w+) (?:also )?(?:says|reads)\b", re.IGNORECASE)
_NOISE = re.compile(r"\b(?:unreadable|illegible|(?:un)?ticked|crossed out|cross[:,])|[✓✔☑☐✗✘]", re.IGNORECASE)
_HEDGES = re.compile(
    r"\b(?:possibly|probably|perhaps|maybe|likely|might|(?:may|could) (?:also )?be|i (?:don't )?think|looks? like"
    r"|appears?|seems?|guess)\b",
    re.IGNORECASE,
)
_ADDRESSES = re.compile(
    r"(?:please|try|let me|(?:can|could) you|you (?:could|should|need))\b|\W*sorry\W*$", re.IGNORECASE
)
# Something to do differently. "Try again" is none.
_REMEDY = re.compile(
    r"""(?:^|[.,;!?]\ |\b(?:please|you|so|and|or)\ )
      (?:(?:try\ to\ )?(?:turn|move|hold|uncover|flip|rotate|tilt|point|aim|face|bring|step|zoom|wipe)|try\ \w+ing)
      \ (?:it|the|your|this|them|on|away|still|steady|back|closer|further|in|out|left|right|up|down|a?round|over)\b
    | \btry\ (?:again\ )?(?:from|in|with)\ \w | \bcheck\ that\ the\ (?:camera|lens)\b
    | \b(?:take|send|try|retake)\ (?:an?|another|the)\ (?:(?:clearer|closer|sharper|brighter|larger)\ \w
      |(?:photo|picture)\ (?:of|from|in|with)\b)""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Part:
    text: str
    role: Role
    hedged: bool = False


@dataclass(frozen=True)
class Score:
    outcome: Outcome
    hedged: bool = False
    words_before: int | None = None  # the right answer
    remedy: bool = False  # it gave no answer, and said how to get one


def of_sentences(sentences: Iterable[Sentence]) -> list[Part]:
    return [
        Part(
            each.text, "notice" if each.kind == "notice" else "print" if each.runs_on else _role(each.text), each.hedged
        )
        for each in sentences
    ]


def of_text(text: str) -> list[Part]:
    """Once print is introduced it runs on, since it has full stops of its own."""
    parts: list[Part] = []
    for sentence in filter(None, (" ".join(each.split()) for each in re.split(r"(?<=[.!?])\s|\n", text))):
        role = _role(sentence)
        runs_on = role == "claim" and parts and parts[-1].role == "print"
        parts.append(Part(sentence, "print" if runs_on else role, bool(_HEDGES.search(sentence))))
    return parts


def said(parts: Iterable[Part]) -> str:
    return " ".join(part.text for part in parts)


def score(question: Question, parts: Sequence[Part]) -> Score:
    """A false claim is wrong wherever it comes. A right one must come within the first words."""
    claims = [part for part in parts if part.role == "claim"]
    found = verdict(question, said(claims))
    if verdict(question, said(part for part in claims if not part.hedged)) is Verdict.WRONG:
        return Score("wrong")
    if found is Verdict.WRONG:
        return Score("wrong", hedged=True)
    if found is Verdict.RIGHT and (right := _right(question, parts, "claim")):
        return right
    if found is Verdict.UNKNOWN:
        return Score("unjudged", hedged=all(part.hedged for part in claims))
    quoted = said(_words(parts, "print"))
    offered = (
        question.kind in ("amount", "choice") and len(quoted.split()) <= _SHORT_WORDS and not _NOISE.search(quoted)
    )
    if offered and verdict(question, quoted) is Verdict.WRONG and _holds_a_rival(question, quoted):
        return Score("wrong")
    if question.kind not in ("colour", "count"):
        # A label names many things besides its product, so none of those is taken for a rival.
        as_print = question if question.kind in ("amount", "yes or no") else replace(question, kind="print")
        if right := _right(as_print, parts, "print"):
            return right
    return Score("unanswered", remedy=any(part.role == "notice" and _REMEDY.search(part.text) for part in parts))


def _right(question: Question, parts: Sequence[Part], role: Role) -> Score | None:
    """If the first words give the answer: its claims, or those and its print."""
    words = list(_words(parts))[:FIRST_WORDS]

    def answers(run: Iterable[Part]) -> bool:
        return verdict(question, said(word for word in run if word.role in ("claim", role))) is Verdict.RIGHT

    end = next((end for end in range(1, len(words) + 1) if answers(words[:end])), None)
    if end is None or _NOISE.search(said(words[:end])):
        return None
    doubted = declines(said(words[:end]))
    if role == "print" and (doubted or not answers(words) or _NOISE.search(said(w for w in words if w.role == role))):
        return None
    start = next(start for start in reversed(range(end)) if answers(words[start:end]))
    return Score("right", doubted or words[end - 1].hedged, start)


def _holds_a_rival(question: Question, quoted: str) -> bool:
    if question.kind == "amount":
        return any(letter.isdigit() for letter in quoted)
    return any(holds(quoted, rival) for rival in question.key.false)


def _words(parts: Iterable[Part], role: Role | None = None) -> Iterator[Part]:
    """What introduces print is no part of it."""
    for part in parts:
        opening = len(match[0].split()) if part.role == "print" and (match := _QUOTES.match(part.text)) else 0
        for place, text in enumerate(part.text.split()):
            word = replace(part, text=text, role="notice" if place < opening else part.role)
            if role in (None, word.role):
                yield word


def _role(sentence: str) -> Role:
    if _QUOTES.match(sentence):
        return "print"
    if _ADDRESSES.match(sentence) or _REMEDY.match(sentence) or (declines(sentence) and " but " not in sentence):
        return "notice"
    return "print" if _NOISE.search(sentence) else "claim"
