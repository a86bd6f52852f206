"""Fits the heads that english/understanding reads."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import tomlkit
from pydantic import BaseModel
from sklearn.linear_model import LogisticRegression

from firstsight.errors import FirstsightError
from firstsight.languages.english.understanding.heads import WITNESS, Head, Heads, features, terms_of
from firstsight.languages.english.understanding.tidy import sentences
from firstsight_export.stored import read_json

Embed = Callable[[Sequence[str]], np.ndarray]
Examples = list[tuple[str, str]]  # each a tidied text, and its class

_WRITTEN = Path(__file__).with_name("intents.toml")
_VIZWIZ = Path(__file__).with_name("intents_vizwiz.toml")
_LEAST_USES = 3  # of a word or a pair, for it to get weights
_FREEDOM = 10.0  # scikit-learn's C, chosen by cross-validation on the train questions


class Questions(BaseModel):
    train: list[str] = []
    test: list[str] = []


def fingerprint(question: str) -> str:
    """Labels name a question by this, so that the project holds no copy of VizWiz."""
    return hashlib.sha256(question.encode()).hexdigest()[:8]


def labelled(questions: Sequence[str], labels: Path) -> list[tuple[str, str]]:
    """Those of the questions that the file labels, each with its label."""
    tables = tomlkit.parse(labels.read_text(encoding="utf-8")).unwrap()
    listed = {**tables["intents"], **tables.get("subjects", {})}
    by_fingerprint = {each: label for label, listing in listed.items() for each in listing.split()}
    return [(text, by_fingerprint[fingerprint(text)]) for text in questions if fingerprint(text) in by_fingerprint]


def questions_in(path: Path) -> Questions:
    return read_json(path, Questions, "a file of train and test questions")


def written(*tables: str) -> Examples:
    stored = tomlkit.parse(_WRITTEN.read_text(encoding="utf-8")).unwrap()
    listed = (each for table in tables for each in stored[table].items())
    return _tidied([(text, label) for label, texts in listed for text in re.split(r"[;\n]", texts)])


def real(questions: Path) -> Examples:
    if not (found := labelled(questions_in(questions).train, _VIZWIZ)):
        raise FirstsightError(f"{questions} holds none of VizWiz's train questions.")
    return _tidied(found)


def fit(questions: Path, embed: Embed) -> Heads:
    asked = real(questions) + written("intents", "subjects")
    return Heads(fit_head(asked, embed), fit_head(written("things"), embed), embed([WITNESS])[0])


def fit_head(examples: Examples, embed: Embed) -> Head:
    texts, labels = zip(*examples, strict=True)
    uses = Counter(term for text in set(texts) for term in terms_of(text))
    terms = np.array(sorted(term for term, count in uses.items() if count >= _LEAST_USES))
    vectors = np.vstack([embed([text]) for text in texts])  # singly, as in use: int8 scales depend on the batch
    model = LogisticRegression(C=_FREEDOM, max_iter=500).fit(features(texts, vectors, terms), labels)
    return Head(model.classes_, terms, model.coef_.T.astype(np.float16), model.intercept_.astype(np.float32))


def _tidied(examples: Examples) -> Examples:
    return [(bare, label) for text, label in examples if (bare := " ".join(sentences(text)))]
