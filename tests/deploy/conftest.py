import json
import sys
from types import SimpleNamespace

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from firstsight import config
from firstsight.bundle import MANIFEST, Bundle, sha256_of
from firstsight.bundle.manifest import DetectorSpec, FileRecord, LanguageSpec, Manifest, RecogniserSpec, Template
from firstsight.engines import cuda, reference, tensorrt
from firstsight.engines.onnx import OnnxGraph
from firstsight_export.half import write_half
from firstsight_export.preset import load_preset
from tests.deploy import fakes


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Not the user's own."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caches"))
    return config.cache()


@pytest.fixture(scope="session")
def rtx():
    return pytest.importorskip("tensorrt_rtx_bindings", reason="needs TensorRT-RTX, from the dev extra on x86 Linux")


@pytest.fixture
def no_gpu(monkeypatch):
    def missing():
        raise cuda.NoGpu("there is no NVIDIA driver")

    monkeypatch.setattr(cuda, "_library", missing)
    cuda.gpu.cache_clear()


@pytest.fixture
def gpu(rtx, cache, monkeypatch):
    """The real builder, with a driver and a runtime that need no GPU. `built` lists the files that it was given."""
    driver = fakes.Driver()
    runtime = fakes.Runtime(rtx, driver)
    library = type(sys)("tensorrt")
    vars(library).update({name: getattr(rtx, name) for name in dir(rtx) if not name.startswith("_")})
    library.__version__, library.Runtime = "10.3.0", lambda logger: runtime
    built, build = [], tensorrt.build_engine

    def remembered(trt, graph, shapes):
        built.append(graph.name)
        plan = build(rtx, graph, shapes)
        runtime.sources[plan] = graph, shapes
        return plan

    monkeypatch.setitem(sys.modules, "tensorrt", library)
    monkeypatch.setattr(tensorrt, "build_engine", remembered)
    monkeypatch.setattr(cuda, "_library", lambda: driver.library)
    cuda.gpu.cache_clear()
    yield SimpleNamespace(driver=driver, runtime=runtime, library=library, built=built)
    cuda.gpu.cache_clear()


def save_graph(path, nodes, weights, shape, out_shape):
    described = [
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, s) for name, s in [("x", shape), ("y", out_shape)]
    ]
    tensors = [numpy_helper.from_array(np.asarray(value, np.float32), name) for name, value in weights.items()]
    graph = helper.make_graph(nodes, "test", described[:1], described[1:], tensors)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=10), path)


@pytest.fixture
def small_bundle(tmp_path):
    """Its one graph is a product, used at two shapes."""
    folder, random = tmp_path / "small bundle", np.random.default_rng(0)
    folder.mkdir()
    product = [helper.make_node("MatMul", ["x", "w"], ["y"])]
    save_graph(folder / "d.onnx", product, {"w": random.normal(size=(400, 300))}, ["rows", 400], ["rows", 300])
    write_half(folder / "d.onnx", folder / "d.float16.onnx")
    inputs = [{"x": random.standard_normal((rows, 400), np.float32)} for rows in (2, 3)]
    exact = OnnxGraph(folder / "d.onnx")
    reference.save(folder / "d.npz", [reference.Case(each, exact.run(each), 0.7) for each in inputs])
    (folder / "language.gguf").write_bytes(random.bytes(300_000))
    template = Template(before_image="", after_image="", after_request="")
    thresholds = json.loads(load_preset("edge").recogniser.thresholds.read_bytes())["thresholds"]  # with no PyTorch
    manifest = Manifest(
        preset="edge",
        detector=DetectorSpec(canvas=(640, 480), slots=1, labels=["dog"]),
        recogniser=RecogniserSpec(model="", side_px=1, scale=1, bias=0, thresholds=thresholds),
        language=LanguageSpec(
            file="language.gguf", image_px=1, image_tokens=1, template=template, fusion_trained=False
        ),
        voice="",
        graphs={"detector": {"float32": "d.onnx", "float16": "d.float16.onnx"}},
        references={"detector": "d.npz"},
        sources={},
        agreement={},
        files={p.name: FileRecord(size_bytes=p.stat().st_size, sha256=sha256_of(p)) for p in sorted(folder.iterdir())},
    )
    (folder / MANIFEST).write_text(manifest.model_dump_json())
    return Bundle.open(folder)
