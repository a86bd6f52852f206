import json
import math

import numpy as np
import pytest
import scipy.io
import torch
from click.testing import CliRunner
from safetensors.torch import load_file

from firstsight.cli import main
from firstsight.errors import FirstsightError
from firstsight.meaning.scene import Box
from firstsight_export import osie, trained
from firstsight_export.build import DetectorSource
from firstsight_export.graph_head import GraphHead, rank_loss
from firstsight_export.preset import load_preset


def test_the_head_matches_the_authors_outputs(shared):
    vector = load_file(shared / "reference/qag_head_vector.safetensors")
    head, prefix = GraphHead(16), "sem_seg_head.predictor."
    head.load_state_dict({name.removeprefix(prefix): value for name, value in vector.items() if prefix in name})
    scores, sides, _ = head(vector["input.queries"])
    torch.testing.assert_close(scores, vector["expected.scores"], atol=2e-6, rtol=0)
    torch.testing.assert_close(sides, vector["expected.side_scores"], atol=2e-6, rtol=0)


def test_at_full_width_the_head_is_qagnets_size():
    assert sum(parameter.numel() for parameter in GraphHead(256).parameters()) == 3_309_611


def test_empty_slots_change_no_score():
    torch.manual_seed(0)
    head, nodes = GraphHead(8), torch.randn(9, 6, 8)
    torch.testing.assert_close(head(nodes, torch.tensor([1.0] * 4 + [0.0] * 2))[0][:4], head(nodes[:, :4])[0])


def test_the_rank_loss_on_a_worked_example():
    scores, ranks = torch.tensor([[0.0, 1.0, 3.0, 9.0]]), torch.tensor([[2.0, 1.0, 0.0, 0.0]])
    expected = (math.log1p(math.e) + 2 * math.log1p(math.e**3) + math.log1p(math.e**2)) / 4
    assert rank_loss(scores, ranks, torch.tensor([[1.0, 1, 1, 0]])).item() == pytest.approx(expected)
    assert rank_loss(scores, ranks, torch.tensor([[1.0, 0, 0, 0]])).item() == 0


def test_a_fixation_goes_to_the_smallest_box_and_the_first_goes_nowhere():
    observer = np.array([[5, 5, 1], [5, 5, 1], [50, 50, 1], [51, 50, 1], [500, 500, 1]])
    assert osie.fixation_counts([observer], [Box(0, 0, 100, 100), Box(0, 0, 10, 10)]).tolist() == [2, 1]


def test_the_official_download_is_read_zero_based(tmp_path):
    subject = {"fix_x": [11.0, 21.0], "fix_y": [31.0, 41.0], "fix_duration": [200, 300]}
    lone = {"fix_x": 1.0, "fix_y": 1.0, "fix_duration": 100}
    images = [{"img": name, "subjects": np.array([subject, lone], object)} for name in ("1001.jpg", "1002.jpg")]
    (tmp_path / "data/eye").mkdir(parents=True)
    scipy.io.savemat(tmp_path / "data/eye/fixations.mat", {"fixations": np.array(images, object)})
    photo = osie.load(tmp_path)[0]
    assert photo.path == tmp_path / "data/stimuli/1001.jpg"
    assert [rows.tolist() for rows in photo.fixations] == [[[10, 30, 200], [20, 40, 300]], [[0, 0, 100]]]


def test_training_reads_only_the_train_split_and_records_its_detector(bundle, data, tmp_path):
    images = json.loads((data / "osie/annotations.json").read_bytes())["images"]
    chosen = [image for image in images if image["split"] == "train"][:8]
    unreadable = chosen[0] | {"split": "test", "file_name": "missing.jpg"}
    (tmp_path / "annotations.json").write_text(json.dumps({"images": [*chosen, unreadable]}))
    (tmp_path / "images").symlink_to(data / "osie/images")
    out = tmp_path / "ranker.safetensors"
    result = CliRunner().invoke(main, ["train", "ranker", str(tmp_path), "--out", str(out)])
    assert "Fitted to 8 photos" in result.stdout

    fitted_to = DetectorSource(load_preset("edge").detector).fitted_to
    assert all(tensor.isfinite().all() for tensor in trained.load_ranker(out, fitted_to).state_dict().values())
    for name in ("detector_sha256", "canvas", "preparation"):
        with pytest.raises(FirstsightError, match=f"fitted with {name}"):
            trained.load_ranker(out, fitted_to | {name: "other"})
