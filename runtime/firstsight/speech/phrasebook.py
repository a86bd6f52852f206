"""Our own fixed phrases and names, synthesised at export so that first audio waits for no synthesis."""

import re
import threading
import weakref
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

FILES = "phrases.npz", "phrases.npy"  # an index, and the samples, which stay on the disk until they are said

_LEADS_ON = "…"


class Pace(NamedTuple):
    """A voice's own words a minute, pauses included."""

    prose_wpm: float
    headline_wpm: float


class Recording(NamedTuple):
    samples: np.ndarray
    onset: int = 0  # the silence before this sample is the pause in a list, and is left out after a lead


def key(phrase: str) -> str:
    return " ".join(re.split(r"[\s,.]+", phrase.lower())).strip()


def lead_key(lead: str) -> str:
    """Of words that run on into a name, such as "possibly a"."""
    return key(lead) + _LEADS_ON


def save(folder: Path, recordings: Mapping[str, Recording], pace: Pace, files: Sequence[str] = FILES) -> None:
    """A phrase or a lead goes under its key, and a whole sentence under its own text."""
    samples = [each.samples for each in recordings.values()]
    np.save(folder / files[1], (np.concatenate(samples).clip(-1, 1) * 32767).astype(np.int16))
    np.savez(
        folder / files[0],
        pace=np.array(pace),
        keys=np.array(list(recordings)),
        ends=np.cumsum(list(map(len, samples))),
        onsets=np.array([each.onset for each in recordings.values()]),
    )


class Phrasebook:
    def __init__(self, index: Path, samples: Path) -> None:
        with np.load(index) as stored:
            self.pace, keys, ends = Pace(*stored["pace"].tolist()), stored["keys"].tolist(), stored["ends"].tolist()
            self._places = dict(zip(keys, map(range, [0, *ends], ends), strict=True))
            self._onsets = dict(zip(keys, stored["onsets"].tolist(), strict=True))
        # Mapped, every phrase that had been said would stay in this process's memory.
        self._header_bytes = np.load(samples, mmap_mode="r").offset
        self._file, self._reading = samples.open("rb"), threading.Lock()
        weakref.finalize(self, self._file.close)

    def get(self, text: str, phrases: Sequence[str] = ()) -> np.ndarray | None:
        """The samples of a sentence, or of its phrases joined. None unless all of it is stored."""
        if phrases:
            found = [self._pieces(key(each)) for each in phrases]
        else:  # a printed word is no sentence of ours, though it may spell a name
            found = [[self._places[text]] if text in self._places and text != key(text) else []]
        return np.concatenate([self._read(piece) for each in found for piece in each]) if all(found) else None

    def _pieces(self, phrase: str, led: bool = False) -> list[range]:
        if phrase in self._places:
            return [self._place(phrase, led)]
        words = phrase.split()
        for count in range(len(words) - 1, 0, -1):
            lead = lead_key(" ".join(words[:count]))
            if lead in self._places and (rest := self._pieces(" ".join(words[count:]), led=True)):
                return [self._place(lead, led), *rest]
        return []

    def _place(self, name: str, led: bool) -> range:
        return self._places[name][self._onsets[name] * led :]

    def _read(self, place: range) -> np.ndarray:
        with self._reading:
            self._file.seek(self._header_bytes + 2 * place.start)
            return np.frombuffer(self._file.read(2 * len(place)), np.int16) / np.float32(32767)
