"""The phones' server, on a thread of its own."""

import asyncio
import logging
import socket
import threading
from concurrent.futures import Future

from aiohttp import web

from firstsight.errors import FirstsightError
from firstsight.languages import Language
from firstsight.link import Receiver
from firstsight.phone import certificate
from firstsight.phone.address import Address
from firstsight.phone.door import Door
from firstsight.phone.exchange import Exchange
from firstsight.phone.site import Speaker, make_site

IDLE_S = 10.0  # for a request's headers to arrive

# aiohttp quotes a request that it cannot parse, cookie and all.
_UNLOGGED = logging.Logger("unlogged", logging.CRITICAL + 1)


class PhoneLink:
    """The hub meets each phone on a `Line`, when it first speaks. `say` voices the page's own notices."""

    narrow = False

    def __init__(self, host: str, port: int, language: Language, say: Speaker) -> None:
        self._language, self._say, tls = language, say, certificate.context()
        try:
            self._listener = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except OSError as error:
            raise FirstsightError(
                f"Cannot serve phones on {host}, port {port}: {error.strerror}. Choose another with --host or --phone."
            ) from error
        self._door = Door(self._listener, tls)
        host, port = self._listener.getsockname()[:2]
        self.address = Address(host=host, port=port)
        self.address.note()
        self._closing: Future[None] = Future()
        self._thread: threading.Thread | None = None

    def start(self, receiver: Receiver) -> None:
        site = make_site(Exchange(receiver, self._door, self.address.port), self._language, self._say)
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(site),), name="phones", daemon=True)
        self._thread.start()

    def send(self, device: str, channel: str, payload: bytes) -> None:
        """A phone that has not spoken has no line to be reached on."""

    def close(self) -> None:
        self._closing.set_result(None)
        if self._thread:
            self._thread.join()
        self._listener.close()

    async def _serve(self, site: web.Application) -> None:
        runner = web.AppRunner(
            site,
            logger=_UNLOGGED,
            access_log=None,
            keepalive_timeout=IDLE_S,
            lingering_time=1,
            auto_decompress=False,
            handler_cancellation=True,
            shutdown_timeout=0.5,
        )
        await runner.setup()
        assert runner.server
        admitting = asyncio.create_task(self._door.admit(runner.server))
        await asyncio.wrap_future(self._closing)
        admitting.cancel()
        await asyncio.wait([admitting])
        await runner.cleanup()
