import pytest

from reporter.model.roles import needs_testing, role


@pytest.mark.parametrize(
    ("expected", "paths"),
    {
        "code": ["src/cart.py", "docs/build_index.py", "evidence/gate.go", ".github/scripts/release.sh"],
        "test": ["tests/test_cart.py", "web/cart.test.ts", "cart_test.go", "src/test/java/CartTest.java"],
        "settings": ["pyproject.toml", "Makefile", "requirements.txt", "tests/fixtures/page.md", "testdata/run.log"],
        "workflow": [".github/workflows/ci.yml", ".gitlab-ci.yml"],
        "documentation": ["README.md", "docs/cart.png", "LICENSE", "reporter.yaml", "tests/fixtures/README.md"],
        "output": ["run.log", "src/__pycache__/cart.cpython-311.pyc", "evidence/totals/bundle.json"],
    }.items(),
)
def test_the_role_of_a_path(expected, paths):
    assert {path: role(path) for path in paths} == dict.fromkeys(paths, expected)
    assert {needs_testing(path) for path in paths} == {expected in {"code", "test", "settings"}}
