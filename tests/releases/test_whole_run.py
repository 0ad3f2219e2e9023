"""Only a run of the whole suite on the tagged code vouches for a release."""

import os

import pytest

from reporter.workflows.branch import report_branch
from tests.forge import FAILED, FIX, PASSED, TESTS

TAX = {"src/tax.py": "rate = 2\n"}
SUITE = {"tests/unit/test_tax.py": TESTS, "tests/conftest.py": "", "tests/helpers.py": ""}


def run_at_the_tag(project, *arguments):
    project.captures = []
    return project.tested(PASSED, *arguments).store_report(None)


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ([], "yes"),
        (["tests"], "yes"),
        (["-x", "-q"], "yes"),
        (["tests/unit", "tests/test_cart.py"], "yes"),
        (["tests/test_cart.py"], "no"),
        (["tests/unit"], "no"),
        (["tests/unit", "tests/test_cart.py::test_total"], "no"),
        (["-k", "total"], "no"),
        (["-o", "testpaths=tests/unit"], "no"),
    ],
)
def test_a_part_of_the_suite_closes_no_gap(project, arguments, answer):
    run_at_the_tag(project.change("Hotfix", TAX | SUITE).tag("v1.1.0"), *arguments)
    assert project.answer() == answer


def test_the_last_changes_narrow_run_leaves_the_release_untested_and_says_what_it_left_out(project):
    project.change("More tests", SUITE).tag("v1.0.1")
    project.land(
        "Fix",
        lambda agent: agent.writes("src/cart.py", "total = 1\n").bash("pytest tests/test_cart.py", "1 passed in 0.01s"),
    )
    found = project.tag("v1.1.0").release()
    assert (found["answer"], found["states"], found["run"]) == ("not yet", [("Fix", "tested")], None)
    assert "without 1 test file in `tests/unit`" in project.reporter("check", "--release", "v1.1.0").out


@pytest.mark.parametrize(
    ("lines", "answer"),
    [(["cd tests/unit && pytest"], "no"), (["pytest"], "no"), (["pytest", "cd web && npx vitest run"], "yes")],
)
def test_every_language_that_changed_needs_its_suite(project, lines, answer):
    def play(agent):
        agent.writes("src/cart.py", "total = 1\n")
        for line in lines:
            agent.bash(line, "Tests  2 passed (2)" if "vitest" in line else PASSED)

    project.change("Hotfix", TAX | SUITE | {"web/cart.ts": "export {}\n", "web/cart.test.ts": "it('adds', f)\n"})
    assert project.land("Fix", play).tag("v1.1.0").answer() == answer


def test_a_language_that_did_not_change_needs_none(project):
    project.change("Web", {"web/cart.test.ts": "it('adds', f)\n"}).tag("v1.0.1").change("Hotfix", TAX).tag("v1.1.0")
    assert run_at_the_tag(project).answer() == "yes"


@pytest.mark.parametrize(("output", "answer"), [("1 passed, 3 deselected", "no"), ("9 passed, 1 deselected", "yes")])
def test_a_run_that_deselects_most_tests_is_a_part(project, output, answer):
    assert project.change("Hotfix", TAX).tag("v1.1.0").test(f"{output} in 0.01s", None).answer() == answer


@pytest.mark.parametrize(("line", "answer"), [("go test", "no"), ("go test ./tax", "no"), ("go test ./...", "yes")])
def test_go_tests_only_the_packages_that_it_names(project, line, answer):
    files = {"go.mod": "module shop\n", "cart_test.go": "package shop\n", "tax/tax_test.go": "package tax\n"}
    project.change("Go", files).tag("v1.0.1").change("Hotfix", {"src/rate.go": "package src\n"})
    project.land("Fix", lambda agent: agent.writes("cart.go", "package shop\n").bash(line, "ok  \tshop\t0.01s"))
    assert project.tag("v1.1.0").answer() == answer


@pytest.mark.parametrize(("modules", "answer"), [(["cart"], "no"), (["cart", "tax"], "yes")])
def test_results_of_a_few_files_are_a_part(project, modules, answer):
    others = {
        "tests/test_tax.py": TESTS,
        "tests/test_slow.py": TESTS,
        "tests/test_empty.py": "",
        "e2e/test_a.py": TESTS,
    }
    cases = "".join(f'<testcase classname="tests.test_{module}" name="test_total"/>' for module in modules)
    project.change("Hotfix", TAX | others).tag("v1.1.0").junit().write_text(f"<testsuite>{cases}</testsuite>")
    assert project.release("v1.1.0", "--results", "../junit.xml")["answer"] == answer
    project.reporter("report", "--branch", "--results", "../junit.xml")
    assert project.answer() == answer


def test_a_pass_in_one_clone_does_not_hide_a_failure_in_another(project, forge):
    project.git("remote", "add", "origin", forge.origin)
    project.squash(project.work(("Fix", FIX)), "Fix").tag("v1.1.0").git("push", "-q", "-f", "--tags", "origin", "main")
    other = forge.clone().tested(FAILED)
    other.share(report_branch(other.repository, against="v1.0.0", inputs=other.captures))
    project.reporter("fetch")
    assert project.answer() == "no"
    assert "in one clone" in project.reporter("check", "--release", "v1.1.0").out


def test_a_narrow_failure_counts(project):
    project.squash(project.work(("Fix", FIX)), "Fix").tag("v1.1.0").captures = []
    assert project.tested(FAILED, "tests/test_cart.py").store_report(None).answer() == "no"


@pytest.mark.parametrize(("failing", "answer"), [((), "yes"), (["tax"], "no")])
@pytest.mark.parametrize("name", ["v1.1.0", "Unreleased"])
def test_cis_results_decide(project, name, failing, answer):
    project.change("Hotfix", TAX).squash(project.work(("Fix", FIX), output=PASSED if failing else FAILED), "Fix")
    if name != "Unreleased":
        project.tag(name)
    results = "--results", project.junit(*failing)
    found = project.release(name, *results)
    assert (found["answer"], found["code"], found["run"]["tests"]["failed"]) == (answer, answer == "no", len(failing))
    assert f"ship? {answer.capitalize()}." in project.reporter("render", "--release", name, *results).out


def test_results_with_no_test_are_no_pass(project):
    project.squash(project.work(("Fix", FIX)), "Fix").tag("v1.1.0").junit().write_text('<testsuite tests="0"/>')
    assert project.release("v1.1.0", "--results", "../junit.xml")["answer"] == "not yet"


def test_results_are_refused_unless_the_tag_is_checked_out_as_it_is(project):
    def checked():
        return project.reporter("check", "--release", "v1.1.0", "--results", project.junit())

    project.change("Hotfix", TAX).tag("v1.1.0").change("Later", FIX)
    assert (checked().code, "is not checked out" in checked().err) == (2, True)
    project.git("switch", "-q", "--detach", "v1.1.0")
    project.write(FIX)
    assert (checked().code, "src/cart.py" in checked().err) == (2, True)
    project.git("checkout", "--", ".")
    project.decide("required_signoffs: []").write({"coverage.xml": "<coverage/>"})
    assert checked().code == 0


@pytest.mark.parametrize("command", [("check", "--release", "v1.1.0"), ("report", "--branch")])
@pytest.mark.parametrize(
    ("results_age", "code_age", "is_refused"),
    [(600, 0, True), (600, 900, False), (0, -60, False)],
    ids=["left from earlier code", "tested and then committed", "checked out again in a later job"],
)
def test_results_that_are_older_than_the_tagged_code_are_refused(project, command, results_age, code_age, is_refused):
    committed = int(project.change("Hotfix", TAX).tag("v1.1.0").git("log", "-1", "--format=%ct"))
    ages = {project.root / path: code_age for path in project.git("ls-files").splitlines()}
    for file, age in (ages | {project.junit(): results_age}).items():
        os.utime(file, (committed - age, committed - age))
    done = project.reporter(*command, "--results", "../junit.xml")
    assert (done.code, "is older than the tagged commit" in done.err) == (2 * is_refused, is_refused)
