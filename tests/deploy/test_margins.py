"""A correction is for the form of the model that it was measured on."""

from unittest import mock

import numpy as np
import pytest

from firstsight.engines import vlm


@pytest.mark.parametrize(
    ("backend", "precision", "margin"),
    [("cpu", "int8", 3 * 1.27 - 0.69), ("cpu", "float32", 3), ("cuda", "int8", 3), ("tensorrt", "float16", 3)],
)
def test_only_the_int8_tower_s_margins_are_corrected(bundle, monkeypatch, backend, precision, margin):
    llama = mock.MagicMock(length=0)
    llama.tokenize = lambda text, control=False: [int(text == " Yes")]
    llama.grow = lambda branches: {branch: np.array([1.0, 4.0]) for branch in branches}
    monkeypatch.setattr(vlm, "Llama", lambda *_, **__: llama)
    monkeypatch.setattr(vlm, "load_graph", mock.MagicMock())
    monkeypatch.setattr(type(bundle), "file", lambda self, name: name)
    model = vlm.Vlm(bundle, backend, precision)
    model.look(vlm.View(np.zeros(1), np.zeros(1), np.zeros(1)), reuse=False)
    assert model.probe(["Is the cat asleep?"]) == [pytest.approx(margin)]
