"""What a wearer heard, from the fake hardware's events."""

import base64
import functools
import zlib

import numpy as np

from firstsight.meaning.events import Audio
from firstsight_firmware import sounds


@functools.cache
def voice(text, length_ms=400):
    """Stands for Piper: PCM that no other text shares."""
    samples = np.random.default_rng(zlib.crc32(text.encode())).integers(-9000, 9000, 22050 * length_ms // 1000)
    return Audio(samples.astype("<i2").tobytes(), 22050)


def clip(name):
    return voice(sounds.CLIPS[name]).pcm


def runs(events):
    """Each unbroken run of sound that left the amplifier, as [the event that began it, its PCM]."""
    found = []
    for event in events:
        if event["kind"] == "run":
            found.append([event, bytearray()])
        elif event["kind"] == "pcm":
            found[-1][1] += base64.b64decode(event["data"])
        elif event["kind"] == "flush" and event["unplayed"]:
            del found[-1][1][-event["unplayed"] :]
    return found


def pcm(events):
    return b"".join(run for _, run in runs(events))


def unbroken(events, sound):
    """Whether all of `sound` was played with no underrun in it."""
    return any(sound in run for _, run in runs(events))


def taps(count, hold_ms=80):
    """The button's edges for a gesture, each with contact bounce."""
    edges = []
    for start in range(0, 200 * count, 200):
        for at, level in ((start, 0), (start + hold_ms, 1)):
            edges += [(at, level), (at + 3, 1 - level), (at + 7, level), (at + 11, 1 - level), (at + 12, level)]
    return edges


def press_to_audio_ms(events, speech):
    """From the switch closing to the first sample of `speech` leaving the amplifier."""
    press = next(event for event in events if event["kind"] == "press")
    start, run = next((start, run) for start, run in runs(events) if speech[:4096] in run)
    return start["ms"] + start["delay_ms"] + run.index(speech[:4096]) * 500 / start["rate_hz"] - press["ms"]
