"""What a benchmark found: as JSON, as a page and as plain lines."""

import operator
from collections.abc import Iterable, Iterator
from datetime import datetime, timezone
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from firstsight.system.files import write_atomically
from firstsight_bench import page
from firstsight_bench.intervals import Estimate
from firstsight_bench.timeline import Timeline
from firstsight_export.stored import read_json

Row = dict[str, Estimate | None]
Relation = Literal["at least", "above", "at most", "under"]

_HOLDS = {"at least": operator.ge, "above": operator.gt, "at most": operator.le, "under": operator.lt}


class Figures(BaseModel):
    """One table: rows of measures."""

    title: str
    note: str = ""
    rows: dict[str, Row]
    plotted: list[str] = Field(default=[], exclude=True)

    def blocks(self) -> Iterator[page.Block]:
        rows = {name: row for name, row in self.rows.items() if any(row.values())}
        if not rows:
            return
        yield page.Heading(self.title)
        if self.note:
            yield self.note
        measures = dict.fromkeys(measure for row in rows.values() for measure, value in row.items() if value)
        cells = [[name, *(row.get(measure, "") for measure in measures)] for name, row in rows.items()]
        yield page.Table(self.title, ["Row", *measures], cells)
        for measure in self.plotted:
            values = {name: value for name, row in rows.items() if (value := row.get(measure))}
            if len(values) > 1:
                yield page.bars(measure, values)


class Target(BaseModel):
    measure: str
    relation: Relation
    goal: float
    measured: Estimate | None
    context: str = ""
    verdict: Literal["met", "missed", "not measured"]

    def __str__(self) -> str:
        found = f"{self.measured}, {self.verdict}" if self.measured else self.verdict
        return f"{self.measure}, {self.relation} {self.goal:g}: {found}. {self.context}".strip()


def target(measure: str, relation: Relation, goal: float, measured: Estimate | None, context: str = "") -> Target:
    """Judged on the figure itself, unrounded, and not on its interval."""
    verdict: Any = "not measured"
    if measured:
        verdict = "met" if _HOLDS[relation](measured.value, goal) else "missed"
    context = context if measured else ""
    return Target(measure=measure, relation=relation, goal=goal, measured=measured, context=context, verdict=verdict)


class Results(BaseModel):
    format_version: Literal[1] = 1
    kind: Literal[
        "languages",
        "everyday",
        "latency",
        "accuracy",
        "ablation",
        "answers",
        "daily",
        "hearing",
        "naming",
        "questions",
        "reading",
        "soak",
    ]
    created: str = Field(default_factory=lambda: datetime.now(timezone.utc).isoformat(timespec="seconds"))
    setup: dict[str, str]
    targets: list[Target]
    tables: list[Figures]
    samples: dict[str, dict[str, Any]]  # for each row and photo, what was said and measured
    timeline: Timeline | None = None

    def lines(self) -> Iterator[str]:
        for table in self.tables:
            if table.note and any(any(row.values()) for row in table.rows.values()):
                yield f"{table.title}. {table.note}"
            for name, row in table.rows.items():
                if found := "; ".join(f"{measure} {value}" for measure, value in row.items() if value):
                    yield f"{table.title}. {name}: {found}"
        yield from (f"Target. {line}" for line in self.targets)

    def save(self, folder: Path, gallery: Iterable[page.Block] = ()) -> Path:
        """Writes KIND.json and KIND.html, and returns the page's path."""
        write_atomically(folder / f"{self.kind}.json", self.model_dump_json(indent=1).encode())
        targets = [[t.measure, f"{t.relation} {t.goal:g}", t.measured, t.verdict, t.context] for t in self.targets]
        blocks: list[page.Block] = [
            f"Run at {self.created}. Under each figure is its 95% bootstrap interval.",
            page.Heading("Targets"),
            page.Table("Targets", ["Measure", "Target", "Measured", "Result", "Context"], targets),
            *(block for table in self.tables for block in table.blocks()),
            *(self.timeline.blocks() if self.timeline else ()),
            *gallery,
            page.Heading("Set-up"),
            page.Table("Set-up", ["Item", "Value"], list(self.setup.items())),
        ]
        path = folder / f"{self.kind}.html"
        write_atomically(path, page.render(f"Firstsight {self.kind} benchmark", blocks).encode())
        return path


def load(path: Path) -> Results:
    return read_json(path, Results, "a benchmark's JSON of version 1")
