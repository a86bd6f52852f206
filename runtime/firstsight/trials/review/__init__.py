"""The review pages: one site for the researcher, and one for a participant, who sees only their own session."""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Sequence
from functools import partial

from aiohttp import web

from firstsight.errors import FirstsightError
from firstsight.phone.address import Address
from firstsight.trials.review import media, participant, researcher
from firstsight.trials.review.access import Keys
from firstsight.trials.review.visit import Page, Problem, Speak, Visit, abort

log = logging.getLogger(__name__)

MAX_FORM_BYTES = 100_000
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",  # or frames would outlive `trial forget` in the browser's cache
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Server": "Firstsight",
}
REFUSAL = """This address is incomplete or out of date: firstsight trial review prints a new one each time it starts.
Open that address. What you had typed into a form comes back when you open the form again.
"""

Gate = tuple[Callable[[web.Request, str], bool], str]  # whether a request and its key are the researcher's; the refusal


def make_site(
    token: str,
    speak: Speak,
    phones: Address | None = None,
    gate: Gate | None = None,
    routes: Sequence[web.RouteDef] = (),
) -> web.Application:
    """`speak` turns a scene's words into a WAV file. Without a `gate`, the researcher's key is the token."""
    keys = Keys(token)
    is_researcher, refusal = gate or (lambda _, key: keys.is_researchers(key), REFUSAL)

    async def serve(path: str, request: web.Request) -> Page:
        key = request.match_info["key"]
        if not (seat := keys.seat_of(key)) and not is_researcher(request, key):
            raise web.HTTPForbidden(text=refusal)
        visit, role = Visit(request, f"/{key}/", seat, keys, speak, phones), participant if seat else researcher
        views = {"GET": role.PAGES.get(path), "HEAD": role.PAGES.get(path), "POST": role.FORMS.get(path)}
        try:
            visit.form.extend([(name, text) for name, text in (await request.post()).items() if isinstance(text, str)])
        except web.HTTPRequestEntityTooLarge:
            return _problem(visit, 413, "That form was too large, so nothing was saved.")
        except (ValueError, LookupError):
            return _problem(visit, 400, "That form could not be read, so nothing was saved.")
        return await asyncio.to_thread(_answer, visit, views)

    site = web.Application(client_max_size=MAX_FORM_BYTES)
    site.on_response_prepare.append(_add_headers)
    site.add_routes(routes)
    for path in researcher.PAGES | researcher.FORMS | participant.PAGES | participant.FORMS:
        site.router.add_route("*", "/{key}/" + path.replace("}", ":[0-9]{1,12}}"), partial(serve, path))
    site.router.add_route("*", "/{key}", partial(serve, ""))
    # An unknown path needs the key too, and gets the page that says so.
    site.router.add_route("*", "/{key:[^/]*}{rest:(?s:.*)}", partial(serve, "no page"))
    return site


def _answer(visit: Visit, views: dict[str, Callable[..., Page] | None]) -> Page:
    view = views.get(visit.request.method)
    with visit.closing:
        try:
            if visit.seat and view is not media.static and (over := participant.take_seat(visit, visit.seat)):
                return over
            if view is None:
                abort(405 if any(views.values()) else 404, "There is no such page.")
            visit.view_name = view.__name__
            return view(visit, **{name: int(text) for name, text in visit.request.match_info.items() if name != "key"})
        except Problem as problem:
            return _problem(visit, *problem.args)
        except FirstsightError as error:
            return _problem(visit, 500, str(error))
        except sqlite3.Error as error:
            return _problem(visit, 500, f"Nothing was saved: {error}.")
        except Exception:
            log.exception("A page failed.")
            return _problem(visit, 500, "This page failed. The terminal that runs firstsight trial review says why.")


def _problem(visit: Visit, status: int, message: str) -> Page:
    return visit.render("problem.html", status, message=message)


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
