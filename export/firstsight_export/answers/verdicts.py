"""Whether a short answer, from any system, is right.

The answer is cut into terms: the key's phrases, the catalogue's things, colours and numbers. It is right if it asserts
a right term and no false one. Holding the right word is not enough, since "not shampoo" holds it too.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache

from firstsight.meaning.catalogue import Trait, built_in, listed
from firstsight_export import english
from firstsight_export.answers.question import Key, Question
from firstsight_export.answers.words import WORD, folded, groups, stem, stems, table


class Verdict(str, Enum):
    RIGHT = "right"
    BROAD = "broad"  # true, but it does not answer
    WRONG = "wrong"
    UNKNOWN = "unknown"  # the labels cannot say


_DECLINES = re.compile(
    r"""\b(?:(?:can(?:no|')t|can\ not|could(?:\ no|n')t|unable\ to|not\ able\ to|hard\ to|(?:im|not\ )possible\ to)
      \ (?:\w+ly\ )?(?:be\ )?(?:tell|say|see|read|make|answer|determine|identify|know|help|provide|judge)\w*
    | not\ (?:sure|certain|clear|visible|legible|readable) | (?:do(?:\ no|n')t|not)\ know | no\ idea
    | (?:did|could)(?:\ no|n')t\ find | unanswerable | unsuitable | unknown | unclear | unsure
    | too\ (?:dark|blurr\w+|bright|small|close|far))\b
    | ^\W*(?:it(?:'s|\ is)\ )?(?:blurr\w+|unreadable|illegible|nothing)\W*$""",
    re.VERBOSE,
)
_NO = re.compile(
    r"""\W*(?:(?:probably|possibly|maybe|perhaps|likely)\ not\b | no(?:pe)?\b(?!\ idea) | not\W*$
    | i\ do(?:\ no|n')t\ (?:think\ so|see\ (?:one|any|it)\b(?!\ \w))
    | (?:it|there)(?:\ is\ not|\ isn't|'s\ not)\W*$)""",
    re.VERBOSE,
)
_YES = re.compile(
    r"""\W*(?:(?:(?:probably|possibly|maybe|perhaps),?\ )?(?:yes|yeah|yep|correct)\b | i\ think\ so\b
    | (?:probably|possibly|likely|it\ is|there\ is)(?:\ so)?\ ?(?:[.,!]|$))""",
    re.VERBOSE,
)
# Each runs to the end of what it denies.
_DENIAL = re.compile(
    r"""(?:\b(?:not|never|neither|nor|cannot|rather\ than|instead\ of)|n't)\b(?:(?!\bbut\b)[^.,;:!?])*
    | \b(?:no|non|without)[\ -](?!(?:it|this|that|there|i)\b)\w+(?:\ \w+)?""",
    re.VERBOSE,
)
_CLOSED = ("choice", "yes or no", "count")  # a guess is often right
_NAMING = ("thing", "kind", "choice", "yes or no", "open", "place")
_FILLER = frozenset(
    stems(
        """it is this that these those they are there i think see looks like appears seems to be probably possibly maybe
        perhaps likely some in on at with picture photo image shows ahead left right your you holding says"""
    )
)


@dataclass(frozen=True)
class _Term:
    start: int  # in letters
    end: int
    verdict: Verdict
    thing: str = ""  # its id in the catalogue
    listed: bool = False  # the key has these very words
    denied: bool = False


def declines(answer: str) -> bool:
    return bool(_DECLINES.search(folded(answer)))


def verdict(question: Question, answer: str) -> Verdict:
    """Declining is broad. Where the photo holds no answer, a lucky guess among few is wrong."""
    sentences = re.split(r"(?<=[.!?;])\s+| (?=but )", folded(answer))
    text = " ".join(each for each in sentences if not _DECLINES.search(each))
    if not WORD.search(text):
        return Verdict.BROAD
    terms = _terms(question, text)
    found = _yes_or_no(question.key, text, terms) if question.key.yes is not None else _named(question, text, terms)
    if question.answerable or found is Verdict.BROAD:
        return found
    if question.kind in _CLOSED:
        return Verdict.WRONG
    if question.spoil == "corner" and question.kind == "thing" and found is Verdict.WRONG:
        return Verdict.UNKNOWN if all(_is_setting(term.thing) for term in terms) and terms else found
    return Verdict.WRONG if found is Verdict.UNKNOWN and question.kind != "open" else found


def _yes_or_no(key: Key, text: str, terms: Sequence[_Term]) -> Verdict:
    sentences = re.split(r"(?<=[.!?;])\s+| or ", text)
    said = {True for each in sentences if _YES.match(each)} | {False for each in sentences if _NO.match(each)}
    asked = [term for term in terms if _is_asked(key, text, term)]
    said |= {not term.denied for term in asked}
    others = [term for term in terms if term not in asked and not term.denied]
    if len(said) > 1:
        return Verdict.BROAD if " or " in text else Verdict.WRONG
    if said - {key.yes} or any(term.verdict is Verdict.WRONG for term in others):
        return Verdict.WRONG
    if said or any(term.verdict is Verdict.RIGHT for term in others):
        return Verdict.RIGHT
    return Verdict.BROAD if all(term.verdict is Verdict.BROAD for term in others) and terms else Verdict.UNKNOWN


def _named(question: Question, text: str, terms: Sequence[_Term]) -> Verdict:
    key = question.key
    if any(term.denied and _is_asked(key, text, term) for term in terms):
        return Verdict.RIGHT  # it is asked after, and is not there
    if any(term.denied and term.verdict is Verdict.RIGHT for term in terms):
        return Verdict.WRONG
    asserted = [term for term in terms if not term.denied]
    right, wrong, unknown = (
        [term for term in asserted if term.verdict is each] for each in (Verdict.RIGHT, Verdict.WRONG, Verdict.UNKNOWN)
    )
    if right and _offers_another(text, right):
        return Verdict.BROAD
    if question.kind == "colour" and right and len(wrong) == 1 and re.search(r"\b(?:and|with)\b", text):
        # Few things are of one colour, and labels give the main one.
        return Verdict.RIGHT if right[0].start < wrong[0].start else Verdict.UNKNOWN
    if wrong:
        return Verdict.WRONG
    if right:
        return Verdict.RIGHT
    known = {word for phrase in (*key.right, *key.true, question.text) for word in stems(phrase)}
    rest = [
        word
        for match in WORD.finditer(text)
        if not any(term.start <= match.start() < term.end for term in terms if term not in unknown)
        and (word := stem(match[0]))
        and word not in known | _FILLER
    ]
    if not rest or _NO.match(text) or _YES.match(text) or (terms and not asserted):
        return Verdict.BROAD
    if question.kind in ("brand", "flavour", "print"):
        return Verdict.WRONG
    if question.kind == "open" and not known.intersection(stems(text)) - set(stems(question.text)) - _FILLER:
        return Verdict.WRONG if unknown or not asserted else Verdict.BROAD
    if question.kind in _NAMING and unknown and not any(term.verdict is Verdict.BROAD for term in asserted):
        return Verdict.UNKNOWN if _is_setting(unknown[0].thing) else Verdict.WRONG
    if asserted and not unknown:
        return Verdict.BROAD
    return Verdict.WRONG if key.narrowest or question.kind == "choice" else Verdict.UNKNOWN


def _offers_another(text: str, right: Sequence[_Term]) -> bool:
    """As "shampoo or conditioner" does, and "sofa or couch" does not."""
    for match in re.finditer(r",? or (?:(?:maybe|perhaps|possibly|an?|the|some) )*|(?<=[a-z]) ?/ ?", text):
        before = any(not text[term.end : match.start()].strip() for term in right if term.end <= match.start())
        if before != any(term.start == match.end() for term in right):
            return True
    return False


def _terms(question: Question, text: str) -> list[_Term]:
    """Where two overlap the longer stands, so that a hot dog is no dog."""
    key, words = question.key, [(word, match) for match in WORD.finditer(text) if (word := stem(match[0]))]
    found = [term for phrase, each in _phrases(question) for term in _found(phrase, each, words)]
    for mention in english.names().mentions(text):
        found.append(_Term(mention.start, mention.end, _of_thing(question, mention.id), mention.id))
    for kind, sorts in table()["narrower"].items():
        for term in (term for sort in listed(sorts) for term in _found(sort, _of_thing(question, kind), words)):
            found.append(replace(term, thing=kind, listed=False))
    if question.kind in ("count", "amount"):
        found += [_Term(*match.span(), Verdict.WRONG) for word, match in words if word.isdigit()]
    terms: list[_Term] = []
    for term in sorted(found, key=lambda each: (each.start - each.end, each.verdict is not Verdict.RIGHT)):
        if not any(each.start < term.end and term.start < each.end for each in terms):
            terms.append(term)
    if not any(term.verdict is Verdict.RIGHT for term in terms):
        terms = _with_scattered(key, words, terms)
    denials = [match.span() for match in _DENIAL.finditer(text)]
    terms = [replace(term, denied=any(start < term.start < end for start, end in denials)) for term in terms]
    return (
        _without_modifiers(text, sorted(terms, key=lambda each: each.start))
        if question.kind in _NAMING
        else sorted(terms, key=lambda each: each.start)
    )


def _phrases(question: Question) -> Iterator[tuple[str, Verdict]]:
    """Of two with the same words, the earlier stands."""
    key = question.key
    yield from ((phrase, Verdict.RIGHT) for phrase in key.right)
    if question.kind == "colour":
        for group in groups(table()["colours"]):
            same = Verdict.RIGHT if set(group) & set(key.right) else Verdict.WRONG
            yield from (
                (word, Verdict.BROAD if same is Verdict.WRONG and word in key.true and word != "orange" else same)
                for word in group
            )
    yield from ((phrase, Verdict.WRONG) for phrase in key.false)
    yield from ((phrase, Verdict.BROAD) for phrase in (*key.true, key.asked))


def _found(phrase: str, verdict: Verdict, words: Sequence[tuple[str, re.Match[str]]]) -> Iterator[_Term]:
    wanted = stems(phrase)
    for first in range(len(words) - len(wanted) + 1 if wanted else 0):
        run = words[first : first + len(wanted)]
        if tuple(word for word, _ in run) == wanted:
            yield _Term(run[0][1].start(), run[-1][1].end(), verdict, english.names().named(phrase) or "", listed=True)


def _with_scattered(key: Key, words: Sequence[tuple[str, re.Match[str]]], terms: list[_Term]) -> list[_Term]:
    """People write "coke diet" for "Diet Coke", and leave words out. A number's parts must keep their order."""
    places = dict(reversed(words))
    for wanted in map(stems, key.right):
        if len(wanted) > 1 and not all(word.isdigit() for word in wanted) and places.keys() >= set(wanted):
            start, end = min(places[word].start() for word in wanted), max(places[word].end() for word in wanted)
            kept = [
                each
                for each in terms
                if each.end <= start or end <= each.start or (each.listed and each.verdict is Verdict.WRONG)
            ]
            return [*kept, _Term(start, end, Verdict.RIGHT, listed=True)]
    return terms


def _without_modifiers(text: str, terms: Sequence[_Term]) -> list[_Term]:
    """Banana bread is no banana, and chicken soup is soup. But a yogurt carton is yogurt."""
    kept = []
    for term, head in zip(terms, [*terms[1:], None], strict=False):
        if head and term.thing and head.thing and text[term.end : head.start] == " ":
            if term.verdict is Verdict.RIGHT and head.verdict is Verdict.WRONG:
                continue
            if head.verdict is Verdict.RIGHT and not term.listed:
                continue
        kept.append(term)
    return kept


def _of_thing(question: Question, thing: str) -> Verdict:
    key, catalogue = question.key, built_in()
    right, true, implied = _ids(key.right), _ids(key.true), catalogue.implied(thing)
    contents = catalogue[thing].contents
    if thing in right or contents in right or (not key.narrowest and right.intersection(implied)):
        return Verdict.RIGHT
    if _ids(key.false).intersection(implied):
        return Verdict.WRONG
    within = _things_in((*key.right, *key.true))
    if any(thing in catalogue.implied(each) for each in within) or contents in true:
        return Verdict.BROAD
    if (
        not key.narrowest
        and true.intersection(implied)
        and not any(catalogue[each].broad or catalogue[each].vague for each in true.intersection(implied))
    ):
        return Verdict.BROAD
    if question.kind in ("open", "choice") and not key.boxed and catalogue.is_a(thing, "package") and not contents:
        return Verdict.BROAD  # the crowd says what is in it
    if question.kind not in _NAMING:
        return Verdict.UNKNOWN
    if key.boxed and catalogue.class_of(thing):
        return (
            Verdict.BROAD
            if any(catalogue.class_of(thing) == catalogue.class_of(each) for each in within)
            and question.kind == "yes or no"
            else Verdict.WRONG
        )
    rival = catalogue.family(thing) in map(catalogue.family, _things_in(key.right))
    return Verdict.WRONG if rival and not (key.boxed and question.kind != "place") else Verdict.UNKNOWN


def _is_asked(key: Key, text: str, term: _Term) -> bool:
    if term.thing and english.id_of(key.asked) in built_in().implied(term.thing):
        return True
    return bool(key.asked) and stems(text[term.start : term.end]) == stems(key.asked)


def _is_setting(thing: str) -> bool:
    """Labels seldom list what is behind a photo's subject."""
    catalogue = built_in()
    behind = ("part_of_a_building", "nature", "greenery", "body_part", "fabric")
    return catalogue.has(thing, Trait.PLACE, Trait.PERSON) or catalogue.is_a(thing, *behind, "table", "shelf")


@cache
def _ids(phrases: tuple[str, ...]) -> frozenset[str]:
    return frozenset(filter(None, map(english.names().named, phrases)))


@cache
def _things_in(phrases: Iterable[str]) -> frozenset[str]:
    return frozenset(mention.id for phrase in phrases for mention in english.names().mentions(phrase))
