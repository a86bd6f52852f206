"""A participant's pages. They show one session, and move on when the next starts on the same device."""

from firstsight.errors import FirstsightError
from firstsight.trials.nouns import name_in
from firstsight.trials.records import PLACES, Entry, Rating, make_rating
from firstsight.trials.review import media
from firstsight.trials.review.access import Seat
from firstsight.trials.review.visit import Page, Views, Visit, abort, refuse_stale_form, step_of
from firstsight.trials.tasks.results import RATINGS, Questionnaire, read_answers, read_result


def take_seat(visit: Visit, seat: Seat) -> Page | None:
    if successor := seat.successor(visit.store.sessions()):
        if visit.request.method == "POST":
            abort(409, "That form belonged to an earlier session, so nothing was saved.")
        return visit.to_participant(successor)
    visit.own_session = visit.session(seat.session_id)
    return None


def home(visit: Visit) -> Page:
    session = visit.own_session
    if session.enrolment_id:
        return _step_page(visit)
    if entry := visit.store.next_to_rate(session.id):
        return visit.redirect(f"scenes/{entry.record.id}/rate")
    return visit.render("waiting.html", session=session)


def scene(visit: Visit, scene_id: int) -> Page:
    entry = visit.entry(scene_id)
    if entry.rating is None:
        return visit.redirect()
    return visit.render("scene.html", session=entry.session, entry=entry)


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


def save_rating(visit: Visit, scene_id: int) -> Page:
    entry, form = _ratable(visit, scene_id), visit.form
    words = [form.get(place, "") for place in PLACES]
    if form.get("skip") == "ask" and any(map(str.strip, words)):
        return _form(visit, entry, confirm_skip=True)
    try:
        rating = make_rating([] if "skip" in form else words, form.get("note", ""), "page")
        if not (rating.labels or "skip" in form):
            raise FirstsightError("Name at least the first object, or skip this scene.")
    except FirstsightError as error:
        return _form(visit, entry, error=error, status=422)
    unknown = [label for label in rating.labels if name_in(label) is None]
    if not set(unknown) <= set(form.getall("unknown", [])):
        return _form(visit, entry, unknown=unknown)
    with visit.store.transaction():
        _rate_once(visit, visit.entry(scene_id), rating)
    return visit.redirect(f"scenes/{scene_id}")


def _ratable(visit: Visit, scene_id: int) -> Entry:
    entry = visit.entry(scene_id)
    return entry if entry.record.ratable else abort(404, "Only a description of a usable frame can be rated.")


def _form(visit: Visit, entry: Entry, status: int = 200, **more: object) -> Page:
    newest = visit.store.newest_ratable(entry.session.id) or entry
    seen = visit.number("seen", newest.record.id or 0)
    return visit.render("rate.html", status, session=entry.session, entry=entry, seen=seen, **more)


def _rate_once(visit: Visit, entry: Entry, rating: Rating) -> None:
    """A skip can be taken back. But the answer has been shown by then, so the rating counts as a later one."""
    old = entry.rating
    if old and (old.labels, old.note) == (rating.labels, rating.note):
        return  # a double click
    if old and old.labels:
        abort(409, "This scene is already rated, and its answer has been shown. The first rating stands.")
    rating.before_speech = entry.record.waits_for_rating and old is None
    assert entry.record.id
    visit.store.rate(entry.record.id, rating)


def _step_page(visit: Visit, error: FirstsightError | None = None) -> Page:
    progress = visit.progress(visit.own_session)
    step, status = progress.to_rate or progress.current, 422 if error else 200
    return visit.render("step.html", status, session=visit.own_session, progress=progress, step=step, error=error)


def answer(visit: Visit, number: int) -> Page:
    """The two ratings of a task, or the questionnaire that ends a condition."""
    try:
        with visit.store.transaction():
            progress = visit.progress(visit.own_session)
            step = step_of(progress, number)
            if step.task is None:
                if not (answers := read_answers(visit.form)):
                    raise FirstsightError("No statement has an answer yet.")
                if step.questionnaire and step.questionnaire.answers not in ([], answers):
                    refuse_stale_form()
                given = Questionnaire(answers=answers, source="participant")
                visit.store.tasks.save_questionnaire(progress, step, given)
            else:
                ratings = read_result(visit.form).model_dump(include=set(RATINGS))
                if None in ratings.values():
                    raise FirstsightError("Please answer both questions.")
                if not step.attempt or visit.form.get("attempt") != str(step.attempt.id):
                    refuse_stale_form()
                result = step.result.model_copy(update=ratings | {"rated_by": "participant"})
                if step.result.rated_by and step.result != result:
                    refuse_stale_form()
                visit.store.tasks.save_result(progress, step, result)
    except FirstsightError as error:
        return _step_page(visit, error)
    return visit.redirect()


PAGES: Views = media.PAGES | {"": home, "scenes/{scene_id}": scene, "scenes/{scene_id}/rate": rate}
FORMS: Views = {"scenes/{scene_id}/rate": save_rating, "steps/{number}": answer}
