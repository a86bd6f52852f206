"""Two linear heads on the sentence encoder: what a question asks for, and what subject a sought thing touches."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from firstsight.languages.english.understanding import forms, print_wanted, subjects

STORED = Path(__file__).with_name("heads.npz")
VERSION = 1
WITNESS = "what is this"  # its vector is stored, to tell whether a bundle's encoder is the one that they were fitted to

# A change to any of these patterns calls for fitting the heads again.
_CUES = (*forms.CUES, print_wanted.ANY_FACT, *print_wanted.PATTERNS.values(), *subjects.PATTERNS.values())
_CUE_SIZE = 0.4  # beside a vector of length 1


@dataclass(frozen=True)
class Head:
    classes: np.ndarray
    terms: np.ndarray  # each has a row of weights, after the vector's
    weights: np.ndarray
    bias: np.ndarray

    def chances(self, texts: Sequence[str], vectors: np.ndarray) -> list[dict[str, float]]:
        logits = features(texts, vectors, self.terms) @ self.weights + self.bias
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [dict(zip(self.classes.tolist(), (row / row.sum()).tolist(), strict=True)) for row in odds]


@dataclass(frozen=True)
class Heads:
    questions: Head
    things: Head
    witness: np.ndarray

    def save(self, path: Path) -> None:
        heads = {"questions": self.questions, "things": self.things}
        arrays = {f"{name}.{field}": array for name, head in heads.items() for field, array in vars(head).items()}
        packed = io.BytesIO()
        np.savez_compressed(packed, version=VERSION, witness=self.witness, **arrays)
        path.write_bytes(packed.getvalue())


@cache
def stored() -> Heads:
    with np.load(STORED) as arrays:
        questions, things = (
            Head(*(arrays[f"{name}.{field}"] for field in Head.__annotations__)) for name in ("questions", "things")
        )
        return Heads(questions, things, arrays["witness"])


@cache
def common_words() -> frozenset[str]:
    return frozenset(stored().questions.terms.tolist())


def terms_of(text: str) -> set[str]:
    """Its words, and their pairs. The encoder hears the topic; these hear the form, as in "is this" and "what is"."""
    words = ["^", *text.split(), "$"]
    return {*words[1:-1], *map(" ".join, pairwise(words))}


def cues_of(text: str) -> list[bool]:
    """What the rules notice. A rare word such as "fragrance" then counts as much as a common one of its kind."""
    return [bool(pattern.search(text)) for pattern in _CUES]


def features(texts: Sequence[str], vectors: np.ndarray, terms: np.ndarray) -> np.ndarray:
    known = terms.tolist()
    present = np.array([[term in own for term in known] for own in map(terms_of, texts)], np.float32)
    present /= np.sqrt(np.maximum(present.sum(axis=1, keepdims=True), 1))
    return np.hstack([vectors, present, _CUE_SIZE * np.array([cues_of(text) for text in texts], np.float32)])
