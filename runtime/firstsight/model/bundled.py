"""The language model that a bundle has."""

from firstsight.bundle import Bundle
from firstsight.bundle.manifest import PairSpec, Precision
from firstsight.model.fused import FusedModel
from firstsight.model.pair import PairModel


def model_of(bundle: Bundle, backend: str, precision: Precision) -> FusedModel | PairModel:
    if isinstance(spec := bundle.manifest.language, PairSpec):
        return PairModel(spec, bundle.file, backend)
    return FusedModel(bundle, backend, precision)
