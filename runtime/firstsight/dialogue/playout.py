"""Paces audio a little ahead of playback, and works out from the clock what has been heard."""

import functools
import math
import struct
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

from firstsight.meaning.events import Audio
from firstsight_firmware import sounds

CHUNK_BYTES = 2048
LEAD_S = 0.5  # rides out a Wi-Fi hiccup, and fits the board's buffer
HUM_LEAD_S = 0.1  # of light mode's tone, in which every lead is lag
TICK = 1000, 0.03  # a pitch in Hz and a length in seconds: a frame of a stream was looked at
COMING = 600, 0.04  # an answer is on its way. It is short, since speech that comes meanwhile waits for its end


@dataclass(eq=False)
class Clip:
    audio: Audio
    stale_at_s: float = math.inf  # dropped if it has not started by then
    next_up: bool = False  # it goes before those that are not
    voice: object = None  # what it was voiced with
    ready: bool = True  # False while it is to be voiced again
    sent_bytes: int = 0
    starts_s: float = math.inf
    ends_s: float = math.inf


@dataclass(frozen=True)
class Started:
    """Its first piece comes next."""

    clip: Clip


@dataclass(frozen=True)
class Piece:
    clip: Clip
    audio: Audio


@dataclass(frozen=True)
class Over:
    clip: Clip
    heard: bool  # False: it went stale


class Playout:
    def __init__(self) -> None:
        self._waiting: deque[Clip] = deque()
        self._playing: deque[Clip] = deque()  # sent whole
        self._dry_at_s = -math.inf

    @property
    def is_empty(self) -> bool:
        return not self._playing and not self._waiting

    @property
    def unbegun(self) -> list[Clip]:
        """In the order in which they will be played."""
        return [clip for clip in self._waiting if not clip.sent_bytes]

    def ahead_s(self, now_s: float) -> float:
        """How much sound has been sent and not yet played."""
        return max(self._dry_at_s - now_s, 0)

    def add(self, clip: Clip, next_up: bool = False) -> None:
        clip.next_up = next_up
        ahead = sum(bool(each.sent_bytes or each.next_up) for each in self._waiting) if next_up else len(self._waiting)
        self._waiting.insert(ahead, clip)

    def advance(self, now_s: float) -> Iterator[Started | Piece | Over]:
        while self._playing and self._playing[0].ends_s <= now_s:
            yield Over(self._playing.popleft(), heard=True)
        while self._waiting:
            clip = self._waiting[0]
            starts_s = max(self._dry_at_s, now_s)
            if not clip.sent_bytes and starts_s > clip.stale_at_s:
                yield Over(self._waiting.popleft(), heard=False)
                continue
            if not clip.ready:
                return
            piece = Audio(clip.audio.pcm[clip.sent_bytes : clip.sent_bytes + CHUNK_BYTES], clip.audio.rate_hz)
            ends_s = starts_s + piece.duration_ms / 1000
            if ends_s > now_s + LEAD_S:
                return
            if not clip.sent_bytes:
                clip.starts_s = starts_s
                yield Started(clip)
            clip.sent_bytes += len(piece.pcm)
            self._dry_at_s = ends_s
            if clip.sent_bytes == len(clip.audio.pcm):
                clip.ends_s = ends_s
                self._playing.append(self._waiting.popleft())
            if piece.pcm:
                yield Piece(clip, piece)


@functools.lru_cache(maxsize=64)
def hum(note: int, rate_hz: int, volume: int) -> Audio:
    """A piece of light mode's tone, as the wearable makes it."""
    return Audio(sounds.note_pcm(note, rate_hz, volume), rate_hz)


@functools.lru_cache(maxsize=8)
def tone(note: tuple[int, float], rate_hz: int, volume: int) -> Audio:
    """Well below the level of speech."""
    (pitch_hz, length_s), level = note, 40 * volume
    count = round(length_s * rate_hz)
    wave = (math.sin(math.pi * n / count) ** 2 * math.sin(2 * math.pi * pitch_hz * n / rate_hz) for n in range(count))
    return Audio(struct.pack(f"<{count}h", *(round(level * sample) for sample in wave)), rate_hz)
