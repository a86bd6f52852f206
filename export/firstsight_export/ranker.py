"""Fitting the ranker to people's order of importance, and measuring it by cross-validation."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy.ndimage
import scipy.stats
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from firstsight.errors import FirstsightError
from firstsight.meaning.scene import Box
from firstsight.vision.frame import Frame, decode
from firstsight.vision.salience import Detections, Detector
from firstsight_export.graph_head import rank_loss
from firstsight_export.osie import Photo
from firstsight_export.ranker_model import COMPONENTS, Gaze, Ranker, Scorer, describe_boxes

log = logging.getLogger(__name__)

FOLDS = 5
GAZE_EPOCHS = 12
HEAD_EPOCHS = 12
MIN_BOXES = 3  # for a photo's rank correlation to count
_COMPONENT_PHOTOS = 60


@dataclass(frozen=True)
class Example:
    photo: Photo
    labels: list[str]
    boxes: list[Box]
    confidences: np.ndarray
    importance: np.ndarray  # people's, for each box
    inputs: dict[str, Tensor]  # the ranker's, with the feature map already reduced
    looks: Tensor  # the share of fixations in each cell


def examples_of(
    photos: Sequence[Photo], detector: Detector, reduce: nn.Linear | None = None
) -> tuple[list[Example], nn.Linear]:
    """Run the detector over the photos. Without `reduce`, the first few give the feature map's principal components."""
    examples: list[Example] = []
    for start in range(0, len(photos), _COMPONENT_PHOTOS):
        batch = photos[start : start + _COMPONENT_PHOTOS]
        frames = [decode(photo.path) for photo in batch]
        found = [detector.detect(frame) for frame in frames]
        reduce = reduce or principal_components([detections.cells for detections in found])
        examples += [example(*item, reduce) for item in zip(batch, frames, found, strict=True)]
        log.info("Detected objects in %d of %d photos.", len(examples), len(photos))
    if reduce is None:
        raise FirstsightError("There are no photos with fixations or ratings in the train split.")
    return examples, reduce


def principal_components(maps: Sequence[np.ndarray]) -> nn.Linear:
    cells = torch.cat([torch.tensor(cells[::3]).float() for cells in maps])
    mean, deviation = cells.mean(0), cells.std(0) + 1e-3
    variances, directions = torch.linalg.eigh(((cells - mean) / deviation).T.cov())
    weight = (directions[:, -COMPONENTS:] / variances[-COMPONENTS:] ** 0.25 / 2).T / deviation
    reduce = nn.Linear(cells.shape[1], COMPONENTS).requires_grad_(False)
    reduce.weight.copy_(weight)
    reduce.bias.copy_(-weight @ mean)
    return reduce


def example(photo: Photo, frame: Frame, found: Detections, reduce: nn.Linear) -> Example:
    inputs = {name: torch.tensor(values).float() for name, values in found.ranker_inputs(len(found.labels)).items()}
    x, y = photo.looks().T
    looks = np.histogram2d(y, x, found.grid[::-1], ((0, frame.height), (0, frame.width)))[0]
    looks = scipy.ndimage.gaussian_filter(looks, 0.5).ravel() / max(looks.sum(), 1)
    boxes = found.boxes(frame.width, frame.height)
    inputs["cells"] = reduce(inputs["cells"])
    importance = photo.importance(boxes)
    return Example(photo, found.labels, boxes, found.confidences, importance, inputs, torch.tensor(looks).float())


def fit(examples: Sequence[Example], reduce: nn.Linear, gaze: Gaze | None = None, zero_queries: bool = False) -> Ranker:
    """First the gaze readout, unless one is given, and then the head with the rank loss."""
    torch.manual_seed(0)
    ranked = [example for example in examples if len(set(example.importance)) > 1]
    if not ranked:
        raise FirstsightError("No photo has two detected objects that people put in order.")
    first = ranked[0].inputs
    ranker = Ranker(reduce.in_features, first["queries"].shape[-1], first["probabilities"].shape[-1])
    ranker.reduce = reduce
    ranker.gaze = gaze or _fit_gaze([example for example in examples if example.looks.any()])
    _fit_scorer(ranker.scorer, _batch(ranker.gaze, ranked, zero_queries))
    return ranker.eval()


def scores_of(ranker: Ranker, examples: Sequence[Example], zero_queries: bool = False) -> list[np.ndarray]:
    batch = _batch(ranker.gaze, examples, zero_queries)
    with torch.no_grad():
        scores = ranker.scorer(batch, batch["queries"], batch["kept"])[0]
    return [row[: len(example.boxes)].numpy() for row, example in zip(scores, examples, strict=True)]


def cross_validate(
    examples: Sequence[Example], reduce: nn.Linear, zero_queries: bool = False, gaze: Gaze | None = None
) -> list[np.ndarray]:
    """Each photo's scores from a gaze readout and a head that were both fitted without it."""
    scores: dict[int, np.ndarray] = {}
    for fold in range(min(FOLDS, len(examples))):
        ranker = fit([e for index, e in enumerate(examples) if index % FOLDS != fold], reduce, gaze, zero_queries)
        held_out = range(fold, len(examples), FOLDS)
        scores |= zip(held_out, scores_of(ranker, examples[fold::FOLDS], zero_queries), strict=True)
        log.info("Fold %d of %d is done.", fold + 1, FOLDS)
    return [scores[index] for index in range(len(examples))]


def mean_spearman(examples: Sequence[Example], scores: Sequence[np.ndarray]) -> float:
    correlations = [
        scipy.stats.spearmanr(example.importance, row).statistic
        for example, row in zip(examples, scores, strict=True)
        if len(row) >= MIN_BOXES and len(set(example.importance)) > 1
    ]
    return float(np.mean(correlations)) if correlations else float("nan")


def _schedule(module: nn.Module, count: int, epochs: int, size: int, rate: float, decay: float) -> Iterator[Tensor]:
    """Yields each batch's indices, and takes an optimiser step on the gradients left by the caller."""
    optimiser = torch.optim.AdamW(module.parameters(), rate, weight_decay=decay, fused=True)
    batches = [batch for _ in range(epochs) for batch in torch.randperm(count).split(size)]
    annealing = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, len(batches))
    for batch in batches:
        yield batch
        optimiser.step()
        optimiser.zero_grad()
        annealing.step()


def _fit_gaze(examples: Sequence[Example]) -> Gaze:
    gaze = Gaze()
    for batch in _schedule(gaze, len(examples), GAZE_EPOCHS, 8, 5e-3, 0.3):
        cells, centres = (torch.stack([examples[i].inputs[name] for i in batch]) for name in ("cells", "centres"))
        looks = torch.stack([examples[i].looks for i in batch])
        (-(looks * gaze(cells, centres)).sum(-1).mean()).backward()
    return gaze


def _fit_scorer(scorer: Scorer, photos: dict[str, Tensor]) -> None:
    for rows in _schedule(scorer, len(photos["kept"]), HEAD_EPOCHS, 32, 3e-3, 0.1):
        slots = int(photos["kept"][rows].sum(-1).max())
        batch = {name: values[rows, :slots] for name, values in photos.items()}
        scores, sides, _ = scorer(batch, batch["queries"], batch["kept"])
        losses = [rank_loss(output, batch["ranks"], batch["kept"]) for output in (scores, *sides)]
        (5 * losses[0] + 3 * sum(losses[1:])).backward()


@torch.no_grad()
def _batch(gaze: Gaze, examples: Sequence[Example], zero_queries: bool) -> dict[str, Tensor]:
    rows = []
    for example in examples:
        given = example.inputs
        looked = gaze(given["cells"], given["centres"])
        row = describe_boxes(looked, given["cells"], given["owned"], given["corners"], given["probabilities"])
        ranks = torch.tensor(scipy.stats.rankdata(example.importance)).float()
        rows.append(row | {"queries": given["queries"] * (not zero_queries), "kept": given["kept"], "ranks": ranks})
    return {name: pad_sequence([row[name] for row in rows], batch_first=True) for name in rows[0]}
