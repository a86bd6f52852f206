"""The models that can write captions: a bundle's own, or any vision-language model in transformers."""

from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image

from firstsight.meaning.events import Request
from firstsight.meaning.scene import Scene
from firstsight.model import Completion, Prompt
from firstsight.pipeline import Pipeline
from firstsight.view import Unusable
from firstsight_export.captions import Complete


class TransformersWriter:
    def __init__(self, folder: Path) -> None:
        import torch
        from transformers import AutoProcessor

        from firstsight_export.fusion_training import placement
        from firstsight_export.vlm import load_vlm

        device, dtype = placement()
        self._processor, self._model = AutoProcessor.from_pretrained(folder), load_vlm(folder, dtype).to(device)
        if hasattr(self._processor.image_processor, "do_image_splitting"):
            self._processor.image_processor.do_image_splitting = False  # tiles cost 17 times as much
        self._generate = torch.inference_mode()(self._model.generate)

    def complete(self, image: Image.Image, prompt: Prompt) -> Completion:
        question = [{"role": "user", "content": [{"type": "image"}, {"type": "text", "text": prompt.request}]}]
        chat = self._processor.apply_chat_template(question, add_generation_prompt=True)
        text = chat + ("" if chat[-1].isspace() else " ") + prompt.opener
        inputs: Any = self._processor(text=[text], images=[image], return_tensors="pt")
        tokens = self._generate(
            **inputs.to(self._model.device, self._model.dtype), max_new_tokens=prompt.max_tokens, do_sample=False
        )[0]
        before, after = (
            self._processor.decode(part, skip_special_tokens=True) for part in (inputs.input_ids[0], tokens)
        )
        sentence, stop, _ = after[len(before) :].partition(".")
        return Completion(sentence + stop, finished=bool(stop) and sentence.startswith(" "))


def look(pipeline: Pipeline, writer: TransformersWriter | None, path: Path) -> tuple[Scene, Complete] | None:
    """The bundle always detects and ranks. It also writes, unless another writer is given."""
    view = pipeline.context(Request(path)).view
    try:
        view.check()
    except Unusable:
        return None
    if writer:
        return view.scene, partial(writer.complete, view.frame().image)
    return view.handle.scene or view.scene, lambda prompt: view.complete([prompt])[0]
