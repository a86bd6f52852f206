"""Stand-ins for hardware: a Jetson's files, NVIDIA's driver, and the part of TensorRT that needs a GPU."""

import ctypes
import os
import threading
from types import SimpleNamespace

import numpy as np
import onnxruntime

from firstsight.engines import cuda
from firstsight.system import computer


def program(folder, name, script, monkeypatch):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")


def fake_jetson(tmp_path, monkeypatch, mode="15W", online="0-5"):
    """At 52.5 degrees and 10 W. The result's `heat(degrees)` changes the first."""
    root = tmp_path / "jetson"
    zones, rails = "sys/devices/virtual/thermal", "sys/bus/i2c/devices/1-0040/hwmon/hwmon1"
    files = {
        "etc/nv_tegra_release": "# R36 (release), REVISION: 4.3\n",
        "etc/nvpmodel.conf": "# < POWER_MODEL ID=9 NAME=example >\n< POWER_MODEL ID=0 NAME=15W >\n"
        "< POWER_MODEL ID=1 NAME=25W >\n< POWER_MODEL ID=2 NAME=MAXN_SUPER >\n< POWER_MODEL ID=3 NAME=7W >\n"
        "CPU_ONLINE CORE_3 1\nCPU_ONLINE CORE_4 0\nCPU_ONLINE CORE_5 0\n",
        "sys/devices/system/cpu/present": "0-5\n",
        "sys/devices/system/cpu/online": f"{online}\n",
        "sys/firmware/devicetree/base/model": "NVIDIA Jetson Orin Nano Developer Kit\0",
        f"{zones}/thermal_zone0/temp": "41000\n",
        f"{zones}/thermal_zone1/temp": "52500\n",
        f"{zones}/thermal_zone2/temp/unreadable": "",
        f"{zones}/thermal_zone3/temp": "-256000\n",
        f"{rails}/in1_label": "VDD_IN\n",
        f"{rails}/in1_input": "5000\n",
        f"{rails}/curr1_input": "2000\n",
        f"{rails}/in2_label": "VDD_CPU_GPU_CV\n",
        f"{rails}/in2_input": "5000\n",
        f"{rails}/curr2_input": "700\n",
    }
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    monkeypatch.setattr(computer, "ROOT", root)
    program(root / "bin", "nvpmodel", f"echo 'NV Power Mode: {mode}'; echo 0", monkeypatch)
    return SimpleNamespace(
        heat=lambda degrees: (root / zones / "thermal_zone1/temp").write_text(f"{degrees * 1000:.0f}\n")
    )


class Driver:
    """libcuda, reached through real C calls. Work on a stream is done only when that stream is waited for."""

    def __init__(self):
        self.name = b"Orin"
        self.memory, self.streams, self.allocations = {}, {}, 0
        self.thread = threading.local()
        self.library = SimpleNamespace(
            **{
                name: ctypes.CFUNCTYPE(ctypes.c_int, *arguments)(self._wrap(name))
                for name, arguments in cuda.SIGNATURES.items()
            }
        )

    def _wrap(self, name):
        def call(*arguments):
            if name.startswith(("cuMem", "cuStream")) and not getattr(self.thread, "context", None):
                return 201
            return getattr(self, name.removesuffix("_v2"))(*arguments) or 0

        return call

    def cuInit(self, flags): ...

    def cuDriverGetVersion(self, version):
        version[0] = 12060

    def cuGetErrorName(self, status, name):
        name[0] = {2: b"CUDA_ERROR_OUT_OF_MEMORY", 201: b"CUDA_ERROR_INVALID_CONTEXT"}[status]

    def cuDeviceGet(self, device, ordinal): ...

    def cuDeviceGetName(self, buffer, size, device):
        ctypes.memmove(buffer, self.name, len(self.name))

    def cuDeviceGetAttribute(self, value, attribute, device):
        value[0] = {16: 8, 75: 8, 76: 7}[attribute]

    def cuDevicePrimaryCtxRetain(self, context, device):
        context[0] = 2**40

    def cuCtxSetCurrent(self, context):
        self.thread.context = context

    def cuStreamCreate(self, stream, flags):
        stream[0] = max(self.streams, default=2**41) + 1
        self.streams[stream[0]] = []

    def cuStreamSynchronize(self, stream):
        while self.streams[stream]:
            self.streams[stream].pop(0)()

    def cuStreamDestroy(self, stream):
        del self.streams[stream]

    def cuMemAlloc(self, address, size):
        block = np.full(size, 255, np.uint8)
        address[0], self.memory[block.ctypes.data] = block.ctypes.data, block
        self.allocations += 1

    def cuMemFree(self, address):
        del self.memory[address]

    def cuMemcpyHtoDAsync(self, target, source, size, stream):
        self.streams[stream].append(lambda: np.copyto(self.memory[target][:size], self.memory[source]))

    cuMemAllocHost, cuMemFreeHost, cuMemcpyDtoHAsync = cuMemAlloc, cuMemFree, cuMemcpyHtoDAsync


class Runtime:
    """TensorRT's Runtime, for plans that the real builder made. onnxruntime computes what the GPU would."""

    def __init__(self, trt, driver):
        self.trt, self.driver = trt, driver
        self.sources = {}  # of each plan: its graph and shapes
        self.spoil = lambda graph, outputs: outputs

    def deserialize_cuda_engine(self, plan):
        return like(self.trt.ICudaEngine, Engine(self, *self.sources[plan]))


class Engine:
    """And its execution context."""

    def __init__(self, runtime, graph, shapes):
        self._runtime, self._graph, self._addresses = runtime, graph, {}
        self._session = onnxruntime.InferenceSession(graph, providers=["CPUExecutionProvider"])
        types = {"tensor(float)": np.float32, "tensor(uint8)": np.uint8}
        self._inputs = {each.name: np.zeros(shapes[each.name], types[each.type]) for each in self._session.get_inputs()}
        self._tensors = self._inputs | self._compute(self._inputs)
        self.num_io_tensors = len(self._tensors)

    def create_execution_context(self):
        return like(self._runtime.trt.IExecutionContext, self)

    def get_tensor_name(self, index):
        return list(self._tensors)[index]

    def get_tensor_shape(self, name):
        return self._runtime.trt.Dims(self._tensors[name].shape)

    def get_tensor_dtype(self, name):
        return getattr(self._runtime.trt, self._tensors[name].dtype.name)

    def get_tensor_mode(self, name):
        modes = self._runtime.trt.TensorIOMode
        return modes.INPUT if name in self._inputs else modes.OUTPUT

    def set_tensor_address(self, name, address):
        self._addresses[name] = address
        return True

    def execute_async_v3(self, stream_handle):
        def execute():
            outputs = self._compute({name: self._on_device(name) for name in self._inputs})
            for name, tensor in self._runtime.spoil(self._graph, outputs).items():
                self._on_device(name)[...] = tensor

        self._runtime.driver.streams[stream_handle].append(execute)
        return True

    def _on_device(self, name):
        tensor = self._tensors[name]
        return self._runtime.driver.memory[self._addresses[name]].view(tensor.dtype).reshape(tensor.shape)

    def _compute(self, inputs):
        names = [each.name for each in self._session.get_outputs()]
        return dict(zip(names, self._session.run(None, inputs), strict=True))


def like(real_class, fake):
    """Only what the real class has too can be reached."""

    class Limited:
        def __getattr__(self, name):
            getattr(real_class, name)
            return getattr(fake, name)

    return Limited()
