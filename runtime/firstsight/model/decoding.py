"""Completing and scoring prompts about a picture, whichever tower saw it. It runs in the model's own process."""

import time
import uuid
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from firstsight.bundle.manifest import Template
from firstsight.engines.llama import BRANCHES, Llama
from firstsight.model import Completion, Prompt
from firstsight.model.inputs import Embedded

TEXT_TOKENS = 960  # room beside the image for the longest question and its answer
# Half of the branches each end at a prompt, and stay so, for the next call may ask it again. Answers grow on the rest.
_ABREAST = BRANCHES // 2
_STEMS, _TWIGS = range(_ABREAST), range(_ABREAST, BRANCHES)
_SENTENCE_ENDS = (b".", b"!", b"?", b"\n")

Tokens = tuple[int, ...]


@dataclass
class _Draft:
    """An answer while it is being decoded."""

    prompt: Prompt
    text: bytes = b""
    tokens: list[tuple[int, float]] = field(default_factory=list)
    finished: bool = False


class Decoder(ABC):
    cancelled = False

    def __init__(self, llama: Llama, template: Template, image_tokens: int, spaced: bool = True) -> None:
        """`spaced` says whether this model starts an answer with a space. To its callers, every model does."""
        self._llama, self._words, self._spaced = llama, llama.weights, spaced
        self._before_image, self._after_image, self._after_request = (
            self._words.tokenize(part, control=True)
            for part in (template.before_image, template.after_image, template.after_request)
        )
        self._room = llama.context_tokens - len(self._before_image) - image_tokens
        self._held: tuple[uuid.UUID, int] | None = None  # the frame in llama.cpp's cache, and where it ends
        self._stems: dict[Tokens, tuple[int, np.ndarray]] = {}  # each prompt's branch, and the logits at its end
        self._rewind_to_image()

    @abstractmethod
    def _feed(self, rows: Any) -> None:
        """Add a frame to the trunk."""

    def cancel(self) -> None:
        """From another thread."""
        self.cancelled = True

    def close(self) -> None:
        self._llama.close()

    def forget(self) -> None:
        self._llama.erase()
        self._rewind_to_image()  # now, so that the next frame does not wait for it

    def if_held(self, method: str, key: uuid.UUID, *arguments: Any) -> Any:
        """Call `complete` or `score` with no need of the frame's rows. None if the cache does not have that frame."""
        return getattr(self, method)(Embedded(key, None), *arguments) if self._holds(key) else None

    def complete(self, frame: Embedded, prompts: Sequence[Prompt]) -> list[Completion]:
        """Greedy decoding, so that one frame always gets one answer."""
        self._hold(frame)
        drafts, asked = [_Draft(prompt) for prompt in prompts], [self._tokens_of(prompt) for prompt in prompts]
        for batch in self._batches(asked, [prompt.max_tokens for prompt in prompts]):
            room, logits = self._room - sum(len(asked[each]) for each in batch), {}
            growing = dict(zip(_TWIGS, (drafts[each] for each in batch), strict=False))
            for twig, (stem, row) in zip(_TWIGS, self._ask([asked[each] for each in batch]), strict=False):
                self._llama.fork(twig, stem)
                logits[twig] = [row]
            while logits:
                chosen = {twig: self._next(growing[twig], row, room) for twig, [row] in logits.items()}
                logits = self._llama.grow({twig: [token] for twig, token in chosen.items() if token is not None})
        return [Completion(each.text.decode(errors="ignore"), each.finished, tuple(each.tokens)) for each in drafts]

    def score(self, frame: Embedded, prompts: Sequence[Prompt], texts: Sequence[str]) -> list[list[float]]:
        """A prompt is read once, however many texts follow it. Texts of one token, as "Yes" and "No", cost no more."""
        self._hold(frame)
        asked = [self._tokens_of(prompt) for prompt in prompts]
        endings = [[self._answer(text, first=not prompt.opener) for text in texts] for prompt in prompts]
        scores = [[0.0] * len(texts) for _ in prompts]
        for batch in self._batches(asked, [sum(sorted(map(len, each))[-_ABREAST:]) for each in endings]):
            longer = []
            for index, (stem, row) in zip(batch, self._ask([asked[each] for each in batch]), strict=True):
                chances = _log_chances(row)
                scores[index] = [float(chances[ending[0]]) if ending else 0.0 for ending in endings[index]]
                longer += [(stem, index, text) for text, ending in enumerate(endings[index]) if len(ending) > 1]
            for first in range(0, len(longer), _ABREAST):
                growing = dict(zip(_TWIGS, longer[first:], strict=False))
                self._llama.cut(_TWIGS)
                for twig, (stem, _, _) in growing.items():
                    self._llama.fork(twig, stem)
                said = {twig: endings[index][text] for twig, (_, index, text) in growing.items()}
                logits = self._llama.grow({twig: tokens[:-1] for twig, tokens in said.items()}, every=True)
                for twig, (_, index, text) in growing.items():
                    steps = zip(logits[twig], said[twig][1:], strict=True)
                    scores[index][text] += sum(float(_log_chances(row)[token]) for row, token in steps)
        return scores

    def _taken_in(self, rows: Any, stages_s: dict[str, float]) -> tuple[Embedded, dict[str, float]]:
        """A new frame, with each stage's milliseconds."""
        start_s = time.perf_counter()
        self._hold(frame := Embedded(uuid.uuid4(), rows))
        stages_s = stages_s | {"prefill": time.perf_counter() - start_s}
        return frame, {stage: seconds * 1000 for stage, seconds in stages_s.items()}

    def _holds(self, key: uuid.UUID) -> bool:
        return self._held == (key, self._llama.length)  # a batch that is stopped may take the trunk with it

    def _hold(self, frame: Embedded) -> None:
        if not self._holds(frame.key):
            self._rewind_to_image()
            self._feed(frame.rows)
            self._held = frame.key, self._llama.length

    def _rewind_to_image(self) -> None:
        self._held, self._stems = None, {}
        self._llama.rewind(len(self._before_image))
        if rest := self._before_image[self._llama.length :]:
            self._llama.feed(rest)

    def _batches(self, asked: Sequence[Tokens], answer_tokens: Sequence[int]) -> Iterator[list[int]]:
        """The indexes of as many prompts at a time as have branches and room."""
        batch: list[int] = []
        used = 0
        for index, (tokens, more) in enumerate(zip(asked, answer_tokens, strict=True)):
            if batch and (len(batch) == _ABREAST or used + len(tokens) + more > self._room):
                yield batch
                batch, used = [], 0
            batch.append(index)
            used += len(tokens) + more
        if batch:
            yield batch

    def _ask(self, asked: Sequence[Tokens]) -> list[tuple[int, np.ndarray]]:
        """Each prompt follows the frame on a branch of its own. Returns that, and the logits at its end."""
        self._stems = {each: stem for each, stem in self._stems.items() if each in asked and self._llama.has(stem[0])}
        free = [branch for branch in _STEMS if all(branch != taken for taken, _ in self._stems.values())]
        new = dict(zip(free, dict.fromkeys(each for each in asked if each not in self._stems), strict=False))
        self._llama.cut([*free, *_TWIGS])
        for branch in new:
            self._llama.fork(branch)
        self._stems |= {new[branch]: (branch, row) for branch, [row] in self._llama.grow(new).items()}
        return [self._stems[each] for each in asked]

    def _next(self, draft: _Draft, logits: np.ndarray, room: int) -> int | None:
        """Add a token to the draft. Returns it if there is more to come."""
        token = self._new_word(logits) if draft.prompt.opener and not draft.tokens else int(logits.argmax())
        draft.finished = self._words.ends_turn(token)
        if not draft.finished:
            lead = b"" if self._spaced or draft.prompt.opener or draft.tokens else b" "
            draft.tokens.append((len(draft.text), float(1 / np.exp(logits - logits[token]).sum())))
            draft.text += lead + self._words.piece(token)
            draft.finished = draft.prompt.one_sentence and draft.text.endswith(_SENTENCE_ENDS)
        return None if draft.finished or len(draft.tokens) >= min(draft.prompt.max_tokens, room) else token

    def _new_word(self, logits: np.ndarray) -> int:
        """The likeliest token that starts a word, so that "The cup" cannot run on as "The cupboard"."""
        logits = logits.copy()
        while not self._words.piece(token := int(logits.argmax())).startswith(b" "):
            logits[token] = -np.inf
        return token

    def _tokens_of(self, prompt: Prompt) -> Tokens:
        opening = self._answer(f" {prompt.opener}", first=True) if prompt.opener else ()
        return (*self._after_image, *self._words.tokenize(prompt.request), *self._after_request, *opening)

    def _answer(self, text: str, first: bool) -> Tokens:
        """After a new line, " Yes" is a token that the model would never choose."""
        return tuple(self._words.tokenize(text.removeprefix(" ") if first and not self._spaced else text))


def _log_chances(logits: np.ndarray) -> np.ndarray:
    shifted = logits - logits.max()
    return shifted - np.log(np.exp(shifted).sum())
