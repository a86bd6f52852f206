"""The VLM on llama.cpp's own multimodal path: libmtmd for the image, libllama for the words."""

import contextlib
import ctypes
import io
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import llama_cpp
from llama_cpp import mtmd_cpp as mtmd
from PIL import Image

from firstsight.bundle.manifest import LanguageSpec, PairSpec
from firstsight.engines.onnx import cores
from firstsight.errors import FirstsightError
from firstsight.model.inputs import pair_pixels
from firstsight.vision.frame import decode

_QUIET = llama_cpp.llama_log_callback(lambda level, text, data: None)
_TRIAL = "Describe this image in one short sentence."
_TRIAL_TOKENS = 10


@dataclass(frozen=True)
class Choice:
    language: Path
    tower: Path
    tower_flash: bool = False  # flash attention
    language_flash: bool = False


def fastest(languages: list[Path], towers: list[Path], spec: LanguageSpec | PairSpec, gpu: bool, jpeg: bytes) -> Choice:
    """Each half is tried by itself, since their times add up."""

    def time_s(choice: Choice, image: bytes | None) -> float:
        with contextlib.closing(LlamaPeer(choice, spec, gpu)) as peer:
            start = time.perf_counter()
            peer.show(image) if image else peer.rehearse()
            return time.perf_counter() - start

    choices = [Choice(each, towers[0], language_flash=flash) for each in languages for flash in (False, True)]
    best = min(choices, key=lambda choice: time_s(choice, None))
    choices = [replace(best, tower=each, tower_flash=flash) for each in towers for flash in (False, True)]
    return min(choices, key=lambda choice: time_s(choice, jpeg))


class LlamaPeer:
    def __init__(self, choice: Choice, spec: LanguageSpec | PairSpec, gpu: bool) -> None:
        self._spec, self._jpeg, self._image_end = spec, b"", 0
        batch_tokens = max(512, spec.image_tokens)
        mtmd.mtmd_helper_log_set(_QUIET, ctypes.c_void_p())
        self._llama = llama_cpp.Llama(
            str(choice.language),
            n_ctx=1024 if isinstance(spec, LanguageSpec) else 4096 + spec.image_tokens,  # a pair's tower may tile
            n_batch=batch_tokens,
            n_ubatch=batch_tokens,
            n_threads=cores(),
            n_threads_batch=cores(),
            n_gpu_layers=-gpu,
            flash_attn=choice.language_flash,
            verbose=False,
        )
        self._sampler = llama_cpp.llama_sampler_init_greedy()
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._llama.model)
        parameters = mtmd.mtmd_context_params_default()
        parameters.use_gpu, parameters.print_timings, parameters.n_threads = gpu, False, cores()
        parameters.flash_attn_type = int(choice.tower_flash)
        if isinstance(spec, PairSpec):
            parameters.image_max_tokens = spec.image_tokens
        if not (tower := mtmd.mtmd_init_from_file(bytes(choice.tower), self._llama.model, parameters)):
            raise FirstsightError(f"llama.cpp could not load {choice.tower.name}.")
        self._tower = tower
        self._memory = llama_cpp.llama_get_memory(self._llama.ctx)
        self.image_tokens = 0
        self.settings = ", ".join(
            f"{path.stem} {path.suffix[1:]} {'with' if flash else 'without'} flash attention"
            for path, flash in ((choice.language, choice.language_flash), (choice.tower, choice.tower_flash))
        )

    def close(self) -> None:
        mtmd.mtmd_free(self._tower)
        self._llama.close()

    def rehearse(self) -> None:
        """The language model's share of an answer, with text in place of the image."""
        self._decode([0] * self._spec.image_tokens)
        self._read(_TRIAL)
        for _ in range(_TRIAL_TOKENS):
            self._decode([0])

    def pieces(self, jpeg: bytes | None, prompt: str) -> Iterator[str]:
        # Recurrent memory cannot be trimmed, and a sliding window may have lost its start.
        trimmed = not jpeg and llama_cpp.llama_memory_seq_rm(self._memory, 0, self._image_end, -1)
        if not trimmed or llama_cpp.llama_memory_seq_pos_min(self._memory, 0) > 0:
            self.show(jpeg or self._jpeg)
        template = self._spec.template
        self._read(template.after_image + prompt + template.after_request)
        while True:
            token = llama_cpp.llama_sampler_sample(self._sampler, self._llama.ctx, -1)
            if llama_cpp.llama_vocab_is_eog(self._vocabulary, token):
                return
            yield self._llama.detokenize([token]).decode(errors="ignore")
            self._decode([token])

    def show(self, jpeg: bytes) -> None:
        llama_cpp.llama_memory_clear(self._memory, False)
        position = llama_cpp.llama_pos(self._read(self._spec.template.before_image))
        image = self._picture(jpeg)
        pixels = image.tobytes()
        bitmap = mtmd.mtmd_bitmap_init(*image.size, (ctypes.c_uint8 * len(pixels)).from_buffer_copy(pixels))
        chunks, marker = mtmd.mtmd_input_chunks_init(), mtmd.mtmd_default_marker()
        assert bitmap and chunks
        try:
            text = ctypes.pointer(mtmd.mtmd_input_text(marker, len(marker), False, True))
            _check(mtmd.mtmd_tokenize(self._tower, chunks, text, (mtmd.mtmd_bitmap_p_ctypes * 1)(bitmap), 1))
            count = mtmd.mtmd_input_chunks_size(chunks)
            parts = [part for index in range(count) if (part := mtmd.mtmd_input_chunks_get(chunks, index))]
            tiles = [part for part in parts if mtmd.mtmd_input_chunk_get_type(part) == mtmd.MTMD_INPUT_CHUNK_TYPE_IMAGE]
            if isinstance(self._spec, LanguageSpec):
                # mtmd always adds a tile to the overview. Here they are one picture, so it is charged for only one.
                parts = tiles = tiles[:1]
            self.image_tokens = sum(map(mtmd.mtmd_input_chunk_get_n_tokens, tiles))
            context, batch, sequence = self._llama.ctx, self._llama.n_batch, llama_cpp.llama_seq_id(0)
            for part in parts:
                _check(
                    mtmd.mtmd_helper_eval_chunk_single(
                        self._tower, context, part, position, sequence, batch, False, ctypes.pointer(position)
                    )
                )
            self._jpeg, self._image_end = jpeg, position.value
        finally:
            mtmd.mtmd_input_chunks_free(chunks)
            mtmd.mtmd_bitmap_free(bitmap)

    def _picture(self, jpeg: bytes) -> Image.Image:
        if isinstance(self._spec, PairSpec):
            return Image.fromarray(pair_pixels(decode(jpeg), self._spec))
        side_px = self._spec.image_px
        return Image.open(io.BytesIO(jpeg)).convert("RGB").resize((side_px, side_px), Image.Resampling.LANCZOS)

    def _read(self, text: str) -> int:
        tokens = self._llama.tokenize(text.encode(), add_bos=False, special=True)
        self._decode(tokens)
        return len(tokens)

    def _decode(self, tokens: list[int]) -> None:
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        _check(llama_cpp.llama_decode(self._llama.ctx, llama_cpp.llama_batch_get_one(array, len(tokens))))


def _check(status: int) -> None:
    if status:
        raise FirstsightError(f"llama.cpp's multimodal path failed with status {status}.")
