"""A small PDF can ask for any amount of work. What is spoken names the limit."""

import subprocess
import sys
import threading

import psutil
import pytest

from firstsight.errors import Cancelled
from firstsight.vision import pdf as drawing
from tests.reading.pdfs import inflating, pdf, text

WORK = "This page is over my limit of 1 gigabyte of memory or 30 seconds of work. Ask for a simpler copy."
SLOW = inflating("0 0 m 400 300 l 0 300 l 400 0 l B* ", 200_000)  # minutes to draw, in little memory


def workers(parent=None):
    return [each for each in psutil.Process(parent).children() if "firstsight.vision.pdf_worker" in each.cmdline()]


def spoken(stage, path, mode="read"):
    return [each.spoken for each in stage.sentences(mode, image=path)]


@pytest.mark.parametrize("mode", ["read", "describe"])
@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (pdf(*[""] * 501), "limit of 500 pages"),
        (pdf(text("Wide"), size="1000000 792"), "limit of 120 megapixels"),
        (pdf(text("Thin"), size="20 1000000"), "limit of 120 megapixels"),
    ],
    ids=["pages", "wide", "thin"],
)
def test_a_refusal_names_its_limit(stage, file, content, limit, mode):
    (sentence,) = spoken(stage, file(content), mode)
    assert limit in sentence and stage.done.status == "error"


def test_a_page_that_needs_too_much_memory_is_passed_over(stage, file):
    """The test has a cap of its own, in case ours fails."""
    over, most_bytes = threading.Event(), 0

    def watch():
        nonlocal most_bytes
        while not over.wait(0.02):
            try:
                for worker in workers():
                    most_bytes = max(most_bytes, worker.memory_info().rss)
                    if most_bytes > 2e9:
                        worker.kill()
            except psutil.Error:
                pass

    path = file(pdf(inflating("0 0 1 1 re f\n", 8_000_000), text("The end.")))
    (watcher := threading.Thread(target=watch)).start()
    try:
        said = spoken(stage, path)
    finally:
        over.set()
        watcher.join()
    assert said == ["Page 1 of 2.", WORK, "Page 2 of 2.", "It says: The end."]
    assert 0.5e9 < most_bytes < 1.5e9


def test_a_page_that_takes_too_long_is_given_up(stage, file, monkeypatch):
    monkeypatch.setattr(drawing, "MOST_S", 1.0)
    drawing.end_spare_workers()
    assert spoken(stage, file(pdf(SLOW))) == [WORK]
    assert not workers()


def test_a_cancel_ends_the_drawing(reader, file):
    drawing.end_spare_workers()
    threading.Timer(0.5, (cancel := threading.Event()).set).start()
    with pytest.raises(Cancelled):
        list(reader.pages(file(pdf(SLOW)), cancel=cancel))
    assert not workers()


def test_one_worker_serves_file_after_file_and_is_replaced_if_it_dies(stage, file):
    for words in ("First.", "Second.", "Third."):
        assert spoken(stage, file(pdf(text(words)))) == [f"It says: {words}"]
        (worker,) = workers()
    worker.kill()
    assert spoken(stage, file(pdf(text("Again.")))) == ["It says: Again."]


def test_a_killed_program_leaves_no_worker_drawing(file):
    program = (
        "import sys, pathlib; from firstsight.vision.frame import opened\n"
        "with opened(pathlib.Path(sys.argv[1])) as document: print(flush=True); document.frame(0)"
    )
    with subprocess.Popen([sys.executable, "-c", program, file(pdf(SLOW))], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (worker,) = workers(parent.pid)
        idle_s = worker.cpu_times().user
        while worker.cpu_times().user < idle_s + 0.1:
            threading.Event().wait(0.02)
        parent.kill()
    for _ in range(500):
        try:
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        threading.Event().wait(0.02)
    worker.kill()
    pytest.fail("the worker outlived its parent")
