"""What is kept between requests, and for whom."""

import gc
import inspect
import json
import random
import weakref
from typing import get_args

import pytest

from firstsight.dialogue import Forget
from firstsight.dialogue.observer import Unobserved
from firstsight.languages import notice
from firstsight.meaning.events import Done, Handover, Utterance
from firstsight.meaning.messages import Say
from firstsight.protocol import Action, Capture, Chunk, Control, End, Next, Text, Vitals
from tests.hub.rig import printed, utterance, voiced
from tests.hub.talk import Take, Talk
from tests.modes.stage import ENGLISH, words_of

QUESTION = Capture(mode="ask", words="Is there a car?")


def restart(talk, trial):
    talk.boot, talk.number = talk.boot + 1, 0
    talk.send(Vitals(), new=False)


def change_session(talk, trial):
    trial.session += 1
    talk.settle()


@pytest.mark.parametrize("change", [restart, change_session])
def test_the_next_participant_gets_no_answer_and_no_picture_of_the_last(talk, trial, change):
    forgotten = len(talk.answer("A private note.").wait(1).all(Forget))
    change(talk, trial)
    assert len(talk.all(Forget)) == forgotten + 1
    assert talk.control("repeat").said() == [words_of(Say.NOTHING_TO_REPEAT())]
    assert talk.control("resume").said() == [words_of(Say.NOTHING_READ())]
    assert talk.send(QUESTION).said() == [words_of(Say.NO_EARLIER_PICTURE())]
    talk.control("flag")
    assert (len(trial.takes), trial.flagged) == (1, [None])


def test_an_answer_stops_aloud_when_its_session_ends(talk, trial):
    talk.send(Capture(mode="read", image=b"note")).give(Handover(to_model=False), printed("One.", seconds=9))
    change_session(talk, trial)
    assert talk.give(printed("Two.")).wait(1).said() == ["One.", words_of(Say.SESSION_CHANGED())]
    assert talk.jobs[0].cancel.is_set() and not talk.dialogue.busy


def test_a_picture_taken_off_the_record_stays_off_it(talk, trial):
    trial.paused = True
    talk.send(Capture(mode="ask", words="total?", image=b"private")).give(printed("5."), Done("ok", more="read"))
    trial.paused = False
    talk.wait(1).control("resume").send(QUESTION)
    assert (len(talk.jobs), trial.takes) == (3, [])


def test_a_question_carries_the_age_of_its_picture_until_that_is_dropped(talk):
    talk.answer("Car.").wait(1)
    assert talk.skip(298).send(QUESTION).give(Done("ok")).jobs[-1].work.age_s == pytest.approx(299)
    forgotten = len(talk.all(Forget))
    assert len(talk.skip(2).all(Forget)) == forgotten + 1
    assert talk.send(QUESTION).said() == [words_of(Say.NO_EARLIER_PICTURE())]
    assert talk.control("repeat").said() == ["Earlier.", "Car."]


def test_nothing_holds_a_picture_after_five_minutes():
    talk = Talk()
    talk.answer("Dog.").wait(1).send(Capture(mode="read", image=b"page"))
    talk.give(Handover(to_model=False), printed("One.", seconds=9)).control("pause")
    requests = [weakref.ref(job.work) for job in talk.jobs]
    talk.skip(300)
    dialogue = talk.dialogue
    del talk
    assert [each() for each in requests] == [None, None]
    assert not {b"Dog.", b"page"} & set(reachable_bytes(dialogue))


def reachable_bytes(root):
    seen, waiting = set(), [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, bytes):
            yield item
        elif id(item) not in seen and not (callable(item) or inspect.ismodule(item)):
            seen.add(id(item))
            waiting += gc.get_referents(item)


def test_an_old_answer_says_earlier_once(talk):
    earlier = Utterance(notice(ENGLISH, Say.EARLIER()), voiced("Earlier."))
    talk.answer("Car.").wait(1).skip(40).send(QUESTION).give(earlier, utterance("A car."), Done("ok")).wait(1)
    assert talk.control("repeat").wait(1).said() == ["Earlier.", "A car."]
    assert talk.control("back").wait(1).said() == ["Earlier.", "A car."]


class Trials(Unobserved):
    """Sessions of one device, and what is stored under each."""

    def __init__(self):
        self.changes, self.running, self.paused = 0, False, False
        self.words, self.stored = [], []

    def change(self, running):
        self.changes, self.running, self.paused = self.changes + 1, running, False
        self.words.append(Say.RECORDING(frames=True, text=True) if running else Say.RECORDING_STOPPED(fault=None))

    def era(self, device):
        return self.changes

    def notices(self, device):
        words, self.words = self.words, []
        return words

    def state(self, device):
        return "off" if not self.running else "paused" if self.paused else "on"

    def pause(self, device, paused):
        self.paused = paused
        return Say.PAUSED() if paused else Say.RESUMED()

    def begin(self, device, request, health):
        if self.state(device) != "on":
            return None
        self.stored.append(request.image)
        return Take(held=False)


class Day:
    """Random use of one wearable. A picture's bytes name the span that it was taken in, and its answer says them."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.trials = Trials()
        self.talk = Talk(self.trials)
        self.span = 0
        self.off_record = set()
        self.left = {}  # each job's events that are still to come

    def step(self):
        """Returns whether a request was made."""
        acts = [self.capture] * 4 + [self.control] * 5 + [self.malformed, self.work, self.work, self.work]
        acts += [self.wait, self.wait, self.reboot, self.change_trial, self.pause_trial, self.lose_link]
        return self.random.choice(acts)()

    def capture(self):
        mode = self.random.choice([None, "read", "ask", "ask", "watch", "find"])
        image = b"" if mode == "ask" and self.random.random() < 0.7 else f"span{self.span} {self.talk.number}".encode()
        if self.trials.state("") != "on":
            self.off_record.add(image)
        return self.talk.send(Capture(mode=mode, image=image, stream=self.random.random() < 0.2))

    def control(self):
        cancels = self.random.choice([None, None, self.talk.number])
        action, step = self.random.choice(get_args(Action)), self.random.randrange(13)
        return self.talk.send(Control(action=action, step=step, cancels=cancels))

    def malformed(self):
        self.talk.number += 1
        whole = json.dumps({"boot": self.talk.boot, "request": self.talk.number, "action": "dance"}).encode()
        self.talk.raw("control", whole[: self.random.choice([None, self.random.randrange(len(whole))])])
        return self.talk.send(Vitals(), new=False)

    def work(self):
        """One more event of each job, as the scheduler may deliver it even to one that was cancelled."""
        for job in list(self.talk.jobs):
            if job not in self.left:
                self.left[job] = self.events_of(job.work)
            if self.left[job] and not job.parked.is_set():
                self.talk.give(self.left[job].pop(0), job=job)

    def events_of(self, request):
        sentence = printed(request.image.decode(), seconds=0.3)
        done = Done("ok", more=self.random.choice([None, "read"]))
        return [sentence, Handover(to_model=self.random.random() < 0.3), sentence, done]

    def wait(self):
        self.talk.wait(0.2).skip(self.random.choice([0, 0, 1, 40, 400]))

    def reboot(self):
        self.span += 1
        self.talk.boot, self.talk.number = self.talk.boot + 1, 0
        if self.random.random() < 0.5:
            self.talk.send(Vitals(), new=False)

    def change_trial(self):
        """A start, a stop, or a participant who is forgotten."""
        self.span += 1
        self.trials.change(running=self.random.random() < 0.6)

    def pause_trial(self):
        self.trials.paused = not self.trials.paused

    def lose_link(self):
        self.talk.dialogue.link_lost(self.talk.now_s)
        self.talk.send(Vitals(), new=False)

    def playable(self, since):
        """What the wearable would not drop."""
        messages = (each for _, each in self.talk.log[since:] if isinstance(each, Text | Chunk | End | Next))
        return [each for each in messages if (each.boot, each.request) == (self.talk.boot, self.talk.number)]


@pytest.mark.parametrize("seed", range(10))
def test_nothing_crosses_between_participants_and_every_request_is_heard(seed):
    for day in (Day(seed * 100 + number) for number in range(10)):
        for _ in range(60):
            logged, stored = len(day.talk.log), len(day.trials.stored)
            if day.step() and day.random.random() < 0.5:
                for _ in range(3):
                    day.work()
                    day.talk.wait(0.05)
                played = day.playable(logged)
                assert any(isinstance(each, Chunk) or getattr(each, "status", "") == "stopped" for each in played)
            own = f"span{day.span} "
            for message in day.playable(logged):
                if isinstance(message, Text) and (words := message.text.replace(" ", "")).startswith("span"):
                    assert words == own.strip() or message.text.startswith(own)
                elif isinstance(message, Chunk) and b"span" in message.pcm:
                    assert own.encode() in message.pcm
            for image in day.trials.stored[stored:]:
                assert not image or (image.startswith(own.encode()) and image not in day.off_record)
