"""A correction is for the form of the model that it was measured on."""

from threading import Event

import pytest

from firstsight import languages
from firstsight.meaning.events import Request
from firstsight.model import Handle, Prompt
from firstsight.model.fused import FusedModel
from firstsight.modes.context import Context
from firstsight.samples import PHOTO
from firstsight.view.tools import Tools
from firstsight.wearer import Wearer


@pytest.mark.parametrize(
    ("backend", "precision", "margin"),
    [("cpu", "int8", 3 * 1.27 - 0.69), ("cpu", "float32", 3), ("cuda", "int8", 3), ("tensorrt", "float16", 3)],
)
def test_only_the_int8_tower_s_margins_are_corrected(bundle, pipeline, monkeypatch, backend, precision, margin):
    model = FusedModel(bundle, backend, precision)
    monkeypatch.setattr(model, "look", lambda glance, cancel: Handle(None))
    monkeypatch.setattr(model, "score", lambda asked, texts, cancel: [[{" Yes": -1.0, " No": -4.0}[t] for t in texts]])
    tools = Tools(bundle, pipeline.tools.sight, model, languages.load(), languages.of_print())
    view = Context(Request(PHOTO), tools, Wearer(), Event()).view
    assert view.margins([Prompt("Is the cat asleep?")]) == [pytest.approx(margin)]
