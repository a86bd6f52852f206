"""The user's settings, and the folders that things are kept in."""

import logging
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

import platformdirs
import tomlkit
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from tomlkit.exceptions import TOMLKitError

from firstsight.errors import FirstsightError
from firstsight.system.files import locked, write_atomically

Directions = Literal["sides", "clock", "picture"]  # the last is for a camera that does not look where the listener does

SETTINGS_VERSION = 1
MIN_VOLUME, MAX_VOLUME = 10, 100
MIN_RATE_WPM, MAX_RATE_WPM = 80, 400
_WHERE_SPEECH_GOES = ("output", "output_device")

log = logging.getLogger(__name__)


def home() -> Path:
    """Where settings, pairings and trials live."""
    return Path(os.environ.get("FIRSTSIGHT_HOME") or platformdirs.user_data_path("firstsight")).expanduser()


def cache() -> Path:
    """Where bundles and other things that can be built again live."""
    return platformdirs.user_cache_path("firstsight")


class Camera(BaseModel):
    """How to make a wearable's frame upright: turn it clockwise, then undo any mirroring."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    rotation_deg: Literal[0, 90, 180, 270] = 0
    mirrored: bool = False
    field_of_view_deg: float | None = Field(default=None, ge=20, le=170)  # None: as in the settings


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    language: str = Field(default="en", pattern="^[a-z]{2,3}$")
    voice: str = ""  # a Piper .onnx file; empty for the bundle's voice
    volume: int = Field(default=80, ge=MIN_VOLUME, le=MAX_VOLUME)
    rate_wpm: int = Field(default=180, ge=MIN_RATE_WPM, le=MAX_RATE_WPM)
    directions: Directions = "sides"
    detail: bool = True
    field_of_view_deg: float = Field(default=60, ge=20, le=170)  # along the frame's long side
    output: Literal["wearable", "companion"] = "wearable"
    output_device: str = ""  # part of a sound device's name
    microphone: Literal["wearable", "companion"] = "wearable"
    microphone_device: str = ""

    @field_validator("language", mode="before")
    @classmethod
    def _code_alone(cls, value: object) -> object:
        """Of "es-MX" or "es_ES.UTF-8"."""
        return value.strip().lower().replace("_", "-").partition("-")[0] if isinstance(value, str) else value

    @field_validator("directions", "output", "microphone", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value


def explain(error: ValidationError) -> str:
    """Pydantic's complaints on one line, without the values, which may be secret."""
    return "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}".lstrip(": ") for fault in error.errors())


def settings_path() -> Path:
    return home() / "settings.toml"


def load_settings() -> Settings:
    return _validate(_with_private_speech(_read()).unwrap())


def change_setting(name: str, value: object) -> None:
    """Store one setting, keeping the file's other lines and comments. Those may be bad, so that each can be mended."""
    name = _plain(name)
    if name == "version":
        raise FirstsightError("The version is not a setting.")
    checked = _validate({name: value})
    with locked(settings_path()):
        document = _with_private_speech(_read())
        versions = {key: stored for key, stored in document.unwrap().items() if _plain(key) == "version"}
        _validate(versions)
        for key in [key for key in document if _plain(key) == name]:
            del document[key]
        if not versions:
            document["version"] = SETTINGS_VERSION
        document[name] = checked.model_dump()[name]
        write_atomically(settings_path(), tomlkit.dumps(document).encode())
        if name in _WHERE_SPEECH_GOES or _last_good_path().exists():
            keep_as_last_good()


def settings_are_blank() -> bool:
    """Whether the file is missing, or as a failed save leaves it: empty, or filled with zeros."""
    return not _text_of(settings_path())


def keep_as_last_good(served: Settings | None = None) -> None:
    """The copy stands in for a file that is found emptied. `served` is what the file held when it was last whole."""
    with locked(settings_path()):
        settings = served
        with suppress(FirstsightError):
            if not settings_are_blank():  # a command may have changed it since
                now = load_settings()
                settings = now.model_copy(update=private_lines(served, now.model_fields_set))
        if settings is None:
            return
        stored = {"version": SETTINGS_VERSION, **settings.model_dump(exclude_defaults=True)}
        if settings != (_last_good() or Settings()):
            write_atomically(_last_good_path(), tomlkit.dumps(stored).encode())


def private_lines(before: Settings | None, named: Iterable[str]) -> dict[str, str]:
    """Speech leaves the earphones only when the file says so, and never because it has lost a line."""
    if before is None or before.output != "companion":
        return {}
    lost = set(_WHERE_SPEECH_GOES) - set(map(_plain, named))
    return before.model_dump(include=lost, exclude_defaults=True)


def _with_private_speech(document: tomlkit.TOMLDocument) -> tomlkit.TOMLDocument:
    for name, value in private_lines(_last_good() if settings_path().exists() else None, document).items():
        log.warning("%s no longer sets %s, which stays %r until it does.", settings_path(), name, value)
        document[name] = value
    return document


def _last_good() -> Settings | None:
    with suppress(FirstsightError):
        if text := _text_of(_last_good_path()):
            return _validate(_parse(text).unwrap())
    return None


def _last_good_path() -> Path:
    return home() / "settings.last-good.toml"


def _plain(name: str) -> str:
    return name.lower().replace("-", "_")


def _read() -> tomlkit.TOMLDocument:
    text = _text_of(settings_path())
    if not text and settings_path().exists():
        text = _text_of(_last_good_path())
    return _parse(text)


def _text_of(path: Path) -> str:
    """Empty if there is nothing in it."""
    try:
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeError as error:
        raise FirstsightError(f"{path} is not TOML in UTF-8: {error}") from error
    return text if text.replace("\0", "").strip() else ""


def _parse(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        raise FirstsightError(f"{settings_path()} is not TOML in UTF-8: {error}") from error


def _validate(stored: Mapping[str, object]) -> Settings:
    values = {_plain(name): value for name, value in stored.items()}
    if values.pop("version", SETTINGS_VERSION) != SETTINGS_VERSION:
        raise FirstsightError(f"{settings_path()} is not version {SETTINGS_VERSION}. Upgrade Firstsight to open it.")
    if unknown := [name for name in values if name not in Settings.model_fields]:
        raise FirstsightError(
            f"There is no setting called {unknown[0]}, so {settings_path()} must have no line for it. "
            f"The settings are: {', '.join(Settings.model_fields)}."
        )
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise FirstsightError(f"Bad setting for {settings_path()}: {explain(error)}") from error
