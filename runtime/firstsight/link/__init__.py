"""Links carry the protocol's messages between the companion and its wearables."""

from typing import Protocol


class Receiver(Protocol):
    """What a link reports to, from any thread. No call blocks."""

    def received(self, link: "Link", device: str, channel: str, payload: bytes) -> None:
        """A message came up. Those of a device that is not paired are dropped here."""

    def lost(self, link: "Link") -> None:
        """The link went down, and is trying to come back."""


class Link(Protocol):
    narrow: bool  # too slow for full-sized frames

    def start(self, receiver: Receiver) -> None:
        """Begin receiving in a thread of the link's own, and reconnect until closed."""

    def send(self, device: str, channel: str, payload: bytes) -> None:
        """Never blocks or raises. While the link is down or its bounded queue is full, the message is dropped."""

    def close(self) -> None: ...


class Screened:
    """A link whose client shows the conversation, and so is told more of each sentence."""
