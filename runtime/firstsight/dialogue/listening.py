"""A spoken request, from `listen` until it is known what was asked and there is a picture to answer it from."""

from enum import Enum, auto

from firstsight.dialogue.answer import Picture
from firstsight.dialogue.effects import Job
from firstsight.meaning.events import Audio
from firstsight.meaning.wishes import MAX_TALK_S, Heard, Recording
from firstsight.protocol import Control, Voice
from firstsight.wearer import Notes

QUIET_S = 2.0  # of a held button with no voice, after which the menu starts
STEP_S = 0.15  # of new audio, before it is heard again
OVERRUN_S = 0.3  # a client stops at the limit by its own clock, and in whole chunks
STALL_S = 10.0  # with nothing arriving. A frame can hold up a serial link for seconds
LATEST_S = MAX_TALK_S + STALL_S  # however slowly the audio comes


class ListeningState(Enum):
    OPEN = auto()
    QUIET = auto()  # closed for silence. The menu follows, unless the button was let go just then
    WHOLE = auto()  # it has all arrived, and is being heard
    ENLARGING = auto()  # it asks for print, and a larger frame is on its way


class Turning(Enum):
    """What the dialogue must act on."""

    QUIET = auto()
    TOO_LONG = auto()
    BROKEN = auto()  # some of the audio was lost, perhaps the "not" of a sentence
    UNDERSTOOD = auto()
    NOT_UNDERSTOOD = auto()
    READY = auto()  # the larger frame has come, or never will


class Listening:
    """The audio is held here and in its jobs, and nowhere else."""

    def __init__(self, device: str, control: Control, now_s: float, notes: Notes | None, language: str) -> None:
        """`notes` are of the picture that a follow-up would be about."""
        self.state = ListeningState.OPEN
        self.picture: Picture | None = None
        self.heard = Heard()
        self.size = control.size
        self.overhears = control.microphone == "companion"  # the audio is that of the companion's microphone
        self.job: Job | None = None  # the hearing that is under way
        self._device, self._held, self._notes, self._language = device, control.held, notes, language
        self._pcm, self._rate_hz, self._next_index = bytearray(), 0, 0
        self._given_s = 0.0  # how much audio the latest job had
        self._began_s = self._arrived_s = now_s
        self._turning: Turning | None = None

    @property
    def is_open(self) -> bool:
        return self.state is ListeningState.OPEN

    @property
    def is_whole(self) -> bool:
        return self.state in (ListeningState.WHOLE, ListeningState.ENLARGING)

    def saw(self, picture: Picture) -> None:
        self.picture, self._arrived_s = picture, picture.taken_s
        if self.state is ListeningState.ENLARGING:
            self._turning = Turning.READY

    def received(self, voice: Voice, now_s: float) -> None:
        if self.state is ListeningState.QUIET and voice.last:
            self._turning = Turning.NOT_UNDERSTOOD
        if not self.is_open:
            return
        if voice.index != self._next_index:
            self._turning = Turning.BROKEN
        self._next_index = (voice.index + 1) % 2**16
        if not self.overhears:
            self.add(Audio(voice.pcm, voice.rate_hz), now_s)
        if voice.cut:
            self._turning = Turning.TOO_LONG
        elif voice.last:
            self.state = ListeningState.WHOLE

    def add(self, audio: Audio, now_s: float) -> None:
        if not (self.is_open and audio.pcm) or self._turning:
            return
        if self._rate_hz not in (0, audio.rate_hz):
            self._turning = Turning.BROKEN
            return
        self._pcm += audio.pcm
        self._rate_hz, self._arrived_s = audio.rate_hz, now_s
        if self._length_s > MAX_TALK_S + OVERRUN_S:
            self._turning = Turning.TOO_LONG

    def take_job(self) -> Job | None:
        """One at a time, so that hearing never falls behind the audio."""
        whole = self.state is ListeningState.WHOLE
        grown = self.is_open and self._length_s - self._given_s >= STEP_S
        if self.job or self._turning or not (whole or grown):
            return None
        self._given_s = self._length_s
        audio = Audio(bytes(self._pcm), self._rate_hz or 16000)
        self.job = Job(self._device, Recording(audio, whole, self.heard, self._notes, self._language))
        return self.job

    def judged(self, recording: Recording, heard: Heard) -> None:
        self.job, self.heard = None, heard
        if self._turning:
            return
        if recording.whole:
            self._turning = Turning.UNDERSTOOD if heard.wish else Turning.NOT_UNDERSTOOD
        elif self.is_open and self._held and not heard.voiced and self._given_s >= QUIET_S:
            self.state, self._turning = ListeningState.QUIET, Turning.QUIET

    def enlarge(self, now_s: float) -> None:
        self.state, self._arrived_s = ListeningState.ENLARGING, now_s
        self._pcm.clear()

    def take_turning(self, now_s: float) -> Turning | None:
        turning, self._turning = self._turning, None
        if turning or self.state is ListeningState.WHOLE:  # the scheduler reports a hearing that hangs
            return turning
        if now_s - self._arrived_s >= STALL_S:
            return {ListeningState.OPEN: Turning.BROKEN, ListeningState.ENLARGING: Turning.READY}.get(
                self.state, Turning.NOT_UNDERSTOOD
            )
        return Turning.TOO_LONG if self.is_open and now_s - self._began_s >= LATEST_S else None

    def abandon(self) -> None:
        if self.job:
            self.job.cancel.set()

    @property
    def _length_s(self) -> float:
        return len(self._pcm) / 2 / self._rate_hz if self._rate_hz else 0.0
