"""Packages that are taught, among others of the same brands that are not."""

from collections import defaultdict

from firstsight.config import Settings
from firstsight.errors import FirstsightError
from firstsight.meaning.events import Request
from firstsight.teaching import store
from firstsight.teaching.lesson import Teacher
from firstsight_bench.daily import unvoiced
from firstsight_bench.daily.findings import Findings
from firstsight_bench.naming.asker import Asker, nothing_taught
from firstsight_bench.naming.counted import Tally
from firstsight_bench.results import Figures
from firstsight_export.coco import Entry
from firstsight_export.naming.truth import Truth, key_of

_TAUGHT, _ROUNDS = 10, 3

_NOTE = (
    f"In each of {_ROUNDS} rounds, another {_TAUGHT} of the packages are taught from their train photos, and every "
    "package's test photos are described. On the train split, one photo of each is held out instead."
)


def measure(asker: Asker) -> Findings:
    tally, samples = Tally(), {}
    lessons, shown = _packages(asker)
    teacher = Teacher(asker.pipeline.tools.sight, asker.pipeline.tools.reader)
    own: list[tuple[bool, bool]] = []  # whether it was given its name, and stated
    others: list[tuple[bool, bool]] = []  # whether it was given another's, and stated
    for turn in range(_ROUNDS):
        names = {
            product: f"package {chr(97 + n)}" for n, product in enumerate(sorted(lessons)[turn::_ROUNDS][:_TAUGHT])
        }
        with nothing_taught():
            for product, name in names.items():
                try:
                    store.add(teacher.thing(name, [teacher.example(photo.path) for photo in lessons[product]]))
                except FirstsightError as error:  # its photos then count as not known
                    samples[product] = str(error)
            for photo in shown:
                sentences = unvoiced.said(asker.pipeline, Request(photo.path, settings=Settings(detail=False)))
                given = {p: not s.hedged for p, name in names.items() for s in sentences if name in s.text.lower()}
                samples[f"{turn}: {key_of(photo)}, {photo.product}"] = str(given)
                if photo.product in names:
                    own.append((photo.product in given, given.pop(photo.product, False)))
                others.append((bool(given), any(given.values())))
    tally.add("Taught packages known in new photos", (named for named, _ in own), ("at least", 0.8))
    tally.add("Taught packages stated", (stated for _, stated in own))
    tally.add(
        "Photos in which another package is stated to be one", (stated for _, stated in others), ("at most", 0.03)
    )
    tally.add("Photos in which another package is possibly one", (named and not stated for named, stated in others))
    return Findings(Figures(title="Teaching", note=_NOTE, rows=tally.rows), tally.targets, samples)


def _packages(asker: Asker) -> tuple[dict[str, list[Entry]], list[Entry]]:
    """Each package's photos to teach from, and the photos to show."""
    truth, lessons = Truth(), defaultdict(list)
    for photo in filter(truth.is_package, asker.photos("grocery", "train")):
        lessons[photo.product].append(photo)
    if asker.split == "train":
        return lessons, [photos.pop() for photos in lessons.values() if len(photos) > 1]
    return lessons, list(filter(truth.is_package, asker.photos("grocery")))
