"""The lines that `enable` prints for handing over CI's results."""

import io
import json
import re
import shutil
import subprocess
from textwrap import dedent

import pytest
from ruamel.yaml import YAML

from reporter.workflows.enable.results_advice import results_advice
from reporter.workflows.enable.workflow import WorkflowPlan
from tests.sharing.github import ROOT

TESTS, WORKFLOW_FILE = ".github/workflows/test.yml", ".github/workflows/reporter.yml"
ACTION = "example/reporter@abc"
MATRIX = {"strategy": {"matrix": {"task": ["a", "b"]}}}


def workflow(*commands, on="pull_request", key="test", **settings):
    steps = [{"uses": "actions/checkout@v7"}, *({"run": command} for command in commands)]
    return json.dumps({"on": on, "jobs": {key: {"runs-on": "ubuntu-latest", "steps": steps, **settings}}}, indent=1)


def as_yaml(document):
    YAML().dump(document, stream := io.StringIO())
    return stream.getvalue()


def scripts(**named):
    return {"package.json": json.dumps({"scripts": named})}


def advice(repo, files):
    return "\n".join(results_advice(repo.write(files).root, WorkflowPlan(ACTION)))


def blocks(text):
    return [YAML(typ="safe").load(dedent(block)) for block in re.findall(r"(?m)(?:^ {6}.*\n)+", f"{text}\n")]


@pytest.mark.parametrize(
    ("command", "files", "said"),
    [
        ("uv run pytest -q", {}, "pytest `--junitxml=junit.xml`"),
        ("poetry run python -m pytest", {}, "pytest `--junitxml=junit.xml`"),
        ("tox -e py", {"tox.ini": "commands = pytest"}, "junit-{env_name}.xml"),
        ("tox -e py", {"tox.ini": "commands = python -m unittest"}, "reporter capture --"),
        ("nox -s tests", {"noxfile.py": "session.run('pytest')"}, "{session.name}"),
        ("make test", {"Makefile": "test:\n\tpytest\n"}, "PYTEST_ADDOPTS"),
        ("make test", {}, "reporter capture --"),
        ("npm test", scripts(test="eslint . && vitest run"), "--outputFile.junit=junit.xml"),
        ("pnpm run ${{ matrix.task }}", scripts(test="pnpm unit", unit="jest"), "REPORT_TEST_SUITE_ERRORS=true"),
        ("npm run test-ci", scripts(**{"test-ci": "nyc --exclude test npm test"}, test="mocha"), "--reporter xunit"),
        ("yarn test", scripts(test="node --test"), "--test-reporter=junit"),
        ("npm test", scripts(test="npm test"), "reporter capture --"),
        ("npm test", {"package.json": "[not JSON"}, "reporter capture --"),
        ("go test ./...", {}, "gotestsum"),
        ("cargo nextest run", {}, "target/nextest/*/junit.xml"),
        ("cargo test", {}, "reporter capture --"),
        ("./mvnw verify", {}, "**/target/*-reports/TEST-*.xml"),
        ("./gradlew check", {}, "**/build/test-results/"),
        ("dotnet test", {}, "JunitXml.TestLogger"),
        ("bundle exec rspec", {}, "RspecJunitFormatter"),
        ("composer test", {"composer.json": '{"scripts": {"test": "phpunit"}}'}, "--log-junit junit.xml"),
        ("cd web && npm test", {"web/package.json": '{"scripts": {"test": "vitest"}}'}, '"web/junit*.xml"'),
    ],
)
def test_each_runner_gets_its_own_lines(repo, command, files, said):
    assert said in advice(repo, {TESTS: workflow(command), **files})


@pytest.mark.parametrize(
    "text", [workflow("pytest", on="schedule"), workflow("ruff check", key="lint"), workflow("pytest || true"), "a: ["]
)
def test_what_tests_no_pull_request_gets_no_lines(repo, text):
    assert advice(repo, {}) == ""
    said = advice(repo, {TESTS: text})
    assert ("No job was found" in said, blocks(said)) == (True, [])


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
@pytest.mark.parametrize("command", ["pytest", "./run_tests.sh"])
@pytest.mark.parametrize("settings", [{"name": 'Unit "ACTION": tests'}, MATRIX])
def test_the_printed_lines_make_valid_workflows_and_are_then_not_printed(cli, repo, command, settings):
    repo.git("remote", "add", "origin", "git@github.com:example/shop.git")
    repo.commit({TESTS: (text := workflow(command, **settings))})
    *added, recheck = blocks(cli("enable", "--agent", "claude", "--action", ACTION).out)
    assert ((repo.root / TESTS).read_text(), blocks(cli("enable", "--agent", "claude").out)) == (text, [])

    tests = json.loads(text.replace("./run_tests.sh", "reporter capture -- ./run_tests.sh"))
    job, own = tests["jobs"]["test"], YAML(typ="safe").load(repo.root / WORKFLOW_FILE)
    if len(added) == 2:
        job["steps"] += added[0]
        tests["jobs"] |= added[1]
    else:
        job |= added[0] | {"steps": job["steps"] + added[0]["steps"]}
    own["jobs"] = {"adopt": own["jobs"]["adopt"]} | recheck
    if command == "pytest":
        assert recheck["recheck"]["steps"][0]["with"] == {"recheck": settings.get("name", "evidence")}
    files = {TESTS: as_yaml(tests), WORKFLOW_FILE: as_yaml(own)}
    assert advice(repo, files) == ""

    repo.write({name: text.replace(ACTION, "./") for name, text in files.items()})
    shutil.copy(ROOT / "action.yml", repo.root)
    done = subprocess.run(["actionlint"], cwd=repo.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_another_action_that_reports_tests_is_not_reporter(cli, repo):
    repo.git("remote", "add", "origin", "git@github.com:example/shop.git")
    steps = "  - run: pytest\n      - uses: dorny/test-reporter@v2\n        with: {results: junit.xml}\n"
    repo.commit({TESTS: f"on: pull_request\njobs:\n  test:\n    steps:\n    {steps}"})
    assert "--junitxml" in cli("enable", "--agent", "claude", "--action", ACTION).out
    assert (repo.root / WORKFLOW_FILE).exists()


@pytest.mark.parametrize(
    ("remote", "is_old", "which"),
    [
        ("git@github.com:a/shop", False, "strategy.job-index"),
        ("https://corp.ghe.com/a/shop", False, "strategy.job-index"),
        ("git@github.corp.test:a/shop", True, "strategy.job-index"),
        ("git@gitea.test:a/shop", True, "hashFiles('junit*.xml')"),
    ],
)
def test_the_lines_use_only_what_the_forge_has(cli, repo, remote, is_old, which):
    repo.git("remote", "add", "origin", remote)
    repo.commit({TESTS: workflow("pytest", **MATRIX)})
    said = cli("enable", "--agent", "claude", "--action", ACTION).out
    (upload,), job, last = blocks(said)
    assert upload["with"]["name"].endswith(f"-${{{{ {which} }}}}")
    has_new_inputs = "overwrite" in upload["with"], "pattern" in job["evidence"]["steps"][1]["with"]
    assert (said.count("# v3."), has_new_inputs) == ((2, (False, False)) if is_old else (0, (True, True)))
    assert (list(last), "ubuntu-latest`" in said) == ((["types"], True) if "gitea" in remote else (["recheck"], False))


@pytest.mark.parametrize(("results", "is_told"), [('""  # none yet', True), ("junit*.xml", False)])
def test_on_gitlab_each_job_keeps_a_file_of_its_own(repo, results, is_told):
    jobs = ".base: {script: [pytest]}\nunit: {extends: .base}\nevidence:\n  script: [reporter check --results=$path]\n"
    said = advice(repo, {".gitlab-ci.yml": f"variables:\n  RESULTS: {results}\n{jobs}"})
    lines = [{"artifacts": {"when": "always", "paths": ["junit*.xml"]}}, {"variables": {"RESULTS": "junit*.xml"}}]
    assert ("--junitxml=junit-$CI_JOB_ID.xml" in said, "`unit`" in said) == (is_told, is_told)
    assert blocks(said) == (lines if is_told else [])
