"""The headline's phrasebook.

Piper garbles a short word that stands alone, so each phrase is cut from a whole sentence at a word boundary.
"""

from pathlib import Path

import numpy as np
from piper import PiperVoice

from firstsight.languages.english import headline
from firstsight.speech.voice import DELIVERY

_FADE_S = 0.004


def record(model: Path, labels: list[str]) -> dict[str, np.ndarray]:
    piper = PiperVoice.load(model, include_alignments=True)
    subjects = {subject: _cut(piper, f"{subject} ahead.", -1)[0] for subject in headline.subjects(labels)}
    directions = {direction: _cut(piper, f"Person {direction}.", 0)[1] for direction in headline.directions()}
    return subjects | directions | {headline.AND: _cut(piper, f"Person {headline.AND} cat ahead.", 0, 1)[1]}


def _cut(piper: PiperVoice, sentence: str, *gaps: int) -> list[np.ndarray]:
    """The sentence's samples, split at some of its gaps between words."""
    (chunk,) = piper.synthesize(sentence, DELIVERY, include_alignments=True)
    phonemes, samples = chunk.phoneme_alignments or [], chunk.audio_float_array
    ends = np.cumsum([phoneme.num_samples for phoneme in phonemes])
    middles = [end - each.num_samples // 2 for each, end in zip(phonemes, ends, strict=True) if each.phoneme == " "]
    cuts = [middles[gap] for gap in gaps]
    nearest = np.abs(np.arange(len(samples))[:, None] - cuts).min(axis=1)
    return np.split(samples * np.minimum(nearest / (_FADE_S * chunk.sample_rate), 1), cuts)
