"""No store loses a change to another that is made at the same time."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from firstsight import config
from firstsight.deploy import mosquitto
from firstsight.link import pairings
from firstsight.teaching import store
from firstsight.trials.store import open_store
from tests.teaching.things import own


def at_once(change, *arguments):
    barrier = Barrier(len(arguments))

    def run(argument):
        barrier.wait()
        return change(argument)

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(run, arguments))


def test_settings():
    chosen = {"output": "companion", "rate_wpm": 300, "volume": 40, "directions": "clock"}
    for _ in range(10):
        config.settings_path().unlink(missing_ok=True)
        at_once(lambda item: config.change_setting(*item), *chosen.items())
        assert config.load_settings() == config.Settings(**chosen)
        config.settings_path().write_text("")
        assert config.load_settings() == config.Settings(**chosen)


def test_pairings():
    at_once(pairings.pair, *"abcd")
    at_once(lambda name: pairings.set_offsets(name, 5, 30), *"abcd")
    assert {name: each.volume_offset for name, each in pairings.load().items()} == dict.fromkeys("abcd", 5)


def test_taught_things():
    at_once(store.add, *map(own, "abcd"))
    assert sorted(thing.name for thing in store.load()) == list("abcd")


def test_trials():
    def start(device):
        with open_store() as trials:
            trials.start("pilot", f"P{device}", device)

    at_once(start, *"abcd")
    with open_store() as trials:
        assert sorted(session.device for session in trials.sessions()) == list("abcd")


def test_the_brokers_password():
    assert set(at_once(lambda _: mosquitto.companion_password(), *"abcd")) == {mosquitto.companion_password()}
