"""An HTTPS server for phones, on a thread of its own."""

import asyncio
import logging
import socket
import threading
from concurrent.futures import Future

from aiohttp import web
from aiohttp.typedefs import Handler

from firstsight.errors import FirstsightError
from firstsight.phone import certificate
from firstsight.phone.address import Address
from firstsight.phone.door import Door

IDLE_S = 10.0  # for a request's headers to arrive
UNLOGGED = logging.Logger("unlogged", logging.CRITICAL + 1)  # aiohttp quotes a request that it cannot parse, whole


class Server:
    """Its port is taken at once, and served from `start`."""

    def __init__(self, host: str, port: int) -> None:
        tls = certificate.context()
        try:
            self._listener = socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            )
        except OSError as error:
            raise FirstsightError(
                f"Cannot serve phones on {host}, port {port}: {error.strerror}. Choose another with --host or --phone."
            ) from error
        self.door = Door(self._listener, tls)
        host, port = self._listener.getsockname()[:2]
        self.address = Address(host=host, port=port)
        self._closing: Future[None] = Future()
        self._thread: threading.Thread | None = None

    def start(self, site: web.Application) -> None:
        site.middlewares.insert(0, _own_origin_only)
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(site),), name="phones", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set_result(None)
        if self._thread:
            self._thread.join()
        self._listener.close()

    async def _serve(self, site: web.Application) -> None:
        runner = web.AppRunner(
            site,
            logger=UNLOGGED,
            access_log=None,
            keepalive_timeout=IDLE_S,
            lingering_time=1,
            auto_decompress=False,
            handler_cancellation=True,
            shutdown_timeout=0.5,
        )
        await runner.setup()
        assert runner.server
        admitting = asyncio.create_task(self.door.admit(runner.server))
        await asyncio.wrap_future(self._closing)
        admitting.cancel()
        await asyncio.wait([admitting])
        await runner.cleanup()


@web.middleware
async def _own_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A page on another port of this host would be given the cookie, so SameSite is not enough."""
    if request.method == "POST" and request.headers.get("Origin") != f"https://{request.host}":
        raise web.HTTPForbidden
    return await handler(request)
