"""Phones as a link of the hub's."""

from firstsight.link import Receiver
from firstsight.phone.exchange import Exchange
from firstsight.phone.server import Server
from firstsight.phone.site import Speaker, make_site


class PhoneLink:
    """The hub meets each phone on a `Line`, when it first speaks. `say` voices the page's own notices."""

    narrow = False

    def __init__(self, host: str, port: int, say: Speaker) -> None:
        self._say, self._server = say, Server(host, port)
        self.address = self._server.address
        self.address.note()

    def start(self, receiver: Receiver) -> None:
        self._server.start(make_site(Exchange(receiver, self._server), self._say))

    def send(self, device: str, channel: str, payload: bytes) -> None:
        """A phone that has not spoken has no line to be reached on."""

    def close(self) -> None:
        self._server.close()
