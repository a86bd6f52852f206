"""The pilot study from start to forget: `serve` with real models, a simulated wearable, and Chromium."""

import io
import json
import re
import statistics
import subprocess
import wave
from itertools import combinations

import pytest
from playwright.sync_api import expect
from sklearn.metrics import cohen_kappa_score

from firstsight import config
from firstsight.languages.english.names import Names
from firstsight.link.pairings import pair
from firstsight.meaning.catalogue import built_in
from firstsight.samples import PHOTOS
from firstsight.trials.nouns import kind_of_name, name_of
from firstsight.wearable import ServeProcess, Wearable
from firstsight_bench.metrics import wordnet
from tests.hub.rig import until
from tests.trials.conftest import PROGRAM
from tests.trials.scenes import SCRIPT, on_disk, report_tables, trial

COFFEE, CAT = (photo.read_bytes() for photo in PHOTOS)
# Participant, photo, what is typed, and what that means. WordNet puts a cat near a dog.
SCENES = [
    ("P01", COFFEE, ["A mug", "window", "Spoons"], ["cup", "window", "spoon"]),
    ("P01", CAT, ["kitten"], ["cat"]),
    ("P02", CAT, ["dog", "door"], ["dog", "door"]),
]


def named_in_headline(answer):
    """From the words that the wearable got, and not from what the trial stored."""
    heard = " ".join(text.text for _, text in answer.texts if text.kind == "headline")
    return list(dict.fromkeys(kind_of_name(name_of(each.id)) for each in Names(built_in()).mentions(heard)))[:3]


def share_in_order(rated, spoken, match):
    """SCMI by brute force."""
    sizes = [
        size
        for size in range(4)
        for ours in combinations(rated, size)
        for theirs in combinations(spoken, size)
        if all(map(match, ours, theirs))
    ]
    return max(sizes) / len(rated)


def similar(one, other):
    senses = [wordnet.load().synset(f"{word.replace(' ', '_')}.n.01") for word in (one, other)]
    return senses[0].wup_similarity(senses[1]) > 0.85


def figures(scenes):
    pairs = [pair for rated, spoken in scenes for pair in zip(rated, [*spoken, "-", "-", "-"], strict=False)]
    return [
        len(scenes),
        statistics.mean(share_in_order(*scene, str.__eq__) for scene in scenes),
        statistics.mean(share_in_order(*scene, similar) for scene in scenes),
        cohen_kappa_score(*zip(*pairs, strict=True)),
    ]


def test_a_whole_trial(bundle, store, home, tmp_path, page, violations, review_url):
    config.change_setting("rate_wpm", 400)
    heard = {"P01": [], "P02": []}
    with ServeProcess() as server, Wearable(pair("glasses"), port=server.port) as glasses:
        before = glasses.send(CAT).wait()
        assert before.end.status == "ok"
        assert not any(trace in on_disk(home) for trace in (CAT[2000:2100], *map(str.encode, before.sentences)))

        for number, (participant, photo, typed, rated) in enumerate(SCENES, 1):
            if not heard[participant]:
                options = ["--hold"] if participant == "P01" else []
                if participant == "P02":
                    trial("stop")
                    config.change_setting("detail", False)
                trial("start", "pilot", "--device", "glasses", "--participant", participant, "--frames", *options)
                glasses.answer.wait_until(lambda answer: "Trial recording is on" in " ".join(answer.sentences))
                page.goto(review_url)
                link = page.get_by_role("link", name=re.compile(f"Rate ?, {participant}"))
                page.goto(link.evaluate("(link) => link.href"))  # which opens in a tab of its own
            else:
                page.get_by_role("link", name="Rate the next scene").click()
            answer = glasses.send(photo)
            expect(page.get_by_role("heading", level=1)).to_have_text(f"Rate scene {number}")
            until(lambda: page.evaluate("document.images[0].naturalWidth"))
            if participant == "P01":
                assert named_in_headline(answer) == []
            for place, word in zip(("First", "Second", "Third"), typed, strict=False):
                page.get_by_label(f"{place} object").fill(word)
            page.get_by_label("Note").fill(f"=1+1 {SCRIPT}")
            page.get_by_role("button", name="Save and show the answer").click()
            expect(page.get_by_role("main")).to_contain_text("The rating is saved.")
            assert answer.wait().end.status == "ok"
            heard[participant].append((rated, named_in_headline(answer)))
        assert glasses.flag().wait().sentences[-1] == "Flagged as wrong."
        until(lambda: store.entry(3).record.flagged)
        trial("stop", "pilot")
    assert heard["P02"][0][1][0] == "cat"

    page.goto(f"{review_url}scenes/1")
    assert violations() == []
    with wave.open(io.BytesIO(page.request.get(f"{review_url}scenes/1/speech.wav").body())) as speech:
        assert speech.getnframes() > speech.getframerate() / 2

    trial("report", "pilot", "--out", tmp_path / "report.html")
    tables = report_tables(tmp_path / "report.html")
    expected = {"All participants": heard["P01"] + heard["P02"], **heard}
    assert {row[0]: [*map(float, row[1:])] for row in tables["Agreement"]} == {
        name: pytest.approx(figures(scenes), abs=6e-4) for name, scenes in expected.items()
    }
    assert tables["What became of each description"][0][1:3] == ["2", "1"]
    assert tables["Answers flagged as wrong"][0][3] == f"=1+1 {SCRIPT}"
    headline_at_ms = next(at_ms for at_ms, text in answer.texts if text.kind == "headline")
    assert 0 < int(tables["Headline ready, in milliseconds"][2][3]) <= headline_at_ms + 1
    assert [row[:3] for row in tables["First audio, in milliseconds"]] == [
        [name, "describe", "1"] for name in ("All participants", "P02")
    ]

    assert "Changed: 0 of 3." in trial("replay", "pilot", "--brief")

    trial("export", "pilot", tmp_path / "export")
    coco = json.loads((tmp_path / "export/annotations.json").read_text())
    assert [image["ranked_labels"] for image in coco["images"]] == [scene[3] for scene in SCENES]
    accuracy = ["bench", "accuracy", "export", "--rows", "headline", "--split", "all", "--out", "scores"]
    for command in (accuracy, ["train", "ranker", "export", "--out", "head.safetensors"]):
        subprocess.run([PROGRAM, *command], cwd=tmp_path, check=True)
    assert (tmp_path / "head.safetensors").stat().st_size

    assert str(tmp_path / "export") in trial("forget", "P01", "--yes")
    assert not any(trace in on_disk(home) for trace in (COFFEE[2000:2100], b"Spoons", b"kitten"))
