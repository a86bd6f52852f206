"""What a paired phone may do. Messages go up as requests and come down in one long response.

A WebSocket would be simpler, but Safari on iOS refuses one to a self-signed certificate.
"""

import asyncio
import json
import time
from contextlib import suppress

from aiohttp import web

from firstsight import config, languages, protocol
from firstsight.languages import Language
from firstsight.link import Receiver, pairings
from firstsight.link.watched import Watched
from firstsight.phone.cookies import Cookies, body_of
from firstsight.phone.line import NUDGE, Line, event
from firstsight.phone.server import Server

MAX_UPLOADS = 4  # of one phone at once
UPLOADS_PER_S, BYTES_PER_S = 200, 8_000_000  # on one connection
WRITE_S = 10.0
SILENT_S = 30.0
RECHECK_S = 0.2  # that a listening phone is still paired
# Safari 26.4 to 26.6 keeps bytes that come while the page is not waiting for any, until more come (WebKit bug 322545).
NUDGES_S = [0.02, 0.06, RECHECK_S]  # after the last message, and after each other


class Exchange:
    def __init__(self, receiver: Receiver, server: Server) -> None:
        self._receiver, self.cookies = receiver, Cookies(server, "pairings")
        self._lines: dict[str, Line] = {}
        self.settings = Watched(config.settings_path(), config.load_settings)

    def language_of(self, caller: tuple[str, str] | None) -> Language:
        pairing = self.cookies.pairing(*caller) if caller else None
        return languages.chosen((pairing and pairing.language) or self.settings.current().language)

    async def choose_speaker(self, request: web.Request) -> web.Response:
        device, _ = self._caller(request)
        await asyncio.to_thread(pairings.set_screen_reader, device, request.match_info["speaker"] == "reader")
        return web.Response(status=204)

    async def down(self, request: web.Request) -> web.StreamResponse:
        device, credential = self._caller(request)
        if older := self._lines.get(device):
            older.close("replaced" if older.credential == credential else "unpaired")
        line = self._lines[device] = Line(device, credential)
        line.start(self._receiver)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        self.cookies.give(response, device, credential)
        try:
            with suppress(ConnectionError, asyncio.TimeoutError):
                await response.prepare(request)
                await self._pass_down(line, response)
        finally:
            line.close()
            if self._lines.get(device) is line:
                del self._lines[device]
            if request.transport and request.transport.get_write_buffer_size():
                request.transport.abort()  # closing would wait for a reader that has stopped
        return response

    async def up(self, request: web.Request) -> web.Response:
        device, credential = self._caller(request)
        line, channel = self._lines.get(device), request.match_info["channel"]
        if not (line and line.credential == credential):
            raise web.HTTPConflict
        if line.uploads >= MAX_UPLOADS:
            raise web.HTTPTooManyRequests
        limit = protocol.MAX_PAYLOAD_BYTES if channel in ("frame", "voice") else protocol.MAX_JSON_BYTES
        line.uploads += 1
        try:
            payload = await body_of(request, limit)
            if not (line.open and self.cookies.pairing(device, credential)):
                raise web.HTTPConflict
            if len(payload) <= limit or channel == "frame":  # cut, it is still too large, and its sender hears why
                line.received(channel, payload)
            await asyncio.sleep(1 / UPLOADS_PER_S + len(payload) / BYTES_PER_S)
        finally:
            line.uploads -= 1
        return web.Response(status=204 if len(payload) <= limit else 413)

    async def _pass_down(self, line: Line, response: web.StreamResponse) -> None:
        pairing = self.cookies.pairing(line.device, line.credential)
        hello = {"screen_reader": bool(pairing and pairing.phone and pairing.phone.screen_reader)}
        told = self.language_of((line.device, line.credential)).code
        await response.write(event("hello", json.dumps(hello | {"language": told}).encode()))
        nudges_s = NUDGES_S
        while not line.is_spent:
            if line.open and told != (code := self.language_of((line.device, line.credential)).code):
                await response.write(event("language", (told := code).encode()))
            messages = await line.take(nudges_s[0] if nudges_s else RECHECK_S)
            unsent, nudges_s = (messages, NUDGES_S) if messages else (NUDGE * bool(nudges_s), nudges_s[1:])
            if line.open and not self.cookies.pairing(line.device, line.credential):
                line.close("unpaired")
            elif unsent:
                await asyncio.wait_for(response.write(unsent), WRITE_S)
            if time.monotonic() - line.heard_s > SILENT_S:
                line.close()

    def _caller(self, request: web.Request) -> tuple[str, str]:
        if not (caller := self.cookies.caller(request)):
            raise web.HTTPUnauthorized
        return caller
