import io
import json

from click.testing import CliRunner
from PIL import Image

from firstsight.cli import main
from firstsight.meaning.events import Done
from firstsight.samples import PHOTO
from tests.hub.rig import Rig, Scripted, printed, until, utterance


def name_the_request(request, cancel):
    width, height = Image.open(io.BytesIO(request.image)).size
    yield utterance(f"{request.mode} {request.words} {width}x{height}")
    yield Done("ok")


def wear(*words, typed="", script=name_the_request):
    with Rig(Scripted(script)) as rig:
        return CliRunner().invoke(main, ["wear", "--mute", "--port", str(rig.port), *map(str, words)], input=typed)


def test_lines_work_the_button_and_the_menu(tmp_path):
    Image.new("RGB", (3200, 2400)).save(tmp_path / "large.png")
    result = wear(tmp_path, typed="\nR\nask Is it red?\nm\nm\nc\n\nfind my mug\nq\nr\n")
    assert result.stdout.splitlines() == [
        *("describe  640x480", "Earlier.", "describe  640x480", "ask Is it red? 640x480"),
        *("Describe.", "Read.", "Read mode. Press to read.", "read  1600x1200", "find my mug 1600x1200"),
    ]
    assert result.exit_code == 0


def test_lines_move_through_a_reading():
    def page(request, cancel):
        yield from (printed("One."), printed("Two."), Done("ok"))

    result = wear(PHOTO, typed="\nb\ns\nn\np\n+\nslower\n", script=page)
    assert result.stdout.splitlines() == [
        *("One.", "Two.", "Two.", "T w o", "That was the end.", "That was the end.", "Speed 210.", "Speed 180."),
    ]


def test_with_no_input_each_file_is_sent_and_a_bad_one_is_named(tmp_path):
    (tmp_path / "bad.jpg").write_text("text")
    (tmp_path / "login.json").write_text(CliRunner().invoke(main, ["pair", "desk", "--json"]).stdout)
    result = wear("--credentials", tmp_path / "login.json", tmp_path / "bad.jpg", PHOTO)
    assert (len(result.stdout.splitlines()), result.exit_code) == (1, 1)
    assert "bad.jpg: not an image" in result.stderr


def test_credentials_without_a_certificate_are_refused(tmp_path):
    (tmp_path / "login.json").write_text(json.dumps({"username": "a", "password": "b", "ca_file": None}))
    assert "certificate" in CliRunner().invoke(main, ["wear", "--credentials", str(tmp_path / "login.json")]).stderr


def test_the_software_wearable_goes_on_sending_frames_after_a_command():
    with Rig() as rig:
        glasses = rig.wearable()
        glasses.stream(lambda: b"frame", "find", "the door")
        until(lambda: rig.pipeline.requests)
        glasses.control("faster").wait_until(lambda answer: answer.sentences == ["Speed 210."])
        faster = until(lambda: [each for each in rig.pipeline.requests if each.settings.rate_wpm == 210][1:])
        assert (faster[0].mode, faster[0].words) == ("find", "the door")
