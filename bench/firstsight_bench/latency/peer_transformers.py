"""The VLM under transformers in float32."""

import io
from collections.abc import Iterator
from pathlib import Path

import torch
from PIL import Image
from transformers import AutoProcessor

from firstsight.bundle.manifest import LanguageSpec
from firstsight.engines.onnx import cores
from firstsight_export.vlm import load_vlm


class TransformersPeer:
    def __init__(self, folder: Path, spec: LanguageSpec, gpu: bool) -> None:
        torch.set_num_threads(cores())
        self._model = load_vlm(folder).to("cuda" if gpu and torch.cuda.is_available() else "cpu")
        # Left alone, the processor would enlarge the frame and cut it into 13 tiles.
        self._processor = AutoProcessor.from_pretrained(
            folder, do_image_splitting=False, size={"longest_edge": spec.image_px}
        )
        self.image_tokens = 0
        self.settings = f"float32 on {self._model.device.type}, {self._model.config._attn_implementation} attention"

    @torch.inference_mode()
    def pieces(self, jpeg: bytes, prompt: str) -> Iterator[str]:
        message = {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": prompt}]}
        text = self._processor.apply_chat_template([message], add_generation_prompt=True)
        inputs = self._processor(text=text, images=[Image.open(io.BytesIO(jpeg))], return_tensors="pt")
        self.image_tokens = int((inputs["input_ids"] == self._model.config.image_token_id).sum())
        out = self._model(**inputs.to(self._model.device), use_cache=True, logits_to_keep=1)
        while (token := out.logits[:, -1:].argmax(-1)).item() != self._processor.tokenizer.eos_token_id:
            yield self._processor.decode(token[0])
            out = self._model(input_ids=token, cache=out.cache, use_cache=True)
