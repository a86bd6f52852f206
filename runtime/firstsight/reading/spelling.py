"""From the recogniser's likelihoods, step by step along a strip, to words and how sure each is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, takewhile

import numpy as np

from firstsight.languages.printed import Misreadings
from firstsight.reading.lines import Strip

SMUDGE = "\ufffd"

_STEP_PX = 8  # of the strip, for each of the recogniser's outputs
_HALF_LINE, _SMUDGE_STEPS, _GAP_STEPS = 3, 4, 7  # in steps
_SMUDGE_INK = 0.5  # of the ink in the print beside it
_LIKELY_SPACE = 0.15  # between two letters: words that are run together are harder to follow than one in two parts
_SILENT = ".,:;'\"()*_`"  # which no listener hears, unless they are within a number
# The recogniser also knows Chinese, and sometimes writes its wide punctuation. NFKC would make eleven of "1½".
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans({"。": ".", "、": ",", "℃": "°C"})
_SAME_SOUND = str.maketrans("\u2212\u2013\u2014\u2018\u2019\u201c\u201d\u00d7\u00ba", "---''\"\"x°")
# The words in which one character is meant, and the twin that it is taken for.
_TWINS = (
    (re.compile(r"[A-Za-z][a-z1]*[aeiou][a-z1]*[.,:]?"), "l", "1"),
    (re.compile(r"(?:[A-NP-Z]{2,3}|[$£€-])*[\dO]+\.\d\d"), "0", "O"),
    (re.compile(r"-?[f£][\d,]+\.\d\d"), "£", "f"),
    (re.compile(r"-?[S$][\d,]+\.\d\d"), "$", "S"),
)
_POSSIBLE_TWIN = 0.1


@dataclass(frozen=True)
class Guess:
    """A word as the recogniser gave it."""

    text: str
    confidence: float  # of its least certain character, or of there being none between two of them
    start: float  # places on its line
    end: float
    places: tuple[float, ...] = ()  # of each character
    struck: bool = False

    def __post_init__(self) -> None:
        if len(self.places) != len(self.text):
            evenly = np.linspace(self.start, self.end, 2 * len(self.text) + 1)[1::2]
            object.__setattr__(self, "places", tuple(evenly.tolist()))

    def part(self, first: int, end: int) -> "Guess":
        places = self.places[first:end]
        return Guess(self.text[first:end], self.confidence, places[0], places[-1], places)

    def parted(self, places: Sequence[float]) -> list["Guess"]:
        cuts = sorted({0, len(self.text), *np.searchsorted(self.places, places).tolist()})
        return [self.part(first, end) for first, end in pairwise(cuts)] if len(cuts) > 2 else [self]


@dataclass
class _Character:
    text: str
    first: int  # steps
    last: int
    confidence: float = 1.0


class Speller:
    def __init__(self, characters: Sequence[str], misreadings: Misreadings) -> None:
        """The recogniser's outputs are for no character, for each of these, and for a space."""
        self._is_before_a_code = misreadings.announces_a_code
        self._characters = ["", *(each.translate(_NARROW) for each in characters), " "]
        self._index = {each: self._characters.index(each) for _, *pair in _TWINS for each in pair}
        sounds = [each.translate(_SAME_SOUND).lower() for each in self._characters]
        groups: dict[str, list[int]] = {}
        for index, sound in enumerate(sounds):
            groups.setdefault(sound, []).append(index)
        self._alike = [groups[sound] for sound in sounds]  # doubt between "c" and "C", or two dashes, is no doubt
        self._silent = [index for sound in _SILENT for index in groups.get(sound, ())]

    def words(self, likelihoods: np.ndarray, strip: Strip, ink: np.ndarray) -> list[Guess]:
        """`ink` is that of each of the strip's columns."""
        best = likelihoods.argmax(axis=1)
        found = []
        for index, run in groupby(range(len(best)), best.__getitem__):
            if self._characters[index].strip():
                steps = list(run)
                confidence = likelihoods[steps][:, self._alike[index]].sum(axis=1).max()
                found.append(_Character(self._characters[index], steps[0], steps[-1], float(confidence)))
        if not found:
            return []
        self._doubt_gaps(found, likelihoods, best)
        pitch = np.median(np.diff([each.first for each in found])) if len(found) > 1 else 0
        words = [[_Character(SMUDGE, 0, 0, 0.0)]] if _smudged(ink, 0, found[0].first) else []
        words.append(found[:1])
        for before, after in pairwise(found):
            between = slice(before.last + 1, after.first)
            spaced = (best[between] == len(self._characters) - 1).any()
            letters = before.text.isalpha() and after.text.isalpha()
            spaced |= letters and likelihoods[between, -1].max(initial=0) > _LIKELY_SPACE
            # The recogniser passes over a smudged word as if it were a space, and over a wide gap as if it were none.
            if _smudged(ink, before.last, after.first):
                middle = (before.last + after.first) // 2
                words += [[_Character(SMUDGE, middle, middle, 0.0)], []]
            elif spaced or after.first - before.last > max(_GAP_STEPS, 2.2 * pitch):
                words.append([])
            words[-1].append(after)
        for word in takewhile(lambda word: not self._is_before_a_code("".join(c.text for c in word)), words):
            self._settle_twins(word, likelihoods)
        return [_guess(word, strip) for word in words]

    def _settle_twins(self, word: list[_Character], likelihoods: np.ndarray) -> None:
        """A till prints 1 and l alike, and 0 and O. Where the recogniser is torn, the rest of a word decides.

        No reading that it is sure of is changed, and nothing in a code, where either could be meant.
        """
        text = "".join(each.text for each in word)
        for pattern, meant, twin in _TWINS:
            if pattern.fullmatch(text):
                for each in (each for each in word if each.text in (meant, twin)):
                    chances = likelihoods[each.first : each.last + 1, [self._index[meant], self._index[twin]]]
                    if chances[:, 0].max() > _POSSIBLE_TWIN and each.confidence > chances.max() - 0.05:
                        each.text, each.confidence = meant, max(each.confidence, float(chances.sum(axis=1).max()))

    def _doubt_gaps(self, found: list[_Character], likelihoods: np.ndarray, best: np.ndarray) -> None:
        """A decimal point or a letter that was nearly seen leaves no character, only doubt that there is none."""
        firsts, lasts = np.array([(each.first, each.last) for each in found]).T
        for step in np.flatnonzero((best == 0) & (likelihoods[:, 0] < 0.99)):
            distances = np.maximum(firsts - step, step - lasts)
            nearest = found[distances.argmin()]
            if distances.min() <= _HALF_LINE:
                beside = (0, len(self._characters) - 1, *best[max(step - 1, 0) : step + 2])
                harmless = {other for each in beside for other in self._alike[each]}
                if not nearest.text.isdigit() or step > lasts[-1]:
                    harmless.update(self._silent)
                nearest.confidence = min(nearest.confidence, float(likelihoods[step, list(harmless)].sum()))


def legibility(guesses: Sequence[Guess]) -> float:
    """The mean confidence of a reading's characters."""
    return sum(len(each.text) * each.confidence for each in guesses) / max(1, sum(len(each.text) for each in guesses))


def _smudged(ink: np.ndarray, first: int, last: int) -> bool:
    passed = ink[(first + _HALF_LINE) * _STEP_PX : max(0, last - _HALF_LINE) * _STEP_PX]
    return len(passed) >= _SMUDGE_STEPS * _STEP_PX and passed.mean() > _SMUDGE_INK * ink.mean()


def _guess(word: list[_Character], strip: Strip) -> Guess:
    heard = [
        each
        for each, following in zip(word, [*word[1:], word[-1]], strict=True)
        if each.text not in _SILENT or (each.text in ".,:" and following.text.isdigit())
    ]
    places = tuple(strip.place((each.first + 0.5) * _STEP_PX) for each in word)
    text = "".join(each.text for each in word)
    reach = _STEP_PX * strip.step
    confidence = min(each.confidence for each in heard or word)
    return Guess(text, confidence, places[0] - reach, places[-1] + reach, places)
