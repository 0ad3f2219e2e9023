import os
import sys
from pathlib import Path

import pytest

from tests.git_world import Repo


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """An empty home, and this environment's `reporter` for git's hooks to find."""
    monkeypatch.setenv("XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "REPORTER_PRE_PUSH"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def repo(cli, tmp_path, monkeypatch):
    """The working folder is in it."""
    repo = Repo(tmp_path / "shop")
    monkeypatch.chdir(repo.root)
    return repo


@pytest.fixture
def remote(repo, tmp_path):
    """It has the repository's main branch."""
    repo.git("init", "-q", "--bare", tmp_path / "shop.git")
    repo.git("remote", "add", "origin", tmp_path / "shop.git")
    repo.git("push", "-qu", "origin", "main")
    return tmp_path / "shop.git"
