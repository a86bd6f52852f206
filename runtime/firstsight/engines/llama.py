"""llama.cpp through its low-level interface. Its signatures move between releases, so every call is in this package."""

import ctypes
import logging
import platform
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import llama_cpp as lib
import numpy as np

from firstsight.bundle.manifest import Quantization
from firstsight.engines.llama_weights import Weights, start
from firstsight.engines.onnx import cores
from firstsight.errors import Cancelled, FirstsightError

BATCH_TOKENS = 256  # llama.cpp kills the process if one call brings more
BRANCHES = 8
TRUNK = BRANCHES  # its number among llama.cpp's sequences
_OUTPUTS = 32  # rows of logits in one call. Memory is set aside for each
_ABORTED = 2
_SENSITIVE = rb"attn_[kv]\.|blk\.[0-3]\.ffn_down"  # a tenth of the weights, and half of the harm that four bits do

log = logging.getLogger(__name__)


def has_gpu() -> bool:
    """Whether this build of llama.cpp finds a GPU. PyPI's source builds without one unless it is told."""
    start()
    return lib.llama_supports_gpu_offload()


def wants_gpu(backend: str) -> bool:
    """On Apple silicon llama.cpp has the GPU to itself, since the graphs have no back end for it."""
    return backend != "cpu" or ((platform.system(), platform.machine()) == ("Darwin", "arm64") and has_gpu())


def quantize(
    source: Path, target: Path, quantization: Quantization, importance: Mapping[str, np.ndarray] | None = None
) -> None:
    """`importance` has the mean square of each input of a matrix, so that rounding spares the columns that count.

    With it, the most sensitive matrices also stay in eight bits.
    """
    start()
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
    """A trunk of tokens and embeddings, and branches that carry on from it or from each other.

    A step for all the branches at once costs little more than a step for one, since the weights are read only once.
    The cache is never shifted. Lengths count positions, of which an image may take fewer than it has tokens.
    """

    def __init__(
        self, weights: Weights, context_tokens: int, cancelled: Callable[[], bool], batch_tokens: int = BATCH_TOKENS
    ) -> None:
        """It closes `weights` when it is closed."""
        if weights.gpu and not has_gpu():
            log.warning("llama.cpp was built without CUDA, so detail runs on the CPU. Run firstsight doctor.")
        options = lib.llama_context_default_params()
        options.n_ctx, options.n_outputs_max = context_tokens, _OUTPUTS
        options.n_seq_max, options.kv_unified = BRANCHES + 1, True  # so that the branches share the trunk's cells
        options.n_batch = options.n_ubatch = self.batch_tokens = max(batch_tokens, BATCH_TOKENS)
        options.op_offload = weights.gpu  # or a CUDA build sends long batches to the GPU even with no layer there
        options.n_threads = options.n_threads_batch = cores()
        if not (context := lib.llama_init_from_model(weights.model, options)):
            raise FirstsightError(f"llama.cpp has too little memory to run {weights.path}.")
        self.weights, self.context_tokens = weights, context_tokens
        self._context, self._cancelled = context, cancelled
        self._recurrent = lib.llama_model_is_recurrent(weights.model) or lib.llama_model_is_hybrid(weights.model)
        self._width = lib.llama_model_n_embd_inp(weights.model)
        self._tokens = lib.llama_batch_init(BATCH_TOKENS, 0, 1)
        self._embeddings = lib.llama_batch_init(BATCH_TOKENS, self._width, 1)
        self._memory = lib.llama_get_memory(context)
        self._lengths = [0] * (BRANCHES + 1)

    @property
    def length(self) -> int:
        """Of the trunk."""
        return self._lengths[TRUNK]

    def close(self) -> None:
        lib.llama_batch_free(self._tokens)
        lib.llama_batch_free(self._embeddings)
        lib.llama_free(self._context)
        self.weights.close()

    def rewind(self, length: int) -> None:
        """Cut every branch off, and the trunk back to at most this length.

        A recurrent state cannot go back, and a sliding window may have lost its start. Then the whole trunk goes.
        """
        self.cut(range(BRANCHES))
        length = min(length, self.length)
        if self._recurrent or lib.llama_memory_seq_pos_min(self._memory, TRUNK) > 0:
            length = 0
        lib.llama_memory_seq_rm(self._memory, TRUNK, length, -1)
        self._lengths[TRUNK] = length

    def erase(self) -> None:
        """Rewinding only marks the cache's cells as free. This overwrites them."""
        lib.llama_memory_clear(self._memory, True)
        self._lengths = [0] * (BRANCHES + 1)

    def has(self, branch: int) -> bool:
        return self._lengths[branch] > 0

    def cut(self, branches: Iterable[int]) -> None:
        for branch in branches:
            lib.llama_memory_seq_rm(self._memory, branch, -1, -1)
            self._lengths[branch] = 0

    def fork(self, branch: int, source: int = TRUNK) -> None:
        """Start this branch afresh, from the end of `source`."""
        self.cut([branch])
        lib.llama_memory_seq_cp(self._memory, source, branch, -1, -1)
        self._lengths[branch] = self._lengths[source]

    def feed(self, tokens: Sequence[int]) -> np.ndarray:
        """Extend the trunk, and return the logits of the token that would come next."""
        return self.grow({TRUNK: tokens})[TRUNK][0]

    def grow(self, branches: Mapping[int, Sequence[int]], every: bool = False) -> dict[int, list[np.ndarray]]:
        """Extend each of these branches, and return the logits that follow its last new token, or `every` one."""
        queue = [
            (branch, token, every or index == len(tokens))
            for branch, tokens in branches.items()
            for index, token in enumerate(tokens, 1)
        ]
        logits: dict[int, list[np.ndarray]] = {branch: [] for branch in branches}
        size = _OUTPUTS if every else BATCH_TOKENS
        for first in range(0, len(queue), size):
            part = queue[first : first + size]
            for index, (_, token, _) in enumerate(part):
                self._tokens.token[index] = token
            outputs = [index for index, (_, _, wanted) in enumerate(part) if wanted]
            self._decode(self._tokens, [branch for branch, _, _ in part], outputs)
            for index in outputs:
                row = lib.llama_get_logits_ith(self._context, index)
                logits[part[index][0]].append(np.ctypeslib.as_array(row, (self.weights.vocabulary_size,)).copy())
        return logits

    def feed_embeddings(self, rows: np.ndarray) -> None:
        rows = np.ascontiguousarray(rows, np.float32).reshape(len(rows), self._width)
        for first in range(0, len(rows), BATCH_TOKENS):
            part = rows[first : first + BATCH_TOKENS]
            ctypes.memmove(self._embeddings.embd, part.ctypes.data, part.nbytes)
            self._decode(self._embeddings, [TRUNK] * len(part), outputs=[])

    def feed_by(self, decode: Callable[[lib.llama_context_p], int], positions: int) -> None:
        """Let another library extend the trunk by so many positions. `decode` returns llama.cpp's status."""
        self._run(decode, long=True)
        self._lengths[TRUNK] += positions

    def _decode(self, batch: lib.llama_batch, sequences: Sequence[int], outputs: Sequence[int]) -> None:
        """`sequences` says whose each row of the batch is, and `outputs` which rows get logits."""
        batch.n_tokens, lengths = len(sequences), list(self._lengths)
        for index, sequence in enumerate(sequences):
            batch.pos[index] = lengths[sequence]  # type: ignore[call-overload]
            batch.n_seq_id[index] = 1
            batch.seq_id[index][0] = sequence
            batch.logits[index] = index in outputs
            lengths[sequence] += 1
        self._run(lambda context: lib.llama_decode(context, batch), long=len(sequences) > 8)
        self._lengths = lengths

    def _run(self, decode: Callable[[lib.llama_context_p], int], long: bool) -> None:
        if self._cancelled():
            raise Cancelled
        # The callback takes the GIL after every node, which is worth it only for a long batch.
        abort = lib.ggml_abort_callback(lambda _: self._cancelled()) if long else lib.ggml_abort_callback()
        lib.llama_set_abort_callback(self._context, abort, None)
        if status := decode(self._context):
            self.rewind(self.length)
            raise Cancelled if status == _ABORTED else RuntimeError(f"llama_decode returned {status}")
