"""What watch speaks of on a walk through an office."""

from dataclasses import replace

from firstsight.cli._files import image_paths
from firstsight.meaning.catalogue import Trait
from firstsight.meaning.events import Request, Sentence, Stream
from firstsight_bench.daily import unvoiced
from firstsight_bench.daily.findings import Findings
from firstsight_bench.naming.asker import Asker
from firstsight_bench.naming.counted import Tally
from firstsight_bench.results import Figures


def measure(asker: Asker) -> Findings:
    tally, stream, catalogue = Tally(), Stream(), asker.catalogue
    said: dict[str, Sentence] = {}
    for path in image_paths([str(asker.data / "walk")])[: asker.most]:
        sentences = unvoiced.said(asker.pipeline, Request(path, "watch", stream=stream))
        stream = replace(stream, heard=tuple(sentences))
        said.update((path.name, sentence) for sentence in sentences if sentence.about)
    firsts = [sentence.about[0] for sentence in said.values()]
    tally.add("Announcements of stairs and doors", (catalogue.has(each.id, Trait.LANDMARK) for each in firsts))
    aside = (catalogue.is_furnishing(each.id) and each.bearing != "ahead" for each in firsts)
    tally.add("Announcements of furniture at the side", aside)
    tally.add("Announcements of refrigerators", (each.id == "refrigerator" for each in firsts))
    samples = {frame: sentence.text for frame, sentence in said.items()}
    return Findings(Figures(title="Watching a walk", note="It has no labels.", rows=tally.rows), tally.targets, samples)
