"""Find, for things that the detector has no class for."""

import random

from firstsight_bench.daily.findings import Findings
from firstsight_bench.naming.asker import Asker
from firstsight_bench.naming.counted import Tally
from firstsight_bench.results import Figures
from firstsight_export import classes, english
from firstsight_export.naming.truth import Truth, key_of

_NOTE = "Each photo of things is asked for its own label, and for another photo's. A hedged find counts as a find."


def measure(asker: Asker) -> Findings:
    tally, truth, samples = Tally(), Truth(), {}
    words = {
        key_of(each): english.names().name((*truth.own_ids(each), each.label)[0]) for each in asker.photos("things")
    }
    photos = [photo for photo in asker.photos("things") if not classes.class_of(words[key_of(photo)])]
    for title, listed in (("In the catalogue", True), ("Outside the catalogue", False)):
        group = [photo for photo in photos if bool(truth.own_ids(photo)) is listed]
        present, absent = [], []
        for photo in group:
            own = words[key_of(photo)]
            others = sorted({words[key_of(each)] for each in group} - {own})
            asked = [own, *random.Random(photo.path.name).sample(others, min(1, len(others)))]
            said = {each: " ".join(sentence.text for sentence in asker.found(each, photo.path)) for each in asked}
            samples[key_of(photo)] = said
            present.append(bool(said[own]))
            absent += [bool(said[each]) for each in asked[1:]]
        tally.add(f"{title}: found when present", present)
        tally.add(f"{title}: found when absent", absent)
    return Findings(Figures(title="Finding anything", note=_NOTE, rows=tally.rows), tally.targets, samples)
