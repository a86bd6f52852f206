"""Who is let in, and what a phone cannot do to the others."""

import base64
import http.client
import json
import logging
import socket
import ssl
import time
from contextlib import ExitStack, closing, suppress

import pytest

from firstsight import protocol
from firstsight.errors import FirstsightError
from firstsight.link import pairings
from firstsight.phone import certificate, door, exchange
from firstsight.protocol import Capture, Control, Vitals
from tests.hub.rig import until
from tests.phone.conftest import Companion

PRIVATE = ["/down", "/up/frame", "/up/control", "/up/voice", "/up/status", "/speaker/reader"]


class Client(ExitStack):
    """It checks the certificate as a browser that had been told to trust it would."""

    def __init__(self, port):
        super().__init__()
        self.port, self.cookie, self.number = port, "", 0
        self.tls = ssl.create_default_context(cafile=certificate.path())

    def begin(self, path, headers=(), body=b""):
        connection = self.enter_context(
            closing(http.client.HTTPSConnection("127.0.0.1", self.port, context=self.tls, timeout=60))
        )
        usual = {"Origin": f"https://127.0.0.1:{self.port}", "Cookie": self.cookie}
        with suppress(OSError):  # it may answer and hang up before all is sent
            connection.request("POST", path, body, {k: v for k, v in (usual | dict(headers)).items() if v})
        return connection

    def post(self, path, body=b"", **headers):
        return self.begin(path, headers, body).getresponse()

    def redeem(self, name, secret):
        response = self.post("/pair", f"{name}.{secret}".encode())
        self.cookie = response.getheader("Set-Cookie", "").partition(";")[0]
        return response.status

    def join(self, name):
        assert self.redeem(name, pairings.invite(name)) == 204
        self.down = self.post("/down")
        self.send(Vitals())
        self.next("hub")
        return self

    def send(self, message):
        self.number += 1
        numbered = message.model_copy(update={"boot": 7, "request": self.number})
        return self.post(f"/up/{message.channel}", numbered.encode()).status

    def events(self):
        for line in self.down:
            if line.startswith(b"data: "):
                _, channel, payload = line.split()
                yield channel.decode(), base64.b64decode(payload)

    def next(self, wanted):
        return next(payload for channel, payload in self.events() if channel == wanted)

    def said(self):
        sentences = (protocol.decode("text", self.next("text")) for _ in range(99))
        return next(each.text for each in sentences if each.kind != "end")

    def asks(self, words):
        assert self.send(Capture(mode="ask", words=words, image=b"picture")) == 204
        return self.said()


@pytest.fixture
def client(companion):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Client(companion.port))


def is_cut_off(connection):
    with suppress(ConnectionError, ssl.SSLError):
        while connection.recv(65536):
            pass
    return True


def test_a_stranger_gets_nothing(companion, client):
    board, secret, stranger = pairings.pair("glasses"), pairings.invite("mine"), client()
    name = f"__Host-firstsight-{companion.port}"
    for cookie in ["", "mine.", "mine.guess", f"mine.{secret}", f"glasses.{board.password}", "\xff.\xfe"]:
        stranger.cookie = cookie and f"{name}={cookie}"
        assert {stranger.post(path, b"picture").status for path in PRIVATE} == {401}
    for name, guess in [("mine", ""), ("mine", "x" * 9999), ("glasses", board.password), ("other", secret), ("", "é")]:
        assert (stranger.redeem(name, guess), stranger.cookie) == (401, "")
    assert not companion.requests and not pairings.load()["mine"].accepts(secret)
    assert stranger.redeem("mine", secret) == 204  # the guesses have not spoilt it


def test_a_link_works_once_and_expires(client, monkeypatch):
    secret = pairings.invite("mine")
    attempts = [client().begin("/pair", body=f"mine.{secret}".encode()) for _ in range(4)]
    assert sorted(each.getresponse().status for each in attempts) == [204, 401, 401, 401]
    secret = pairings.invite("mine")
    monkeypatch.setattr(pairings, "LINK_VALID_S", 0)
    assert client().redeem("mine", secret) == 401


@pytest.mark.parametrize("origin", ["", "null", "https://127.0.0.1:1", "https://example.org"])
def test_another_origin_gets_nothing_even_with_the_cookie(companion, client, origin):
    mine = client().join("mine")
    for path in [*PRIVATE, "/pair"]:
        response = mine.post(path, b"picture", Origin=origin)
        assert response.status == 403 and not response.getheader("Access-Control-Allow-Origin")
    assert not companion.requests and mine.asks("Cup") == "Cup ahead."


def test_one_phone_neither_hears_nor_disturbs_another(client):
    mine, yours = client().join("mine"), client().join("yours")
    assert mine.asks("long") == "long ahead."
    yours.send(Control(action="repeat"))
    assert yours.said() == "Nothing to repeat yet."
    yours.cookie = yours.cookie.replace("yours.", "mine.")
    assert yours.post("/down").status == 401
    pairings.unpair("yours")
    assert yours.next("bye") == b"unpaired"
    assert sum(len(mine.next("audio")) for _ in range(30)) > 60000


@pytest.mark.parametrize("revoke", [pairings.unpair, pairings.invite, pairings.pair])
def test_a_revoked_phone_is_cut_off_in_the_middle_of_an_answer(companion, client, revoke):
    mine = client().join("mine")
    mine.asks("long")
    upload = mine.begin("/up/frame", {"Content-Length": "7"}, b"pic")
    revoke("mine")
    assert list(mine.events())[-1] == ("bye", b"unpaired")
    upload.send(b"ture")
    assert upload.getresponse().status in (401, 409)
    assert {mine.post(path).status for path in PRIVATE} == {401} and len(companion.requests) == 1


def test_oversized_and_endless_uploads_are_cut_off(companion, client):
    greedy, other = client().join("greedy"), client().join("other")
    assert greedy.post("/up/control", b" " * 9000).status == 413
    assert greedy.send(Capture(image=bytes(protocol.MAX_PAYLOAD_BYTES))) == 413
    until(lambda: companion.requests)  # the pipeline says that it is too large
    assert protocol.MAX_FRAME_BYTES < len(companion.requests[0].image) <= protocol.MAX_PAYLOAD_BYTES

    endless = greedy.begin("/up/frame", {"Transfer-Encoding": "chunked", "Content-Length": ""}, None)
    assert other.asks("Cup") == "Cup ahead."
    deadline_s = time.monotonic() + 60
    with pytest.raises(OSError):
        while time.monotonic() < deadline_s:
            endless.send(b"10000\r\n" + bytes(0x10000) + b"\r\n")
    assert max(len(request.image) for request in companion.requests) <= protocol.MAX_PAYLOAD_BYTES


def test_slow_uploads_are_cut_off_and_few_may_wait(companion, client, monkeypatch):
    slow, other = client().join("slow"), client().join("other")
    stalled = [slow.begin("/up/frame", {"Content-Length": "999"}, b"pic") for _ in range(2 * exchange.MAX_UPLOADS)]
    until(lambda: slow.post("/up/status", b"{}").status == 429)
    assert other.asks("Cup") == "Cup ahead."
    for upload in stalled:
        upload.close()
    until(lambda: slow.post("/up/status", b"{}").status == 204)
    monkeypatch.setattr("firstsight.phone.cookies.UPLOAD_S", 0.2)
    upload = slow.begin("/up/frame", {"Content-Length": "999"}, b"pic")
    assert upload.getresponse().status == 408 and is_cut_off(upload.sock)
    assert [request.words for request in companion.requests] == ["Cup"]  # half a picture is never answered


def test_idle_strangers_cannot_crowd_out_a_phone(companion, client, monkeypatch):
    monkeypatch.setattr(door, "HANDSHAKE_S", 600)
    mine = client().join("mine")
    with ExitStack() as stack:
        address = ("127.0.0.1", companion.port)
        crowd = [stack.enter_context(socket.create_connection(address, 60)) for _ in range(2 * door.MAX_CONNECTIONS)]
        assert all(map(is_cut_off, crowd[: door.MAX_CONNECTIONS]))
        assert mine.asks("Cup") == "Cup ahead."


def test_headers_that_never_end_are_cut_off(monkeypatch):
    monkeypatch.setattr("firstsight.phone.server.IDLE_S", 2)
    with Companion() as companion, Client(companion.port) as client:
        connection = client.begin("/pair")
        connection.getresponse().read()
        connection.send(b"POST /down HTTP/1.1\r\nHost: loc")
        assert is_cut_off(connection.sock)


def test_no_secret_is_logged_or_stored(companion, client, caplog, capfd, home):
    caplog.set_level(logging.DEBUG)
    secret, mine = pairings.invite("mine"), client()
    mine.redeem("mine", secret)
    credential = mine.cookie.rpartition(".")[2]
    assert mine.post("/up/frame", Cookie=mine.cookie + "x" * 9000).status == 400
    mine.post("/down", Cookie=f"a b={credential}; {mine.cookie}")
    mine.post(f"/{secret}")
    left = caplog.text + "".join(capfd.readouterr()) + "".join(path.read_text() for path in home.iterdir())
    assert len(credential) == 32 and secret not in left and credential not in left


def test_a_port_that_is_taken_is_named(companion):
    with pytest.raises(FirstsightError, match=f"port {companion.port}.*--phone"):
        Companion(companion.port)
    assert json.loads((certificate.path().parent / "phone.json").read_text())["port"] == companion.port
