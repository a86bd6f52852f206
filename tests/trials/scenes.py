"""Made-up answers and stored scenes, for the tests that need no model."""

import csv
import io
import subprocess
import time
import wave
from pathlib import Path

from bs4 import BeautifulSoup
from click.testing import CliRunner

from firstsight.cli import main
from firstsight.meaning.events import Audio, Done, Handover, Request, Seen, Sentence, Utterance
from firstsight.meaning.scene import Box, Scene, Thing
from firstsight.samples import PHOTO
from firstsight.trials.records import KeptScene, Rating, Record, Said
from firstsight.trials.tasks.plan import Condition, Plan, Task
from tests.hub.rig import until
from tests.modes.stage import words_of

JPEG = PHOTO.read_bytes()
SCRIPT = "<script>window.ran=1</script>"
EXAMPLE_TASKS = Path(__file__).parents[2] / "docs/example-tasks.csv"
PLAN = Plan(
    tasks=[Task(name="Soup", instructions="Hand me the soup."), Task(name="Date")],
    conditions=[Condition(name="Fast", settings={"rate_wpm": 300}), Condition(name="App", own_app=True)],
)


def trial(*arguments, status=0, typed=None):
    result = CliRunner().invoke(main, ["trial", *map(str, arguments)], input=typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output


def on_disk(folder):
    """Read by another process, since closing a database's file here would drop this one's SQLite locks on it."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    read = subprocess.run(["cat", *files], input=b"", capture_output=True, check=False)
    return read.stdout if all(path.exists() for path in files) else on_disk(folder)  # a draft was renamed meanwhile


def things(*labels):
    return tuple(
        Thing.detected(label, Box(40 + 150 * n, 60, 120, 200), 0.9, 2.0 - n, 20.0 * n - 20)
        for n, label in enumerate(labels)
    )


def say(text, kind="headline", source="template", about=()):
    return Utterance(Sentence(kind, source, text, about), Audio(b"\0\0" * 160, 16000))


def answer(*labels, detail="The dog is brown."):
    objects = things(*labels)
    return [
        Seen(Scene(600, 400, objects)),
        *(say(f"{thing.label.capitalize()} ahead.", about=(thing,)) for thing in objects),
        Handover(),
        say(detail, "detail", "model"),
        Done("ok", stages_ms={"check": 6.0}),
    ]


def notices(recorder, device="glasses"):
    return list(map(words_of, recorder.notices(device)))


def start(store, recorder, device="glasses", participant="P01", **options):
    session = store.start("pilot", participant, device, **options)
    recorder.heard_from(device)
    until(lambda: any("Trial recording" in notice for notice in notices(recorder, device)))
    return session


def play(recorder, events=None, device="glasses", outcome="finished", **request):
    take = recorder.begin(device, Request(JPEG, **request), {"rssi_dbm": -58})
    for event in events or answer("dog", "bench"):
        take.event(event, 200)
    if not take.held:
        take.first_audio(210)
    if outcome:
        take.end(outcome)
    return take


def silence(entry):
    """Twenty seconds of it, in place of the voice."""
    data = io.BytesIO()
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, 22050, 0, "NONE", ""))
        file.writeframes(bytes(2 * 22050 * 20))
    return data.getvalue()


def sheet(path):
    return list(csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def add_scene(store, session, spoken=("dog", "bench"), rated=None, note="", **fields):
    record = Record(
        **{
            "session_id": session.id,
            "bundle": "edge-0123",
            "scene": KeptScene.of(Scene(600, 400, things(*spoken))),
            "sentences": [
                Said(
                    kind="headline",
                    source="template",
                    text=f"{label.capitalize()} ahead.",
                    labels=[label],
                    ready_ms=200,
                )
                for label in spoken
            ],
            "frame": f"{time.monotonic_ns()}.jpg" if session.frames else None,
            "headline_done": True,
            "status": "ok",
            "outcome": "finished",
            "first_audio_ms": 210,
        }
        | fields
    )
    scene_id = store.save(record, JPEG)
    if rated is not None:
        store.rankings.save(scene_id, Rating(labels=rated, note=note))
    return scene_id


def report_tables(path):
    """Each table's rows by its caption, without the intervals."""
    tables = BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").select("table")
    return {
        table.caption.text: [
            [next(cell.stripped_strings, "") for cell in row.select("th, td")] for row in table.select("tbody tr")
        ]
        for table in tables
    }
