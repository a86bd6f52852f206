"""Small GGUF pairs of random weights, in architectures whose caches differ. They say nothing of accuracy."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import gguf
import numpy as np
from tokenizers.pre_tokenizers import ByteLevel

WIDTH, HEAD, LAYERS, PATCH_PX = 64, 32, 2, 16
GEMMA_GRID = 18  # its picture has more tokens than a usual batch
WORDS = ("Yes", "No", "The", "cup", "is", "red", "user")

CHATML = (
    "{% for turn in messages %}<|im_start|>{{ turn.role }}\n{{ turn.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
TURNS = (
    "{% for turn in messages %}<start_of_turn>{{ turn.role }}\n{{ turn.content | trim }}<end_of_turn>\n{% endfor %}"
    "{% if add_generation_prompt %}<start_of_turn>model\n{% endif %}"
)

Shapes = dict[str, tuple[int, ...]]


def write_pair(folder: Path, architecture: str, width: int = WIDTH, template: str | None = None) -> tuple[Path, Path]:
    """qwen3vl has M-RoPE and deepstack. gemma3 has a sliding window and lfm2 recurrence, with one tower."""
    model, mmproj = folder / f"{architecture}-{width}.gguf", folder / f"mmproj-{architecture}-{width}.gguf"
    with _writing(model, architecture) as (writer, shapes):
        size = _byte_pairs(writer) if architecture == "qwen3vl" else _sentence_pieces(writer)
        if template := (CHATML if architecture == "qwen3vl" else TURNS) if template is None else template:
            writer.add_chat_template(template)
        shapes |= _language(writer, architecture, width, size)
    with _writing(mmproj, "clip") as (writer, shapes):
        shapes |= _tower(writer) | (_qwen_ends if architecture == "qwen3vl" else _gemma_ends)(writer, width)
    return model, mmproj


@contextmanager
def _writing(path: Path, architecture: str) -> Iterator[tuple[gguf.GGUFWriter, Shapes]]:
    writer, random = gguf.GGUFWriter(path, architecture), np.random.default_rng(0)
    shapes: Shapes = {}
    yield writer, shapes
    for name, shape in shapes.items():
        values = random.standard_normal(shape, np.float32) / np.float32(np.sqrt(np.prod(shape[1:])))
        writer.add_tensor(name, values if len(shape) > 1 else values / 10 + name.endswith("weight"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _language(writer: gguf.GGUFWriter, architecture: str, width: int, vocabulary_size: int) -> Shapes:
    writer.add_block_count(LAYERS)
    writer.add_context_length(262144)
    writer.add_embedding_length(width)
    writer.add_feed_forward_length(2 * width)
    writer.add_head_count(width // HEAD)
    writer.add_head_count_kv([0, 1] if architecture == "lfm2" else 1)
    writer.add_key_length(HEAD)
    writer.add_value_length(HEAD)
    writer.add_layer_norm_rms_eps(1e-6)
    norms = ["attn_norm", "ffn_norm"]
    if architecture == "qwen3vl":
        writer.add_rope_dimension_sections([6, 5, 5, 0])
        writer.add_num_deepstack_layers(1)
    elif architecture == "gemma3":
        writer.add_sliding_window(128)
        norms += ["post_attention_norm", "post_ffw_norm"]
    else:
        writer.add_shortconv_l_cache(3)
    square, narrow, up = (width, width), (HEAD, width), (2 * width, width)
    common: Shapes = {"ffn_gate": up, "ffn_up": up, "ffn_down": up[::-1], **dict.fromkeys(norms, (width,))}
    attention: Shapes = {"attn_q": square, "attn_k": narrow, "attn_v": narrow, "attn_output": square}
    attention |= {"attn_q_norm": (HEAD,), "attn_k_norm": (HEAD,)}
    recurrent = {"shortconv.conv": (width, 3), "shortconv.in_proj": (3 * width, width), "shortconv.out_proj": square}
    shapes: Shapes = {"token_embd": (vocabulary_size, width), "output": (vocabulary_size, width)}
    shapes["token_embd_norm" if architecture == "lfm2" else "output_norm"] = (width,)
    for index in range(LAYERS):
        layer = common | (recurrent if architecture == "lfm2" and not index else attention)
        shapes |= {f"blk.{index}.{name}": shape for name, shape in layer.items()}
    return {f"{name}.weight": shape for name, shape in shapes.items()}


def _byte_pairs(writer: gguf.GGUFWriter) -> int:
    controls = ["<|endoftext|>", "<|im_end|>", "<|im_start|>", "<|vision_start|>", "<|vision_end|>"]
    words = _prefixes("Ġ")
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("qwen2")
    writer.add_token_merges([f"{word[:-1]} {word[-1]}" for word in words])
    return _add_tokens(writer, controls, [], sorted(ByteLevel.alphabet()) + words, beginning=False)


def _sentence_pieces(writer: gguf.GGUFWriter) -> int:
    """It puts a space before any text, as Vicuna's and Mistral's do."""
    controls = ["<bos>", "<end_of_turn>", "<start_of_turn>", "<start_of_image>", "<end_of_image>"]
    writer.add_tokenizer_model("llama")
    writer.add_add_space_prefix(True)
    pieces = ["▁", *map(chr, range(33, 127)), *_prefixes("▁")]
    return _add_tokens(writer, controls, [f"<0x{byte:02X}>" for byte in range(256)], pieces, beginning=True)


def _prefixes(space: str) -> list[str]:
    words = [lead + word for lead in (space, "") for word in WORDS]
    return list(dict.fromkeys(word[:end] for word in words for end in range(2, len(word) + 1)))


def _add_tokens(
    writer: gguf.GGUFWriter, controls: list[str], bytes_: list[str], words: list[str], beginning: bool
) -> int:
    kind = gguf.TokenType
    kinds = {kind.CONTROL: controls, kind.USER_DEFINED: ["<think>", "</think>"], kind.BYTE: bytes_, kind.NORMAL: words}
    writer.add_token_list([token for tokens in kinds.values() for token in tokens])
    writer.add_token_types(types := [each for each, tokens in kinds.items() for _ in tokens])
    writer.add_bos_token_id(0)
    writer.add_eos_token_id(1)
    writer.add_add_bos_token(beginning)
    return len(types)


def _tower(writer: gguf.GGUFWriter) -> Shapes:
    writer.add_clip_has_vision_encoder(True)
    writer.add_vision_patch_size(PATCH_PX)
    writer.add_vision_image_size(GEMMA_GRID * PATCH_PX)
    writer.add_vision_embedding_length(WIDTH)
    writer.add_vision_feed_forward_length(2 * WIDTH)
    writer.add_vision_block_count(1)
    writer.add_vision_head_count(WIDTH // HEAD)
    writer.add_vision_attention_layernorm_eps(1e-6)
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_mean([0.5] * 3)
    writer.add_vision_image_std([0.5] * 3)
    layer: Shapes = {"attn_qkv": (3 * WIDTH, WIDTH), "attn_out": (WIDTH, WIDTH), "ln1": (WIDTH,), "ln2": (WIDTH,)}
    layer |= {"ffn_up": (2 * WIDTH, WIDTH), "ffn_down": (WIDTH, 2 * WIDTH)}
    shapes = {f"v.blk.0.{name}": shape for name, shape in layer.items()}
    shapes |= {"v.patch_embd": (WIDTH, 3, PATCH_PX, PATCH_PX), "v.post_ln": (WIDTH,)}
    return _with_biases(shapes) | {"v.position_embd.weight": (GEMMA_GRID**2, WIDTH)}


def _qwen_ends(writer: gguf.GGUFWriter, width: int) -> Shapes:
    writer.add_clip_projector_type(gguf.VisionProjectorType.QWEN3VL)
    writer.add_vision_projection_dim(width)
    writer.add_vision_spatial_merge_size(2)
    writer.add_vision_is_deepstack_layers([True])
    merged = 4 * WIDTH
    shapes: Shapes = {"mm.0": (merged, merged), "mm.2": (width, merged), "v.deepstack.0.norm": (merged,)}
    shapes |= {"v.deepstack.0.fc1": (merged, merged), "v.deepstack.0.fc2": (width, merged)}
    return _with_biases(shapes) | {"v.patch_embd.weight.1": (WIDTH, 3, PATCH_PX, PATCH_PX)}


def _gemma_ends(writer: gguf.GGUFWriter, width: int) -> Shapes:
    writer.add_clip_projector_type(gguf.VisionProjectorType.GEMMA3)
    writer.add_vision_projection_dim(width)
    writer.add_vision_projector_scale_factor(1)
    return {"mm.input_projection.weight": (WIDTH, width), "mm.soft_emb_norm.weight": (WIDTH,)}


def _with_biases(shapes: Shapes) -> Shapes:
    weights = {f"{name}.weight": shape for name, shape in shapes.items()}
    return weights | {f"{name}.bias": shape[:1] for name, shape in shapes.items()}
