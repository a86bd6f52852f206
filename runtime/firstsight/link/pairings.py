"""The wearables that this companion serves, and the researchers' phones that may open its trials."""

import base64
import hashlib
import hmac
import json
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from firstsight.config import Camera, Settings, explain, home
from firstsight.errors import FirstsightError
from firstsight.link import certificate
from firstsight.link.certificate import companion_name as companion_name
from firstsight.system.files import locked, write_atomically
from firstsight.wearer import Offsets, Owner, Wearer

VERSION = 2
VERSION_WITHOUT_PHONES = 1  # written whenever it will do, so that release 0.1.0 can share the file
LINK_VALID_S = 600
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,31}")
# Release 0.1.0 refuses a field of a device that it does not know, and passes over a table beside the devices.
_BESIDE = {"rate_offsets_wpm": "rate_offset_wpm", "languages": "language"}

Book = Literal["pairings", "researchers"]  # two files of one format, so that neither's credential opens the other


class Phone(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    invited_s: float | None = None  # Unix time. Until its link is used, the password is the link's secret
    screen_reader: bool = False  # that speaks, in place of Piper


class Pairing(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    password_sha256: str  # the password is 128 random bits, so a slow hash would add only delay
    mosquitto_hash: str = ""  # the same password, as Mosquitto's password file wants it
    camera: Camera = Camera()
    volume_offset: int = 0  # from the button's menu; added to the volume in the settings
    rate_offset_wpm: int = 0  # likewise, to the rate
    pinned: str | None = None  # an external broker's certificate, relative to the home folder
    phone: Phone | None = None
    language: str | None = None  # in place of that in the settings

    def applied_to(self, settings: Settings) -> Settings:
        return settings.model_copy(update={"language": self.language}) if self.language else settings

    def accepts(self, password: str) -> bool:
        """At the broker."""
        return self.phone is None and self._is(password)

    def accepts_phone(self, credential: str) -> bool:
        return self.phone is not None and self.phone.invited_s is None and self._is(credential)

    def accepts_link(self, secret: str) -> bool:
        invited_s = self.phone.invited_s if self.phone else None
        return invited_s is not None and abs(time.time() - invited_s) < LINK_VALID_S and self._is(secret)

    def _is(self, secret: str) -> bool:
        return hmac.compare_digest(_digest(secret), self.password_sha256)

    @property
    def ca_file(self) -> Path:
        return home().absolute() / self.pinned if self.pinned else certificate.certificate_file()


@dataclass(frozen=True)
class Credentials:
    username: str
    password: str = field(repr=False)
    ca_file: Path | None  # None: no TLS
    server_name: str | None = None  # the name to check in the certificate; None for the broker's host name


_DEVICES = TypeAdapter(dict[str, Pairing])


def pairings_path(book: Book = "pairings") -> Path:
    return home() / f"{book}.json"


def load(book: Book = "pairings") -> dict[str, Pairing]:
    path = pairings_path(book)
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] not in (VERSION_WITHOUT_PHONES, VERSION):
            raise FirstsightError(
                f"{path} is not version {VERSION_WITHOUT_PHONES} or {VERSION}. Upgrade Firstsight to open it."
            )
        for table, own in _BESIDE.items():
            for name, value in dict(stored.get(table, {})).items():
                if name in stored["devices"]:
                    stored["devices"][name][own] = value
        return _DEVICES.validate_python(stored["devices"])
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError) as error:
        cause = explain(error) if isinstance(error, ValidationError) else repr(error)
        raise FirstsightError(f"{path} is damaged ({cause}). Mend it, or delete it and pair again.") from error


def pair(name: str, camera: Camera | None = None, ca_file: Path | None = None) -> Credentials:
    """Issue a password. Pairing a name again revokes its old one, and keeps whatever is not given anew."""
    _check_name(name)
    password = secrets.token_hex(16)
    changes: dict[str, object] = {"password_sha256": _digest(password), "mosquitto_hash": mosquitto_hash(password)}
    changes["phone"] = None
    if camera:
        changes["camera"] = camera
    if ca_file:
        changes["pinned"] = certificate.pin(ca_file).relative_to(home().absolute()).as_posix()
    with _editing() as devices:
        pairing = devices[name] = devices.get(name, Pairing(password_sha256="")).model_copy(update=changes)
        return Credentials(name, password, pairing.ca_file, certificate.server_name(pairing.ca_file))


def invite(name: str, field_of_view_deg: float | None = None, book: Book = "pairings") -> str:
    """Make `name` a phone, revoking whatever had the name, and return the secret of its link."""
    _check_name(name)
    secret = secrets.token_hex(16)
    with _editing(book=book) as devices:
        old = devices.get(name)
        kept = old if old and old.phone else Pairing(password_sha256="")
        phone = (kept.phone or Phone()).model_copy(update={"invited_s": time.time()})
        camera = Camera(field_of_view_deg=field_of_view_deg or kept.camera.field_of_view_deg)
        devices[name] = kept.model_copy(update={"password_sha256": _digest(secret), "phone": phone, "camera": camera})
    return secret


def redeem(name: str, secret: str, book: Book = "pairings") -> str | None:
    """Exchange a link's secret for the phone's credential. None if it is wrong, used or too old."""
    with _editing(book=book) as devices:
        pairing = devices.get(name)
        if not (pairing and pairing.phone and pairing.accepts_link(secret)):
            return None
        credential, phone = secrets.token_hex(16), pairing.phone.model_copy(update={"invited_s": None})
        devices[name] = pairing.model_copy(update={"password_sha256": _digest(credential), "phone": phone})
        return credential


def set_screen_reader(name: str, wanted: bool) -> None:
    with _editing() as devices:
        if (pairing := devices.get(name)) and pairing.phone:
            phone = pairing.phone.model_copy(update={"screen_reader": wanted})
            devices[name] = pairing.model_copy(update={"phone": phone})


def wearer_of(name: str, pairing: Pairing) -> Wearer:
    offsets = Offsets(pairing.volume_offset, pairing.rate_offset_wpm)
    return Wearer(Owner("pairing", name), offsets, exists=lambda: name in load())


def unpair(name: str) -> None:
    """It erases what its wearer taught. If that is interrupted, running it again finishes the job."""
    if name in load("researchers"):
        with _editing(name, "researchers") as researchers:
            del researchers[name]
        if name not in load():
            return
    try:
        with _editing(name) as devices:
            del devices[name]
    finally:
        if name not in load():
            Owner("pairing", name).erase()


def set_camera(name: str, camera: Camera) -> None:
    with _editing(name) as devices:
        devices[name] = devices[name].model_copy(update={"camera": camera})


def set_language(name: str, language: str | None) -> None:
    with _editing(name) as devices:
        devices[name] = devices[name].model_copy(update={"language": language})


def set_offsets(name: str, volume_offset: int, rate_offset_wpm: int) -> None:
    changes = {"volume_offset": volume_offset, "rate_offset_wpm": rate_offset_wpm}
    with _editing(name) as devices:
        devices[name] = devices[name].model_copy(update=changes)


def mosquitto_hash(password: str) -> str:
    salt, rounds = secrets.token_bytes(12), 101
    key = hashlib.pbkdf2_hmac("sha512", password.encode(), salt, rounds)
    return f"$7${rounds}${base64.b64encode(salt).decode()}${base64.b64encode(key).decode()}"


@contextmanager
def _editing(paired: str | None = None, book: Book = "pairings") -> Iterator[dict[str, Pairing]]:
    with locked(pairings_path(book)):
        devices = load(book)
        if paired is not None and paired not in devices:
            raise FirstsightError(f"No wearable is paired as {paired!r}. Paired: {', '.join(devices) or 'none'}.")
        yield devices
        write_atomically(pairings_path(book), json.dumps(_stored(devices), indent=2).encode())


def _stored(devices: dict[str, Pairing]) -> dict[str, object]:
    newer = {name: {*_BESIDE.values(), *([] if each.phone else ["phone"])} for name, each in devices.items()}
    return {
        "version": VERSION if any(each.phone for each in devices.values()) else VERSION_WITHOUT_PHONES,
        "devices": _DEVICES.dump_python(devices, exclude=newer),
        **{
            table: {name: value for name, each in devices.items() if (value := getattr(each, own))}
            for table, own in _BESIDE.items()
        },
    }


def _check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise FirstsightError(
            f"{name!r} cannot name a wearable. Use up to 32 letters from A to Z, digits, hyphens and underscores, "
            "starting with a letter or digit."
        )


def _digest(password: str) -> str:
    return hashlib.sha256(password.encode(errors="replace")).hexdigest()
