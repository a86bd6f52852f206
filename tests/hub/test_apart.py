"""Two devices, a trial and a plain model of who may hear what, through the real hub, recorder and stores."""

import io
import random
import threading
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from firstsight import pipeline, protocol
from firstsight.hearing.remembering import learn
from firstsight.hub.hub import Hub
from firstsight.languages import notice
from firstsight.languages.english.understanding import commands
from firstsight.link import pairings
from firstsight.meaning.events import Done, Sentence, Utterance
from firstsight.meaning.messages import Say
from firstsight.meaning.wishes import Heard, Recording
from firstsight.modes.context import Context
from firstsight.protocol import Capture, Control, End, Text, Voice
from firstsight.trials.recorder import Recorder
from firstsight.trials.store import open_store
from tests.hub.rig import until, voiced
from tests.modes.stage import Stage, encoded, picture, unboxed, words_of
from tests.teaching.things import page
from tests.trials.scenes import on_disk, trial

DEVICES, PARTICIPANTS, THINGS = ("anna", "ben"), ("Pxq01", "Pxq02"), range(3)


def photo(thing):
    """Its width says which thing it shows."""
    return encoded(Image.open(io.BytesIO(picture())).resize((320 + thing, 240)))


class Models(Stage):
    """They stand for the recogniser, the reader, Whisper and Piper."""

    def __init__(self):
        super().__init__(unboxed("mug"))
        self.tools = self

    def see(self, frame, field_of_view_deg):
        glance = super().see(frame, field_of_view_deg)
        glance.embedding = self._shown = np.eye(len(THINGS), dtype=np.float32)[frame.width - 320]
        return glance

    def embed(self, frame):
        return self._shown

    def page(self, frame):
        return page()

    def answer(self, request, cancel):
        context = Context(request, self, request.wearer, cancel)
        for step in pipeline.sentences(context, pipeline.steps(context)):
            yield self.utter(step, request.settings) if isinstance(step, Sentence) else step

    def say(self, message, settings):
        return self.utter(notice(self.language, message), settings)

    def utter(self, sentence, settings):
        self.rate_wpm = settings.rate_wpm
        return Utterance(sentence, voiced(sentence.text, 0.001))

    def run(self, errand, cancel):
        if isinstance(errand, Recording):
            words = errand.audio.pcm.decode().strip()
            yield Heard(True, words, commands.wish_of(words))
        else:
            yield from learn(self, errand, cancel)

    def glimpse(self, request, cancel):
        yield Done("ok")

    def forget(self):
        pass


class Companion(ExitStack):
    """A hub, and the link to it."""

    narrow = False

    def __init__(self):
        super().__init__()
        self.models, self.recorder = Models(), self.enter_context(Recorder("a bundle"))
        self._hub, self._sent, self._numbers = Hub([self], self.recorder), [], count(1)
        self.boots = dict.fromkeys(DEVICES, 1)
        self._ticked = threading.Event()
        options = {"ears": self.models, "on_tick": self._ticked.set}
        thread = threading.Thread(target=self._hub.run, args=(self.models,), kwargs=options)
        thread.start()
        self.callback(thread.join)
        self.callback(self._hub.stop)

    def send(self, device, channel, payload):
        self._sent.append((device, protocol.decode(channel, payload)))

    def request(self, device, *messages):
        numbers = {"boot": self.boots[device], "request": next(self._numbers)}
        for message in messages:
            self._hub.received(self, device, message.channel, message.model_copy(update=numbers).encode())

        def replies(kind):
            sent = [(to, each) for to, each in self._sent if isinstance(each, kind)]
            ours = [(to, each) for to, each in sent if each.request == numbers["request"]]
            assert {to for to, _ in ours} <= {device}
            return [each for _, each in ours]

        until(lambda: replies(End))
        return " ".join(each.text for each in replies(Text))

    def speak(self, device, words, image):
        voice = Voice(index=0, rate_hz=8000, last=True, pcm=words.ljust(100).encode())
        return self.request(device, Control(action="listen"), Capture(image=image), voice)

    def settle(self):
        """Until the hub has seen the last change of a file."""
        for _ in range(2):
            self._ticked.clear()
            assert self._ticked.wait(60)


@dataclass
class Person:
    things: dict[int, str] = field(default_factory=dict)
    rate_wpm: int = 180
    secrets: set[str] = field(default_factory=set)


@pytest.mark.parametrize("seed", range(3))
def test_nothing_of_one_wearer_reaches_another_or_outlives_them(home, seed, monkeypatch):
    monkeypatch.setattr("firstsight.hub.hub.IDLE_TICK_S", 0.005)
    monkeypatch.setattr("firstsight.hub.hub.BUSY_TICK_S", 0.005)
    monkeypatch.setattr("firstsight.trials.recorder.POLL_S", 0.005)
    chance, words = random.Random(seed), (f"zq{a}{b}{c}" for a in "bdfg" for b in "aeiou" for c in "klmnprst")
    people = {name: Person() for name in (*DEVICES, *PARTICIPANTS)}
    lent, last = {}, dict.fromkeys(DEVICES)  # each device's participant, and the thing that it last heard of
    for device in DEVICES:
        pairings.pair(device)
    served = SimpleNamespace(hub=Companion())

    def changed_hands(device):
        last[device] = None

        def holder():
            wearer = served.hub.recorder.participant(device)
            return wearer and wearer.owner.name

        until(lambda: holder() == lent.get(device))
        served.hub.settle()
        served.hub.request(device, Control(action="flag"))  # which lets any notice of it be said

    def erased(name):
        secrets, people[name] = people[name].secrets, Person()
        assert not [each for each in secrets | ({name} - set(DEVICES)) if each.encode() in on_disk(home)]

    def step(action, device, thing):
        hub, person = served.hub, people[lent.get(device, device)]
        said = ""
        if action == "teach" and thing not in person.things:
            person.secrets.add(name := person.things.setdefault(thing, next(words)))
            assert f"as your {name}." in (said := hub.speak(device, f"remember this as my {name}", photo(thing)))
        elif action == "unteach" and thing in person.things:
            said = hub.speak(device, f"forget my {person.things.pop(thing)}", photo(thing))
        elif action in ("look", "teach", "unteach"):
            said = hub.request(device, Capture(mode="describe", image=photo(thing)))
            last[device] = f"Your {person.things[thing]} in view." if thing in person.things else "Mug in view."
            assert last[device] in said and hub.models.rate_wpm == person.rate_wpm
        elif action == "repeat":
            said = hub.request(device, Control(action="repeat"))
            assert (last[device] or words_of(Say.NOTHING_TO_REPEAT())) in said
        elif action == "faster":
            person.rate_wpm = min(person.rate_wpm + 30, 400)
            said = hub.request(device, Control(action="faster"))
            assert words_of(Say.RATE(rate_wpm=person.rate_wpm)) in said
            until(lambda: 180 + stored_offset_wpm(device) == person.rate_wpm)
        elif action == "lend" and (free := [each for each in PARTICIPANTS if each not in lent.values()]):
            with open_store() as trials:
                for session in trials.sessions():
                    if session.device == device:
                        trials.stop(session.id)
                if device in lent and chance.random() < 0.5:
                    del lent[device]
                else:
                    lent[device] = chance.choice(free)
                    trials.start("pilot", lent[device], device, frames=True, text=True)
            changed_hands(device)
        elif action == "forget" and (code := lent.pop(device, None)):
            trial("forget", code, "--yes")
            for each in DEVICES:
                hub.boots[each] += 1  # the other may have had one of those sessions too, and then forgets
                changed_hands(each)
            erased(code)
        elif action == "unpair" and device not in lent:
            pairings.unpair(device)
            erased(device)
            pairings.pair(device)
            changed_hands(device)
        elif action == "reboot":
            hub.boots[device], last[device] = hub.boots[device] + 1, None
        elif action == "restart":
            hub.close()
            served.hub = Companion()
            for each in DEVICES:
                changed_hands(each)
        strangers = {secret for other in people.values() if other is not person for secret in other.secrets}
        assert not [each for each in strangers if each in said.lower()]

    def stored_offset_wpm(device):
        if device not in lent:
            return pairings.load()[device].rate_offset_wpm
        with open_store() as trials:
            return trials.sessions_of(lent[device])[-1].choices.rate_wpm

    weights = {"teach": 5, "look": 7, "repeat": 2, "faster": 2, "lend": 3, "forget": 1.5}
    weights |= dict.fromkeys(("unteach", "unpair", "reboot", "restart"), 0.7)
    try:
        for action in chance.choices(list(weights), list(weights.values()), k=70):
            step(action, chance.choice(DEVICES), chance.choice(THINGS))
    finally:
        served.hub.close()
