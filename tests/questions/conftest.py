import pytest

from firstsight.engines.encoder import Encoder
from firstsight.languages.english.understanding import Understanding
from tests.modes.stage import NAMES


@pytest.fixture(scope="session")
def understanding(bundle):
    return Understanding(Encoder(bundle), NAMES)
