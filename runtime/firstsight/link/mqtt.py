"""MQTT clients: the connection that both ends share, and the companion's link."""

import logging
import socket
import ssl
import threading
from collections.abc import Callable, Iterable
from typing import Any

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from firstsight.errors import FirstsightError
from firstsight.link import Receiver
from firstsight.link.certificate import IGNORE_DATES
from firstsight.link.pairings import Credentials
from firstsight.protocol import UP, topic
from firstsight.system import computer

log = logging.getLogger(__name__)

DEFAULT_PORT = 8883
KEEP_ALIVE_S = 20
MAX_UNSENT = 2000  # messages, nearly all of them 2 KB of audio
SOCKET_BUFFER_BYTES = 128 * 1024  # between the embedded broker and the companion, where one queue serves all devices


class _Pinned(ssl.SSLContext):
    """Checks a fixed name whatever the address, for which paho has no option."""

    server_name: str | None = None

    def wrap_socket(self, sock: socket.socket, *args: Any, **kwargs: Any) -> ssl.SSLSocket:
        # A Jetson can start in 1970. Our own certificate's dates mean nothing; another's count once the clock is set.
        undated = self.server_name or not computer.clock_is_set()
        self.verify_flags = ssl.VerifyFlags(int(self.verify_flags) & ~IGNORE_DATES | (IGNORE_DATES if undated else 0))
        if self.server_name:
            kwargs["server_hostname"] = self.server_name
        return super().wrap_socket(sock, *args, **kwargs)


class Connection:
    """Reconnects by itself and subscribes again each time. Retained messages never reach `on_message`."""

    def __init__(
        self,
        credentials: Credentials,
        host: str,
        port: int,
        on_message: Callable[[str, str, bytes], None],  # device, channel, payload
        on_lost: Callable[[], None] = lambda: None,
        short_queue: bool = False,
    ) -> None:
        self._credentials, self._host, self._port, self._short_queue = credentials, host, port, short_queue
        self._on_message, self._on_lost = on_message, on_lost
        self._topics: set[str] = set()
        self._lock = threading.Lock()
        self._unsent = 0
        self._settled = threading.Event()
        self._refusal = ""
        self._up = False
        client = self._client = Client(CallbackAPIVersion.VERSION2)
        client.username_pw_set(credentials.username, credentials.password)
        if credentials.ca_file:
            context = _Pinned(ssl.PROTOCOL_TLS_CLIENT)
            context.server_name = credentials.server_name
            context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # a broker's own certificate may be pinned
            context.load_verify_locations(credentials.ca_file)
            client.tls_set_context(context)
        client.reconnect_delay_set(0.1, 0.5)  # type: ignore[arg-type]
        client.on_socket_open = self._opened
        client.on_connect, client.on_subscribe = self._connected, self._subscribed
        client.on_disconnect, client.on_message, client.on_publish = self._disconnected, self._received, self._sent

    def open(self, timeout_s: float = 30) -> None:
        """Returns once subscribed. Only this first attempt can fail, so that a wrong address or password is named."""
        where = f"the broker at {self._host}, port {self._port}"
        self._client.connect_timeout = timeout_s
        try:
            self._client.connect(self._host, self._port, KEEP_ALIVE_S)
        except ssl.SSLCertVerificationError as error:
            raise FirstsightError(
                f"The certificate of {where} does not match {self._credentials.ca_file}: {error.verify_message}."
            ) from error
        except OSError as error:
            raise FirstsightError(f"Cannot reach {where}: {error}.") from error
        self._client.loop_start()
        if not self._settled.wait(timeout_s) or self._refusal:
            self.close()
            raise FirstsightError(
                f"Cannot log in to {where} as {self._credentials.username}: {self._refusal or 'no reply'}."
            )

    def listen(self, topics: Iterable[str]) -> None:
        wanted = set(topics)
        with self._lock:
            added, removed, self._topics = wanted - self._topics, self._topics - wanted, wanted
            if not self._up:
                return
        if added:
            self._client.subscribe([(name, 0) for name in added])
        if removed:
            self._client.unsubscribe(list(removed))

    def send(self, device: str, channel: str, payload: bytes) -> bool:
        with self._lock:
            if not self._up or self._unsent >= MAX_UNSENT:
                return False
            self._unsent += 1
        return not self._client.publish(topic(device, channel), payload).rc

    def close(self) -> None:
        self._on_lost = lambda: None
        self._client.disconnect()
        self._client.loop_stop()

    def _opened(self, _: Client, __: object, sock: Any) -> None:
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self._short_queue:
            sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, SOCKET_BUFFER_BYTES)

    def _connected(self, client: Client, _: object, __: object, reason: ReasonCode, ___: object) -> None:
        if reason.is_failure:
            if self._settled.is_set() and not self._refusal:
                log.error("The broker no longer accepts the login of %s.", self._credentials.username)
            self._refusal = str(reason).lower()
            self._settled.set()
            return
        with self._lock:
            self._up, self._unsent, self._refusal = True, 0, ""
            topics = [(name, 0) for name in self._topics]
        if topics:
            client.subscribe(topics)
        else:
            self._settled.set()

    def _subscribed(self, _: Client, __: object, ___: int, reasons: list[ReasonCode], ____: object) -> None:
        if any(reason.is_failure for reason in reasons):
            self._refusal = "it refused a subscription"
        self._settled.set()

    def _disconnected(self, *_: object) -> None:
        was_up, self._up = self._up, False
        if was_up:
            self._on_lost()

    def _sent(self, *_: object) -> None:
        with self._lock:
            self._unsent -= 1

    def _received(self, _: Client, __: object, message: MQTTMessage) -> None:
        if not message.retain:
            _root, device, channel = message.topic.split("/")
            self._on_message(device, channel, bytes(message.payload))


class MqttLink:
    narrow = False

    def __init__(self, credentials: Credentials, host: str, port: int, shared: bool) -> None:
        """On a `shared` broker it subscribes device by device, so other companions' frames never reach it."""
        self._shared = shared
        self._receiver: Receiver
        self._connection = Connection(credentials, host, port, self._received, self._lost, short_queue=not shared)
        if not shared:
            self._connection.listen(topic("+", channel) for channel in UP)

    def serve(self, devices: Iterable[str]) -> None:
        if self._shared:
            self._connection.listen(topic(device, channel) for device in devices for channel in UP)

    def start(self, receiver: Receiver) -> None:
        self._receiver = receiver
        self._connection.open()

    def send(self, device: str, channel: str, payload: bytes) -> None:
        self._connection.send(device, channel, payload)

    def close(self) -> None:
        self._connection.close()

    def _received(self, device: str, channel: str, payload: bytes) -> None:
        self._receiver.received(self, device, channel, payload)

    def _lost(self) -> None:
        log.warning("Lost the broker. Reconnecting.")
        self._receiver.lost(self)
