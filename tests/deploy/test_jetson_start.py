"""A Jetson that starts with a wrong clock, or with some of its cores off."""

import datetime
import os
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import firstsight
from firstsight.deploy import doctor
from firstsight.errors import FirstsightError
from firstsight.link import certificate, pairings
from firstsight.link.mqtt import Connection
from firstsight.link.supervisor import EmbeddedBroker
from firstsight.system import computer
from tests.deploy.fakes import fake_jetson

# The process is told that it runs on Arm, and its ONNX Runtime aborts as the real one would.
ON_ARM = """
import os, pathlib, sys
os.uname = lambda real=os.uname(): os.uname_result((*real[:4], "aarch64"))
from firstsight.system import computer
computer.ROOT = pathlib.Path(sys.argv.pop(1))
"""


def log_in(credentials, port):
    with closing(Connection(credentials, "127.0.0.1", port, lambda *_: None)) as connection:
        connection.open()


def test_a_clock_earlier_than_the_certificate_stops_nobody_being_served(monkeypatch, tmp_path):
    """The machine's clock cannot be put back, so the certificate is put forward."""
    stranger = tmp_path / "stranger.pem"
    stranger.write_bytes(certificate._generate()[1])

    def later(year, *rest, **zone):
        return datetime.datetime(year + 200, *rest, **zone)

    monkeypatch.setattr(certificate, "datetime", SimpleNamespace(datetime=later, timezone=datetime.timezone))
    wearable = pairings.pair("glasses")
    with closing(EmbeddedBroker("127.0.0.1", 0)) as broker:
        log_in(broker.credentials, broker.port)
        log_in(wearable, broker.port)
        assert [finding.grade for finding in doctor._broker(broker.port)] == ["OK"]
        with pytest.raises(FirstsightError, match="does not match"):
            log_in(replace(wearable, ca_file=stranger), broker.port)

        of_another_broker = replace(wearable, server_name=None)
        with pytest.raises(FirstsightError, match="not yet valid"):
            log_in(of_another_broker, broker.port)
        monkeypatch.setattr(computer, "EARLIEST_TIME_S", 2**40)
        log_in(of_another_broker, broker.port)


@pytest.mark.parametrize(("seconds", "is_set"), [(42, False), (1_700_600_000, False), (1_800_000_000, True)])
def test_1970_and_the_day_that_systemd_was_built_are_not_a_set_clock(monkeypatch, seconds, is_set):
    monkeypatch.setattr(computer, "time", SimpleNamespace(time=lambda: seconds))
    assert computer.clock_is_set() == is_set


@pytest.fixture
def on_arm(tmp_path, monkeypatch):
    (tmp_path / "stub").mkdir()
    (tmp_path / "stub/onnxruntime.py").write_text("import os; os._exit(134)")
    paths = os.pathsep.join([str(tmp_path / "stub"), str(Path(firstsight.__file__).parents[1])])

    def run(program, *arguments, online="0-3", flags=()):
        fake_jetson(tmp_path, monkeypatch, "7W", online)
        command = [sys.executable, *flags, "-c", ON_ARM + program, tmp_path / "jetson", *arguments]
        return subprocess.run(command, env=os.environ | {"PYTHONPATH": paths}, capture_output=True, text=True)

    return run


@pytest.mark.parametrize("command", [["doctor"], ["serve", "--host", "127.0.0.1", "--port", "0"]])
def test_cores_that_are_off_get_the_nvpmodel_command_and_no_abort(on_arm, small_bundle, command):
    result = on_arm("from firstsight.cli import main; main()", *command, "--bundle", small_bundle.folder)
    said = result.stdout + result.stderr
    assert result.returncode == 1 and "sudo nvpmodel -m 0, which is 15W" in said and "Traceback" not in said


def test_the_cores_are_checked_whichever_library_imports_onnxruntime(on_arm):
    assert "cores are turned off" in on_arm("import piper").stderr
    assert on_arm("import piper", online="0-5").returncode == 134


def test_the_installers_check_of_the_cores_needs_no_package(on_arm):
    program = "from firstsight.system.cores import main; main()"
    assert on_arm(program, flags=["-S"]).stderr.endswith("sudo nvpmodel -m 0, which is 15W\n")
    assert on_arm(program, flags=["-S"], online="0-5").returncode == 0


def test_the_mode_that_is_advised_has_every_core_on(tmp_path, monkeypatch):
    fake_jetson(tmp_path, monkeypatch)
    (computer.ROOT / "etc/nvpmodel.conf").write_text(
        "< POWER_MODEL ID=0 NAME=MAXN >\nCPU_ONLINE CORE_7 1\n< POWER_MODEL ID=2 NAME=15W >\nCPU_ONLINE CORE_7 0\n"
        "< POWER_MODEL ID=3 NAME=25W >\nCPU_ONLINE CORE_7 1\n# CPU_ONLINE CORE_7 0\n"
    )
    assert computer.lowest_full_mode() == (3, "25W")
