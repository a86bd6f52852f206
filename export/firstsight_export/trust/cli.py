"""`firstsight calibrate`."""

from pathlib import Path

import click

from firstsight.cli._bundle import bundle_option, open_bundle
from firstsight_export.cli import data_argument


@click.command()
@data_argument
@bundle_option
@click.option("--backend", default="auto", show_default=True, help="The inference back end.")
@click.option(
    "--questions", "most", type=click.IntRange(1), default=1500, show_default=True, help="The most to ask of DATA."
)
@click.option("--packages", type=click.IntRange(0), help="How many to draw.  [default: one for 12 questions]")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Also write the judges here, for a preset."
)
@click.option(
    "--language", help="That in which the model is to give its short answers, such as es.  [default: as it was]"
)
def calibrate(
    data: Path,
    bundle_path: Path | None,
    backend: str,
    most: int,
    packages: int | None,
    out: Path | None,
    language: str | None,
) -> None:
    """Measure how far a bundle's answers can be trusted, and store that in it.

    DATA holds labelled sets such as coco, grocery and things, of which only the train splits are read. Or it is one
    folder with images/ and an annotations.json of questions and answers. An interrupted run carries on.
    """
    if out and out.suffix.lower() != ".json":
        raise click.UsageError("--out must be a .json file.")
    from firstsight_export.trust.calibration import calibrated

    trust, fits = calibrated(open_bundle(bundle_path, build=False), backend, data, most, packages, language)
    for kind, counts in fits.items():
        bands = zip(("stated", "hedged", "left unsaid"), counts, strict=False)
        told = ", ".join(f"{true} of {number} {band}" for band, (true, number) in bands)
        click.echo(f"{kind}: " + (f"true were {told}." if counts else "too few answers, so all will be hedged."))
    if out:
        out.write_text(trust.model_dump_json() + "\n", encoding="utf-8")
