"""The firmware knows nothing of readings: its press and its menu are enough to move through one."""

from firstsight.meaning.events import Done, Handover
from firstsight_firmware import sounds
from tests.firmware import heard
from tests.hub.rig import Rig, Scripted, printed

FIRST, SECOND = printed("One.", seconds=20), printed("Two.", seconds=0.5)


def page(request, cancel):
    yield from (Handover(to_model=False), FIRST, SECOND, Done("ok"))


def test_a_hold_during_a_reading_pauses_it_and_next_goes_on(new_board):
    with Rig(Scripted(page)) as rig:
        board = new_board().install(rig.port).power_on()
        board.hears(sounds.tone("ready"))
        board.press()
        board.hears(FIRST.audio.pcm[:66_000])  # long enough for the hold to be a gesture of its own
        board.order(button=heard.taps(1, 800 + 6 * 1500 + 750))
        board.hears(SECOND.audio.pcm)
    assert FIRST.audio.pcm not in heard.pcm(board.events())
    assert len(rig.pipeline.requests) == 1
