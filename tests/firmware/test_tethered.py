"""The unmodified main.py against the runtime, over a pty that sends 11 KB/s."""

import random
import sys

import pytest
from PIL import Image

from firstsight import protocol
from firstsight.config import change_setting
from firstsight.link import pairings
from firstsight.link.serial import Port, PortError, SerialLink
from firstsight.meaning.events import Done
from firstsight.samples import PHOTO
from firstsight.wearable import ServeProcess
from firstsight_firmware import lines, sounds
from tests.firmware import heard
from tests.firmware.simulator import until
from tests.firmware.test_over_wifi import CLICK, DOG, READY, dog
from tests.hub.rig import Rig, Scripted, utterance


def test_serve_answers_a_press_with_the_real_models_and_every_sample_is_played(new_board, bundle, tmp_path, capsys):
    Image.open(PHOTO).resize((320, 240)).save(tmp_path / "320.jpg", quality=80)
    board = new_board().install(networks=())
    board.order(scene=str(tmp_path / "{width}.jpg"))
    down = bytearray()
    board.garble = lambda data, upward: data if upward else down.extend(data) or data

    def sent(kind):
        found = [message for line in bytes(down).splitlines() if (message := lines.unpack(line))]
        decoded = [protocol.decode(channel, payload) for _, channel, payload in found if channel != "hello"]
        return [message for message in decoded if isinstance(message, kind)]

    change_setting("detail", False)
    with ServeProcess("--serial", board.port, "--bundle", bundle.folder):
        board.power_on().hears(READY)
        board.press()
        (end,) = until(lambda: sent(protocol.End), 180)
        assert (end.status, end.error) == ("ok", None)
        pcm = b"".join(chunk.pcm for chunk in sent(protocol.Chunk))
        board.hears(pcm)
    first = sent(protocol.Text)[0]
    assert first.kind == "headline"
    assert heard.pcm(board.events()) == sounds.tone("start") + READY + CLICK + pcm
    assert heard.unbroken(board.events(), pcm[: 2 * int(first.audio_ms * 22.05)])
    with capsys.disabled():
        size = (tmp_path / "320.jpg").stat().st_size
        print(f"\nOver USB, press to audio: {heard.press_to_audio_ms(board.events(), pcm):.0f} ms for {size} bytes")


@pytest.mark.parametrize("python", [None, sys.executable], ids=["micropython", "cpython"])
def test_noise_both_ways_costs_nothing_between_lines(new_board, python):
    board = new_board(python).install(networks=())
    chance = random.Random(1)

    def noise(data, upward):
        junk = [b"\x03\x04", b"~AAAA", b"E (1234) cam_hal: FB-OVF\r\n", chance.randbytes(30)]
        return data.replace(b"\n", b"\n" + b"".join(chance.sample(junk, 4)) + b"\n")

    board.garble = noise
    with Rig(Scripted(dog), links=[SerialLink(board.port)]):
        board.power_on().hears(READY)
        assert [event["allowed"] for event in board.events("ctrl-c")][-1] is False
        board.press()
        board.hears(DOG.audio.pcm)


def test_noise_within_speech_is_never_played(new_board):
    board = new_board().install(networks=())
    with Rig(Scripted(dog), links=[SerialLink(board.port)]):
        board.power_on().hears(READY)
        damage = iter([True] * 4)
        board.garble = lambda data, upward: (
            data[:900] + b"AAAA" + data[904:] if len(data) > 2000 and next(damage, 0) else data
        )
        board.press()
        board.hears(heard.clip("broken"))
    before = heard.pcm(board.events()).split(CLICK)[1].removesuffix(heard.clip("broken"))
    assert set(before) <= set(b"Dog ahead.")


def test_unplugging_mid_sentence_is_heard_and_survived(new_board):
    long = utterance("A very long sentence.", seconds=60)
    answers = iter([long, DOG])
    board = new_board().install(networks=())
    with Rig(Scripted(lambda request, cancel: iter([next(answers), Done("ok")])), links=[SerialLink(board.port)]):
        board.power_on().hears(READY)
        board.press()
        until(lambda: long.audio.pcm[:20000] in heard.pcm(board.events()))
        board.plug(False)
        board.hears(heard.clip("no_answer"))
        until(lambda: board.events("ctrl-c")[-1]["allowed"])
        board.plug(True)
        board.hears(READY, times=2)
        board.press()
        board.hears(DOG.audio.pcm)


def test_an_unpaired_wearable_gets_nothing_over_usb_either(new_board):
    board = new_board().install(networks=())
    pairings.unpair("lapel")
    with Rig(Scripted(dog), links=[SerialLink(board.port)]) as rig:
        board.power_on()
        until(lambda: board.events("ctrl-c"))
        board.press()
        board.hears(heard.clip("no_companion"))
    assert rig.pipeline.requests == []


def test_a_port_that_does_not_open_names_the_cause(new_board, tmp_path):
    with pytest.raises(PortError, match="Nothing is plugged in"):
        Port(str(tmp_path / "missing"))
    board = new_board().power_on()
    with Port(board.port), pytest.raises(PortError, match="Another program"):
        Port(board.port)
