"""This machine's addresses, found without sending anything, and the socket to listen on."""

import socket
from ipaddress import IPv4Address

import ifaddr

from voicehost.errors import Failure

LOOPBACK = "127.0.0.1"
_EVERY_INTERFACE = "0.0.0.0"
# Containers, virtual machines and VPNs: a guest's phone is on none of these.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "wg", "tailscale")


def lan_addresses() -> list[str]:
    """The one most likely to be on the home network comes first."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        virtual = adapter.nice_name.lower().startswith(_VIRTUAL)
        for address in (IPv4Address(ip.ip) for ip in adapter.ips if ip.is_IPv4):
            if not address.is_loopback:
                at_home = str(address).startswith("192.168.")
                rank = (address.is_link_local, virtual, not address.is_private, not at_home)
                ranked.append((rank, str(address)))
    return [address for _, address in sorted(ranked)]


def listen(lan: bool, port: int, any_port_will_do: bool) -> socket.socket:
    try:
        return socket.create_server((_EVERY_INTERFACE if lan else LOOPBACK, port))
    except (OSError, OverflowError) as error:
        if any_port_will_do:
            return listen(lan, 0, any_port_will_do=False)
        raise Failure(
            f"the table page cannot listen on port {port} ({error}). Choose another port."
        ) from error
