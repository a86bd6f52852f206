"""Putting the service's files in place. Only copying them and telling systemd is done as root."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from firstsight import config
from firstsight.deploy import hotspot, mosquitto, units
from firstsight.errors import FirstsightError
from firstsight.link import certificate
from firstsight.system.files import write_atomically


def stage(wishes: units.Wishes, spot: hotspot.Hotspot | None, root: Path) -> list[Path]:
    """Write the user's own files, and the system's under `root`. Returns where the latter belong."""
    files = units.render(wishes, spot)
    certificate.certificate_file()  # it also makes the home folder, without which the sandbox cannot start
    if spot:
        hotspot.save(spot)
    if wishes.mosquitto:
        mosquitto.write_logins()
    for path, text in files.items():
        write_atomically(_under(root, path) if path in units.SYSTEM_FILES else path, text.encode())
    return [path for path in files if path in units.SYSTEM_FILES]


def install(wishes: units.Wishes, spot: hotspot.Hotspot | None) -> None:
    _require("systemctl", "This machine does not use systemd. Start firstsight serve in its own way.")
    if spot:
        _require("nmcli", "The hotspot needs NetworkManager. Install it, or add --no-hotspot.")
    if wishes.mosquitto and not units.find_mosquitto():
        raise FirstsightError("Mosquitto is missing. To install it, run: sudo apt install mosquitto")
    config.load_settings()  # a fault in them would only show as a service that keeps restarting
    _as_root("true")
    with tempfile.TemporaryDirectory() as root:
        paths = stage(wishes, spot, Path(root))
        for path in paths:
            draft = path.with_name(f".{path.name}.new")
            _as_root("install", "-D", "-m", "600" if path == units.HOTSPOT else "644", _under(Path(root), path), draft)
            _as_root("sync", draft)
            _as_root("mv", draft, path)
    _remove([path for path in units.SYSTEM_FILES if path not in paths])
    _as_root("systemctl", "enable", units.SERVICE)
    _as_root("systemctl", "restart", units.SERVICE, otherwise="For the cause, run: journalctl -u firstsight")


def uninstall() -> bool:
    """Whether there was anything to remove. Pairings, settings and bundles stay."""
    if not (units.UNITS / units.SERVICE).exists():
        return False
    _as_root("systemctl", "disable", "--now", units.SERVICE)
    _remove(list(units.SYSTEM_FILES))
    return True


def _remove(paths: list[Path]) -> None:
    """And have the system read what is left."""
    if running := [path.name for path in paths if path.parent == units.UNITS and path.exists()]:
        _as_root("systemctl", "stop", *running)
    _as_root("rm", "-f", *paths)
    _as_root("systemctl", "daemon-reload")
    if shutil.which("nmcli") and hotspot.path().exists():
        _as_root("nmcli", "connection", "reload", otherwise="Start NetworkManager, or add --no-hotspot.")


def _under(root: Path, path: Path) -> Path:
    return root / path.relative_to("/")


def _require(program: str, otherwise: str) -> None:
    if not shutil.which(program):
        raise FirstsightError(otherwise)


def _as_root(*command: str | Path, otherwise: str = "") -> None:
    if subprocess.run(["sudo", *command], stdout=2, check=False).returncode:
        raise FirstsightError(f"This failed: sudo {' '.join(map(str, command))}. {otherwise}".strip())
