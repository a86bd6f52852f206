"""The paper preset from training to speech, with small random models of its architectures."""

import json
import logging
import random

import gguf
import pytest
import torch
from click.testing import CliRunner

from firstsight.cli import main
from firstsight.engines.llama import Llama
from firstsight.engines.llama_weights import Weights
from firstsight.errors import FirstsightError
from firstsight.model import Prompt
from firstsight.model.inputs import inputs_of
from firstsight.model.vlm import Vlm
from firstsight.samples import PHOTOS
from firstsight.vision.frame import decode
from firstsight_export import build, trained
from firstsight_export.agreement import cosine
from firstsight_export.preset import load_preset
from firstsight_export.to_gguf import Language, write_gguf
from firstsight_export.vlm import language_of, load_vlm


@pytest.fixture(scope="module")
def sight(paper):
    return build.Sight(load_preset(str(paper.preset)).with_weights(qagnet=paper.qagnet))


@pytest.fixture(scope="module")
def adapter(paper, sight):
    """The trained one, made large enough that leaving any of it out would show."""
    adapter = trained.load_adapter(paper.fusion, sight.fitted_to, 256, sight.vlm.config.text_config)
    assert all(weight.any() for weight in adapter.parameters())
    for layer in adapter.lora:
        for _, up in layer.values():
            up.weight *= 0.2 / up.weight.std()
    return adapter


def test_describe_speaks_the_rankers_headline_and_runs_qagnet_for_the_detail(paper):
    result = CliRunner().invoke(main, ["describe", "--json", "--bundle", str(paper.bundle.folder), str(PHOTOS[1])])
    answer = json.loads(result.stdout)
    assert (answer["status"], answer["sentences"][0]["text"]) == ("ok", "Cat ahead.")
    manifest = paper.bundle.manifest
    assert (manifest.language.image_tokens, manifest.language.fusion_trained) == (576, True)
    assert {"qagnet.onnx", "tower.onnx", "projector.onnx", "language.gguf"} <= set(manifest.agreement)
    tensors = gguf.GGUFReader(paper.bundle.file("language.gguf")).tensors
    assert {tensor.tensor_type.name for tensor in tensors} == {"F32", "Q4_K", "Q6_K"}


def test_the_runtime_gives_transformers_logits_over_576_image_tokens(paper, sight, pipeline):
    vlm, frame = Vlm(paper.bundle, "cpu", "float32"), decode(PHOTOS[1])
    view, _ = inputs_of(
        frame, pipeline.tools.sight.salience.rank(frame, 60), paper.bundle.manifest.language, vlm.segment
    )
    assert view.coverage.shape == (576, 100) and view.coverage.any()
    vlm.look(view)
    actual = vlm._ask([vlm._tokens_of(Prompt("What is this?", "It is"))])[0][1]
    vlm.close()

    model = load_vlm(sight.vlm.folder)
    adapter = trained.load_adapter(paper.fusion, sight.fitted_to, 256, model.config.text_config)
    mean, deviation = (torch.tensor(sight.vlm.preparation[name]) for name in ("image_mean", "image_std"))
    image = ((torch.tensor(view.pixels) / 255 - mean) / deviation).permute(0, 3, 1, 2)
    tokens = torch.tensor(sight.vlm.tokenize("<s> USER: " + "<image>" * 576 + "\nWhat is this? ASSISTANT: It is", True))
    embeddings = model.get_input_embeddings()(tokens)
    embeddings[tokens == model.config.image_token_id] = adapter.fusion(
        model.get_image_features(image).pooler_output[0], torch.tensor(view.features), torch.tensor(view.coverage)
    )
    with adapter.attached(language_of(model)):
        expected = model(inputs_embeds=embeddings[None]).logits[0, -1].numpy()
    assert cosine(expected, actual) > 0.98


def test_the_gguf_holds_the_merged_lora_and_transformers_tokenization(paper, sight, adapter, tmp_path):
    write_gguf(Language(sight.vlm, adapter), "Q8_0", tmp_path / "merged.gguf")
    llama, model = Llama(words := Weights(tmp_path / "merged.gguf"), 64, lambda: False), load_vlm(sight.vlm.folder)
    tokens = sight.vlm.tokenize("<s> USER: What is on the table? ASSISTANT: A cup", control=True)
    actual, base = llama.feed(tokens), model(torch.tensor([tokens])).logits[0, -1].numpy()
    with adapter.attached(language_of(model)):
        expected = model(torch.tensor([tokens])).logits[0, -1].numpy()
    assert cosine(expected, actual) > 0.998 and cosine(base, actual) < 0.95

    chance = random.Random(0)
    some = "the The wearable frames describing a 0.5 120 café ☕ 日本 don't ? . </s> <image>"
    parts = [*some.split(), " ", " ", "\n"]
    for _ in range(300):
        text = "".join(chance.choices(parts, k=chance.randint(1, 12)))
        assert words.tokenize(text) == sight.vlm.tokenize(text), text
        assert words.tokenize(f" {text}") == paper.pieces.encode(text), text
        assert words.tokenize(text, control=True) == sight.vlm.tokenize(text, control=True), text
    assert words.ends_turn(sight.vlm.tokenizer.eos_token_id)
    assert b"".join(map(words.piece, words.tokenize(" a café\n"))).decode() == " a café\n"
    llama.close()


def test_with_no_checkpoint_it_says_so_and_uses_our_ranker(paper, caplog, tmp_path):
    preset = load_preset(str(paper.preset))
    with caplog.at_level(logging.WARNING):
        sight = build.Sight(preset)
    assert "our own ranker" in caplog.text
    assert (sight.qagnet, sight.language.qagnet_px, sight.feature_width) == (None, None, 273)
    with pytest.raises(FirstsightError, match="fitted with salience_sha256"):
        build.export(preset.with_fusion(paper.fusion), tmp_path / "bundle")


def test_a_checkpoint_that_lacks_a_layer_is_refused(paper, sight, tmp_path):
    for file in sight.vlm.folder.iterdir():
        if file.name != "model-1.safetensors":
            (tmp_path / file.name).symlink_to(file)
    with pytest.raises((FirstsightError, FileNotFoundError), match=r"Layer 1|model-1"):
        Language(type(sight.vlm)(tmp_path), None)
