"""Which script a line is in, where it is one that the recogniser cannot read or the voice cannot say."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from firstsight.engines.onnx import open_session
from firstsight.meaning.page import Script
from firstsight.reading.lines import Line, strip_of

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

STORED = Path(__file__).with_name("scripts.onnx")
ROWS, COLUMNS = 32, 96
# After a first class for Latin, digits and all that is no print. Blurred Latin would pass for Greek or Cyrillic.
BY_LOOKS = tuple(each for each in Script if each not in (Script.GREEK, Script.CYRILLIC))
LEAST_CHANCE = 0.8  # which no line of 134 training photos reached
LEAST_HEIGHTS = 1.3

_LEAST_LETTERS = 3
_UNICODE_NAMES = {each.name: each for each in Script} | {"HANGUL": Script.KOREAN}
_UNICODE_NAMES |= dict.fromkeys(("CJK", "HIRAGANA", "KATAKANA"), Script.CHINESE)


def by_letters(text: str) -> Script | None:
    """Of text that is known for sure. A ruled line is read as one Chinese character, many times over."""
    names = (unicodedata.name(letter, "").partition(" ")[0] for letter in sorted(set(text)))
    counts = Counter(_UNICODE_NAMES[name] for name in names if name in _UNICODE_NAMES)
    return next((script for script, count in counts.most_common(1) if count >= _LEAST_LETTERS), None)


def windows(image: np.ndarray, line: Line) -> np.ndarray:
    """[windows, ROWS, COLUMNS] of grey, which cover the line. A short one is repeated to fill its window."""
    grey = cv2.cvtColor(strip_of(image, line, ROWS, room=0).pixels, cv2.COLOR_RGB2GRAY)
    grey = np.tile(grey, -(-COLUMNS // grey.shape[1]))[:, : max(COLUMNS, grey.shape[1])]
    starts = np.linspace(0, grey.shape[1] - COLUMNS, -(-grey.shape[1] // COLUMNS)).astype(int)
    return np.stack([grey[:, start : start + COLUMNS] for start in starts])


def levelled(grey: np.ndarray) -> np.ndarray:
    """As the network takes them, whatever the light."""
    centred = grey.astype(np.float32) - grey.mean(axis=(1, 2), keepdims=True, dtype=np.float32)
    return (centred / (centred.std(axis=(1, 2), keepdims=True) + 4))[:, None]


class Scripts:
    def __init__(self, network: Path = STORED) -> None:
        self._network = network

    def chances(self, grey: np.ndarray) -> np.ndarray:
        """Of each of BY_LOOKS, for one line's windows."""
        return self._session.run(None, {"grey": levelled(grey)})[0].mean(axis=0)[1:]

    def by_looks(self, image: np.ndarray, lines: Iterable[Line]) -> dict[Line, Script]:
        judged = ((line, self.chances(windows(image, line))) for line in lines if line.heights >= LEAST_HEIGHTS)
        likely = {line: BY_LOOKS[each.argmax()] for line, each in judged if each.max() >= LEAST_CHANCE}
        # Rules and stars look Chinese. The recogniser knows that script, so its letters tell.
        return {line: script for line, script in likely.items() if script is not Script.CHINESE}

    @cached_property
    def _session(self) -> "InferenceSession":
        return open_session(self._network, arena=False)
