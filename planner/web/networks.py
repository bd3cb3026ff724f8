"""This machine's addresses on its networks, from its interfaces. Nothing is sent to find them."""

from __future__ import annotations

import socket
from ipaddress import IPv4Address, IPv4Network

import psutil

# Home routers hand out the first. Containers and virtual machines mostly take the last.
_LIKELIEST_FIRST = [IPv4Network(each) for each in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
_VIRTUAL = ("docker", "br-", "virbr", "vboxnet", "vmnet", "veth", "vEthernet", "tun", "utun", "wg")


def own_addresses() -> list[str]:
    """The one that a phone is likeliest to reach comes first."""
    running = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name, IPv4Address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running and each.family == socket.AF_INET
    ]
    found.sort(key=lambda each: _unlikeliness(*each))
    return [str(ip) for _, ip in found if not ip.is_loopback and not ip.is_link_local]


def _unlikeliness(interface: str, address: IPv4Address) -> list[bool]:
    outside = [address not in network for network in _LIKELIEST_FIRST]
    return [interface.startswith(_VIRTUAL), *outside]
