"""`firstsight bench languages`."""

from pathlib import Path

import click

from firstsight.cli._bundle import bundle_option, open_bundle
from firstsight_bench.options import backend_option, out_option, rows_option, show

ROWS = ("intents", "dangerous", "photos", "speech", "scripts", "speed")


@click.command("languages")
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--language", "code", default="es", show_default=True)
@click.option(
    "--translations",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="For the intents row: JSON from a VizWiz test question's fingerprint to its translation.",
)
@rows_option(list(ROWS), "all")
@click.option("--photos", "most", type=click.IntRange(1), default=100, show_default=True, help="For photos and speed.")
@bundle_option
@backend_option
@out_option
def command(
    data: Path,
    code: str,
    translations: Path | None,
    rows: tuple[str, ...],
    most: int,
    bundle_path: Path | None,
    backend: str,
    out: Path,
) -> None:
    """Measure a language beside English.

    DATA holds the folders vizwiz, coco, foreign-speech and foreign-print.
    """
    from firstsight import languages
    from firstsight.pipeline import Pipeline
    from firstsight.policy import Policy
    from firstsight_bench import environment
    from firstsight_bench.daily.findings import gathered
    from firstsight_bench.languages import heard, said, speed
    from firstsight_bench.questions import routing
    from firstsight_bench.results import Results

    if "intents" in rows and not translations:
        raise click.UsageError("The intents row needs --translations.")
    rows = rows or tuple(row for row in ROWS if translations or row != "intents")
    code, bundle, found = languages.load(code).code, open_bundle(bundle_path, build=True), {}
    with Pipeline(bundle, backend, preload_model=False) as pipeline:
        understanding = pipeline.tools.listener(code).understanding
        parts = {
            "intents": lambda: heard.intents(pipeline, code, data / "vizwiz/questions.json", translations or Path()),
            "dangerous": lambda: routing.dangerous(understanding, Policy(pipeline.tools.catalogue), code),
            "photos": lambda: said.photos(pipeline, code, data / "coco", most),
            "speech": lambda: heard.speech(pipeline, code, data / "foreign-speech"),
            "scripts": lambda: said.scripts(pipeline, data, most),
        }
        for row in filter(parts.__contains__, rows):
            click.echo(f"Measuring: {row}.", err=True)
            found[row] = parts[row]()
    if "speed" in rows:
        found["speed"] = speed.measure(bundle, pipeline.backend, code, data / "coco", most)
    setup = {"bundle": bundle.identity, "back end": pipeline.backend, "language": code, **environment.describe()}
    show(Results(kind="languages", setup=setup, **gathered(found)), out)
