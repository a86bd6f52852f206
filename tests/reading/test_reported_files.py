"""Each of the shared files that once got a false or a missing statement, through the real models to what is spoken."""

import json
import re
import threading

import pytest

from firstsight.config import Settings
from firstsight.meaning.events import Done, Request, Utterance
from tests.conftest import SHARED

LISTED = SHARED / "data/faults/cases.json"
CASES = json.loads(LISTED.read_bytes()) if LISTED.exists() else [{"file": "none"}]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_what_is_spoken_is_what_the_page_shows(data, pipeline, case):
    mode = "ask" if case["ask"] else "read"
    request = Request(data / "faults" / case["file"], mode, case["ask"] or "", Settings())
    *events, done = pipeline.answer(request, threading.Event())
    spoken = " ".join(each.sentence.spoken for each in events if isinstance(each, Utterance)).lower()
    assert isinstance(done, Done) and done.status == "ok"
    assert re.search(case["must"], spoken), spoken
    assert not (case["never"] and re.search(case["never"], spoken)), spoken
