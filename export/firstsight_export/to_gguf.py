"""A Llama-family language model as GGUF, converted one tensor at a time."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import torch
from torch import Tensor
from transformers.models.llama.modeling_llama import LlamaDecoderLayer

from firstsight.bundle.manifest import Quantization
from firstsight.engines.llama import quantize
from firstsight.errors import FirstsightError
from firstsight_export.fusion import Adapter
from firstsight_export.vlm import Checkpoint, language_of


class Language:
    """The checkpoint's language model with an adapter merged in. Only one decoder layer is in memory at a time."""

    def __init__(self, checkpoint: Checkpoint, adapter: Adapter | None) -> None:
        self.checkpoint, self.adapter, self.config = checkpoint, adapter, checkpoint.config.text_config
        model = checkpoint.without_layers()
        self._ends, self._head = language_of(model), model.lm_head
        self._stored = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, self.config.num_hidden_layers)
        with torch.device("meta"):
            wanted = {name: list(t.shape) for name, t in LlamaDecoderLayer(self.config, 0).state_dict().items()}
        for index in range(self.config.num_hidden_layers):
            if checkpoint.layer_shapes(index) != wanted:
                raise FirstsightError(f"Layer {index} of the language model in {checkpoint.folder} is incomplete.")

    def stored(self, name: str) -> str:
        """A tensor's name in the GGUF."""
        return str(self._stored.get_name(name, try_suffixes=(".weight",)))

    def shapes(self) -> Iterator[tuple[str, list[int]]]:
        """In the order of `tensors`."""
        yield from ((name, list(tensor.shape)) for name, tensor in self._end_tensors().items())
        for index in range(self.config.num_hidden_layers):
            for name, shape in self.checkpoint.layer_shapes(index).items():
                yield f"model.layers.{index}.{name}", shape

    def tensors(self) -> Iterator[tuple[str, Tensor]]:
        yield from self._end_tensors().items()
        for index in range(self.config.num_hidden_layers):
            yield from self._layer(index)

    @torch.no_grad()
    def logits(self, tokens: list[int]) -> np.ndarray:
        """By transformers' own layers, for comparison."""
        [state] = self._through_layers([self.embedded(tokens)], lambda name, inputs: None)
        return self._head(self._ends.norm(state)).numpy()

    @torch.no_grad()
    def importance(self, sequences: list[Tensor]) -> dict[str, np.ndarray]:
        """The mean square of each matrix's inputs, over these sequences of embeddings."""
        squares: dict[str, list[Tensor]] = defaultdict(list)
        # The first position is attention's sink, whose huge values would drown all the others.
        self._through_layers(sequences, lambda name, inputs: squares[name].append(inputs[0, 1:].square().mean(dim=0)))
        return {name: torch.stack(each).mean(dim=0).numpy() for name, each in squares.items()}

    def embedded(self, tokens: list[int]) -> Tensor:
        return self._ends.embed_tokens(torch.tensor(tokens))

    def _through_layers(self, sequences: list[Tensor], watch: Callable[[str, Tensor], None]) -> list[Tensor]:
        """`watch` is given each matrix's name and inputs."""
        states = [each[None] for each in sequences]
        for index in range(self.config.num_hidden_layers):
            with torch.device("meta"):
                layer = LlamaDecoderLayer(self._ends.config, index).eval()
            layer.load_state_dict(dict(self._layer(index)), assign=True)
            for name, module in layer.named_modules(prefix=f"model.layers.{index}"):
                if isinstance(module, torch.nn.Linear):
                    module.register_forward_pre_hook(lambda _, inputs, name=name: watch(f"{name}.weight", inputs[0]))
            for number, state in enumerate(states):
                length = state.shape[1]
                positions = self._ends.rotary_emb(state, torch.arange(length)[None])
                future = torch.full((1, 1, length, length), -torch.inf).triu(1)
                states[number] = layer(state, attention_mask=future, position_embeddings=positions)
        return [state[0] for state in states]

    def _layer(self, index: int) -> Iterator[tuple[str, Tensor]]:
        for name, tensor in self.checkpoint.layer(index):
            yield name, self.adapter.merged(index, name, tensor) if self.adapter else tensor

    def _end_tensors(self) -> dict[str, Tensor]:
        return {
            "model.embed_tokens.weight": self._ends.embed_tokens.weight,
            "model.norm.weight": self._ends.norm.weight,
            "lm_head.weight": self._head.weight,
        }


def write_gguf(
    language: Language, quantization: Quantization, path: Path, importance: dict[str, np.ndarray] | None = None
) -> None:
    draft = path.with_suffix(".float16")
    try:
        write_float16(language, draft)
        quantize(draft, path, quantization, {language.stored(name): each for name, each in (importance or {}).items()})
    finally:
        draft.unlink(missing_ok=True)


def write_float16(language: Language, path: Path) -> None:
    config = language.config
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_dimension_count(config.head_dim)
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_vocab_size(config.vocab_size)
    _add_tokenizer(writer, language.checkpoint.folder, config.vocab_size)

    def stored_type(dimensions: int) -> np.dtype:
        return np.dtype(np.float16 if dimensions == 2 else np.float32)

    for name, shape in language.shapes():
        kind = stored_type(len(shape))
        writer.add_tensor_info(language.stored(name), shape, kind, int(np.prod(shape)) * kind.itemsize)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for name, tensor in language.tensors():
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # transformers rotates a head's two halves against each other, llama.cpp its neighbouring pairs.
            tensor = tensor.reshape(-1, 2, config.head_dim // 2, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        writer.write_tensor_data((tensor.half() if tensor.ndim == 2 else tensor).numpy())
    writer.close()


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, size: int) -> None:
    stored = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = [f"[PAD{index}]" for index in range(size)]
    types = [gguf.TokenType.UNUSED] * size
    for text, index in stored["model"]["vocab"].items():
        tokens[index], types[index] = text, gguf.TokenType.NORMAL
    for added in stored["added_tokens"]:
        tokens[added["id"]] = added["content"]
        types[added["id"]] = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
    sentencepiece = bool(stored["model"].get("byte_fallback"))
    if sentencepiece:
        for byte in range(256):
            types[stored["model"]["vocab"][f"<0x{byte:02X}>"]] = gguf.TokenType.BYTE
        writer.add_tokenizer_model("llama")
        writer.add_token_scores(_scores(tokens, stored["model"]["merges"]))
        writer.add_add_space_prefix(False)  # a prompt is tokenized in pieces, and its template holds the spaces
    else:
        writer.add_tokenizer_model("gpt2")
        writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(types)
    gguf.SpecialVocab(folder, load_merges=not sentencepiece, n_vocab=size).add_to_gguf(writer, quiet=True)


def _scores(tokens: list[str], merges: list[Any]) -> list[float]:
    """llama.cpp joins the pair that makes the piece of highest score, and transformers the first pair in `merges`."""
    first: dict[str, int] = {}
    for rank, pair in enumerate(merges):
        first.setdefault("".join(pair).replace(" ", ""), rank)  # a pair is a list, or two words in one string
    return [-float(first.get(token, len(merges))) for token in tokens]
