"""Starting Python in a child process, so that it imports nothing from the folder it starts in."""

import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import AnyStr

# `-m` and `-c` look in the working folder first, and a folder of photos or a copied bundle may hold any file.
# `-P` stops that from Python 3.11 on, and `-I` would drop PYTHONPATH and the user's own packages as well.
_PYTHON = [sys.executable, "-P"] if sys.version_info >= (3, 11) else [sys.executable]
_PRELUDE = "import sys; sys.path[:] = filter(None, sys.path); "


def module_command(module: str, *arguments: str) -> list[str]:
    """In place of `python -m`."""
    program = "import runpy; runpy.run_module(sys.argv.pop(1), run_name='__main__', alter_sys=True)"
    return [*_PYTHON, "-c", _PRELUDE + program, module, *arguments]


def firstsight_command(*arguments: str) -> list[str]:
    """The `firstsight` program of this installation."""
    return [*_PYTHON, "-c", _PRELUDE + "from firstsight.program import main; main()", *arguments]


@contextmanager
def out_of_reach_of_ctrl_c() -> Iterator[int]:
    """For a child that its parent will end. Started in here, it is not interrupted even while it imports.

    Yields the `creationflags` to start it with.
    """
    if sys.platform == "win32":
        yield subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield 0
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def next_line(child: subprocess.Popen[AnyStr], timeout_s: float) -> AnyStr:
    """Empty if the child has ended. One that prints none in time is killed, since Windows cannot wait on a pipe."""
    assert child.stdout
    deadline = threading.Timer(timeout_s, child.kill)
    deadline.daemon = True
    deadline.start()
    try:
        return child.stdout.readline()
    finally:
        deadline.cancel()
