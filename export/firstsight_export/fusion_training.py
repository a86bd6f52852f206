"""Fitting the projector, the fusion layer and LoRA to a caption set.

The loss is cross-entropy on the caption, as in the paper. A second term holds the model to the base model's
answers on the runtime's own questions and probes, which a few hundred captions would otherwise drag along.
"""

import io
import logging
import random
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

from firstsight.bundle import sha256_of
from firstsight.errors import FirstsightError
from firstsight.languages.english.grammar import with_article
from firstsight.system.files import write_atomically
from firstsight_export import classes, trained
from firstsight_export.build import Sight
from firstsight_export.caption_set import PAPER_PROMPT, Captioned, CaptionSet
from firstsight_export.fusion import Adapter, Kind
from firstsight_export.fusion_inputs import cached_inputs
from firstsight_export.vlm import language_of, load_vlm
from firstsight_export.workshop import digest

log = logging.getLogger(__name__)

BATCH = 2
RATE = 8e-4
NAMING_WEIGHT = 4.0
KEEPING_WEIGHT = 2.0
KEEPING_TEMPERATURE = 2.0  # a probe's threshold lies where one answer is 60 times the other, which 1 hardly sees
SAVE_EVERY_S = 30.0
RECOMPUTED_FROM = 2e9  # parameters. Vicuna's activations would take 10 GB, so its layers are run twice instead

_REQUESTS = (PAPER_PROMPT,) * 6 + ("Describe this image.", "What can you see?")
# Yes-or-no questions on which training must leave the model as it was.
_PROBES = ("Is there a crosswalk?",) * 3 + ("Is there a staircase?", "Is there a door?", "Is there a curb?")


@dataclass(frozen=True)
class Branch:
    """One question and answer after the image."""

    prompt: list[int]
    answer: list[int]


def placement() -> tuple[str, torch.dtype]:
    """bfloat16 where the hardware has it: twice the speed, and half the memory."""
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float32
    return "cpu", torch.bfloat16 if torch.ops.mkldnn._is_mkldnn_bf16_supported() else torch.float32


class Learner:
    def __init__(self, sight: Sight, kind: Kind) -> None:
        self._vlm, self._template = sight.vlm, sight.language.template
        self._device, self._dtype = placement()
        # On a CPU, plain attention in bfloat16 is several times faster than the fused kind.
        model = load_vlm(
            sight.vlm.folder, self._dtype, attn_implementation="eager" if self._device == "cpu" else "sdpa"
        )
        self._language, self._head = language_of(model).to(self._device), model.lm_head.to(self._device)
        if model.num_parameters() > RECOMPUTED_FROM:
            for layer in self._language.layers:
                layer.forward = partial(checkpoint, layer.forward, use_reentrant=False)
        torch.manual_seed(0)
        self.adapter = Adapter(kind, sight.feature_width, sight.vlm.config.text_config).to(self._device)
        self.adapter.fusion.requires_grad_(kind != "lora")

    def learn(self, file: Path, photo: Captioned, chance: random.Random, keeping: bool) -> tuple[float, float]:
        """Add one photo's gradients. Returns its cross-entropy and, with `keeping`, its drift from the base model."""
        inputs = {name: t.to(self._device).float() for name, t in safetensors.torch.load_file(file).items()}
        weighted = [(token, weight) for text, weight in _pieces(photo) for token in self._vlm.tokenize(text)]
        answer, weights = zip(*weighted, (self._vlm.tokenizer.eos_token_id, 1.0), strict=True)
        wanted, shares = (torch.tensor(each, device=self._device) for each in (answer, weights))
        caption = Branch(self._branch(chance.choice(_REQUESTS), "", "").prompt, list(answer))
        kept = self._questions(photo, chance) if keeping else []
        with torch.no_grad():
            base = self.logits(inputs["tokens"], kept) if kept else None
        with self.adapter.attached(self._language):  # through the backward pass, which may run the layers again
            logits = self.logits(self.adapter.fusion(**inputs), [caption, *kept])
            entropy = functional.cross_entropy(logits[: len(answer)], wanted, reduction="none") @ shares / shares.sum()
            drift = torch.zeros_like(entropy) if base is None else _drift(logits[len(answer) :], base, kept)
            (entropy / BATCH + KEEPING_WEIGHT * drift).backward()
        return entropy.item(), drift.item()

    def _questions(self, photo: Captioned, chance: random.Random) -> list[Branch]:
        thing = with_article(classes.spoken(chance.choice([*photo.order, chance.choice(classes.CLASSES)])))
        probes = chance.choice(_PROBES), f"Is there {thing} in this image?"
        turns = chance.sample(photo.turns, min(2, len(photo.turns)))
        return [self._branch(probe, "", " No") for probe in probes] + [
            self._branch(turn.request, f" {turn.opener}", turn.rest) for turn in turns
        ]

    def logits(self, image: Tensor, branches: Sequence[Branch]) -> Tensor:
        """For each token of each answer. One pass serves all the branches: each sees the image and only itself."""
        start = self._embed(self._vlm.tokenize(self._template.before_image, control=True))
        shared = len(start) + len(image)
        tokens: list[int] = []
        read: list[int] = []
        owners, positions = [0] * shared, list(range(shared))
        for number, branch in enumerate(branches, 1):
            fed = branch.prompt + branch.answer[:-1]
            tokens += fed
            owners += [number] * len(fed)
            positions += range(shared, shared + len(fed))
            read += range(len(owners) - len(branch.answer), len(owners))
        owner = torch.tensor(owners, device=self._device)
        visible = ((owner == owner[:, None]) | (owner == 0)).tril()
        states = self._language(
            inputs_embeds=torch.cat([start, image.to(self._dtype), self._embed(tokens)])[None],
            attention_mask=visible.to(self._dtype).log()[None, None],
            position_ids=torch.tensor([positions], device=self._device),
            use_cache=False,
        ).last_hidden_state
        return self._head(states[0, read]).float()

    def _embed(self, tokens: list[int]) -> Tensor:
        return self._language.embed_tokens(torch.tensor(tokens, dtype=torch.long, device=self._device))

    def _branch(self, request: str, opener: str, answer: str) -> Branch:
        """Tokenized piece by piece, as the runtime does it."""
        tokenize, template = self._vlm.tokenize, self._template
        prompt = tokenize(template.after_image, True) + tokenize(request) + tokenize(template.after_request, True)
        return Branch(prompt + tokenize(opener), tokenize(answer))


def _drift(logits: Tensor, base: Tensor, branches: Sequence[Branch]) -> Tensor:
    """Kullback-Leibler divergence, in which a probe's one token counts as much as a whole answer."""
    ours, theirs = ((each / KEEPING_TEMPERATURE).log_softmax(-1) for each in (logits, base))
    gaps = (theirs.exp() * (theirs - ours)).sum(-1).split([len(branch.answer) for branch in branches])
    return torch.stack([gap.mean() for gap in gaps]).mean() * KEEPING_TEMPERATURE**2


def _pieces(photo: Captioned) -> Iterator[tuple[str, float]]:
    """The caption with weights. What it names, and in which order, is decided in a few tokens, so those count more."""
    for index, sentence in enumerate(re.split(r"(?<=[.!?]) ", photo.caption)):
        names = classes.mentions(sentence) if index < len(photo.order) else []
        if names:
            yield f" {sentence[: names[0].end]}", NAMING_WEIGHT
        yield sentence[names[0].end :] if names else f" {sentence}", 1.0


def train(sight: Sight, captions: Path, out: Path, work: Path, kind: Kind, epochs: int) -> int:
    """Returns the number of photos. `work` keeps their features, and the state that an interrupted run resumes from."""
    photos = {name: photo for name, photo in CaptionSet.load(captions).photos.items() if photo.caption}
    if not photos:
        raise FirstsightError(f"{captions} holds no captions.")
    files = cached_inputs(sight, [captions.resolve().parent / name for name in photos], work)
    samples = list(zip(files, photos.values(), strict=True))
    order = [sample for epoch in range(epochs) for sample in random.Random(epoch).sample(samples, len(samples))]
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]

    learner = Learner(sight, kind)
    adapter = learner.adapter
    adapter.fusion.scale.copy_(safetensors.torch.load_file(files[0])["tokens"].float().std())
    weights = [weight for weight in adapter.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, RATE, weight_decay=0.01, fused=True)
    record = sight.fitted_to | {"captions_sha256": sha256_of(captions), "epochs": str(epochs)}
    state = work / f"{digest(record, kind)}.state"
    done = _resume(state, adapter, optimiser)
    recent: list[list[float]] = []
    saved_s = time.monotonic()
    for step in range(done, len(batches)):
        chance = random.Random(step)
        torch.manual_seed(step)
        optimiser.param_groups[0]["lr"] = RATE * min((step + 1) / 5, 1 - step / len(batches))
        for index, (file, photo) in enumerate(batches[step]):
            entropy, drift = learner.learn(file, photo, chance, keeping=index == 0)  # which doubles a photo's cost
            recent.append([entropy, drift * BATCH])
        if not torch.nn.utils.clip_grad_norm_(weights, 1.0).isfinite():
            raise FirstsightError(f"Training diverged at step {step + 1}, so nothing was saved in {out}.")
        optimiser.step()
        optimiser.zero_grad()
        if (spent_s := time.monotonic() - saved_s) > SAVE_EVERY_S or step + 1 == len(batches):
            _save(state, step=step + 1, adapter=adapter.state_dict(), optimiser=optimiser.state_dict())
            figures = step + 1, len(batches), *torch.tensor(recent).mean(0).tolist(), spent_s / len(recent)
            log.info("Step %d of %d: caption loss %.3f, drift %.3f, %.1f s a photo.", *figures)
            recent, saved_s = [], time.monotonic()
    trained.save_adapter(out, adapter, record)
    return len(samples)


def _save(path: Path, **state: Any) -> None:
    torch.save(state, data := io.BytesIO())
    write_atomically(path, data.getvalue())


def _resume(path: Path, adapter: Adapter, optimiser: torch.optim.Optimizer) -> int:
    if not path.exists():
        return 0
    state = torch.load(path, map_location="cpu", weights_only=True)
    adapter.load_state_dict(state["adapter"])
    optimiser.load_state_dict(state["optimiser"])
    log.info("Carrying on after step %d.", state["step"])
    return state["step"]
