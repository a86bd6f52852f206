"""Lets wearables find the companion after its address changes."""

import ipaddress
import logging
import socket
import threading
from contextlib import ExitStack, closing, suppress

import psutil

from firstsight.link.certificate import companion_name
from firstsight.link.networks import Reach, networks

log = logging.getLogger(__name__)

SERVICE = "_firstsight._tcp.local."
RECHECK_S = 5.0


def is_loopback(address: str) -> bool:
    return ipaddress.ip_address(address).is_loopback


def addresses(bound: str) -> list[str]:
    """Where a wearable could reach a broker that is bound to this address.

    The board has IPv4 only, and tries only the first address that it is given. So these are the likeliest alone.
    """
    if bound != "0.0.0.0":
        return [] if ":" in bound or is_loopback(bound) else [bound]
    found = networks()
    return [each.address for each in found if each.reach == found[0].reach != Reach.INNER]


def shared_address(host: str, port: int) -> str | None:
    """The address that an external broker is bound to, if it runs on this machine and is open to a network."""
    if host.partition(".")[0] in ("localhost", "127", "::1", socket.gethostname()) or host in addresses("0.0.0.0"):
        with suppress(psutil.AccessDenied):
            for each in psutil.net_connections("tcp4"):
                if each.status == psutil.CONN_LISTEN and each.laddr.port == port and not is_loopback(each.laddr.ip):
                    return each.laddr.ip
    return None


class Announcer:
    """Answers for `<companion name>.local`, and follows the machine from one network to the next."""

    def __init__(self, bound: str, port: int) -> None:
        self._bound, self._port, self._name = bound, port, companion_name()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="mdns", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(timeout=3)

    def _run(self) -> None:
        import zeroconf

        name = self._name
        while not self._closing.is_set():
            with ExitStack() as stack:
                if current := addresses(self._bound):
                    info = zeroconf.ServiceInfo(
                        SERVICE, f"{name}.{SERVICE}", self._port, server=f"{name}.local.", parsed_addresses=current
                    )
                    try:
                        responder = stack.enter_context(closing(zeroconf.Zeroconf(interfaces=current)))
                        responder.register_service(info, cooperating_responders=True)  # the name is unique: no probing
                    except (OSError, zeroconf.Error) as error:
                        log.warning("Cannot announce the companion by mDNS: %r", error)
                while not self._closing.wait(RECHECK_S) and addresses(self._bound) == current:
                    pass
