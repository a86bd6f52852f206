"""`firstsight ask`."""

from typing import Any

import click

from firstsight.cli._images import answer_images, image_options


@click.command("ask")
@click.argument("question")
@click.option("--then", multiple=True, metavar="QUESTION", help="A further question about each picture. Repeatable.")
@image_options
def command(question: str, then: tuple[str, ...], **options: Any) -> None:
    """Answer a question about photos or folders, or say that it cannot be told."""
    for words, hint in ((question, "QUESTION"), *((each, "--then") for each in then)):
        if not any(character.isalnum() for character in words):
            raise click.BadParameter("it has no words in it.", param_hint=hint)
    answer_images("ask", question, then=then, **options)
