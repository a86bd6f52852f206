"""`firstsight trial report`."""

from importlib.util import find_spec
from pathlib import Path

import click


@click.command()
@click.argument("name")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Default: NAME-report.html.")
@click.option("--wordnet", "wordnet_folder", type=click.Path(path_type=Path), help="A folder with WordNet 3.0.")
def report(name: str, out: Path | None, wordnet_folder: Path | None) -> None:
    """Write one HTML file with tasks' results or agreement, and with latency, failures and flags."""
    from firstsight.system.files import write_atomically
    from firstsight.trials.history import history
    from firstsight.trials.store import open_store
    from firstsight_bench.trial.report import NO_WORDNET, render_report

    with open_store() as store:
        sessions = store.in_order(name)
        out = out or Path(f"{sessions[0].trial}-report.html")
        if out.exists() and out.suffix.lower() not in (".html", ".htm"):
            raise click.UsageError(f"{out} is not a report, and would be overwritten. Give a name that ends in .html.")
        entries = list(store.entries(name))
        everyone = store.tasks.everyone(name)
        is_ranked = not everyone or any(entry.rating for entry in entries)
        senses = None
        if is_ranked and (wordnet_folder or find_spec("nltk")):
            from firstsight_bench.metrics import wordnet

            senses = wordnet.load(wordnet_folder)
        if is_ranked and senses is None:
            click.echo(NO_WORDNET, err=True)
        page = render_report(sessions, entries, everyone, history(store, name), senses)
        store.note_export(name, out)
        write_atomically(out, page.encode())
    click.echo(out)
