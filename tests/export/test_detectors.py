"""Other query-based detectors in DETR's place, with small random weights."""

import json

import numpy as np
import pytest
import torch
import transformers
from click.testing import CliRunner

from firstsight.cli import main
from firstsight.errors import FirstsightError
from firstsight.meaning.catalogue import built_in
from firstsight.samples import PHOTO
from firstsight.vision import prepare
from firstsight.vision.frame import decode
from firstsight_export import build
from firstsight_export.preset import PRESETS, load_preset
from firstsight_export.query_detector import QueryDetectorGraph, class_names

VOC = {"motorcycle": "motorbike", "airplane": "aeroplane", "potted plant": "pottedplant", "tv": "tvmonitor"}
SMALL = {"d_model": 32, "encoder_hidden_dim": 32, "encoder_ffn_dim": 64, "decoder_ffn_dim": 64, "decoder_layers": 3}
SMALL |= {
    "decoder_in_channels": [32] * 3,
    "num_queries": 20,
    "id2label": dict(enumerate(VOC.get(c, c) for c in list(built_in().labels))),
}


def write(kind, folder):
    torch.manual_seed(0)
    stages = {"out_indices": [2, 3, 4]}
    if kind == "rt_detr":
        backbone = transformers.RTDetrResNetConfig(depths=[1] * 4, hidden_sizes=[32, 64, 128, 128], **stages)
        config = transformers.RTDetrConfig(backbone_config=backbone, encoder_in_channels=[64, 128, 128], **SMALL)
    else:
        backbone = transformers.HGNetV2Config(stage_num_blocks=[1] * 4, stage_numb_of_layers=[1] * 4, **stages)
        config = transformers.DFineConfig(backbone_config=backbone, **SMALL)
    model = transformers.AutoModelForObjectDetection.from_config(config).eval().requires_grad_(False)
    for name, weight in model.named_parameters():
        if weight.ndim > 1:
            weight.normal_(0, weight[0].numel() ** -0.5 * (1.4 if "backbone" in name else 0.1 if "bbox" in name else 1))
        elif "class_embed" in name:
            weight.zero_()
        elif name.endswith("weight"):
            weight.fill_(1)
    model.save_pretrained(folder)
    transformers.RTDetrImageProcessorPil().save_pretrained(folder)
    return model


def preset_for(folder, canvas="256, 256"):
    text = (PRESETS / "edge.toml").read_text().replace("facebook/detr-resnet-50", str(folder))
    text = text.replace("640, 480", canvas).replace(
        'ranges = "detr-resnet-50.ranges.json"', "confidences = [0.5, 0.6, 0.8]"
    )
    (folder / "preset.toml").write_text(text)
    return str(folder / "preset.toml")


@pytest.mark.parametrize("kind", ["rt_detr", "d_fine"])
def test_the_graph_gives_transformers_boxes_under_cocos_names(kind, tmp_path):
    model, image = write(kind, tmp_path), decode(PHOTO).image.resize((256, 256))
    expected = model(**transformers.RTDetrImageProcessorPil(do_resize=False)(image, return_tensors="pt"))
    pixels = torch.tensor(prepare.pixels(image, image.size))
    probabilities, corners, queries, cells = QueryDetectorGraph(tmp_path, (0.5, 0.6, 0.8))(pixels)
    ours = np.interp(expected.logits[0].sigmoid(), [0, 0.5, 0.6, 0.8, 1], [0, 0.7, 0.85, 0.98, 1])
    assert probabilities.numpy() == pytest.approx(ours, abs=1e-3)
    x, y, w, h = expected.pred_boxes[0].T
    assert corners.allclose(torch.stack([x - w / 2, y - h / 2, x + w / 2, y + h / 2], 1).clamp(0, 1), atol=1e-3)
    assert (queries.shape, len(cells)) == ((20, 3, 32), 16 * 16)
    assert list(class_names(tmp_path).values()) == list(built_in().labels)


@pytest.mark.parametrize("kind", ["rt_detr", "d_fine"])
def test_a_head_is_fitted_to_it_and_its_bundle_describes(kind, bundle, data, tmp_path):
    write(kind, folder := tmp_path / "random-detector")
    images = json.loads((data / "osie/annotations.json").read_bytes())["images"]
    (tmp_path / "annotations.json").write_text(json.dumps({"images": [i for i in images if i["split"] == "train"][:6]}))
    (tmp_path / "images").symlink_to(data / "osie/images")
    preset, ranker, out = preset_for(folder), str(tmp_path / "ranker.safetensors"), str(tmp_path / "bundle")
    commands = [["train", "ranker", str(tmp_path), "--preset", preset, "--out", ranker]]
    if kind == "d_fine":  # past the ranker, the two are alike
        commands += [["export", "--preset", preset, "--ranker", ranker, "--untrained", "--out", out]]
        commands += [["describe", "--json", "--bundle", out, str(PHOTO)]]
    results = [CliRunner().invoke(main, command, catch_exceptions=False) for command in commands]
    assert [result.exit_code for result in results] == [0] * len(commands), [result.output for result in results]
    assert "Fitted to 6 photos" in results[0].stdout
    if kind == "d_fine":
        assert json.loads(results[-1].stdout)["objects"]


def test_a_detector_of_one_size_needs_a_square_canvas(tmp_path):
    write("rt_detr", tmp_path)
    with pytest.raises(FirstsightError, match="square canvas"):
        build.DetectorSource(load_preset(preset_for(tmp_path, "640, 480")).detector)
