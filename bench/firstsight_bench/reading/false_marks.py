"""Ticks and crossings-out that are said of real photos which have none."""

from collections.abc import Iterable
from pathlib import Path

from firstsight.languages.english import printed
from firstsight.meaning.page import Mark, Passage, Row
from firstsight.reading.boxes import BOX_MARKS
from firstsight.reading.reader import READING_SIDE_PX, Reader
from firstsight.vision.frame import decode
from firstsight_bench import intervals, results
from firstsight_bench.daily.findings import Findings
from firstsight_bench.intervals import Estimate
from firstsight_bench.results import Figures, target
from firstsight_export import coco

_WAYS = ("whole reading", "quick label")


def marked(rows: Iterable[Row]) -> list[str]:
    """What is said of each row that has a mark. A doubtful word is unreadable, crossed out or not."""
    return [
        printed.words(Passage((row,)))
        for row in rows
        if any(word.mark in BOX_MARKS or (word.mark is Mark.STRUCK and word.sure) for word in row.words)
    ]


def measure(reader: Reader, folders: Iterable[Path], split: str, most: int | None) -> Findings:
    """A set with no splits is all for testing."""
    said: dict[str, dict[str, list[str]]] = {}
    rows: dict[str, results.Row] = {}
    for folder in folders:
        paths = [entry.path for entry in coco.read(folder).entries if (entry.split or "test") == split][:most]
        found = {f"{folder.name}/{path.name}": _marks_in(reader, path) for path in paths}
        counts = {"photos": len(paths)} | {way: sum(bool(each[way]) for each in found.values()) for way in _WAYS}
        rows[folder.name] = {column: Estimate(value=count) for column, count in counts.items()}
        said |= found
    shares = {way: intervals.share((bool(each[way]), 1) for each in said.values()) for way in _WAYS}
    return Findings(
        Figures(title="False marks", note="Photos of which a tick box or a crossing-out is said.", rows=rows),
        [
            target(f"Share of photos with a false mark, in a {way}", "at most", 0.01, share, f"Of {len(said)}.")
            for way, share in shares.items()
        ],
        {name: each for name, each in said.items() if any(each.values())},
    )


def _marks_in(reader: Reader, path: Path) -> dict[str, list[str]]:
    frame = decode(path, short_side_px=READING_SIDE_PX)
    label = reader.label(frame).passage
    return dict(zip(_WAYS, (marked(reader.page(frame).rows), marked(label.rows if label else ())), strict=True))
