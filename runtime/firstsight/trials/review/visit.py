"""One request, as a page sees it. A page is a plain function that runs on a worker thread, so it may block."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import NoReturn

import jinja2
from aiohttp import web
from multidict import MultiDict

from firstsight.system import computer
from firstsight.trials import records
from firstsight.trials.records import Entry, Session
from firstsight.trials.review.access import Keys, Seat
from firstsight.trials.review.picture import flaw_of, tags
from firstsight.trials.serving import is_serving, state_of
from firstsight.trials.store import Store, open_store
from firstsight.trials.tasks import results
from firstsight.trials.tasks.progress import Progress, Step

Speak = Callable[[Entry], bytes]
Page = web.StreamResponse
Views = dict[str, Callable[..., Page]]  # by path. Each is given the visit, and the path's numbers by name

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("firstsight.trials.review"), autoescape=True)
_TEMPLATES.globals.update(records=records, results=results, is_serving=is_serving, computer=computer)
_TEMPLATES.filters.update(local_time=records.local_time, state=state_of, tags=tags, flaw=flaw_of)


class Problem(Exception):
    """Its arguments are the status and the message of the page that says so."""


@dataclass
class Visit:
    request: web.Request
    root: str  # the key, between slashes
    seat: Seat | None  # None for the researcher
    keys: Keys
    speak: Speak
    own_session: Session = field(init=False)  # a participant's, once they are seated
    view_name: str = ""
    form: MultiDict[str] = field(default_factory=MultiDict)
    closing: ExitStack = field(default_factory=ExitStack)

    @cached_property
    def store(self) -> Store:
        return self.closing.enter_context(open_store())

    def session(self, session_id: int) -> Session:
        return self.store.session(session_id) or abort(404, "There is no such session. It may have been erased.")

    def entry(self, scene_id: int) -> Entry:
        """To a participant, anyone else's scene does not exist."""
        entry = self.store.entry(scene_id)
        if entry is None or (self.seat and entry.session.id != self.seat.session_id):
            abort(404, "There is no such scene. It may have been erased.")
        return entry

    def progress(self, session: Session) -> Progress:
        return self.store.tasks.progress(session.enrolment_id) or abort(404, "This trial has no tasks.")

    def withholds(self, entry: Entry) -> bool:
        """Until the speech may be heard, no page shows it either. A participant sees only what they have rated."""
        return entry.rating is None and (entry.record.waits_for_rating or self.seat is not None)

    def number(self, name: str, default: int) -> int:
        try:
            return int(self.request.query[name])
        except (KeyError, ValueError):
            return default

    def render(self, template: str, status: int = 200, **values: object) -> Page:
        html = _TEMPLATES.get_template(template).render(values, visit=self, root=self.root)
        return web.Response(text=html, status=status, content_type="text/html")

    def redirect(self, path: str = "") -> Page:
        return web.Response(status=303, headers={"Location": self.root + path})

    def to_participant(self, session: Session, path: str = "") -> Page:
        seat = Seat(session.device, session.id, self.store.sessions()[-1].id)
        return web.Response(status=303, headers={"Location": f"/{self.keys.key_of(seat)}/{path}"})


def step_of(progress: Progress, number: int) -> Step:
    return progress.steps[number - 1] if 1 <= number <= len(progress.steps) else abort(404, "There is no such step.")


def abort(status: int, message: str) -> NoReturn:
    raise Problem(status, message)


def refuse_stale_form() -> NoReturn:
    abort(409, "That form was out of date, so nothing was saved.")
