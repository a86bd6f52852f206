from contextlib import closing

import pytest

from firstsight import config
from firstsight.hub.saver import Saver
from firstsight.hub.settings import ServedSettings

PRIVATE = 'version = 1\nvolume = 50\noutput = "companion"\noutput_device = "earphones"\n'
WHOLE = config.Settings(volume=50, output="companion", output_device="earphones")


@pytest.fixture
def path(home):
    home.mkdir()
    config.settings_path().write_text(PRIVATE)
    return config.settings_path()


def at_start():
    with closing(Saver()) as saver:
        return ServedSettings(saver).current()


@pytest.mark.parametrize("left", ["", "\n", "\0" * 70, PRIVATE[:24], PRIVATE[:45]])
def test_the_last_good_settings_hold_after_a_failed_save_and_a_restart(path, left):
    with closing(Saver()) as saver:
        served = ServedSettings(saver)
        path.write_text(left)
        assert served.current() == WHOLE
    assert at_start() == WHOLE


def test_no_cut_of_the_file_moves_speech_out_of_the_earphones(path):
    with closing(Saver()) as saver:
        served = ServedSettings(saver)
        for length in range(len(PRIVATE)):
            path.write_text(PRIVATE[:length])
            assert (served.current().output, served.current().output_device) == ("companion", "earphones")


def test_a_deleted_file_resets_the_settings_at_the_next_start(path):
    with closing(Saver()) as saver:
        served = ServedSettings(saver)
        path.unlink()
        assert served.current() == WHOLE
    assert at_start() == config.Settings()


def test_speech_moves_when_the_file_says_so(path):
    with closing(Saver()) as saver:
        served = ServedSettings(saver)
        config.change_setting("output", "wearable")
        assert served.current().output == "wearable"
    assert at_start().output == "wearable"


@pytest.mark.parametrize("left", [PRIVATE[:24], PRIVATE[:45], 'volume = 50\noutput_device = "earphones"'])
def test_a_lost_line_stays_private_through_another_change_and_in_every_command(path, left):
    at_start()
    path.write_text(left)
    assert config.load_settings() == WHOLE
    config.change_setting("rate_wpm", 200)
    assert at_start() == config.load_settings() == WHOLE.model_copy(update={"rate_wpm": 200})
