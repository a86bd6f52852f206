"""Uses every command of the runtime, as the sealed program of `test_quiet.py`. One process saves importing for each."""

import io
import sys
from contextlib import suppress

from firstsight.cli import Commands, main
from firstsight.samples import PHOTO
from firstsight.wearable import ServeProcess

unused = set(Commands.own()) - {"flash"}


def firstsight(*arguments, typed=""):
    unused.discard(arguments[0])
    sys.stdin = io.StringIO(typed)
    print("$ firstsight", *arguments, file=sys.stderr, flush=True)
    assert not main(list(map(str, arguments)), "firstsight", standalone_mode=False)


def without_a_companion():
    firstsight("settings", "detail", "false")  # one question is enough to run the language model
    firstsight("languages")
    firstsight("pair", "glasses")
    firstsight("unpair", "glasses")
    firstsight("pair", "mine", "--phone")
    firstsight("service", "install", "--print")
    firstsight("teach", "my cup", PHOTO)
    firstsight("describe", PHOTO, "--mute")
    firstsight("teach", "--forget", "my cup")
    firstsight("watch", PHOTO.parent, "--mute")
    firstsight("read", PHOTO, "--mute")
    firstsight("find", "cup", PHOTO, "--mute", "--wav", "asked.wav")
    firstsight("ask", "What is the table made of?", PHOTO, "--mute")
    firstsight("hear", "asked.wav", PHOTO, "--mute")
    firstsight("demo", "--mute")


def with_a_companion():
    unused.discard("serve")
    with ServeProcess("--phone", "0") as companion:
        with suppress(SystemExit):  # a small machine's memory is a fault
            firstsight("doctor", "--port", companion.port)
        firstsight("pair", "software-wearable")
        firstsight("trial", "start", "pilot", "--device", "software-wearable", "--participant", "P01", "--frames")
        firstsight("wear", "--port", companion.port, "--mute", typed="\nguide cup\n")
        firstsight("trial", "stop")
    firstsight("trial", "export", "pilot", "exported")
    firstsight("trial", "forget", "P01", "--yes")


without_a_companion()
with_a_companion()
assert not unused, f"Add these commands to {__file__}: {unused}"
