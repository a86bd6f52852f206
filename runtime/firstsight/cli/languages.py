"""`firstsight languages`."""

from contextlib import suppress

import click

from firstsight.errors import FirstsightError


@click.command("languages")
@click.argument("code", required=False)
def command(code: str | None) -> None:
    """List the languages, or all that the language CODE still lacks."""
    from firstsight import languages

    if code:
        lacking = languages.lacks(code := code.strip().lower())
        for name, each in lacking.items():
            click.echo(f"It lacks these {name}: {', '.join(each)}.")
        languages.load(code)
        click.echo("It can be chosen." if lacking else "It lacks nothing.")
        return
    for own in languages.codes():
        try:
            languages.load(own)
            counts = ", ".join(f"{len(each)} {name}" for name, each in languages.lacks(own).items())
            state = f"It lacks {counts}." if counts else "It is whole."
        except FirstsightError as error:
            state = str(error)
        click.echo(f"{own}: {', '.join(names_of(own)) or 'unknown'}. {state}")


def names_of(code: str) -> list[str]:
    """In English, and in itself."""
    from babel import Locale, UnknownLocaleError

    with suppress(UnknownLocaleError, ValueError):
        locale = Locale.parse(code)
        return list(dict.fromkeys(filter(None, (locale.english_name, locale.language_name))))
    return []
