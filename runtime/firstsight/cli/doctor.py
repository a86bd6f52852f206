"""firstsight doctor"""

from collections.abc import Iterable
from pathlib import Path

import click

from firstsight.cli._bundle import bundle_option, open_bundle
from firstsight.deploy.finding import Finding
from firstsight.errors import FirstsightError
from firstsight.system import cores


@click.command("doctor")
@bundle_option
@click.option("--build", is_flag=True, help="Build the GPU's engines that are missing, damaged or failed before.")
@click.option("--port", type=click.IntRange(1, 65535), default=8883, show_default=True, help="The broker's port here.")
@click.option("--broker", "url", metavar="URL", help="Log in to this broker instead, as serve would.")
@click.option(
    "--ca-file", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="That broker's certificate."
)
def command(bundle_path: Path | None, build: bool, port: int, url: str | None, ca_file: Path | None) -> None:
    """Check this installation, and give the fix for each fault. The exit status is 1 if there is one."""
    findings: Iterable[Finding]
    try:
        cores.require_all_online()
    except FirstsightError as error:  # the other checks need ONNX Runtime
        findings = [Finding("Fault", "Cores", f"{error}. Then run doctor again, for its other checks")]
    else:
        from firstsight.deploy.doctor import examine

        findings = examine(lambda: open_bundle(bundle_path, build=False), build, port, url, ca_file)
    faults = 0
    for finding in findings:
        click.echo(finding)
        faults += finding.grade == "Fault"
    click.echo({0: "No faults.", 1: "1 fault."}.get(faults, f"{faults} faults."))
    raise SystemExit(bool(faults))
