"""SmolVLM's own GGUF pair, through the commands that docs/other-models.md gives."""

import pytest
from click.testing import CliRunner
from gguf import GGMLQuantizationType

from firstsight import config
from firstsight.bundle import Bundle
from firstsight.cli import main
from firstsight.link import pairings
from firstsight.samples import PHOTOS
from firstsight.wearable import ServeProcess, Wearable
from firstsight_bench.latency import peers
from firstsight_bench.latency.mmproj import write_mmproj
from firstsight_export import sources
from firstsight_export.preset import load_preset
from firstsight_export.to_gguf import Language, write_gguf
from firstsight_export.vlm import Checkpoint
from tests.deploy.test_service import free_port


def run(*words):
    result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(scope="module")
def stock(bundle, tmp_path_factory):
    folder, part = tmp_path_factory.mktemp("stock"), load_preset("tiny").vlm
    source = sources.fetch(part.model, revision=part.revision)
    write_gguf(Language(Checkpoint(source), None), "Q8_0", folder / "model.gguf")
    write_mmproj(source, folder / "mmproj.gguf", GGMLQuantizationType.Q8_0)
    run("export", "--gguf", folder / "model.gguf", "--mmproj", folder / "mmproj.gguf", "--out", folder / "bundle")
    return Bundle.open(folder / "bundle")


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


def test_the_plain_peer_answers_a_second_question_without_the_picture(stock, tmp_path):
    with peers.plain(stock, "cpu", tmp_path) as peer:
        assert "cat" in "".join(peers.first_sentence(peer.pieces(PHOTOS[1].read_bytes(), "What is this?"))).lower()
        assert "cat" in "".join(peers.first_sentence(peer.pieces(None, "Which animal is it?"))).lower()
