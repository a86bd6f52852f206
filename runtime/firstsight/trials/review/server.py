"""Where the review pages listen."""

import asyncio
import socket
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress

from aiohttp import web

from firstsight.phone.server import UNLOGGED
from firstsight.system.files import write_atomically
from firstsight.trials.store import folder

HOST = "127.0.0.1"


@contextmanager
def serving(site: web.Application, port: int | None = None) -> Iterator[str]:
    """Serves from a thread of its own, and gives the origin."""
    stop: Future[None] = Future()

    async def serve() -> None:
        runner = web.AppRunner(site, logger=UNLOGGED, access_log=None, shutdown_timeout=0.5)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        await asyncio.wrap_future(stop)
        await runner.cleanup()

    with _listen(port) as listener, ThreadPoolExecutor(1, "review") as thread:
        try:
            served = thread.submit(asyncio.run, serve())
            yield f"http://{HOST}:{listener.getsockname()[1]}"
        finally:
            stop.set_result(None)
        served.result()


def _listen(port: int | None) -> socket.socket:
    """By default on the last run's port, if it is free: a browser keeps what was typed by port."""
    last = folder() / "review-port"
    listener = None
    if port is None:
        with suppress(OSError, ValueError, OverflowError):
            listener = socket.create_server((HOST, int(last.read_text())))
    listener = listener or socket.create_server((HOST, port or 0))
    with suppress(OSError):  # a full disk must not keep anyone from the pages
        write_atomically(last, str(listener.getsockname()[1]).encode())
    return listener
