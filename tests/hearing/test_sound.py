import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from firstsight import protocol
from firstsight.errors import FirstsightError
from firstsight.hearing import sound
from firstsight.meaning.events import Audio
from firstsight.protocol import adpcm
from firstsight_bench.hearing.understanding import word_errors
from firstsight_firmware import codec


def tone(rate_hz, seconds=1):
    return 0.2 * np.sin(2 * np.pi * 440 * np.arange(round(rate_hz * seconds)) / rate_hz)


@pytest.mark.parametrize(
    ("rate_hz", "subtype", "channels"),
    [
        (8000, "ULAW", [1]),
        (11025, "PCM_U8", [1]),
        (16000, "PCM_16", [0.02]),
        (22050, "IMA_ADPCM", [1]),
        (44100, "PCM_24", [1, -1]),
        (48000, "FLOAT", [0, 30]),
        (96000, "PCM_32", [0, 0, 1, 0, 0, 0]),
    ],
)
def test_any_common_wav_gives_the_same_samples(tmp_path, rate_hz, subtype, channels):
    soundfile.write(tmp_path / "a.wav", np.outer(tone(rate_hz), channels), rate_hz, subtype)
    samples = sound.samples_of(sound.read(tmp_path / "a.wav"))
    assert np.std(samples[1000:15000] - 3.5 * tone(16000)[1000:15000]) < 0.035


@pytest.mark.parametrize("form", ["wav", "rf64", "w64", "aiff", "au", "caf", "flac", "ogg", "mp3"])
def test_other_kinds_of_file_are_heard_with_all_their_channels(tmp_path, form):
    channels = [0, 1] if form == "mp3" else [0] * 7 + [1]
    soundfile.write(tmp_path / "a", np.outer(tone(16000), channels), 16000, format=form)
    samples = sound.samples_of(sound.read(tmp_path / "a"))
    assert np.std(samples[1000:15000] - 3.5 * tone(16000)[1000:15000]) < 0.035


def test_a_file_that_ends_within_a_sample_or_in_other_data_is_heard(tmp_path):
    for name, spoil in {"a.wav": lambda whole: whole[: 44 + 8193], "a.mp3": lambda whole: whole + b"junk" * 99}.items():
        soundfile.write(path := tmp_path / name, tone(16000), 16000)
        path.write_bytes(spoil(path.read_bytes()))
        assert sound.read(path).duration_ms > 250


def test_a_microphones_offset_and_the_buttons_click_do_not_hide_a_faint_voice():
    faint = tone(16000) / 100 + 0.1
    faint[-20:] = 1
    assert np.std(sound.samples_of(sound.audio_of(faint))[1000:15000]) > 0.01


def test_a_bad_file_is_named(tmp_path):
    soundfile.write(tmp_path / "long.wav", tone(8000, 20.1), 8000)
    soundfile.write(tmp_path / "rare.wav", tone(8000), 8000, "G721_32")  # which FFmpeg would decode as noise
    soundfile.write(tmp_path / "wide.wav", np.outer(tone(8000), [1] * 9), 8000)
    (tmp_path / "text.wav").write_text("words")
    (tmp_path / "empty.wav").touch()
    causes = {"long.wav": "limit of 20", "text.wav": "not a recording", "empty.wav": "damaged", "gone": "No such"}
    for name, cause in (causes | {"rare.wav": "not a recording", "wide.wav": "8 channels"}).items():
        with pytest.raises(FirstsightError, match=f"{name}.*{cause}"):
            sound.read(tmp_path / name)


@given(st.binary(max_size=2000), st.integers(8000, 48000))
def test_any_audio_gives_samples_in_range(half, rate_hz):
    assert (np.abs(sound.samples_of(Audio(half * 2, rate_hz))) <= 1).all()


@given(st.binary(min_size=3, max_size=300), st.integers(0, 65535), st.booleans())
def test_any_adpcm_from_the_firmware_decodes_to_two_samples_a_byte(block, index, last):
    payload = codec.encode_voice({"boot": 7, "request": 2}, index, codec.ADPCM | codec.LAST * last, 8000, block)
    voice = protocol.decode("voice", payload)
    assert voice == protocol.Voice(boot=7, request=2, index=index, rate_hz=8000, last=last, pcm=adpcm.decode(block))
    assert len(voice.pcm) == 4 * (len(block) - 3)


def test_adpcm_is_the_standard_one():
    block = bytes(3) + bytes.fromhex("77770123456789abcdef")
    by_audioop = [11, 41, 104, 240, 259, 311, 392, 494, 614, 792]
    by_audioop += [1100, 1731, 1641, 1395, 1022, 546, -9, -830, -2253, -5163]
    assert np.frombuffer(adpcm.decode(block), "<i2").tolist() == by_audioop


def test_word_errors():
    assert [word_errors(["a", "b", "c"], heard) for heard in ("abc", "ac", "axbc", "xbx", "")] == [0, 1, 1, 2, 3]
