"""Why there is no answer, as far as the picture shows, and so what would get one."""

from firstsight.meaning.answers import Hindrance, NoAnswer
from firstsight.modes.answering import evidence
from firstsight.modes.answering.lettering import lettering_of
from firstsight.modes.context import Context

_CONTAINERS = ("can", "jar", "bottle", "box", "carton", "packet", "tub")
_PLAINLY = 0.8  # of the recogniser's choice


def no_answer(context: Context, by_label: bool) -> NoAnswer:
    """`by_label` is whether print could have told."""
    scene, quality = context.view.scene, evidence.quality(context)
    if quality.level < evidence.DARK_LEVEL:
        return NoAnswer(Hindrance.DARK)
    if scene.finger:
        return NoAnswer(Hindrance.FINGER)
    if scene.hopeless or quality.sharpness < evidence.SOFT:
        return NoAnswer(Hindrance.BLUR)
    if not by_label:
        return NoAnswer(Hindrance.VIEW)
    label, whole = lettering_of(context).label, context.view.glance.evidence.whole
    if label.has_print and not label.passage:
        return NoAnswer(Hindrance.UNREADABLE)
    return NoAnswer(Hindrance.OTHER_SIDE, next((each for each in _CONTAINERS if whole.share(each)[0] > _PLAINLY), None))
