"""A PDF's letters, into runs that carry on from each other. Hidden letters are left out."""

import re
from bisect import bisect_left, insort
from collections.abc import Sequence

import numpy as np

from firstsight.languages.printed import Flow
from firstsight.vision.typeset import UNMAPPED, Letter, Shown

_CELL_GAP, _SPACE, _INDENT = 0.9, 0.15, 2.5  # in the letters' heights
_SMALLEST_PX = 3

Run = list[Letter]  # with no space at either end


def runs_of(letters: Sequence[Letter], flow: Flow) -> tuple[list[Run], list[Run]]:
    """Those to take at their word, and those that are left to the ink."""
    return _sorted_out([run for run in _joined(_as_drawn(letters), flow) if run[0].height > _SMALLEST_PX])


def _as_drawn(letters: Sequence[Letter]) -> list[Run]:
    """A line to write on is no part of the words, and what is written on it comes between them."""
    ruled = {
        index
        for match in re.finditer("_{3,}", "".join([each.text for each in letters]))
        for index in range(*match.span())
    }
    runs: list[Run] = []
    last: Letter | None = None
    space = None
    for index, letter in enumerate(letters):
        if letter.text == " ":
            space = letter
        elif letter.shown is Shown.HIDDEN or index in ruled:
            last = None
        else:
            plain = last is not None and last.baseline == letter.baseline and last.left <= letter.left < last.right + 1
            if last and (plain or _follows(last, letter, _CELL_GAP)):
                # PDFium makes up a space where raised letters begin or end.
                touching = last.baseline != letter.baseline and letter.left < last.right + 1
                runs[-1] += [space, letter] if space and not touching else [letter]
            else:
                runs.append([letter])
            last, space = letter, None
    return runs


def _follows(last: Letter, letter: Letter, widest_gap: float) -> bool:
    size = max(letter.height, last.height)
    level = min(last.bottom, letter.bottom) - max(last.top, letter.top) > 0.3 * size
    return level and last.left - 0.1 * size <= letter.left < last.right + widest_gap * size


def _joined(runs: list[Run], flow: Flow) -> list[Run]:
    """A file may draw a line's parts in any order, as when one figure is written over. A list's bullet is no column."""
    joined: list[Run] = []
    ends: list[tuple[float, int]] = []  # the baseline of each one's first letter, and its index
    for run in sorted(runs, key=lambda run: run[0].left):
        first = run[0]
        low, high = (bisect_left(ends, (first.baseline + side * first.height, 0)) for side in (-1, 1))
        for before in (joined[index] for _, index in ends[low:high]):
            gap = (first.left - before[-1].right) / first.height
            item = len(before) < 5 and flow.opens_an_item("".join(each.text for each in before))
            if gap > -_SPACE and _follows(before[-1], first, _INDENT if item else 3 * _SPACE):
                before += [first._replace(text=" ")] * (gap > _SPACE) + run
                break
        else:
            insort(ends, (first.baseline, len(joined)))
            joined.append(run)
    return joined


def _sorted_out(runs: list[Run]) -> tuple[list[Run], list[Run]]:
    """Doubt spreads to a run that shares the place. Words drawn twice, for a shadow or a bold face, are taken once."""
    runs = sorted(runs, key=lambda run: run[0].baseline)
    unsure = [
        any(each.shown is not Shown.DRAWN or each.text == UNMAPPED for each in run if each.text != " ") for run in runs
    ]
    doubtful, twice = {index for index, each in enumerate(unsure) if each}, set()
    for index, run in enumerate(runs):
        for later in range(index + 1, len(runs)):
            other = runs[later]
            if other[0].baseline - run[0].baseline > 0.5 * min(run[0].height, other[0].height):
                break
            if min(run[-1].right, other[-1].right) - max(run[0].left, other[0].left) < 0.2 * run[0].height:
                continue
            texts = ["".join(letter.text for letter in each).strip() for each in (run, other)]
            if texts[0] == texts[1]:
                twice.add(index if unsure[index] else later)
            elif unsure[index] or unsure[later] or _collide(run, other):
                doubtful |= {index, later}
    kept = [index for index in range(len(runs)) if index not in twice]
    return [runs[index] for index in kept if index not in doubtful], [
        runs[index] for index in kept if index in doubtful
    ]


def _collide(one: Run, other: Run) -> bool:
    """A value may stand on a row of dots or dashes, and a tick in a printed box."""
    ours, theirs = (
        np.array([(each.left, each.right) for each in run if each.text.isalnum()]).reshape(-1, 2)
        for run in (one, other)
    )
    shared = np.minimum.outer(ours[:, 1], theirs[:, 1]) - np.maximum.outer(ours[:, 0], theirs[:, 0])
    return bool((shared > 0.2 * one[0].height).any())
