"""The review pages over HTTPS, for the researcher's paired phone and for participants' own."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from aiohttp import web

from firstsight.phone.address import Address
from firstsight.phone.cookies import Cookies
from firstsight.phone.server import Server
from firstsight.trials.review import make_site, media
from firstsight.trials.review.visit import Speak

KEY = "researcher"  # no secret, since the cookie is what lets them in
REFUSAL = """This phone is not paired, or this address is out of date.
Researcher: on the companion, run firstsight pair NAME --researcher, and open the link that it prints.
Participant: ask the researcher for a new link. What you had typed comes back.
"""


@contextmanager
def serving_phones(token: str, speak: Speak, host: str, port: int) -> Iterator[Address]:
    with closing(Server(host, port)) as server:
        cookies = Cookies(server, "researchers")

        def is_researcher(request: web.Request, key: str) -> bool:
            return key == KEY and cookies.caller(request) is not None

        async def front(request: web.Request) -> web.StreamResponse:
            page = media.static_file("pair.html")
            if caller := cookies.caller(request):
                cookies.give(page, *caller)
            return page

        async def script(_: web.Request) -> web.StreamResponse:
            return media.static_file("pair.js")

        routes = [web.get("/", front), web.get("/pair.js", script), web.post("/pair", cookies.pair)]
        server.start(make_site(token, speak, server.address, (is_researcher, REFUSAL), routes))
        server.address.note("researchers")
        yield server.address
