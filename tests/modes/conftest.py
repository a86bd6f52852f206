import pytest

from firstsight.engines.encoder import Encoder
from firstsight.languages.english.understanding import Understanding
from tests.modes.stage import NAMES, Stage


@pytest.fixture(scope="session")
def real_parts(bundle):
    from firstsight.reading.reader import Reader

    return {"understanding": Understanding(Encoder(bundle), NAMES), "reader": Reader()}


@pytest.fixture
def stage(real_parts):
    """With the real OCR and the real understanding of questions."""
    return Stage(**real_parts)
