"""What the pipeline needs of an inference engine, and which engine it gets."""

import logging
import os
from collections.abc import Callable

from firstsight.bundle import Bundle
from firstsight.bundle.manifest import GraphName, Precision
from firstsight.engines.checked import Accelerator, CheckedGraph, Unbuilt
from firstsight.engines.checked import Graph as Graph
from firstsight.engines.cuda import NoGpu
from firstsight.engines.onnx import CudaProvider, OnnxGraph
from firstsight.engines.tensorrt import TensorRt
from firstsight.errors import FirstsightError

log = logging.getLogger(__name__)

# Each raises if it is missing.
ACCELERATORS: dict[str, Callable[[], Accelerator]] = {"tensorrt": TensorRt, "cuda": CudaProvider}
BACKENDS = (*ACCELERATORS, "cpu")  # the best first
NEVER_BUILD_VARIABLE = "FIRSTSIGHT_NEVER_BUILD"  # set for a service, whose wearer would wait minutes in silence


def named_backend(wanted: str) -> str:
    wanted = wanted.strip().lower()
    if wanted not in ("auto", *BACKENDS):
        raise FirstsightError(f"There is no {wanted} back end. Choose from: auto, {', '.join(BACKENDS)}.")
    return wanted


def choose_backend(wanted: str, bundle: Bundle | None = None, precision: Precision = "int8") -> str:
    """A named back end is used or refused, never swapped for another.

    With a bundle, a GPU's back end counts only once each graph has an engine that matches the reference outputs.
    They are built here if need be, before the language model takes its share of the memory.
    """
    wanted = named_backend(wanted)
    for name in ACCELERATORS:
        if wanted not in ("auto", name):
            continue
        try:
            accelerator = ACCELERATORS[name]()
            if bundle:
                _prepare(accelerator, bundle, precision)
        except (FirstsightError, OSError) as error:
            message = f"The {name} back end is missing: {str(error).rstrip('.')}. For the fix, run firstsight doctor."
            if wanted == name:
                raise FirstsightError(message) from error
            if not isinstance(error, NoGpu):
                log.warning("%s", message)
        else:
            return name
    return "cpu"


def _prepare(accelerator: Accelerator, bundle: Bundle, precision: Precision) -> None:
    for name in bundle.manifest.graphs:
        verdict = CheckedGraph(accelerator, bundle, name, precision).prepare(_may_build())
        if verdict.faults:
            log.warning("The %s runs in %s, since %s.", name, verdict.precision, "; ".join(verdict.faults))


def load_graph(bundle: Bundle, name: GraphName, backend: str, precision: Precision) -> Graph:
    """On a GPU, float16 stands in for int8."""
    if backend == "cpu":
        return OnnxGraph(bundle.graph(name, precision), frugal=name == "tower")
    graph = CheckedGraph(ACCELERATORS[backend](), bundle, name, precision)
    try:
        return graph.open()
    except Unbuilt:
        graph.prepare(_may_build())
        return graph.open()


def _may_build() -> bool:
    return not os.environ.get(NEVER_BUILD_VARIABLE)
