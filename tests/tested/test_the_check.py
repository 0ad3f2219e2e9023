"""What the check of a pull request says of the change's tests and lines."""

import json

import pytest

from tests.in_ci.conftest import home, in_ci, remote, repo
from tests.in_ci.job import junit

__all__ = ["home", "in_ci", "remote", "repo"]

CART = "def total(prices):\n    return sum(prices)\n"
REFUND = "\n\ndef refund(price):\n    if price < 0:\n        raise ValueError(price)\n    return -price\n"
TESTS = "from src.cart import total\n\n\ndef test_0():\n    assert total([]) == 0\n"
NEW = "\n\ndef test_1():\n    assert total([1]) == 1\n"
REQUIRED = {"reporter.yaml": "require_coverage: 80\n"}


def lcov(*missed, path="src/cart.py", lines=(1, 2, 5, 6, 7, 8)):
    return f"SF:{path}\n" + "".join(f"DA:{line},{int(line not in missed)}\n" for line in lines) + "end_of_record\n"


@pytest.fixture
def change(repo, in_ci):
    def start(files, base=None):
        repo.commit({"src/cart.py": CART, "tests/test_cart.py": TESTS} | (base or {})).branch().commit(files)
        return in_ci(with_evidence=False)

    return start


def measured(job, text):
    return ["--results", job.file("lcov.info", text)]


def answers(job, *options):
    return json.loads(job.run("--format", "json", *options).out)["bundles"][0]["tested"]


def test_a_new_test_is_listed_with_its_result(change):
    checked = change({"tests/test_cart.py": TESTS + NEW}).check("..")
    assert not checked.findings
    assert "| Test | | In CI |\n|---|---|---|\n| `test_1` | added | ✅ passed |" in checked.comment


@pytest.mark.parametrize(("marks", "words"), [(".", "not among the tests that CI ran"), (".s", "skipped in every run")])
def test_a_new_test_that_never_ran(change, marks, words):
    job = change({"tests/test_cart.py": TESTS + NEW})
    checked = job.check(marks)
    assert (checked.code, checked.findings) == (0, ["warning test.unrun"])
    assert words in checked.comment
    annotated = job.run("--format", "github", "--results", job.folder / "0/junit.xml").out
    assert "::warning file=tests/test_cart.py,line=8," in annotated


def test_a_new_test_that_one_job_ran(change):
    assert not change({"tests/test_cart.py": TESTS + NEW}).check(".s", "..").findings


def test_an_old_test_that_is_skipped_is_not_new(change):
    changed = TESTS + NEW.replace("    assert", "    print()\n    assert")
    assert not change({"tests/test_cart.py": changed}, {"tests/test_cart.py": TESTS + NEW}).check(".s").findings


@pytest.mark.parametrize(
    ("before", "after", "hunk"),
    [
        ("assert total([]) == 0", "assert total([]) == 1", "-    assert total([]) == 0\n+    assert total([]) == 1"),
        (
            "want = 0\n    assert total([]) == want",
            "want = 1\n    assert total([]) == want",
            "-    want = 0\n+    want = 1",
        ),
    ],
)
def test_a_changed_expectation_is_gits_hunk(change, before, after, hunk):
    old, new = (TESTS.replace("assert total([]) == 0", body) for body in (before, after))
    comment = change({"tests/test_cart.py": new}, {"tests/test_cart.py": old}).check(".").comment
    assert "| `test_0` | asserts something else | ✅ passed |" in comment
    assert "`tests/test_cart.py:5`" in comment
    assert comment.count(f" def test_0():\n{hunk}\n") == 1


def test_the_hunk_of_a_long_expectation_shows_the_line_that_changed(change):
    old = TESTS.replace("== 0", "== [\n" + "".join(f"        {number},\n" for number in range(30)) + "    ]")
    comment = change({"tests/test_cart.py": old.replace("20", "99")}, {"tests/test_cart.py": old}).check(".").comment
    assert "```diff\n         18,\n         19,\n-        20,\n+        99,\n         21,\n         22,\n```" in comment
    assert "1 existing test asserts something else." in comment


def test_a_changed_constant_changes_the_test_that_expects_it(change):
    old = TESTS.replace("== 0", "== NOTHING") + NEW + "\n\nNOTHING = 0\n"
    comment = change({"tests/test_cart.py": old[:-2] + "None\n"}, {"tests/test_cart.py": old}).check("..").comment
    assert "| `test_0` | asserts something else |" in comment
    assert "-NOTHING = 0\n+NOTHING = None" in comment
    assert "test_1" not in comment


def test_a_further_row_of_a_table_changes_no_expectation(change):
    old = "ROWS = [0]\n\n\ndef test_0():\n    for row in ROWS:\n        assert row < len(ROWS)\n"
    comment = (
        change({"tests/test_cart.py": old.replace("[0]", "[0, 1]")}, {"tests/test_cart.py": old}).check(".").comment
    )
    assert "| `test_0` | changed |" in comment


@pytest.mark.parametrize(("files", "is_said"), [({}, True), ({"tests/helpers.py": "CASES = [1]\n"}, False)])
def test_that_no_test_changed_is_said_only_if_it_is_sure(change, files, is_said):
    comment = change({"src/cart.py": CART + REFUND} | files).check(".").comment
    assert ("No test was added or changed." in comment) == is_said


def test_a_further_assertion_changes_no_expectation(change):
    comment = change({"tests/test_cart.py": TESTS + "    assert total([1]) == 1\n"}).check(".").comment
    assert "| `test_0` | changed |" in comment
    assert "```diff" not in comment


def test_a_doctest_may_be_the_test_that_was_added(change):
    job = change({"src/cart.py": CART.replace("    return", '    """\n    >>> total([])\n    0\n    """\n    return')})
    checked = job.check(".", says="I added 2 tests.")
    assert not checked.findings
    assert "No test was added" not in checked.comment


def test_a_commit_answers_for_the_files_that_it_alone_touched(change):
    job = change({"src/cart.py": CART + REFUND})
    job.clone.write({"tests/test_cart.py": TESTS.replace("== 0", "== 1")})
    job.clone.git("commit", "-qam", "Refund\n\nNo existing test was changed.")
    assert job.check(".").findings == ["error statement.contradicted"]
    job.clone.write({"src/cart.py": CART}).git("commit", "-qam", "Undo that\n\nNo existing test was changed.")
    assert not job.check(".").findings


def test_many_like_tests_are_one_row(change):
    more = "".join(NEW.replace("1", str(number)) for number in range(1, 13))
    comment = change({"tests/test_cart.py": TESTS + more}).check("." * 12 + "F").comment
    assert "| `test_12` | added | ❌ failed |\n| 11 tests in `tests/test_cart.py` | added | ✅ passed |" in comment


def test_lines_that_never_ran_are_a_fact(change):
    job = change({"src/cart.py": CART + REFUND})
    checked = job.check(".", options=[*measured(job, lcov(6, 7)), "--strict"])
    assert (checked.code, checked.findings) == (0, [])
    assert "2 of 4 changed lines never ran." in checked.comment
    assert "| 2 of 4, not lines 6\N{EN DASH}7 |" in checked.comment
    assert answers(job, *measured(job, lcov(7)))["lines"] == {"changed": 4, "ran": 3, "missed": {"src/cart.py": [7]}}
    annotated = job.run("--format", "github", *measured(job, lcov(6, 7))).out
    assert "::notice file=src/cart.py,line=6,endLine=7," in annotated


def test_what_was_not_measured_is_said_once(change):
    job = change({"src/cart.py": CART + REFUND})
    comment = job.check(".").comment
    assert comment.count("Not measured: which changed lines ran (`--results` with a coverage file)") == 1
    assert "Changed lines that ran" not in comment


@pytest.mark.parametrize(("missed", "code"), [((), 0), ((7,), 1)])
def test_a_team_may_require_coverage(change, missed, code):
    job = change({"src/cart.py": CART + REFUND}, REQUIRED)
    checked = job.check(".", options=measured(job, lcov(*missed)))
    assert (checked.code, checked.findings) == (code, ["error test.unexercised"] * code)


def test_the_very_percentage_is_enough(change):
    job = change({"src/cart.py": CART + REFUND}, {"reporter.yaml": "require_coverage: 75\n"})
    assert not job.check(".", options=measured(job, lcov(7))).findings


@pytest.mark.parametrize("results", [(), (".",)])
def test_coverage_that_was_not_brought_falls_short(change, results):
    assert change({"src/cart.py": CART + REFUND}, REQUIRED).check(*results).findings == ["error test.unexercised"]


@pytest.mark.parametrize("files", [{"src/refunds.py": REFUND}, {"till/refunds.py": REFUND}, {"job.py": "print(1)\n"}])
def test_a_module_that_no_test_imports_falls_short(change, files):
    job = change(files, REQUIRED)
    checked = job.check(".", options=measured(job, lcov(lines=(1, 2))))
    assert checked.findings == ["error test.unexercised"]
    assert "| not measured |" in checked.comment


def test_a_folder_of_scripts_may_be_left_out_and_earns_no_tick(change):
    job = change({"scripts/release.py": REFUND, "src/cart.py": CART + REFUND}, REQUIRED)
    checked = job.check(".", says="The new code is fully covered.", options=measured(job, lcov()))
    assert not checked.findings
    assert "All 4 changed lines in measured files ran." in checked.comment
    assert "`scripts/release.py` was not measured | ➖" in checked.comment


@pytest.mark.parametrize(("path", "code"), [("src/cart.py", 0), ("other/project.rb", 1)])
def test_coverage_of_none_of_the_project_falls_short_in_any_language(change, path, code):
    job = change({"lib/till.rb": "puts 1\n"}, REQUIRED)
    assert job.check(".", options=measured(job, lcov(path=path, lines=(1, 2)))).code == code


@pytest.mark.parametrize(
    "files",
    [
        {"README.md": "# Till\n"},
        {"tests/test_cart.py": TESTS + NEW},
        {"src/cart.py": ""},
        {"src/cart.pyi": CART},
        {"go.sh": "ls\n"},
        {"src/cart.py": f"# Prices are in cents.\n{CART}"},
    ],
)
def test_a_change_with_no_new_code_needs_no_coverage(change, files):
    assert not change(files, REQUIRED).check("..").findings


def test_a_change_of_comments_needs_no_coverage_file(change):
    assert not change({"src/cart.py": f"# Prices are in cents.\n{CART}"}, REQUIRED).check().findings


def test_the_branch_cannot_lower_the_bar(change):
    job = change({"src/cart.py": CART + REFUND, "reporter.yaml": "require_coverage: 1\n"}, REQUIRED)
    assert job.check(".", options=measured(job, lcov(7))).findings == ["error test.unexercised"]


def test_a_result_is_not_lent_to_a_test_that_has_changed_since(change, cli):
    job = change({"tests/test_cart.py": TESTS + NEW})
    assert cli("report", "--branch", "--results", job.file("junit.xml", junit(".."))).code == 0
    job.clone.commit({"README.md": "# Till\n"})
    assert [test["result"] for test in answers(job)["tests"]] == ["passed"]
    job.clone.commit({"tests/test_cart.py": TESTS + NEW.replace("== 1", "== 2")})
    assert [test["result"] for test in answers(job)["tests"]] == ["unknown"]


def test_a_laptop_is_not_asked_for_the_coverage_of_ci(repo, cli):
    repo.commit(REQUIRED).branch().commit({"src/cart.py": CART})
    assert cli("report", "--branch").code == 0


def test_stored_coverage_holds_only_for_the_code_that_it_measured(change, cli):
    job = change({"src/cart.py": CART + REFUND})
    assert cli("report", "--branch", *measured(job, lcov(7))).code == 0
    job.clone.commit({"README.md": "# Till\n"})
    assert answers(job)["lines"]["missed"] == {"src/cart.py": [7]}
    job.clone.commit({"src/cart.py": "# The cart.\n" + CART + REFUND})
    assert answers(job)["lines"] is None
