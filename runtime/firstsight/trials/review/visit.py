"""One request, as a page sees it. A page is a plain function that runs on a worker thread, so it may block."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from typing import NoReturn

import jinja2
from aiohttp import web

from firstsight.phone.address import Address
from firstsight.system import computer
from firstsight.trials import records
from firstsight.trials.marks import digest
from firstsight.trials.nouns import name_in
from firstsight.trials.records import Entry, Session
from firstsight.trials.review import forms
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
_TEMPLATES.globals.update(records=records, results=results, values=forms, is_serving=is_serving, computer=computer)
_TEMPLATES.filters.update(local_time=records.local_time, state=state_of, tags=tags, flaw=flaw_of, name_in=name_in)


class Problem(Exception):
    """Its arguments are the status and the message of the page that says so."""


@dataclass
class Visit:
    request: web.Request
    root: str  # the key, between slashes
    seat: Seat | None  # None for the researcher
    keys: Keys
    speak: Speak
    phones: Address | None  # where the pages are served over HTTPS, if they are
    own_session: Session = field(init=False)  # a participant's, once they are seated
    view_name: str = ""
    form: forms.Form = field(default_factory=forms.Form)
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

    def participants_root(self, session: Session) -> str:
        return f"/{self.keys.key_of(Seat(session.id, self.store.sessions()[-1].id if session.stopped_at else 0))}/"

    def to_participant(self, session: Session, path: str = "") -> Page:
        return web.Response(status=303, headers={"Location": self.participants_root(session) + path})

    def drafts_of(self, session: Session | None = None) -> str:
        """How the keys begin under which a browser keeps what this person has typed and not saved."""
        role = "participant" if self.seat else "researcher"
        return f"{role} {self._owners[session.participant.lower()]} " if session else f"{role} "

    @property
    def owners(self) -> list[str]:
        """A browser drops the drafts about anyone else, who must have been forgotten."""
        return list(self._owners.values())

    @cached_property
    def _owners(self) -> dict[str, str]:
        return {each.participant.lower(): digest(each.uid)[:8] for each in reversed(self.store.sessions())}


def step_of(progress: Progress, number: int) -> Step:
    return progress.steps[number - 1] if 1 <= number <= len(progress.steps) else abort(404, "There is no such step.")


def abort(status: int, message: str) -> NoReturn:
    raise Problem(status, message)


def refuse_stale_form() -> NoReturn:
    abort(409, "Another screen has changed this step, so nothing was saved.")
