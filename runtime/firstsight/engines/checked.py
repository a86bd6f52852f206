"""Engines that have matched the bundle's reference outputs on this GPU, kept by GPU, version and graph.

Beside a graph's engines lies a verdict: the precision that passed, or why none did. It is written last, so a build
that is cut short leaves nothing that counts.
"""

import hashlib
import logging
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

import numpy as np
from filelock import FileLock
from pydantic import ValidationError

from firstsight import config
from firstsight.bundle import Bundle, sha256_of
from firstsight.bundle.manifest import GraphName, Precision
from firstsight.bundle.thresholds import Frozen
from firstsight.engines import reference
from firstsight.errors import FirstsightError
from firstsight.system.files import write_atomically

log = logging.getLogger(__name__)

Shapes = dict[str, tuple[int, ...]]


class Graph(Protocol):
    def run(self, inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]: ...

    def abort(self) -> None:
        """From another thread: make the run in flight raise Cancelled soon, if the engine can."""


@dataclass(frozen=True)
class Engine:
    """What a back end opens. Each is read only if that back end needs it."""

    graph: Callable[[], Path]
    plans: Callable[[], Iterable[bytes]]


class Accelerator(Protocol):
    name: str
    identity: str  # the GPU, its driver and the library's version

    def compile(self, graph: Path, shapes: Sequence[Shapes]) -> list[bytes]: ...

    def open(self, engine: Engine) -> Graph: ...


class Verdict(Frozen):
    version: Literal[1] = 1
    precision: Precision | None  # None: no form passed
    faults: list[str]  # of the forms that did not
    plans_sha256: list[str]


class Unbuilt(FirstsightError):
    """An engine is missing or damaged, so building it would help."""


class CheckedGraph:
    """One graph of a bundle on one accelerator. Unless float32 is asked for, float16 is tried first."""

    def __init__(self, accelerator: Accelerator, bundle: Bundle, name: GraphName, precision: Precision) -> None:
        manifest = bundle.manifest
        if name not in manifest.references:
            raise FirstsightError(f"the bundle has no reference outputs for its {name}. Export it again")
        self._accelerator, self._bundle, self.name = accelerator, bundle, name
        forms: list[Precision] = ["float32"] if precision == "float32" else ["float16", "float32"]
        self._forms = [form for form in forms if form in manifest.graphs[name]]
        files = [*(manifest.graphs[name][form] for form in self._forms), manifest.references[name]]
        digest = hashlib.sha256("".join(manifest.files[file].sha256 for file in files).encode()).hexdigest()
        folder = config.cache() / "engines" / re.sub(r"[^\w.]+", "-", accelerator.identity)
        self._path = folder / f"{name}-{digest[:16]}.json"

    def prepare(self, build: bool, retry: bool = False) -> Verdict:
        """Raises unless there is a whole engine that passed. `retry` gives forms that failed another chance."""
        if not build:  # nor lock, since a service may not write to the cache
            return self._passed(self._whole())
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._path.with_suffix(".lock")):
            try:
                verdict = self._whole()
            except Unbuilt as error:
                if self._path.exists():
                    log.warning("Building the %s again: %s.", self.name, error)
                return self._passed(self._build())
            return self._passed(self._build() if retry and verdict.faults else verdict)

    def forget(self) -> None:
        self._path.unlink(missing_ok=True)

    def open(self) -> Graph:
        verdict = self._passed(self._verdict())
        assert verdict.precision
        return self._open(verdict.precision, lambda: map(Path.read_bytes, self._plan_paths(verdict)))

    def check(self, graph: Graph) -> str:
        """What is wrong with its outputs, or nothing."""
        return next((fault for case in self._cases() if (fault := case.fault(graph.run(case.inputs)))), "")

    def _open(self, precision: Precision, plans: Callable[[], Iterable[bytes]]) -> Graph:
        return self._accelerator.open(Engine(lambda: self._bundle.graph(self.name, precision), plans))

    def _cases(self) -> list[reference.Case]:
        return reference.load(self._bundle.file(self._bundle.manifest.references[self.name]))

    def _build(self) -> Verdict:
        shapes = [{name: tensor.shape for name, tensor in case.inputs.items()} for case in self._cases()]
        faults: list[str] = []
        for precision in self._forms:
            log.info("Building the %s for %s in %s. This happens once.", self.name, self._accelerator.name, precision)
            path = self._bundle.graph(self.name, precision)
            try:
                plans = self._accelerator.compile(path, shapes)
                fault = self.check(self._open(precision, plans.copy))
            except Exception as error:  # each library has classes of its own
                fault = str(error)
            if not fault:
                return self._store(precision, faults, plans)
            log.warning("The %s failed in %s: %s.", self.name, precision, fault)
            faults.append(f"in {precision}, {fault}")
        return self._store(None, faults, [])

    def _store(self, precision: Precision | None, faults: list[str], plans: list[bytes]) -> Verdict:
        self.forget()
        for index, plan in enumerate(plans):
            write_atomically(self._plan_path(index), plan)
        hashes = [hashlib.sha256(plan).hexdigest() for plan in plans]
        verdict = Verdict(precision=precision, faults=faults, plans_sha256=hashes)
        write_atomically(self._path, verdict.model_dump_json(indent=1).encode())
        return verdict

    def _verdict(self) -> Verdict:
        try:
            return Verdict.model_validate_json(self._path.read_bytes())
        except FileNotFoundError:
            raise Unbuilt(f"the {self.name} has not been built for this GPU and version") from None
        except ValidationError:
            raise Unbuilt(f"{self._path} is damaged") from None

    def _whole(self) -> Verdict:
        verdict = self._verdict()
        self._plan_paths(verdict)
        return verdict

    def _plan_paths(self, verdict: Verdict) -> list[Path]:
        """Once each is known to be whole: TensorRT would run damaged weights without complaint."""
        paths = [self._plan_path(index) for index in range(len(verdict.plans_sha256))]
        for path, sha256 in zip(paths, verdict.plans_sha256, strict=True):
            if not path.is_file() or sha256_of(path) != sha256:
                raise Unbuilt(f"{path} is missing or damaged")
        return paths

    def _plan_path(self, index: int) -> Path:
        return self._path.with_suffix(f".{index}.plan")

    def _passed(self, verdict: Verdict) -> Verdict:
        if verdict.precision is None:
            raise FirstsightError(f"the {self.name} failed its check ({'; '.join(verdict.faults)})")
        return verdict
