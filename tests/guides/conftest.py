import pytest

from tests.guides.reader import Reader


@pytest.fixture
def reader(tmp_path):
    return Reader(tmp_path)
