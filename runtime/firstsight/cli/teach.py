"""`firstsight teach`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from firstsight.cli._bundle import bundle_option, open_bundle
from firstsight.cli._files import image_paths

if TYPE_CHECKING:
    from firstsight.teaching.store import OwnThing
    from firstsight.wearer import Wearer

_ENOUGH_PHOTOS = 3


@click.command("teach")
@click.argument("name", required=False)
@click.argument("images", nargs=-1, type=click.Path(readable=False), metavar="[IMAGE]...")
@click.option("--wearer", "who", metavar="NAME", help="A pairing or participant, whose things these are.")
@click.option("--forget", "forgotten", metavar="NAME", help="Erase all that is kept of this thing.")
@click.option("--give", "given", metavar="NAME", help="Move this thing to the wearer that --to names.")
@click.option("--to", "taker", metavar="NAME", help="A pairing's name, or a participant's code.")
@bundle_option
@click.option("--backend", default="auto", show_default=True, help="The inference back end.")
def command(
    name: str | None,
    images: tuple[str, ...],
    who: str | None,
    forgotten: str | None,
    given: str | None,
    taker: str | None,
    bundle_path: Path | None,
    backend: str,
) -> None:
    """Teach one of your own things by NAME, from a few photos of it. Without NAME, list what is taught.

    Describe and find then use that name. No picture is kept.
    """
    from firstsight.cli._wearers import wearer_named
    from firstsight.teaching import store
    from firstsight.wearer import EVERYONE, Wearer

    if sum(each is not None for each in (name, forgotten, given)) > 1:
        raise click.UsageError('Give one name. Put it in quotes, as in: firstsight teach --forget "my keys"')
    if (given is None) != (taker is None):
        raise click.UsageError('--give and --to go together, as in: firstsight teach --give "my keys" --to glasses')
    # What `hear` was told to remember is the command line's own.
    wearers = [Wearer(EVERYONE), Wearer()] if who is None else [wearer_named(who)]
    if forgotten is not None:
        click.echo(f"Forgot {store.forget(forgotten, _holder(forgotten, wearers)).name}.")
    elif given is not None and taker is not None:
        wearer = wearer_named(taker)
        click.echo(f"Gave {store.give(given, _holder(given, wearers), wearer).name} to {wearer.owner}.")
    elif name is None:
        _list(wearers)
    elif not images or (Path(name).suffix and Path(name).is_file()):
        raise click.UsageError('Give a name and then its photos, such as: firstsight teach "my keys" 1.jpg 2.jpg 3.jpg')
    else:
        _teach(name, image_paths(images), wearers[0], bundle_path, backend)


def _holder(name: str, wearers: list["Wearer"]) -> "Wearer":
    from firstsight.teaching import store

    return next((each for each in reversed(wearers) if store.find(store.load(each.owner), name)), wearers[0])


def _list(wearers: list["Wearer"]) -> None:
    from firstsight.cli._wearers import known_owners
    from firstsight.teaching import store
    from firstsight.wearer import COMMAND_LINE, EVERYONE

    things = [(thing, each.owner) for each in wearers for thing in store.load(each.owner)]
    for thing, owner in sorted(things, key=lambda each: store.key_of(each[0].name)):
        click.echo(_summary(thing) + " It is known on the command line only." * (owner == COMMAND_LINE))
    owner = wearers[0].owner
    if not things:
        whose, option = ("", "") if owner == EVERYONE else (f" for {owner}", f" --wearer {owner}")
        click.echo(f'Nothing is taught{whose}. To begin, run: firstsight teach "my keys" PHOTOS{option}', err=True)
    if owner == EVERYONE and (others := [str(each) for each in known_owners() if store.path(each).exists()]):
        click.echo(f"For the things of {', '.join(others)}, add --wearer and that name.", err=True)


def _teach(name: str, paths: list[Path], wearer: "Wearer", bundle_path: Path | None, backend: str) -> None:
    from firstsight.teaching import store

    if missing := next((path for path in paths if not path.exists()), None):
        raise click.UsageError(f"There is no file {missing}. A name of several words goes in quotes.")
    name = store.tidied(name)
    things = store.load(wearer.owner)
    store.check_room(things, name, len(paths))

    from firstsight import config, languages
    from firstsight.engines.graph import choose_backend
    from firstsight.link import pairings
    from firstsight.reading.reader import Reader
    from firstsight.teaching.lesson import Teacher
    from firstsight.vision.sight import Sight

    bundle = open_bundle(bundle_path, build=True)
    pairing = pairings.load().get(wearer.owner.name)
    language = languages.chosen((pairing and pairing.language) or config.load_settings().language)
    teacher = Teacher(Sight(bundle, choose_backend(backend, bundle), "int8"), Reader(), language)
    examples = [teacher.example(path) for path in paths]
    thing = store.add(teacher.thing(name, examples, store.find(things, name)), wearer)
    click.echo(f"Taught {_summary(thing)}" + f" It is known to {wearer.owner} only." * bool(wearer.owner.name))
    if 0 < sum(bool(photo.embedding) for photo in thing.photos) < _ENOUGH_PHOTOS:
        photos = "three photos or more" + " of the same label" * thing.medicine
        click.echo(f"It is known better from {photos}. To add some, teach the same name again.", err=True)


def _summary(thing: "OwnThing") -> str:
    count = len(thing.photos)
    parts = [f"{count} photo{'s' * (count > 1)}", *(f"barcode {number}" for number in sorted(thing.barcodes))]
    if thing.outdated:
        parts.append("a medicine that must be taught again, since too little of its label was kept")
    elif thing.medicine:
        parts.append("a medicine, named only by exactly what was taught")
    return f"{thing.name}: {'; '.join(parts)}."
