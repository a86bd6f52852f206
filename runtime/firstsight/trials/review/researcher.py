"""The researcher's pages: every session, its newest scene and its past ones."""

from firstsight.trials.records import Entry
from firstsight.trials.review import conducting, media
from firstsight.trials.review.visit import Page, Views, Visit, abort
from firstsight.trials.store import FILTERS
from firstsight.trials.tasks.progress import Step

PAGE_SCENES = 25


def index(visit: Visit) -> Page:
    sessions = [(session, visit.store.counts(session.id)) for session in reversed(visit.store.sessions())]
    return visit.render("index.html", sessions=sessions)


def live(visit: Visit, session_id: int) -> Page:
    entry = next(iter(visit.store.newest(session_id, 1)), None)
    step = entry and _step(visit, entry)
    return visit.render("live.html", session=visit.session(session_id), entry=entry, step=step)


def scenes(visit: Visit, session_id: int) -> Page:
    show = visit.request.query.get("show", "all")
    if show not in FILTERS:
        abort(404, "There is no such list.")
    session, counts = visit.session(session_id), visit.store.counts(session_id)
    pages = max(1, -(-counts[show] // PAGE_SCENES))
    page = min(max(visit.number("page", 1), 1), pages)
    entries = visit.store.newest(session_id, PAGE_SCENES, (page - 1) * PAGE_SCENES, show)
    progress = visit.store.tasks.progress(session.enrolment_id)
    return visit.render(
        "scenes.html",
        session=session,
        entries=entries,
        progress=progress,
        counts=counts,
        show=show,
        page=page,
        pages=pages,
    )


def scene(visit: Visit, scene_id: int) -> Page:
    entry = visit.entry(scene_id)
    return visit.render("scene.html", session=entry.session, entry=entry, step=_step(visit, entry))


def next_scene(visit: Visit, session_id: int) -> Page:
    return visit.to_participant(visit.session(session_id))


def rate(visit: Visit, scene_id: int) -> Page:
    return visit.to_participant(visit.entry(scene_id).session, f"scenes/{scene_id}/rate")


def _step(visit: Visit, entry: Entry) -> Step | None:
    progress = visit.store.tasks.progress(entry.session.enrolment_id)
    return progress.step_during(entry.record) if progress else None


PAGES: Views = media.PAGES | {
    "": index,
    "sessions/{session_id}/live": live,
    "sessions/{session_id}/scenes": scenes,
    "sessions/{session_id}/next-scene": next_scene,
    "sessions/{session_id}/tasks": conducting.tasks,
    "sessions/{session_id}/tasks/{number}": conducting.tasks,
    "scenes/{scene_id}": scene,
    "scenes/{scene_id}/rate": rate,
}
FORMS: Views = {"sessions/{session_id}/tasks/{number}": conducting.act}
