import os
from pathlib import Path

import pytest

from tests.forge import FIX, Forge


@pytest.fixture
def forge(tmp_path, monkeypatch):
    """With a home that holds no agent's sessions."""
    monkeypatch.setenv("XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"))
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    return Forge(tmp_path)


@pytest.fixture
def author(forge):
    """A clone on the branch `feature`, with a change to code committed."""
    return forge.clone().branch().commit(FIX)


@pytest.fixture
def run(cli, monkeypatch):
    def in_clone(clone, *arguments):
        monkeypatch.chdir(clone.root)
        return cli(*arguments)

    return in_clone


@pytest.fixture
def gate(forge, run):
    """Checks a branch in a fresh clone, as CI does."""

    def check(*options, branch="feature", fork=None):
        ci = forge.clone("main" if fork else branch)
        assert run(ci, "fetch").code == 0
        if fork:
            ci.git("fetch", "-q", fork, branch)
            ci.git("switch", "-q", "--detach", "FETCH_HEAD")
            assert run(ci, "fetch", fork).code == 0
        return run(ci, "check", "--against", "origin/main", *options)

    return check
