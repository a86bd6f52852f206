"""All that is asked of a vision-language model. `fused.py` is ours, and `prompts.py` is what it is asked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import TYPE_CHECKING, Protocol

from firstsight.bundle.thresholds import ModelTrust
from firstsight.meaning.scene import Scene

if TYPE_CHECKING:
    from firstsight.vision.sight import Glance


@dataclass(frozen=True, eq=False)
class Handle:
    """A picture that a model has looked at. It holds for as long as it is kept, whatever else the model looks at."""

    state: object  # the model's own
    stages_ms: dict[str, float] = field(default_factory=dict)
    scene: Scene | None = None  # with the model's own salience, if it has any


@dataclass(frozen=True)
class Prompt:
    request: str  # what the model is asked
    opener: str = ""  # how its answer is made to begin; its last word stays a whole word
    max_tokens: int = 24
    one_sentence: bool = True


@dataclass(frozen=True)
class Completion:
    text: str  # what follows the opener
    finished: bool  # False if it ran into `max_tokens`
    tokens: tuple[tuple[int, float], ...] = ()  # for each token, where it starts in `text` and its probability


Asked = Sequence[tuple[Handle, Prompt]]


class Model(Protocol):
    """For any thread. A call raises Cancelled soon after `cancel` is set, and ModelFailed if it cannot go on."""

    trust: ModelTrust

    def look(self, glance: "Glance", cancel: Event) -> Handle: ...

    def complete(self, asked: Asked, cancel: Event) -> list[Completion]: ...

    def score(self, asked: Asked, texts: Sequence[str], cancel: Event) -> list[list[float]]:
        """For each prompt, the logarithm of the chance that its answer begins with each text."""

    def forget(self) -> None:
        """Drop all that it holds of any picture, once any call in hand ends. It never waits."""

    def close(self) -> None:
        """Free its memory. It loads again when it is next used."""
