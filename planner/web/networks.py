"""This machine's addresses on its networks, as the system knows them. Nothing is sent."""

from __future__ import annotations

import socket
from ipaddress import IPv4Address, IPv4Interface
from pathlib import Path
from typing import NamedTuple

import psutil

_LINUX_INTERFACES = Path("/sys/class/net")
_BEYOND_THE_GATEWAY = ("203.0.113.1", 9)  # reserved for examples, so no network of ours has it


class _Interface(NamedTuple):
    name: str
    address: IPv4Interface
    has_one_peer: bool

    @property
    def is_tunnel(self) -> bool:
        """Whether it is a tunnel. A VPN may have the gateway, but no phone is on it."""
        return self.has_one_peer or self.address.network.num_addresses == 1

    @property
    def is_wireless(self) -> bool:
        return (_LINUX_INTERFACES / self.name / "wireless").exists()

    @property
    def is_own_router(self) -> bool:
        """Whether this machine is the router of its network.

        A host takes the first address of a network that it makes for its virtual machines.
        """
        return int(self.address.ip) == int(self.address.network.network_address) + 1


def own_addresses() -> list[str]:
    """The IPv4 addresses of this machine, with the likeliest for a phone to reach first."""
    outgoing = _outgoing_address()

    def likelihood(interface: _Interface) -> tuple[bool, ...]:
        has_gateway = interface.address.ip == outgoing
        return (
            not interface.is_tunnel,
            interface.is_wireless,
            has_gateway,
            not interface.is_own_router,
        )

    ranked = sorted(_interfaces(), key=likelihood, reverse=True)
    return [str(interface.address.ip) for interface in ranked]


def _interfaces() -> list[_Interface]:
    """The interfaces that are up, once for each address that another machine could use."""
    down = _names_of_those_down()
    found = []
    for label, entries in psutil.net_if_addrs().items():
        name = label.partition(":")[0]  # eth0:1 is a second address of eth0
        for entry in entries:
            if entry.family != socket.AF_INET or name in down:
                continue
            address = IPv4Interface(f"{entry.address}/{entry.netmask or 32}")
            if not address.ip.is_loopback and not address.ip.is_link_local:
                found.append(_Interface(name, address, has_one_peer=bool(entry.ptp)))
    return found


def _names_of_those_down() -> set[str]:
    try:
        return {name for name, stats in psutil.net_if_stats().items() if not stats.isup}
    except OSError:  # psutil gives up on all interfaces if one refuses a query
        return set()


def _outgoing_address() -> IPv4Address | None:
    """Our address towards the gateway. To connect a UDP socket only looks up the route."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as unused:
        try:
            unused.connect(_BEYOND_THE_GATEWAY)
        except OSError:  # there is no gateway
            return None
        return IPv4Address(unused.getsockname()[0])
