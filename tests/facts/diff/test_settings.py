import pytest

from reporter.facts.diff.change import Revision
from reporter.facts.diff.weakened import weakenings

CIRCLE = "jobs:\n  all:\n    steps:\n      - run: pytest\n"
FLOOR = "[tool.coverage.report]\nfail_under = 90\n"
PYTEST = '[tool.pytest.ini_options]\naddopts = "-q"\n'
SCRIPTS = '{\n  "scripts": {\n    "test": "jest"\n  }\n}\n'
JEST = "export default {\n  coverageThreshold: {\n    global: { lines: 90, branches: 80 },\n  },\n};\n"
VITEST = "export default {\n  test: {\n    exclude: ['e2e/**'],\n  },\n};\n"
OMIT = "[run]\nomit =\n    src/old.py\n"


@pytest.mark.parametrize(
    ("path", "before", "old", "new", "phrase"),
    [
        ("pyproject.toml", FLOOR, "90", "60", "from 90 to 60"),
        ("pyproject.toml", FLOOR, "fail_under", "# fail_under", "drops the coverage floor"),
        ("pyproject.toml", FLOOR, "90", "95", None),
        ("pyproject.toml", PYTEST, "-q", "-q --deselect tests/test_a.py::test_b", "leaves tests out"),
        ("pyproject.toml", PYTEST, "-q", "-q -k 'not rounds'", "leaves tests out"),
        ("pyproject.toml", PYTEST, "-q", "-q --reruns 3", "retries to 3"),
        ("pyproject.toml", PYTEST, "-q", "-q --strict-markers", None),
        ("pyproject.toml", '[tool.ruff]\nexclude = ["a"]\n', '"a"', '"a", "docs"', None),
        (".coveragerc", OMIT, "old.py", "old.py\n    src/money.py", "leaves more out"),
        (".coveragerc", OMIT, "\n    src", " src", None),
        ("conftest.py", "import os\n", "os", "os\ncollect_ignore = ['test_a.py']", "leaves more out"),
        ("package.json", SCRIPTS, "jest", "echo ok", "no longer runs"),
        ("package.json", SCRIPTS, "jest", "jest --passWithNoTests", "no test is found"),
        ("package.json", SCRIPTS, "jest", "jest || true", "ignores failing"),
        ("package.json", SCRIPTS, "jest", "vitest run", None),
        ("jest.config.js", JEST, "80", "50", "branches from 80 to 50"),
        ("vitest.config.ts", VITEST, "**'", "**', 'src/tax.test.ts'", "leaves more out"),
        ("vitest.config.ts", VITEST, "**'", "**', '**/node_modules/**'", None),
        ("codecov.yml", "coverage:\n  target: 90%\n", "90", "70", "from 90 to 70"),
        ("pom.xml", "<limit>\n  <minimum>0.8</minimum>\n</limit>\n", "0.8", "0.5", "from 0.8 to 0.5"),
        ("build.gradle", "test {\n}\n", "{", "{\n  ignoreFailures = true", "ignores failing"),
        ("build.gradle", "checkstyle {\n}\n", "{", "{\n  ignoreFailures = true", None),
        ("Makefile", "test:\n\tpytest\n", "\t", "\t-", "ignores failing"),
        ("Makefile", "test:\n\tpytest\n", "pytest", "@true", "no longer runs"),
        ("Makefile", "clean:\n\trm -r .pytest_cache\n", "cache", "cache || true", None),
        (".circleci/config.yml", CIRCLE, "pytest", "echo skipped", "no longer runs"),
        (".circleci/config.yml", CIRCLE, "pytest", "pytest\n      - run: ruff check || true", None),
        (".gitea/workflows/ci.yml", CIRCLE, "pytest", "pytest --deselect tests/test_a.py", "leaves tests out"),
    ],
)
def test_a_setting(path, before, old, new, phrase):
    assert old in before
    found = weakenings([Revision(path, path, before.encode(), before.replace(old, new).encode())])
    assert [str(phrase) in weakening.what for weakening in found] == [True] * bool(phrase), found


@pytest.mark.parametrize(("floor", "count"), [(b"90", 0), (b"60", 1)])
def test_a_floor_that_moves_to_another_file(floor, count):
    left = Revision("pyproject.toml", "pyproject.toml", FLOOR.encode(), b"")
    arrived = Revision(None, ".coveragerc", None, b"[report]\nfail_under = " + floor)
    assert len(weakenings([left, arrived])) == count
