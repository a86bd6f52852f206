"""From a query and a scene to statements. Modes hold no words, and the policy has the last word on all of it."""

from collections.abc import Callable, Iterator

from firstsight.meaning.queries import Intent, Query
from firstsight.modes import answer, ask, find, look_up, more, watch
from firstsight.modes.context import Context, Step
from firstsight.vision.check import Flaw

# From close up, cloth is a blur.
HARMLESS_FLAWS: dict[Intent, tuple[Flaw, ...]] = {Intent.COLOUR: ("blurred",)}
# A page of fine print can pass for a blank one, so for these the frame is not checked first.
OF_PRINT: dict[Intent, Callable[[Context, Query], Iterator[Step]]] = {
    Intent.READ: ask.read,
    Intent.LOOK_UP: ask.look_up,
    Intent.WAY_UP: look_up.way_up,
}
OF_A_SCENE: dict[Intent, Callable[[Context, Query], Iterator[Step]]] = {
    Intent.DESCRIBE: ask.picture,
    Intent.IDENTIFY: ask.identify,
    Intent.FIND: find.find,
    Intent.COUNT: ask.count,
    Intent.SIDES: ask.sides,
    Intent.COLOUR: answer.colour,
    Intent.VERIFY: ask.verify,
    Intent.OPEN: answer.answer,
    Intent.MORE: more.more,
    Intent.WATCH: watch.watch,
}
