"""Aiming: on a stream of frames, one direction at a time, until the print is whole and sharp."""

from collections.abc import Generator
from dataclasses import dataclass

from firstsight.meaning.events import Tick
from firstsight.meaning.page import Move
from firstsight.meaning.statements import PrintNote
from firstsight.modes.context import Context, Step
from firstsight.view import AIMING_SIDE_PX, Unusable
from firstsight.vision.check import flaw_of

# In frames, of which there are one or two a second.
_REPEAT_FRAMES, _SEARCH_REPEAT_FRAMES = 4, 12
_SOFT_FRAMES = 6  # holding still has not helped, so it is too near for a fixed lens
_PATIENCE_FRAMES = 40  # with print in view. Some will never fit or never be sharp, and is read as it is


@dataclass
class _Aim:
    said: Move | None = None
    frames_since: int = 0
    soft_frames: int = 0
    print_frames: int = 0


def aimed(context: Context) -> Generator[Step, None, bool]:
    """Returns whether this frame is the one to read."""
    state, stream = context.memory.of(_Aim), context.request.stream
    moves = context.view.moves
    flaw = flaw_of(context.view.frame(AIMING_SIDE_PX).image) if moves else None
    if Move.SEARCH not in moves:
        state.print_frames += 1
    elif flaw == "dark":
        raise Unusable(flaw)
    if flaw == "blurred":  # then the lines' ends are not where they seem
        moves = (Move.STILL,)
    yield Tick()
    if not moves or state.print_frames > _PATIENCE_FRAMES:
        return True
    state.soft_frames = state.soft_frames + 1 if Move.STILL in moves else 0
    if state.soft_frames > _SOFT_FRAMES:
        moves = (Move.BACK,)
    move = state.said if state.said and state.said in moves else moves[0]  # finish one way before starting another
    state.frames_since += 1
    due = move is not state.said or state.frames_since >= (
        _SEARCH_REPEAT_FRAMES if move is Move.SEARCH else _REPEAT_FRAMES
    )
    if due and not (stream and stream.speaking):
        state.said, state.frames_since = move, 0
        yield PrintNote(move)
    return False
