from dataclasses import dataclass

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
