"""From a query and a scene to statements. Modes hold no English, and the policy has the last word on all of it."""

from collections.abc import Callable, Iterator

from firstsight.meaning import Intent, Query
from firstsight.modes import ask, colour, describe, find, look_up, read, watch
from firstsight.modes.context import Context, Step
from firstsight.vision.sight import Glance

# These decode the picture for themselves, at a size that print needs.
OF_PRINT: dict[Intent, Callable[[Context, Query], Iterator[Step]]] = {
    Intent.READ: read.read,
    Intent.LOOK_UP: look_up.look_up,
    Intent.WAY_UP: look_up.way_up,
}
OF_A_SCENE: dict[Intent, Callable[[Context, Query, Glance], Iterator[Step]]] = {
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
