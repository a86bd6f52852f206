"""The embedded broker's process: amqtt, behind the limits and checks that it lacks. `supervisor.py` runs it."""

import asyncio
import hmac
import io
import logging
import os
import socket
import ssl
import sys
import threading
import uuid
from collections.abc import Awaitable, Callable

from amqtt.adapters import ReaderAdapter, StreamReaderAdapter, WriterAdapter
from amqtt.broker import Broker
from amqtt.contexts import Action, BrokerConfig, ListenerConfig, ListenerType
from amqtt.errors import MQTTError
from amqtt.mqtt.packet import DISCONNECT, PUBLISH, MQTTFixedHeader
from amqtt.mqtt.protocol.broker_handler import BrokerProtocolHandler
from amqtt.session import Session

from firstsight import protocol
from firstsight.link import certificate, pairings
from firstsight.link.mqtt import SOCKET_BUFFER_BYTES
from firstsight.link.supervisor import COMPANION, inherited
from firstsight.link.watched import Watched

MAX_PUBLISH_BYTES = protocol.MAX_PAYLOAD_BYTES + 1024  # with room for the topic
MAX_OTHER_BYTES = 4096
MAX_UNSENT_BYTES = MAX_PUBLISH_BYTES + 512 * 1024  # a client of `name/#` is sent its own frames
MAX_COMPANION_UNSENT_BYTES = 24 * 1024 * 1024
MAX_CONNECTIONS = 8  # of one device
MAX_STRANGERS = 32  # connections that have not logged in yet
MAX_SUBSCRIPTIONS = 16
MAX_UNRELEASED = 4  # QoS 2 messages, which amqtt keeps until the client releases them
LOGIN_S = 10.0
PACKETS_PER_S = 200
BYTES_PER_S = 8_000_000
MAX_AHEAD_BYTES = 64 * 1024  # that one connection may send before it waits for the companion to have read them
DRAIN_POLL_S = 0.01


class PeerSocket(ReaderAdapter, WriterAdapter):
    """Hands amqtt whole packets of bounded size at a bounded rate, and never waits for a slow reader."""

    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, passed_on: Callable[[], Awaitable[None]]
    ) -> None:
        self._reader, self._writer, self._passed_on = reader, writer, passed_on
        self._ahead_bytes = self._written_bytes = 0
        self._packet = io.BytesIO()
        self._rest_s = 0.0
        self.session: Session | None = None
        self.user: str | None = None  # once logged in
        self.patience_s: float | None = LOGIN_S

    async def read(self, n: int = -1) -> bytes:
        if n == 0:
            return b""
        if data := self._packet.read(n):
            return data
        self._packet = io.BytesIO()
        if self._rest_s:
            await asyncio.sleep(self._rest_s)
        if self._ahead_bytes > MAX_AHEAD_BYTES and self.user != COMPANION:
            await self._passed_on()  # so a flood backs up in its own connection, not in the one that all share
            self._ahead_bytes = 0
        try:
            packet = await asyncio.wait_for(self._next_packet(), self.patience_s)
        except (asyncio.TimeoutError, asyncio.IncompleteReadError, OSError, MQTTError):
            packet = b""
        if not packet or packet[0] >> 4 == DISCONNECT:
            # On hanging up, amqtt discards what it has yet to pass on, and mosquitto_pub hangs up at once.
            await asyncio.sleep(0.25)
        self._packet = io.BytesIO(packet)
        return self._packet.read(n)

    async def _next_packet(self) -> bytes:
        header = await MQTTFixedHeader.from_stream(StreamReaderAdapter(self._reader))
        if header is None or (self.session and len(self.session.inflight_in) > MAX_UNRELEASED):
            return b""
        length = header.remaining_length
        if length > MAX_OTHER_BYTES and not (self.user and header.packet_type == PUBLISH):
            return b""
        # An oversized frame is cut, not refused: it is still over the limit, so its sender hears why.
        header.remaining_length = min(length, MAX_PUBLISH_BYTES)
        body = await self._reader.readexactly(header.remaining_length)
        for start in range(len(body), length, 2**16):
            await self._reader.readexactly(min(2**16, length - start))
        self._rest_s = 0 if self.user == COMPANION else 1 / PACKETS_PER_S + length / BYTES_PER_S
        self._ahead_bytes += len(body)
        return header.to_bytes() + body

    def write(self, data: bytes) -> None:
        if self._writer.is_closing():
            return
        limit = MAX_COMPANION_UNSENT_BYTES if self.user == COMPANION else MAX_UNSENT_BYTES
        if self._writer.transport.get_write_buffer_size() > limit:
            self.drop()
        else:
            self._written_bytes += len(data)
            self._writer.write(data)

    async def sent(self) -> None:
        """Wait until what has been written so far has left, whatever is written meanwhile."""
        until_bytes, transport = self._written_bytes, self._writer.transport
        while not transport.is_closing() and transport.get_write_buffer_size() > self._written_bytes - until_bytes:
            await asyncio.sleep(DRAIN_POLL_S)

    def shorten_queue(self) -> None:
        """The system would hold megabytes more, where `sent` cannot see them."""
        self._writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SOCKET_BUFFER_BYTES)

    def drop(self) -> None:
        self.user = None
        if not self._writer.is_closing():
            self._writer.transport.abort()

    async def close(self) -> None:
        if not self._writer.is_closing():
            self._writer.close()

    async def drain(self) -> None: ...

    def feed_eof(self) -> None: ...

    def get_peer_info(self) -> tuple[str, int]:
        return self._writer.get_extra_info("peername", ("", 0))[:2]

    def get_ssl_info(self) -> None: ...


class PairedBroker(Broker):
    """Overrides amqtt's methods rather than adding plugins, which cannot reach wills, client ids or retention."""

    def __init__(self, companion_password: str) -> None:
        super().__init__(BrokerConfig(listeners={"default": ListenerConfig(type=ListenerType.EXTERNAL)}, plugins={}))
        self._companion_password = companion_password.encode()
        self._pairings = Watched(pairings.pairings_path(), pairings.load)
        self._connections: list[PeerSocket] = []

    async def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection = PeerSocket(reader, writer, self._passed_on)
        self._make_room(None, MAX_STRANGERS)
        self._connections.append(connection)
        try:
            await self.external_connected(connection, connection, "default")
        except Exception as error:  # its message could quote the client's
            logging.warning("The broker dropped a connection after a %s.", type(error).__name__)
        finally:
            self._connections.remove(connection)
            await connection.close()
            if connection.session and connection.session.client_id:
                await self._cleanup_session(connection.session.client_id)

    def drop_revoked(self) -> None:
        for connection in self._connections:
            if connection.user and connection.session and not self._accepts(connection.session):
                connection.drop()

    async def _passed_on(self) -> None:
        for companion in [each for each in self._connections if each.user == COMPANION]:
            await companion.sent()

    def _make_room(self, user: str | None, limit: int) -> None:
        for oldest in [each for each in self._connections if each.user == user][: 1 - limit]:
            oldest.drop()

    def _accepts(self, session: Session) -> bool:
        password = session.password or ""
        if session.username == COMPANION:
            return hmac.compare_digest(password.encode(), self._companion_password)
        pairing = self._pairings.current().get(session.username or "")
        return pairing is not None and pairing.accepts(password)

    async def _initialize_client_session(
        self, reader: ReaderAdapter, writer: WriterAdapter, remote_address: str, remote_port: int
    ) -> tuple[BrokerProtocolHandler, Session]:
        assert isinstance(reader, PeerSocket)
        handler, session = await BrokerProtocolHandler.init_from_connect(reader, writer, self.plugins_manager)
        # amqtt lets a client id take over another's session before any password is checked, and sends wills unchecked.
        session.client_id, session.clean_session, session.will_flag = uuid.uuid4().hex, True, False
        reader.session = session
        if self._accepts(session):
            self._make_room(session.username, MAX_CONNECTIONS)
            reader.user, reader.patience_s = session.username, 1.5 * session.keep_alive or None
            if reader.user == COMPANION:
                reader.shorten_queue()
        session.keep_alive = 0  # amqtt would only interrupt the read, and keep the connection
        return handler, session

    async def _authenticate(self, session: Session, _: ListenerConfig) -> bool:
        return self._accepts(session)

    async def _topic_filtering(self, session: Session, topic: str, action: Action) -> bool:
        if session.username == COMPANION:
            return True
        return topic.startswith(protocol.topic(session.username or "", "")) and self._accepts(session)

    async def add_subscription(self, subscription: tuple[str, int], session: Session) -> int:
        if sum(each is session for held in self.subscriptions.values() for each, _ in held) >= MAX_SUBSCRIPTIONS:
            return 0x80
        return await super().add_subscription((subscription[0], 0), session)

    async def retain_message(self, *_: object, **__: object) -> None:
        """Nothing is retained: a stored press would replay, and amqtt hands stored messages to every new client."""


async def serve(listener: socket.socket, companion_password: str) -> None:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate.certificate_file(), certificate.key_file())
    broker = PairedBroker(companion_password)
    await broker.start()
    async with await asyncio.start_server(broker.accept, sock=listener, ssl=context, ssl_handshake_timeout=LOGIN_S):
        while True:
            broker.drop_revoked()
            os.write(sys.stdout.fileno(), b"\n")  # tells the supervisor that the loop is turning
            await asyncio.sleep(0.5)


def _exit_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    for noisy in ("amqtt", "asyncio"):  # they report every client that hangs up, and may quote its messages
        logging.getLogger(noisy).setLevel(logging.CRITICAL)
    print(os.getpid(), flush=True)
    secret, _, shared = sys.stdin.readline().strip().partition(" ")
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if secret:
        # Windows' default loop would tie the socket to this process for good, and the next broker needs it.
        asyncio.SelectorEventLoop().run_until_complete(serve(inherited(shared), secret))
