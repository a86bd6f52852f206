"""`firstsight flash` with the real mpremote, against the simulated board. Only esptool's chip is missing."""

import io
import queue
import subprocess
import threading
import zipfile

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from firstsight.cli import main
from firstsight.config import Camera, Settings
from firstsight.deploy import hotspot
from firstsight.errors import FirstsightError
from firstsight.flash import console, install, orientation, provision, selftest
from firstsight.link import certificate, pairings
from firstsight.meaning.scene import Box, Scene, Thing
from firstsight.pipeline import Pipeline
from firstsight.samples import PHOTO
from firstsight_firmware import sounds
from tests.firmware import heard
from tests.firmware.simulator import network, until
from tests.hub.rig import Rig

IMAGE = (b"\xe9" + bytes(11) + b"\x09\x00").ljust(0x8000, b"\xff") + b"\xaa\x50"
PLACES = ((0.25, 0.65), (0.75, 0.65), (0.5, 0.27))  # left, right and high, as the wearer sees them


def flash(board, *options, typed="", name="lapel"):
    return CliRunner().invoke(main, ["flash", name, "--port", board.port, *map(str, options)], input=typed)


def as_mounted(upright, rotation_deg, mirrored):
    """What a sensor that needs this correction would deliver."""
    return (ImageOps.mirror(upright) if mirrored else upright).rotate(rotation_deg, expand=True)


@pytest.fixture(autouse=True)
def no_other_ports(monkeypatch):
    monkeypatch.setattr(console.list_ports, "comports", list)


@pytest.fixture
def board(new_board):
    board = new_board().install().power_on()
    board.change(tested=True)
    until(lambda: board.events("join"))
    return board


def test_from_the_box_to_a_tested_wearable(new_board, bundle, tmp_path, monkeypatch):
    (tmp_path / "firmware.bin").write_bytes(IMAGE)
    for index, (x, y) in enumerate(PLACES):
        view = Image.new("RGB", (320, 320), (150, 140, 125))
        view.paste(Image.open(PHOTO).resize((180, 120)), (int(x * 320) - 90, int(y * 320) - 60))
        as_mounted(view, 90, mirrored=True).save(tmp_path / f"{index}.jpg", quality=70)
    board = new_board().power_on()
    board.order(air={"Café ☕": network(password='tr0ub4dor "&" 3')})

    commands, run, said, utter = [], subprocess.run, queue.Queue(), Pipeline.utter

    def spy_on_programs(command, **options):
        commands.append(command)
        return subprocess.CompletedProcess(command, 0) if "esptool" in command else run(command, **options)

    def spy_on_speech(pipeline, sentence, settings):
        utterance = utter(pipeline, sentence, settings)
        said.put((sentence.text, utterance.audio.pcm))
        return utterance

    def wearer():
        for text, pcm in iter(said.get, None):
            if "Press" in text:
                board.hears(pcm)
                if text in selftest.POSES:
                    board.order(scene=str(tmp_path / f"{selftest.POSES.index(text)}.jpg"))
                board.press()

    monkeypatch.setattr(sounds, "CLIPS", {"no_wifi": "No Wi-Fi."})  # all of them would take minutes to copy
    monkeypatch.setattr(subprocess, "run", spy_on_programs)
    monkeypatch.setattr(Pipeline, "utter", spy_on_speech)
    monkeypatch.setattr(console, "in_bootloader", lambda path: not any("esptool" in each for each in commands))
    threading.Thread(target=wearer, daemon=True).start()
    with Rig() as rig:
        options = ["--image", tmp_path / "firmware.bin", "--mqtt-port", rig.port, "--bundle", bundle.folder]
        result = flash(board, *options, typed='y\nCafé ☕\ntr0ub4dor "&" 3\n')
    said.put(None)

    assert result.stdout.splitlines() == [
        "lapel is paired and up to date. Its networks: Café ☕.",
        "The speaker and the button work.",
        "The camera works. It is turned 90 degrees and is mirrored.",
        "The link works: the companion answered on Café ☕.",
        "The self-test passed.",
    ], result.output
    assert pairings.load()["lapel"].camera == Camera(rotation_deg=90, mirrored=True)
    assert pairings.load()["lapel"].accepts(board.settings["password"])
    assert all((board.files / "clips" / f"{name}.wav").stat().st_size > 10000 for name in sounds.CLIPS)
    for secret in ("tr0ub4dor", board.settings["password"]):
        assert secret not in result.output + repr(commands)


def test_wifi_and_credentials_change_without_reflashing(board, monkeypatch):
    monkeypatch.setattr(install, "_run", lambda *_: pytest.fail("ran esptool or mpremote"))
    before = board.settings
    assert flash(board, "--wifi", "Phone", "--wifi", "Library", "--no-test", typed="12345678\n\n").exit_code == 0
    assert board.settings["networks"] == [["Phone", "12345678"], ["Library", ""], ["Home", "correct horse"]]
    assert board.settings["password"] == before["password"]

    hotspot.save(hotspot.Hotspot(ssid="firstsight-abc", password="x" * 12))
    result = flash(board, "--forget-wifi", "Phone", "--pair-again", "--no-test")
    assert result.stdout == "lapel is paired and up to date. Its networks: firstsight-abc, Library, Home.\n"
    assert pairings.load()["lapel"].accepts(board.settings["password"])
    assert not pairings.load()["lapel"].accepts(before["password"])


def test_a_board_whose_password_was_replaced_is_paired_again(board):
    pairings.pair("lapel")
    assert "Left and right may be swapped" in flash(board, "--no-test").stderr
    assert pairings.load()["lapel"].accepts(board.settings["password"])


def test_an_update_keeps_the_settings_and_holds_off_the_watchdog(board, monkeypatch, bundle):
    monkeypatch.setattr(sounds, "CLIPS", {"hot": "Hot."})
    before = board.settings
    result = flash(board, "--no-test", "--bundle", bundle.folder)
    assert result.exit_code == 0, result.output
    assert (board.settings, board.state().digest) == (before, install.digest(Settings()))
    assert [event["timeout_ms"] for event in board.events("watchdog")] == [10000, 3600000, 10000]


@pytest.mark.parametrize(
    ("options", "typed", "name", "message"),
    [
        (["--wifi", "Phone"], "short\n", "lapel", "8 to 63 characters"),
        (["--wifi", "x" * 33], "", "lapel", "1 to 32 bytes"),
        (["--forget-wifi", "home"], "", "lapel", "It has: Home"),
        (["--ca-file", __file__], "", "lapel", "--host"),
        (["--ca-file", __file__, "--host", "broker.example"], "", "lapel", "exactly one certificate"),
        (["--image", __file__], "", "lapel", "not a complete ESP32-S3 image"),
        ([], "", "a/b", "cannot name a wearable"),
        ([], "n\n", "other", "already paired"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(board, options, typed, name, message):
    pairings.pair("other")
    before = (board.settings, pairings.load())
    result = flash(board, *options, typed=typed, name=name)
    assert (result.exit_code, board.settings, pairings.load()) == (1, *before)
    assert message in result.stderr


def test_a_board_is_erased_only_with_consent(board, tmp_path, monkeypatch):
    monkeypatch.setattr(install, "_run", lambda *_: pytest.fail("ran esptool"))
    (tmp_path / "firmware.bin").write_bytes(IMAGE)
    result = flash(board, "--image", tmp_path / "firmware.bin", typed="\n")
    assert (result.exit_code, "Erase everything" in result.stderr) == (1, True)


def test_an_external_broker_is_remembered_with_the_date_that_its_certificate_needs(board, tmp_path):
    (tmp_path / "ca.pem").write_bytes(certificate._generate()[1])
    assert flash(board, "--host", "broker.example", "--ca-file", tmp_path / "ca.pem", "--no-test").exit_code == 0
    assert flash(board, "--pair-again", "--no-test").exit_code == 0
    assert (board.settings["host"], board.settings["date"][0] >= 2025) == ("broker.example", True)
    assert board.settings["certificate"] == "".join((tmp_path / "ca.pem").read_text().splitlines()[1:-1])


@pytest.mark.parametrize("port", ["no-board", "usb-Espressif_USB_JTAG_serial_debug_unit" * 4], ids=["short", "long"])
def test_the_real_esptool_accepts_the_arguments_and_its_failure_gets_a_remedy(tmp_path, port):
    with pytest.raises(FirstsightError, match=r"(?s)Could not open.*hold its BOOT button"):
        install.write_image(str(tmp_path / port), IMAGE)


def test_an_image_may_be_a_bin_or_a_zip_but_must_be_whole_and_for_this_chip(tmp_path):
    path = tmp_path / "release.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("build/firmware.bin", IMAGE)
    assert install.load_image(path) == IMAGE
    for bad in (path.read_bytes()[:-30], IMAGE.replace(b"\x09", b"\x00"), IMAGE[:0x8000], b"", IMAGE * 300):
        path.write_bytes(bad)
        with pytest.raises(FirstsightError, match=r"release\.zip is"):
            install.load_image(path)


def test_the_release_is_downloaded_once_and_a_failure_says_what_to_do(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "cache", lambda: tmp_path)
    monkeypatch.setattr(install, "IMAGE_URL", (tmp_path / "release.zip").as_uri())
    with pytest.raises(FirstsightError, match="give it with --image"):
        install.load_image(None)
    (tmp_path / "release.zip").write_bytes(IMAGE)
    assert install.load_image(None) == IMAGE
    (tmp_path / "release.zip").unlink()
    assert install.load_image(None) == IMAGE


@pytest.mark.parametrize(
    ("fault", "message"), [("speaker", "speaker was not heard"), ("button", "D0"), ("camera", "gave no picture")]
)
def test_the_self_test_names_the_broken_part(board, monkeypatch, fault, message):
    monkeypatch.setattr(selftest, "PRESS_S", 4)
    board.order(camera="mute")

    def tell(text):
        if fault != "button" and ("button now" in text or text in selftest.POSES):
            threading.Thread(target=board.press).start()

    with console.connect(board.port) as usb, pytest.raises(FirstsightError, match=message):
        tester = selftest.SelfTest(usb, lambda text: heard.voice(text, 50), tell)
        tester.camera(detect=None) if fault == "camera" else tester.speaker_and_button()


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("rotation_deg", orientation.ROTATIONS)
def test_every_mounting_is_recognised(rotation_deg, mirrored):
    def detect(frame):
        left, top, right, bottom = frame.image.convert("L").point(lambda level: 255 * (level > 128)).getbbox()
        cup = Thing.detected("cup", Box(left, top, right - left, bottom - top), 0.9)
        return Scene(frame.width, frame.height, (cup,))

    places = []
    for x, y in PLACES:
        view, jpeg = Image.new("RGB", (320, 240)), io.BytesIO()
        view.paste("white", (int(x * 320) - 20, int(y * 240) - 20, int(x * 320) + 20, int(y * 240) + 20))
        as_mounted(view, rotation_deg, mirrored).save(jpeg, "JPEG")
        places.append(orientation.locate_cup(jpeg.getvalue(), detect))
    assert orientation.solve(*places) == (rotation_deg, mirrored)


@given(st.tuples(st.floats(0, 1), st.floats(0, 1)), st.tuples(st.floats(0, 1), st.floats(0, 1)))
def test_a_cup_that_did_not_move_settles_nothing(still, other):
    for places in ((still, still, other), (still, other, still), (other, still, still)):
        assert orientation.solve(*places) is None


def test_a_wifi_key_may_be_64_hex_digits():
    assert provision.check_password("aF" * 32) == "aF" * 32
    with pytest.raises(FirstsightError):
        provision.check_password("z" * 64)
