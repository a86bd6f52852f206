"""Whisper under CTranslate2, in the wearer's language."""

import json
import math
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from firstsight.bundle import Bundle
from firstsight.bundle.manifest import HearingSpec
from firstsight.bundle.thresholds import HearingGates
from firstsight.errors import FirstsightError

FFT_SAMPLES, HOP_SAMPLES, FRAMES_A_SECOND = 400, 160, 100
WHOLE_WINDOW_S = 30
# Whisper learned from whole windows. Half of one takes a third of the time, and heard short requests no worse.
_LEAST_WINDOW_S, _SPARE_WINDOW_S = 15, 8
_BEAMS = 5
_WORDS = "vocabulary.json"
_TOKENS_A_SECOND, _SPARE_TOKENS = 7, 8  # more than anyone says. Past that it is repeating itself


def gates_of(spec: HearingSpec) -> HearingGates:
    """One that has not been measured gets Whisper's own two limits, and must be more likely English than not."""
    return spec.gates or HearingGates(
        no_speech=0.6,
        log_probability=-1.0,
        sure_log_probability=-1.0,
        strange_word_nats=0.0,
        rival_nats=1e9,
        doubtful_english=((0.5, 0.0),),
    )


@dataclass(frozen=True)
class Hypothesis:
    words: str
    tokens: int
    log_probability: float  # the mean over its tokens


@dataclass(frozen=True)
class Transcription:
    hypotheses: tuple[Hypothesis, ...]  # the likeliest first, without those that never came to an end
    no_speech: float  # Whisper's own chance that nobody spoke
    in_language: float = 1.0  # and that it was in the language asked for, where that is in question


def features(samples: np.ndarray, filters: np.ndarray, window_s: int = WHOLE_WINDOW_S) -> np.ndarray:
    """The log-mel spectrogram, [1, bands, frames], of the samples and then silence."""
    padded = np.pad(np.pad(samples, (0, FFT_SAMPLES)), FFT_SAMPLES // 2, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, FFT_SAMPLES)[::HOP_SAMPLES]
    power = np.abs(np.fft.rfft(frames * np.hanning(FFT_SAMPLES + 1)[:-1])) ** 2
    mel = np.zeros((filters.shape[1], window_s * FRAMES_A_SECOND), np.float32)
    mel[:, : len(power)] = (power @ filters).T
    logarithm = np.log10(np.maximum(mel, 1e-10))
    return ((np.maximum(logarithm, logarithm.max() - 8) + 4) / 4)[None]


@contextmanager
def model_folder(bundle: Bundle, spec: HearingSpec) -> Iterator[Path]:
    """The files under the names that CTranslate2 insists on."""
    place = shutil.copyfile if sys.platform == "win32" else os.symlink  # a link there needs an administrator
    with tempfile.TemporaryDirectory(prefix="firstsight-whisper-") as folder:
        for name, file in spec.files.items():
            place(bundle.file(file), Path(folder, name))
        yield Path(folder)


def _prompt(vocabulary: Path, language: str, likely: str) -> tuple[str, ...]:
    """The bundle has Whisper's tokens but not its merges, so each word takes the longest tokens that spell it."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    ids = {token: index for index, token in enumerate(json.loads(vocabulary.read_bytes()))}
    if f"<|{language}|>" not in ids:
        raise FirstsightError(f"Whisper does not know the language {language}.")
    tokenizer = Tokenizer(models.WordPiece(ids, unk_token="?", continuing_subword_prefix=""))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    before = ("<|startofprev|>", *tokenizer.encode(likely).tokens) if likely else ()
    return (*before, "<|startoftranscript|>", f"<|{language}|>", "<|transcribe|>", "<|notimestamps|>")


class Whisper:
    def __init__(self, bundle: Bundle, spec: HearingSpec, threads: int) -> None:
        import ctranslate2
        from tokenizers.decoders import ByteLevel

        self.cancelled = False
        self._spec, self._filters, self._decoder = spec, np.load(bundle.file(spec.filters)), ByteLevel()
        self._prompt = cache(lambda language, likely: _prompt(bundle.file(spec.files[_WORDS]), language, likely))
        self._stored = ctranslate2.StorageView.from_array
        with model_folder(bundle, spec) as folder:
            self._model = ctranslate2.models.Whisper(str(folder), "cpu", compute_type="int8", intra_threads=threads)

    def transcribe(self, samples: np.ndarray, language: str = "en", likely: str = "") -> Transcription | None:
        """None if it was cancelled. Whisper is told that the `likely` words were said just before."""
        prompt = list(self._spec.prompt if language == "en" else self._prompt(language, likely))
        if language != "en" and not self._model.is_multilingual:
            raise FirstsightError("This bundle's Whisper hears only English.")
        length_s = len(samples) / HOP_SAMPLES / FRAMES_A_SECOND
        window_s = min(max(_LEAST_WINDOW_S, math.ceil(length_s) + _SPARE_WINDOW_S), WHOLE_WINDOW_S)
        encoded = self._model.encode(self._stored(features(samples, self._filters, window_s)))
        if self.cancelled:
            return None
        most = _SPARE_TOKENS + math.ceil(length_s * _TOKENS_A_SECOND)
        [result] = self._model.generate(
            encoded,
            [prompt],
            beam_size=_BEAMS,
            num_hypotheses=_BEAMS,
            max_length=max(2 * most, len(prompt) + most),  # it makes half of this, or what the prompt leaves
            return_scores=True,
            return_no_speech_prob=True,
        )
        found = zip(result.sequences, result.scores, strict=True)
        ended = [(tokens, score) for tokens, score in found if len(tokens) < most - 1]
        hypotheses = [Hypothesis(self._decoder.decode(tokens).strip(), len(tokens), score) for tokens, score in ended]
        in_question = any(
            score < needed for _, score in ended[:1] for _, needed in gates_of(self._spec).doubtful_english
        )
        languages = self._model.detect_language(encoded)[0] if in_question and self._model.is_multilingual else []
        return Transcription(tuple(hypotheses), result.no_speech_prob, dict(languages).get(f"<|{language}|>", 1.0))

    def cancel(self) -> None:
        self.cancelled = True
