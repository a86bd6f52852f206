"""Which of the catalogue's names are right for a photo that has one label."""

from pathlib import Path

import tomlkit

from firstsight.languages.english.names import Names
from firstsight.meaning.catalogue import built_in, listed
from firstsight_export.coco import Entry
from firstsight_export.english import id_of

# These are examples of faults, so they are neither fitted to nor scored.
EXAMPLES = {
    "grocery/0213.jpg",
    "grocery/0344.jpg",
    "stairs/down-1.jpg",
    "stairs/down-2.jpg",
    "coco/000000184791.jpg",
    "vizwiz/VizWiz_val_00000034.jpg",
}


def key_of(photo: Entry) -> str:
    return f"{photo.path.parents[1].name}/{photo.path.name}"


class Truth:
    def __init__(self) -> None:
        self._names = Names(built_in())
        self._labels, self._seen = (
            tomlkit.parse(Path(__file__).with_name(name).read_text(encoding="utf-8")).unwrap()
            for name in ("labels.toml", "seen.toml")
        )

    def everyday(self, photo: Entry) -> bool:
        return photo.label in listed(self._labels["everyday"])

    def own_ids(self, photo: Entry) -> tuple[str, ...]:
        """The ids that are true of the thing. There are none if the catalogue lacks it."""
        table = self._labels["grocery" if photo.product else "things"]
        if written := table.get(photo.product) or table.get(photo.label):
            return tuple(map(id_of, listed(written)))
        return tuple(filter(None, [self._names.named(photo.label)]))

    def also_ids(self, photo: Entry) -> tuple[str, ...]:
        """Its package, and what else is known to be in the photo."""
        packaging, also = self._seen["packaging"].get(photo.label, ""), self._seen["also"].get(key_of(photo), "")
        return tuple(map(id_of, (*listed(packaging), *listed(also))))

    def shows(self, photo: Entry, thing: str) -> bool:
        """Whether the photo is known to hold such a thing."""
        return any(thing in self._names.catalogue.implied(each) for each in self.own_ids(photo) + self.also_ids(photo))

    def held(self, photo: Entry) -> bool:
        """Whether the photographer's hand is known to hold the thing."""
        return bool(photo.product) and photo.path.stem in self._seen["held"].split()

    def is_package(self, photo: Entry) -> bool:
        return bool(photo.product) and photo.label in self._seen["packaging"]
