"""What code works out from printed prices."""

from dataclasses import dataclass
from enum import Enum, auto

from firstsight.meaning.page import Passage
from firstsight.meaning.statements import Statement


class Operation(Enum):
    SUM = auto()
    DIFFERENCE = auto()
    LEAST = auto()
    MOST = auto()
    COUNT = auto()
    SHARE = auto()
    PERCENTAGE = auto()


@dataclass(frozen=True)
class Priced:
    name: Passage
    price: Passage
    cents: int
    times: int = 1


@dataclass(frozen=True)
class Reckoning(Statement):
    """It holds what it was made from, so that the listener can tell if that was not what they meant."""

    source = "ocr"
    operation: Operation
    items: tuple[Priced, ...]  # of LEAST and MOST, the winner first; of a DIFFERENCE, the dearer
    amount: str = ""  # that was worked out, written as the page writes its prices
    named: bool = True  # the asker named each item. Otherwise they are all that were read
    heading: Passage | None = None  # that they are all under
    figure: int = 0  # of a SHARE, how many; of a PERCENTAGE, how much
