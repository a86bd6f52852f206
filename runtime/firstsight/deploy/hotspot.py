"""The companion's own Wi-Fi network, which lets the pair work away from home."""

import secrets
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from firstsight.config import explain, home
from firstsight.errors import FirstsightError
from firstsight.system.files import write_atomically


class Hotspot(BaseModel):
    version: Literal[1] = 1
    ssid: str = Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,31}$")
    password: str = Field(pattern=r"^[A-Za-z0-9_-]{8,63}$", repr=False)


def path() -> Path:
    return home() / "hotspot.json"


def load() -> Hotspot | None:
    try:
        return Hotspot.model_validate_json(path().read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError as error:
        raise FirstsightError(
            f"{path()} is damaged ({explain(error)}). Delete it, then run firstsight service install and flash again."
        ) from None


def invent() -> Hotspot:
    """The name is as new as the password, so a wearable that knows the one knows the other."""
    return Hotspot(ssid=f"firstsight-{secrets.token_hex(3)}", password=secrets.token_hex(12))


def save(hotspot: Hotspot) -> None:
    write_atomically(path(), hotspot.model_dump_json(indent=1).encode())
