"""Through real brokers, with a scripted pipeline."""

import os
import signal
import socket
import ssl
import struct
import subprocess
import threading
from contextlib import ExitStack, closing
from dataclasses import replace

import psutil
import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from firstsight import config
from firstsight.config import Camera
from firstsight.errors import FirstsightError
from firstsight.link import certificate, external, pairings, supervisor
from firstsight.link.mqtt import MqttLink
from firstsight.meaning.events import Done
from firstsight.meaning.messages import Say
from firstsight.protocol import MAX_FRAME_BYTES, decode
from firstsight.wearable import Wearable
from tests.hub.rig import Mosquitto, Rig, Scripted, echo, until, utterance, voiced
from tests.modes.stage import words_of


class Plain:
    """A stock paho client, as another project's would be."""

    def __init__(self, credentials, port, client_id="", will=None):
        self.messages, self.connected, self.lost, self._acks = [], [], False, []
        self.client = client = Client(CallbackAPIVersion.VERSION2, client_id, reconnect_on_failure=False)
        if credentials.username:
            client.username_pw_set(credentials.username, credentials.password)
        if will:
            client.will_set(*will)
        client.tls_set(str(credentials.ca_file))
        client.on_connect = lambda *args: self.connected.append(not args[3].is_failure)
        client.on_disconnect = lambda *_: setattr(self, "lost", True)
        client.on_subscribe = lambda *args: self._acks.append(args[3])
        client.on_message = lambda *args: self.messages.append(args[2])
        client.connect("localhost", port)
        client.loop_start()
        until(lambda: self.connected)

    def subscribe(self, topic):
        self.client.subscribe(topic)
        until(lambda: self._acks)
        self._acks.clear()

    def publish(self, topic, payload, **options):
        self.client.publish(topic, payload, qos=1, **options).wait_for_publish(60)

    def texts(self):
        return [decode("text", each.payload) for each in self.messages if each.topic.endswith("/text")]

    def close(self):
        self.client.disconnect()
        self.client.loop_stop()


class Site(ExitStack):
    """Wearables a and b, and a companion on either kind of broker."""

    def __init__(self, kind, folder):
        super().__init__()
        self.kind, self.a, self.b = kind, pairings.pair("a"), pairings.pair("b")
        if kind == "mosquitto":
            logins = {"a": self.a.password, "b": self.b.password, "companion": "p@ss"}
            self.mosquitto = self.enter_context(closing(Mosquitto(folder / "mosquitto", logins, ["companion"])))

    def serve(self, pipeline=None):
        if self.kind == "embedded":
            self.rig = self.enter_context(Rig(pipeline))
        else:
            login = external.login(f"mqtts://companion:p%40ss@127.0.0.1:{self.mosquitto.port}", None)
            self.rig = self.enter_context(Rig(pipeline, MqttLink(*login, shared=True), self.mosquitto.port))
        return self.rig

    def plain(self, credentials, **options):
        port = self.mosquitto.port if self.kind == "mosquitto" else self.rig.port
        return self.enter_context(closing(Plain(credentials, port, **options)))

    def restart_broker(self):
        if self.kind == "embedded":
            os.kill(self.rig.broker.pid, signal.SIGKILL)
        else:
            self.mosquitto.close()
            self.mosquitto.start()


@pytest.fixture(params=["embedded", "mosquitto"])
def site(request, tmp_path):
    with Site(request.param, tmp_path) as site:
        yield site


@pytest.fixture
def embedded(tmp_path):
    with Site("embedded", tmp_path) as site:
        yield site


def test_each_wearable_gets_its_own_answer(site):
    rig = site.serve()
    answers = {name: rig.wearable(login).send(name.encode()) for name, login in (("dog", site.a), ("cat", site.b))}
    for name, answer in answers.items():
        assert answer.wait().sentences == [f"{name} ahead.", f"More about {name}."]
        assert answer.pcm == b"".join(voiced(text).pcm for text in answer.sentences)
        assert (answer.end.status, answer.end.stages_ms) == ("ok", {"echo": 1})


@pytest.mark.parametrize("qos", "012")
def test_mosquitto_pub_is_a_client(site, qos):
    rig, listener = site.serve(), site.plain(site.a)
    listener.subscribe("firstsight/a/#")
    login = ["-h", "localhost", "-p", str(rig.port), "-u", "a", "-P", site.a.password, "--cafile", site.a.ca_file]
    subprocess.run(["mosquitto_pub", *login, "-q", qos, "-t", "firstsight/a/frame", "-m", "dog"], check=True)
    until(lambda: [each.kind for each in listener.texts()] == ["headline", "detail", "end"])


def test_only_paired_logins_are_let_in(site):
    site.serve()
    wrong = [{"password": "wrong"}, {"password": site.b.password}, {"password": None}, {"username": "nobody"}]
    for change in (*wrong, {"username": None}, {"username": supervisor.COMPANION}):
        assert site.plain(replace(site.a, **change)).connected == [False]


def test_a_device_can_neither_read_nor_write_another_s_topics(site):
    rig = site.serve()
    a, b = rig.wearable(site.a), site.plain(site.b)
    for topic in ("#", "firstsight/#", "firstsight/+/text", "firstsight/a/#", "firstsight/a/frame", "firstsight/b/#"):
        b.subscribe(topic)
    b.publish("firstsight/a/frame", b"misplaced")
    b.publish("firstsight/a/text", b"misplaced")
    assert a.send(b"dog").wait().sentences == ["dog ahead.", "More about dog."]
    b.publish("firstsight/b/frame", b"cat")
    until(lambda: any(each.kind == "end" for each in b.texts()))
    assert {each.topic.split("/")[1] for each in b.messages} == {"b"}
    assert [each.image for each in rig.pipeline.requests] == [b"dog", b"cat"]


def test_a_will_or_a_shared_client_id_does_not_reach_another_device(embedded):
    rig = embedded.serve()
    a = embedded.plain(embedded.a, client_id="esp32")
    a.subscribe("firstsight/a/text")
    embedded.plain(replace(embedded.b, password="wrong"), client_id="esp32")
    b = embedded.plain(embedded.b, client_id="esp32", will=("firstsight/a/frame", b"will"))
    b.client.socket().shutdown(socket.SHUT_RDWR)
    for count in (1, 2, 3):  # for longer than the broker takes to notice
        a.publish("firstsight/a/frame", b"dog")
        until(lambda count=count: len(a.texts()) == 3 * count)
    assert {each.image for each in rig.pipeline.requests} == {b"dog"}


def test_unpairing_stops_a_live_answer_and_a_new_owner_of_the_name_hears_none_of_it(embedded):
    rig, old = embedded.serve(), embedded.plain(embedded.a)
    old.subscribe("firstsight/a/#")
    old.publish("firstsight/a/frame", b"long")
    until(old.texts)
    pairings.unpair("a")
    until(lambda: old.lost)
    assert embedded.plain(embedded.a).connected == [False]
    assert rig.wearable("a").repeat().wait().sentences == ["Nothing to repeat yet."]


def test_a_device_that_the_broker_accepts_is_not_served_once_unpaired(tmp_path):
    with Site("mosquitto", tmp_path) as site:
        rig = site.serve()
        a = site.plain(site.a)
        pairings.unpair("a")
        a.publish("firstsight/a/frame", b"revoked")
        rig.wearable(site.b).send(b"dog").wait()
        assert [each.image for each in rig.pipeline.requests] == [b"dog"]


def test_pairings_settings_and_volume_are_followed_while_serving(rig):
    wearable = rig.wearable("late")
    pairings.set_camera("late", Camera(mirrored=True))
    config.change_setting("directions", "clock")
    wearable.control("choose", step=4).wait()
    config.settings_path().write_text("half a li")
    wearable.send(b"dog").wait()
    request = rig.pipeline.requests[-1]
    assert (request.camera.mirrored, request.settings.directions, request.settings.volume) == (True, "clock", 65)
    wearable.control("faster").wait()
    until(lambda: (pairings.load()["late"].volume_offset, pairings.load()["late"].rate_offset_wpm) == (-15, 30))


def test_a_frame_is_answered_after_the_broker_restarts(site):
    wearable = site.serve().wearable(site.a)
    cut = wearable.send(b"long").wait_for_audio()
    site.restart_broker()
    assert cut.wait().sentences[-1] == words_of(Say.CUT_SHORT())
    assert wearable.send(b"dog").wait().sentences[0] == "dog ahead."


def test_a_hung_broker_is_replaced(monkeypatch, rig):
    wearable, pid = rig.wearable(), rig.broker.pid
    monkeypatch.setattr(supervisor, "HUNG_S", 0.05)
    wearable.wait_for_companion()
    until(lambda: rig.broker.pid != pid)
    monkeypatch.setattr(supervisor, "HUNG_S", 60)
    assert not psutil.pid_exists(pid)
    wearable.wait_for_companion()
    assert wearable.send(b"dog").wait().end.status == "ok"


def test_a_retained_frame_is_not_answered(site):
    if site.kind == "embedded":
        site.serve()
    site.plain(site.a).publish("firstsight/a/frame", b"retained", retain=True)
    if site.kind == "embedded":  # it was a live press once; the companion now connects anew
        until(lambda: site.rig.pipeline.requests)
        site.rig.hub.stop()
        link = MqttLink(site.rig.broker.credentials, "127.0.0.1", site.rig.port, shared=False)
        rig = site.enter_context(Rig(link=link, port=site.rig.port))
    else:
        rig = site.serve()
    rig.wearable(site.b).send(b"dog").wait()
    assert [each.image for each in rig.pipeline.requests] == [b"dog"]


def test_of_three_quick_presses_only_the_last_is_answered(site):
    def slow_until_superseded(request, cancel):
        if request.image != b"third":
            cancel.wait()
        yield from echo(request, cancel)

    site.serve(Scripted(slow_until_superseded))
    client = site.plain(site.a)
    client.subscribe("firstsight/a/text")
    for image in (b"first", b"second", b"third"):
        client.client.publish("firstsight/a/frame", image)
    until(lambda: any(each.kind == "end" for each in client.texts()))
    assert [getattr(each, "text", "") for each in client.texts()] == ["third ahead.", "More about third.", ""]


def test_an_oversized_frame_arrives_cut_but_still_over_the_limit(site):
    rig = site.serve()
    wearable = rig.wearable(site.a)
    wearable.send(b"x" * 10_000_000).wait()
    wearable.send(b"y" * MAX_FRAME_BYTES).wait()
    huge, largest = (len(each.image) for each in rig.pipeline.requests)
    assert MAX_FRAME_BYTES == largest < huge < 1.1 * MAX_FRAME_BYTES


def test_a_flooding_device_starves_nobody_and_its_last_frame_is_answered(site):
    rig = site.serve()
    flood, calm = rig.wearable(site.a), rig.wearable(site.b)
    for _ in range(300):
        flood.send(b"x" * 50_000)
    assert calm.send(b"dog").wait().sentences[0] == "dog ahead."
    assert flood.send(b"last").wait().sentences[0] == "last ahead."


def test_a_flood_waits_in_its_own_connection_while_the_companion_is_busy(embedded):
    free, arrived = threading.Event(), []

    class Busy:
        def received(self, link, device, channel, payload):
            free.wait()
            arrived.append(device)

        def lost(self, link):
            arrived.append("lost")

    broker = embedded.enter_context(closing(supervisor.EmbeddedBroker("127.0.0.1", 0)))
    embedded.enter_context(closing(MqttLink(broker.credentials, "127.0.0.1", broker.port, shared=False))).start(Busy())
    flood, calm = (embedded.enter_context(closing(Plain(each, broker.port))) for each in (embedded.a, embedded.b))
    embedded.callback(free.set)
    for _ in range(30):  # or until the broker takes no more
        sent = flood.client.publish("firstsight/a/frame", bytes(500_000), qos=1)
        sent.wait_for_publish(1)
        if not sent.is_published():
            break
    calm.publish("firstsight/b/frame", b"dog")
    free.set()
    flood.publish("firstsight/a/frame", b"last")
    until(lambda: "b" in arrived and arrived[-1] == "a")
    assert arrived.index("b") <= 6 and "lost" not in arrived


def connect_by_hand(credentials, port, keep_alive_s=0):
    def field(text):
        return struct.pack(">H", len(text)) + text.encode()

    context = ssl.create_default_context(cafile=credentials.ca_file)
    link = context.wrap_socket(socket.create_connection(("127.0.0.1", port), 60), server_hostname="firstsight")
    login = field("") + field(credentials.username) + field(credentials.password)
    connect = field("MQTT") + struct.pack(">BBH", 4, 0xC2, keep_alive_s) + login
    subscribe = b"\0\1" + field(f"firstsight/{credentials.username}/big") + b"\0"
    link.sendall(bytes([0x10, len(connect)]) + connect + bytes([0x82, len(subscribe)]) + subscribe)
    assert link.recv(4) == b"\x20\2\0\0"
    assert link.recv(5)[0] == 0x90
    return link


def read_to_the_end(link):
    size = 0
    with link:
        try:
            while data := link.recv(2**20):
                size += len(data)
        except ConnectionResetError:
            pass
    return size


def test_a_stalled_subscriber_is_dropped_rather_than_buffered_for(embedded):
    rig = embedded.serve()
    stalled, sender = connect_by_hand(embedded.a, rig.port), embedded.plain(embedded.a)
    for _ in range(20):
        sender.publish("firstsight/a/big", bytes(1_000_000))
    assert rig.wearable(embedded.b).send(b"dog").wait().end.status == "ok"
    assert read_to_the_end(stalled) < 15_000_000


def test_keep_alive_is_enforced(embedded):
    assert read_to_the_end(connect_by_hand(embedded.a, embedded.serve().port, keep_alive_s=1)) == 0


def test_the_wrong_protocol_or_certificate_gets_nothing(embedded, monkeypatch, tmp_path):
    rig = embedded.serve()
    plain_text = socket.create_connection(("127.0.0.1", rig.port), 60)
    plain_text.sendall(b"\x10\x0c\0\4MQTT\4\2\0\0\0\0")
    assert read_to_the_end(plain_text) < 10  # a TLS alert at most
    with monkeypatch.context() as patch:
        patch.setattr(certificate, "home", lambda: tmp_path / "other")
        other = certificate.certificate_file()
    with pytest.raises(FirstsightError, match="does not match"):
        Wearable(replace(embedded.a, ca_file=other), port=rig.port)
    with pytest.raises(FirstsightError, match="not authorized"):
        Wearable(replace(embedded.a, password="wrong"), port=rig.port)


def test_two_companions_on_one_mosquitto_serve_only_their_own(tmp_path, monkeypatch):
    first = pairings.pair("first")
    with ExitStack() as stack:
        with monkeypatch.context() as patch:
            patch.setenv("FIRSTSIGHT_HOME", str(tmp_path / "other"))
            second = pairings.pair("second", ca_file=first.ca_file)
        logins = {"first": first.password, "second": second.password, "home": "x", "other": "y"}
        port = stack.enter_context(closing(Mosquitto(tmp_path / "mosquitto", logins, ["home", "other"]))).port
        rigs = []
        for name in ("home", "other"):
            monkeypatch.setenv("FIRSTSIGHT_HOME", str(tmp_path / name))
            monkeypatch.setenv(external.PASSWORD_VARIABLE, logins[name])
            link = MqttLink(*external.login(f"mqtts://{name}@localhost:{port}", None), shared=True)
            rigs.append(stack.enter_context(Rig(link=link, port=port)))
        for login in (first, second):
            rigs[0].wearable(login).send(login.username.encode()).wait()
        assert [[each.image for each in rig.pipeline.requests] for rig in rigs] == [[b"first"], [b"second"]]


def test_a_stream_runs_until_stopped(rig):
    wearable = rig.wearable()
    answer = wearable.stream(lambda: b"view").wait_until(lambda answer: sum(c.tone for _, c in answer.chunks) >= 3)
    assert answer.end is None
    assert wearable.stop().wait().end.status == "stopped"


def test_without_its_earphones_the_companion_says_only_that(rig):
    config.change_setting("output", "companion")
    config.change_setting("output_device", "no such earphones")
    answer = rig.wearable().send(b"long").wait()
    assert (answer.pcm, answer.end.status) == (voiced(words_of(Say.OUTPUT_GONE())).pcm, "error")


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_stages_that_keep_hanging_are_heard_and_end_the_companion():
    release = threading.Event()

    def hang(request, cancel):
        release.wait()
        yield from (utterance("late"), Done("ok"))

    with Rig(Scripted(hang), hung_s=0.2) as rig:
        wearable = rig.wearable()
        for _ in range(3):
            assert wearable.send(b"x").wait().sentences == ["Something went wrong. Please try again."]
        assert "started again" in str(until(lambda: rig.failure))
    release.set()
