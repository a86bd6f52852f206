"""A trial as a folder: CSV for spreadsheets, and COCO's layout for `bench accuracy` and `train`."""

import json
import logging
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from firstsight.errors import FirstsightError
from firstsight.trials.history import Made, history
from firstsight.trials.nouns import kind_of_name
from firstsight.trials.rating_sheet import COLUMNS
from firstsight.trials.records import PLACES, Entry, KeptThing, Session, known_time
from firstsight.trials.serving import state_of
from firstsight.trials.sheets import write_sheet
from firstsight.trials.store import Store
from firstsight.trials.tasks.plan_sheet import write_plan
from firstsight.trials.tasks.progress import Progress
from firstsight.trials.tasks.result_sheets import write_questionnaires, write_results
from firstsight.vision.frame import BadImage, decode

FORMAT_VERSION = 1
TEST_SHARE = 0.2
FULL_SIZE_PX = 10**5  # more than any frame has, so that none is shrunk and the boxes fit

NAME_COLUMNS = ("name", "support", "in_hand", "shown_in")
OBJECT_COLUMNS = ("scene", "rank", "label", "confidence", "salience", "bearing", "x", "y", "w", "h", *NAME_COLUMNS)
UNBOXED_COLUMNS = ("scene", "role", "confidence", "bearing", *NAME_COLUMNS)
SENTENCE_COLUMNS = ("scene", "kind", "source", "text", "spoken", "hedged", "refused", "names", "ready_ms", "audio_ms")
SESSION_COLUMNS = ("participant", "companion", "device", "started_utc", "stopped_utc", "state", "frames", "text")
HEALTH_COLUMNS = ("rssi_dbm", "temperature_c", "underruns")
SCENE_COLUMNS = (
    *("scene", "trial", "participant", "device", "time_utc", "bundle", "mode", "words", "status", "outcome", "error"),
    *("flagged", "held", "first_audio_ms", "headline_ms", "detail_ms", "speech", *(f"system_{p}" for p in PLACES)),
    *(*PLACES, "note", "rated_before_speech", *HEALTH_COLUMNS, "image", "condition", "task", "companion"),
    *(f"{place}_counts_as" for place in PLACES),
)
CHANGE_COLUMNS = ("participant", "scene", "condition", "task", "time_utc", "by", "action", "field", "before", "after")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Exported:
    scenes: int
    frames: int
    rated_frames: int
    tasks_done: int | None  # None in a trial without tasks


def export_trial(store: Store, trial: str, folder: Path) -> Exported:
    entries = list(store.entries(trial))
    everyone = {progress.id: progress for progress in store.tasks.everyone(trial)}
    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise FirstsightError(f"{folder} is not an empty folder. Export to a new one.")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=f"{folder.name}.unfinished-") as scratch:
        # Noted first, and the scratch folder too, so that `forget` knows of whatever a kill leaves behind.
        store.note_export(trial, Path(scratch))
        draft = Path(scratch, "export")
        (draft / "images").mkdir(parents=True)
        draft.chmod(0o700)
        images = _write_frames(store, entries, draft / "images")
        scenes = (
            [*_scene_row(e, images.get(e.record.id)), *_task_cells(e, everyone), e.session.companion, *_kinds(e)]
            for e in entries
        )
        write_sheet(draft / "sessions.csv", SESSION_COLUMNS, map(_session_row, store.in_order(trial)))
        write_sheet(draft / "scenes.csv", SCENE_COLUMNS, scenes)
        write_sheet(draft / "sentences.csv", SENTENCE_COLUMNS, (row for e in entries for row in _sentence_rows(e)))
        write_sheet(draft / "unboxed.csv", UNBOXED_COLUMNS, (row for e in entries for row in _unboxed_rows(e)))
        write_sheet(draft / "objects.csv", OBJECT_COLUMNS, (row for e in entries for row in _object_rows(e)))
        write_sheet(draft / "ratings.csv", COLUMNS, (_rating_row(e) for e in entries if e.record.ratable))
        write_sheet(draft / "changes.csv", CHANGE_COLUMNS, (row for e in history(store, trial) for row in _changed(e)))
        if everyone:
            _write_tasks(draft, list(everyone.values()))
        coco = _coco(entries, images)
        (draft / "annotations.json").write_text(json.dumps(coco), encoding="utf-8")
        store.note_export(trial, folder)
        draft.replace(folder)
    store.drop_export(Path(scratch))
    done = sum(step.result.outcome in ("success", "failure") for each in everyone.values() for step in each.steps)
    return Exported(len(entries), len(images), len(coco["images"]), done if everyone else None)


def _write_tasks(folder: Path, everyone: list[Progress]) -> None:
    write_plan(folder / "tasks.csv", everyone[0].plan)
    write_results(folder / "results.csv", everyone)
    write_questionnaires(folder / "usability.csv", everyone)


def _task_cells(entry: Entry, everyone: dict[int, Progress]) -> list[object]:
    progress = everyone.get(entry.session.enrolment_id or 0)
    step = progress.step_during(entry.record) if progress else None
    return [step.condition.name, step.task.name] if step and step.task else [None, None]


def _write_frames(store: Store, entries: list[Entry], folder: Path) -> dict[int | None, str]:
    names = {}
    for record in (entry.record for entry in entries):
        if path := store.frame_path(record):
            try:
                image = decode(path, record.camera, FULL_SIZE_PX).image
            except BadImage as error:
                log.warning("The frame of scene %s is left out: %s.", record.id, error)
                continue
            names[record.id] = f"scene-{record.id}.jpg"
            image.info.clear()  # a phone's frame says where it was taken
            image.save(folder / names[record.id], quality=95)
    return names


def _three(labels: list[str]) -> list[str]:
    return [*labels, "", "", ""][: len(PLACES)]


def _kinds(entry: Entry) -> list[str]:
    return _three(list(map(entry.rating.kind_of, entry.rating.labels)) if entry.rating else [])


def _changed(made: Made) -> list[list[object]]:
    change = made.change
    where = (made.participant, made.scene_id, made.condition, made.task)
    what = (known_time(change.at), change.who, f"{change.way or ''} {change.action}".strip())
    return [[*where, *what, *each] for each in change.differences] or [[*where, *what, None, None, None]]


def _session_row(session: Session) -> list[object]:
    times, state = map(known_time, (session.started_at, session.stopped_at)), state_of(session)
    return [session.participant, session.companion, session.device, *times, state, session.frames, session.text]


def _rating_row(entry: Entry) -> list[object]:
    labels, note = (entry.rating.labels, entry.rating.note) if entry.rating else ([], "")
    return [entry.record.id, entry.session.participant, *_three(labels), note]


def _scene_row(entry: Entry, image: str | None) -> list[object]:
    session, record = entry.session, entry.record
    times_ms = (record.first_audio_ms, record.ready_ms("headline"), record.ready_ms("detail"))
    return [
        *(record.id, session.trial, session.participant, session.device, known_time(record.at)),
        *(record.bundle, record.mode),
        *(record.words, record.status, record.outcome, record.error, record.flagged, record.held),
        *(None if time_ms is None else round(time_ms) for time_ms in times_ms),
        *(record.speech, *_three(record.top_three), *_rating_row(entry)[2:]),
        entry.rating.before_speech if entry.rating else None,
        *map(record.health.get, HEALTH_COLUMNS),
        image,
    ]


def _object_rows(entry: Entry) -> list[list[object]]:
    things = entry.record.scene.objects if entry.record.scene else ()
    return [
        [
            *(entry.record.id, rank, t.label, round(t.confidence, 3), round(t.salience, 3), t.bearing),
            *map(round, t.box),
            *_name_cells(t),
        ]
        for rank, t in enumerate(things, 1)
    ]


def _unboxed_rows(entry: Entry) -> list[list[object]]:
    things = entry.record.scene.unboxed if entry.record.scene else ()
    return [[entry.record.id, t.role, round(t.confidence, 3), t.bearing, *_name_cells(t)] for t in things]


def _name_cells(thing: KeptThing) -> list[object]:
    return [thing.name, thing.support.name.lower(), thing.held, thing.shown_in]


def _sentence_rows(entry: Entry) -> list[list[object]]:
    return [
        [
            *(entry.record.id, said.kind, said.source, said.text, said.spoken or said.text, said.hedged, said.refused),
            *(", ".join(said.named), round(said.ready_ms), round(said.audio_ms)),
        ]
        for said in entry.record.sentences
    ]


def _coco(entries: list[Entry], names: dict[int | None, str]) -> dict[str, Any]:
    """The rated frames. Their order comes from people and their boxes from our detector, and the file says so."""
    images: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    annotations: list[dict[str, Any]] = []
    categories: dict[str, int] = {}
    for entry in entries:
        record = entry.record
        if not (record.scene and entry.rating and entry.rating.labels and record.id in names):
            continue
        order = entry.rating.nouns
        images[entry.session.participant].append(
            {"id": record.id, "file_name": names[record.id], "width": record.scene.width}
            | {"height": record.scene.height, "participant": entry.session.participant, "ranked_labels": order}
            | {"companion": entry.session.companion}
        )
        for thing in record.scene.objects:
            # A rating names a kind, not a box, so every box of that kind shares its rank.
            kind = kind_of_name(thing.name)
            rank = {"rank": order.index(kind) + 1} if kind in order else {}
            annotations.append(
                {"id": len(annotations) + 1, "image_id": record.id, "bbox": list(thing.box), "area": thing.box.area}
                | {"category_id": categories.setdefault(thing.label, len(categories) + 1), "iscrowd": 0}
                | {"name": thing.name, "score": thing.confidence, "label_source": "model", **rank}
            )
    # Neighbouring scenes look alike, so a random split would put near copies on both sides.
    for own in images.values():
        for index, image in enumerate(own):
            image["split"] = "test" if index >= len(own) - max(1, round(len(own) * TEST_SHARE)) else "train"
    return {
        "info": {
            "description": "A Firstsight trial. ranked_labels are the participants'. The boxes are model-labelled.",
            "format_version": FORMAT_VERSION,
            "box_source": "model",
            "order_source": "participants",
        },
        "images": [image for own in images.values() for image in own],
        "annotations": annotations,
        "categories": [{"id": number, "name": name} for name, number in categories.items()],
    }
