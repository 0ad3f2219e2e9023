import os

import pytest

from tests.branch.team import Clock, Shop

AGENTS_SETTINGS = ("CLAUDE", "CODEX", "OPENCLAW", "GEMINI", "COPILOT", "CURSOR", "XDG_DATA", "XDG_CONFIG")


@pytest.fixture
def new_shop(tmp_path, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    monkeypatch.setenv("XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    monkeypatch.setenv("HOME", str(home))
    for name in [name for name in os.environ if name.startswith(AGENTS_SETTINGS)]:
        monkeypatch.delenv(name)
    return lambda pace=10, hooks=False, **options: Shop(tmp_path / "shop", home, Clock(pace), hooks).start(**options)


@pytest.fixture
def shop(new_shop):
    """On a new branch, with no hooks."""
    return new_shop().branch()


@pytest.fixture(params=["observed", "inferred"])
def either(new_shop, request):
    """On a new branch, with hooks and without."""
    return new_shop(hooks=request.param == "observed").branch()


@pytest.fixture(params=[10, 0.004], ids=["at leisure", "within a second"])
def trunk(new_shop, request):
    """On main. A reflog has whole seconds, and a script can do much in one."""
    return new_shop(pace=request.param)
