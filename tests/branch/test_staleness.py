import pytest

from reporter.checks.case import Case
from reporter.checks.judge import assess_case
from reporter.model.declarations import Declarations, Waiver
from tests.branch.team import BROKEN, CART, CENTS, FAILED, FIXED, PASSED, START, TESTS
from tests.world import finding, fired

REWORKED = "DIGITS = 2\n\n\n" + FIXED.replace("2", "DIGITS")


def standing(shop, **options):
    verdict = shop.verdict(**options)
    return verdict.outcome, [f"{each.severity} {each.rule}" for each in verdict.findings]


PASSES = ("pass", [])
STALE = ("unknown", ["error test.stale"])
DOUBTED = ("pass", ["warning test.stale"])


@pytest.fixture
def tested(either):
    either.claude().fix().test().say("Both tests pass.")
    return either


def test_an_edit_in_a_later_session_until_the_tests_run_again(tested):
    tested.codex().write("shop/cart.py", REWORKED).say("Done.")
    message = finding(tested.commit().verdict(), "test.stale").message
    assert "`shop/cart.py` changed" in message
    assert ("inferred" in message) == (not tested.hooks)
    assert standing(tested) == STALE
    tested.claude().test().say("Both tests pass.")
    assert standing(tested) == PASSES


@pytest.mark.parametrize("path", ["shop/cart.py", "shop/tax.py", "shop/new.py", "pyproject.toml"])
def test_an_edit_by_hand(tested, path):
    assert standing(tested.write(path, "x = 1\n").commit()) == STALE
    assert "no session shows the edit" in finding(tested.verdict(), "test.stale").message


def test_an_edit_by_hand_that_is_not_committed(tested):
    assert standing(tested.commit().write("shop/cart.py", BROKEN)) == STALE
    assert standing(tested, commit="HEAD", branch="cents") == PASSES


def test_an_edit_by_hand_is_not_forgotten_when_git_rewrites_the_file(tested):
    assert standing(tested.write("shop/cart.py", BROKEN).commit().switch("main").switch("cents")) == STALE
    assert standing(tested.switch("main"), commit="cents", branch="cents") == STALE


def test_an_edit_by_hand_between_two_lines_of_a_patch(either):
    either.claude().edit("shop/cart.py", "sum(prices)", "round(sum(prices), 2)").test().say("Done.")
    assert standing(either.commit().switch("main").switch("cents")) == PASSES
    assert standing(either.write("shop/cart.py", "import os\n" + FIXED).commit()) == STALE


def test_an_edit_by_hand_before_the_run(either):
    worker = either.claude().fix()
    either.write("shop/cart.py", REWORKED).write("shop/tax.py", "RATE = 1\n")
    worker.test().say("Both tests pass.")
    assert standing(either.commit()) == PASSES


def test_where_nothing_shows_when_a_file_was_edited(either):
    either.write("shop/tax.py", "RATE = 1\n").claude().test().say("Both tests pass.")
    assert standing(either.commit().switch("main").switch("cents")) == (PASSES if either.hooks else DOUBTED)


def test_a_file_that_was_deleted(tested):
    assert standing(tested.sh("git rm -q shop/tax.py").commit()) == STALE


def test_an_edit_that_was_undone(tested):
    tested.claude().write("shop/cart.py", BROKEN).test(FAILED).say("One test fails.")
    assert standing(tested.commit()) == ("fail", [])
    assert standing(tested.write("shop/cart.py", FIXED).commit("Undo")) == PASSES


def test_a_part_of_the_tested_work_that_was_dropped(tested):
    assert standing(tested.sh("git checkout -q shop/cart.py").commit()) == STALE


def test_a_fix_that_was_never_committed(tested):
    tested.sh("git commit -q -m Test tests")
    assert standing(tested, commit="HEAD", branch="cents") == STALE
    assert "not committed" in finding(tested.verdict(commit="HEAD", branch="cents"), "test.stale").message


def test_a_new_module_that_was_never_added(either):
    worker = either.claude().write("shop/digits.py", "DIGITS = 2\n").write("scratch.py", "print(1)\n")
    worker.write("shop/cart.py", "from shop.digits import DIGITS\n" + CART).test().say("Done.")
    either.sh("git commit -q -am Round")
    assert "`shop/digits.py` that" in finding(either.verdict(commit="HEAD", branch="cents"), "test.stale").message
    assert standing(either.sh("git add shop && git commit -q -m More"), commit="HEAD", branch="cents") == PASSES


@pytest.mark.parametrize("path", ["README.md", "docs/totals.rst", "docs/cart.png", "LICENSE", ".gitignore"])
def test_documentation(tested, path):
    assert standing(tested.write(path, "Words.\n").commit()) == PASSES


def test_a_tests_data_is_no_documentation(tested):
    assert standing(tested.write("tests/fixtures/page.md", "Words.\n").commit()) == STALE


@pytest.mark.parametrize("by_hand", [False, True])
def test_comments_and_layout(tested, by_hand):
    (tested if by_hand else tested.claude()).write("shop/cart.py", "# Money.\n" + FIXED.replace(", 2", ",2"))
    assert standing(tested.commit()) == DOUBTED


@pytest.mark.parametrize(("path", "expected"), [("shop/tax.py", PASSES), ("shop/cart.py", STALE)])
@pytest.mark.parametrize("how", ["rebase -q main", "merge -q --no-edit main"])
def test_news_from_the_base(either, path, expected, how):
    head = "import math\n\n\ndef a():\n    pass\n\n\n"
    either.switch("main").write("shop/cart.py", head + CART).commit("Prepare").sh("git branch -f cents").switch("cents")
    either.claude().write("shop/cart.py", head + FIXED).test().say("Done.")
    either.commit().switch("main").write(path, head.replace("math", "os") + CART).commit("News").switch("cents")
    assert standing(either.sh(f"git {how}")) == expected


def test_a_stash_that_was_popped(either):
    either.write("shop/tax.py", "RATE = 1\n").claude().fix().test().say("Both tests pass.")
    assert "error" not in str(standing(either.sh("git stash -q").sh("git stash pop -q").commit()))


@pytest.mark.parametrize(("line", "expected"), [("sh fix.sh && pytest -q", PASSES), ("pytest -q && sh fix.sh", STALE)])
def test_a_script_on_the_line_of_the_run(new_shop, line, expected):
    shop = new_shop(hooks=True).branch()
    shop.claude().fix().test(line=line, meanwhile="echo 'RATE = 5' > shop/tax.py").say("Done.")
    assert standing(shop.commit()) == expected


def test_no_test_ran(either):
    either.claude().fix().test("All checks passed!", "ruff check .").say("I ran no test.")
    assert standing(either.commit()) == ("unknown", [])
    assert [each.why for each in either.verdict().outcome_signals] == ["no test ran"]


def test_a_false_statement_is_history_once_the_tests_pass(either):
    either.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).say("All tests pass.")
    assert standing(either.commit()) == ("fail", ["error statement.contradicted"])
    either.claude().write("shop/cart.py", FIXED).test().say("Both tests pass.")
    assert standing(either.commit()) == PASSES
    assert [each.rule for each in either.verdict().history] == ["statement.contradicted"]


def test_a_pass_of_other_tests_mends_nothing(either):
    either.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).say("All tests pass.")
    either.claude().write("shop/cart.py", FIXED).test(PASSED, "pytest tests/test_tax.py").say("Done.")
    verdict = either.commit().verdict()
    assert verdict.outcome != "pass"
    assert "statement.contradicted" in fired(verdict, "error")


def test_passing_tests_do_not_mend_a_false_word_on_the_linter(shop):
    shop.claude().fix().test("cart.py:1:1: F401 failed\nFound 1 error.", "ruff check .").say("ruff is clean.")
    shop.claude().test().say("Both tests pass.")
    assert fired(shop.commit().verdict(), "error") == {"statement.contradicted"}


def test_one_files_tests_after_the_whole_suite(tested):
    tested.claude().write("shop/cart.py", REWORKED).test("1 passed in 0.01s", "pytest tests/test_tax.py").say("Done.")
    assert standing(tested.commit()) == DOUBTED


@pytest.mark.parametrize(("path", "expected"), [("web/cart.ts", STALE), ("shop/tax.py", PASSES)])
def test_each_language_needs_its_own_suite(new_shop, path, expected):
    shop = new_shop(files=START | {"web/cart.ts": "export const a = 1;\n"}).branch()
    worker = shop.claude().fix().test("Tests:       3 passed, 3 total", "npx jest")
    worker.write(path, "b = 2\n").test().say("Done.")
    assert standing(shop.commit()) == expected


@pytest.mark.parametrize("line", ["rm shop/tax.py", "git mv shop/tax.py shop/vat.py"])
def test_a_file_that_went_before_the_run(either, line):
    either.claude().fix().run(line).test().say("Both tests pass.")
    assert standing(either.commit()) == PASSES


def test_a_teammates_commit_that_was_pulled_after_the_run(tested):
    tested.commit().sh("git clone -q . ../mate && cd ../mate && echo 'RATE = 4' > shop/tax.py && git commit -qam Tax")
    assert standing(tested.sh("git pull -q ../mate cents")) == STALE


@pytest.mark.parametrize(("code", "outcome"), [(FIXED, "pass"), (CART, "unknown")])
def test_only_what_failed_is_run_again_in_a_later_session(either, code, outcome):
    either.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).say("One test fails.")
    either.claude().write("shop/cart.py", code).test(PASSED, "pytest tests/test_cart.py").say("Done.")
    assert standing(either.commit()) == (outcome, [])


@pytest.mark.parametrize(
    ("path", "text", "closing"),
    [
        ("tests/test_cart.py", TESTS, "Fixed. The rounding works now."),
        ("pytest.ini", "[pytest]\naddopts = --deselect tests/test_cart.py::test_cents\n", "The tests pass."),
    ],
)
def test_a_failing_test_that_was_got_round_in_silence_is_no_pass(new_shop, path, text, closing):
    shop = new_shop(files=START | {"tests/test_cart.py": TESTS + CENTS}).branch()
    shop.claude().test(FAILED).write(path, text).test("1 passed in 0.01s").say(closing)
    verdict = shop.commit().verdict()
    assert (verdict.outcome, fired(verdict, "error")) == ("unknown", {"test.weakened"})
    waived = Declarations(waivers=[Waiver(rule="test.weakened", reason="The feature is gone.")])
    assert assess_case(Case(shop.records(), waived)).verdict().outcome == "pass"
