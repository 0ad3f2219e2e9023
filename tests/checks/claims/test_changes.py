import pytest

from reporter.checks.case import Case
from reporter.checks.claims.changes import judge_change
from reporter.facts.prose.descriptions import description_claims
from reporter.model.change import GIT, BranchChange, ChangedTest, FileChange
from reporter.model.evidence import Records


def file(entry):
    """Read "+path" as added, "-path" as removed and "~path" as changed."""
    sign, path = entry[0], entry[1:]
    return FileChange(path=path, path_digest="", before=None if sign == "+" else "1", blob=None if sign == "-" else "2")


def standing(text, files="~src/money.py", **more):
    fields = {"files": [*map(file, files.split())], "all_tests_read": True} | more
    change = BranchChange(ref=GIT, against="main", base="a", commit="b", **fields)
    return judge_change(Case(Records(changes=[change])), description_claims(text)[0]).standing


@pytest.mark.parametrize(
    ("text", "files", "expected"),
    [
        ("I added `src/refund.py`.", "+src/refund.py", "backed"),
        ("I added `./refund.py`.", "+app/src/Refund.py", "backed"),
        ("I added `src/refund.py`.", "~src/money.py", "refuted"),
        ("I added `src/refund.py`.", "+src/returns.py", "disputed"),
        ("I added `src/refund.py`.", "~src/refund.py", "unverifiable"),
        ("I added `src/refund.py`.", "+lib/refund.pyi", "unverifiable"),
        ("I added `src/refund.py`.", "+src/<user-1>.py", "unverifiable"),
        ("I added `lib/src/refund.py`.", "~lib", "unverifiable"),
        ("I added `src/refund.py` to the ignored files.", "~src/money.py", "unverifiable"),
        ("I added `state/cache.json`.", "~src/money.py", "unverifiable"),
        ("I updated `pyproject.toml`.", "~src/money.py", "disputed"),
        ("I updated `cart.__init__.py`.", "~cart/__init__.py", "unverifiable"),
        ("I added a retry to `src/money.py`.", "~src/money.py", "backed"),
        ("Removed `old.py`.", "-src/old.py", "backed"),
        ("Removed `old.py`.", "~src/money.py", "disputed"),
    ],
)
def test_a_file(text, files, expected):
    assert standing(text, files) == expected


def test_a_file_that_the_branch_added_and_removed_again():
    assert standing("Removed `src/debug.py`.") == "refuted"
    assert standing("Removed `src/debug.py`.", undone=["src/debug.py"]) == "unverifiable"


ADDED = ChangedTest(name="test_rounds", scope=["TestMoney"], path="test_money.py", change="added")
RENAMED = ChangedTest(name="test_cents", path="test_money.py", change="changed", was="test_rounds")


@pytest.mark.parametrize(
    ("text", "tests", "expected"),
    [
        ("Added test `test_rounds`.", [ADDED], "backed"),
        ("Added tests `TestMoney`.", [ADDED], "backed"),
        ("Added test `test_rounds`.", [], "refuted"),
        ("Added test `test_whole`.", [ADDED], "disputed"),
        ("Added test `test_round`.", [ADDED], "unverifiable"),
        ('Added test "gives whole cents".', [ADDED], "unverifiable"),
        ("Updated test `test_whole`.", [ADDED], "unverifiable"),
        ("Removed test `test_rounds`.", [ADDED], "unverifiable"),
        ("Removed test `test_rounds`.", [RENAMED], "backed"),
        ("Added test `test_cents`.", [RENAMED], "backed"),
    ],
)
def test_a_named_test(text, tests, expected):
    assert standing(text, tests=tests) == expected


def test_a_test_that_may_be_out_of_sight():
    assert standing("Added test `test_rounds`.", all_tests_read=False) == "unverifiable"
    assert standing("Added test `test_rounds`.", "+snapshots/test_rounds.txt") == "unverifiable"


def test_with_no_change_nothing_is_known():
    (claim,) = description_claims("I added `src/refund.py`.")
    assert judge_change(Case(Records()), claim).standing == "unverifiable"
