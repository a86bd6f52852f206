"""How soon a page starts to be spoken, and what more pages cost."""

import random
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from firstsight.meaning.events import Request, Utterance
from firstsight.pipeline import Pipeline
from firstsight.reading.reader import Reader
from firstsight_bench import intervals
from firstsight_bench.daily.findings import Findings
from firstsight_bench.intervals import Estimate
from firstsight_bench.reading import documents
from firstsight_bench.reading.canvas import FRAME, Canvas, encoded
from firstsight_bench.results import Figures, Row, target

_SIGNS = [["NO ENTRY", "Staff only"], ["FIRE EXIT", "Keep this door shut"], ["Reception", "Please ring the bell"]]
_LARGE = (3000, 4000)


def _sign(chance: random.Random) -> Canvas:
    canvas = Canvas(chance)
    canvas.write_lines(chance.choice(_SIGNS))
    return canvas


_PICTURES: dict[str, Callable[[random.Random], bytes]] = {
    "A sign, from the wearable": lambda chance: encoded(_sign(chance).image, "JPEG"),
    "A page, from the wearable": lambda chance: encoded(documents.page(chance, FRAME[::-1], 22, 32)[0], "JPEG"),
    "A sign, at 12 megapixels": lambda chance: encoded(_sign(chance).image.resize(_LARGE[::-1]), "JPEG"),
    "A page, at 12 megapixels": lambda chance: encoded(documents.page(chance, _LARGE, 48, 72)[0], "JPEG"),
    "A PDF's full page of text": lambda chance: documents.typeset_pdf(
        [[f"{documents.sentence(chance)[:-1]}, and {number} more will follow" for number in range(46)]]
    ),
}


def first_words(pipeline: Pipeline, count: int, folder: Path) -> Findings:
    def wait_ms(picture: bytes) -> float:
        (path := folder / "picture.jpg").write_bytes(picture)
        start = time.perf_counter()
        for event in pipeline.answer(Request(path, "read"), threading.Event()):
            if isinstance(event, Utterance) and event.sentence.source == "ocr":
                break
        return (time.perf_counter() - start) * 1000

    wait_ms(_sign(random.Random("to load the models")).photo())
    waits = {name: [wait_ms(draw(random.Random(seed))) for seed in range(count)] for name, draw in _PICTURES.items()}
    sign, page, large_sign, large_page, _ = waits.values()
    return Findings(
        Figures(
            title="First words",
            note="From the request until Piper has made the first quoted words.",
            rows={name: {"median ms": intervals.percentile(each, 50)} for name, each in waits.items()},
        ),
        [
            target(f"A page's wait over a sign's, {size}", "at most", 2, intervals.share(zip(slow, quick, strict=True)))
            for size, slow, quick in (("from the wearable", page, sign), ("at 12 megapixels", large_page, large_sign))
        ],
        dict(waits),
    )


def over_pages(reader: Reader, few: int, folder: Path) -> Findings:
    rows: dict[str, Row] = {}
    targets = []
    for kind, draw in _files():
        costs = []
        for pages in (1, few, 10 * few):  # the first only warms up
            (path := folder / "pages").write_bytes(draw(pages))
            costs.append(_cost(reader, path))
        (few_s, few_mb), (many_s, many_mb) = costs[1:]
        for pages, (seconds, megabytes) in zip((few, 10 * few), costs[1:], strict=True):
            rows[f"{kind}, {pages} pages"] = {"seconds": Estimate(value=seconds), "most MB": Estimate(value=megabytes)}
        targets += [
            target(
                f"{kind}: time for ten times the pages, as a multiple", "at most", 10, Estimate(value=many_s / few_s)
            ),
            target(
                f"{kind}: memory for ten times the pages, as a multiple",
                "at most",
                1.1,
                Estimate(value=many_mb / few_mb),
            ),
        ]
    note = (
        "Reading alone, with no speech. Memory is the whole process's and PDFium's, taken after each row that is read."
    )
    return Findings(Figures(title="Long files", note=note, rows=rows), targets, {})


def _files() -> Iterator[tuple[str, Callable[[int], bytes]]]:
    """Every page is alike, so that only their number differs."""
    chance = random.Random(0)
    lines = [documents.sentence(chance) for _ in range(40)]
    yield "PDF with text", lambda pages: documents.typeset_pdf([lines] * pages)
    page = documents.page(chance, (1240, 1754), 28, 300)[0].convert("L")
    yield (
        "Scanned TIFF",
        lambda pages: encoded(page, "TIFF", save_all=True, append_images=[page] * (pages - 1), compression="tiff_lzw"),
    )


def _cost(reader: Reader, path: Path) -> tuple[float, float]:
    process, start = psutil.Process(), time.perf_counter()
    drawers = [child for child in process.children() if "firstsight.vision.pdf_worker" in child.cmdline()]
    most_bytes = max(sum(each.memory_info().rss for each in (process, *drawers)) for _ in reader.pages(path))
    return time.perf_counter() - start, most_bytes / 1e6
