"""Where in a recording somebody speaks, by Silero's voice detector. Given noise, Whisper would invent a sentence."""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from firstsight.bundle import Bundle
from firstsight.bundle.manifest import HearingSpec
from firstsight.engines.onnx import open_session
from firstsight.errors import FirstsightError
from firstsight.hearing.sound import RATE_HZ, samples_of
from firstsight.meaning.events import Audio

_FRAME, _CONTEXT = 512, 64  # samples. Each frame is given with the end of the one before
_ASLEEP_DB = -90
FRAME_S = _FRAME / RATE_HZ


class Span(NamedTuple):
    start_s: float
    end_s: float
    sure: bool
    faint: bool  # it is not sure, or hardly stands out from the background


def spec_of(bundle: Bundle) -> HearingSpec:
    if bundle.manifest.hearing is None:
        raise FirstsightError(f"The bundle in {bundle.folder} has no hearing. Export it again, without --no-hearing.")
    return bundle.manifest.hearing


def prominence_db(samples: np.ndarray, voiced: np.ndarray) -> float:
    """How far the loud frames of the voice are above the recording's quiet ones. A crowd has no quiet ones."""
    frames = np.pad(samples, (0, -len(samples) % _FRAME), "reflect").reshape(-1, _FRAME)
    levels_db = 10 * np.log10((frames**2).mean(axis=1) + 1e-10)
    awake = int(np.argmax(levels_db > _ASLEEP_DB))  # a microphone gives zeros while it starts
    return float(np.percentile(levels_db[voiced], 80) - np.percentile(levels_db[awake:], 15))


class VoiceDetector:
    def __init__(self, bundle: Bundle) -> None:
        spec = spec_of(bundle)
        self._gates, self._session = spec.voice, open_session(bundle.file(spec.detector), arena=False)

    def chances(self, samples: np.ndarray) -> np.ndarray:
        """Of a voice, in each FRAME_S."""
        if not len(samples):
            return np.zeros(0, np.float32)
        padded = np.pad(samples, (_CONTEXT, -len(samples) % _FRAME))
        frames = sliding_window_view(padded, _CONTEXT + _FRAME)[::_FRAME]
        state = np.zeros((1, 1, 128), np.float32)
        inputs = {"input": np.ascontiguousarray(frames), "h": state, "c": state}
        return self._session.run(["speech_probs"], inputs)[0].reshape(-1)

    def span(self, samples: np.ndarray) -> Span | None:
        """From the first sign of a voice to the last. A sign as short as a click or a blip is none."""
        chances, gates = self.chances(samples), self._gates
        least = math.ceil(gates.least_voice_s / FRAME_S)
        if len(chances) < least:
            return None
        starts = np.flatnonzero(sliding_window_view(chances >= gates.voice_possible, least).all(axis=1))
        if not len(starts):
            return None
        sure = chances >= gates.voice_sure
        is_sure = bool(sure.sum() >= least)
        faint = not is_sure or prominence_db(samples, sure) < gates.prominence_db
        return Span(float(starts[0] * FRAME_S), float((starts[-1] + least) * FRAME_S), is_sure, faint)

    def hears_a_voice(self, audio: Audio) -> bool:
        span = self.span(samples_of(audio))
        return span is not None and span.sure
