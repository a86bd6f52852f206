"""Writes MicroPython with esptool, and copies the firmware with mpremote. Both run as programs: esptool is GPL."""

import hashlib
import importlib.util
import io
import json
import subprocess
import sys
import tempfile
import urllib.request
import wave
import zipfile
from collections.abc import Callable
from pathlib import Path

import firstsight_firmware
from firstsight import languages
from firstsight.config import Settings, cache
from firstsight.deploy.kit import IMAGE_IN_VENV
from firstsight.errors import FirstsightError
from firstsight.meaning.events import Audio, Sentence
from firstsight.meaning.messages import Say
from firstsight.system.files import write_atomically
from firstsight.system.processes import module_command
from firstsight_firmware import sounds
from firstsight_firmware.settings import DIGEST_PATH

# Later releases fail on the OV3660 sensor of newer boards.
RELEASE = "https://github.com/cnadler86/micropython-camera-API/releases"
IMAGE_URL = f"{RELEASE}/download/v0.6.0/mpy_cam-v1.27.0-XIAO_ESP32S3.zip"
FLASH_BYTES = 8 * 2**20
SOURCES = sorted(Path(firstsight_firmware.__file__).parent.glob("*.py"))

_ERROR_LINES = 10  # holds any of their own messages whole, and only the end of a traceback
_MAGIC = b"\xe9"
_ESP32_S3 = b"\x09\x00"  # the chip's id, at offset 12 of an image
_PARTITIONS = b"\xaa\x50"  # at 0x8000, in an image that starts with the bootloader


def require_tools() -> None:
    for name in ("esptool", "mpremote"):
        if not importlib.util.find_spec(name):
            raise ModuleNotFoundError(name=name)


def load_image(path: Path | None) -> bytes:
    """The image in a .bin or a release's .zip. With no path, the kit's, or else the known release, fetched once."""
    if path:
        with path.open("rb") as file:
            return _unpack(file.read(FLASH_BYTES + 1), str(path))
    kept = cache() / "firmware" / IMAGE_URL.rpartition("/")[2]
    for known in (Path(sys.prefix, IMAGE_IN_VENV), kept):
        if known.exists():
            return load_image(known)
    try:
        with urllib.request.urlopen(IMAGE_URL, timeout=60) as response:
            data = response.read(FLASH_BYTES + 1)
    except OSError as error:
        raise FirstsightError(
            f"Could not download {IMAGE_URL} ({error}). "
            f"Get the XIAO_ESP32S3 file of v0.6.0 from {RELEASE}, and give it with --image."
        ) from error
    image = _unpack(data, IMAGE_URL)
    write_atomically(kept, data)
    return image


def _unpack(data: bytes, source: str) -> bytes:
    if data.startswith(b"PK"):
        try:
            archive = zipfile.ZipFile(io.BytesIO(data))
            (member,) = [name for name in archive.namelist() if name.rpartition("/")[2] == "firmware.bin"]
            data = archive.open(member).read(FLASH_BYTES + 1)
        except (zipfile.BadZipFile, ValueError) as error:
            raise FirstsightError(f"{source} is not a whole zip file with one firmware.bin in it.") from error
    if len(data) > FLASH_BYTES:
        raise FirstsightError(f"{source} is larger than the board's 8 MB of flash.")
    if (data[:1], data[12:14], data[0x8000:0x8002]) != (_MAGIC, _ESP32_S3, _PARTITIONS):
        raise FirstsightError(f"{source} is not a complete ESP32-S3 image. Use the release's firmware.bin.")
    return data


def write_image(port: str, image: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "firmware.bin").write_bytes(image)
        # A board that was started with BOOT held stays in its bootloader after esptool's usual reset.
        arguments = ["--chip", "esp32s3", "--port", port, "--after", "watchdog-reset"]
        arguments += ["write-flash", "--erase-all", "--no-progress", "0x0", "firmware.bin"]
        _run(
            "esptool", arguments, folder, "Unplug the board, hold its BOOT button while plugging it in, and try again."
        )


def clips(settings: Settings) -> dict[str, Sentence]:
    """What a board says with no companion, in its wearer's language."""
    language = languages.chosen(settings.language)
    return {name: languages.notice(language, Say.CLIP(name=name, words=words)) for name, words in sounds.CLIPS.items()}


def digest(settings: Settings) -> str:
    """Changes whenever the files on a board would."""
    texts = {name: sentence.text for name, sentence in clips(settings).items()}
    voiced = json.dumps([texts, settings.voice, settings.volume, settings.rate_wpm]).encode()
    return hashlib.sha256(b"".join([voiced, *(path.read_bytes() for path in SOURCES)])).hexdigest()[:16]


def stage(folder: Path, speak: Callable[[Sentence], Audio], settings: Settings) -> None:
    """Lay out the board's files in `folder`."""
    for name in (firstsight_firmware.__name__, sounds.CLIPS_FOLDER):
        (folder / name).mkdir()
    for source in SOURCES:
        place = folder if source.name == "main.py" else folder / firstsight_firmware.__name__
        (place / source.name).write_bytes(source.read_bytes())
    for name, sentence in clips(settings).items():
        audio = speak(sentence)
        with wave.open(str(folder / sounds.CLIPS_FOLDER / f"{name}.wav"), "wb") as file:
            file.setparams((1, 2, audio.rate_hz, 0, "NONE", ""))
            file.writeframes(audio.pcm)
    (folder / DIGEST_PATH).write_text(digest(settings))


def copy(port: str, folder: Path) -> None:
    """Copy staged files and restart the board. The digest goes last, so an interrupted copy is made again."""
    files = [sounds.CLIPS_FOLDER, firstsight_firmware.__name__, "main.py", DIGEST_PATH]
    arguments = ["connect", f"port:{port}", "cp", "-r", *files, ":", "+", "reset"]
    _run("mpremote", arguments, folder, "Unplug the board, plug it in again, and try again.")


def _run(program: str, arguments: list[str], folder: str | Path, remedy: str) -> None:
    # Their progress bars and colours would be noise in a screen reader, so they are heard only when they fail.
    result = subprocess.run(module_command(program, *arguments), cwd=folder, capture_output=True, text=True)
    if result.returncode:
        said = [line for line in (result.stderr or result.stdout).splitlines() if line.strip()][-_ERROR_LINES:]
        raise FirstsightError("\n".join([f"{program} failed:", *said, remedy]))
