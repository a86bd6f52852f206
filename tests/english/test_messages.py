"""English has words for all that may have to be said."""

import itertools
from typing import get_args

import pytest

from firstsight.languages.english import notices
from firstsight.meaning.messages import PAGE_LABELS, PHONE_FAULTS, Objection, RecordingFault, Say, Trouble
from firstsight.meaning.queries import Fact, Subject
from firstsight.meaning.statements import Remark
from firstsight.policy.subjects import cautioned
from tests.modes.stage import words_of

EITHER, NAME, WORDS = (False, True), {"name": ["my mug"]}, {"words": ["Where is the dog?"]}
MODES = ("describe", "read", "watch", "aim")
ENTRIES = (*MODES, "louder", "quieter", "faster", "slower", "resume", "next", "back", "spell")
ENTRIES += ("pause recording", "resume recording")
VALUES = {
    Say.GIVEN_UP: {"strain": ["heat", "memory"], "mode": ["describe", "find", "ask"]},
    Say.ENTRY: {"entry": ENTRIES},
    Say.OFFERED: {"entry": ENTRIES},
    Say.MODE_CHOSEN: {"entry": MODES},
    Say.VOLUME: {"level": [55, 100]},
    Say.RATE: {"rate_wpm": [250]},
    Say.PHONE_FAULT: {"fault": PHONE_FAULTS},
    Say.PAGE: {"label": PAGE_LABELS},
    Say.CLIP: {"name": ["hot"], "words": ["I am hot."]},
    Say.STATUS: {"troubles": [(), *zip(get_args(Trouble))], "recording": ["off", "on", "paused"]},
    Say.SHUT_DOWN_ASKED: {"others": [0, 1, 2]},
    Say.HEARD: WORDS,
    Say.NEEDS_A_WEARABLE: WORDS,
    Say.ASKED: WORDS,
    Say.REMEMBERED: NAME | {"photos": [1, 2, 3]},
    Say.UNTEACHABLE: {"objection": Objection},
    Say.OBJECTION: {"objection": Objection},
    Say.FORGOTTEN: NAME,
    Say.NOT_THEIRS: NAME | {"everyones": EITHER},
    Say.UNDONE: NAME | {"known_before": EITHER, "known_after": EITHER},
    Say.RECORDING: {"frames": EITHER, "text": EITHER},
    Say.RECORDING_STOPPED: {"fault": [None, *RecordingFault]},
}


@pytest.mark.parametrize("say", Say)
def test_every_message_has_words_for_each_of_its_values(say):
    choices, is_a_label = VALUES.get(say, {}), say in (Say.ENTRY, Say.PAGE)
    for values in itertools.product(*choices.values()):
        words = words_of(say(**dict(zip(choices, values, strict=True))))
        assert words.strip() and (words.endswith("?" if say is Say.SHUT_DOWN_ASKED else ".") or is_a_label)
        assert not any(mark in words for mark in ("{", "_", "None"))


def test_every_remark_refusal_caution_and_fact_has_words():
    assert (set(notices.REMARKS), set(notices.REFUSALS), set(notices.FACTS)) == (set(Remark), set(Subject), set(Fact))
    assert set(notices.CAUTIONS) == set(filter(cautioned, Subject))
