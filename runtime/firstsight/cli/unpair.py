import click


@click.command("unpair")
@click.argument("name")
def command(name: str) -> None:
    """Revoke a wearable's or a researcher's credentials at once, and erase what a wearable taught."""
    from firstsight.link import pairings

    pairings.unpair(name)
    click.echo(f"Unpaired {name}.")
