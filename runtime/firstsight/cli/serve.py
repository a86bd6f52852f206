import logging
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from firstsight.cli._bundle import bundle_option, open_bundle
from firstsight.errors import FirstsightError

if TYPE_CHECKING:
    from firstsight.hub.pipelines import Answerer

log = logging.getLogger(__name__)


class HubFailed(FirstsightError):
    pass


@click.command("serve")
@click.option("--host", help="The address to listen on.  [default: 0.0.0.0, every network]")
@click.option("--port", type=click.IntRange(0, 65535), help="0 picks a free one.  [default: 8883]")
@click.option(
    "--broker",
    "url",
    metavar="URL",
    help="Join this broker instead: mqtts://USER@HOST:PORT, with the password in FIRSTSIGHT_BROKER_PASSWORD.",
)
@click.option(
    "--ca-file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="That broker's certificate.  [default: the one that the wearables pin]",
)
@click.option("--serial", "serial_port", metavar="PORT", help="Also serve a wearable tethered to this USB port.")
@click.option(
    "--phone",
    "phone_port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="Also serve the phone's page on this port, such as 8443, over HTTPS.",
)
@bundle_option
@click.option("--backend", default="auto", show_default=True, help="The inference back end.")
@click.option("--quiet", is_flag=True, help="Log failures only, and not every request.")
def command(
    host: str | None,
    port: int | None,
    url: str | None,
    ca_file: Path | None,
    serial_port: str | None,
    phone_port: int | None,
    bundle_path: Path | None,
    backend: str,
    quiet: bool,
) -> None:
    """Be the companion: answer paired wearables until stopped."""
    from firstsight import config
    from firstsight.deploy import journal, status
    from firstsight.deploy.pulse import Pulse
    from firstsight.link import Link, external, mdns, pairings
    from firstsight.link.mqtt import DEFAULT_PORT, MqttLink
    from firstsight.link.supervisor import EmbeddedBroker

    if url and (port is not None or (host is not None and phone_port is None)):
        raise click.UsageError("--host and --port are for the embedded broker. Put them in the --broker URL.")
    if ca_file and not url:
        raise click.UsageError("--ca-file goes with --broker.")

    with ExitStack() as stack:
        stack.enter_context(_only_companion())
        stack.enter_context(journal.keeping(quiet))
        pulse = stack.enter_context(Pulse(release=status.running_release()))
        settings, paired = config.load_settings(), pairings.load()
        login = external.login(url, ca_file) if url else None
        bundle = open_bundle(bundle_path, build=sys.stdin is not None and sys.stdin.isatty())
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        pulse.know(bundle=bundle.identity)
        phones = None
        if phone_port is not None:
            from firstsight.phone.link import PhoneLink

            # Its port is taken now, but it serves nobody until there is a pipeline.
            phones = PhoneLink(host or "0.0.0.0", phone_port, lambda *said: pipeline.say(*said))
            stack.callback(phones.close)
        if login:
            credentials, host, port = login
            mqtt = MqttLink(credentials, host, port, shared=True)
            wearables_port = port if credentials.ca_file else DEFAULT_PORT
            bound = mdns.shared_address(host, wearables_port)
        else:
            # First, so that its process starts while the models load.
            broker = stack.enter_context(
                closing(EmbeddedBroker(host or "0.0.0.0", DEFAULT_PORT if port is None else port))
            )
            host, port = broker.host, broker.port
            mqtt = MqttLink(broker.credentials, broker.local_host, port, shared=False)
            wearables_port, bound = port, None if mdns.is_loopback(host) else host

        from firstsight.deploy.watchdog import Watchdog
        from firstsight.engines.onnx import map_large_blocks
        from firstsight.hearing.ears import Ears
        from firstsight.hub import health
        from firstsight.hub.hub import Hub
        from firstsight.hub.power import Switch
        from firstsight.hub.strain import Sparing
        from firstsight.pipeline import Pipeline
        from firstsight.trials.recorder import Recorder

        map_large_blocks()
        links: list[Link] = [mqtt]
        if serial_port:
            from firstsight.link.serial import SerialLink

            links.append(SerialLink(serial_port))
        hub = Hub(links, stack.enter_context(Recorder(bundle.identity)), Switch.of_the_service())
        with ThreadPoolExecutor() as pool:
            starts = [pool.submit(stack.enter_context(closing(link)).start, hub) for link in links]
            pipeline = stack.enter_context(Pipeline(bundle, backend))
            pipeline.warm(settings)
            for own in {settings, *(each.applied_to(settings) for each in paired.values())}:
                pipeline.warm_language(own)
            for start in starts:
                start.result()
        if phones:
            phones.start(hub)
            hint = "To pair a phone, run: firstsight pair NAME --phone"
            click.echo(f"The phone's page is at {phones.address.urls()[0]}. {hint}", err=True)
        if bound:
            stack.enter_context(closing(mdns.Announcer(bound, wearables_port)))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: hub.stop())
        if not (paired or phones):
            click.echo("No wearable is paired yet. To pair one, run: firstsight pair NAME", err=True)
        ears = stack.enter_context(Ears(pipeline)) if bundle.manifest.hearing else None
        if not ears:
            click.echo("This bundle has no hearing, so nobody can talk to it. To add it, export it again.", err=True)
        sparing, watchdog = Sparing(pipeline), Watchdog()
        troubles = partial(health.troubles, sparing.strain.causes, pipeline.backend)

        def beat() -> None:
            watchdog.beat()
            pulse.beat()

        pulse.know(backend=pipeline.backend, address=f"{host}:{port}")
        pulse.serving(hub.report)
        stack.callback(pulse.stopping)
        click.echo(f"Ready on {host}:{port} with {pipeline.backend}.")
        try:
            hub.run(sparing, on_tick=beat, opener=partial(_other_pipeline, backend), ears=ears, troubles=troubles)
        except FirstsightError:
            raise
        except Exception as error:  # Python's own report of it could quote a wearer
            log.exception("The hub failed.")
            raise HubFailed("The companion has crashed, and must be started again.") from error


@contextmanager
def _only_companion() -> Iterator[None]:
    """Two on one home would each record its trials, and a pause would reach only one."""
    from filelock import FileLock, Timeout

    from firstsight import config

    config.home().mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(config.home() / "serve.lock").acquire(blocking=False)
    except Timeout:
        raise FirstsightError(
            f"Another firstsight serve, perhaps the service, is already using {config.home()}. "
            "Stop it, or give this one its own FIRSTSIGHT_HOME."
        ) from None
    with held:
        yield


@contextmanager
def _other_pipeline(backend: str, folder: Path) -> Iterator["Answerer"]:
    from firstsight.bundle import Bundle
    from firstsight.config import Settings
    from firstsight.hub.strain import Sparing
    from firstsight.pipeline import Pipeline

    with Pipeline(Bundle.open(folder), backend) as pipeline:
        pipeline.warm(Settings())
        yield Sparing(pipeline)
