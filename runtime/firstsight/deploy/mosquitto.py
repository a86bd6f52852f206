"""The logins of the Mosquitto that `service install --mosquitto` sets up. It runs as the user, from their folder."""

import secrets
from pathlib import Path

from firstsight.config import home
from firstsight.errors import FirstsightError
from firstsight.link import pairings
from firstsight.link.external import PASSWORD_VARIABLE
from firstsight.system.files import locked, write_atomically

COMPANION = "firstsight.companion"  # no wearable's name has a dot


def folder() -> Path:
    return home().absolute() / "mosquitto"


def companion_password() -> str:
    """Made on first use, in the form of a unit's EnvironmentFile."""
    path, start = folder() / "companion.env", f"{PASSWORD_VARIABLE}="
    with locked(folder()):
        if not path.exists():
            write_atomically(path, f"{start}{secrets.token_hex(16)}\n".encode())
    line = path.read_text(errors="replace").strip()
    if not (line.startswith(start) and line.removeprefix(start).isalnum()):
        raise FirstsightError(f"{path} is damaged. Delete it, and run firstsight service install --mosquitto again.")
    return line.removeprefix(start)


def write_logins() -> list[str]:
    """Returns the wearables that Mosquitto now lets in."""
    hashes = {name: pairing.mosquitto_hash for name, pairing in pairings.load().items() if pairing.mosquitto_hash}
    logins = hashes | {COMPANION: pairings.mosquitto_hash(companion_password())}
    write_atomically(folder() / "passwords", "".join(f"{name}:{each}\n" for name, each in logins.items()).encode())
    return list(hashes)
