import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from firstsight.errors import FirstsightError

if TYPE_CHECKING:
    from firstsight.link.pairings import Book

_STEPS = """Open the link, or scan the code above, on the same network. It works once, within {minutes} minutes.
The browser will warn that the connection is not private, because this computer signed its own certificate.
In Safari choose Show Details, visit this website, Visit Website. In Chrome choose Advanced, Proceed.
{then} The certificate's SHA-256 fingerprint is {fingerprint}."""
_DOUBT = """A phone may not reach this address: this computer seems to have no Wi-Fi or Ethernet network of its own.
Join the phone's network. Inside WSL, a container or a virtual machine, forward the port and give --host ADDRESS."""


@click.command("pair")
@click.argument("name", required=False)
@click.option("--phone", is_flag=True, help="Pair a phone: print a link that works once, and its QR code.")
@click.option("--researcher", is_flag=True, help="The same for a researcher's phone, which opens the trials' pages.")
@click.option("--host", metavar="ADDRESS", help="With either of those, the address or name that the link is to have.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--new-password", is_flag=True, help="Pair NAME again. Its old password stops working.")
@click.option(
    "--ca-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Pin this certificate, an external broker's, instead of the companion's.",
)
@click.option("--rotation", type=click.Choice(["0", "90", "180", "270"]), help="Degrees clockwise to make it upright.")
@click.option("--mirrored/--not-mirrored", default=None, help="Whether the camera swaps left and right.")
@click.option("--field-of-view", type=click.FloatRange(20, 170), metavar="DEGREES", help="Along the frame's long side.")
def command(
    name: str | None,
    phone: bool,
    researcher: bool,
    host: str | None,
    as_json: bool,
    new_password: bool,
    ca_file: Path | None,
    rotation: str | None,
    mirrored: bool | None,
    field_of_view: float | None,
) -> None:
    """Make a wearable's credentials, or change its camera's settings. Without NAME, list the wearables."""
    from pydantic import ValidationError

    from firstsight.config import Camera, explain
    from firstsight.link import pairings

    paired, researchers = pairings.load(), pairings.load("researchers")
    given = {"rotation_deg": rotation and int(rotation), "mirrored": mirrored, "field_of_view_deg": field_of_view}
    changes = {key: value for key, value in given.items() if value is not None}
    if host and not (phone or researcher):
        raise click.UsageError("--host goes with --phone or --researcher.")
    if name is None:
        if changes or ca_file or new_password or phone or researcher:
            raise click.UsageError("Give the wearable's NAME.")
        if not paired:
            click.echo("No wearable is paired. To pair one, run: firstsight pair NAME", err=True)
        for each, pairing in paired.items():
            _show_camera(each, pairing.camera.model_dump(), as_json, pairing.phone is not None)
        for each in researchers:
            line = json.dumps({"username": each, "researcher": True}) if as_json else f"{each}: a researcher's phone"
            click.echo(line)
        return
    if name in (paired if researcher else researchers):
        kind = "a wearable" if researcher else "a researcher's phone"
        raise FirstsightError(f"{name} is paired as {kind}. Choose another name, or unpair it first.")
    if researcher:
        if changes or ca_file:
            raise click.UsageError("A researcher's phone has no camera or certificate to set.")
        _invite(name, host, None, as_json, name in researchers, "researchers")
        return
    was_phone = name in paired and paired[name].phone is not None
    if (phone or (was_phone and not new_password)) and (rotation or mirrored is not None or ca_file):
        raise click.UsageError("--rotation, --mirrored and --ca-file are not for a phone.")
    try:
        camera = Camera.model_validate((paired[name].camera.model_dump() if name in paired else {}) | changes)
    except ValidationError as error:
        raise FirstsightError(explain(error)) from error
    if phone and (name not in paired or was_phone or new_password):
        _invite(name, host, camera.field_of_view_deg if changes else None, as_json, again=was_phone)
        return
    if name in paired and not new_password:
        if was_phone and not changes:
            raise FirstsightError(f"{name} is paired as a phone. For a new link, add --phone.")
        if phone or ca_file or not changes:
            raise FirstsightError(
                f"{name} is already paired. To pair it again and revoke its password, add --new-password."
            )
        pairings.set_camera(name, camera)
        _show_camera(name, camera.model_dump(), as_json, was_phone)
        return
    made = pairings.pair(name, camera, ca_file)
    if as_json:
        login = {"username": made.username, "password": made.password}
        click.echo(json.dumps(login | {"ca_file": str(made.ca_file), "server_name": made.server_name}))
    else:
        click.echo(f"User name: {made.username}\nPassword: {made.password}\nCertificate: {made.ca_file}")
        click.echo("The password is not kept here, so it is shown only this once.", err=True)


def _invite(
    name: str, host: str | None, field_of_view_deg: float | None, as_json: bool, again: bool, book: "Book" = "pairings"
) -> None:
    from firstsight.link import pairings
    from firstsight.phone import address, certificate, qr

    served, usual = address.last_served(book), address.USUAL[book]
    urls, fingerprint = (served or usual).urls(host), certificate.fingerprint()
    secret = pairings.invite(name, field_of_view_deg, book)
    link, *others = (f"{url}#{name}.{secret}" for url in urls)
    if as_json:
        made = {"link": link, "other_links": others, "valid_s": pairings.LINK_VALID_S, "sha256": fingerprint}
        click.echo(json.dumps({"username": name, **made}))
    else:
        click.echo(link)
        click.echo("\n".join(click.style(row, fg="bright_white", bg="black") for row in qr.rows(link)))
        for other in others:
            click.echo(f"{'On this computer' if '//localhost:' in other else 'On another network'}: {other}")
        then = "Then allow the camera." if book == "pairings" else "That phone can then read and change every trial."
        click.echo(_STEPS.format(minutes=pairings.LINK_VALID_S // 60, then=then, fingerprint=fingerprint), err=True)
    if not host and (served or usual).is_doubtful():
        click.echo(_DOUBT, err=True)
    if again:
        click.echo(f"Any earlier link or phone of {name} has stopped working.", err=True)
    if not served:
        click.echo(f"Before you open it, run: {address.SERVED_BY[book]} {usual.port}", err=True)


def _show_camera(name: str, camera: dict[str, object], as_json: bool, phone: bool) -> None:
    if as_json:
        click.echo(json.dumps({"username": name, **camera} | ({"phone": True} if phone else {})))
        return
    view = f"{camera['field_of_view_deg']:g} degrees" if camera["field_of_view_deg"] else "as in the settings"
    mirrored = "mirrored" if camera["mirrored"] else "not mirrored"
    mounting = "a phone" if phone else f"rotation {camera['rotation_deg']} degrees, {mirrored}"
    click.echo(f"{name}: {mounting}, field of view {view}")
