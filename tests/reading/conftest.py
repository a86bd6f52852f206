import pytest

from firstsight.reading.reader import Reader
from tests.modes.stage import Stage


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture
def stage(reader):
    return Stage(reader=reader)


@pytest.fixture
def file(tmp_path):
    def save(content):
        (tmp_path / "file").write_bytes(content)
        return tmp_path / "file"

    return save
