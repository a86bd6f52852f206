"""Real models, from the command line and through a real broker."""

import json

import pytest
from click.testing import CliRunner
from PIL import Image, ImageOps

from firstsight.cli import main
from firstsight.languages.english.notices import CAUTIONS, REFUSALS, REMARKS, REMEDIES
from firstsight.meaning.queries import Subject
from firstsight.meaning.statements import Remark
from firstsight.samples import PHOTOS
from firstsight.vision.frame import decode
from tests.hub.rig import Rig
from tests.modes.stage import encoded, page

COFFEE, CAT = (decode(photo).image for photo in PHOTOS)
LABEL = page(("Digoxin 0.5 mg", 150, 250, 64))
PATIENCE_S = 300


def placed(x):
    """The cup, on a wall."""
    view = Image.linear_gradient("L").resize((640, 480)).convert("RGB")
    view.paste(ImageOps.contain(COFFEE, (280, 280)), (x, 150))
    return encoded(view)


@pytest.fixture
def wearable(pipeline):
    with Rig(pipeline=pipeline, hung_s=PATIENCE_S) as rig:
        wearable = rig.wearable()
        wearable.wait_for_companion()
        yield wearable


def run(*arguments):
    result = CliRunner().invoke(main, [*map(str, arguments), "--json"])
    return result.exit_code, [json.loads(line) for line in result.stdout.splitlines()]


def test_read_goes_on_past_a_bad_file(bundle, tmp_path):
    (tmp_path / "a.jpg").write_text("not a photo")
    LABEL.save(tmp_path / "b.png")
    Image.new("RGB", (640, 480), "grey").save(tmp_path / "c.png")
    status, lines = run("read", tmp_path)
    assert (status, [line["status"] for line in lines]) == (1, ["error", "ok", "unusable"])
    assert [(each["source"], each["text"]) for each in lines[1]["sentences"]] == [
        ("ocr", "It says: Digoxin 0.5 mg."),
        ("template", CAUTIONS[Subject.MEDICINE]),
    ]


@pytest.mark.parametrize(
    ("command", "words", "missing"),
    [("find", "my cat", "I don't see your cat."), ("ask", "Is there a cat?", "I don't see a cat.")],
)
def test_find_and_ask_answer_for_each_photo(bundle, command, words, missing):
    status, lines = run(command, words, *PHOTOS, "--brief")
    assert (status, [line["sentences"][0]["text"] for line in lines]) == (0, [missing, "Cat ahead."])


@pytest.mark.parametrize(("words", "message"), [(" ", "no words"), ("a" * 501, "500 characters")])
@pytest.mark.parametrize("command", ["find", "ask"])
def test_no_words_or_too_many_are_refused(command, words, message):
    result = CliRunner().invoke(main, [command, words, str(PHOTOS[0])])
    assert result.exit_code and message in result.stderr


def test_questions_are_about_the_last_frame_and_reuse_it(wearable):
    first = wearable.send(encoded(CAT), "ask", "Is this a cat or a dog?").wait(PATIENCE_S)
    second = wearable.send(b"", "ask", "Is it a kitten or a cow?").wait(PATIENCE_S)
    assert first.sentences[0].lower().endswith("cat.") and second.sentences[0].lower().endswith("kitten.")
    assert "tower" in first.end.stages_ms
    assert not {"tower", "salience"} & set(second.end.stages_ms)
    refused = wearable.send(b"", "ask", "Could I head across now?").wait_for_audio(PATIENCE_S)
    assert refused.sentences == [REFUSALS[Subject.GOING]]


def test_the_button_reads_once_read_is_chosen(wearable):
    wearable.control("choose", step=wearable.beat.menu.index("Read")).wait_for_audio(PATIENCE_S)
    answer = wearable.send(encoded(LABEL), mode=None).wait_for_audio(PATIENCE_S)
    assert (answer.sentences[0], answer.texts[0][1].source) == ("It says: Digoxin 0.5 mg.", "ocr")


def test_a_find_stream_ends_when_the_thing_is_centred(wearable):
    view = [placed(-20)]
    answer = wearable.stream(lambda: view[0], "find", "my mug")
    answer.wait_until(lambda a: any("on your left" in text for text in a.sentences), PATIENCE_S)
    view[0] = placed(180)
    assert answer.wait(PATIENCE_S).end.status == "ok"
    assert answer.sentences[-1].lower().endswith("mug straight ahead.")


def test_watch_warns_ticks_and_speaks_of_changes_and_of_a_covered_lens(wearable):
    view = [encoded(COFFEE)]
    answer = wearable.stream(lambda: view[0])
    answer.wait_until(lambda a: "Cup ahead." in a.sentences and any(chunk.tone for _, chunk in a.chunks), PATIENCE_S)
    view[0] = encoded(CAT)
    answer.wait_until(lambda a: "Cat ahead." in a.sentences, PATIENCE_S)
    view[0] = encoded(Image.new("RGB", (640, 480)))
    answer.wait_until(lambda a: REMEDIES["dark"] in a.sentences, PATIENCE_S)
    once = REMARKS[Remark.WATCHING], "Cup ahead.", "Cat ahead."
    assert [answer.sentences.count(text) for text in once] == [1, 1, 1]


def test_watch_takes_a_folder_of_frames_and_speaks_only_of_what_is_new(bundle, tmp_path):
    for number, view in enumerate([COFFEE] * 4 + [CAT] * 3):
        view.save(tmp_path / f"{number}.jpg")
    status, lines = run("watch", tmp_path)
    said = [sentence["text"] for line in lines for sentence in line["sentences"]]
    assert (status, len(lines), said[0]) == (0, 7, REMARKS[Remark.WATCHING])
    assert [sum(text.startswith(name) for text in said) for name in ("Cup", "Cat")] == [1, 1]


def test_a_crossing_is_in_the_headline(bundle, data):
    _, [line] = run("describe", data / "street/images/light_0B4F9047.jpg", "--brief")
    assert "pedestrian crossing" in " ".join(sentence["text"] for sentence in line["sentences"]).lower()
