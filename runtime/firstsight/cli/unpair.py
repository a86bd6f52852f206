import click


@click.command("unpair")
@click.argument("name")
def command(name: str) -> None:
    """Revoke a wearable's credentials, and erase what it taught. A running companion stops serving it at once."""
    from firstsight.link import pairings

    pairings.unpair(name)
    click.echo(f"Unpaired {name}.")
