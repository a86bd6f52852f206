"""Piper, at the listener's rate and volume."""

import json
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
from piper import PiperConfig, PiperVoice, SynthesisConfig

from firstsight import languages
from firstsight.config import Settings
from firstsight.engines.onnx import open_session, trim_heap
from firstsight.errors import FirstsightError
from firstsight.languages import Language
from firstsight.meaning.events import Audio
from firstsight.speech import espeak, formants
from firstsight.speech.phrasebook import Pace, Phrasebook
from firstsight.speech.stretch import stretch
from firstsight.speech.text import pieces, speakable

# A little slower and steadier than Piper's default, which swallows the consonants of short words.
DELIVERY = SynthesisConfig(length_scale=1.15, noise_scale=0.4, noise_w_scale=0.3)
_PAUSE_S = 0.18  # after each sentence
_QUIET = 0.01  # of the peak


def sounding(samples: np.ndarray, rate_hz: int) -> slice:
    """From just before the first sound to just after the last."""
    loud, margin = np.flatnonzero(np.abs(samples) > _QUIET), rate_hz // 50
    return slice(max(loud[0] - margin, 0), loud[-1] + margin) if len(loud) else slice(0, 0)


class Voice:
    def __init__(self, model: Path, language: Language | None = None, phrasebook: Phrasebook | None = None) -> None:
        data = espeak.data_folder()
        try:
            config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes()))
            self._piper = PiperVoice(session=open_session(model, arena=False), config=config, espeak_data_dir=data)
        except Exception as error:
            raise FirstsightError(f"{model} is not a Piper voice with its .json beside it: {error}") from error
        self.language, self.rate_hz = config.espeak_voice.partition("-")[0], config.sample_rate
        self._timed_on, self._phrasebook, self._formants = language, phrasebook, False

    def standing_in(self, language: Language, espeak_voice: str) -> "Voice":
        """For a language that has no Piper voice. Given its phonemes, one of another language is barely understood."""
        voice = copy(self)
        voice._piper = replace(self._piper, config=replace(self._piper.config, espeak_voice=espeak_voice))
        voice._phrasebook, voice._timed_on, voice._formants = None, language, bool(formants.library())
        voice.rate_hz = formants.RATE_HZ if voice._formants else self.rate_hz
        voice._piper.phonemize("a")
        vars(voice).pop("pace", None)
        return voice

    @cached_property
    def pace(self) -> Pace:
        if self._phrasebook:
            return self._phrasebook.pace
        own = self.language if self.language in languages.codes() else languages.ENGLISH
        return Pace(*map(self._wpm, (self._timed_on or languages.chosen(own)).pace))

    def speak(self, text: str, settings: Settings, phrases: Sequence[str] = ()) -> Audio:
        """Only a headline has `phrases`."""
        stored = self._phrasebook.get(text, phrases) if self._phrasebook else None
        samples = self._trimmed(self._synthesise(text) if stored is None else stored)
        if not len(samples):
            return Audio(b"", self.rate_hz)
        natural_wpm = self.pace.headline_wpm if phrases else self.pace.prose_wpm
        samples = stretch(samples, settings.rate_wpm / natural_wpm, self.rate_hz)
        # A power, so that equal steps of the setting sound more nearly equal.
        samples = samples * ((settings.volume / 100) ** 1.5 * 32767 / np.abs(samples).max())
        return Audio(samples.astype("<i2").tobytes(), self.rate_hz)

    def _wpm(self, sentences: Sequence[str]) -> float:
        steady = replace(DELIVERY, noise_w_scale=0.0)
        samples = sum(len(self._trimmed(self._synthesise(sentence, steady))) for sentence in sentences)
        return len(" ".join(sentences).split()) * 60 * self.rate_hz / max(samples, 1)

    def _trimmed(self, samples: np.ndarray) -> np.ndarray:
        """From its first sound to its last, and then a pause."""
        sound = samples[sounding(samples, self.rate_hz)]
        return np.pad(sound, (0, int(_PAUSE_S * self.rate_hz))) if len(sound) else sound

    def _synthesise(self, text: str, delivery: SynthesisConfig = DELIVERY) -> np.ndarray:
        if self._formants:
            return formants.synthesise(speakable(text), self._piper.config.espeak_voice)
        voiced = (self._piper.synthesize(piece, delivery) for piece in pieces(speakable(text)))
        chunks = [chunk.audio_float_array for each in voiced for chunk in each]
        trim_heap()
        return np.concatenate([np.zeros(0, np.float32), *chunks])
