"""First audio for two wearers of one `serve`, each in their own language."""

import os
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from unittest import mock

import numpy as np

from firstsight import config
from firstsight.bundle import Bundle
from firstsight.link import pairings
from firstsight.wearable import ServeProcess, Wearable
from firstsight_bench.daily.findings import Findings
from firstsight_bench.intervals import bootstrap, percentile
from firstsight_bench.latency.frames import distinct
from firstsight_bench.results import Figures, Row, target

_ALONE = "en, with no other language"


def measure(bundle: Bundle, backend: str, code: str, folder: Path, most: int) -> Findings:
    """Two companions run, and only one has a second language. Each frame goes to the three wearers in turn."""
    times_ms: dict[str, list[float]] = {_ALONE: [], "en": [], code: []}
    with ExitStack() as stack:
        wearers = [*_served(stack, bundle, backend, ["en"]), *_served(stack, bundle, backend, ["en", code])]
        turns = list(zip(times_ms.values(), wearers, strict=True))
        for index, image in enumerate(distinct(folder / "images", most).values()):
            for own, wearer in (*turns[index % 3 :], *turns[: index % 3]):
                own.append(wearer.send(image).wait_for_audio().first_audio_ms or 0)
                wearer.stop().wait()
    rows: dict[str, Row] = {
        name: {"first audio p50 (ms)": percentile(own, 50), "first audio p90 (ms)": percentile(own, 90)}
        for name, own in times_ms.items()
    }

    def ratio(over: str, under: str) -> list[tuple[float, float]]:
        return list(zip(times_ms[over], times_ms[under], strict=True))

    slower, beside = (
        bootstrap(ratio(*names), lambda pairs: np.median(pairs[:, 0]) / np.median(pairs[:, 1]))
        for names in (("en", _ALONE), (code, "en"))
    )
    targets = [
        target("English's first audio, over that with no other language", "at most", 1, slower),
        target("The other language's first audio, over English's", "at most", 1.5, beside),
    ]
    return Findings(Figures(title="Two wearers", rows=rows), targets, dict(times_ms))


def _served(stack: ExitStack, bundle: Bundle, backend: str, codes: list[str]) -> list[Wearable]:
    with mock.patch.dict(os.environ, FIRSTSIGHT_HOME=stack.enter_context(tempfile.TemporaryDirectory())):
        config.change_setting("detail", False)
        logins = [pairings.pair(f"wearer-{code}") for code in codes]
        for code in codes:
            pairings.set_language(f"wearer-{code}", code)
        serve = stack.enter_context(closing(ServeProcess("--bundle", str(bundle.folder), "--backend", backend)))
        wearers = [stack.enter_context(Wearable(login, port=serve.port)) for login in logins]
    for wearer in wearers:
        wearer.wait_for_companion()
    return wearers
