"""SmolVLM's own GGUF pair, through the commands that docs/other-models.md gives."""

import json
import shutil

import pytest
from click.testing import CliRunner
from gguf import GGMLQuantizationType

from firstsight import config
from firstsight.bundle import Bundle
from firstsight.cli import main
from firstsight.link import pairings
from firstsight.samples import PHOTOS
from firstsight.wearable import ServeProcess, Wearable
from firstsight_bench.latency.mmproj import write_mmproj
from firstsight_export import sources
from firstsight_export.answers.question import Question
from firstsight_export.preset import load_preset
from firstsight_export.to_gguf import Language, write_gguf
from firstsight_export.vlm import Checkpoint
from tests.deploy.test_service import free_port


def run(*words):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def exported(folder):
    run("export", "--gguf", folder / "model.gguf", "--mmproj", folder / "mmproj.gguf", "--out", folder / "bundle")
    return Bundle.open(folder / "bundle")


@pytest.fixture(scope="module")
def stock(bundle, tmp_path_factory):
    folder, part = tmp_path_factory.mktemp("stock"), load_preset("tiny").vlm
    source = sources.fetch(part.model, revision=part.revision)
    write_gguf(Language(Checkpoint(source), None), "Q8_0", folder / "model.gguf")
    write_mmproj(source, folder / "mmproj.gguf", GGMLQuantizationType.Q8_0)
    return exported(folder)


def test_it_has_the_files_own_template_and_no_graph_of_our_model(stock):
    language = stock.manifest.language
    assert (language.template.after_request, language.spaced) == ("<end_of_utterance>\nAssistant:", True)
    assert set(stock.manifest.graphs) == {"detector", "ranker", "recogniser", "pooler"}
    assert "is not calibrated" in run("doctor", "--bundle", stock.folder, "--port", free_port())


def test_it_is_served_and_hedged(stock):
    config.change_setting("rate_wpm", 400)
    credentials = pairings.pair("glasses")
    with ServeProcess("--bundle", stock.folder) as serve, Wearable(credentials, "127.0.0.1", serve.port) as wearable:
        wearable.wait_for_companion()
        answer = wearable.send(PHOTOS[0].read_bytes(), "ask", "What is in the cup?").wait(120)
    assert answer.end.status == "ok" and answer.sentences[0].startswith("Possibly") and "coffee" in answer.sentences[0]


def labelled(folder, answers):
    """A copy of one photo for each set of answers."""
    (folder / "images").mkdir(parents=True)
    images = []
    for index, each in enumerate(answers):
        shutil.copyfile(PHOTOS[0], folder / "images" / f"{index}.jpg")
        questions = [{"question": question, "answers": [answer]} for question, answer in each.items()]
        images.append({"file_name": f"{index}.jpg", "questions": questions})
    (folder / "annotations.json").write_text(json.dumps({"images": images}))
    return folder


def test_it_is_measured_beside_the_plain_pair(stock, tmp_path):
    data = labelled(tmp_path / "data", [{"What is in the cup?": "coffee", "What drink is this?": "coffee"}])
    run("bench", "answers", data, "--bundle", stock.folder, "--out", tmp_path)
    rows = json.loads((tmp_path / "answers.json").read_bytes())["tables"][0]["rows"]
    ours, plain = rows["Firstsight, answerable"], rows["plain model, answerable"]
    assert (ours["hedged right"]["value"], plain["stated right"]["value"]) == (2, 2)


def test_it_is_calibrated_and_stays_so_through_another_export(stock, tmp_path, monkeypatch):
    """The labels disagree, so that half of the answers are wrong whatever the model says."""
    monkeypatch.setattr(Question, "image", lambda self: self.photo.read_bytes())  # so the copies take one look
    questions = ("Is the cup full?", "Is the table wooden?")
    data = labelled(tmp_path, [dict.fromkeys(questions, answer) for answer in ("yes", "no") * 6])
    run("calibrate", data, "--bundle", stock.folder, "--packages", 0)
    calibrated = Bundle.open(stock.folder)
    assert calibrated.manifest.language.trust("int8").answers.judges and calibrated.identity != stock.identity
    assert exported(stock.folder.parent).identity == calibrated.identity
    calibrated.with_trust(None)
