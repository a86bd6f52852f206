import numpy as np
import pytest
import torch
from torch.nn import functional

from firstsight.errors import FirstsightError
from firstsight.meaning.scene import Box, Scene, Thing
from firstsight.samples import PHOTO
from firstsight.vision import instances, prepare
from firstsight.vision.frame import decode
from firstsight_export.qagnet import load_qagnet
from tools import random_models

PREDICTOR = "sem_seg_head.predictor."


@pytest.fixture(scope="module")
def source():
    return random_models.mask2former()


@pytest.fixture(scope="module")
def checkpoint(source, tmp_path_factory):
    random_models.write_qagnet(source, path := tmp_path_factory.mktemp("qagnet") / "qagnet.pth")
    return path


def test_it_computes_what_transformers_mask2former_does(source, checkpoint):
    model, pixels = load_qagnet(checkpoint, 192), torch.tensor(prepare.pixels(decode(PHOTO).image, (192, 192)))
    image = (pixels - torch.tensor([123.675, 116.280, 103.530])) / torch.tensor([58.395, 57.120, 57.375])
    expected = source(image.permute(0, 3, 1, 2), output_hidden_states=True)
    queries = torch.stack(expected.transformer_decoder_hidden_states[1:])[:, :, 0]
    objectness, masks, ranks, _ = model(pixels)
    torch.testing.assert_close(model.queries(pixels)[0], queries, atol=2e-3, rtol=0)
    torch.testing.assert_close(objectness, expected.class_queries_logits[0].softmax(-1)[:, 0], atol=1e-3, rtol=0)
    torch.testing.assert_close(masks, expected.masks_queries_logits[0], atol=2e-2, rtol=1e-3)
    assert queries[-1].std(0).mean() > 0.1 and ranks.shape == (100,)
    head = [weight for name, weight in model.named_parameters() if ".relation_" in name]
    assert (len(head), sum(map(torch.numel, head))) == (172, 3_309_611)


def test_the_loader_lists_every_key_that_does_not_fit(checkpoint, tmp_path):
    weights = torch.load(checkpoint)["model"]
    del weights["backbone.res3.0.shortcut.norm.running_var"], weights[f"{PREDICTOR}relation_multifc.bias"]
    weights |= {f"{PREDICTOR}class_embed.weight": torch.zeros(81, 256), "backbone.patch_embed.weight": torch.zeros(1)}
    torch.save(weights, tmp_path / "bad.pth")
    with pytest.raises(FirstsightError) as refusal:
        load_qagnet(tmp_path / "bad.pth", 64)
    assert str(refusal.value).splitlines()[1:] == [
        "missing: backbone.res3.0.shortcut.norm.running_var",
        f"missing: {PREDICTOR}relation_multifc.bias",
        "unexpected: backbone.patch_embed.weight",
        f"misshapen: {PREDICTOR}class_embed.weight is [81, 256], not [2, 256]",
    ]


def test_a_bare_state_dict_with_the_older_query_name_loads(checkpoint, tmp_path):
    weights = torch.load(checkpoint)["model"]
    queries = weights[f"{PREDICTOR}static_query.weight"] = weights.pop(f"{PREDICTOR}query_feat.weight")
    torch.save(weights, tmp_path / "old.pth")
    assert load_qagnet(tmp_path / "old.pth", 64).sem_seg_head.predictor.query_feat.weight.equal(queries)


@pytest.mark.parametrize("content", [b"", b"<html>Sign in</html>", Box(0, 0, 1, 1), [1, 2]])
def test_a_file_that_is_not_weights_alone_is_refused(content, tmp_path):
    path = tmp_path / "download.pth"
    path.write_bytes(content) if isinstance(content, bytes) else torch.save(content, path)
    with pytest.raises(FirstsightError, match="weights"):
        load_qagnet(path, 64)


@pytest.mark.parametrize("seed", range(4))
def test_post_processing_matches_two_bilinear_resizes(seed):
    torch.manual_seed(seed)
    masks = functional.interpolate(torch.randn(1, 12, 4, 4) * 4 - 3, (16, 16), mode="bicubic")
    objectness, ranks = torch.rand(12) * 0.4 + 0.6, torch.randn(12)
    full = functional.interpolate(functional.interpolate(masks, (64, 64), mode="bilinear"), (48, 80), mode="bilinear")[
        0
    ]
    inside = full > 0
    confidences = objectness * (full.sigmoid() * inside).sum((1, 2)) / (inside.sum((1, 2)) + 1e-6)
    outputs = {"objectness": objectness.numpy(), "masks": masks[0].numpy(), "ranks": ranks.numpy()}
    found = instances.instances_of(outputs, 64, (80, 48), 16)
    assert 0 < len(found) < 12
    assert [each.query for each in found] == [
        q for q in ranks.argsort(descending=True).tolist() if confidences[q] > 0.7
    ]
    for each in found:
        y, x = inside[each.query].nonzero().T.tolist()
        assert each.corners == (min(x) / 80, min(y) / 48, (max(x) + 1) / 80, (max(y) + 1) / 48)
        assert each.coverage == pytest.approx(
            functional.avg_pool2d(inside[None, each.query].float(), (12, 20)).ravel().numpy()
        )
    features, coverage = instances.fusion_inputs(found, np.arange(12.0)[:, None], 16)
    assert features[: len(found), 0].tolist() == [each.query for each in found]
    assert coverage.shape == (16, 12) and not coverage[:, len(found) :].any()


def test_instances_order_the_detectors_things_and_invent_none():
    things = [
        Thing.detected(label, Box(x, 0, 20, 50), 0.99, 3 - x / 20, 0)
        for label, x in (("cup", 0), ("dog", 30), ("cat", 70))
    ]
    corners = [(0.7, 0, 0.9, 0.9), (0.0, 0.9, 1, 1), (0.7, 0, 0.9, 1), (0.31, 0, 0.5, 1)]
    found = [instances.Instance(0, 0.9, each, np.zeros(1)) for each in corners]
    scene = instances.reordered(Scene(100, 50, tuple(things)), found)
    assert [thing.label for thing in scene.boxed] == ["cat", "dog", "cup"]
    assert [thing.salience for thing in scene.boxed] == [0, -1, -2]
    assert instances.fusion_inputs([], np.ones((5, 3)), 4)[1].shape == (4, 5)
