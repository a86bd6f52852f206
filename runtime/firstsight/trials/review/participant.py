"""A participant's pages. They show one session, and end with it."""

from firstsight.errors import FirstsightError
from firstsight.trials.nouns import name_in
from firstsight.trials.records import PLACES, Entry, Rating, make_rating
from firstsight.trials.review import entering, forms, media
from firstsight.trials.review.access import Seat
from firstsight.trials.review.visit import Page, Views, Visit, abort, refuse_stale_form, step_of
from firstsight.trials.tasks.progress import Progress, Step
from firstsight.trials.tasks.results import RATINGS, read_result


def take_seat(visit: Visit, seat: Seat) -> Page | None:
    """The last page, if the seat is no longer theirs."""
    session = visit.store.session(seat.session_id)
    if session is None or seat.is_over(session, visit.store.sessions()):
        return visit.render("over.html", 410)
    visit.own_session = session
    return None


def home(visit: Visit) -> Page:
    session = visit.own_session
    if session.enrolment_id:
        return step_page(visit)
    if entry := visit.store.next_to_rate(session.id):
        return visit.redirect(f"scenes/{entry.record.id}/rate")
    return visit.render("waiting.html", session=session)


def scene(visit: Visit, scene_id: int) -> Page:
    entry = visit.entry(scene_id)
    if entry.rating is None:
        return visit.redirect()
    waiting = visit.store.next_to_rate(entry.session.id)
    return visit.render("scene.html", session=entry.session, entry=entry, waiting=waiting)


def rate(visit: Visit, scene_id: int) -> Page:
    """`seen` is the newest scene that there was when the form opened."""
    if visit.store.entry(scene_id) is None:  # its press turned out to be the start of a longer gesture
        return visit.redirect()
    entry = _ratable(visit, scene_id)
    if entry.rating and entry.rating.labels:
        return visit.redirect(f"scenes/{scene_id}")
    newest = visit.store.newest_ratable(entry.session.id) or entry
    if newest.rating is None and (newest.record.id or 0) > visit.number("seen", newest.record.id or 0):
        return visit.redirect(f"scenes/{newest.record.id}/rate?moved=1")
    return _form(visit, entry)


def change(visit: Visit, scene_id: int) -> Page:
    return _form(visit, _ratable(visit, scene_id))


def save_rating(visit: Visit, scene_id: int) -> Page:
    form, skips = visit.form, "skip" in visit.form
    with visit.store.transaction():
        entry = _ratable(visit, scene_id)
        if form.get("skip") == "ask" and any(form.get(place, "").strip() for place in PLACES):
            return _form(visit, entry, confirm_skip=True)
        try:
            typed = form.over(forms.ranking_of(entry.rating))
            rating = make_rating([] if skips else [typed[place] for place in PLACES], typed["note"], "page")
            if not (rating.labels or skips):
                raise FirstsightError("Name at least the first object, or skip this scene.")
        except FirstsightError as error:
            return _form(visit, entry, error=error, status=422)
        if skips and entry.rating and entry.rating.labels and not form.get("was.first"):
            refuse_stale_form()
        unknown = [label for label in rating.labels if name_in(label) is None]
        if not set(unknown) <= {*form.getall("unknown", []), *(entry.rating.labels if entry.rating else [])}:
            return _form(visit, entry, unknown=unknown)
        visit.store.rankings.save(scene_id, _in_place_of(entry, rating, bool(visit.store.rankings.history(scene_id))))
    return visit.redirect(f"scenes/{scene_id}")


def _ratable(visit: Visit, scene_id: int) -> Entry:
    entry = visit.entry(scene_id)
    return entry if entry.record.ratable else abort(404, "Only a description of a usable frame can be rated.")


def _form(visit: Visit, entry: Entry, status: int = 200, **more: object) -> Page:
    newest = visit.store.newest_ratable(entry.session.id) or entry
    seen = visit.number("seen", newest.record.id or 0)
    return visit.render("rate.html", status, session=entry.session, entry=entry, seen=seen, **more)


def _in_place_of(entry: Entry, rating: Rating, was_rated: bool) -> Rating:
    """A rating shows the answer, so any other objects that are named afterwards count as a later rating."""
    if not (old := entry.rating):
        return rating.model_copy(update={"before_speech": entry.record.waits_for_rating and not was_rated})
    if old.labels == rating.labels:
        return old.model_copy(update={"note": rating.note})
    return rating.model_copy(update={"meant": {each: old.meant[each] for each in rating.labels if each in old.meant}})


def step_page(visit: Visit, number: int | None = None, error: FirstsightError | None = None) -> Page:
    """The step that is due, or one whose answers are to be changed."""
    progress = visit.progress(visit.own_session)
    answerable = [step for step in progress.steps if _is_answerable(progress, step)]
    step = (progress.to_rate or progress.current) if number is None else step_of(progress, number)
    if number is not None and step not in answerable:
        return visit.redirect()
    values = {"session": visit.own_session, "progress": progress, "step": step, "answerable": answerable}
    return visit.render("step.html", 422 if error else 200, **values, chosen=number is not None, error=error)


def answer(visit: Visit, number: int) -> Page:
    """The two ratings of a task, or the questionnaire that ends a condition."""
    try:
        with visit.store.transaction():
            progress = visit.progress(visit.own_session)
            step = step_of(progress, number)
            if step.task and visit.form.get("attempt") != str(step.attempt and step.attempt.id):
                refuse_stale_form()
            if not _is_answerable(progress, step):
                refuse_stale_form()
            if step.task:
                _save_ratings(visit, progress, step)
            else:
                entering.save_answers(visit, progress, step, "participant")
    except FirstsightError as error:
        return step_page(visit, number, error)
    return visit.redirect()


def _is_answerable(progress: Progress, step: Step) -> bool:
    if step.task:
        return bool(step.attempt and step.attempt.started_at and not step.attempt.running)
    return any(each.part == step.part and each.stage != "waiting" for each in progress.steps)


def _save_ratings(visit: Visit, progress: Progress, step: Step) -> None:
    """Both, or neither where they are being taken back."""
    old = step.result
    ratings = read_result(visit.form.over(forms.ratings_of(old))).model_dump(include=set(RATINGS))
    takes_back = not any(ratings.values()) and any(visit.form.get(f"was.{name}") for name in RATINGS)
    if None in ratings.values() and not takes_back:
        raise FirstsightError("Please answer both questions.")
    new = entering.rated(old, old.model_copy(update=ratings), "participant")
    visit.store.tasks.save_result(progress, step, new, "participant")


PAGES: Views = media.PAGES | {
    "": home,
    "scenes/{scene_id}": scene,
    "scenes/{scene_id}/rate": rate,
    "scenes/{scene_id}/change": change,
    "steps/{number}": step_page,
}
FORMS: Views = {"scenes/{scene_id}/rate": save_rating, "steps/{number}": answer}
