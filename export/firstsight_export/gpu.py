"""Each graph's GPU form: the graph in float16, and the reference outputs that an engine must match on the device."""

import logging
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image

from firstsight.bundle.manifest import DetectorSpec, GraphName, LanguageSpec, PairSpec, RecogniserSpec
from firstsight.engines import reference
from firstsight.engines.onnx import OnnxGraph
from firstsight.engines.reference import Case, Tensors
from firstsight.samples import PHOTOS
from firstsight.vision import prepare
from firstsight.vision.frame import decode
from firstsight.vision.naming.evidence import WINDOWS
from firstsight.vision.recogniser import pooler_inputs
from firstsight.vision.salience import KEEP_CONFIDENCE, Detections
from firstsight_export.half import run_rounded, write_half
from firstsight_export.workshop import Made, digest, make

log = logging.getLogger(__name__)

RECIPE = 2  # raise it when this module or half.py changes what is built
_RANKED = 12  # objects whose order is checked


def half_file(name: GraphName) -> str:
    return f"{name}.float16.onnx"


def reference_file(name: GraphName) -> str:
    return f"{name}.reference.npz"


def forms(
    made: list[Made], detector: DetectorSpec, recogniser: RecogniserSpec, language: LanguageSpec | PairSpec
) -> list[Made]:
    """Each graph's reference inputs come from the outputs of those before it, so they are what it meets in use."""
    parts: dict[GraphName, Made] = {}

    def first_case(name: GraphName) -> Case:
        return reference.load(parts[name].folder / reference_file(name))[0]

    def add(name: GraphName, inputs: Callable[[], list[Tensors]], *after: GraphName) -> None:
        source = next(part for part in made if f"{name}.onnx" in part.files)
        key = digest(RECIPE, KEEP_CONFIDENCE, source.files[f"{name}.onnx"], [parts[each].files for each in after])
        alone = source.name.lower().endswith(name)  # the pooler is in the recogniser's part
        title = f"{source.name} for GPUs" if alone else f"{source.name} {name} for GPUs"
        parts[name] = make(title, key, lambda out: _write(out, name, source.folder / f"{name}.onnx", inputs()))

    def projector_inputs(language: LanguageSpec) -> list[Tensors]:
        ranked = first_case("ranker")
        features, corners = ranked.outputs["features"], ranked.inputs["corners"]
        if language.qagnet_px:
            features = first_case("qagnet").outputs["features"]
            corners = prepare.padded(corners[:_RANKED], len(features))
        coverage = prepare.coverage(corners, language.image_tokens)
        return [first_case("tower").outputs | {"features": features, "coverage": coverage}]

    canvases = dict.fromkeys([detector.canvas, (detector.canvas[1], detector.canvas[0])])
    add("detector", lambda: [_collage(canvas) for canvas in canvases])
    add("ranker", lambda: [_ranker_inputs(first_case("detector").outputs, detector)], "detector")
    if isinstance(language, LanguageSpec):  # llama.cpp runs a pair's tower
        if side_px := language.qagnet_px:
            add("qagnet", lambda: [_collage((side_px, side_px))])
        add("tower", lambda: [_collage((language.image_px, language.image_px))])
        add("projector", lambda: projector_inputs(language), *parts)
    add("recogniser", lambda: [_collage((recogniser.side_px, recogniser.side_px))])
    add("pooler", lambda: [pooler_inputs(first_case("recogniser").outputs["patches"], WINDOWS)], "recogniser")
    return list(parts.values())


def _write(out: Path, name: GraphName, exact: Path, inputs: list[Tensors]) -> dict[str, dict[str, float]]:
    graph = OnnxGraph(exact)
    cases = [Case(each, graph.run(each), KEEP_CONFIDENCE) for each in map(reference.as_stored, inputs)]
    del graph
    reference.save(out / reference_file(name), cases)
    write_half(exact, out / half_file(name))
    errors = []
    for case, outputs in zip(cases, run_rounded(out / half_file(name), [case.inputs for case in cases]), strict=True):
        if fault := case.fault(outputs):
            log.warning("A GPU will run the %s in float32, since in float16 %s.", name, fault)
            (out / half_file(name)).unlink()
            return {}
        errors.append(case.error(outputs))
    return {half_file(name): {"relative_error": max(errors)}}


def _collage(size: tuple[int, int]) -> Tensors:
    """The sample photos two by two, so that there are several objects to keep and to order."""
    collage, half = Image.new("RGB", size), (size[0] // 2, size[1] // 2)
    first, second = (decode(photo).image.resize(half) for photo in PHOTOS[:2])
    mirrored = [photo.transpose(Image.Transpose.FLIP_LEFT_RIGHT) for photo in (second, first)]
    for index, tile in enumerate([first, second, *mirrored]):
        collage.paste(tile, (index % 2 * half[0], index // 2 * half[1]))
    return {"pixels": prepare.pixels(collage, size)}


def _ranker_inputs(detected: Tensors, spec: DetectorSpec) -> Tensors:
    confidences = detected["probabilities"].max(axis=1)
    rows = np.argsort(-confidences, kind="stable")[:_RANKED]
    return Detections(
        labels=[spec.labels[index] for index in detected["probabilities"][rows].argmax(axis=1)],
        confidences=confidences[rows],
        corners=detected["corners"][rows],
        probabilities=detected["probabilities"][rows],
        queries=detected["queries"][rows],
        cells=detected["cells"],
        grid=(spec.canvas[0] // prepare.CELL_PX, spec.canvas[1] // prepare.CELL_PX),
    ).ranker_inputs(spec.slots)
