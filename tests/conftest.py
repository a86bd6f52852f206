"""Fixtures for all tests. Under CI=true a skipped test is a failed one."""

import os
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from firstsight import config

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """Each worker gets cores of its own, since thread pools that share one spin against each other."""
    if (worker := os.environ.get("PYTEST_XDIST_WORKER")) and hasattr(os, "sched_setaffinity"):
        cores, workers = sorted(os.sched_getaffinity(0)), int(os.environ["PYTEST_XDIST_WORKER_COUNT"])
        os.sched_setaffinity(0, cores[int(worker.removeprefix("gw")) :: workers] or cores)


def pytest_unconfigure():
    """Exports share the user's cache for its real parts, and leave none of their random models' there."""
    if "PYTEST_XDIST_WORKER" not in os.environ:
        for pattern in ("random-*", "paper-random-*"):
            for part in filter(Path.is_dir, (config.cache() / "parts").glob(pattern)):
                shutil.rmtree(part)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="Leave out the tests that need a model or ../shared.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """A file stays on one worker. So do all the tests that export, which share fixtures and the cache."""
    if config.getoption("--quick"):
        items[:] = [item for item in items if not {"bundle", "shared", "reader"} & set(item.fixturenames)]
    for item in items:
        exports = item.path.parent.name == "export" or item.path.name in ("test_ablation.py", "test_gpu_forms.py")
        item.add_marker(pytest.mark.xdist_group("export" if exports else f"{item.path.parent.name}.{item.path.stem}"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"Nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FIRSTSIGHT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("needs the photos and reference files in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def data(shared):
    return shared / "data"


@pytest.fixture(scope="session")
def bundle():
    """The default bundle, exported on first use."""
    from firstsight.bundle import OutdatedBundle
    from firstsight.cli._bundle import open_bundle
    from firstsight.system.processes import firstsight_command

    try:
        return open_bundle(None, build=True)
    except OutdatedBundle:
        subprocess.run(firstsight_command("export"), check=True)
        return open_bundle(None, build=False)


@pytest.fixture(scope="session")
def pipeline(bundle):
    from firstsight.pipeline import Pipeline

    with Pipeline(bundle) as pipeline:
        yield pipeline


@pytest.fixture(scope="session")
def paper(bundle, tmp_path_factory):
    """The paper preset with small random models, trained and exported by the commands that a lab would run."""
    from click.testing import CliRunner

    from firstsight.bundle import Bundle
    from firstsight.cli import main
    from firstsight.samples import PHOTOS
    from tools import random_models

    folder = tmp_path_factory.mktemp("paper")
    made = SimpleNamespace(
        pieces=random_models.write_llava(folder / "random-llava", full_size=False),
        preset=random_models.write_preset(folder, 256),
        qagnet=folder / "random-qagnet.pth",
        fusion=folder / "fusion.safetensors",
    )
    random_models.write_qagnet(random_models.mask2former(), made.qagnet)
    chosen = ["--preset", made.preset, "--qagnet", made.qagnet]
    for command in (
        ["train", "captions", PHOTOS[0].parent, "--out", folder / "captions.json"],
        ["train", "fusion", folder / "captions.json", *chosen, "--epochs", "4", "--out", made.fusion],
        ["export", *chosen, "--fusion", made.fusion, "--out", folder / "bundle"],
    ):
        result = CliRunner().invoke(main, list(map(str, command)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
    made.bundle = Bundle.open(folder / "bundle")
    return made
