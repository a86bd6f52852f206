"""A trial that compares bundles, through a real broker."""

from contextlib import contextmanager
from pathlib import Path

from firstsight.dialogue.observer import Override
from firstsight.errors import FirstsightError
from firstsight.meaning.events import Done
from firstsight.meaning.messages import Say
from tests.hub.rig import Rig, Scripted, until, utterance
from tests.modes.stage import words_of


def test_a_trial_s_bundle_is_loaded_early_answers_alone_and_is_closed_afterwards(trial):
    opened, closed = [], []

    @contextmanager
    def opener(folder):
        if folder.name == "broken":
            raise FirstsightError("no such bundle")
        opened.append(Scripted(lambda *_: iter([utterance(f"From {folder}."), Done("ok")])))
        yield opened[-1]
        closed.append(folder.name)

    with Rig(observer=trial, opener=opener) as rig:
        wearable = rig.wearable()
        trial.condition = Override(bundle=Path("other"))
        until(lambda: opened)
        assert wearable.send(b"dog").wait().sentences == ["From other."]
        forgotten = opened[0].forgotten
        trial.session += 1
        until(lambda: opened[0].forgotten > forgotten)
        trial.condition = Override(bundle=Path("broken"))
        assert wearable.send(b"dog").wait().sentences == [words_of(Say.FAILED())]
        trial.condition, trial.state = Override(), lambda device: "off"
        until(lambda: closed == ["other"])
        assert wearable.send(b"dog").wait().sentences[0] == "dog ahead."
