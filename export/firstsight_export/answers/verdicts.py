"""Whether a short answer, from any system, is right.

The answer is cut into terms: the key's phrases, the catalogue's things, colours and numbers. It is right if it asserts
a right term and no false one. Holding the right word is not enough, since "not shampoo" holds it too.
"""

import re
from collections.abc import Sequence

from firstsight.meaning.catalogue import Trait, built_in
from firstsight_export import english
from firstsight_export.answers.question import Key, Question, Verdict
from firstsight_export.answers.terms import NAMING, Term, terms_of
from firstsight_export.answers.words import WORD, folded, stem, stems

__all__ = ["Verdict", "declines", "verdict"]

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
_CLOSED = ("choice", "yes or no", "count")  # a guess is often right
_FILLER = frozenset(
    stems(
        """it is this that these those they are there i think see looks like appears seems to be probably possibly maybe
        perhaps likely some in on at with picture photo image shows ahead left right your you holding says"""
    )
)


def declines(answer: str) -> bool:
    return bool(_DECLINES.search(folded(answer)))


def verdict(question: Question, answer: str) -> Verdict:
    """Declining is broad. Where the photo holds no answer, a lucky guess among few is wrong."""
    sentences = re.split(r"(?<=[.!?;])\s+| (?=but )", folded(answer))
    text = " ".join(each for each in sentences if not _DECLINES.search(each))
    if not WORD.search(text):
        return Verdict.BROAD
    terms = terms_of(question, text)
    found = _yes_or_no(question.key, text, terms) if question.key.yes is not None else _named(question, text, terms)
    if question.answerable or found is Verdict.BROAD:
        return found
    if question.kind in _CLOSED:
        return Verdict.WRONG
    if question.spoil == "corner" and question.kind == "thing" and terms and all(_is_setting(t.thing) for t in terms):
        return Verdict.UNKNOWN
    return Verdict.WRONG if found is Verdict.UNKNOWN and question.kind != "open" else found


def _yes_or_no(key: Key, text: str, terms: Sequence[Term]) -> Verdict:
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


def _named(question: Question, text: str, terms: Sequence[Term]) -> Verdict:
    if any(term.denied and _is_asked(question.key, text, term) for term in terms):
        return Verdict.RIGHT  # it is asked after, and is not there
    if any(term.denied and term.verdict is Verdict.RIGHT for term in terms):
        return Verdict.WRONG
    right, wrong = ([t for t in terms if t.verdict is each and not t.denied] for each in (Verdict.RIGHT, Verdict.WRONG))
    if right and _offers_another(text, right):
        return Verdict.BROAD
    if question.kind == "colour" and right and len(wrong) == 1 and re.search(r"\b(?:and|with)\b", text):
        # Few things are of one colour, and labels give the main one.
        return Verdict.RIGHT if right[0].start < wrong[0].start else Verdict.UNKNOWN
    return Verdict.WRONG if wrong else Verdict.RIGHT if right else _unlisted(question, text, terms)


def _unlisted(question: Question, text: str, terms: Sequence[Term]) -> Verdict:
    """Of an answer that holds nothing which the key calls right or false."""
    key, asserted = question.key, [term for term in terms if not term.denied]
    true, unknown = ([t for t in asserted if t.verdict is each] for each in (Verdict.BROAD, Verdict.UNKNOWN))
    keyed, idle = (
        {word for phrase in key.right + key.true for word in stems(phrase)},
        _FILLER.union(stems(question.text)),
    )
    rest = {stem(each[0]) for each in WORD.finditer(text) if not any(t.start <= each.start() < t.end for t in true)}
    if not rest - keyed - idle - {""} or _NO.match(text) or _YES.match(text) or (terms and not asserted):
        return Verdict.BROAD
    if question.kind in ("brand", "flavour", "print"):
        return Verdict.WRONG
    if question.kind == "open" and keyed.isdisjoint(rest - idle):
        return Verdict.BROAD if true and not unknown else Verdict.WRONG  # nobody said anything like it
    if question.kind in NAMING and unknown and not true:
        return Verdict.UNKNOWN if _is_setting(unknown[0].thing) else Verdict.WRONG
    if true and not unknown:
        return Verdict.BROAD
    return Verdict.WRONG if key.narrowest or question.kind == "choice" else Verdict.UNKNOWN


def _offers_another(text: str, right: Sequence[Term]) -> bool:
    """As "shampoo or conditioner" does, and "sofa or couch" does not."""
    for match in re.finditer(r",? or (?:(?:maybe|perhaps|possibly|an?|the|some) )*|(?<=[a-z]) ?/ ?", text):
        before = any(not text[term.end : match.start()].strip() for term in right if term.end <= match.start())
        if before != any(term.start == match.end() for term in right):
            return True
    return False


def _is_asked(key: Key, text: str, term: Term) -> bool:
    if term.thing and english.id_of(key.asked) in built_in().implied(term.thing):
        return True
    return bool(key.asked) and stems(text[term.start : term.end]) == stems(key.asked)


def _is_setting(thing: str) -> bool:
    """Labels seldom list what is behind a photo's subject."""
    catalogue = built_in()
    behind = ("part_of_a_building", "nature", "greenery", "body_part", "fabric")
    return catalogue.has(thing, Trait.PLACE, Trait.PERSON) or catalogue.is_a(thing, *behind, "table", "shelf")
