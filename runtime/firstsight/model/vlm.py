"""The tower, the projector and llama.cpp, in their own process."""

import os
import sys
import time
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from firstsight.bundle import Bundle
from firstsight.bundle.manifest import Precision
from firstsight.engines.graph import load_graph
from firstsight.engines.llama import BRANCHES, Llama, has_metal
from firstsight.engines.worker import serve
from firstsight.errors import Cancelled
from firstsight.model import Completion, Prompt
from firstsight.model.inputs import Embedded, Inputs

NICENESS = 10  # a headline in the parent takes the cores at once
TEXT_TOKENS = 960  # room beside the image for the longest question and its answer
_SENTENCE_ENDS = (b".", b"!", b"?", b"\n")

Item = TypeVar("Item")


@dataclass
class _Draft:
    """An answer while it is being decoded."""

    prompt: Prompt
    text: bytes = b""
    tokens: list[tuple[int, float]] = field(default_factory=list)
    finished: bool = False


class Vlm:
    def __init__(self, bundle: Bundle, backend: str, precision: Precision) -> None:
        spec = bundle.manifest.language
        self.cancelled = False
        self._qagnet = load_graph(bundle, "qagnet", backend, precision) if spec.qagnet_px else None
        self.tower = load_graph(bundle, "tower", backend, precision)
        self._projector = load_graph(bundle, "projector", backend, precision)
        context_tokens = spec.image_tokens + TEXT_TOKENS
        gpu = backend != "cpu" or has_metal()
        self._llama = Llama(bundle.file(spec.file), context_tokens, lambda: self.cancelled, gpu=gpu)
        self._after_image = self._llama.tokenize(spec.template.after_image, control=True)
        self._after_request = self._llama.tokenize(spec.template.after_request, control=True)
        self._before_image = self._llama.tokenize(spec.template.before_image, control=True)
        self._held: uuid.UUID | None = None  # of the frame in llama.cpp's cache
        self._rewind_to_image()

    def cancel(self) -> None:
        """From another thread."""
        self.cancelled = True
        for graph in filter(None, (self.tower, self._qagnet)):
            graph.abort()

    def close(self) -> None:
        self._llama.close()

    def forget(self) -> None:
        self._held = None
        self._llama.erase()
        self._rewind_to_image()  # now, so that the next frame does not wait for it

    def segment(self, pixels: np.ndarray) -> dict[str, np.ndarray]:
        assert self._qagnet
        if self.cancelled:
            raise Cancelled
        return self._qagnet.run({"pixels": pixels})

    def look(self, inputs: Inputs) -> tuple[Embedded, dict[str, float]]:
        """With each stage's milliseconds."""
        if self.cancelled:
            raise Cancelled
        start = time.perf_counter()
        visual = self.tower.run({"pixels": inputs.pixels})
        seen = time.perf_counter()
        rows = self._projector.run(visual | {"features": inputs.features, "coverage": inputs.coverage})["embeddings"]
        fused = time.perf_counter()
        self._hold(frame := Embedded(uuid.uuid4(), rows))
        stages_s = {"tower": seen - start, "projector": fused - seen, "prefill": time.perf_counter() - fused}
        return frame, {stage: seconds * 1000 for stage, seconds in stages_s.items()}

    def complete(self, frame: Embedded, prompts: Sequence[Prompt]) -> list[Completion]:
        """Greedy decoding, so that one frame always gets one answer."""
        drafts = [_Draft(prompt) for prompt in prompts]
        self._hold(frame)
        for together in _batches(drafts):
            asked = [self._tokens_of(draft.prompt.request, draft.prompt.opener) for draft in together]
            room = (self._llama.context_tokens - self._llama.length - sum(map(len, asked))) // len(asked)
            logits = self._ask(asked)
            while logits:
                chosen = {branch: self._next(together[branch], row, room) for branch, row in logits.items()}
                logits = self._llama.grow({branch: [token] for branch, token in chosen.items() if token is not None})
        return [Completion(each.text.decode(errors="ignore"), each.finished, tuple(each.tokens)) for each in drafts]

    def score(self, frame: Embedded, prompts: Sequence[Prompt], texts: Sequence[str]) -> list[list[float]]:
        """Texts that differ only in their last token, as "Yes" and "No" do, share one branch."""
        self._hold(frame)
        endings = [tuple(self._llama.tokenize(text)) for text in texts]
        branches = list(dict.fromkeys((prompt, ending[:-1]) for prompt in prompts for ending in endings))
        chances: dict[tuple[Prompt, tuple[int, ...]], list[float]] = {}  # of each text's token after these
        for together in _batches(branches):
            logits, step = self._ask([self._tokens_of(prompt.request, prompt.opener) for prompt, _ in together]), 0
            while logits:
                for branch, row in logits.items():
                    (prompt, stem), total = together[branch], row.max() + np.log(np.exp(row - row.max()).sum())
                    chances[prompt, stem[:step]] = [
                        float(row[each[min(step, len(each) - 1)]] - total) for each in endings
                    ]
                stems = {branch: together[branch][1][step : step + 1] for branch in logits}
                logits, step = self._llama.grow({branch: each for branch, each in stems.items() if each}), step + 1
        return [
            [
                sum(chances[prompt, each[:step]][index] for step in range(len(each)))
                for index, each in enumerate(endings)
            ]
            for prompt in prompts
        ]

    def _hold(self, frame: Embedded) -> None:
        if frame.key != self._held:
            self._held = None
            self._rewind_to_image()
            self._llama.feed_embeddings(frame.rows)
            self._held = frame.key

    def _next(self, draft: _Draft, logits: np.ndarray, room: int) -> int | None:
        """Add a token to the draft. Returns it if there is more to come."""
        token = self._new_word(logits) if draft.prompt.opener and not draft.tokens else int(logits.argmax())
        draft.finished = self._llama.ends_turn(token)
        if not draft.finished:
            draft.tokens.append((len(draft.text), float(1 / np.exp(logits - logits[token]).sum())))
            draft.text += self._llama.piece(token)
            draft.finished = draft.prompt.one_sentence and draft.text.endswith(_SENTENCE_ENDS)
        return None if draft.finished or len(draft.tokens) >= min(draft.prompt.max_tokens, room) else token

    def _rewind_to_image(self) -> None:
        if self._llama.length >= len(self._before_image):
            self._llama.rewind(len(self._before_image))
        else:
            self._llama.feed(self._before_image[self._llama.length :])

    def _new_word(self, logits: np.ndarray) -> int:
        """The likeliest token that starts a word, so that "The cup" cannot run on as "The cupboard"."""
        logits = logits.copy()
        while not self._llama.piece(token := int(logits.argmax())).startswith(b" "):
            logits[token] = -np.inf
        return token

    def _tokens_of(self, request: str, opener: str = "") -> list[int]:
        opening = self._llama.tokenize(f" {opener}") if opener else []
        return self._after_image + self._llama.tokenize(request) + self._after_request + opening

    def _ask(self, prompts: Sequence[list[int]]) -> dict[int, np.ndarray]:
        """Each prompt follows the frame, on a branch of its own."""
        self._llama.fork(len(prompts))
        return self._llama.grow(dict(enumerate(prompts)))


def _batches(items: list[Item]) -> Iterator[list[Item]]:
    return (items[start : start + BRANCHES] for start in range(0, len(items), BRANCHES))


def main() -> None:
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(NICENESS)
    serve(Vlm)


if __name__ == "__main__":
    main()
