"""Which thing of a scene the whole picture is of."""

from firstsight.meaning.catalogue import Catalogue, Trait
from firstsight.meaning.scene import Scene, Support, Thing

_SUBJECT_SHARE = 0.1  # of the frame


def nameable(thing: Thing, catalogue: Catalogue) -> bool:
    """A taught name never takes the place of a person's, a signal's or a landmark's."""
    return not catalogue.has(thing.id, Trait.PERSON, Trait.SIGNAL, Trait.LANDMARK, Trait.STAIRS)


def subject_of(scene: Scene, catalogue: Catalogue) -> Thing | None:
    unboxed = [each for each in scene.things if each.role == "subject" and not each.boxed]
    boxed = [each for each in scene.boxed if each.held or scene.share(each) >= _SUBJECT_SHARE]
    seen: list[Thing] = [*unboxed, *boxed]
    fit = [each for each in seen if each.support >= Support.POSSIBLE and nameable(each, catalogue)]
    return max(fit, key=lambda each: each.held, default=None)


def looks_like_medicine(scene: Scene, catalogue: Catalogue) -> bool:
    subject = subject_of(scene, catalogue)
    return bool(subject and catalogue.has(subject.id, Trait.MEDICINE))
