import pytest

from tests.releases.project import Project
from tests.sharing.conftest import forge, run  # noqa: F401


@pytest.fixture
def project(forge, run):  # noqa: F811
    """On main, at v1.0.0, with no remote."""
    return Project(forge.folder / "project", run)
