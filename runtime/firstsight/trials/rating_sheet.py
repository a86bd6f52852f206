"""Participants' rankings of scenes, from a spreadsheet."""

import re

from firstsight.errors import FirstsightError
from firstsight.trials.records import PLACES, Entry, Rating, make_rating
from firstsight.trials.sheets import Layout, Sheet, blaming, same_code
from firstsight.trials.store import Store

COLUMNS = ("scene", "participant", *PLACES, "note")
LAYOUT = Layout(
    required=("scene", *PLACES),
    optional=("participant", "note"),
    aliases={"sceneid": "scene", "participantcode": "participant", "notes": "note"}
    | {
        alias: place
        for rank, (place, short) in enumerate(zip(PLACES, ("1st", "2nd", "3rd"), strict=True), 1)
        for alias in (short, f"{place}object", f"object{rank}")
    },
)


def import_ratings(store: Store, trial: str, sheet: Sheet, replace: bool) -> tuple[int, int]:
    """Store every rating in the sheet, or none. Returns how many were stored, and how many were there already."""
    sessions = {session.id for session in store.sessions(trial)}
    seen: dict[int, tuple[int, Rating]] = {}
    stored = 0
    with store.transaction():
        for line, row in sheet.rows:
            with blaming(sheet.path, line):
                rating = make_rating([row[place] for place in PLACES], row["note"], "csv")
                if not (rating.labels or rating.note):
                    continue
                number = _scene_number(row["scene"])
                entry = store.entry(number)
                if entry is None or entry.session.id not in sessions:
                    raise FirstsightError(f"{trial} has no scene {number}.")
                code = entry.session.participant
                if row["participant"] and not same_code(row["participant"], code):
                    raise FirstsightError(f"Scene {number} is {code}'s, not {row['participant']}'s.")
                if not entry.record.ratable:
                    raise FirstsightError(
                        f"Scene {number} is not a description of a usable frame, so it has no rating."
                    )
                first_line, first = seen.setdefault(number, (line, rating))
                if first != rating:
                    raise FirstsightError(f"Scene {number} has a different rating on line {first_line}.")
                if merged := _merged(entry, rating, replace):
                    store.rankings.save(number, merged, "csv")
                    stored += 1
    return stored, len(seen) - stored


def _merged(entry: Entry, rating: Rating, replace: bool) -> Rating | None:
    """None if the sheet adds nothing to the rating that the scene has."""
    if not (old := entry.rating):
        return rating
    same_objects = [*map(str.casefold, old.labels)] == [*map(str.casefold, rating.labels)]
    note = rating.note or old.note
    if same_objects and note == old.note:
        return None
    if not replace and ((old.labels and not same_objects) or (old.note and note != old.note)):
        raise FirstsightError(f"Scene {entry.record.id} already has another rating. To change it, add --replace.")
    meant = {label: kind for label, kind in old.meant.items() if same_objects or label in rating.labels}
    return (old if same_objects else rating).model_copy(update={"note": note, "meant": meant})


def _scene_number(cell: str) -> int:
    if plain := re.fullmatch(r"\+?(\d{1,12})([.,]00?)?", cell):
        return int(plain[1])
    if re.fullmatch(r"[1-9]\d{0,2}([\s,.'\u2019]\d{3}){1,3}", cell) and not re.fullmatch(r"\d+[.,]000", cell):
        return int(re.sub(r"\D", "", cell))
    raise FirstsightError(f'The scene must be a whole number in plain digits, not "{cell}".')
