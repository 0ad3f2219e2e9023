import pytest

from reporter.facts.diff.change import Revision
from reporter.facts.diff.weakened import weakenings

CI = ".github/workflows/ci.yml"
GITHUB = """\
on: [push, pull_request]
jobs:
  python:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pip install pytest
      - run: ruff check
      - name: Test
        run: pytest -q
  web:
    steps:
      - run: npm test
"""
STEP = "      - name: Test\n        run: pytest -q\n"
GITLAB = """\
.python:
  image: python
lint:
  script: ruff check
unit:
  extends: .python
  script:
    - pip install pytest
    - pytest -q
"""
IGNORES, GONE = "ignores failing tests", "no longer runs the tests"
KEY = "\n        "


def revision(path, before, after):
    return Revision(before and path, after and path, before and before.encode(), after and after.encode())


def found(*revisions):
    return [weakening.what for weakening in weakenings(revisions)]


@pytest.mark.parametrize(
    ("old", "new", "what"),
    [
        ("-q", f"-q{KEY}continue-on-error: true", IGNORES),
        ("-q", f"-q{KEY}continue-on-error: ${{{{ true }}}}", IGNORES),
        ("  python:", "  python:\n    continue-on-error: true", IGNORES),
        ("-q", "-q || true", IGNORES),
        ("-q", "-q tests || echo 'see the log'", IGNORES),
        ("-q", "-q | tee log", IGNORES),
        ("pytest -q", f"|{KEY}  set +e{KEY}  pytest -q{KEY}  echo done", IGNORES),
        ("pytest -q", "if [ -d tests ]; then pytest -q || true; fi", IGNORES),
        ("-q", f"-q{KEY}if: false", GONE),
        ("  python:", "  python:\n    if: ${{ false && github.event_name == 'push' }}", GONE),
        ("[push, pull_request]", "workflow_dispatch", GONE),
        (STEP, "", GONE),
        (STEP, "      - uses: actions/cache@v4\n", GONE),
        ("pytest -q", "echo pytest -q", GONE),
        ("pytest -q", "pytest --collect-only", GONE),
        ("-q\n  web:\n    steps:\n      - run: npm test\n", "-v\n", GONE),
        ("name: Test", "name: Unit tests", None),
        ("pytest -q", "uv run python -m pytest -n ${{ matrix.cores }}", None),
        ("pytest -q", "tox", None),
        ("pytest -q", "./scripts/ci.sh", None),
        ("run: pytest -q", "uses: ./.github/actions/check", None),
        ("run: pytest -q", f"uses: nick-fields/retry@v3{KEY}with: {{command: pytest -q}}", None),
        ("-q", f"-q | tee log{KEY}shell: bash", None),
        ("-q", "-q || exit 1", None),
        ("-q", "-q || { cat log; exit 1; }", None),
        ("pytest -q", f"|{KEY}  pytest -q || status=$?{KEY}  cat log{KEY}  exit $status", None),
        ("pytest -q", f"|{KEY}  pytest -q{KEY}  coverage report || true", None),
        ("pytest -q", "if [ -d tests ]; then pytest -q; fi", None),
        ("-q", f"-q{KEY}continue-on-error: ${{{{ matrix.experimental }}}}", None),
        ("-q", f"-q{KEY}if: inputs.quick == false", None),
        (
            "-q",
            f"-q{KEY}id: t{KEY}continue-on-error: true\n      - {{if: steps.t.outcome != 'success', run: exit 1}}",
            None,
        ),
        ("ruff check", f"ruff check || true{KEY}continue-on-error: true", None),
        ("install pytest", "install pytest || true", None),
        ("  web:", "  nightly:\n    continue-on-error: true\n    steps: [{run: pytest -q}]\n  web:", None),
        ("jobs:", "jobs: [", None),
    ],
)
def test_a_github_workflow(old, new, what):
    assert old in GITHUB
    assert found(revision(CI, GITHUB, GITHUB.replace(old, new))) == [what] * bool(what)


@pytest.mark.parametrize(
    ("old", "new", "what"),
    [
        ("unit:", "unit:\n  allow_failure: true", IGNORES),
        ("image: python", "allow_failure: true", IGNORES),
        ("unit:", "unit:\n  rules:\n    - allow_failure: true", IGNORES),
        ("-q", "-q || true", IGNORES),
        ("unit:", "unit:\n  when: manual", GONE),
        ("unit:", "unit:\n  rules:\n    - when: never", GONE),
        ("unit:", ".unit:", GONE),
        ("    - pytest -q\n", "", GONE),
        ("    - pytest -q\n", "  after_script: [pytest -q]\n", GONE),
        ("unit:", "tests:", None),
        ("lint:", "lint:\n  allow_failure: true", None),
        ("unit:", "unit:\n  allow_failure: {exit_codes: 137}", None),
        ("unit:", "unit:\n  rules:\n    - {if: $CI_COMMIT_TAG, when: never}\n    - when: on_success", None),
        ("-q", "-q | tee log", None),
        ("pytest -q\n", "!reference [.tests, script]\n.tests:\n  script: [pytest -q]\n", None),
        ("    - pytest -q\n", "include: ci/tests.yml\n", None),
    ],
)
@pytest.mark.parametrize("header", ["", "spec:\n  inputs: {}\n---\n"])
def test_a_gitlab_pipeline(header, old, new, what):
    assert old in GITLAB
    assert found(revision(".gitlab-ci.yml", header + GITLAB, header + GITLAB.replace(old, new))) == [what] * bool(what)


@pytest.mark.parametrize("forge", ["github", "gitea", "forgejo"])
def test_a_file_that_is_deleted_or_whose_steps_move(forge):
    deleted = revision(f".{forge}/workflows/ci.yml", GITHUB, None)
    assert found(deleted) == [GONE, GONE]
    assert found(deleted, revision(".github/workflows/tests.yaml", None, GITHUB)) == []
    assert (
        found(Revision(deleted.path_before, f"{deleted.path_before}.off", deleted.before, deleted.before)) == [GONE] * 2
    )


def jobs(*steps):
    return "jobs:\n" + "".join(f"  job{number}:\n    steps: [{{{step}}}]\n" for number, step in enumerate(steps))


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (["run: pytest", "run: pytest"], ["run: pytest"], []),
        (["run: pytest a", "run: pytest b"], ["run: pytest"], []),
        (["run: pytest a", "run: pytest b"], ["run: 'pytest ${{ matrix.part }}'"], []),
        (["run: pytest a", "run: pytest b"], ["run: pytest a"], [GONE]),
        (["run: npm test", "run: npm test, working-directory: web"], ["run: npm test"], [GONE]),
        (["run: pytest", "run: pytest"], ["run: pytest", "run: pytest || true"], [IGNORES]),
        (["run: pytest || true"], ["run: ls"], []),
    ],
)
def test_several_jobs(before, after, expected):
    assert found(revision(CI, jobs(*before), jobs(*after))) == expected


@pytest.mark.parametrize(("deleted", "expected"), [("tests/test_a.py", []), ("tests/test_b.py", [GONE])])
def test_a_step_that_goes_with_its_file(deleted, expected):
    steps = "on: push\njobs:\n  a:\n    steps:\n      - run: pytest tests/test_a.py\n"
    assert found(revision(".github/workflows/a.yml", steps, None), revision(deleted, "x = 1\n", None)) == expected


def test_the_step_and_what_loosened_it_are_cited():
    (weakening,) = weakenings([revision(CI, GITHUB, GITHUB.replace("-q", f"-q{KEY}continue-on-error: true"))])
    cited = [(side.line, side.text.strip()) for side in (weakening.before, weakening.after)]
    assert cited == [(10, "run: pytest -q"), (11, "continue-on-error: true")]


@pytest.mark.parametrize(("environment", "expected"), [("${{ matrix.tox }}", [IGNORES]), ("docs", [])])
def test_tox_with_an_environment_from_the_matrix(environment, expected):
    before = GITHUB.replace("pytest -q", f"uv run tox run -e {environment}")
    after = before.replace(f"-e {environment}", f"-e {environment}{KEY}continue-on-error: true")
    assert found(revision(CI, before, after)) == expected
