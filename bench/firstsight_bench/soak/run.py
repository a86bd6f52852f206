"""The soak from start to finish."""

import contextlib
import itertools
import logging
import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import psutil

from firstsight.bundle import Bundle
from firstsight.errors import FirstsightError
from firstsight.link.pairings import pair
from firstsight.wearable import ServeProcess
from firstsight_bench import environment
from firstsight_bench.intervals import Estimate, percentile
from firstsight_bench.latency.frames import distinct
from firstsight_bench.latency.usage import Usage
from firstsight_bench.results import Figures, Results, Row, target
from firstsight_bench.soak import load
from firstsight_bench.soak.drills import Drills, attempt
from firstsight_bench.soak.wearer import OUTCOMES, Wearer, arrives, from_the_model, has

log = logging.getLogger(__name__)

ROUND = 200  # requests; memory is read after each round, and the first is the warm-up
MAKE_UP_ROUNDS = 8


def soak(bundle: Bundle, backend: str, photos: Path | None, requests: int, wearables: int) -> Results:
    kinds = load.deal(requests)
    frames = list(distinct(photos, wearables + kinds.count("hear out") + kinds.count("glance")).values())
    fresh, bad = itertools.cycle(frames[wearables:]), load.bad_frames(frames[0])
    arguments = ("--bundle", str(bundle.folder), "--backend", backend)
    with contextlib.ExitStack() as stack:
        # A home of its own, so that it has default settings and leaves the user's pairings alone.
        stack.enter_context(
            mock.patch.dict(os.environ, FIRSTSIGHT_HOME=stack.enter_context(tempfile.TemporaryDirectory()))
        )
        credentials = [pair(f"soak-{number}") for number in range(wearables)]
        serve = stack.enter_context(ServeProcess(*arguments))
        usage = stack.enter_context(Usage(serve.pid))
        wearers = [
            stack.enter_context(contextlib.closing(Wearer(login, serve.port, frame)))
            for login, frame in zip(credentials, frames, strict=False)
        ]
        known = _introduce(wearers)

        started_s, memory_mb = time.monotonic(), {}
        for batch in _rounds(kinds, wearers):
            load.play(wearers, batch, fresh, bad)
            usage.settle()
            counts = _total(wearers)
            done = sum(counts[outcome] for outcome in OUTCOMES)
            memory_mb[f"After {done} requests"] = used_mb = _memory_mb(serve.pid)
            found = f"{counts['headlines']} headlines, {counts['full answers']} full answers, {used_mb:.0f} MB"
            log.info("%d requests in %.0f s: %s.", done, time.monotonic() - started_s, found)
            if counts["lost"]:
                break
        counts, minutes = _total(wearers), (time.monotonic() - started_s) / 60
        waits_ms = {kind: [ms for each in wearers for ms in each.waits_ms[kind]] for kind in ("headline", "detail")}

        checks = attempt(
            {
                "A flood and a stall starve nobody": lambda: load.beside_a_flood_and_a_stall(wearers),
                "A headline goes before others' detail": lambda: load.headline_goes_first(wearers),
            }
        )
        usage.settle()
        memory_mb["After the flood"] = _memory_mb(serve.pid)

        def restart() -> None:
            stack.enter_context(ServeProcess(*arguments, f"--port={serve.port}"))

        checks |= Drills(serve, restart, *known[:2]).run()
        strays = _total(wearers)["strays"]

    warm_mb, *later_mb = memory_mb.values()
    outcomes: Row = {outcome.capitalize(): _exact(counts[outcome]) for outcome in OUTCOMES}
    handled = counts["answered"] + counts["superseded"] + counts["refused aloud"]
    setup = {"Photos": str(photos or "crops of the two sample photos"), "Wearables": str(wearables)}
    return Results(
        kind="soak",
        setup=setup | environment.of_bundle(bundle, serve.backend) | environment.describe(),
        targets=[
            target("Requests answered, superseded or refused aloud", "at least", requests, _exact(handled)),
            target("Requests that failed or were lost", "at most", 0, _exact(counts["failed"] + counts["lost"])),
            target("Headlines", "at least", requests // 2, _exact(counts["headlines"])),
            target("Full answers", "at least", requests // 10, _exact(counts["full answers"])),
            target("Messages that reached the wrong wearable", "at most", 0, _exact(strays)),
            target(
                "Memory's greatest growth after warm-up, %", "under", 5, _exact(100 * (max(later_mb) / warm_mb - 1))
            ),
            *(target(title, "at least", 1, _exact(passed), "1 is yes.") for title, passed in checks.items()),
        ],
        tables=[
            Figures(title="Requests", rows={"All wearables": outcomes | {"Minutes": _exact(minutes)}}),
            Figures(
                title="Waits with the companion saturated, ms",
                rows={f"First {k}": {f"p{n}": percentile(ms, n) for n in (50, 99)} for k, ms in waits_ms.items()},
            ),
            Figures(
                title="Memory",
                note="Resident, summed over the companion's processes, and read when they are at rest.",
                rows={moment: {"MB": _exact(used_mb)} for moment, used_mb in memory_mb.items()},
            ),
        ],
        samples={},
    )


def _rounds(kinds: list[str], wearers: list[Wearer]) -> Iterator[list[str]]:
    """Some photos bring no headline or no detail, so a few short rounds at the end make up the numbers."""
    size = min(ROUND, -(-len(kinds) // 2))
    for start in range(0, len(kinds), size):
        yield kinds[start : start + size]
    for _ in range(MAKE_UP_ROUNDS):
        counts = _total(wearers)
        short = {"hear out": len(kinds) // 10 - counts["full answers"], "glance": len(kinds) // 2 - counts["headlines"]}
        if extra := [kind for kind, count in short.items() for _ in range(count)]:
            yield extra


def _introduce(wearers: list[Wearer]) -> list[Wearer]:
    """Each learns the answer to its own frame, alone. Returns those whose frame has a headline.

    The model has something to say of the first one's. Of which frames that is true differs between processors.
    """
    known: list[Wearer] = []
    detailed = None
    for wearer in wearers:
        wearer.wait_for_companion()
        if wearer.glance(wearer.own_frame) and has(wearer.answer, "headline"):
            known.append(wearer)
            if not detailed and arrives(wearer.answer, from_the_model):
                detailed = wearer
        wearer.hush()
        for count in (*OUTCOMES, "headlines"):
            del wearer.counts[count]
    if len(known) < 2 or not detailed:
        raise FirstsightError("Too few of these photos show an object that Firstsight can name and tell more of.")
    return sorted(known, key=lambda each: each is not detailed)


def _total(wearers: list[Wearer]) -> Counter[str]:
    return sum((wearer.counts.copy() for wearer in wearers), Counter())


def _memory_mb(pid: int) -> float:
    root = psutil.Process(pid)
    return sum(process.memory_info().rss for process in [root, *root.children(recursive=True)]) / 1e6


def _exact(value: float) -> Estimate:
    return Estimate(value=value)
