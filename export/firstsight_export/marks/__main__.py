"""`python -m firstsight_export.marks FONTS PHOTOS... --out marks.onnx`. It takes about ten minutes on one core."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch
from torch import nn

from firstsight.reading.marks import LINE_PX, Kind
from firstsight_export.marks import photographed
from firstsight_export.marks.samples import COLUMNS, is_segmented, sample

_BATCH, _WIDTH = 32, 48
_DISPLAYS = 0.15  # of the drawn lines
_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


class Network(nn.Module):
    """Convolutions fold the strip's height away, and then look about two line heights to each side."""

    def __init__(self) -> None:
        super().__init__()
        self.fold = nn.Sequential(
            _layer(1, 8, 5, stride=2, padding=2),
            _layer(8, 16, 3, stride=2, padding=1),
            _layer(16, 24, 3, stride=(2, 1), padding=1),
            _layer(24, _WIDTH, (6, 3), padding=(0, 1)),
        )
        self.along = nn.ModuleList(_layer(_WIDTH, _WIDTH, (1, 3), dilation=n, padding=(0, n)) for n in (1, 2, 4, 6))
        self.head = nn.Conv2d(_WIDTH, len(Kind), 1)

    def forward(self, darkness: torch.Tensor) -> torch.Tensor:
        features = self.fold(darkness.clamp(0, 1.25))
        for layer in self.along:
            features = features + layer(features)
        return self.head(features)[:, :, 0]


def _layer(inputs: int, outputs: int, kernel: int | tuple[int, int], **shape: Any) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, kernel, bias=False, **shape), nn.BatchNorm2d(outputs), nn.ReLU())


def drawn(fonts: Path, count: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each folder of typefaces counts about alike, however many weights it has."""
    typefaces, chance = sorted(fonts.rglob("*.[ot]tf")), random.Random(0)
    segmented = [path for path in typefaces if is_segmented(path) and "SEGG" not in path.name]
    typefaces = [path for path in typefaces if "DSEG" not in path.name]
    weights = [sum(other.parent == path.parent for other in typefaces) ** -0.7 for path in typefaces]
    for typeface in sorted(chance.choices(typefaces, weights, k=count)):
        displayed = segmented and chance.random() < _DISPLAYS
        yield sample(chance, chance.choice(segmented) if displayed else typeface, typeface)


def trained(strips: np.ndarray, kinds: np.ndarray, epochs: int) -> Network:
    torch.manual_seed(0)
    network = Network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03)
    batches = len(strips) // _BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, total_steps=epochs * batches, pct_start=0.15)
    for epoch in range(epochs):
        total = 0.0
        for batch in torch.randperm(len(strips))[: batches * _BATCH].view(batches, _BATCH).numpy():
            shifted = np.roll(strips[batch], int(torch.randint(-2, 3, ())), axis=1)
            darkness = torch.from_numpy(shifted).float()[:, None] * torch.empty(_BATCH, 1, 1, 1).uniform_(0.8, 1.2)
            wanted = torch.from_numpy(kinds[batch]).long()
            loss = nn.functional.cross_entropy(network(darkness), wanted, ignore_index=photographed.UNKNOWN)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
            total += loss.item()
        click.echo(f"Epoch {epoch + 1} of {epochs}: loss {total / batches:.4f}.", err=True)
    return network.eval()


def save(network: Network, out: Path) -> None:
    torch.onnx.export(
        nn.Sequential(network, nn.Softmax(dim=1)).eval(),
        (torch.zeros(1, 1, LINE_PX * 3 // 2, COLUMNS),),
        out,
        input_names=["darkness"],
        dynamic_axes={"darkness": {3: "columns"}},
        dynamo=False,  # the newer exporter writes the source's paths into the file
    )


@click.command()
@click.argument("fonts", type=_FOLDER)
@click.argument("photos", nargs=-1, type=_FOLDER)
@click.option("--displays", type=_FOLDER, help="Photos of real displays, with their `readings`.")
@click.option("--lines", default=24_000, show_default=True, type=click.IntRange(_BATCH), help="How many to draw.")
@click.option("--epochs", default=10, show_default=True, type=click.IntRange(1))
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
def main(fonts: Path, photos: tuple[Path, ...], displays: Path | None, lines: int, epochs: int, out: Path) -> None:
    """FONTS holds typefaces. Each of PHOTOS is a COCO-layout folder, whose training photos show unmarked print."""
    real = [*photographed.unmarked(photos), *(photographed.segments(displays) if displays else ())]
    strips, kinds = map(np.stack, zip(*drawn(fonts, lines), *real, strict=True))
    save(trained(strips, kinds, epochs), out)


if __name__ == "__main__":
    main()
