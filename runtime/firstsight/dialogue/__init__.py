"""One wearer's side of the companion, as a state machine with no I/O: messages and events in, effects out.

machine.py      what each message means. It is one of three kinds of request: captures.py, commands.py or spoken.py
granting.py     what words that were spoken or typed lead to
floor.py        the state that those share, and what they can do to it
turn.py         one request, until its speech is over; playout.py paces its audio, and waiting.py fills a long silence
revoicing.py    a change of voice in the middle of a turn
listening.py    a spoken request, until it is known what it asks
streaming.py    a stream's frames; interruption.py lets it, or a reading, go on after a command
keeper.py       what is kept between requests; answer.py is the last answer, and the listener's place in it
retelling.py    repeating that answer, and moving through it
companion.py    how it is, and shutting it down, which confirmation.py guards
account.py      what the log is told of a request
menu.py         the button's menu
presence.py     heartbeats, and announcements that wait for the wearer
observer.py     how a trial watches; observation.py keeps its books
"""

from firstsight.dialogue.account import Account
from firstsight.dialogue.effects import Effect, Forget, Hush, Job, Microphone, Play, Script, ShutDown
from firstsight.dialogue.machine import Dialogue
from firstsight.dialogue.observer import Observer
from firstsight.wearer import Offsets

__all__ = [
    "Account",
    "Dialogue",
    "Effect",
    "Forget",
    "Hush",
    "Job",
    "Microphone",
    "Observer",
    "Offsets",
    "Play",
    "Script",
    "ShutDown",
]
