"""What a request asks, given what went before, and of which picture: the one that came with it, or the last spoken of.

An answer from the new picture is always true of the present, so that is where doubt falls. The earlier one answers
when nothing has changed, when the camera shows nothing in its place, or when the words can mean no other.
"""

from dataclasses import replace
from enum import Enum, auto
from typing import NamedTuple

from firstsight.errors import FirstsightError
from firstsight.languages import Conversing
from firstsight.meaning.answers import NoAnswer
from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.conversation import FollowUp, History, Tie
from firstsight.meaning.events import MAX_WORDS_CHARS, OLD_S
from firstsight.meaning.queries import Intent, Query, Target
from firstsight.meaning.scene import Scene, Support, Thing
from firstsight.meaning.statements import Refusal, Remedy
from firstsight.modes.context import Context
from firstsight.modes.outcome import WordsTooLong
from firstsight.policy.subjects import admitted, cautioned, subject_of
from firstsight.view import Unusable, View
from firstsight.view.tools import Listener

_OF_PRINT = (Intent.READ, Intent.LOOK_UP, Intent.WAY_UP)
_OF_PLACES = (Intent.FIND, Intent.SIDES)
_OF_THIS_MOMENT = (Intent.LIGHT, Intent.WAY_UP, Intent.MONEY)  # the next note looks much like the last
_AIMED_AT_SHARE = 0.1  # of the frame


class _Picture(Enum):
    NEW = auto()
    LAST = auto()
    BYGONE = auto()  # the last, which must not be taken for what the camera is on now


class Asked(NamedTuple):
    query: Query
    missing: Target | None = None  # what it is about, if the picture is known to lack that
    bygone: bool = False  # it is of the earlier picture, and the camera may be on something else by now


def follow_up(words: str, history: History, listener: Listener, catalogue: Catalogue) -> FollowUp | None:
    """None if there are no words."""
    if isinstance(listener.language, Conversing):
        return listener.language.follow_up(words, history, listener.understanding, catalogue)
    query = listener.understanding.question(words)
    return FollowUp(query, Tie.TIGHT if query.intent is Intent.MORE else Tie.NONE) if query else None


def settled(follow: FollowUp, history: History) -> bool:
    """Whether it is of the earlier picture, whatever a new one shows."""
    intent = follow.query.intent
    # A picture that was not taken to be read is small, and may be of the wrong side.
    able = _was_read(history) if intent in _OF_PRINT else intent not in _OF_PLACES
    return follow.tie is Tie.TIGHT and able and not _starts_over(follow, history)


def understand(context: Context) -> Asked | None:
    """If it is about the earlier picture, the context is turned to that."""
    request, listener = context.request, context.listener
    if len(request.words) > MAX_WORDS_CHARS:
        raise WordsTooLong(f"the words are over the limit of {MAX_WORDS_CHARS} characters")
    earlier = request.earlier() if request.earlier else None
    last = context.view.of(earlier) if earlier else context.view
    history = last.conversation.history
    with context.view.timed("route"):
        if request.mode != "ask":
            sought = request.mode == "find"
            return Asked(listener.understanding.sought(request.words) if sought else Query(Intent(request.mode)))
        if not (follow := follow_up(request.words, history, listener, context.tools.catalogue)):
            return None
    if not earlier:
        return Asked(follow.query, follow.missing)
    if follow.tie is Tie.NONE or _starts_over(follow, history):
        return _of_the_new(context, follow)
    unchanged = request.image == earlier.image and earlier.age_s <= OLD_S
    picture = _Picture.LAST if unchanged else _meant(context, follow, last, earlier.age_s)
    if picture is _Picture.NEW:
        return _of_the_new(context, follow)
    context.request, context.view, context.policy.directions = earlier, last, earlier.settings.directions
    return Asked(follow.query, follow.missing, bygone=picture is _Picture.BYGONE)


def _meant(context: Context, follow: FollowUp, last: View, age_s: float) -> _Picture:
    query, history, catalogue = follow.query, last.conversation.history, context.tools.catalogue
    scene = _scene(context.view)
    # The camera may have dropped, or be on something that it cannot make out.
    for_want_of_another = _Picture.BYGONE if follow.tie is Tie.LOOSE or query.intent in _OF_PLACES else _Picture.LAST
    if scene is None:
        return for_want_of_another
    alike = _alike(context, last, query)
    if follow.missing:
        return _Picture.LAST if alike else _Picture.NEW
    if query.intent in _OF_PLACES:  # which are the wearer's own, and so change as they turn
        left_behind = _among(query, history.things, catalogue) and not _among(query, scene.things, catalogue)
        return _Picture.BYGONE if left_behind else _Picture.NEW
    if not (alike or _aimed_at(query, scene, catalogue)):
        return for_want_of_another
    if settled(follow, history):
        return _Picture.LAST if alike else _Picture.BYGONE
    # The next can looks like the last, and so does the same one turned round. Only its print differs.
    return _Picture.LAST if alike and age_s <= OLD_S and query.intent not in _OF_PRINT else _Picture.NEW


def _of_the_new(context: Context, follow: FollowUp) -> Asked:
    """ "It" is still the dog only if a dog is still there."""
    query, catalogue = follow.query, context.tools.catalogue
    refused = isinstance(admitted(query, catalogue), Refusal)
    if follow.tie is Tie.LOOSE and not follow.missing and (refused or any(each.ids for each in query.targets)):
        things = scene.things if (scene := _scene(context.view)) else ()
        # A signal is easily missed, so only something plainly new lifts a refusal.
        plain = any(each.held or (each.role == "subject" and each.support is Support.SURE) for each in things)
        if not _among(query, things, catalogue) and (plain or not refused):
            query = (follow_up(context.request.words, History(), context.listener, catalogue) or follow).query
    return Asked(_unpinned(query))


def _unpinned(query: Query) -> Query:
    """Boxes hold for their own picture only."""
    return replace(query, targets=tuple(replace(target, among=()) for target in query.targets))


def _starts_over(follow: FollowUp, history: History) -> bool:
    """Whoever asks the same again, or was told to take a better picture, wants it tried on a new one."""
    query = follow.query
    if query.intent in _OF_THIS_MOMENT or not any(each.told for each in history.exchanges):
        return True
    if any(isinstance(each, Remedy) for each in history.exchanges[-1].told):
        return True
    if query.intent is Intent.MORE or any(target.among for target in query.targets):
        return False
    if follow.tie is Tie.LOOSE and cautioned(subject_of(query)):  # one medicine's dose must not pass for another's
        return True
    hindered = any(isinstance(each, NoAnswer) for each in history.exchanges[-1].told)
    again = not follow.missing and any(each.query.question == query.question for each in history.exchanges)
    return again or (hindered and (follow.tie is Tie.LOOSE or query.intent in _OF_PRINT))


def _was_read(history: History) -> bool:
    return any(each.query.intent in _OF_PRINT for each in history.exchanges)


def _scene(view: View) -> Scene | None:
    """None if it shows nothing."""
    try:
        view.check()
        return None if view.scene.hopeless else view.scene
    except (Unusable, FirstsightError):
        return None


def _alike(context: Context, last: View, query: Query) -> bool:
    """By the likenesses at which a taught thing is known again. Two pages are more alike than two things."""
    if not (likenesses := context.tools.bundle.manifest.recogniser.likenesses):
        return False
    least = likenesses.plain_possible if query.intent in _OF_PRINT else likenesses.labelled_sure
    return bool(context.view.glance.embedding @ last.glance.embedding >= least)


def _among(query: Query, things: tuple[Thing, ...], catalogue: Catalogue) -> bool:
    wanted = [thing for target in query.targets for thing in target.ids]
    return any(each.support >= Support.POSSIBLE and catalogue.is_a(each.id, *wanted) for each in things)


def _aimed_at(query: Query, scene: Scene, catalogue: Catalogue) -> bool:
    """Whether it is a picture of something that the question could be about. That of a dropped camera seldom is."""
    if _among(query, scene.things, catalogue):
        return True
    if any(catalogue.has(thing, Trait.PERSON) for target in query.targets for thing in target.ids):
        return False
    return any(
        each.held
        or each.role == "subject"
        or (scene.share(each) >= _AIMED_AT_SHARE and not catalogue.is_backdrop(each.id))
        for each in scene.things
        if each.support >= Support.POSSIBLE
    )
