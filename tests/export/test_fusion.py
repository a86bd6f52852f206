import random

import numpy as np
import pytest
import safetensors.torch
import torch

from firstsight.errors import FirstsightError
from firstsight.meaning.events import Request
from firstsight.model import Prompt
from firstsight.model.inputs import inputs_of
from firstsight.model.vlm import Vlm
from firstsight.samples import PHOTOS
from firstsight.vision.frame import decode
from firstsight_export import build, fusion_training
from firstsight_export.caption_set import PAPER_PROMPT
from firstsight_export.fusion import Fusion
from firstsight_export.fusion_training import Branch, Learner
from firstsight_export.preset import WEIGHTS, load_preset


def views(pipeline):
    language = pipeline.bundle.manifest.language
    return [
        inputs_of(frame, pipeline.tools.sight.salience.rank(frame, 60), language, None)[0]
        for frame in map(decode, PHOTOS)
    ]


@pytest.mark.parametrize("kind", ["static", "cnn", "mlp"])
def test_untrained_fusion_is_the_base_model_and_trained_fusion_is_local(kind):
    torch.manual_seed(0)
    fusion, tokens, features, coverage = (
        Fusion(kind, 5, 8).eval(),
        torch.randn(64, 8),
        torch.randn(1, 5),
        torch.zeros(64, 1),
    )
    coverage[0] = 1
    assert fusion(tokens, features, coverage).equal(tokens)
    torch.nn.init.normal_(fusion.layer.weight)
    changed = (fusion(tokens, features, coverage) != fusion(tokens, -features, coverage)).any(dim=1)
    assert changed.nonzero().ravel().tolist() == ([0, 1, 2, 8, 9, 10, 16, 17, 18] if kind == "cnn" else [0])


def test_swapping_the_salience_features_changes_the_exported_models_logits(pipeline):
    coffee, cat = views(pipeline)
    vlm, logits = Vlm(pipeline.bundle, "cpu", "int8"), []
    for features in (coffee.features, cat.features, coffee.features):
        vlm.look(coffee._replace(features=features))
        logits.append(vlm._ask([vlm._tokens_of(Prompt(PAPER_PROMPT))])[0][1])
    vlm.close()
    assert np.array_equal(logits[0], logits[2])
    assert np.abs(logits[0] - logits[1]).max() > 0.1


def test_the_shipped_model_speaks_briefly_and_plainly_and_still_answers(pipeline):
    view = pipeline.context(Request(PHOTOS[1])).view
    [unguided] = view.complete([Prompt(PAPER_PROMPT, max_tokens=60, one_sentence=False)])
    assert unguided.finished and unguided.text.startswith(" The cat is ") and "image" not in unguided.text
    assert "cat" in view.complete([Prompt("What animal is this?")])[0].text.lower()
    cat, giraffe = view.margins([Prompt("Is there a cat?"), Prompt("Is there a giraffe?")])
    assert cat > 1 > -1 > giraffe


def test_one_presets_fusion_is_refused_by_another(bundle, tmp_path):
    with pytest.raises(FirstsightError, match="fitted with vlm"):
        build.export(load_preset("edge").with_fusion(load_preset("tiny").vlm.fusion), tmp_path / "bundle")
    assert load_preset("edge").with_fusion(None).vlm.detail_margins is None
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 25e6


@pytest.fixture(scope="module")
def sight(paper):
    return build.Sight(load_preset(str(paper.preset)))


def test_questions_packed_into_one_pass_do_not_see_each_other(sight, monkeypatch):
    monkeypatch.setattr(fusion_training, "placement", lambda: ("cpu", torch.float32))
    learner, chance, image = Learner(sight, "mlp"), random.Random(0), torch.randn(9, 256)
    branches = [Branch(chance.choices(range(999), k=5), chance.choices(range(999), k=length)) for length in (4, 1, 3)]
    alone = torch.cat([learner.logits(image, [branch]) for branch in branches])
    torch.testing.assert_close(learner.logits(image, branches), alone, atol=1e-4, rtol=0)


def test_training_lowers_the_loss_and_resumes_to_the_same_weights(paper, sight, tmp_path, monkeypatch):
    captions, losses, real = paper.fusion.with_name("captions.json"), [], Learner.learn

    def train(name, stop_at=None):
        def recorded(*arguments, **options):
            if len(losses) == stop_at:
                raise KeyboardInterrupt
            losses.append((result := real(*arguments, **options))[0])
            return result

        losses.clear()
        monkeypatch.setattr(Learner, "learn", recorded)
        fusion_training.train(sight, captions, tmp_path / f"{name}.safetensors", tmp_path / name, "mlp", 10)
        return safetensors.torch.load_file(tmp_path / f"{name}.safetensors")

    monkeypatch.setattr(fusion_training, "SAVE_EVERY_S", 0)
    whole = train("whole")
    assert sum(losses[-4:]) < sum(losses[:4])
    monkeypatch.setattr(fusion_training, "RECOMPUTED_FROM", 0)  # as for a large model, which must change nothing
    with pytest.raises(KeyboardInterrupt):
        train("parted", stop_at=9)
    assert not (tmp_path / "parted.safetensors").exists()
    torch.testing.assert_close(train("parted"), whole)
    assert len(losses) == 20 - 8
