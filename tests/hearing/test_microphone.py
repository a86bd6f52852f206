"""The real PortAudio. Its microphone is the monitor of a real PulseAudio's output."""

import subprocess
import sys

from firstsight.hub.microphones import Microphones
from firstsight.meaning.events import Audio
from firstsight.speech.output import Player
from tests.hub.rig import until
from tests.playback.test_sound_server import SPEECH, server  # noqa: F401

# PortAudio lists its devices once, as it is imported.
LISTEN = """
import itertools, numpy
from firstsight.hearing import microphone
with microphone.recording("pulse") as blocks:
    levels = (numpy.median(numpy.frombuffer(block.pcm, "<i2")) for block in itertools.islice(blocks, 200))
    print(any(abs(level - 9000) < 100 for level in levels))
"""


def test_it_records_what_the_sound_server_hears(server):  # noqa: F811
    with Player() as player:
        player.play(Audio(SPEECH.pcm * 60, SPEECH.rate_hz))
        assert subprocess.run([sys.executable, "-c", LISTEN], capture_output=True, text=True).stdout == "True\n"


def test_a_microphone_that_is_not_there_is_reported_as_lost(caplog):
    microphones = Microphones()
    microphones.open("glasses", "no such microphone")
    assert until(lambda: microphones.take("glasses")) == [None]
    assert "microphone" in caplog.text
