"""The terms of an answer, each with what a question's key says of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest

from firstsight.meaning.catalogue import built_in, listed
from firstsight_export import english
from firstsight_export.answers.question import Key, Question, Verdict
from firstsight_export.answers.words import WORD, groups, stem, stems, table

NAMING = ("thing", "kind", "choice", "yes or no", "open", "place")  # the kinds of question that a thing's name answers

# Each runs to the end of what it denies.
_DENIAL = re.compile(
    r"""(?:\b(?:not|never|neither|nor|cannot|rather\ than|instead\ of)|n't)\b(?:(?!\bbut\b)[^.,;:!?])*
    | \b(?:no|non|without)[\ -](?:(?:any?|such|visible)\ )?\w+""",
    re.VERBOSE,
)
_ASIDE = re.compile(r"[^.,;!?]*\b(?:with|in|on|for|of|near|next to|beside|under)\b[^.;!?]*")

_Words = Sequence[tuple[str, re.Match[str]]]  # each stem, and where it is


@dataclass(frozen=True)
class Term:
    start: int  # in letters
    end: int
    verdict: Verdict
    thing: str = ""  # its id in the catalogue
    keyed: bool = False  # the key has these very words
    denied: bool = False

    def overlaps(self, other: "Term") -> bool:
        return self.start < other.end and other.start < self.end


def terms_of(question: Question, text: str) -> list[Term]:
    """In their order. Where two overlap the longer stands, so that a hot dog is no dog."""
    words = [(word, match) for match in WORD.finditer(text) if (word := stem(match[0]))]
    terms: list[Term] = []
    for term in sorted(_all(question, text, words), key=lambda t: (t.start - t.end, t.verdict is not Verdict.RIGHT)):
        if not any(map(term.overlaps, terms)):
            terms.append(term)
    if all(term.verdict is not Verdict.RIGHT for term in terms) and (whole := _scattered(question.key, words)):
        false = [term for term in terms if term.keyed and term.verdict is Verdict.WRONG]
        terms = [whole, *(term for term in terms if term in false or not term.overlaps(whole))]
    denials = [match.span() for match in _DENIAL.finditer(text)]
    terms = [replace(term, denied=any(start < term.start < end for start, end in denials)) for term in terms]
    terms.sort(key=lambda term: term.start)
    return list(_claims(question.key, text, terms)) if question.kind in NAMING else terms


def _all(question: Question, text: str, words: _Words) -> Iterator[Term]:
    """Of two with the same words, the earlier stands."""
    for phrase, verdict in _phrases(question):
        for start, end in _spans(phrase, words):
            yield Term(start, end, verdict, english.names().named(phrase) or _further().get(phrase, ""), keyed=True)
    named = [(each.start, each.end, each.id) for each in english.names().mentions(text)]
    named += [(*span, thing) for phrase, thing in _further().items() for span in _spans(phrase, words)]
    yield from (Term(start, end, _of_thing(question, thing), thing) for start, end, thing in named)
    if question.kind in ("count", "amount"):
        yield from (Term(*match.span(), Verdict.WRONG) for word, match in words if word.isdigit())


def _phrases(question: Question) -> Iterator[tuple[str, Verdict]]:
    key = question.key
    yield from ((phrase, Verdict.RIGHT) for phrase in key.right)
    for group in groups(table()["colours"]) if question.kind == "colour" else ():
        told = Verdict.RIGHT if set(group) & set(key.right) else Verdict.BROAD if set(group) & set(key.true) else None
        yield from ((word, told or Verdict.WRONG) for word in group)
    yield from ((phrase, Verdict.WRONG) for phrase in key.false)
    yield from ((phrase, Verdict.BROAD) for phrase in (*key.true, key.asked))


def _spans(phrase: str, words: _Words) -> Iterator[tuple[int, int]]:
    wanted = stems(phrase)
    for first in (first for first, (word, _) in enumerate(words) if (word,) == wanted[:1]):
        run = words[first : first + len(wanted)]
        if tuple(word for word, _ in run) == wanted:
            yield run[0][1].start(), run[-1][1].end()


def _scattered(key: Key, words: _Words) -> Term | None:
    """People write "coke diet" for "Diet Coke", and leave words out. A number's parts must keep their order."""
    places = dict(reversed(words))
    for wanted in map(stems, key.right):
        if wanted[1:] and not all(map(str.isdigit, wanted)) and places.keys() >= set(wanted):
            starts, ends = zip(*(places[word].span() for word in wanted), strict=True)
            return Term(min(starts), max(ends), Verdict.RIGHT, keyed=True)
    return None


def _claims(key: Key, text: str, terms: Sequence[Term]) -> Iterator[Term]:
    """Banana bread is no banana. Chicken soup is soup, and so is soup with noodles."""
    answered = None
    for term, head in zip_longest(terms, terms[1:]):
        modifies = head.verdict if head and term.thing and head.thing and text[term.end : head.start] == " " else None
        aside = answered and not key.boxed and _ASIDE.fullmatch(text, answered.end, term.start)
        if term.verdict is Verdict.RIGHT and modifies is not Verdict.WRONG:
            yield (answered := term)
        elif term.verdict is not Verdict.RIGHT and (term.keyed or not (aside or modifies is Verdict.RIGHT)):
            yield term


def _of_thing(question: Question, thing: str) -> Verdict:
    key, catalogue = question.key, built_in()
    implied, contents = catalogue.implied(thing), catalogue[thing].contents
    if _ids(key.right) & ({thing, contents} if key.narrowest else {*implied}):
        return Verdict.RIGHT
    if _ids(key.false).intersection(implied):
        return Verdict.WRONG
    if _is_there(key, thing):
        return Verdict.BROAD
    if question.kind in ("open", "choice") and not (key.boxed or contents) and catalogue.is_a(thing, "package"):
        return Verdict.BROAD  # people say what is in it
    if question.kind not in NAMING:
        return Verdict.UNKNOWN
    if key.boxed and catalogue.class_of(thing):
        return Verdict.WRONG
    rival = catalogue.family(thing) in map(catalogue.family, _mentioned(key.right))
    return Verdict.WRONG if rival and (question.kind == "place" or not key.boxed) else Verdict.UNKNOWN


def _is_there(key: Key, thing: str) -> bool:
    """By a broader name, or by a narrower one than a name that is narrow enough to make it likely."""
    catalogue = built_in()
    if any(thing in catalogue.implied(each) for each in _mentioned(key.right + key.true)):
        return True
    if key.narrowest:
        return catalogue[thing].contents in _ids(key.true)
    sorts = map(catalogue.__getitem__, _ids(key.true).intersection(catalogue.implied(thing)))
    return any(not (each.broad or each.vague) for each in sorts)


@cache
def _further() -> dict[str, str]:
    return {phrase: thing for thing, phrases in table()["also"].items() for phrase in listed(phrases)}


@cache
def _ids(phrases: tuple[str, ...]) -> frozenset[str]:
    return frozenset(filter(None, (english.names().named(each) or _further().get(each) for each in phrases)))


@cache
def _mentioned(phrases: tuple[str, ...]) -> frozenset[str]:
    return _ids(phrases) | {mention.id for phrase in phrases for mention in english.names().mentions(phrase)}
