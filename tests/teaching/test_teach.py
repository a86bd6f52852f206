"""What can be taught, and how it is kept."""

import json
import stat

import pytest
from click.testing import CliRunner
from PIL import Image

from firstsight.cli import main
from firstsight.errors import FirstsightError
from firstsight.samples import PHOTO
from firstsight.teaching import store
from firstsight.teaching.lesson import Teacher
from tests.modes.stage import thing, unboxed
from tests.teaching.things import Eyes, own, teach


def lesson(name, *lines, path=PHOTO, **shown):
    eyes = Eyes().show(*lines, **shown)
    teacher = Teacher(eyes, eyes)
    return teacher.thing(name, [teacher.example(path)])


def run(*arguments):
    return CliRunner().invoke(main, ["teach", *map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize(
    "shown",
    [
        {"objects": (thing("person", w=300),)},
        {"objects": (thing("person", w=300, shown_in="picture"),)},
        {"objects": (thing("person", w=300), thing("cup", held=True))},
        {"unboxed": (unboxed("person"),)},
    ],
)
def test_faces_cannot_be_taught(shown):
    with pytest.raises(FirstsightError, match="faces cannot be taught"):
        lesson("Anna", **shown)


def test_a_passer_by_or_a_face_on_a_package_does_not_stop_a_lesson():
    assert lesson("my mug", objects=(thing("person", w=40), thing("cup", w=300))).kind == "cup"
    portrait = thing("person", w=300, shown_in="picture")
    assert lesson("my oats", "Porridge oats", objects=(portrait,), unboxed=(unboxed("carton"),)).kind == "carton"


@pytest.mark.parametrize(
    "shown", [{"objects": (thing("traffic light", w=300),)}, {"unboxed": (unboxed("stairs", "landmark"),)}]
)
def test_a_signal_or_stairs_cannot_be_given_a_name_that_might_tell_their_state(shown):
    with pytest.raises(FirstsightError, match="signal or stairs"):
        lesson("the way is clear", **shown)


def test_a_medicine_is_known_by_its_name_its_look_or_its_label_and_needs_that_label():
    assert lesson("my Insulin", "Lantus").medicine and lesson("the blue one", "Zyloprim 100 mg").medicine
    assert lesson("the blue one", "Zyloprim", unboxed=(unboxed("pill bottle"),)).medicine
    assert not lesson("my soup", "Nutrition facts", "Sodium 480 mg").medicine
    with pytest.raises(FirstsightError, match="never named by its looks"):
        lesson("my morning pills")


def test_a_photo_of_only_a_barcode_keeps_only_its_number():
    [photo] = lesson("my morning pills", "5000157 024671", barcode="5000157024671").photos
    assert (photo.embedding, photo.label.barcode) == (b"", "5000157024671")


def test_a_photo_that_cannot_be_used_is_named(tmp_path):
    Image.new("RGB", (300, 300)).save(tmp_path / "dark.png")
    (tmp_path / "notes.jpg").write_text("not a picture")
    for file, cause in (("dark.png", "dark.png is too dark"), ("notes.jpg", "notes.jpg: .*Nothing was taught")):
        with pytest.raises(FirstsightError, match=cause):
            lesson("my keys", path=tmp_path / file)


def test_things_are_listed_and_forgotten_in_any_letter_case_and_leave_no_trace(home):
    assert "Nothing is taught" in run().output
    teach("My Juice", "SUNNY", "Apple juice", photos=3)
    teach("the beans", barcode="5000157024671")
    (home / ".taught.json.killed").write_text("sunny")
    assert run().output == "the beans: 1 photo; barcode 5000157024671.\nMy Juice: 3 photos.\n"
    assert stat.S_IMODE(store.path().stat().st_mode) == 0o600
    assert run("--forget", " my  juice").output == "Forgot My Juice.\n"
    assert not any(b"sunny" in path.read_bytes() or b"Juice" in path.read_bytes() for path in home.iterdir())
    assert "Nothing is taught as" in run("--forget", "my juice").output


def test_teaching_a_name_again_adds_photos_up_to_the_limit_and_loses_none():
    teach("my keys", photos=19)
    assert len(teach("My keys", likeness=0.5).photos) == len(teach("my keys", likeness=0.5).photos) == 20
    with pytest.raises(FirstsightError, match="limit is 20"):
        teach("my keys", likeness=0.4)
    assert [len(each.photos) for each in store.load()] == [20]


def test_the_501st_thing_is_refused_before_any_model_is_loaded(home):
    home.mkdir()
    things = [own(f"thing {number}").model_dump(mode="json") for number in range(500)]
    store.path().write_text(json.dumps({"version": store.VERSION, "things": things}))
    assert "500 things are taught" in run("one more", PHOTO, "--bundle", "nowhere").output
    assert len(teach("thing 7", likeness=0.5).photos) == 2


def test_one_barcode_has_one_name():
    teach("the beans", barcode="5000157024671")
    with pytest.raises(FirstsightError, match='taught as "the beans"'):
        teach("the soup", barcode="5000157024671")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["my keys"], "and then its photos"),
        ([PHOTO, PHOTO], "and then its photos"),
        (["my", "keys", PHOTO], "goes in quotes"),
        (["--forget", "my", "keys"], "in quotes"),
        (["...", PHOTO], "cannot be said"),
        (["keys\x1b[2J", PHOTO], "cannot be said"),
        (["k" * 61, PHOTO], "60 characters"),
        (["my keys", *[PHOTO] * 21], "limit is 20"),
    ],
)
def test_a_mistaken_command_names_its_cause(arguments, cause):
    result = run(*arguments, "--bundle", "nowhere")
    assert result.exit_code and cause in result.output and not store.path().exists()


@pytest.mark.parametrize(("text", "cause"), [("", "damaged"), ("[]", "damaged"), ('{"version": 3}', "Upgrade")])
def test_a_damaged_or_newer_file_is_never_written_over(home, text, cause):
    home.mkdir()
    store.path().write_text(text)
    with pytest.raises(FirstsightError, match=cause):
        teach("my keys")
    assert store.path().read_text() == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_notepad_has_saved_opens(encoding):
    taught = teach("my café mug", "Yale")
    store.path().write_text(store.path().read_text("utf-8"), encoding, newline="\r\n")
    assert store.load() == [taught]
