"""Knows how each test runner is made to write JUnit XML, and which runner a task starts."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reporter.facts.shell.line import analyse
from reporter.facts.shell.tasks import family_of_task


class Recipe(NamedTuple):
    """`NAME` stands for the stem of the file that is written."""

    how: str
    files: str = "NAME*.xml"


_RECIPES = {
    "pytest": Recipe("give pytest `--junitxml=NAME.xml`"),
    "vitest": Recipe("give vitest `--reporter=default --reporter=junit --outputFile.junit=NAME.xml`"),
    "jest": Recipe(
        "install jest-junit, end jest's command with `--reporters=default --reporters=jest-junit`, and set the "
        "variables `JEST_JUNIT_OUTPUT_NAME=NAME.xml` and `JEST_JUNIT_REPORT_TEST_SUITE_ERRORS=true`"
    ),
    "mocha": Recipe("give mocha `--reporter xunit --reporter-option output=NAME.xml`, in place of any other reporter"),
    "node --test": Recipe(
        "follow `node --test` with `--test-reporter=spec --test-reporter-destination=stdout "
        "--test-reporter=junit --test-reporter-destination=NAME.xml`"
    ),
    "go test": Recipe("replace `go test` with `go run gotest.tools/gotestsum@latest --junitfile NAME.xml --`"),
    "cargo nextest": Recipe(
        'put `path = "junit.xml"` under `[profile.default.junit]` in .config/nextest.toml', "target/nextest/*/junit.xml"
    ),
    "mvn": Recipe("change nothing: Maven writes JUnit XML", "**/target/*-reports/TEST-*.xml"),
    "gradle": Recipe("change nothing: Gradle writes JUnit XML", "**/build/test-results/**/TEST-*.xml"),
    "dotnet test": Recipe(
        "add the package JunitXml.TestLogger, and give dotnet test "
        '`--logger "junit;LogFilePath=NAME-{assembly}-{framework}.xml"`',
        "**/NAME*.xml",
    ),
    "rspec": Recipe(
        "add the gem rspec_junit_formatter, and give rspec "
        "`--format progress --format RspecJunitFormatter --out NAME.xml`"
    ),
    "phpunit": Recipe("give phpunit `--log-junit NAME.xml`"),
}
_BY_VARIABLE = Recipe("add `--junitxml=NAME.xml` to the variable `PYTEST_ADDOPTS`")
# Each environment would overwrite the file of the one before, and tox does not pass PYTEST_ADDOPTS on.
_BY_ENVIRONMENT = {
    "tox": Recipe("give pytest `--junitxml={tox_root}/NAME-{env_name}.xml` in tox's `commands`"),
    "nox": Recipe('give pytest `f"--junitxml=NAME-{session.name}.xml"` in noxfile.py'),
}
_PYTHON_TASKS = {
    "tox": ("tox.ini", "tox.toml", "pyproject.toml", "setup.cfg"),
    "nox": ("noxfile.py",),
    "make": ("Makefile",),
    "just": ("justfile",),
    **dict.fromkeys(["hatch", "poe"], ("pyproject.toml", "hatch.toml")),
}
_DEEPEST_SCRIPT = 4


def recipe_for(tool: str, folder: Path, depth: int = 0) -> Recipe | None:
    """`tool` is a runner, or a task such as `npm test` that is run in `folder`."""
    program, _, task = tool.partition(" ")
    if tool in _RECIPES:
        return _RECIPES[tool]
    if any(re.search(r"\bpy\.?test\b", _text(folder / name)) for name in _PYTHON_TASKS.get(program, ())):
        return _BY_ENVIRONMENT.get(program, _BY_VARIABLE)
    if program == "composer" and "phpunit" in _text(folder / "composer.json"):
        return _RECIPES["phpunit"]
    if family_of_task(tool) != "javascript" or depth == _DEEPEST_SCRIPT:
        return None
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        # A matrix may choose the script, and `test` then tells the runner as well as any.
        script = json.loads(_text(folder / "package.json"))["scripts"]["test" if "$" in task else task]
        tools = (call.run.tool for call in analyse(str(script)).calls if call.run and call.run.kind == "test")
        return next(filter(None, (recipe_for(inner, folder, depth + 1) for inner in tools)), None)
    return None


def _text(file: Path) -> str:
    return file.read_text("utf-8-sig", "replace") if file.is_file() else ""
