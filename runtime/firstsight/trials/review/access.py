"""Every address starts with a key, so that no other page or user on this computer can read or rate."""

import hmac
import re
from dataclasses import dataclass

from firstsight.trials.records import Session


@dataclass(frozen=True)
class Seat:
    """What a participant's address opens: one session, and never another."""

    session_id: int
    newest_id: int = 0  # of any session, if this one had already stopped when the address was given out

    def is_over(self, session: Session, sessions: list[Session]) -> bool:
        """It ends with its session. One that was given out afterwards, to finish rating, ends as the next begins."""
        if not self.newest_id:
            return bool(session.stopped_at)
        return any(each.id > self.newest_id and not each.merged for each in sessions)


class Keys:
    """A participant's key is signed with the researcher's, which cannot be worked out from it."""

    def __init__(self, token: str) -> None:
        self._token = token.encode()

    def is_researchers(self, key: str) -> bool:
        return hmac.compare_digest(key.encode(errors="replace"), self._token)

    def key_of(self, seat: Seat) -> str:
        text = f"{seat.session_id}~{seat.newest_id}"
        return f"{text}~{hmac.new(self._token, text.encode(), 'sha256').hexdigest()[:32]}"

    def seat_of(self, key: str) -> Seat | None:
        if not (parts := re.fullmatch(r"(\d{1,12})~(\d{1,12})~\w+", key, re.ASCII)):
            return None
        seat = Seat(int(parts[1]), int(parts[2]))
        return seat if hmac.compare_digest(key, self.key_of(seat)) else None
