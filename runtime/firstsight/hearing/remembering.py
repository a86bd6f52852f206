"""Teaching a thing by voice, from the one picture of the press, and taking that back."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from firstsight import languages
from firstsight.errors import Cancelled, FirstsightError
from firstsight.meaning.events import Done, Event, Request
from firstsight.meaning.messages import Message, Say
from firstsight.meaning.wishes import Lesson
from firstsight.pipeline import Pipeline
from firstsight.wearer import Wearer

if TYPE_CHECKING:
    from firstsight.teaching.store import Change

UNDO_S = 300.0  # later than this, "forget that" is about something else


@dataclass
class _Last:
    change: "Change | None" = None
    at_s: float = 0.0


def learn(pipeline: Pipeline, lesson: Lesson, cancel: threading.Event) -> Iterator[Event]:
    """Each name is said back, so that a misheard one is noticed."""
    from firstsight.teaching.lesson import Unteachable

    request, done = lesson.request, Done("ok")
    wearer = request.wearer or pipeline.wearer
    last = wearer.conversation.of(_Last)
    try:
        if lesson.what == "remember":
            said = _remember(pipeline, request, wearer, last, cancel)
        elif request.words:
            said = _forget(request.words, wearer, last)
        else:
            said = _undo(wearer, last, lessons_only=lesson.what == "forget")
    except Cancelled:
        return
    except Unteachable as error:
        said, done = Say.UNTEACHABLE(objection=error.objection), Done("unusable")
    except (FirstsightError, OSError) as error:
        said = Say.NOT_REMEMBERED() if lesson.what == "remember" else Say.NOT_FORGOTTEN()
        done = Done("error", str(error), failure=said.say.name.lower())
    yield pipeline.say(said, request.settings)
    yield done


def _remember(pipeline: Pipeline, request: Request, wearer: Wearer, last: _Last, cancel: threading.Event) -> Message:
    from firstsight.teaching import store
    from firstsight.teaching.lesson import Teacher

    last.change = None  # if this fails, "forget that" must not reach an earlier lesson
    teacher = Teacher(pipeline.tools.sight, pipeline.tools.reader, languages.chosen(request.settings.language))
    name = store.tidied(request.words)
    known = store.find(store.load(wearer.owner), name)
    thing = teacher.thing(name, [teacher.example(request.image, request.camera)], known)
    if cancel.is_set():
        raise Cancelled
    last.change, last.at_s = store.learn(thing, wearer), time.monotonic()
    assert last.change.after
    return Say.REMEMBERED(name=last.change.name, photos=len(last.change.after.photos))


def _forget(name: str, wearer: Wearer, last: _Last) -> Message:
    from firstsight.teaching import store

    try:
        last.change, last.at_s = store.forget(name, wearer), time.monotonic()
    except store.NotTaught:
        return Say.NOT_THEIRS(name=name, everyones=bool(store.find(store.load(), name)))
    return Say.FORGOTTEN(name=last.change.name)


def _undo(wearer: Wearer, last: _Last, lessons_only: bool) -> Message:
    from firstsight.teaching import store

    change = last.change
    if change is None or time.monotonic() - last.at_s > UNDO_S or (lessons_only and change.after is None):
        return Say.NOTHING_TO_UNDO()
    undone, last.change = store.undo(change, wearer), None
    if not undone:
        return Say.NOTHING_TO_UNDO()
    return Say.UNDONE(name=change.name, known_before=bool(change.before), known_after=bool(change.after))
