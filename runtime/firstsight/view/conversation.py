"""What has been said of one picture."""

from firstsight.meaning.statements import Statement
from firstsight.wearer import Kept


class Conversation(Kept):
    """A mode may keep its own state here too."""

    def __init__(self) -> None:
        super().__init__()
        self.told: list[Statement] = []  # as the policy passed them, the oldest first
