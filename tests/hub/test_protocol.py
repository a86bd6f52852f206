import json
import re
import struct
from contextlib import suppress
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight import protocol
from firstsight.protocol import (
    Adjustment,
    Beat,
    Capture,
    Chunk,
    Closed,
    Control,
    Cue,
    End,
    Meter,
    Next,
    ProtocolError,
    Text,
    Transcript,
    Vitals,
    Voice,
    decode,
)

EXAMPLES = [
    Capture(boot=7, request=1, mode="find", words='café "mug"', stream=True, image=b"\xff\xd8FS"),
    Control(boot=7, request=3, action="repeat", cancels=2),
    Voice(boot=7, request=2, index=3, rate_hz=16000, last=True, cut=True, pcm=b"\1\2"),
    Transcript(text="Where is the dog?"),
    Adjustment(setting="louder"),
    Cue(line=1, in_ms=0, audio_ms=900),
    Closed(why="silence"),
    Vitals(boot=2**32 - 1, rssi_dbm=-58),
    Chunk(boot=7, request=1, index=65535, rate_hz=22050, tone=True, pcm=b"\1\2"),
    Text(kind="headline", text="Dog ahead."),
    End(status="error", error="why", stages_ms={"frame": 2}),
    Beat(hub=5, menu=("Read",)),
    Next(boot=7, request=1),
    Meter(boot=7, request=1, volume=80),
]


def test_every_message_round_trips():
    assert {type(each) for each in EXAMPLES} == set(get_args(protocol.Up | protocol.Down))
    for message in EXAMPLES:
        assert decode(message.channel, message.encode()) == message


def test_headers_are_as_documented():
    chunk = Chunk(boot=7, request=1, index=2, rate_hz=22050, pcm=b"ab").encode()
    assert chunk == struct.pack("<2sBBIIHH", b"FS", 1, 0, 7, 1, 2, 22050) + b"ab"
    assert decode("frame", b'FS\x01\x0b\x00{"boot": 7}JPEG') == Capture(boot=7, image=b"JPEG")


def test_the_documented_json_decodes():
    page = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text()
    examples = [each for each in re.findall(r'\{"[^{}]*(?:\{[^{}]*\})?\}', page) if '"request"' in each]
    assert len(examples) >= 6
    for example in examples:
        fields = json.loads(example)
        down = "hub" if fields.get("kind") in ("beat", "next", "meter", "closed") else "text"
        message = decode("control" if "action" in fields else down if "kind" in fields else "status", example.encode())
        assert fields.items() <= json.loads(message.encode()).items()


def test_a_bare_jpeg_means_describe():
    assert decode("frame", b"\xff\xd8abc") == Capture(mode="describe", image=b"\xff\xd8abc")


@pytest.mark.parametrize(
    ("channel", "payload"),
    [
        ("frame", b"FS"),
        ("frame", b"FS\x02\x02\x00{}"),
        ("frame", b'FS\x01\x11\x00{"mode":"secret"}'),
        ("control", b'{"action": "secret"}'),
        ("control", b'{"action": "stop", "request": -1}'),
        ("control", b'{"action": "stop", "x": "' + b"x" * 9000 + b'"}'),
        ("status", b'{"rssi_dbm": NaN}'),
        ("other", b"{}"),
    ],
)
def test_malformed_messages_are_refused_without_being_quoted(channel, payload):
    with pytest.raises(ProtocolError) as caught:
        decode(channel, payload)
    assert "secret" not in str(caught.value)
    assert caught.value.__cause__ is None


@given(st.sampled_from(EXAMPLES), st.integers(0, 80), st.binary(max_size=4), st.booleans())
def test_damage_gives_a_message_of_the_channel_or_a_protocol_error(message, place, junk, cut):
    whole = message.encode()
    with suppress(ProtocolError):
        damaged = whole[:place] + junk + (b"" if cut else whole[place + 1 :])
        assert decode(message.channel, damaged).channel == message.channel
