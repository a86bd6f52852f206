"""A small network on the sentence encoder: what a question asks for, or which dangerous subject it touches.

A sentence's vector gives its topic, but one word can make it dangerous ("is this calpol?") and barely move that. So
each word has a vector too, and each hidden unit takes the word that excites it most.
"""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from firstsight.languages.english import subjects
from firstsight.languages.english.understanding import forms, print_wanted

Embed = Callable[[Sequence[str]], np.ndarray]

STORED = Path(__file__).with_name("heads.npz")
VERSION = 2
WITNESS = "what is this"

# A change to any of these patterns calls for fitting the head again.
_CUES = (*forms.CUES, print_wanted.ANY_FACT, *print_wanted.PATTERNS.values(), *subjects.PATTERNS.values())
_VECTOR_SIZE = 8.0  # beside cues of size 1


class Features(NamedTuple):
    sentence: np.ndarray  # its vector, and then its cues
    words: np.ndarray  # [words, width]
    terms: np.ndarray  # the indices of those that it holds


@dataclass(frozen=True)
class Head:
    classes: np.ndarray
    terms: np.ndarray  # sorted
    witness: np.ndarray  # the vector of WITNESS, to tell whether an encoder is the one that it was fitted to
    of_sentence: np.ndarray  # [its features, hidden units]
    of_words: np.ndarray  # [width, hidden units]
    hidden_bias: np.ndarray
    of_hidden: np.ndarray  # [hidden units, classes]
    of_terms: np.ndarray  # [terms, classes]
    bias: np.ndarray

    def chances(self, texts: Sequence[str], embed: Embed) -> list[dict[str, float]]:
        logits = np.array([self._logits(each) for each in features(texts, embed, self.terms)])
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [dict(zip(self.classes.tolist(), (row / row.sum()).tolist(), strict=True)) for row in odds]

    def save(self, path: Path) -> None:
        packed = io.BytesIO()
        np.savez_compressed(packed, version=VERSION, **_as(np.float16, vars(self)))
        path.write_bytes(packed.getvalue())

    def _logits(self, text: Features) -> np.ndarray:
        hidden = text.sentence @ self.of_sentence + (text.words @ self.of_words).max(axis=0) + self.hidden_bias
        by_terms = self.of_terms[text.terms].sum(axis=0) / np.sqrt(max(len(text.terms), 1))
        return np.maximum(hidden, 0) @ self.of_hidden + by_terms + self.bias


@cache
def stored() -> Head:
    with np.load(STORED) as arrays:
        return Head(**_as(np.float32, {field.name: arrays[field.name] for field in fields(Head)}))


@cache
def common_words() -> frozenset[str]:
    return frozenset(stored().terms.tolist())


def terms_of(text: str) -> set[str]:
    """Its words, and their pairs. The encoder hears the topic; these hear the form, as in "is this" and "what is"."""
    words = ["^", *text.split(), "$"]
    return {*words[1:-1], *map(" ".join, pairwise(words))}


def cues_of(text: str) -> list[bool]:
    """What the rules notice. A rare word such as "fragrance" then counts as much as a common one of its kind."""
    return [bool(pattern.search(text)) for pattern in _CUES]


def features(texts: Sequence[str], embed: Embed, terms: np.ndarray) -> list[Features]:
    distinct = list(dict.fromkeys([*texts, *" ".join(texts).split()]))
    vectors = dict(zip(distinct, _VECTOR_SIZE * embed(distinct), strict=True))

    def of(text: str) -> Features:
        own = np.array(sorted(terms_of(text)))
        places = np.searchsorted(terms, own).clip(max=len(terms) - 1)
        sentence = np.concatenate([vectors[text], cues_of(text)], dtype=np.float32)
        words = np.array([vectors[word] for word in text.split()], np.float32)
        return Features(sentence, words, places[terms[places] == own])

    return list(map(of, texts))


def _as(precision: type[np.floating], arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    return {name: each.astype(precision) if each.dtype.kind == "f" else each for name, each in arrays.items()}
