"""How a paired phone is known: its link is exchanged once for a credential, which it keeps as a cookie."""

import asyncio
from functools import partial

from aiohttp import web

from firstsight.link import pairings
from firstsight.link.pairings import Book, Pairing
from firstsight.link.watched import Watched
from firstsight.phone.server import Server

COOKIE_S = 400 * 86400  # the most that Chrome allows. Each visit starts it again
UPLOAD_S = 15.0
_LINK_BYTES = 256


class Cookies:
    def __init__(self, server: Server, book: Book) -> None:
        self._door, self._book = server.door, book
        self._name = f"__Host-firstsight-{server.address.port}"  # cookies do not tell one port from another
        self._pairings = Watched(pairings.pairings_path(book), partial(pairings.load, book))

    async def pair(self, request: web.Request) -> web.Response:
        """The body is what follows the # of a link."""
        name, _, secret = (await body_of(request, _LINK_BYTES)).decode(errors="replace").partition(".")
        invited = self._pairings.current().get(name)
        if not (invited and invited.accepts_link(secret)):  # so a stranger costs no write
            raise web.HTTPUnauthorized
        if not (credential := await asyncio.to_thread(pairings.redeem, name, secret, self._book)):
            raise web.HTTPUnauthorized
        self.give(response := web.Response(status=204), name, credential)
        return response

    def caller(self, request: web.Request) -> tuple[str, str] | None:
        """Their name and credential, if they are paired."""
        name, _, credential = request.cookies.get(self._name, "").partition(".")
        if not (self.pairing(name, credential) and request.transport):
            return None
        self._door.recognise(request.transport.get_extra_info("peername"), name)
        return name, credential

    def pairing(self, name: str, credential: str) -> Pairing | None:
        pairing = self._pairings.current().get(name)
        return pairing if pairing and pairing.accepts_phone(credential) else None

    def give(self, response: web.StreamResponse, name: str, credential: str) -> None:
        """No script can read it, and Safari, which clears a script's storage after a week unused, lets it be."""
        value = f"{name}.{credential}"
        response.set_cookie(self._name, value, max_age=COOKIE_S, secure=True, httponly=True, samesite="Strict")


async def body_of(request: web.Request, limit_bytes: int) -> bytes:
    """One byte more than the limit, at most."""
    try:
        return await asyncio.wait_for(request.content.readexactly(limit_bytes + 1), UPLOAD_S)
    except asyncio.IncompleteReadError as whole:  # a body that breaks off raises something else
        return whole.partial
    except asyncio.TimeoutError:
        raise web.HTTPRequestTimeout from None
    except (ConnectionError, web.RequestPayloadError):
        raise web.HTTPBadRequest from None
