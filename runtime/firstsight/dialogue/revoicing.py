"""Sentences are voiced well ahead. After a change of rate or volume, those that have not begun are voiced again."""

from collections.abc import Callable, Mapping

from firstsight.config import Settings
from firstsight.dialogue.effects import Job, Script
from firstsight.dialogue.playout import Clip
from firstsight.meaning.events import Done, Event, Sentence, Utterance

AHEAD = 2  # jobs at once. The rest of a page may never be listened to


class Revoicing:
    def __init__(self, device: str, settings: Settings, emit: Callable[[Job], None]) -> None:
        self._device, self.settings, self._emit = device, settings, emit
        self._jobs: dict[Job, Clip] = {}

    def advance(self, sentences: Mapping[Clip, Sentence]) -> None:
        """They have not begun, and are in the order of playing."""
        for clip in sentences:
            clip.ready = clip.voice == voice_of(self.settings) and clip not in self._jobs.values()
        for clip in list(sentences)[:AHEAD]:
            if not clip.ready and clip not in self._jobs.values():
                job = Job(self._device, Script(sentences[clip], self.settings))
                self._jobs[job], clip.voice = clip, voice_of(self.settings)
                self._emit(job)

    def produced(self, job: Job, event: Event) -> None:
        """If it cannot be voiced, the sentence is played as it was."""
        if isinstance(event, Utterance) and job in self._jobs:
            self._jobs[job].audio = event.audio
        elif isinstance(event, Done):
            self._jobs.pop(job, None)

    def cancel(self) -> None:
        for job in self._jobs:
            job.cancel.set()


def voice_of(settings: Settings) -> tuple[int, int]:
    return settings.volume, settings.rate_wpm
