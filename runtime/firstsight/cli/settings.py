"""`firstsight settings`."""

from pathlib import Path

import click

from firstsight import config
from firstsight.errors import FirstsightError


@click.command("settings")
@click.argument("name", required=False)
@click.argument("value", required=False)
@click.option("--wearer", metavar="NAME", help="A pairing, to have a language of its own. '' goes back to everyone's.")
def command(name: str | None, value: str | None, wearer: str | None) -> None:
    """Show the settings, or set NAME to VALUE."""
    if name is not None and value is None:
        raise click.UsageError("Give a name and a value, such as: firstsight settings rate_wpm 250")
    if wearer is not None:
        _of_a_wearer(wearer.strip(), name, value)
        return
    if name is None or value is None:
        _show(config.load_settings())
        return
    tried = {"voice": _tried_voice, "language": _tried_language}.get(name.lower(), str)
    config.change_setting(name, tried(value))
    try:
        _show(config.load_settings())
    except FirstsightError as error:
        click.echo(f"Stored {name}, but there is more to mend. {error}", err=True)


def _of_a_wearer(wearer: str, name: str | None, value: str | None) -> None:
    from firstsight.link import pairings

    paired = pairings.load()
    alike = [each for each in paired if each.lower() == wearer.lower()]
    if (wearer := alike[0] if len(alike) == 1 else wearer) not in paired:
        raise FirstsightError(f"No wearable is paired as {wearer!r}. Paired: {', '.join(paired) or 'none'}.")
    if name is not None and name.lower() != "language":
        raise click.UsageError("Only the language is set for one wearer. Their own menu has their volume and rate.")
    if value is not None:
        pairings.set_language(wearer, _tried_language(value) if value.strip() else None)
    _show(pairings.load()[wearer].applied_to(config.load_settings()))


def _tried_language(value: str) -> str:
    """Its code, from that or from its name."""
    from firstsight import languages
    from firstsight.cli.languages import names_of

    wanted = value.strip().lower().replace("_", "-").partition("-")[0]
    code = next((each for each in languages.codes() if wanted in map(str.lower, names_of(each))), wanted)
    languages.load(code)
    if code != languages.ENGLISH:
        advice = "For its own voice, run: firstsight export. Flash each wearable again too."
        click.echo(
            f"Some of it will be said in English. See: firstsight languages {code}"
            if languages.lacks(code)
            else advice,
            err=True,
        )
    return code


def _show(settings: config.Settings) -> None:
    for name, value in settings.model_dump().items():
        click.echo(f"{name}: {value}")


def _tried_voice(value: str) -> str:
    """The voice's whole path, since `serve` may run in another folder. It must be able to speak."""
    if not value.strip():
        return ""
    path = Path(value).expanduser().absolute()
    if not path.is_file():
        raise FirstsightError(f"There is no voice at {path}. Give a Piper .onnx file, or '' for the bundle's voice.")
    from firstsight.speech.voice import Voice

    voice = Voice(path)
    try:
        voice.speak("Ready.", config.Settings())
    except Exception as error:  # whatever another kind of model raises
        raise FirstsightError(f"{path} is not a Piper voice: {error}") from error
    return str(path)
