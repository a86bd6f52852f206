"""Why there is no answer, as far as the picture shows, and so what would get one."""

from collections.abc import Iterator
from dataclasses import replace

from firstsight.meaning.answers import Hindrance, NoAnswer
from firstsight.meaning.page import Cut
from firstsight.meaning.reckonings import Reckoning
from firstsight.meaning.statements import Notice, NotPrinted, PrintNote, Quote, Refusal, Remark
from firstsight.modes.answering import evidence
from firstsight.modes.answering.lettering import lettering_of
from firstsight.modes.context import Context, Step
from firstsight.policy.subjects import cautioned

_CONTAINERS = ("can", "jar", "bottle", "box", "carton", "packet", "tub")
_LACKS, _REMEDIES = (Remark.NO_TEXT, Remark.NEAREST), (Remark.TURN_IT_ROUND, Remark.UNREADABLE_TEXT)
_PLAINLY = 0.8  # of the recogniser's choice


def no_answer(context: Context, by_label: bool) -> NoAnswer:
    """`by_label` is whether print could have told."""
    scene, quality = context.view.scene, evidence.quality(context)
    if quality.highlights < 2 * evidence.DARK_LEVEL:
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


def with_remedy(context: Context, steps: Iterator[Step]) -> Iterator[Step]:
    """A question that print did not answer ends with what might get an answer, unless it has been told already."""
    lacking = helped = False
    for step in steps:
        yield step
        remark = step.remark if isinstance(step, Notice) else None
        cut = isinstance(step, PrintNote) and isinstance(step.finding, Cut)
        helped |= cut or remark in _REMEDIES or isinstance(step, NoAnswer | Refusal)
        helped |= remark is Remark.NO_TEXT and cautioned(context.policy.query.subject)  # the policy refuses that
        helped |= isinstance(step, Quote | Reckoning) and not lacking
        lacking |= isinstance(step, NotPrinted) or remark in _LACKS
    if lacking and not helped and not context.request.stream and context.view.frame().typeset is None:
        by_label = evidence.in_the_hand(context) or lettering_of(context).label.has_print
        yield replace(no_answer(context, by_label), lead=None)
