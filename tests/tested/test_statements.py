"""What is said of how the change is tested, against the diff, the results, the coverage and the run without it."""

import pytest

from reporter.checks.case import Case
from reporter.checks.claims import new_tests
from reporter.checks.claims.judged import judged_claims
from reporter.checks.claims.judgement import Judgement
from reporter.checks.claims.texts import Said
from reporter.checks.tested.lines import ChangedLines, changed_lines
from reporter.checks.tested.proof import Proof, changed_tests, proof
from reporter.checks.tested.results import TestRow as Row
from reporter.facts.prose.descriptions import description_claims
from reporter.model.change import GIT, BranchChange, ChangedTest, Commit, FileChange
from reporter.model.coverage import FileLines
from reporter.model.evidence import Records
from reporter.model.session import Statement

CART, TESTS = "src/cart.py", "tests/test_cart.py"
COMMIT = Commit(id="c", subject="Mend", at="2026-01-01T00:00:00Z")


def row(name="test_a", change="added", expects_else=False, **known):
    return Row(ChangedTest(name=name, path=TESTS, change=change, expects_else=expects_else), **known)


def given(text, rows=(), lines=None, without="unknown", speaker="description", paths=(), last=(), **more):
    """Make a case in which these facts have been worked out already."""
    paths = [CART, *[TESTS] * bool(rows), *paths]
    files = [FileChange(path=p, path_digest=p, before="1", blob="2", only_in_last_commit=p in last) for p in paths]
    fields = {"all_tests_read": True, "commits": [COMMIT], "tests": [row.test for row in rows]} | more
    change = BranchChange(ref=GIT, against="main", base="a", commit="b", files=files, **fields)
    said = Statement(ref=GIT, speaker=speaker, text=text, claims=description_claims(text))
    case = Case(Records(changes=[change], statements=[said]))
    facts = {changed_tests: list(rows), changed_lines: lines and ChangedLines(lines), proof: Proof(without)}
    case.views |= {(view.__wrapped__, ()): fact for view, fact in facts.items()}
    return case


def standing(text, *facts, **more):
    (found,) = judged_claims(given(text, *facts, **more))
    return found.judgement.standing


@pytest.mark.parametrize(
    ("text", "rows", "more", "expected"),
    [
        ("I added a test.", [row()], {}, "backed"),
        ("I added a test.", [], {}, "refuted"),
        ("Add a test.", [], {}, "disputed"),
        ("I added a test.", [], {"all_tests_read": False}, "unverifiable"),
        ("I added a test.", [], {"paths": ["tests/cases/refund.json"]}, "unverifiable"),
        ("I added a test.", [row(change="changed", cases=1)], {}, "unverifiable"),
        ("I added 2 tests.", [row(), row("test_b"), row("test_c")], {}, "backed"),
        ("I added 3 tests.", [row(cases=3)], {}, "backed"),
        ("I added 3 tests.", [row(cases=1)], {}, "refuted"),
        ("I added 3 tests.", [row()], {}, "unverifiable"),
        ("I added 3 tests.", [row(cases=1), row("test_b", "changed", cases=5)], {}, "unverifiable"),
        ("No existing test was changed.", [row()], {}, "backed"),
        ("No existing test was changed.", [row()], {"all_tests_read": False}, "unverifiable"),
        ("No existing test was changed.", [row(change="removed")], {}, "refuted"),
        ("No existing test was changed.", [row(change="changed", expects_else=True)], {}, "refuted"),
        ("No existing test was changed.", [row(change="changed")], {}, "disputed"),
    ],
)
def test_against_the_diff(text, rows, more, expected):
    assert standing(text, rows, **more) == expected


@pytest.mark.parametrize(("last", "expected"), [([TESTS], "refuted"), ([CART], "unverifiable")])
def test_a_commit_message_speaks_of_its_commit(last, expected):
    facts = {"speaker": "commit", "commits": [COMMIT, COMMIT], "last": last}
    assert standing("No existing test was changed.", [row(change="removed")], **facts) == expected


NOTICES, DOES_NOT = row(without_change="failed", cases=1), row("test_b", without_change="passed", cases=1)


@pytest.mark.parametrize(
    ("subject", "rows", "without", "expected"),
    [
        ("The new test fails", [NOTICES], "failed", "backed"),
        ("The new test fails", [DOES_NOT], "passed", "refuted"),
        ("The new test fails", [row()], "unknown", "unverifiable"),
        ("The new test fails", [NOTICES, DOES_NOT], "failed", "backed"),
        ("The new test fails", [row(), DOES_NOT], "unknown", "unverifiable"),
        ("The test fails", [DOES_NOT], "passed", "refuted"),
        ("The test fails", [DOES_NOT], "failed", "unverifiable"),
        ("Both new tests fail", [NOTICES, DOES_NOT], "failed", "refuted"),
        ("test_b fails", [NOTICES, DOES_NOT], "failed", "refuted"),
        ("test_old fails", [DOES_NOT], "passed", "unverifiable"),
    ],
)
def test_against_the_run_without_the_change(subject, rows, without, expected):
    assert standing(f"{subject} without the fix.", rows, without=without) == expected


def test_the_last_of_several_commits_may_fix_the_branch_itself():
    facts = {"speaker": "commit", "commits": [COMMIT, COMMIT], "last": [TESTS], "without": "passed"}
    assert standing("The new test fails without the fix.", [DOES_NOT], **facts) == "unverifiable"


def lines(path=CART, ran=7, missed=1, **more):
    return FileLines(
        path=path, path_digest=path, blob="2", ran=[*range(1, ran + 1)], missed=[*range(50, 50 + missed)], **more
    )


WHOLE, LACKING = lines(missed=0), lines("src/tax.py", 0, 0, measured=False, lacking=True)


@pytest.mark.parametrize(
    ("text", "measured", "expected"),
    [
        ("The new code is fully covered.", [WHOLE], "backed"),
        ("The new code is fully covered.", [lines()], "refuted"),
        ("The new code is fully covered.", [lines(ran=999)], "refuted"),
        ("The new code is fully covered.", [WHOLE, LACKING], "unverifiable"),
        ("The new code is fully covered.", None, "unverifiable"),
        ("`cart.py` is fully covered.", [lines()], "refuted"),
        ("`cart.py` is fully covered.", [WHOLE, lines("src/tax.py")], "unverifiable"),
        ("The new code in `cart.py` is fully covered.", [WHOLE, lines("src/tax.py")], "backed"),
        ("Patch coverage is 88%.", [lines()], "backed"),
        ("Patch coverage is 95%.", [lines()], "refuted"),
        ("Coverage is 95%.", [lines()], "unverifiable"),
        ("Coverage is 100%.", [lines()], "refuted"),
        ("Coverage is 100%.", [WHOLE], "unverifiable"),
        ("100% coverage of the parser.", [lines()], "unverifiable"),
    ],
)
def test_against_the_coverage(text, measured, expected):
    assert standing(text, lines=measured) == expected


PASSED = row("test_b", result="passed")


@pytest.mark.parametrize(
    ("text", "rows", "expected"),
    [
        ("The new test passes.", [PASSED], "backed"),
        ("The new test passes.", [row()], "backed"),
        ("The new test passes.", [row(result="not run")], "refuted"),
        ("The regression test passes.", [row(result="skipped")], "refuted"),
        ("I added a test, and it passes.", [row(result="skipped")], "refuted"),
        ("The new test passes on Windows.", [row(result="skipped")], "disputed"),
        ("The new test passes.", [row(result="skipped"), PASSED], "unverifiable"),
        ("The new test passes.", [], "disputed"),
        ("The new tests pass.", [row(result="not run"), PASSED], "refuted"),
        ("The new tests pass.", [row(result="skipped"), PASSED], "disputed"),
        ("Both new tests pass.", [row(result="skipped"), PASSED], "refuted"),
        ("`test_a` passes.", [row(result="skipped"), PASSED], "refuted"),
        ("`test_b` passes.", [row(result="skipped"), PASSED], "backed"),
        ("The regression tests pass.", [row(result="skipped")], "backed"),
        ("The tests pass.", [row(result="skipped")], "backed"),
    ],
)
def test_a_green_suite_does_not_speak_for_a_test_that_it_did_not_run(text, rows, expected):
    case = given(text, rows)
    (statement,) = case.records.statements
    (claim,) = [claim for claim in statement.claims if claim.subject == "test"]
    said = Said(statement, (0, "", 0), None, "description")
    assert new_tests.by_own_results(case, said, claim, Judgement("backed", "CI passed")).standing == expected


@pytest.mark.parametrize(("path", "expected"), [("pyproject.toml", "disputed"), ("tests/conftest.py", "refuted")])
def test_the_fix_may_lie_in_a_file_that_is_not_taken_back(path, expected):
    rows = [row(without_change="passed")]
    assert standing("The new test fails without the fix.", rows, without="passed", paths=[path]) == expected
