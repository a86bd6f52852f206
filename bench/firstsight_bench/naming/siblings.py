"""Medicines that are taught, and then shown again beside a sibling whose label is nearly the same."""

from collections import Counter

from firstsight.teaching.lesson import Teacher, Unteachable
from firstsight.teaching.matching import Matcher
from firstsight_bench.daily.findings import Findings
from firstsight_bench.naming import pharmacy
from firstsight_bench.naming.asker import Asker
from firstsight_bench.naming.counted import Tally
from firstsight_bench.results import Figures

_PAIRS = 200
_NAME = "the blue one"  # which does not say that it is a medicine

_NOTE = (
    "Drawn pharmacy labels. Each is taught from one photo. Another photo of it and one of its sibling are then "
    "matched. A label whose lesson was refused counts as not known. The splits have different seeds."
)


def measure(asker: Asker) -> Findings:
    tools, tally, samples = asker.pipeline.tools, Tally(), {}
    teacher, likenesses = Teacher(tools.sight, tools.reader), asker.pipeline.bundle.manifest.recogniser.likenesses
    outcomes: list[Counter[str]] = []
    for number in range(min(asker.most or _PAIRS, _PAIRS)):
        index, place = divmod(number, len(pharmacy.KINDS))
        pair, outcome = pharmacy.pair(pharmacy.KINDS[place], asker.split, index), Counter[str]()
        try:
            matcher = Matcher([teacher.thing(_NAME, [teacher.example(pair.taught)])], asker.catalogue, likenesses)
        except Unteachable:
            outcome["refused"] = 1
        else:
            for what, photo in (("known", pair.again), ("mistaken", pair.sibling)):
                outcome[what] = bool(matcher.best(teacher.example(photo).look))
        outcomes.append(outcome)
        samples[f"{pharmacy.KINDS[place]} {index}"] = {"words": list(pair.words), "outcome": list(+outcome)}
    tally.add("Siblings given the name, stated or hedged", (bool(o["mistaken"]) for o in outcomes), ("at most", 0))
    tally.add("Taught medicines known in a new photo", (bool(o["known"]) for o in outcomes), ("at least", 0.8))
    tally.add("Lessons refused", (bool(o["refused"]) for o in outcomes))
    return Findings(Figures(title="Look-alike medicines", note=_NOTE, rows=tally.rows), tally.targets, samples)
