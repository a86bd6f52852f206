"""The player against a sound card in software."""

import sys
import threading
import time
import types

import numpy as np
import pytest

from firstsight.hearing import microphone
from firstsight.meaning.events import Audio
from firstsight.speech.output import OutputError, Player

WORD = Audio(np.arange(1000, 1000 + 6615, dtype="<i2").tobytes(), 22050)
WINDOWS = ["MME", "Windows DirectSound", "Windows WASAPI", "Windows WDM-KS"]


class PortAudioError(Exception):
    pass


class Card:
    """Sleeps when closed or after a second of digital silence, and swallows 500 ms when it wakes."""

    latency = 0.08

    def __init__(self, name, rates_hz):
        self.name, self.rates_hz = name, rates_hz
        self.heard = bytearray()
        self.written_s = self.awake_s = self.silent_s = 0.0
        self.plugged = True

    def start(self):
        self.awake_s = 0.0

    close = start

    def write(self, data):
        if not self.plugged:
            raise PortAudioError("Unanticipated host error")
        seconds = len(data) / 2 / self.samplerate
        self.silent_s = 0 if any(data) else self.silent_s + seconds
        self.awake_s = 0 if self.silent_s > 1 else self.awake_s + seconds
        if self.awake_s > 0.5:
            self.heard += data
        self.written_s += seconds
        time.sleep(seconds / 10)

    def speech(self):
        samples = np.frombuffer(bytes(self.heard), "<i2")
        return samples[np.abs(samples) > 1].tobytes()


@pytest.fixture(autouse=True)
def no_sound_server(monkeypatch, tmp_path):
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")


class Stream:
    def __init__(self, card, samplerate):
        self.card, self.samplerate, self.latency, self.closed = card, samplerate, card.latency, False
        card.samplerate, self.start = samplerate, card.start

    def write(self, data):
        if self.closed:
            raise PortAudioError("Invalid stream pointer")
        self.card.write(data)

    def read(self, frames):
        if self.closed:
            raise PortAudioError("Invalid stream pointer")
        return self.card.name.encode(), False

    def close(self):
        self.closed = True
        self.card.close()


class Driver:
    """sounddevice over PortAudio: the list is made at the start, and a device is opened by its place in today's."""

    PortAudioError = PortAudioError
    default = types.SimpleNamespace(hostapi=0)

    def __init__(self, cards, apis):
        self.cards, self.apis, self.streams = cards, apis, []
        self._initialize()

    def _initialize(self):
        rows = [(api, place, card.name) for api in range(len(self.apis)) for place, card in enumerate(self.cards)]
        form = {"max_input_channels": 1, "max_output_channels": 2, "default_samplerate": 48000.0}
        self.rows = [
            {"index": index, "name": name[:31] if self.apis[api] == "MME" else name, "hostapi": api, "place": place}
            | form
            for index, (api, place, name) in enumerate(rows)
        ]

    def _terminate(self):
        assert all(stream.closed for stream in self.streams), "it would free a stream that is in use"

    def query_hostapis(self):
        return [{"name": name} for name in self.apis]

    def query_devices(self, device=None, kind=None):
        if kind is None:
            return self.rows
        found = [row for row in self.rows if device.lower() in row["name"].lower()] if device else self.rows[:1]
        if len(found) != 1:
            raise ValueError(f"No one device matches {device!r}") if device else PortAudioError("device -1")
        return found[0]

    def check_output_settings(self, device, samplerate, **_):
        place = self.rows[device]["place"]
        if place >= len(self.cards) or samplerate not in self.cards[place].rates_hz:
            raise PortAudioError("Invalid device or sample rate")
        return self.cards[place]

    def RawOutputStream(self, device, samplerate, **_):
        self.streams.append(Stream(self.check_output_settings(device, samplerate), samplerate))
        return self.streams[-1]

    RawInputStream = RawOutputStream


@pytest.fixture
def cards(monkeypatch, request):
    cards = [Card("Loudspeaker", [22050, 48000]), Card("USB earphones", [48000])]
    monkeypatch.setitem(sys.modules, "sounddevice", Driver(cards, getattr(request, "param", ["ALSA"])))
    return cards


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_sleeping_output_swallows_no_word(cards):
    with Player() as player:
        player.play(WORD)
        player.wait()
        assert cards[0].speech() == WORD.pcm
        idle_from_s = cards[0].written_s
        until(lambda: cards[0].written_s > idle_from_s + 3)
        player.play(WORD)
        player.wait()
    assert cards[0].speech() == WORD.pcm * 2


def test_stop_drops_the_rest_and_nothing_counts_as_played(cards):
    played = []
    with Player() as player:
        player.play(Audio(WORD.pcm * 2000, 22050), lambda: played.append("stopped"))
        until(cards[0].speech)
        player.stop()
        assert not player.busy
        at_stop = len(cards[0].speech())
        player.play(Audio(b"", 22050), lambda: played.append("next"))
        player.wait()
    assert played == ["next"]
    assert len(cards[0].speech()) - at_stop <= 882  # the block that was being written


def test_a_card_that_blocks_for_ever_takes_no_more_audio(cards, monkeypatch):
    release = threading.Event()
    cards[0].write = lambda data: release.wait()
    with Player() as player:
        monkeypatch.setattr("firstsight.speech.output.STALL_S", 0.05)
        until(lambda: player.check() or player.lost)
        with pytest.raises(OutputError, match="takes no more sound"):
            player.play(WORD)
        release.set()


def test_a_card_with_one_rate_gets_the_same_duration(cards):
    with Player("earphones") as player:
        player.play(WORD)
        player.wait()
    assert Audio(cards[1].speech(), 48000).duration_ms == pytest.approx(300)


def test_lost_earphones_are_reported_and_the_loudspeaker_stays_silent(cards):
    told = threading.Event()
    with Player("earphones", on_lost=lambda error: told.set()) as player:
        player.play(Audio(WORD.pcm * 200, 22050))
        cards[1].plugged = False
        with pytest.raises(OutputError, match="USB earphones went away"):
            player.wait()
        with pytest.raises(OutputError):
            player.play(WORD)
    assert told.wait(30)
    assert cards[0].written_s == 0


def heard_on(card, name):
    with Player(name) as player:
        player.play(WORD)
        player.wait()
    return card.speech() == WORD.pcm


@pytest.mark.parametrize("cards", [["ALSA"], WINDOWS], indirect=True)
@pytest.mark.parametrize("name", ["openrun", "Headphones (OpenRun Pro by Shokz)", "open shokz"])
def test_earphones_that_are_plugged_in_later_are_found_by_name(cards, name):
    cards.append(Card("Headphones (OpenRun Pro by Shokz)", [22050]))
    assert heard_on(cards[-1], name)


@pytest.mark.parametrize("cards", [WINDOWS], indirect=True)
def test_a_name_that_each_host_api_lists_is_one_output_and_two_outputs_are_not_guessed_between(cards):
    with Player("earphones") as first, Player(first.name) as second:
        assert second.name == "USB earphones"
    cards.append(Card("Other earphones", [22050]))
    with pytest.raises(OutputError, match=r"Several.*: Loudspeaker, USB earphones, Other earphones$"):
        Player("earphones")


def test_a_loudspeaker_that_takes_the_earphones_number_stays_silent(cards):
    cards[1] = Card("Television", [22050, 48000])
    with pytest.raises(OutputError, match="No sound output matches"):
        Player("earphones")


def test_earphones_that_come_back_as_another_card_are_the_same_output(cards):
    cards.append(Card("Shokz: USB Audio (hw:2,0)", [22050]))
    with Player("Shokz") as player:
        cards[-1] = Card("Shokz: USB Audio (hw:3,0)", [22050])
    assert heard_on(cards[-1], player.name)


@pytest.mark.parametrize("cards", [WINDOWS], indirect=True)
def test_a_microphone_that_is_plugged_in_later_is_found_while_speech_goes_on(cards):
    with Player("Loudspeaker") as player:
        cards.insert(0, Card("Headset", [48000]))
        with microphone.recording("headset") as blocks:
            assert next(blocks).pcm == b"Headset"
        idle_from_s = cards[1].written_s
        until(lambda: cards[1].written_s > idle_from_s + 1)
        player.play(WORD)
        player.wait()
    assert (cards[1].speech(), cards[0].written_s) == (WORD.pcm, 0)


def test_a_missing_output_is_named_beside_those_that_exist(cards):
    with pytest.raises(OutputError, match=r"'Shokz'.*Loudspeaker, USB earphones"):
        Player("Shokz")
    cards.clear()
    with pytest.raises(OutputError, match="no sound output"):
        Player()


def test_missing_portaudio_says_how_to_install_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "sounddevice", raising=False)
    monkeypatch.setattr("ctypes.util.find_library", lambda name: None)
    monkeypatch.setattr("platform.system", lambda: "Linux")
    with pytest.raises(OutputError, match="libportaudio2"):
        Player()
