"""firstsight flash"""

import contextlib
import datetime
import functools
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from firstsight.cli._bundle import bundle_option, open_bundle
from firstsight.config import Settings, load_settings
from firstsight.errors import FirstsightError
from firstsight.meaning.events import Audio, Sentence

if TYPE_CHECKING:
    from firstsight.flash.console import State
    from firstsight.pipeline import Pipeline

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("name")
@click.option("--port", help="The board's serial port.  [default: the only Espressif board plugged in]")
@click.option("--wifi", multiple=True, metavar="NETWORK", help="Add a network, or change its password. Repeatable.")
@click.option("--forget-wifi", multiple=True, metavar="NETWORK", help="Remove a network. Repeatable.")
@click.option("--image", type=FILE, help="Erase the board and write this MicroPython .bin or .zip.")
@click.option("--pair-again", is_flag=True, help="Give the wearable a new password.")
@click.option("--host", help="The broker's name or IPv4 address.  [default: this computer, found by mDNS]")
@click.option("--mqtt-port", type=click.IntRange(1, 65535), help="The broker's port.  [default: 8883]")
@click.option("--ca-file", type=FILE, help="An external broker's certificate, to pin.")
@click.option("--microphone/--no-microphone", default=None, help="Whether one is fitted.  [default: as before]")
@click.option("--test/--no-test", default=None, help="Run the self-test.  [default: until it has passed]")
@bundle_option
def command(
    name: str,
    port: str | None,
    wifi: tuple[str, ...],
    forget_wifi: tuple[str, ...],
    image: Path | None,
    pair_again: bool,
    host: str | None,
    mqtt_port: int | None,
    ca_file: Path | None,
    microphone: bool | None,
    test: bool | None,
    bundle_path: Path | None,
) -> None:
    """Set up a board on USB as the wearable NAME, and test it.

    Only what is missing or out of date is done, so run it again to update the firmware or to change Wi-Fi.
    Passwords are asked for, never given as options.
    """
    from firstsight.flash import console, install, provision
    from firstsight.link import pairings

    pairing = pairings.load().get(name)
    settings = pairing.applied_to(load_settings()) if pairing else load_settings()
    state = console.probe(console.find_port(port))
    kept = None if image else state
    paired = provision.is_paired(name, kept)
    outdated = not kept or kept.digest != install.digest(settings)
    if outdated:
        install.require_tools()
    micropython = None if kept else install.load_image(image)
    if micropython:
        click.confirm(f"Erase everything on {console.find_port(port)} and install Firstsight?", abort=True, err=True)
    if not paired and name in pairings.load() and not (state and state.name == name):
        click.confirm(f"{name} is already paired. Lock that wearable out, and pair this one?", abort=True, err=True)
    join = _ask_networks(wifi, forget_wifi, kept)

    with contextlib.ExitStack() as stack:

        @functools.cache
        def pipeline() -> "Pipeline":
            from firstsight.pipeline import Pipeline

            return stack.enter_context(Pipeline(open_bundle(bundle_path, build=True), preload_model=False))

        staged = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if outdated:
            install.stage(staged, lambda sentence: pipeline().utter(sentence, settings).audio, settings)
        values: dict[str, object] = {}
        if not paired or pair_again or host or mqtt_port or ca_file:
            values = provision.pair(name, state, host, mqtt_port, ca_file)
            values["tested"] = bool(kept and kept.tested and paired)  # the camera's mounting is kept with the pairing
        if microphone is not None and microphone != bool(kept and kept.microphone):
            values |= {"microphone": microphone, **({"tested": False} if microphone else {})}
        if micropython:
            _tell("Writing MicroPython.")
            install.write_image(console.find_port(port), micropython)
        elif outdated:
            with console.connect(port) as board:
                board.ask("repl")
        if outdated:
            _tell("Copying the firmware and its spoken messages. This can take a few minutes.")
            install.copy(console.await_micropython(port), staged)
            state = console.await_firmware(port, state.boot if state else None)
        assert state
        if values or join or forget_wifi:
            state = _store(port, values, join, list(forget_wifi))
        click.echo(f"{name} is paired and up to date. Its networks: {', '.join(state.networks) or 'none'}.")
        if test or (test is None and not state.tested):
            _self_test(port, pipeline(), settings)
        elif not state.tested:
            _tell(f"Left and right may be swapped until the self-test passes: firstsight flash {name}")


def _tell(text: str) -> None:
    click.echo(text, err=True)


def _ask_networks(ssids: tuple[str, ...], forget: tuple[str, ...], state: "State | None") -> list[list[str]]:
    from firstsight.deploy import hotspot
    from firstsight.flash.provision import check_password, check_ssid

    known = state.networks if state else []
    for ssid in forget:
        if ssid not in known:
            raise FirstsightError(f"The wearable has no network {ssid!r}. It has: {', '.join(known) or 'none'}.")
    own = hotspot.load()
    if not ssids and not own and not (state and state.name):
        ssid = click.prompt("Wi-Fi network (2.4 GHz), or nothing for USB only", "", show_default=False, err=True)
        ssids = (ssid,) if ssid else ()
    ask = functools.partial(click.prompt, default="", show_default=False, hide_input=True, err=True)
    join = [[check_ssid(ssid), check_password(ask(f"Password for {ssid}"))] for ssid in dict.fromkeys(ssids)]
    if own and own.ssid not in (*known, *forget, *ssids):
        join.append([own.ssid, own.password])
    return join


def _store(port: str | None, values: dict[str, object], join: list[list[str]], forget: list[str]) -> "State":
    from firstsight.flash import console

    today = list(datetime.datetime.now(datetime.timezone.utc).timetuple()[:3])
    with console.connect(port) as board:
        old_boot = board.ask("store", values={**values, "date": today}, join=join, forget=forget).boot
    return console.await_firmware(port, old_boot)


def _voiced(pipeline: "Pipeline", settings: Settings, text: str) -> Audio:
    return pipeline.utter(Sentence("notice", "template", text), settings).audio


def _self_test(port: str | None, pipeline: "Pipeline", settings: Settings) -> None:
    from firstsight.flash import console
    from firstsight.flash.selftest import SelfTest
    from firstsight.hearing.voices import VoiceDetector

    with console.connect(port) as board:
        tester = SelfTest(board, lambda text: _voiced(pipeline, settings, text), _tell)
        click.echo(tester.speaker_and_button())
        click.echo(tester.camera(lambda frame: pipeline.tools.sight.see(frame, settings.field_of_view_deg).scene))
        if board.ask().microphone:
            click.echo(tester.microphone(VoiceDetector(pipeline.bundle).hears_a_voice))
        click.echo(tester.wifi())
    _store(port, {"tested": True}, [], [])
    click.echo("The self-test passed.")
