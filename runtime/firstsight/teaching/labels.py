"""The second witness: whether the words on a thing are those that it was taught with."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cache

from firstsight.teaching import prints
from firstsight.teaching.lettering import Lettering
from firstsight.teaching.prints import Obstacle, Print, code_digests, digests_in, digests_of, forms

_TELLING_LETTERS = 4  # a shorter stray word is mostly a scrap of the background
_ENOUGH_WORDS = 2  # one may be only the brand
_LONGEST_WORD = 40
TOUCHING, _NEXT_WORD, _NEXT_LINE, _GAP_ERROR = 0.3, 0.6, 0.9, 0.1  # in line heights
_SAME_LEVEL = 0.08

Word = frozenset[bytes]  # the digests of its forms


class Agreement(Enum):
    SAME = auto()
    UNCLEAR = auto()  # too little could be read to tell
    DIFFERENT = auto()


def marks_of(taught: Sequence[Print]) -> list[Word]:
    """The large words that recur between photos, as neither a misreading nor the background does."""
    marks: list[Word] = []
    for sure in (True, False):
        for index, label in enumerate(taught):
            others = _pooled(
                word for n, other in enumerate(taught) if n != index for word in other.main + other.guessed
            )
            for word in map(digests_in, label.main if sure else label.guessed):
                if word & others and not any(word & mark for mark in marks):
                    marks.append(word)
    return marks


def agreement(taught: Sequence[Print], seen: Lettering) -> Agreement:
    """`taught` begins with the photo that looks most like the picture."""
    salts = {label.salt for label in taught}

    @cache
    def digested(word: str) -> Word:
        return frozenset().union(*(digests_of(forms(word) | _parts(word), salt) for salt in salts))

    own = [word for label in taught for word in label.main + label.guessed]
    known = _pooled(own + [word for label in taught for word in label.rest])
    new = [word for word in seen.main if not digested(word) & known]
    if _other_barcode(taught, seen) or _other_number(taught, seen) or _turned_round(taught, seen, new):
        return Agreement.DIFFERENT
    wanted = marks = marks_of(taught)
    if len(marks) < _ENOUGH_WORDS:
        wanted = list(dict.fromkeys([*marks, *map(digests_in, taught[0].main)]))
    read = frozenset().union(*map(digested, seen.words))
    missing = [word for word in wanted if not word & read]
    unheard_of = [word for word in new if len(word) >= _TELLING_LETTERS]
    glimpsed = len(seen.main) < min(_ENOUGH_WORDS, len(marks))  # a lone word is as likely to be a neighbour's
    if unheard_of and (missing or not wanted) and not glimpsed:  # one word stands in place of another
        return Agreement.DIFFERENT
    enough = len(wanted) >= min(_ENOUGH_WORDS, len(set(own))) > 0
    return Agreement.SAME if enough and not (missing or unheard_of) else Agreement.UNCLEAR


def exactly_the_same(label: Print, seen: Lettering) -> bool:
    """For medicines. Two of them can differ by less than two readings of one word do."""
    same = bool(label.verbatim) and label.verbatim == prints.verbatim_digest(seen, label.salt)
    other_pack = label.pack and seen.barcode and label.pack != prints.pack_digest(seen, label.salt)
    return same and not (other_pack or _other_barcode([label], seen))


def as_unobstructed(taught: Sequence[Obstacle], seen: Sequence[Obstacle]) -> bool:
    """Nothing is much nearer to the print than it was, and nothing has gone that may have hidden a word then."""
    covers = [each for each in taught if each.kind == "blot" and each.side in ("within", "after")]
    come = any(_is_new(each, taught) for each in seen if each.kind != "neighbour")
    return not (come or any(_is_new(each, seen) for each in covers if each.gap < TOUCHING))


def _is_new(obstacle: Obstacle, others: Sequence[Obstacle]) -> bool:
    there = (each for each in others if each.side == obstacle.side and abs(each.level - obstacle.level) <= _SAME_LEVEL)
    nearer = all(obstacle.gap < each.gap / 2 - _GAP_ERROR for each in there)
    return nearer and obstacle.gap < (_NEXT_LINE if obstacle.side in ("above", "below") else _NEXT_WORD)


def _other_barcode(taught: Sequence[Print], seen: Lettering) -> bool:
    codes = {label.barcode for label in taught if label.barcode}
    return bool(codes and seen.barcode and seen.barcode not in codes)


def _other_number(taught: Sequence[Print], seen: Lettering) -> bool:
    """Another strength, or another code after the same word. The label may be a medicine's without saying so."""
    strengths = [set(label.amounts) & digests_of(seen.amounts, label.salt) for label in taught if label.amounts]
    if seen.amounts and strengths and not any(strengths):
        return True
    kept = {pair for label in taught for pair in label.codes}
    for word in {word for word, _ in seen.codes}:
        read = {code_digests(*pair, label.salt) for pair in seen.codes if pair[0] == word for label in taught}
        if dict(read).keys() & dict(kept).keys() and not read & kept:
            return True
    return False


def _turned_round(taught: Sequence[Print], seen: Lettering, new: Sequence[str]) -> bool:
    """By a word such as "free" or "unsalted"."""

    def known(word: str) -> bool:
        return any(each.whole_words & digests_of([word], each.salt) for each in taught)

    opposed = (known(other) and not known(word) for word, other in seen.opposites)
    return any(word in seen.negations for word in new) or any(opposed)


def _parts(word: str) -> set[str]:
    """A space may have been missed."""
    word, least = word[:_LONGEST_WORD], max(3, len(word) // 3 + 1)
    return {word[start:end] for start in range(len(word)) for end in range(start + least, len(word) + 1)}


def _pooled(words: Iterable[bytes]) -> Word:
    return digests_in(b"".join(words))
