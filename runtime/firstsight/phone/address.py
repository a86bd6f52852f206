"""Where phones are served. `serve` and `trial review` each leave a note of it, from which `pair` makes links."""

import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from firstsight.config import home
from firstsight.errors import FirstsightError
from firstsight.link.networks import Reach, networks
from firstsight.link.pairings import Book
from firstsight.system.files import write_atomically

_EVERY_NETWORK = ("0.0.0.0", "::")


class Address(BaseModel):
    version: Literal[1] = 1
    host: str  # that the socket is bound to
    port: int

    def urls(self, chosen: str | None = None) -> list[str]:
        """The likeliest for a phone comes first."""
        if chosen and not re.fullmatch(r"[A-Za-z0-9.-]+|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:]*", chosen):
            raise FirstsightError(f"{chosen!r} is not an address or a host's name. Leave out https:// and the port.")
        everywhere = self.host in _EVERY_NETWORK
        hosts = [chosen] if chosen else [*(n.address for n in networks()), "localhost"] if everywhere else [self.host]
        return [f"https://{f'[{host}]' if ':' in host else host}:{self.port}/" for host in hosts]

    def is_doubtful(self) -> bool:
        """Whether it is served on every network, and none of them looks like one that a phone is on."""
        return self.host in _EVERY_NETWORK and all(each.reach is not Reach.LIKELY for each in networks())

    def note(self, book: Book = "pairings") -> None:
        write_atomically(_path(book), self.model_dump_json().encode())


USUAL: dict[Book, Address] = {
    "pairings": Address(host="0.0.0.0", port=8443),
    "researchers": Address(host="0.0.0.0", port=8444),
}
SERVED_BY: dict[Book, str] = {"pairings": "firstsight serve --phone", "researchers": "firstsight trial review --phone"}


def last_served(book: Book = "pairings") -> Address | None:
    try:
        return Address.model_validate_json(_path(book).read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError:
        raise FirstsightError(f"{_path(book)} is damaged. Start {SERVED_BY[book]} again to mend it.") from None


def _path(book: Book) -> Path:
    return home() / ("phone.json" if book == "pairings" else "review.json")
