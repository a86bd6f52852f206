"""The real graphs of every preset. One that several presets share is checked once."""

import pytest

from firstsight.bundle import default_folder
from firstsight.engines import reference
from firstsight.engines.tensorrt import build_engine
from firstsight_export import build, preset
from firstsight_export.half import run_rounded

# A GGUF pair's preset has only the graphs of its base.
OWN_GRAPHS = [name for name in preset.names() if not preset.load_preset(name).pair]


@pytest.fixture(scope="module", params=OWN_GRAPHS)
def exported(request):
    if request.param == "edge":
        return request.getfixturevalue("bundle")
    if request.param == "paper":
        return request.getfixturevalue("paper").bundle
    return build.export(preset.load_preset(request.param), default_folder(request.param))


@pytest.fixture(scope="module")
def checked():
    return set()


def unchecked(bundle, precision, checked, purpose):
    for name, forms in bundle.manifest.graphs.items():
        if name == "qagnet" and precision not in forms:  # its masks may not survive float16
            continue
        key = purpose, bundle.manifest.files[forms[precision]].sha256
        if key not in checked:
            yield bundle.graph(name, precision), reference.load(bundle.file(bundle.manifest.references[name]))
            checked.add(key)


@pytest.mark.parametrize("precision", ["float16", "float32"])
def test_tensorrt_builds_an_engine_from_each_graph(rtx, exported, precision, checked):
    for path, cases in unchecked(exported, precision, checked, "engine"):
        # Both shapes in float16, and the fall-back at one.
        for case in cases if precision == "float16" else cases[:1]:
            plan = build_engine(rtx, path, {name: tensor.shape for name, tensor in case.inputs.items()})
            assert len(plan) > 0.8 * min(path.stat().st_size, 10**9) or path.stat().st_size < 10**7, path.name


def test_float16_matches_the_reference_with_room_to_spare(exported, checked):
    for path, cases in unchecked(exported, "float16", checked, "accuracy"):
        for case, outputs in zip(cases, run_rounded(path, [case.inputs for case in cases]), strict=True):
            assert not case.fault(outputs), path.name
            assert case.error(outputs) < reference.MAX_RELATIVE_ERROR / 2, path.name


def test_the_references_cover_both_shapes_and_several_objects(exported):
    detector, ranker = (reference.load(exported.file(exported.manifest.references[n])) for n in ("detector", "ranker"))
    width, height = exported.manifest.detector.canvas
    assert {case.inputs["pixels"].shape[1:3] for case in detector} == {(height, width), (width, height)}
    assert all((case.outputs["probabilities"].max(axis=1) >= case.floor).sum() >= 4 for case in detector)
    assert ranker[0].inputs["kept"].sum() >= 4
