"""The bundle's voices, and those that listeners choose. Each run of a sentence goes to one for its language."""

import threading
from pathlib import Path

import numpy as np

from firstsight import languages
from firstsight.bundle import Bundle
from firstsight.config import Settings
from firstsight.errors import FirstsightError
from firstsight.languages import ENGLISH, Language
from firstsight.meaning.events import Audio, Run, Sentence, Utterance
from firstsight.speech import phrasebook
from firstsight.speech.voice import Voice


class Voices:
    """Each is loaded on first use. One that cannot be opened gives way to the bundle's."""

    def __init__(self, bundle: Bundle, language: Language) -> None:
        self._bundle, self._language = bundle, language
        self._loaded: dict[str, Voice] = {}
        self._of_languages: dict[str, Voice] = {}
        self._codes = languages.codes()
        self._owned_up: set[str] = set()
        self._lock = threading.RLock()

    def utter(self, sentence: Sentence, settings: Settings) -> Utterance:
        runs = sentence.runs or (Run(ENGLISH, sentence.spoken),)
        phrases = () if runs[1:] else sentence.phrases
        voiced = [self.of(each.language, settings).speak(each.words, settings, phrases) for each in runs]
        rate_hz = self.of(settings.language, settings).rate_hz  # one for all that a listener hears
        return Utterance(sentence, Audio(b"".join(_at(rate_hz, each) for each in voiced), rate_hz))

    def newly_missing(self, settings: Settings) -> bool:
        """True once for each voice that cannot be opened."""
        if not settings.voice or settings.voice in self._owned_up or self._chosen(settings.voice):
            return False
        self._owned_up.add(settings.voice)
        return True

    def of(self, language: str, settings: Settings) -> Voice:
        """A chosen voice speaks its own language, and English too unless we have words in its own."""
        chosen = self._chosen(settings.voice)
        if chosen and language == (chosen.language if chosen.language in self._codes else ENGLISH):
            return chosen
        with self._lock:
            if language not in self._of_languages:
                self._of_languages[language] = self._of_the_bundle(language)
            return self._of_languages[language]

    def _of_the_bundle(self, language: str) -> Voice:
        if language == ENGLISH or language not in languages.codes():
            return self._own()
        if not (spec := self._bundle.manifest.voices.get(language)):
            return self._own().standing_in(languages.chosen(language), languages.espeak_voice(language))
        self._bundle.file(f"{spec.file}.json")
        phrases = phrasebook.Phrasebook(*map(self._bundle.file, spec.phrases))
        return Voice(self._bundle.file(spec.file), phrasebook=phrases)

    def _chosen(self, path: str) -> Voice | None:
        with self._lock:
            if path and path not in self._loaded:
                try:
                    self._loaded[path] = Voice(Path(path).expanduser())
                except FirstsightError:
                    return None
            return self._loaded[path] if path else None

    def _own(self) -> Voice:
        with self._lock:
            if "" not in self._loaded:
                name = self._bundle.manifest.voice
                self._bundle.file(f"{name}.json")
                phrases = phrasebook.Phrasebook(*map(self._bundle.file, phrasebook.FILES))
                self._loaded[""] = Voice(self._bundle.file(name), self._language, phrases)
            return self._loaded[""]


def _at(rate_hz: int, audio: Audio) -> bytes:
    """Piper's voices come at two rates, and speech holds little above either."""
    if audio.rate_hz == rate_hz or not audio.pcm:
        return audio.pcm
    samples = np.frombuffer(audio.pcm, "<i2")
    places = np.arange(0, len(samples) - 1, audio.rate_hz / rate_hz)
    return np.interp(places, np.arange(len(samples)), samples).astype("<i2").tobytes()
