"""llama.cpp through its low-level interface. Its signatures move between releases, so every call is here."""

import ctypes
import logging
import platform
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import llama_cpp as lib
import numpy as np

from firstsight.bundle.manifest import Quantization
from firstsight.engines.onnx import cores
from firstsight.errors import Cancelled, FirstsightError

BATCH_TOKENS = 256  # llama.cpp kills the process if one call brings more
BRANCHES = 4
_TRUNK = BRANCHES  # its number among llama.cpp's sequences
_ABORTED = 2
_SENSITIVE = rb"attn_[kv]\.|blk\.[0-3]\.ffn_down"  # a tenth of the weights, and half of the harm that four bits do

log = logging.getLogger(__name__)


def has_gpu() -> bool:
    """Whether this build of llama.cpp finds a GPU. PyPI's source builds without one unless it is told."""
    logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)  # it reports a cancelled batch as an error
    lib.llama_backend_init()
    return lib.llama_supports_gpu_offload()


def has_metal() -> bool:
    """On Apple silicon llama.cpp has the GPU to itself, since the graphs have no back end for it."""
    return (platform.system(), platform.machine()) == ("Darwin", "arm64") and has_gpu()


def quantize(
    source: Path, target: Path, quantization: Quantization, importance: Mapping[str, np.ndarray] | None = None
) -> None:
    """`importance` has the mean square of each input of a matrix, so that rounding spares the columns that count.

    With it, the most sensitive matrices also stay in eight bits.
    """
    logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)  # it reports every tensor
    lib.llama_backend_init()
    options = lib.llama_model_quantize_default_params()
    options.ftype, options.nthread = getattr(lib, f"LLAMA_FTYPE_MOSTLY_{quantization}"), cores()
    if importance:
        columns = {name.encode(): np.ctypeslib.as_ctypes(each.astype(np.float32)) for name, each in importance.items()}
        entries = [lib.llama_model_imatrix_data(name, each, len(each)) for name, each in columns.items()]
        options.imatrix = (lib.llama_model_imatrix_data * (len(entries) + 1))(*entries)  # an empty one ends it
        spared = lib.llama_model_tensor_override(_SENSITIVE, lib.GGML_TYPE_Q8_0)
        options.tt_overrides = (lib.llama_model_tensor_override * 2)(spared)
        options.token_embedding_type = lib.GGML_TYPE_Q8_0
    if lib.llama_model_quantize(bytes(source), bytes(target), ctypes.byref(options)):
        raise FirstsightError(f"llama.cpp could not write {target}. Is the disk full?")


class Llama:
    """A trunk of tokens and embeddings, and branches that each carry on from it.

    A step for all the branches at once costs little more than a step for one, since the weights are read only once.
    """

    def __init__(self, path: Path, context_tokens: int, cancelled: Callable[[], bool], gpu: bool = False) -> None:
        logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL)  # it reports a cancelled batch as an error
        lib.llama_backend_init()
        if gpu and not has_gpu():
            log.warning("llama.cpp was built without CUDA, so detail runs on the CPU. Run firstsight doctor.")
        model_options = lib.llama_model_default_params()
        model_options.n_gpu_layers = -1 if gpu else 0
        model_options.load_mode = lib.LLAMA_LOAD_MODE_NONE  # mapped, weights that it repacks would be resident twice
        model = lib.llama_model_load_from_file(bytes(path), model_options)
        if not model:
            raise FirstsightError(f"llama.cpp cannot load {path}.")
        options = lib.llama_context_default_params()
        options.n_ctx = context_tokens
        options.n_seq_max, options.kv_unified = BRANCHES + 1, True  # so that the branches share the trunk's cells
        options.n_batch = options.n_ubatch = BATCH_TOKENS
        options.op_offload = gpu  # otherwise a CUDA build sends long batches to the GPU even with no layer there
        options.n_threads = options.n_threads_batch = cores()
        context, vocabulary = lib.llama_init_from_model(model, options), lib.llama_model_get_vocab(model)
        if not context or not vocabulary:
            raise FirstsightError(f"llama.cpp has too little memory to run {path}.")
        self._model, self._context, self._vocabulary = model, context, vocabulary
        self._cancelled = cancelled
        self._vocabulary_size = lib.llama_vocab_n_tokens(vocabulary)
        self._width = lib.llama_model_n_embd(model)
        self._tokens = lib.llama_batch_init(BATCH_TOKENS, 0, 1)
        self._embeddings = lib.llama_batch_init(BATCH_TOKENS, self._width, 1)
        self._memory = lib.llama_get_memory(context)
        self._lengths = [0] * (BRANCHES + 1)
        self.context_tokens = context_tokens

    @property
    def length(self) -> int:
        """Of the trunk."""
        return self._lengths[_TRUNK]

    def close(self) -> None:
        lib.llama_batch_free(self._tokens)
        lib.llama_batch_free(self._embeddings)
        lib.llama_free(self._context)
        lib.llama_model_free(self._model)

    def tokenize(self, text: str, control: bool = False) -> list[int]:
        """Without `control`, text that looks like a control token stays text."""
        data = text.encode(errors="replace")
        tokens = (lib.llama_token * (len(data) + 1))()
        return tokens[: lib.llama_tokenize(self._vocabulary, data, len(data), tokens, len(tokens), False, control)]

    def piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(256)
        return buffer[: lib.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, False)]  # type: ignore[return-value]

    def ends_turn(self, token: int) -> bool:
        return lib.llama_vocab_is_eog(self._vocabulary, token) or lib.llama_vocab_is_control(self._vocabulary, token)

    def rewind(self, length: int) -> None:
        """Cut the trunk back to this length, and every branch off."""
        for branch in range(BRANCHES):
            lib.llama_memory_seq_rm(self._memory, branch, -1, -1)
        lib.llama_memory_seq_rm(self._memory, _TRUNK, length, -1)
        self._lengths = [0] * BRANCHES + [length]

    def erase(self) -> None:
        """Rewinding only marks the cache's cells as free. This overwrites them."""
        lib.llama_memory_clear(self._memory, True)
        self._lengths = [0] * (BRANCHES + 1)

    def fork(self, count: int) -> None:
        """Start this many new branches, numbered from 0, in place of any that there were."""
        self.rewind(self.length)
        for branch in range(count):
            lib.llama_memory_seq_cp(self._memory, _TRUNK, branch, -1, -1)
            self._lengths[branch] = self.length

    def feed(self, tokens: Sequence[int]) -> np.ndarray:
        """Extend the trunk, and return the logits of the token that would come next."""
        return self.grow({_TRUNK: tokens})[_TRUNK]

    def grow(self, branches: Mapping[int, Sequence[int]]) -> dict[int, np.ndarray]:
        """Extend each of these branches, and return its next token's logits."""
        queue = [(branch, token) for branch, tokens in branches.items() for token in tokens]
        ends = {branch: index for index, (branch, _) in enumerate(queue)}
        logits = {}
        for start in range(0, len(queue), BATCH_TOKENS):
            part = queue[start : start + BATCH_TOKENS]
            for index, (_, token) in enumerate(part):
                self._tokens.token[index] = token
            wanted = {end - start: branch for branch, end in ends.items() if start <= end < start + len(part)}
            self._decode(self._tokens, [branch for branch, _ in part], list(wanted))
            for index, branch in wanted.items():
                row = lib.llama_get_logits_ith(self._context, index)
                logits[branch] = np.ctypeslib.as_array(row, (self._vocabulary_size,)).copy()
        return logits

    def feed_embeddings(self, rows: np.ndarray) -> None:
        rows = np.ascontiguousarray(rows, np.float32).reshape(len(rows), self._width)
        for start in range(0, len(rows), BATCH_TOKENS):
            part = rows[start : start + BATCH_TOKENS]
            ctypes.memmove(self._embeddings.embd, part.ctypes.data, part.nbytes)
            self._decode(self._embeddings, [_TRUNK] * len(part), outputs=[])

    def _decode(self, batch: lib.llama_batch, sequences: Sequence[int], outputs: Sequence[int]) -> None:
        """`sequences` says whose each row of the batch is, and `outputs` which rows get logits."""
        if self._cancelled():
            raise Cancelled
        batch.n_tokens, lengths = len(sequences), list(self._lengths)
        for index, sequence in enumerate(sequences):
            batch.pos[index] = lengths[sequence]  # type: ignore[call-overload]
            batch.n_seq_id[index] = 1
            batch.seq_id[index][0] = sequence
            batch.logits[index] = index in outputs
            lengths[sequence] += 1
        # The callback takes the GIL after every node, which is worth it only for a long batch.
        long = len(sequences) > 8
        abort = lib.ggml_abort_callback(lambda _: self._cancelled()) if long else lib.ggml_abort_callback()
        lib.llama_set_abort_callback(self._context, abort, None)
        if status := lib.llama_decode(self._context, batch):
            self.rewind(self.length)
            raise Cancelled if status == _ABORTED else RuntimeError(f"llama_decode returned {status}")
        self._lengths = lengths
