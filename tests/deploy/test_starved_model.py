import subprocess
import sys
from threading import Event

import pytest

from firstsight.engines import supervisor
from firstsight.errors import ModelFailed

# Loads at once, then answers one call after doing WORK for two deadlines.
WORKER = """
import pickle, sys, time
for seconds in (-1, 4):
    number = pickle.load(sys.stdin.buffer)[0]
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        WORK
    pickle.dump((number, [1.0], ""), sys.stdout.buffer)
    sys.stdout.flush()
"""


@pytest.fixture
def probe(monkeypatch):
    def probe(work):
        start = subprocess.Popen
        command = [sys.executable, "-c", WORKER.replace("WORK", work)]
        monkeypatch.setattr(subprocess, "Popen", lambda _, **options: start(command, **options))
        model = supervisor.Supervised("worker", "the model", deadline_s=2.0)
        try:
            return model.call("score", (), Event())
        finally:
            model.close()

    return probe


def test_a_model_that_is_slow_but_working_is_waited_for(probe):
    assert probe("pass") == [1.0]


def test_a_model_that_does_nothing_is_not(probe):
    with pytest.raises(ModelFailed, match="in time"):
        probe("time.sleep(3600)")


def test_nor_is_one_that_works_for_ever(probe):
    with pytest.raises(ModelFailed, match="in time"):
        probe("end += 1")
