"""The unmodified main.py against the runtime and a real broker, over TLS."""

import socket
import sys
import time
from contextlib import closing

import pytest

from firstsight import protocol
from firstsight.config import change_setting
from firstsight.link import certificate
from firstsight.link.mqtt import MqttLink
from firstsight.link.pairings import Credentials
from firstsight.link.supervisor import EmbeddedBroker
from firstsight.meaning.events import Done, Tick
from firstsight.samples import PHOTO
from firstsight_firmware import sounds
from tests.firmware import heard
from tests.firmware.simulator import network, until
from tests.hub.rig import Mosquitto, Rig, Scripted, utterance

READY, CLICK = sounds.tone("ready"), sounds.tone("capture")
DOG = utterance("Dog ahead.", seconds=1)


def dog(request, cancel):
    if request.stream:
        yield Tick()
    else:
        yield DOG
    yield Done("ok")


def mosquitto_for(board, folder):
    broker = Mosquitto(folder / "mosquitto", {"hub": "secret", "lapel": board.settings["password"]}, ["hub"])
    board.change(port=broker.port)
    login = Credentials("hub", "secret", certificate.certificate_file(), "firstsight")
    return broker, MqttLink(login, "127.0.0.1", broker.port, shared=True)


@pytest.fixture
def sent(monkeypatch):
    """All that the runtime sends."""
    messages, send = [], MqttLink.send

    def spy(link, device, channel, payload):
        messages.append(protocol.decode(channel, payload))
        send(link, device, channel, payload)

    monkeypatch.setattr(MqttLink, "send", spy)
    return messages


def test_a_press_is_answered_by_the_real_models_and_every_sample_is_played(new_board, pipeline, sent, capsys):
    change_setting("detail", False)
    with Rig(pipeline) as rig:
        board = new_board().install(rig.port)
        board.order(scene=str(PHOTO))
        board.power_on().hears(READY)
        board.press()
        until(lambda: any(isinstance(message, protocol.End) for message in sent), 180)
        pcm = b"".join(message.pcm for message in sent if isinstance(message, protocol.Chunk))
        board.hears(pcm)
    texts = [message for message in sent if isinstance(message, protocol.Text)]
    assert texts[0].kind == "headline"
    assert heard.pcm(board.events()) == sounds.tone("start") + READY + CLICK + pcm
    assert heard.unbroken(board.events(), pcm[: 2 * int(texts[0].audio_ms * 22.05)])
    with capsys.disabled():
        print(f"\nOver Wi-Fi, press to audio: {heard.press_to_audio_ms(board.events(), pcm):.0f} ms")


def test_it_runs_under_cpython_too_and_reports_its_health(new_board, monkeypatch):
    with Rig(Scripted(dog)) as rig:
        statuses, received = [], rig.hub.received

        def spy(link, device, channel, payload):
            statuses.extend([protocol.decode(channel, payload)] if channel == "status" else [])
            received(link, device, channel, payload)

        monkeypatch.setattr(rig.hub, "received", spy)
        board = new_board(sys.executable).install(rig.port).power_on()
        board.hears(READY)
        board.press()
        board.hears(DOG.audio.pcm)
    assert (statuses[0].rssi_dbm, statuses[0].temperature_c) == (-58, 45)


def test_speech_has_no_gap_while_large_frames_stream_up(new_board, tmp_path):
    (tmp_path / "large.jpg").write_bytes(b"\xff\xd8" + bytes(300_000))
    warning = utterance("Person on your left.", seconds=3)
    unsaid = [warning]

    def watch(request, cancel):
        if request.stream:
            yield Tick()
            while unsaid:
                yield unsaid.pop()
        yield Done("ok")

    with Rig(Scripted(watch)) as rig:
        board = new_board().install(rig.port)
        board.order(scene=str(tmp_path / "large.jpg"))
        board.power_on().hears(READY)
        board.press(hold_ms=800 + 2 * 1500 + 750)  # to the menu's third entry
        board.press()
        board.hears(warning.audio.pcm)
        assert heard.unbroken(board.events(), warning.audio.pcm)
        assert {request.mode for request in rig.pipeline.requests[1:]} == {"watch"}
        assert [len(request.image) for request in rig.pipeline.requests[:4]] == [300_002] * 4
        board.order(button=heard.taps(1, 800 + 3 * 1500 + 750))  # Louder, after which it goes on
        until(lambda: [(each.mode, each.settings.volume) for each in rig.pipeline.requests[-2:]] == [("watch", 95)] * 2)


def test_two_presses_repeat_the_answer_before_them(new_board):
    answers = iter([DOG])

    def script(request, cancel):
        yield next(answers, utterance("Cat ahead."))
        yield Done("ok")

    with Rig(Scripted(script)) as rig:
        board = new_board().install(rig.port).power_on()
        board.hears(READY)
        board.press()
        board.hears(DOG.audio.pcm)
        board.press(2)
        board.hears(DOG.audio.pcm, times=2)
    assert b"Earlier" in heard.pcm(board.events())


def test_it_is_answered_again_after_the_broker_restarts(new_board, tmp_path):
    board = new_board().install()
    broker, link = mosquitto_for(board, tmp_path)
    with closing(broker), Rig(Scripted(dog), link):
        board.power_on().hears(READY)
        broker.close()
        broker.start()
        board.hears(READY, times=2)
        board.press()
        board.hears(DOG.audio.pcm)


def test_a_companion_that_dies_mid_sentence_is_heard_to_be_gone(new_board):
    sentence = utterance("A very long sentence.", seconds=60)
    board = new_board().install()
    with Rig(Scripted(lambda request, cancel: iter([sentence, Done("ok")]))) as rig:
        board.change(port=rig.port)
        board.power_on().hears(READY)
        board.press()
        until(lambda: sentence.audio.pcm[:20000] in heard.pcm(board.events()))
    board.hears(heard.clip("no_companion"))
    assert heard.pcm(board.events()).endswith(heard.clip("no_companion"))


@pytest.mark.parametrize("wrong", ["certificate", "password"])
def test_a_wrong_certificate_or_password_gets_no_frame_and_is_heard(new_board, wrong):
    with Rig(Scripted(dog)) as rig:
        board = new_board().install(rig.port)
        stranger = b"".join(certificate._generate()[1].splitlines()[1:-1]).decode()
        board.change(**{wrong: stranger[: 32 if wrong == "password" else None]})
        board.power_on()
        until(lambda: board.state().wifi == "not_paired")
        board.press()
        board.hears(heard.clip("not_paired"))
        assert rig.pipeline.requests == []


def test_it_moves_on_from_a_network_with_no_companion(new_board):
    with Rig(Scripted(dog)) as rig:
        board = new_board().install(rig.port, networks=("Café", "Phone"))
        board.order(air={"Café": network(address=None), "Phone": network()})
        board.power_on().hears(READY)
    assert [event["ssid"] for event in board.events("join")][:2] == ["Café", "Phone"]


def test_it_says_when_wifi_is_gone_and_finds_the_companion_at_a_new_address(new_board):
    board = new_board().install()
    with Rig(Scripted(dog)) as rig:
        board.change(port=rig.port)
        board.power_on().hears(READY)
        board.order(air={})
        until(lambda: board.state().wifi == "no_wifi")
        board.press()
        board.hears(heard.clip("no_wifi"))
    broker = EmbeddedBroker("127.0.0.2", rig.port)
    with closing(broker), Rig(Scripted(dog), MqttLink(broker.credentials, "127.0.0.2", rig.port, shared=False)):
        board.order(air={"Home": network("127.0.0.2")})
        board.hears(READY, times=2)
    assert not board.events("starved")


def test_attempts_grow_further_apart(new_board):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        new_board().install(server.getsockname()[1]).power_on()
        times = []
        for _ in range(4):
            server.accept()[0].close()
            times.append(time.monotonic())
    assert times[3] - times[2] > 1.9


def test_a_crash_restarts_the_board(new_board):
    board = new_board().install(networks=()).power_on()
    board.hears(sounds.tone("start"))
    board.order(temperature_c="a driver's nonsense")
    until(lambda: "TypeError" in board.errors())
    board.order(temperature_c=45)
    (board.folder / "errors").write_text("")
    board.hears(sounds.tone("start"), times=2)
    assert [event["timeout_ms"] for event in board.events("watchdog")] == [10000, 10000]
