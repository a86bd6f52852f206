"""Conversations with the real models: by the command line, from Python, and through a real broker."""

import io
import json
import wave

import pytest
from click.testing import CliRunner
from PIL import Image

import firstsight
from firstsight import config
from firstsight.cli import main
from firstsight.hearing.ears import Ears
from firstsight.samples import PHOTOS
from tests.hub.rig import Rig, spoken_by
from tests.modes.stage import encoded

COFFEE, CAT = PHOTOS
DARK = encoded(Image.new("RGB", (640, 480)))


def texts(utterances):
    return [each.sentence.text for each in utterances]


def test_then_gives_a_line_for_each_question_and_each_picture_has_its_own_conversation(bundle, tmp_path):
    wav = tmp_path / "all.wav"
    options = ["--then", "Where?", "--then", "And the cup?", "--json", "--wav", str(wav)]
    result = CliRunner().invoke(main, ["ask", "Is there a cat?", str(CAT), str(COFFEE), "gone.jpg", *options])
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["question"] for line in lines] == ["Is there a cat?", "Where?", "And the cup?"] * 3
    assert [line["sentences"][0]["text"] for line in lines[:6]] == [
        *("Cat ahead.", "Cat ahead.", "I don't see a cup."),
        *("I don't see a cat.", "I don't see a cat.", "Cup ahead."),
    ]
    assert (result.exit_code, [line["status"] for line in lines[6:]]) == (1, ["error"] * 3)
    with wave.open(str(wav)) as speech:
        length_ms = speech.getnframes() / speech.getframerate() * 1000
    assert length_ms == pytest.approx(sum(each["audio_ms"] for line in lines for each in line["sentences"]), abs=20)


@pytest.mark.parametrize(("words", "error"), [("?", "--then"), ("a" * 501, "500 characters")], ids=["empty", "long"])
def test_a_bad_further_question_is_an_error_before_any_is_answered(words, error):
    result = CliRunner().invoke(main, ["ask", "What is this?", str(CAT), "--then", words])
    assert result.exit_code and error in result.stderr and not result.stdout


def test_two_looks_taken_in_turns_neither_mix_nor_see_twice_and_other_calls_stand_alone(bundle, monkeypatch):
    with firstsight.Aid(settings=firstsight.Settings(detail=False)) as aid:
        sight, seen = aid._pipeline.tools.sight, []
        monkeypatch.setattr(sight, "see", lambda *arguments, see=sight.see: seen.append(1) or see(*arguments))
        cat, coffee = aid.look(CAT), aid.look(COFFEE.read_bytes())
        assert (texts(cat.describe()), texts(coffee.find("cup"))) == (["Cat ahead."], ["Cup ahead."])
        assert (texts(cat.ask("Where is it?")), texts(coffee.ask("Where?"))) == (["Cat ahead."], ["Cup ahead."])
        assert len(seen) == 2
        assert texts(aid.find("dog", CAT)) == ["I don't see a dog."]
        assert "dog" not in next(aid.ask("Where is it?", CAT)).sentence.text


def test_a_follow_up_through_a_broker_is_about_the_same_picture_until_the_wearer_moves_on(pipeline):
    config.change_setting("detail", False)
    config.change_setting("rate_wpm", 400)
    photo = Image.open(io.BytesIO(CAT.read_bytes()))
    swayed = encoded(photo.crop((8, 8, *photo.size)))
    with Ears(pipeline) as ears, Rig(pipeline, ears=ears) as rig:
        wearable, other = rig.wearable(), rig.wearable("other")
        assert wearable.send(CAT.read_bytes()).wait().sentences == ["Cat ahead."]
        assert "cat" not in " ".join(other.send(DARK, "ask", "How many?").wait().sentences).lower()
        assert wearable.send(swayed, "ask", "How many?").wait().sentences == ["One cat ahead."]

        spoken = wearable.talk(lambda size: DARK)
        wearable.speak(spoken, spoken_by(pipeline, "Where is it?"), last=True)
        assert spoken.wait().sentences == ["Earlier.", "Cat ahead."]

        assert wearable.send(b"", "more").wait().end.status == "ok"
        more = wearable.send(DARK, "ask", "Tell me more").wait()
        assert more.end.status == "ok" and more.sentences and "Cat ahead." not in more.sentences

        moved_on = wearable.send(COFFEE.read_bytes(), "ask", "What is it?").wait().sentences
        assert not {"cat", "earlier"} & set(" ".join(moved_on).lower().replace(".", "").split())
