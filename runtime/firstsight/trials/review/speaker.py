"""Speaks a past scene again from its words, since a trial keeps no audio."""

import io
import threading
import wave
from collections.abc import Callable

from firstsight import languages
from firstsight.bundle import Bundle
from firstsight.config import Settings
from firstsight.speech.voices import Voices
from firstsight.trials.records import Entry


class Speaker:
    """Loads the voice on first use, so that rating and browsing need no bundle."""

    def __init__(self, open_bundle: Callable[[], Bundle]) -> None:
        self._open_bundle = open_bundle
        self._voices: Voices | None = None
        self._lock = threading.Lock()
        self._last: tuple[object, bytes] = (None, b"")

    def wav(self, entry: Entry) -> bytes:
        """A player that seeks asks for parts of one file, and Piper never says a thing quite the same way twice."""
        record = entry.record
        key = (record.id, record.at, record.kept_sentences)
        with self._lock:
            if self._last[0] != key:
                self._last = key, self._speak(record.kept_sentences, Settings.model_validate(record.settings))
            return self._last[1]

    def _speak(self, sentences: list[str], settings: Settings) -> bytes:
        self._voices = self._voices or Voices(self._open_bundle(), languages.load())
        voice, data = self._voices.of(settings.language, settings), io.BytesIO()
        with wave.open(data, "wb") as file:
            file.setparams((1, 2, voice.rate_hz, 0, "NONE", ""))
            file.writeframes(b"".join(voice.speak(text, settings).pcm for text in sentences))
        return data.getvalue()
