import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from reporter.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@dataclass
class Finished:
    code: int
    out: str
    err: str


@pytest.fixture(scope="session", autouse=True)
def _git_without_the_users_settings():
    """For the product's own calls of git too. A git hook that runs the tests sets GIT_DIR and its like."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GIT_")]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(Path(__file__).with_name("gitconfig")))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        yield


@pytest.fixture(scope="session", autouse=True)
def _site_cache_of_its_own(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPORTER_SITE_CACHE", str(tmp_path_factory.mktemp("site-cache")))
        yield


@pytest.fixture
def cli(capfd, tmp_path, monkeypatch):
    """Runs the `reporter` command in this process, with `tmp_path` as its working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_STEP_SUMMARY", raising=False)

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(each) for each in arguments])
        return Finished(int(stopped.value.code or 0), *capfd.readouterr())

    return run
