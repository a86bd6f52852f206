"""A dialogue on a made-up clock, with a stand-in for a trial."""

from firstsight.dialogue import Dialogue, Job, Script
from firstsight.dialogue.observer import Override, Unobserved
from firstsight.meaning.events import Done, Request, Utterance
from firstsight.meaning.messages import Say
from firstsight.protocol import Capture, Control, Text
from firstsight.wearer import Owner, Wearer
from tests.hub.rig import utterance, voiced


class Take:
    def __init__(self, held):
        self.held, self.events, self.outcomes, self.first_audio_ms = held, [], [], None

    def event(self, event, elapsed_ms):
        self.events.append((event, round(elapsed_ms)))

    def first_audio(self, elapsed_ms):
        self.first_audio_ms = round(elapsed_ms)

    def end(self, outcome):
        self.outcomes.append(outcome)


class Trial(Unobserved):
    def __init__(self):
        self.words, self.takes, self.flagged, self.presses = [], [], [], []
        self.hold = self.paused = False
        self.session, self.condition = 0, Override()

    def era(self, device):
        return self.session

    def override(self, device):
        return self.condition

    def pressed(self, device, action):
        self.presses.append(action)

    def notices(self, device):
        words, self.words = self.words, []
        return words

    def begin(self, device, request, health):
        if self.paused:
            return None
        self.health = health
        self.takes.append(Take(self.hold))
        return self.takes[-1]

    def flag(self, take):
        self.flagged.append(take)
        return Say.FLAGGED()

    def state(self, device):
        return "paused" if self.paused else "on"

    def pause(self, device, paused):
        self.paused = paused
        return Say.PAUSED() if paused else Say.RESUMED()


class Talk:
    """Scripts are run at once; a test supplies the events of answers."""

    def __init__(self, observer=None):
        self.dialogue = Dialogue(Wearer(Owner("pairing", "glasses")), observer=observer)
        self.now_s, self.boot, self.number = 100.0, 7, 0
        self.log, self.jobs, self.finished = [], [], set()
        self.errands = []

    def send(self, message, new=True):
        self.number += new
        numbered = message.model_copy(update={"boot": self.boot, "request": self.number})
        return self.raw(message.channel, numbered.encode())

    def control(self, action, **fields):
        return self.send(Control(action=action, **fields))

    def raw(self, channel, payload):
        self.dialogue.received(channel, payload, self.now_s)
        return self.settle()

    def give(self, *events, job=None):
        job = job or self.jobs[-1]
        for event in events:
            if isinstance(event, Done):
                self.finished.add(job)
            self.dialogue.produced(job, event, self.now_s)
            self.settle()
        return self

    def answer(self, text, seconds=0.1):
        return self.send(Capture(image=text.encode())).give(utterance(text, seconds=seconds), Done("ok"))

    def settle(self):
        for effect in self.dialogue.advance(self.now_s):
            self.log.append((self.now_s, effect))
            if isinstance(effect, Job) and isinstance(effect.work, Request):
                self.jobs.append(effect)
            elif isinstance(effect, Job) and not isinstance(effect.work, Script):
                self.errands.append(effect)
            elif isinstance(effect, Job):
                line = effect.work.line
                spoken = line if isinstance(line, Utterance) else Utterance(line, voiced(line.text))
                self.give(spoken, Done("ok"), job=effect)
        return self

    def wait(self, seconds):
        for _ in range(round(seconds / 0.025)):
            self.now_s += 0.025
            self.settle()
        return self

    def skip(self, seconds):
        self.now_s += seconds
        return self.settle()

    def all(self, kind):
        return [effect for _, effect in self.log if isinstance(effect, kind)]

    def said(self):
        """What the wearable would play: the sentences that carry its current numbers."""
        return [each.text for each in self.all(Text) if (each.boot, each.request) == (self.boot, self.number)]
