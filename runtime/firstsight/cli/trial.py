"""`firstsight trial`."""

import time
from contextlib import ExitStack, suppress
from importlib.metadata import entry_points
from pathlib import Path
from typing import Literal

import click

from firstsight.cli._bundle import bundle_option, open_bundle
from firstsight.errors import FirstsightError

PLUGINS = "firstsight.trial_commands"  # `report` lives in bench, which the runtime may not import
ANNOUNCEMENT_WAIT_S = 3


class TrialCommands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *entry_points(group=PLUGINS).names])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        plugins = entry_points(group=PLUGINS, name=cmd_name)
        return self.commands.get(cmd_name) or next((entry.load() for entry in plugins), None)


@click.group("trial", cls=TrialCommands)
def command() -> None:
    """Record, rate and report a field trial."""


@command.command()
@click.argument("name")
@click.option("--device", required=True, help="The paired wearable to record. No other is recorded.")
@click.option("--participant", required=True, metavar="CODE", help="A code such as P01, never a name.")
@click.option("--frames", is_flag=True, help="Keep the pictures.")
@click.option("--text", is_flag=True, help="Keep questions, and text that is read.")
@click.option("--hold", is_flag=True, help="Hold each description until it is rated. Only while standing still.")
@click.option(
    "--tasks",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A CSV file of tasks and conditions. Later participants in the trial get the same ones.",
)
def start(name: str, device: str, participant: str, frames: bool, text: bool, hold: bool, tasks: Path | None) -> None:
    """Start recording one participant in the trial NAME."""
    from firstsight.link import pairings
    from firstsight.system import computer
    from firstsight.trials.serving import is_serving
    from firstsight.trials.store import open_store
    from firstsight.trials.tasks.plan_sheet import read_plan

    plan = read_plan(tasks, lambda path: open_bundle(path, build=False)) if tasks else None
    paired = list(pairings.load())
    matches = [known for known in paired if known == device] or [k for k in paired if k.lower() == device.lower()]
    if len(matches) != 1:
        raise FirstsightError(f"No device is paired as {device}. Paired: {', '.join(paired) or 'none'}.")
    if not is_serving():
        raise FirstsightError("Nothing would be recorded: start firstsight serve first, with the same FIRSTSIGHT_HOME.")
    if not computer.clock_is_set():
        raise FirstsightError(
            "This computer's clock is not set, so the trial's dates would be wrong. "
            'Connect it to a network, or run: sudo date -s "YYYY-MM-DD HH:MM"'
        )
    with open_store() as store:
        session = store.start(name, participant, matches[0], frames=frames, text=text, hold=hold, plan=plan)
        progress = store.tasks.progress(session.enrolment_id)
        deadline_s = time.monotonic() + ANNOUNCEMENT_WAIT_S
        while not (session.announced_at or session.stopped_at) and time.monotonic() < deadline_s:
            time.sleep(0.05)
            session = store.session(session.id) or session
    if session.stopped_at:
        raise FirstsightError(f"The recording {session.state}.")
    who = f"{session.participant} on {session.device} for {session.trial}"
    if session.announced_at:
        click.echo(f"Recording {who}. The wearer is being told.")
    else:
        click.echo(f"Recording of {who} begins once the device is connected and the wearer is told.")
    click.echo(
        f"Pictures are {'' if frames else 'not '}kept. Questions and read text are {'' if text else 'not '}kept."
    )
    if hold:
        click.echo("Each description waits for its rating. To rate, run: firstsight trial review")
    if progress:
        conditions, in_order = progress.plan.order_at(progress.place)
        click.echo(f"Conditions, in order: {'; '.join(condition.name for condition in conditions)}.")
        click.echo(f"Tasks, in order: {'; '.join(task.name for task in in_order)}.")
        click.echo("To start and end each task, run: firstsight trial review")


@command.command()
@click.argument("name", required=False)
@click.option("--device", help="Stop only this wearable.")
def stop(name: str | None, device: str | None) -> None:
    """Stop recording the trial NAME, or every trial."""
    from firstsight.trials.store import open_store

    with open_store() as store:
        running = [
            session
            for session in store.sessions(name)
            if not session.stopped_at and (device is None or device.lower() == session.device.lower())
        ]
        if not running:
            raise FirstsightError("No such recording is running. To see them all, run: firstsight trial list")
        for session in running:
            store.stop(session.id)
            scenes = store.counts(session.id)["all"]
            click.echo(f"Stopped {session.participant} on {session.device} for {session.trial}. Scenes: {scenes}.")


@command.command("list")
def list_sessions() -> None:
    """List every session of every trial."""
    from firstsight.trials.records import local_time
    from firstsight.trials.serving import state_of
    from firstsight.trials.store import open_store

    with open_store() as store:
        sessions = store.sessions()
        for session in sessions:
            counts = store.counts(session.id)
            device = f"{session.device} of {session.companion}" if session.merged else session.device
            kept = " and ".join(kind for kind in ("frames", "text") if getattr(session, kind)) or "no frames or text"
            if progress := store.tasks.progress(session.enrolment_id):
                left = f"Steps done: {sum(step.stage == 'done' for step in progress.steps)} of {len(progress.steps)}"
            else:
                left = f"Unrated: {counts['unrated']}"
            click.echo(
                f"{session.trial}, {session.participant} on {device} from {local_time(session.started_at)}: "
                f"{state_of(session)}. Keeps {kept}. "
                f"Scenes: {counts['all']}. {left}. Flagged: {counts['flagged']}."
            )
        if strays := store.stray_frames():
            click.echo(_of_strays(strays), err=True)
    if not sessions:
        click.echo("No trial has been recorded.", err=True)


@command.command()
@click.option("--port", type=click.IntRange(0, 65535), help="Default: the same as last time, or any free one.")
@click.option(
    "--phone",
    "phone_port",
    type=click.IntRange(0, 65535),
    metavar="PORT",
    help="Also serve them to phones on this port, such as 8444, over HTTPS.",
)
@click.option("--host", help="With --phone, the address to listen on.  [default: 0.0.0.0, every network]")
@bundle_option
def review(port: int | None, phone_port: int | None, host: str | None, bundle_path: Path | None) -> None:
    """Serve the page for running tasks, and for watching, rating and browsing scenes."""
    import secrets

    from firstsight.trials.review import make_site
    from firstsight.trials.review.phones import serving_phones
    from firstsight.trials.review.server import serving
    from firstsight.trials.review.speaker import Speaker
    from firstsight.trials.store import open_store

    if host and phone_port is None:
        raise click.UsageError("--host goes with --phone.")
    with open_store():  # a store that cannot be used is reported here, and not on every page
        pass
    token, speak = secrets.token_urlsafe(24), Speaker(lambda: open_bundle(bundle_path, build=False)).wav
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        phones = None
        if phone_port is not None:
            phones = stack.enter_context(serving_phones(token, speak, host or "0.0.0.0", phone_port))
            hint = "To pair yours, run: firstsight pair NAME --researcher"
            click.echo(f"Phones are served at {phones.urls()[0]}. {hint}", err=True)
        origin = stack.enter_context(serving(make_site(token, speak, phones), port))
        click.echo("Open this address on this computer. It works until you press Control C.", err=True)
        click.echo(f"{origin}/{token}/")
        while True:
            time.sleep(3600)  # on Windows, Control C ends a sleep, but no wait for a thread


@command.command("import")
@click.argument("name")
@click.argument("sheet", metavar="CSV", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Overwrite values that differ.")
def import_sheet(name: str, sheet: Path, replace: bool) -> None:
    """Import scenes' ratings, tasks' results or questionnaires from a spreadsheet.

    Its columns are those of ratings.csv, results.csv or usability.csv, which `trial export` writes.
    """
    from firstsight.trials import rating_sheet
    from firstsight.trials.sheets import read_sheet
    from firstsight.trials.store import open_store
    from firstsight.trials.tasks.result_sheets import QUESTIONNAIRES, RESULTS, import_results

    table = read_sheet(sheet, [rating_sheet.LAYOUT, RESULTS, QUESTIONNAIRES])
    with open_store() as store:
        if table.layout is rating_sheet.LAYOUT:
            what, (stored, known) = "ratings", rating_sheet.import_ratings(store, name, table, replace)
        else:
            what = "results" if table.layout is RESULTS else "questionnaires"
            stored, known = import_results(store, name, table, replace)
    if not stored + known:
        raise FirstsightError(f"{sheet} has no {what}: no row is filled in.")
    click.echo(f"{what.capitalize()} imported: {stored}. Already there: {known}.")


@command.command()
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--as", "name", metavar="NAME", help="What to call that companion in exports and reports.")
@click.option("--trial", metavar="NAME", help="Bring in only this trial.")
@click.option("--into", metavar="NEW", help="With --trial, its name here.")
@click.option("--same", metavar="CODE", multiple=True, help="This code is one person on both sides.")
@click.option(
    "--other", metavar="CODE[=NEW]", multiple=True, help="This code is another person there, who is NEW here."
)
@click.option("--prefer", type=click.Choice(["ours", "theirs"]), help="Settle what was changed on both sides.")
def merge(
    folder: Path,
    name: str | None,
    trial: str | None,
    into: str | None,
    same: tuple[str, ...],
    other: tuple[str, ...],
    prefer: Literal["ours", "theirs"] | None,
) -> None:
    """Bring in another companion's trials, and erase here whoever was forgotten there.

    FOLDER is its Firstsight folder, or the trials folder in that. It is not changed.
    """
    from firstsight.trials import merge as merging
    from firstsight.trials.records import one_line
    from firstsight.trials.store import checked_code, checked_name, open_store

    if into and not trial:
        raise click.UsageError("--into needs --trial, to say which trial gets that name.")
    pairs = (each.partition("=") for each in other)
    options = merging.Options(
        name=name and checked_name(name, "A companion's name"),
        trial=trial and trial.strip(),
        into=into and checked_name(into),
        same=[checked_code(code) for code in same],
        other={checked_code(code): checked_code(new or code) for code, _, new in pairs},
        prefer=prefer,
    )
    if both := {code.lower() for code in options.same} & {code.lower() for code in options.other}:
        raise click.UsageError(f"{min(both)} is given to both --same and --other.")
    with open_store() as store:
        done = merging.merge(store, folder, options)
    counts = done.counts
    click.echo(
        f"Merged {folder}. New sessions: {counts['sessions']}. New or changed scenes: {counts['scenes']}. "
        f"Pictures: {len(done.pictures)}. Ratings: {counts['ratings']}. Results: {counts['results']}."
    )
    for note in done.notes:
        click.echo(one_line(note))
    if done.exports:
        _list_exports(sorted(dict(done.exports).items()))
    if done.conflicts:
        click.echo(
            "These were changed on both sides, or by a release that kept no history. They stay as they are here:"
        )
        click.echo("\n".join(f"  {one_line(conflict)}" for conflict in done.conflicts))
        click.echo("To settle them, merge again with --prefer ours or --prefer theirs.")


@command.command()
@click.argument("name")
@click.argument("folder", type=click.Path(path_type=Path))
def export(name: str, folder: Path) -> None:
    """Write CSV files and a COCO-layout data set to a new FOLDER."""
    from firstsight.trials.export import export_trial
    from firstsight.trials.store import open_store

    with open_store() as store:
        done = export_trial(store, name, folder)
    last = f"Rated frames: {done.rated_frames}" if done.tasks_done is None else f"Tasks done: {done.tasks_done}"
    click.echo(f"Wrote {folder}. Scenes: {done.scenes}. Frames: {done.frames}. {last}.")
    if done.tasks_done is None and not done.rated_frames:
        click.echo("The data set is empty: it needs scenes that were recorded with --frames, and rated.", err=True)


@command.command()
@click.argument("name")
@bundle_option
@click.option("--brief", is_flag=True, help="Leave out a description's detail, which is much quicker.")
def replay(name: str, bundle_path: Path | None, brief: bool) -> None:
    """Make the recorded requests again with another bundle, and show what changed."""
    from firstsight.pipeline import Pipeline
    from firstsight.trials.replay import changes, obstacle, replay
    from firstsight.trials.store import open_store
    from firstsight.wearer import Notes

    with open_store() as store:
        everything = list(store.entries(name))
        entries = [entry for entry in everything if entry.record.frame]
        if not entries:
            raise FirstsightError(f"{name} has no frame to replay. Frames are kept only by trial start --frames.")
        bundle = open_bundle(bundle_path, build=True)
        recorded = ", ".join(dict.fromkeys(entry.record.bundle for entry in entries))
        click.echo(f"Recorded with {recorded}. Replayed with {bundle.identity}.")
        changed, replayed, notes = 0, 0, Notes()
        with Pipeline(bundle) as pipeline:
            for entry in entries:
                record = entry.record
                mode = "" if record.mode == "describe" else f", {record.mode}"
                title = f"Scene {record.id}{mode}{', flagged as wrong' if record.flagged else ''}"
                if reason := obstacle(store, record):
                    click.echo(f"{title}: {reason}.")
                    continue
                notes = notes if record.age_s else Notes()  # only a picture that came earlier has a conversation
                found = list(changes(record, replay(store, entry, pipeline, brief, notes), brief))
                replayed += 1
                changed += bool(found)
                click.echo(f"{title}: {'changed' if found else 'the same'}.")
                if found and entry.rating and entry.rating.labels:
                    click.echo(f"  rated: {', '.join(entry.rating.labels)}")
                for change in found:
                    click.echo(f"  {change.what} before: {change.before}\n  {change.what} now: {change.after}")
    click.echo(f"Changed: {changed} of {replayed}. With no frame or no words: {len(everything) - replayed}.")


@command.command()
@click.argument("code")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def forget(code: str, yes: bool) -> None:
    """Erase the participant CODE from every trial, with the things that they taught, for good."""
    from firstsight.trials.store import frames_folder, open_store

    with ExitStack() as stack:
        try:
            store = stack.enter_context(open_store())
        except FirstsightError as error:
            raise FirstsightError(
                f"{error} Nothing was erased, and any frames are still in {frames_folder()}."
            ) from error
        if strays := store.stray_frames():
            click.echo(_of_strays(strays), err=True)
        sessions = store.sessions_of(code)
        if not sessions:
            store.forget(code)  # an earlier run may have been cut short before it had scrubbed the files
            raise FirstsightError(
                f"Nothing{' else' if strays else ''} is stored for {code}. To see the codes, run: firstsight trial list"
            )
        scenes = sum(store.counts(session.id)["all"] for session in sessions)
        trials = ", ".join(dict.fromkeys(session.trial for session in sessions))
        if not yes:
            click.confirm(
                f"Erase {sessions[0].participant} from {trials} for good? Scenes: {scenes}", abort=True, err=True
            )
        # Listed first, because the list is erased with the rest.
        _list_exports(store.exports(code))
        store.forget(code)
    click.echo(f"Erased {sessions[0].participant} from {trials}. Scenes: {scenes}.")
    if others := ", ".join(dict.fromkeys(session.companion for session in sessions if session.merged)):
        click.echo(f"They are still on {others}, and in any copy of its folder. Run this command there too.")


def _list_exports(exports: list[tuple[str, str]]) -> None:
    from firstsight.trials.records import local_time

    click.echo("Delete these exports and their copies yourself:" if exports else "No export was made.")
    for path, made_at in exports:
        click.echo(f"  {path}, made {local_time(made_at)}{'' if Path(path).exists() else ', no longer there'}")


def _of_strays(folders: list[Path]) -> str:
    listed = "".join(f"\n  {folder}" for folder in folders)
    return (
        "These folders hold frames that trials.sqlite has no session for, so they could be any participant's, "
        f"and forget leaves them. Restore that file, or delete them yourself:{listed}"
    )
