"""The wearers that a command can name."""

from firstsight.errors import FirstsightError
from firstsight.link import pairings
from firstsight.trials.records import Session
from firstsight.trials.store import database_path, open_store, wearer_of
from firstsight.wearer import Owner, Wearer


def wearer_named(name: str) -> Wearer:
    """A pairing's name stands for whoever has that device now, who during a trial is the participant."""
    name, paired, sessions = name.strip(), pairings.load(), _sessions()
    devices = [name] if name in paired else [each for each in paired if each.lower() == name.lower()]
    if len(devices) == 1:
        lent = [each for each in sessions if each.device == devices[0] and not each.stopped_at]
        return wearer_of(lent[0]) if lent else pairings.wearer_of(devices[0], paired[devices[0]])
    if theirs := [each for each in sessions if each.participant.lower() == name.lower()]:
        return wearer_of(theirs[-1])
    known = ", ".join(map(str, known_owners())) or "none"
    raise FirstsightError(f"No pairing or participant is named {name!r}. There are: {known}.")


def known_owners() -> list[Owner]:
    participants = dict.fromkeys(Owner("participant", each.participant) for each in _sessions())
    return [*(Owner("pairing", name) for name in pairings.load()), *participants]


def _sessions() -> list[Session]:
    if not database_path().exists():
        return []
    with open_store() as store:
        return store.sessions()
