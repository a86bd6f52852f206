"""The user's stores, written as an older release reads them, and brought back afterwards.

The newer release does both, since only it knows both formats. Nothing is copied, so there is no snapshot for an
erased person to come back from. What the older release cannot hold is kept aside, where it does not look.
"""

from collections.abc import Mapping
from typing import Any, get_args

from firstsight import config
from firstsight.deploy import hotspot, options
from firstsight.deploy.releases.stores import settings, taught, trials
from firstsight.errors import FirstsightError
from firstsight.link import pairings
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.events import Mode
from firstsight.teaching import store
from firstsight.trials import schema
from firstsight.vision.naming import user_names

VERSIONS = {
    "settings": config.SETTINGS_VERSION,
    "pairings": pairings.VERSION,
    "taught": store.VERSION,
    "names": user_names.NAMES_VERSION,
    "trials": schema.VERSION,
    "hotspot": hotspot.Hotspot.model_fields["version"].default,
    "options": options.VERSION,
}
_LOWEST = {"taught": 1, "trials": 2}  # that `lower` can write. A store that gains a version needs a way down too


def formats() -> dict[str, Any]:
    """What this release reads, for a later one to write."""
    fields = config.Settings.model_json_schema()["properties"]
    return {
        "versions": VERSIONS,
        "modes": get_args(Mode),
        "settings": {name: field.get("enum") for name, field in fields.items()},
    }


def read_all() -> None:
    """Raises unless each store opens. None is changed, since the release before still serves from them."""
    config.load_settings()
    pairings.load()
    pairings.load("researchers")
    hotspot.load()
    user_names.user_entries(built_in())
    taught.read_all()
    trials.read_all()


def lower(theirs: Mapping[str, Any]) -> None:
    versions = theirs["versions"]
    for name, ours in VERSIONS.items():
        if (version := versions.get(name, ours)) < _LOWEST.get(name, ours):
            raise FirstsightError(f"This release cannot write the {name} in version {version}, which that one needs.")
    trials.settle()
    restore()  # what a rollback that was cut short kept aside
    settings.lower(theirs["settings"])
    if versions["taught"] < store.VERSION:
        taught.lower()
    trials.lower(versions["trials"], theirs["modes"])


def restore() -> None:
    settings.restore(formats()["settings"])
    trials.restore()
    taught.restore()
