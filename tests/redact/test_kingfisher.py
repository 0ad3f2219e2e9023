import kingfisher_sdk
import pytest

from reporter.redact.kingfisher import load_scanner
from tests.redact.fakes import github_token


@pytest.fixture
def one_rule(monkeypatch, tmp_path):
    """The real cache, with one rule in place of the hundreds that take seconds to compile."""
    rule = tmp_path / "rule.yml"
    rule.write_text("rules:\n- {name: Token, id: custom.token, pattern: '(ghp_\\w{36})', confidence: high}\n")
    rules = kingfisher_sdk.Rules
    monkeypatch.setattr(kingfisher_sdk, "Rules", lambda cache_dir: rules([rule], builtins=False, cache_dir=cache_dir))


@pytest.mark.usefixtures("one_rule")
@pytest.mark.parametrize(
    ("folder", "compilations"), [("cache", 1), ("rule.yml/cache", 2)], ids=["usable", "unwritable"]
)
def test_compiling_is_announced_while_the_cache_is_cold(monkeypatch, tmp_path, folder, compilations):
    monkeypatch.setenv("KF_RULE_CACHE_DIR", str(tmp_path / folder))
    announced = []
    for _ in range(2):
        assert load_scanner(lambda: announced.append(True)).scan(github_token())
    assert len(announced) == compilations
