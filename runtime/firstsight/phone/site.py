"""The page, its voiced notices, and the rules that every request and response keeps."""

import asyncio
import functools
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import PurePath
from typing import get_args

import jinja2
from aiohttp import web
from aiohttp.typedefs import Handler

from firstsight import languages, protocol
from firstsight.config import Settings
from firstsight.dialogue import menu
from firstsight.languages import Language
from firstsight.meaning.events import MAX_WORDS_CHARS, Utterance
from firstsight.meaning.messages import PAGE_LABELS, PHONE_FAULTS, Message, Say
from firstsight.meaning.wishes import MAX_TALK_S
from firstsight.phone.exchange import Exchange

log = logging.getLogger(__name__)

Speaker = Callable[[Message, Settings], Utterance]

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# No Strict-Transport-Security: with it, a browser offers no way past its warning.
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Server": "Firstsight",
}


def make_site(exchange: Exchange, say: Speaker) -> web.Application:
    """A GET gives what is the same for everyone who speaks one language. All else is a POST."""
    site = web.Application(middlewares=[_guard])
    site.on_response_prepare.append(_add_headers)
    site.router.add_get("/", _pages(exchange))
    for file in files("firstsight.phone").joinpath("static").iterdir():
        if kind := _TYPES.get(PurePath(file.name).suffix):
            site.router.add_get(f"/{file.name}", _constant(file.read_bytes(), kind))
    site.router.add_get(f"/notice/{{name:{'|'.join(PHONE_FAULTS)}}}", _notices(say, exchange))
    site.router.add_post("/pair", exchange.cookies.pair)
    site.router.add_post("/speaker/{speaker:piper|reader}", exchange.choose_speaker)
    site.router.add_post("/down", exchange.down)
    site.router.add_post(f"/up/{{channel:{'|'.join(protocol.UP)}}}", exchange.up)
    return site


def _language(request: web.Request, exchange: Exchange) -> Language:
    """A browser may keep its cookie back from a page that is opened by a link, so the page can ask by name too."""
    asked, caller = request.query.get("language", ""), exchange.cookies.caller(request)
    return languages.chosen(asked) if asked in languages.codes() else exchange.language_of(caller)


def _pages(exchange: Exchange) -> Handler:
    async def give(request: web.Request) -> web.Response:
        return web.Response(body=_page(_language(request, exchange).code), content_type="text/html", charset="utf-8")

    return give


@functools.cache
def _page(code: str) -> bytes:
    language = languages.chosen(code)
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("firstsight.phone", "static"), autoescape=True, undefined=jinja2.StrictUndefined
    )
    notices = {fault: language.words(Say.PHONE_FAULT(fault=fault)) for fault in PHONE_FAULTS}
    entries = {entry: language.words(Say.ENTRY(entry=entry)) for entry in get_args(menu.Entry)}
    labels = {label: language.words(Say.PAGE(label=label)) for label in PAGE_LABELS}
    values = {"notices": notices, "menu": entries, "max_chars": MAX_WORDS_CHARS, "max_talk_s": MAX_TALK_S}
    recording = {entry: entries[entry] for entry in ("pause recording", "resume recording")}
    return (
        templates.get_template("index.html")
        .render(values, recording=recording, labels=labels, language=language.code)
        .encode()
    )


def _constant(body: bytes, kind: str) -> Handler:
    async def give(_: web.Request) -> web.Response:
        return web.Response(body=body, content_type=kind, charset="utf-8")

    return give


def _notices(say: Speaker, exchange: Exchange) -> Handler:
    """Each is voiced once, and one at a time, so that asking for them cannot keep the companion busy."""
    voice = ThreadPoolExecutor(1, "notices")

    @functools.lru_cache(maxsize=len(PHONE_FAULTS) * len(languages.codes()))
    def voiced(name: str, settings: Settings) -> bytes:
        audio = say(Say.PHONE_FAULT(fault=name), settings).audio
        return protocol.Chunk(index=0, rate_hz=audio.rate_hz, pcm=audio.pcm).encode()

    async def give(request: web.Request) -> web.Response:
        loop, name = asyncio.get_running_loop(), request.match_info["name"]
        settings = exchange.settings.current().model_copy(update={"language": _language(request, exchange).code})
        return web.Response(body=await loop.run_in_executor(voice, voiced, name, settings))

    return give


@web.middleware
async def _guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPException:
        raise
    except Exception as error:  # its message could quote the request
        log.error("A phone's request failed with %s.", type(error).__name__)
        raise web.HTTPInternalServerError from None


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
