"""What a language has still to translate. Spanish has every message, so it is the list of them."""

from collections import Counter

from firstsight.errors import FirstsightError
from firstsight.languages.translated.commands import COMMANDS, OPENINGS
from firstsight.languages.translated.examples import DANGERS, examples_in
from firstsight.languages.translated.folder import QUESTIONS, SHIPPED
from firstsight.languages.translated.pack import Pack, pack_at
from firstsight.meaning.catalogue import built_in
from firstsight.meaning.queries import Intent

LEAST_EXAMPLES = 10  # of each dangerous subject, and of harmless questions
DANGEROUS = "dangerous questions"

_WHOLE = "es"
_HELPER = "x-"  # begins the id of a message that only other messages use


def lacks(pack: Pack) -> dict[str, list[str]]:
    """By what is lacking. Empty for a whole language."""
    requests, own = pack.folder.about.requests, set(pack.say.ids)
    found = {
        DANGEROUS: _dangers(pack),
        "messages": [
            each for each in pack_at(SHIPPED / _WHOLE).say.ids if not (each in own or each.startswith(_HELPER))
        ],
        "names": [entry.id for entry in built_in() if entry.id not in pack.things.nouns],
        "commands": [each for each in COMMANDS if each not in requests.commands],
        "openings of commands": [each for each in OPENINGS if each not in requests.openings],
    }
    return {name: each for name, each in found.items() if each}


def require_dangers(pack: Pack) -> None:
    if few := _dangers(pack):
        raise FirstsightError(
            f"The language {pack.code} cannot be chosen, since it could not tell a dangerous question. "
            f"{pack.folder.path / QUESTIONS} needs {LEAST_EXAMPLES} examples of each of: {', '.join(few)}."
        )


def _dangers(pack: Pack) -> list[str]:
    labels = (label for _, label in set(examples_in(pack.folder)))
    counts = Counter("harmless" if isinstance(label, Intent) else label.value for label in labels)
    return [name for name in (*(each.value for each in DANGERS), "harmless") if counts[name] < LEAST_EXAMPLES]
