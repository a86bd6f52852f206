"""Find: what is said of things that people boxed, and of things that they did not."""

import random
import re
from collections import Counter
from collections.abc import Sequence

from firstsight.meaning.catalogue import built_in
from firstsight.meaning.events import Request
from firstsight.meaning.scene import bearing_of
from firstsight.pipeline import Pipeline
from firstsight.vision.frame import decode
from firstsight.vision.salience import angle_deg
from firstsight_bench import intervals
from firstsight_bench.daily import unvoiced
from firstsight_bench.daily.findings import Findings
from firstsight_bench.daily.unvoiced import FIELD_OF_VIEW_DEG
from firstsight_bench.datasets import Photo
from firstsight_bench.results import Figures, target
from firstsight_export import english

LEAST_SHARE = 0.02


def measure(pipeline: Pipeline, photos: Sequence[Photo]) -> Findings:
    """Each photo is asked for every class with a large box, and for as many absent ones of each of two kinds."""
    classes = [{box.label for box in photo.boxes} for photo in photos]
    present, absent, likely, sides, samples = [], [], [], [], {}
    for photo, boxed in zip(photos, classes, strict=True):
        frame = decode(photo.path)
        large = sorted({box.label for box in photo.boxes if box.box.area > LEAST_SHARE * frame.width * frame.height})
        others = random.Random(photo.path.name).sample(sorted(set(built_in().labels) - boxed), len(large))
        company = Counter(label for each in classes for _ in each & boxed for label in sorted(each - boxed))
        companions = [label for label, _ in company.most_common(len(large))]
        said = samples[photo.path.name] = {
            label: _said(pipeline, photo, label) for label in (*large, *others, *companions)
        }
        found = [label for label in large if said[label]]
        present.append((len(found), len(large)))
        absent.append((sum(not said[label] for label in others), len(others)))
        likely.append((sum(not said[label] for label in companions), len(companions)))
        true = {(box.label, bearing_of(angle_deg(box.box, frame, FIELD_OF_VIEW_DEG))) for box in photo.boxes}
        spoken_sides = {label: re.findall("left|ahead|right", said[label]) for label in found}
        right = [bool(each) and all((label, side) in true for side in each) for label, each in spoken_sides.items()]
        sides.append((sum(right), len(found)))
    both = intervals.share((a + c, b + d) for (a, b), (c, d) in zip(present, likely, strict=True))
    rows = {
        "Present": {"right": intervals.share(present), "every side right": intervals.share(sides)},
        "Absent, at random": {"right": intervals.share(absent)},
        "Absent, but usual in such a photo": {"right": intervals.share(likely)},
    }
    context = f"{sum(whole for _, whole in present)} present, and as many absent that are usual in such a photo."
    return Findings(
        Figures(title="Finding", note="A hedged find counts as a find.", rows=rows),
        [
            target("Right on present or absent", "at least", 0.9, both, context),
            target("Side right, of those found", "at least", 0.95, rows["Present"]["every side right"]),
        ],
        samples,
    )


def _said(pipeline: Pipeline, photo: Photo, label: str) -> str:
    """Empty if it was not found."""
    name = english.names().name(built_in().id_of(label))
    sentences = unvoiced.said(pipeline, Request(photo.path, "find", f"my {name}"))
    return " ".join(sentence.text for sentence in sentences if sentence.about)
