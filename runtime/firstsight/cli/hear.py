"""`firstsight hear`."""

from pathlib import Path
from typing import Any

import click

from firstsight.cli._images import answer_images, answer_options


@click.command("hear")
@click.argument("audio", type=click.Path(readable=False, path_type=Path))
@click.argument("images", nargs=-1, type=click.Path(readable=False), metavar="[IMAGE]...")
@answer_options
def command(audio: Path, **options: Any) -> None:
    """Answer a spoken request about photos or folders. AUDIO is a sound file or voice note of 20 seconds at most.

    Without IMAGE, say what was heard.
    """
    from firstsight.hearing import sound

    answer_images("ask", "", recording=sound.read(audio), **options)
