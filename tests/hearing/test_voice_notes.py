"""What phones and browsers record."""

import io
import socket

import av
import numpy as np
import pytest

from firstsight.errors import FirstsightError
from firstsight.hearing import sound
from tests.hearing.test_sound import tone


class Pipe(io.BytesIO):
    """A browser's recorder cannot go back to write the length."""

    def seekable(self):
        return False

    seek = tell = None


def note(path, container="webm", codec="libopus", rate_hz=48000, seconds=1, channels=(1,), **options):
    file, layout = Pipe() if container == "webm" else io.BytesIO(), "mono" if len(channels) == 1 else "stereo"
    with av.open(file, "w", container, options) as output:
        stream = output.add_stream(codec, rate_hz, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.outer(channels, tone(rate_hz, seconds)).astype("f4"), "fltp", layout)
        frame.sample_rate, frame.pts = rate_hz, 0
        output.mux(stream.encode(frame) + stream.encode(None))
    path.write_bytes(file.getvalue())
    return path


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"channels": (1, -1)},
        {"container": "ipod", "codec": "aac", "rate_hz": 44100, "channels": (0, 1)},
        {"container": "ipod", "codec": "alac", "rate_hz": 24000},
        {"container": "mp4", "codec": "aac", "movflags": "frag_keyframe+empty_moov"},
        {"container": "adts", "codec": "aac", "rate_hz": 16000},
    ],
)
def test_a_voice_note_is_heard_whatever_its_name(tmp_path, form):
    audio = sound.read(note(tmp_path / "note: 1.wav", **form))
    spectrum = np.abs(np.fft.rfft(np.frombuffer(audio.pcm, "<i2")))
    assert audio.duration_ms == pytest.approx(1000, abs=100)
    assert spectrum.argmax() / audio.duration_ms * 1000 == pytest.approx(440, abs=2)


def test_a_long_note_is_refused_without_being_decoded_to_its_end(tmp_path, monkeypatch):
    frames, path = [], note(tmp_path / "long.aac", "adts", "aac", 8000, seconds=90)
    monkeypatch.setattr(sound, "_check_form", lambda *form: frames.append(form))
    with pytest.raises(FirstsightError, match="limit of 20 seconds"):
        sound.read(path)
    assert len(frames) * 1024 < 21 * 8000
    with path.open("r+b") as file:
        file.truncate(sound.MAX_NOTE_BYTES + 1)
    with pytest.raises(FirstsightError, match="limit of 100 MB"):
        sound.read(path)


def test_a_cut_or_scrambled_note_is_heard_or_named(tmp_path):
    chance = np.random.default_rng(0)
    for form in ({}, {"container": "ipod", "codec": "aac"}):
        whole = note(tmp_path / "note", seconds=0.3, **form).read_bytes()
        for _ in range(40):
            damaged = np.frombuffer(whole, np.uint8)[
                : chance.choice([len(whole), chance.integers(1, len(whole))])
            ].copy()
            damaged[chance.integers(len(damaged), size=4)] = chance.integers(256, size=4)
            (tmp_path / "note").write_bytes(damaged.tobytes())
            try:
                sound.read(tmp_path / "note")
            except FirstsightError as error:
                assert str(error).startswith(f"{tmp_path / 'note'} ")


def test_a_playlist_opens_no_other_file_or_address(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    note(tmp_path / "other.aac", "adts", "aac")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        lists = {
            "list.ffconcat": "ffconcat version 1.0\nfile other.aac\n",
            "near.m3u8": playlist.format("other.aac"),
            "far.m3u8": playlist.format(f"http://127.0.0.1:{server.getsockname()[1]}/other.aac"),
        }
        for name, text in lists.items():
            (tmp_path / name).write_text(text)
            with pytest.raises(FirstsightError, match="not a recording"):
                sound.read(tmp_path / name)
        with pytest.raises(BlockingIOError):
            server.accept()
