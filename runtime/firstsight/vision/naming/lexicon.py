"""The recogniser's vector for each name, and how much a region of a picture looks like each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

import numpy as np

from firstsight.meaning.catalogue import Catalogue, Trait

NO_FIT = -30.0  # lower than any picture's with any words

_RARE_ODDS = 0.2
_NONE = np.empty(0, int)


class Cue(str, Enum):
    """It competes with the names, and is never said."""

    BLUR = "cue: blur"
    FINGER = "cue: finger"
    HOLDING = "cue: holding"


@dataclass(frozen=True)
class Look:
    """One way that a thing looks, such as milk in a carton."""

    id: str  # in the catalogue, or a cue
    package: str = ""


def prompt_for(words: str) -> str:
    """The form that the recogniser's makers use."""
    return f"this is a photo of {words}."


def save_looks(path: Path, looks: Sequence[Look], vectors: np.ndarray) -> None:
    ids, packages = [look.id for look in looks], [look.package for look in looks]
    np.savez(path, names=ids, packages=packages, vectors=vectors.astype(np.float16))


def load_looks(path: Path) -> tuple[list[Look], np.ndarray]:
    with np.load(path) as stored:
        looks = list(map(Look, stored["names"].tolist(), stored["packages"].tolist()))
        return looks, stored["vectors"].astype(np.float32)


class Lexicon:
    def __init__(
        self, catalogue: Catalogue, looks: Sequence[Look], vectors: np.ndarray, scale: float, bias: float
    ) -> None:
        """The model's `scale` and `bias` make a cosine a fit: the log-odds that words describe a picture."""
        self.catalogue, self.looks, self._vectors, self._scale, self._bias = catalogue, looks, vectors, scale, bias
        self._priors = np.array([_RARE_ODDS if catalogue[look.id].rare else 1 for look in looks], np.float32)
        implying: dict[tuple[type, str], list[int]] = defaultdict(list)  # a trait equals the name that it spells
        own: dict[str, list[int]] = defaultdict(list)
        for index, look in enumerate(looks):
            own[look.id].append(index)
            for key in (*self.implied(look), *catalogue.traits(look.id)):
                implying[type(key), key].append(index)
        self._implying, self._own = {key: np.array(looks) for key, looks in implying.items()}, dict(own)

    def implied(self, look: Look) -> list[str]:
        package = self.catalogue.lineage(look.package) if look.package else []
        return list(dict.fromkeys(self.catalogue.implied(look.id) + package))

    def implying(self, *keys: str | Trait) -> np.ndarray:
        """The looks that would make any of these names, cues or traits true."""
        each = [self._implying.get((type(key), key), _NONE) for key in keys]
        return each[0] if len(each) == 1 else np.unique(np.concatenate(each))

    def own(self, *ids: str) -> list[int]:
        """The looks of these very names, and not of their narrower ones."""
        return [index for thing in ids for index in self._own.get(thing, ())]

    def resemblance(self, thing: str, other: str) -> float:
        """The cosine between two names, by their likest looks."""
        return float((self._vectors[self.own(thing)] @ self._vectors[self.own(other)].T).max(initial=0))

    def fits(self, embeddings: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        return self._scale * embeddings @ vectors.T + self._bias

    def read(self, embeddings: np.ndarray) -> "Readings":
        fits = self.fits(embeddings, self._vectors)
        best = fits.max(axis=1, initial=NO_FIT)
        odds = np.exp(fits - best[:, None]) * self._priors
        return Readings(self, embeddings, fits, odds / odds.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Readings:
    """Each row is a region of one picture."""

    lexicon: Lexicon
    embeddings: np.ndarray
    fits: np.ndarray  # [regions, looks]
    shares: np.ndarray  # the same as a choice among the looks, so each row adds up to 1

    def __getitem__(self, rows: slice) -> "Readings":
        return Readings(self.lexicon, self.embeddings[rows], self.fits[rows], self.shares[rows])

    def share(self, *keys: str | Trait) -> np.ndarray:
        return self.shares[:, self.lexicon.implying(*keys)].sum(axis=1)

    def fit(self, *keys: str | Trait) -> np.ndarray:
        return self.fits[:, self.lexicon.implying(*keys)].max(axis=1, initial=NO_FIT)

    def with_words(self, vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The share and the fit that words outside the lexicon would have in it."""
        fit = self.lexicon.fits(self.embeddings, vector)
        return 1 / (1 + np.exp(self.fits - fit[:, None]).sum(axis=1)), fit
