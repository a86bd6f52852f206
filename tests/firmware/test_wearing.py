"""The firmware's behaviour to the millisecond, on a clock that the test moves."""

import json

import pytest

from firstsight.meaning.events import Audio
from firstsight.protocol import Beat, Capture, Control, End, Next, Vitals
from firstsight_firmware import settings, sounds
from tests.firmware.heard import clip, runs, unbroken, voice

SENTENCE = voice("Dog ahead.", 3000)
CLICK = sounds.tone("capture")


def exposure(frame):
    return json.loads(frame.image[2:])


def actions(desk):
    return [(control.action, control.cancels, control.step) for control in desk.of(Control)]


def test_start_up_and_finding_the_companion_are_heard(desk):
    desk.power_on(settle_ms=0).wait(1000)
    assert desk.heard == sounds.tone("start") + sounds.tone("ready")


def test_a_bouncing_press_sends_one_frame_without_waiting_for_a_second_press(desk):
    pressed_ms = desk.power_on().clock.ms
    desk.press()
    ((sent_ms, frame),) = [entry for entry in desk.sent if not isinstance(entry[1], Vitals)]
    assert sent_ms - pressed_ms <= 50
    assert (frame.request, frame.mode, frame.stream) == (1, None, False)
    assert desk.heard == CLICK


def test_the_frame_sent_was_taken_at_the_press(desk):
    desk.power_on()
    for _ in range(2):
        desk.wait(5000)  # the driver's buffers fill with old frames
        pressed_ms = desk.clock.ms
        desk.press()
        assert exposure(desk.of(Capture)[-1])["exposed_ms"] >= pressed_ms


def test_the_green_frames_of_the_first_second_are_discarded(desk):
    desk.power_on(settle_ms=0).press(wait_ms=1500)
    assert [exposure(frame)["green"] for frame in desk.of(Capture)] == [False]


def test_reading_gets_the_larger_frame_that_the_companion_asks_for(desk):
    desk.power_on().press()
    desk.beat["size"] = "UXGA"
    desk.tell(Beat(**desk.beat))
    desk.press()
    assert [exposure(frame)["width"] for frame in desk.of(Capture)] == [640, 1600]


@pytest.mark.parametrize("fault", ["mute", "garbled"])
def test_a_camera_that_returns_nothing_is_heard_and_then_restarted(desk, fault):
    desk.power_on().world.state["camera"] = fault
    desk.press(wait_ms=15000)
    assert (desk.heard, desk.of(Capture)) == (clip("camera"), [])
    desk.world.state["camera"] = "working"
    desk.press(wait_ms=1500)
    assert [exposure(frame)["green"] for frame in desk.of(Capture)] == [False]


def test_a_missing_camera_is_heard_at_start_up_and_at_each_press(desk):
    desk.world.state["camera"] = "missing"
    desk.power_on(settle_ms=0).wait(2000)
    desk.press()
    assert desk.heard.count(clip("camera")) == 2


def test_speech_is_played_whole_through_jitter(desk):
    desk.power_on().press()
    desk.announce(SENTENCE)
    for chunk in desk.chunks(SENTENCE):
        desk.tell(chunk)
        desk.wait(300 if chunk.index % 10 == 9 else 15)
    desk.wait(3000)
    assert unbroken(desk.world.events, SENTENCE.pcm)
    assert desk.of(Vitals)[-1].underruns == 0


def test_running_dry_is_reported_but_a_pause_between_sentences_is_not(desk):
    desk.power_on().press()
    desk.say(Audio(SENTENCE.pcm[:20480], 22050))
    desk.wait(1500)
    desk.announce(SENTENCE)
    for chunk in desk.chunks(SENTENCE):
        desk.tell(chunk)
        desk.wait(1500 if chunk.index == 19 else 0)
    desk.wait(4000)
    assert desk.of(Vitals)[-1].underruns == 1


def test_a_voice_with_another_rate_is_played_at_it(desk):
    desk.power_on().press(wait_ms=0)
    desk.say(Audio(SENTENCE.pcm, 16000))
    desk.wait(5000)
    assert desk.heard == CLICK + SENTENCE.pcm
    assert [event["rate_hz"] for event in desk.world.events if event["kind"] == "run"] == [22050, 16000]


def test_a_press_while_speaking_stops_at_once_and_late_chunks_are_never_played(desk):
    desk.power_on().press()
    desk.announce(SENTENCE)
    chunks = desk.chunks(SENTENCE)
    for chunk in chunks[:30]:
        desk.tell(chunk)
    desk.wait(500)
    desk.press()
    for chunk in chunks[30:]:
        desk.tell(chunk)
    desk.wait(15000)
    assert (CLICK + SENTENCE.pcm).startswith(desk.heard)
    assert len(desk.heard) - len(CLICK) == pytest.approx(500 * 22050 // 1000 * 2, abs=512)  # a buffer of the ring
    assert (len(desk.of(Capture)), actions(desk)) == (1, [("stop", None, 0)])


@pytest.mark.parametrize("gap_ms", [100, 300, 450])
def test_a_second_stop_is_obeyed_while_the_amplifier_is_still_starting(desk, gap_ms):
    speaker, entry = desk.power_on().parts._speaker, voice("Read.", 250)
    desk.press()
    desk.say(SENTENCE)
    desk.wait(500)
    speaker.stop()
    desk.forget()
    speaker.stream(memoryview(entry.pcm), entry.rate_hz, True)
    desk.wait(gap_ms)
    assert speaker.speaking()
    speaker.stop()
    desk.wait(2000)
    assert len(desk.heard) <= max(0, gap_ms - 370) * 22050 // 1000 * 2


def test_stops_in_quick_succession_delay_the_next_sound_only_once(desk):
    speaker = desk.power_on().parts._speaker
    desk.press()
    desk.say(SENTENCE)
    desk.wait(500)
    stopped_ms = desk.clock.ms
    for _ in range(3):
        speaker.stop()
        speaker.say("hot")
        desk.wait(100)
    desk.wait(1000)
    start, sound = runs(desk.world.events)[-1]
    assert sound == clip("hot") and start["ms"] + start["delay_ms"] - stopped_ms < 400


def test_a_voice_with_another_rate_delays_only_the_first_answer(desk):
    desk.power_on()
    for _ in range(2):
        desk.forget()
        desk.press()
        desk.say(Audio(SENTENCE.pcm[:16000], 16000))
        desk.wait(2000)
    assert desk.heard == sounds.tone("capture", 16000) + SENTENCE.pcm[:16000]
    assert "flush" not in [event["kind"] for event in desk.world.events]


def test_changing_the_frame_size_prints_nothing_among_a_tethered_frames_lines(desk, capsys):
    desk.power_on().beat["size"] = "UXGA"
    desk.tell(Beat(**desk.beat))
    desk.press()
    assert exposure(desk.of(Capture)[-1])["width"] == 1600
    assert capsys.readouterr().out == ""


def test_speech_in_the_companions_earphones_is_stopped_by_a_press_too(desk):
    desk.power_on().press()
    desk.announce(SENTENCE)
    desk.wait(2000)
    desk.press()
    assert (len(desk.of(Capture)), actions(desk)) == (1, [("stop", None, 0)])


def test_a_press_in_the_silence_before_slow_detail_captures(desk):
    desk.power_on().press()
    desk.say(SENTENCE)
    desk.wait(4000)
    desk.press()
    assert (len(desk.of(Capture)), actions(desk)) == (2, [])


def test_speech_for_another_boot_is_not_played(desk):
    desk.power_on().press()
    for chunk in desk.chunks(SENTENCE, {"boot": 2, "request": 1}):
        desk.tell(chunk)
    desk.wait(1000)
    assert desk.heard == CLICK


@pytest.mark.parametrize(("count", "action"), [(2, "repeat"), (3, "flag"), (5, "flag")])
def test_a_longer_gesture_cancels_the_capture_that_it_began(desk, count, action):
    desk.power_on().press(count)
    (frame,) = desk.of(Capture)
    assert actions(desk) == [("stop", frame.request, 0), (action, frame.request, 0)]


def test_a_gesture_while_speaking_cancels_nothing(desk):
    desk.power_on().press()
    desk.say(SENTENCE)
    desk.press(3)
    assert actions(desk)[-1] == ("flag", None, 0)


@pytest.mark.parametrize(("hold_ms", "steps", "chosen"), [(1500, 1, 0), (4500, 3, 2), (3900, 3, 1)])
def test_holding_steps_through_the_menu_and_release_chooses_what_was_heard(desk, hold_ms, steps, chosen):
    desk.power_on().press(hold_ms=hold_ms)
    assert actions(desk) == [*(("menu", 1, step) for step in range(steps)), ("choose", 1, chosen)]


def test_an_answer_that_does_not_come_is_announced_and_then_too_late(desk):
    desk.power_on().press()
    late = desk.chunks(SENTENCE)
    desk.wait(10500)
    for chunk in late:
        desk.tell(chunk)
    desk.wait(3000)
    assert desk.heard == CLICK + clip("no_answer")


def test_a_press_with_no_companion_says_so_and_its_frame_is_never_sent(desk):
    desk.power_on().connected = False
    desk.wait(8000)
    desk.press()
    desk.connected = True
    desk.wait(3000)
    assert (desk.heard, desk.of(Capture)) == (clip("no_companion") + sounds.tone("ready"), [])


def test_an_outage_while_idle_is_announced_once(desk):
    desk.power_on().connected = False
    desk.wait(120000)
    assert desk.heard == clip("no_companion")


def test_a_tone_that_the_answer_is_coming_renews_the_wait_and_does_not_end_it(desk):
    desk.power_on().press()
    coming = voice("coming", 40)
    desk.wait(8000)
    desk.tell(desk.chunks(coming, tone=True)[0])
    desk.wait(8000)
    assert desk.heard == CLICK + coming.pcm
    desk.wait(5000)
    assert desk.heard == CLICK + coming.pcm + clip("no_answer")


def test_a_companion_that_falls_silent_mid_sentence_is_heard_within_three_seconds(desk):
    desk.power_on().press()
    desk.announce(SENTENCE)
    for chunk in desk.chunks(SENTENCE)[:10]:
        desk.tell(chunk)
    desk.connected = False
    desk.wait(3000)
    assert desk.heard == CLICK + SENTENCE.pcm[:20480] + clip("no_answer")


def test_a_companion_that_restarted_has_lost_the_answer(desk):
    desk.power_on().press()
    desk.beat["hub"] = 2
    desk.wait(2500)
    assert desk.heard == CLICK + clip("no_answer")


def test_a_sentence_with_a_hole_in_it_is_not_passed_off_as_whole(desk):
    desk.power_on().press()
    chunks = desk.chunks(SENTENCE)
    for chunk in chunks[:5] + chunks[9:]:
        desk.tell(chunk)
    desk.wait(3000)
    assert desk.heard == CLICK + clip("broken")


def test_a_flood_of_audio_is_bounded(desk):
    desk.power_on().press()
    desk.say(voice("long", 11000))
    desk.wait(3000)
    assert desk.heard == CLICK + clip("broken")


def test_a_missing_clip_is_still_a_sound(desk, tmp_path):
    (tmp_path / "clips" / "no_answer.wav").unlink()
    desk.power_on().press(wait_ms=12000)
    assert desk.heard == CLICK + sounds.tone("fault")


@pytest.mark.parametrize("junk", [b"", b"[]", b"\xff", b'{"kind": "beat", "size": "__class__", "hub": 1}', b"FS\1"])
def test_junk_on_any_channel_is_ignored(desk, junk):
    desk.power_on()
    for channel in ("audio", "text", "hub"):
        desk.link._deliver(channel, junk)
    desk.press()
    assert (desk.heard, len(desk.of(Capture))) == (CLICK, 1)


def test_a_stream_sends_one_fresh_frame_for_each_call_until_a_press(desk):
    desk.power_on().press()
    numbers, tick = desk.numbers, voice("tick", 20)
    for _ in range(3):
        asked_ms = desk.clock.ms
        desk.tell(desk.chunks(tick, tone=True)[0])
        desk.tell(Next(**numbers))
        desk.wait(1000)
        assert exposure(desk.of(Capture)[-1])["exposed_ms"] >= asked_ms
    desk.press()
    desk.tell(Next(**numbers))
    desk.wait(1000)
    assert [(frame.request, frame.stream) for frame in desk.of(Capture)] == [(1, False)] + [(1, True)] * 3
    assert (desk.heard, actions(desk)) == (CLICK + tick.pcm * 3, [("stop", None, 0)])


def test_a_stream_that_the_companion_ends_frees_the_button(desk):
    desk.power_on().press()
    desk.tell(Next(**desk.numbers))
    desk.wait(200)
    desk.tell(End(**desk.numbers))
    desk.press()
    assert (desk.of(Capture)[-1].request, actions(desk)) == (2, [])


def test_a_stream_whose_link_stalls_says_so_itself(desk):
    desk.power_on().press()
    desk.tell(Next(**desk.numbers))
    desk.connected = False
    desk.wait(3000)
    assert desk.heard == CLICK + clip("no_answer")
    desk.wait(5000)
    assert desk.heard == CLICK + clip("no_answer") + clip("no_companion")


def test_a_hot_board_says_so_once_and_streams_more_slowly(desk):
    def frames_in_five_seconds():
        before = len(desk.of(Capture))
        for _ in range(20):
            desk.tell(Next(**desk.numbers))
            desk.wait(250)
        return len(desk.of(Capture)) - before

    desk.power_on().press()
    rates = []
    for temperature_c in (45, 72, 67, 60):
        desk.world.state["temperature_c"] = temperature_c
        desk.wait(2000)
        rates.append(frames_in_five_seconds())
        assert desk.of(Vitals)[-1].temperature_c == temperature_c
    assert rates == [20, 5, 5, 20]
    assert desk.heard == CLICK + clip("hot")


def test_the_calendar_is_moved_on_from_2000_to_the_day_of_flashing(desk, tmp_path, monkeypatch):
    monkeypatch.setattr("time.gmtime", lambda: (2000, 1, 1, 0, 0, 0))
    (tmp_path / "settings.json").write_text('{"version": 1, "date": [2026, 3, 4]}')
    desk.power_on(settle_ms=0)
    assert [event["moment"][:3] for event in desk.world.events if event["kind"] == "calendar"] == [(2026, 3, 4)]


@pytest.mark.parametrize("stored", ['{"version": 1, "name": "lap', '{"version": 2, "name": "lapel"}', "[]"])
def test_settings_that_cannot_be_used_leave_it_unpaired(tmp_path, monkeypatch, stored):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "settings.json").write_text(stored)
    assert settings.load()["name"] == ""
