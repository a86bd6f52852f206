from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firstsight.hub import inbox as inboxes
from firstsight.protocol import Capture


def handed_over(frames, gaps_s):
    """Of a flooder's frames. Another device sends a heartbeat with each, which must never wait."""
    clock, inbox, taken = SimpleNamespace(now_s=1000.0), inboxes.Inbox(), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(inboxes, "time", SimpleNamespace(monotonic=lambda: clock.now_s))
        for frame, gap_s in zip([*frames, None], [*gaps_s, 1], strict=True):
            clock.now_s += gap_s
            if frame:
                inbox.put(None, "flood", "frame", frame)
            inbox.put(None, "calm", "status", b"{}")
            messages = inbox.take().messages
            assert len(messages["calm"]) == 1
            taken += [each.payload for each in messages.get("flood", ())]
    return taken


@given(st.lists(st.sampled_from([0, 0.005, 0.02, 0.3]), min_size=50, max_size=150), st.sampled_from([0, 7]))
def test_a_flood_opens_few_answers_and_its_last_request_is_not_lost(gaps_s, boot):
    frames = [Capture(boot=boot, request=number, image=b"x").encode() for number in range(len(gaps_s))]
    taken = handed_over(frames, gaps_s)
    assert taken[:20] == frames[:20] and taken[-1] == frames[-1]
    assert len(taken) <= 22 + 5 * sum(gaps_s)


def test_the_frames_of_a_stream_are_never_held_back():
    frames = [Capture(boot=7, request=1, stream=True, image=bytes([number])).encode() for number in range(200)]
    assert handed_over(frames, [0.02] * 200) == frames
