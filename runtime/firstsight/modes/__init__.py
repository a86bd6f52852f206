"""From a query and a scene to statements. Modes hold no words, and the policy has the last word on all of it."""

from collections.abc import Callable, Iterator

from firstsight.meaning.queries import Intent, Query
from firstsight.modes import ask, colour, describe, find, look_up, read, watch
from firstsight.modes.context import Context, Step

# A page of fine print can pass for a blank one, so for these the frame is not checked first.
OF_PRINT: dict[Intent, Callable[[Context, Query], Iterator[Step]]] = {
    Intent.READ: read.read,
    Intent.LOOK_UP: look_up.look_up,
    Intent.WAY_UP: look_up.way_up,
}
OF_A_SCENE: dict[Intent, Callable[[Context, Query], Iterator[Step]]] = {
    Intent.DESCRIBE: describe.describe,
    Intent.IDENTIFY: describe.describe,
    Intent.FIND: find.find,
    Intent.COUNT: ask.count,
    Intent.SIDES: ask.sides,
    Intent.COLOUR: colour.colours,
    Intent.VERIFY: ask.verify,
    Intent.OPEN: ask.opine,
    Intent.WATCH: watch.watch,
}
