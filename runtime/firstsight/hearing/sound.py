"""Any recording, as the samples that the models take."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from firstsight.errors import FirstsightError
from firstsight.meaning.events import Audio
from firstsight.meaning.wishes import MAX_TALK_S

RATE_HZ = 16000
MAX_FILE_RATE_HZ = 384000
MAX_NOTE_BYTES = 100 * 10**6

_KINDS = "WAV, FLAC, Ogg, MP3, M4A, WebM, AAC or AMR"
_PCM = "alaw mulaw u8 s8 s16le s16be s24le s24be s32le s32be f32le f32be f64le f64be"
_PACKED = "aac alac amrnb amrwb flac libopus mp3float opus vorbis adpcm_ima_qt adpcm_ima_wav adpcm_ms gsm gsm_ms"
_CODECS = [*_PACKED.split(), *(f"pcm_{form}" for form in _PCM.split())]
# FFmpeg would also follow a playlist or a reference to other files and URLs, and decode a picture of any size.
_SOUND_ONLY = {
    "format_whitelist": "wav,w64,aiff,au,caf,flac,ogg,mp3,mov,matroska,aac,amr",
    "codec_whitelist": ",".join(_CODECS),
    "protocol_whitelist": "none",
}

_DRIFT_SAMPLES = 401  # what changes more slowly than this is a microphone settling, or wind
_CLICK_BLOCKS = 3  # of that length. The loudest few set no level, since they may be the button's click
_LOUD_LEVEL, _MOST_GAIN = 0.7, 300.0


def samples_of(audio: Audio) -> np.ndarray:
    """At RATE_HZ, and equally loud whatever the microphone."""
    samples = resampled(np.frombuffer(audio.pcm, "<i2").astype(np.float32) / 32768, audio.rate_hz)
    if len(samples) < _DRIFT_SAMPLES:
        return samples[:0]
    edged = np.pad(samples, _DRIFT_SAMPLES // 2, "reflect")
    samples = samples - np.convolve(edged, np.full(_DRIFT_SAMPLES, 1 / _DRIFT_SAMPLES, np.float32), "valid")
    peaks = np.maximum.reduceat(np.abs(samples), np.arange(0, len(samples), _DRIFT_SAMPLES))
    loud = float(np.sort(peaks)[-_CLICK_BLOCKS - 1 :][0])
    return np.clip(samples * (_LOUD_LEVEL / max(loud, _LOUD_LEVEL / _MOST_GAIN)), -1, 1)


def resampled(samples: np.ndarray, rate_hz: int) -> np.ndarray:
    if rate_hz == RATE_HZ or not len(samples):
        return samples
    import av

    frame, resampler = av.AudioFrame.from_ndarray(samples[None], "flt", "mono"), av.AudioResampler(rate=RATE_HZ)
    frame.sample_rate = rate_hz
    frames = resampler.resample(frame) + resampler.resample(None)
    return np.concatenate([samples[:0], *(each.to_ndarray()[0] for each in frames)])


def audio_of(samples: np.ndarray, rate_hz: int = RATE_HZ) -> Audio:
    """Samples are from -1 to 1. Louder ones are turned down, since a file of floats may hold any."""
    scale = 32767 / max(1.0, float(np.abs(samples).max(initial=0)))
    return Audio((samples * scale).round().astype("<i2").tobytes(), rate_hz)


def read(path: Path) -> Audio:
    """Of several channels the loudest is taken, since a mix of two in opposite phase would be silent."""
    try:
        with path.open("rb") as file:
            channels, rate_hz = _decoded(file, path)
    except OSError as error:
        raise FirstsightError(f"Cannot open {path}: {error.strerror}.") from error
    if len(channels) > MAX_TALK_S * rate_hz:
        raise FirstsightError(f"{path} is over the limit of {MAX_TALK_S:.0f} seconds of speech.")
    channels = np.nan_to_num(channels, posinf=0, neginf=0)
    return audio_of(channels[:, np.abs(np.diff(channels, axis=0)).sum(axis=0).argmax()], rate_hz)


def _decoded(file: BinaryIO, path: Path) -> tuple[np.ndarray, int]:
    """[samples, channels] up to just past the limit, and their rate. A header need not give the length truly."""
    import av

    if file.seek(0, os.SEEK_END) > MAX_NOTE_BYTES:
        raise FirstsightError(f"{path} is over the limit of {MAX_NOTE_BYTES // 10**6} MB.")
    file.seek(0)
    blocks, length, rate_hz, to_floats = [], 0, 0, av.AudioResampler("flt")
    try:
        with av.open(file, "r", container_options=dict(_SOUND_ONLY), metadata_errors="ignore") as note:
            for frame in _frames(note):
                rate_hz = rate_hz or frame.sample_rate
                _check_form(path, frame.sample_rate, frame.layout.nb_channels)
                blocks += [each.to_ndarray().reshape(each.samples, -1) for each in to_floats.resample(frame)]
                if (length := length + frame.samples) > MAX_TALK_S * rate_hz:
                    break
        return np.concatenate(blocks), rate_hz
    except (av.FFmpegError, ValueError, IndexError) as error:  # the last two: it has no sound
        raise FirstsightError(f"{path} is damaged, or is not a recording. Give a {_KINDS}.") from error


def _frames(note: Any) -> Iterator[Any]:
    stream = note.streams.audio[0]
    # PyAV decodes without the container's list of codecs, and with no decoder PyAV 17 crashes.
    if stream.codec_context and stream.codec_context.name in _CODECS:
        for packet in (packets := note.demux(stream)):
            try:
                yield from packet.decode()
            except ValueError:  # the last one may be cut short, or be a tag
                if any(later.size for later in packets):
                    raise


def _check_form(path: Path, rate_hz: int, channels: int) -> None:
    if not 4000 <= rate_hz <= MAX_FILE_RATE_HZ or channels > 8:
        raise FirstsightError(f"{path} must have 4,000 to {MAX_FILE_RATE_HZ:,} Hz, and 8 channels at most.")
