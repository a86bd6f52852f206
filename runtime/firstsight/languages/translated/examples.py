"""A second witness to danger, which knows how one language's questions come out in English.

It is a kernel ridge regression on the sentence encoder's vectors of the examples. It is fitted when it is first
wanted, so a translator has nothing to train.
"""

from collections.abc import Sequence

import numpy as np

from firstsight.errors import FirstsightError
from firstsight.languages import Embedder
from firstsight.languages.translated.folder import QUESTIONS, Folder
from firstsight.meaning.queries import Intent, Subject

DANGERS = tuple(subject for subject in Subject if subject is not Subject.UNKNOWN)
_LABELS = {each.value: each for each in (*DANGERS, *Intent)}
_RIDGE, _SHARPNESS = 0.3, 2.0
_BATCH = 64

Example = tuple[str, Intent | Subject]


def examples_in(folder: Folder) -> list[Example]:
    rows = [row for row in folder.rows(QUESTIONS, "asks", "question") if row["question"]]
    if strange := next((row["asks"] for row in rows if row["asks"].lower() not in _LABELS), None):
        known = ", ".join(_LABELS)
        raise FirstsightError(f"{folder.path / QUESTIONS} has a question that asks {strange!r}. Use one of: {known}.")
    return [(row["question"], _LABELS[row["asks"].lower()]) for row in rows]


class Examples:
    def __init__(self, examples: Sequence[Example], encoder: Embedder) -> None:
        """Each is in English, as the glossary puts it."""
        examples = sorted(examples, key=lambda each: len(each[0]))  # the encoder runs texts of one length together
        texts, self._encoder, self._known = [text for text, _ in examples], encoder, dict(examples)
        self._known |= {text: label for text, label in examples if isinstance(label, Subject)}
        self._vectors = np.concatenate([encoder.embed(texts[n : n + _BATCH]) for n in range(0, len(texts), _BATCH)])
        wanted = np.array([[label is each for each in _LABELS.values()] for _, label in examples], np.float32)
        self._weights = np.linalg.solve(self._likeness(self._vectors) + _RIDGE * np.eye(len(texts)), wanted)

    def danger_in(self, english: str) -> tuple[Subject, float]:
        """The likeliest subject, and its lead over the likeliest harmless intent, from -1 to 1."""
        if known := self._known.get(english):
            return (known, 1.0) if isinstance(known, Subject) else (Subject.UNKNOWN, -1.0)
        [scores] = self._likeness(self._encoder.embed([english])) @ self._weights
        dangers, intents = np.split(scores, [len(DANGERS)])
        return DANGERS[dangers.argmax()], float(dangers.max() - intents.max())

    def _likeness(self, vectors: np.ndarray) -> np.ndarray:
        return np.exp(_SHARPNESS * (vectors @ self._vectors.T - 1))
