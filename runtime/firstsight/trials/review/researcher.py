"""The researcher's pages: every session, its newest scene and its past ones."""

from firstsight.errors import FirstsightError
from firstsight.phone import qr
from firstsight.trials.records import MAX_LABEL_CHARS, PLACES, Entry, Rating, make_rating, one_line
from firstsight.trials.review import conducting, entering, forms, media
from firstsight.trials.review.visit import Page, Views, Visit, abort, refuse_stale_form
from firstsight.trials.store import FILTERS
from firstsight.trials.tasks.progress import Step

PAGE_SCENES = 25


def index(visit: Visit) -> Page:
    sessions = [(session, visit.store.counts(session.id)) for session in reversed(visit.store.sessions())]
    return visit.render("index.html", sessions=sessions)


def live(visit: Visit, session_id: int) -> Page:
    """The newest scene, or the one that the page has stopped at."""
    entry = visit.store.entry(visit.number("scene", 0))
    if entry is None or entry.session.id != session_id:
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


def scene(visit: Visit, scene_id: int, error: FirstsightError | None = None) -> Page:
    entry = visit.entry(scene_id)
    values = {"session": entry.session, "entry": entry, "step": _step(visit, entry), "error": error}
    return visit.render("scene.html", 422 if error else 200, **values)


def correct(visit: Visit, scene_id: int) -> Page:
    """A ranking's words, or what they count as. The participant's own answer came no later for that."""
    rankings = visit.store.rankings
    try:
        with visit.store.transaction():
            old = visit.entry(scene_id).rating
            if visit.form.get("action") != "reverse":
                rankings.save(scene_id, _corrected(visit, old or refuse_stale_form()), "researcher")
            elif change := entering.to_reverse(visit, rankings.reversible(scene_id), rankings.history(scene_id)):
                rankings.reverse(scene_id, change)
    except FirstsightError as error:
        return scene(visit, scene_id, error)
    return visit.redirect(f"scenes/{scene_id}")


def _corrected(visit: Visit, old: Rating) -> Rating:
    typed = visit.form.over(forms.ranking_of(old))
    new = make_rating([typed[place] for place in PLACES], typed["note"], old.source)
    kinds = (one_line(typed[f"{place}_counts_as"])[:MAX_LABEL_CHARS] for place in PLACES)
    meant = {label: kind for label, kind in zip(new.labels, kinds, strict=False) if kind}
    return new.model_copy(update={"meant": meant, "before_speech": old.before_speech})


def link(visit: Visit, session_id: int) -> Page:
    """The participant's page, for a phone of their own."""
    phones = visit.phones or abort(404, "To serve phones, run: firstsight trial review --phone 8444")
    session, request = visit.session(session_id), visit.request
    origin = f"https://{request.host}" if request.secure else phones.urls()[0].rstrip("/")
    address = origin + visit.participants_root(session)
    return visit.render("link.html", session=session, address=address, modules=qr.modules(address).tolist())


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
    "sessions/{session_id}/link": link,
    "sessions/{session_id}/tasks": conducting.tasks,
    "sessions/{session_id}/tasks/{number}": conducting.tasks,
    "scenes/{scene_id}": scene,
    "scenes/{scene_id}/rate": rate,
}
FORMS: Views = {"sessions/{session_id}/tasks/{number}": conducting.act, "scenes/{scene_id}": correct}
