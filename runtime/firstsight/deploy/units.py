"""The files that make the companion a system service."""

import os
import re
import shutil
import sys
import sysconfig
import uuid
from dataclasses import dataclass
from pathlib import Path

import jinja2

from firstsight import config
from firstsight.deploy import mosquitto
from firstsight.deploy.hotspot import Hotspot
from firstsight.engines.graph import NEVER_BUILD_VARIABLE
from firstsight.errors import FirstsightError
from firstsight.system import computer

UNITS = Path("/etc/systemd/system")
SERVICE = "firstsight.service"
HOTSPOT = Path("/etc/NetworkManager/system-connections/firstsight.nmconnection")
_ALWAYS = (SERVICE, "firstsight-awake.service")
_WITH_MOSQUITTO = ("firstsight-broker.service", "firstsight-logins.path", "firstsight-logins.service")
SYSTEM_FILES = (*(UNITS / name for name in _ALWAYS + _WITH_MOSQUITTO), HOTSPOT)

_GROUPS = ("video", "render", "audio")  # a Jetson's GPU needs the first two


@dataclass(frozen=True)
class Wishes:
    bundle: Path
    backend: str
    host: str
    port: int
    mosquitto: bool
    phone_port: int | None = None


def find_mosquitto() -> str | None:
    return shutil.which("mosquitto") or shutil.which("mosquitto", path="/usr/sbin")


def render(wishes: Wishes, hotspot: Hotspot | None) -> dict[Path, str]:
    """By where each belongs. This touches nothing."""
    if sys.platform != "linux":
        raise FirstsightError("The service needs Linux, with systemd. Here, start firstsight serve yourself.")
    import grp
    import pwd

    arguments = ["--bundle", str(wishes.bundle.resolve()), "--backend", wishes.backend]
    if wishes.mosquitto:
        host = "127.0.0.1" if wishes.host == "0.0.0.0" else wishes.host
        arguments += ["--broker", f"mqtts://{mosquitto.COMPANION}@{host}:{wishes.port}"]
    else:
        arguments += ["--host", wishes.host, "--port", str(wishes.port)]
    if wishes.phone_port:
        arguments += [*(["--host", wishes.host] if wishes.mosquitto else []), "--phone", str(wishes.phone_port)]
    existing = {group.gr_name for group in grp.getgrall()}
    values = {
        "program": Path(sysconfig.get_path("scripts")) / "firstsight",
        "arguments": arguments,
        "user": pwd.getpwuid(os.getuid()).pw_name,
        "uid": os.getuid(),
        "groups": [group for group in _GROUPS if group in existing],
        "home": config.home().absolute(),
        "caches": config.cache().absolute().parent,
        "never_build": NEVER_BUILD_VARIABLE,
        "modprobe": shutil.which("nvidia-modprobe"),
        "mosquitto": wishes.mosquitto and (find_mosquitto() or "/usr/sbin/mosquitto"),
        "companion": mosquitto.COMPANION,
        "host": wishes.host,
        "port": wishes.port,
    }
    paths = [UNITS / name for name in _ALWAYS]
    if wishes.mosquitto:
        paths += [
            *(UNITS / name for name in _WITH_MOSQUITTO),
            *(mosquitto.folder() / name for name in ("mosquitto.conf", "acl")),
        ]
    if hotspot:
        paths.append(HOTSPOT)
        values |= hotspot.model_dump()
        values["uuid"] = uuid.uuid5(uuid.NAMESPACE_DNS, hotspot.ssid)
        # A Jetson has no other use for its radio. A laptop's owner does, so there it is the last resort.
        values["priority"] = 999 if computer.is_jetson() else -999
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {"word": _word, "literal": _literal}
    return {path: templates.get_template(path.name).render(values) for path in paths}


def _literal(value: object) -> str:
    """Text that systemd takes as it is. Its settings unescape in different ways, so what needs that is refused."""
    if awkward := re.search(r"""[\x00-\x1f\x7f"'\\$]""", str(value)):
        raise FirstsightError(f"A service cannot use {str(value)!r}, which has {awkward[0]!r} in it. Rename it.")
    return str(value).replace("%", "%%")


def _word(value: object) -> str:
    text = _literal(value)
    return text if re.fullmatch(r"[\w./:=@-]+", text) else f'"{text}"'
