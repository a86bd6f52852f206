PYTHON ?= python3
BIN := .venv/bin
# What has no wheel is built by the locked tools, which has-build installs.
PIP := $(BIN)/pip install --progress-bar off --no-build-isolation
export CMAKE_ARGS := -DCMAKE_PROJECT_llama.cpp_INCLUDE="$(CURDIR)/tools/llama-lean.cmake" $(CMAKE_ARGS)
# With --quick, what is left of these needs no model, download or system program.
QUICK := tests/teaching tests/english tests/languages tests/modes tests/questions tests/core \
	$(foreach name,dialogue kept moving protocol served_settings,tests/hub/test_$(name).py)

.PHONY: demo test quick lint lock kit-tools arm-check gpu gpu-bench

# The first time, the models are downloaded while llama.cpp compiles.
demo: .venv/has-build
	@test -x $(BIN)/firstsight || $(PIP) --quiet --constraint lock/runtime.txt huggingface_hub platformdirs pydantic tomlkit
	@test -x $(BIN)/firstsight || PYTHONPATH=runtime:export $(BIN)/python tools/prefetch.py >/dev/null 2>&1 & \
	$(MAKE) --no-print-directory .venv/has-export
	$(BIN)/firstsight demo

test: .venv/has-dev
	$(BIN)/firstsight export
	$(BIN)/pytest --numprocesses 2 --dist loadgroup $(ARGS)

quick: .venv/has-dev
	$(BIN)/pytest --quick -q --numprocesses 2 --dist loadgroup $(QUICK) $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 --package firstsight
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin --package firstsight
	npx --yes --package typescript@5.9.3 tsc --project tools
	$(BIN)/lint-imports

# ARGS="--upgrade-package NAME" moves one pin, and ARGS=--upgrade all of them.
lock: .venv/has-build
	$(PIP) --quiet "uv==0.14.*"
	$(BIN)/python tools/lock.py $(ARGS)

# What `firstsight kit` needs.
kit-tools: .venv/has-kit

# Installs the aarch64 kit under QEMU, and compares it with this machine. ARGS is the folder of the photo sets.
arm-check: .venv/has-kit
	$(BIN)/python tools/arm/check.py $(ARGS)

gpu: .venv/has-export
	bash tools/gpu.sh

# Builds and checks every engine, then times each stage on the GPU.
gpu-bench: .venv/has-bench gpu
	$(BIN)/firstsight bench latency --backend tensorrt --rows firstsight,llama.cpp

# The part after "has-" is a file in lock/. PyTorch comes last, so that it finds what it needs already checked by hash.
.venv/has-%: pyproject.toml $(wildcard lock/*.txt) .venv/has-build
	$(PIP) --no-deps --require-hashes --requirement lock/$*.txt
	$(if $(filter runtime,$*),,$(PIP) --requirement lock/torch.txt)
	$(PIP) --quiet --no-deps --editable .
	@touch $@

.venv/has-build: lock/build.txt | .venv/bin/pip
	$(PIP) --quiet --no-deps --require-hashes --requirement $<
	@touch $@

.venv/bin/pip:
	@$(PYTHON) tools/preflight.py
	$(PYTHON) -m venv .venv
