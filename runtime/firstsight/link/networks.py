"""This computer's IPv4 addresses, by how likely it is that a phone or a board can reach them."""

import ipaddress
import socket
from enum import IntEnum
from typing import NamedTuple

import psutil

# Of containers, virtual machines, VPNs and Jetson's USB port.
_INNER_NAMES = (
    *("docker", "br-", "virbr", "veth", "lxc", "lxd", "podman", "l4tbr", "tun", "utun", "wg", "tailscale", "zt"),
    *("vboxnet", "vmnet", "vmenet", "bridge10"),
    *("vEthernet (WSL", "vEthernet (Default Switch", "VirtualBox", "VMware", "Tailscale", "ZeroTier"),
)
# Windows may call any adapter "Ethernet 2", so its maker's prefix tells more: Hyper-V and WSL, VirtualBox, VMware,
# Parallels and OpenVPN. A virtual machine's own card has one too, and may be bridged to a real network.
_VIRTUAL_MAKERS = ("00:15:5d", "0a:00:27", "08:00:27", "00:50:56", "00:1c:42", "00:ff")
_WIRELESS_NAMES = ("wl", "wi-fi", "wifi")


class Reach(IntEnum):
    LIKELY = 0
    DOUBTFUL = 1  # a virtual card, a tunnel, or a card that no router has given an address
    INNER = 2


class Network(NamedTuple):
    reach: Reach
    wired: bool
    address: str


def networks() -> list[Network]:
    """The likeliest first, without loopback."""
    found, states = [], psutil.net_if_stats()
    for name, held in psutil.net_if_addrs().items():
        card = next((each.address for each in held if each.family == psutil.AF_LINK), "").lower().replace("-", ":")
        for address in (ipaddress.ip_address(each.address) for each in held if each.family == socket.AF_INET):
            if name in states and states[name].isup and not address.is_loopback:
                doubtful = address.is_link_local or not card.strip("0:") or card.startswith(_VIRTUAL_MAKERS)
                reach = Reach.INNER if name.startswith(_INNER_NAMES) else Reach.DOUBTFUL if doubtful else Reach.LIKELY
                found.append(Network(reach, not name.lower().startswith(_WIRELESS_NAMES), str(address)))
    return sorted(found)
