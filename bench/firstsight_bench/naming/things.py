"""The first name that is said of a grocery or another thing, and whether a hand is taken for a person."""

from typing import NamedTuple

from firstsight.meaning.catalogue import SOMETHING, Trait
from firstsight_bench.daily.findings import Findings
from firstsight_bench.naming.asker import Asker
from firstsight_bench.naming.counted import Tally
from firstsight_bench.results import Figures
from firstsight_export import english
from firstsight_export.coco import Entry
from firstsight_export.naming.truth import Truth, key_of

_NOTE = (
    "A broader kind, or another thing in the photo, is true but does not name it. What else is in a photo is "
    "model-labelled, and a name that is not listed for it counts as false."
)


class _First(NamedTuple):
    name: str  # in English, as the labels have it; empty if none was said
    hedged: bool
    names_it: bool
    true: bool


def measure(asker: Asker) -> Findings:
    truth, tally = Truth(), Tally()
    groceries, things = asker.photos("grocery"), asker.photos("things")
    firsts = {key_of(photo): _first(asker, photo, truth) for photo in (*groceries, *things)}
    for title, photos in (("Groceries", groceries), ("Everyday things", list(filter(truth.everyday, things)))):
        each_first = [firsts[key_of(photo)] for photo in photos]
        tally.add(f"{title} named first", (each.names_it for each in each_first), ("at least", 0.7))
        stated = (not each.hedged for each in each_first if each.names_it)
        tally.add(f"{title} stated, of those named", stated, ("at least", 0.5))
        tally.add(f"{title} with a true first name", (each.true for each in each_first))
    said = [each for each in firsts.values() if each.name]
    tally.add("Stated first names that are true", (e.true for e in said if not e.hedged), ("at least", 0.97))
    tally.add("Hedged first names that are true", (e.true for e in said if e.hedged), ("at least", 0.7))
    people = (
        any(asker.catalogue.has(thing.id, Trait.PERSON) for thing in asker.heard(photo).things) for photo in groceries
    )
    tally.add("Groceries with a person in the headline", people, ("at most", 0.02))
    samples = {
        key_of(photo): {"label": photo.label, "said": asker.heard(photo).text, **firsts[key_of(photo)]._asdict()}
        for photo in (*groceries, *things)
    }
    return Findings(Figures(title="Everyday things", note=_NOTE, rows=tally.rows), tally.targets, samples)


def _first(asker: Asker, photo: Entry, truth: Truth) -> _First:
    heard = asker.heard(photo)
    if not heard.things or heard.things[0].id == SOMETHING:
        return _First("", False, False, False)
    first = heard.things[0].id
    name, hedged = english.names().name(first), heard.headline[0].hedged
    return _First(name, hedged, first in truth.own_ids(photo), truth.shows(photo, first))
