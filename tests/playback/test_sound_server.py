"""The player against a real PulseAudio, whose outputs are files."""

import os
import shutil
import signal
import subprocess
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from firstsight.meaning.events import Audio
from firstsight.speech import output
from firstsight.speech.output import OutputError, Player
from tests.playback.test_output import until

SPEECH = Audio(np.full(22050, 9000, "<i2").tobytes(), 22050)


class Server:
    def __init__(self, stack, folder):
        self.stack, self.folder, self.modules = stack, folder, {}

    def connect(self, name, description):
        options = [f"sink_name={name}", f"sink_properties=device.description={description}", "rate=22050", "channels=1"]
        self.modules[name] = pactl("load-module", "module-null-sink", "norewinds=1", *options).strip()
        record = ["parec", "--latency-msec=20", "--rate=22050", "--channels=1", f"--device={name}.monitor"]
        recorder = subprocess.Popen(record, stdout=self.stack.enter_context((self.folder / name).open("wb")))
        self.stack.enter_context(recorder)
        self.stack.callback(recorder.kill)
        until(lambda: self.recorded(name).size)

    def recorded(self, name):
        return np.fromfile(self.folder / name, "<i2")

    def speech_s(self, name):
        return np.count_nonzero(self.recorded(name) > 1000) / 22050


def pactl(*arguments):
    return subprocess.run(["pactl", *arguments], check=True, capture_output=True, text=True).stdout


@pytest.fixture
def server(monkeypatch):
    if not all(map(shutil.which, ("pulseaudio", "pactl", "parec"))):
        pytest.skip("needs pulseaudio and pulseaudio-utils")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # a socket's path must be short
        monkeypatch.setenv("PULSE_SERVER", f"unix:{folder}/socket")
        monkeypatch.setenv("PULSE_COOKIE", f"{folder}/cookie")
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--log-level=error"]
        command += [f"--load=module-native-protocol-unix socket={folder}/socket auth-anonymous=1"]
        private = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
        nowhere = {f"DBUS_{bus}_BUS_ADDRESS": f"unix:path={folder}/none" for bus in ("SESSION", "SYSTEM")}
        process = stack.enter_context(subprocess.Popen(command, env=private | nowhere))
        stack.callback(process.kill)
        until((folder / "socket").exists)
        server = Server(stack, folder)
        server.process = process
        server.connect("bluez_sink", "OpenRun")  # first, so it is the default
        server.connect("alsa_output", "Loudspeaker")
        yield server


@pytest.mark.parametrize("device", ["openrun", ""])
def test_speech_never_follows_lost_earphones_to_the_loudspeaker(server, device):
    told = threading.Event()
    with Player(device, on_lost=lambda error: told.set()) as player:
        player.play(Audio(SPEECH.pcm * 60, 22050))
        until(lambda: server.speech_s("bluez_sink") > 0.1)
        pactl("unload-module", server.modules["bluez_sink"])
        with pytest.raises(OutputError, match="OpenRun went away"):
            player.wait()
    assert told.wait(30)
    with pytest.raises(OutputError, match=r"No sound output matches 'OpenRun'.*Loudspeaker"):
        Player(player.name)
    at_loss = server.recorded("alsa_output").size
    until(lambda: server.recorded("alsa_output").size > at_loss + 11025)
    assert server.speech_s("alsa_output") == 0


def test_all_of_the_speech_reaches_the_named_output_and_no_other(server):
    with Player("OpenRun") as player:
        player.play(SPEECH)
        player.wait()
        until(lambda: server.speech_s("bluez_sink") > 0.9)
    assert server.speech_s("alsa_output") == 0


def test_a_server_that_stops_taking_audio_is_reported_and_no_card_stands_in(server, monkeypatch):
    told = threading.Event()
    monkeypatch.setattr(output, "STALL_S", 2.0)
    with Player(on_lost=lambda error: told.set()) as player:
        server.process.send_signal(signal.SIGSTOP)
        assert told.wait(30)
        with pytest.raises(OutputError, match="does not answer"):
            player.play(SPEECH)
    monkeypatch.setattr(output, "STALL_S", 0.2)
    with pytest.raises(OutputError, match="does not answer"):
        Player()
