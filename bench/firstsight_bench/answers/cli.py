"""`firstsight bench answers`."""

from pathlib import Path

import click

from firstsight.cli._bundle import bundle_option, open_bundle
from firstsight.errors import FirstsightError
from firstsight_bench.options import backend_option, out_option, rows_option, show

# Each row, and the sets that it needs in DATA. The first two take whichever they find.
ROWS = {
    "vizwiz": (),
    "photos": (),
    "pages": ("receipts",),
    "follow-ups": ("coco", "receipts"),
    "more": ("coco", "flickr8k"),
    "dangerous": (),
    "speed": (),
}
_OF_ANY_SYSTEM = ("vizwiz", "photos")


@click.command("answers")
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@rows_option(list(ROWS), "all that DATA has the sets for")
@click.option("--photos", "most", type=click.IntRange(1), help="The most photos for each row.  [default: all]")
@click.option("--split", type=click.Choice(["test", "train"]), default="test", show_default=True, help="Of the photos.")
@click.option("--plain/--no-plain", default=True, show_default=True, help="Ask the bundle's base model too.")
@click.option(
    "--answers",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Score another system's answers: CSV or JSON Lines, with photo, question and answer.",
)
@click.option(
    "--write-questions",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the questions to a .csv or .jsonl file for another system to answer, and stop.",
)
@bundle_option
@backend_option
@out_option
def command(
    data: Path,
    rows: tuple[str, ...],
    most: int | None,
    split: str,
    plain: bool,
    answers: Path | None,
    write_questions: Path | None,
    bundle_path: Path | None,
    backend: str,
    out: Path,
) -> None:
    """Count right, wrong and unanswered questions, for Firstsight and the plain model, or for another system.

    DATA holds the folders vizwiz, coco, grocery, things, receipts and flickr8k, or some of them. Or it is one folder
    of your own, with images/ and an annotations.json that gives each image its questions and their answers.
    """
    from firstsight.pipeline import Pipeline
    from firstsight_bench import environment
    from firstsight_bench.answers import asked, files, runner
    from firstsight_bench.daily.findings import Findings

    if answers and write_questions:
        raise click.UsageError("Give --write-questions first, and --answers once the file is filled in.")
    if (answers or write_questions) and not set(rows) <= set(_OF_ANY_SYSTEM):
        raise click.UsageError(f"Another system can answer only the rows {' and '.join(_OF_ANY_SYSTEM)}.")
    data = data.resolve()  # a set is known by its folder's name
    questions = asked.of_rows(data, rows, split, most)
    if write_questions:
        listed = [each for row in questions.values() for each in row]
        files.write(write_questions, listed, data)
        click.echo(f"Wrote {len(listed)} questions to {write_questions}. Their photos are under {data}.", err=True)
        return
    if answers:
        show(runner.results(runner.of_file(answers, questions), {"Answers": answers.name, "Split": split}), out)
        return

    rows = _runnable(data, rows, tuple(questions), plain)
    bundle = open_bundle(bundle_path, build=True)
    run = runner.Run(data, split, most, questions, out / "cache" if plain else None)
    found: dict[str, Findings] = {}
    with Pipeline(bundle, backend) as pipeline:
        setup = environment.of_bundle(bundle, pipeline.backend) | {"Split": split} | environment.describe()
        for row in rows:
            click.echo(f"Measuring: {row}.", err=True)
            found |= run.rows(pipeline, row)
            runner.results(found, setup).save(out)  # a row takes minutes, and a later one may fail
    show(runner.results(found, setup), out)


def _runnable(data: Path, rows: tuple[str, ...], with_questions: tuple[str, ...], plain: bool) -> tuple[str, ...]:
    """Those given, or else all that can be run. A user's own folder gets only its own questions."""
    lacking = {row: [name for name in ROWS[row] if not (data / name / "annotations.json").is_file()] for row in ROWS}
    if row := next(filter(lacking.get, rows), None):
        raise FirstsightError(f"The {row} row needs a DATA folder that holds {' and '.join(lacking[row])}.")
    if "speed" in rows and not plain:
        raise click.UsageError("The speed row is a race with the plain model. Leave out --no-plain.")
    if rows or (data / "annotations.json").is_file():
        return rows or with_questions
    further = (row for row in ROWS if row not in _OF_ANY_SYSTEM and not lacking[row] and (plain or row != "speed"))
    return (*with_questions, *further)
