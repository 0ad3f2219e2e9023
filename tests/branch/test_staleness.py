import pytest

from reporter.git.run_notes import tree_state
from tests.branch.team import BROKEN, CART, CENTS, FAILED, FIXED, PASSED, START, TESTS
from tests.world import finding, fired

REWORKED = "DIGITS = 2\n\n\n" + FIXED.replace("2", "DIGITS")


def standing(shop, **options):
    """With a pass required, every untested edit is an error."""
    verdict = shop.verdict(require_pass=True, **options)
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
    message = finding(tested.commit().verdict(require_pass=True), "test.stale").message
    assert "`shop/cart.py` changed" in message
    assert ("inferred" in message) == (not tested.hooks)
    assert standing(tested) == STALE
    tested.claude().test().say("Both tests pass.")
    assert standing(tested) == PASSES


@pytest.mark.parametrize("path", ["shop/cart.py", "shop/tax.py", "shop/new.py", "pyproject.toml"])
def test_an_edit_by_hand(tested, path):
    assert standing(tested.write(path, "x = 1\n").commit()) == STALE
    assert "no session shows the edit" in finding(tested.verdict(require_pass=True), "test.stale").message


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
    assert standing(either.commit().switch("main").switch("cents")) == (PASSES if either.hooks else STALE)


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


def test_a_new_module_that_was_never_added(either):
    worker = either.claude().write("shop/digits.py", "DIGITS = 2\n").write("scratch.py", "print(1)\n")
    worker.write("shop/cart.py", "from shop.digits import DIGITS\n" + CART).test().say("Done.")
    either.sh("git commit -q -am Round")
    verdict = either.verdict(require_pass=True, commit="HEAD", branch="cents")
    assert "`shop/digits.py`" in finding(verdict, "test.stale").message
    assert standing(either.sh("git add shop && git commit -q -m More"), commit="HEAD", branch="cents") == PASSES


@pytest.mark.parametrize("path", ["README.md", "docs/totals.rst", "docs/cart.png", "LICENSE", ".gitignore"])
def test_documentation(tested, path):
    assert standing(tested.write(path, "Words.\n").commit()) == PASSES


def test_a_tests_data_is_no_documentation(tested):
    assert standing(tested.write("tests/fixtures/page.md", "Words.\n").commit()) == STALE


@pytest.mark.parametrize("by_hand", [False, True])
def test_comments_and_layout(tested, by_hand):
    (tested if by_hand else tested.claude()).write("shop/cart.py", "# Money.\n" + FIXED.replace(", 2", ",2"))
    assert standing(tested.commit()) == PASSES


@pytest.mark.parametrize(
    ("path", "expected"), [("docs/tax.md", PASSES), ("shop/tax.py", STALE), ("shop/cart.py", STALE)]
)
@pytest.mark.parametrize("how", ["rebase -q main", "merge -q --no-edit main"])
def test_news_from_the_base(either, path, expected, how):
    head = "import math\n\n\ndef a():\n    pass\n\n\n"
    either.switch("main").write("shop/cart.py", head + CART).commit("Prepare").sh("git branch -f cents").switch("cents")
    either.claude().write("shop/cart.py", head + FIXED).test().say("Done.")
    either.commit().switch("main").write(path, head.replace("math", "os") + CART).commit("News").switch("cents")
    assert standing(either.sh(f"git {how}")) == expected
    assert not either.verdict().findings


def test_a_stash_that_was_popped(either):
    either.write("shop/tax.py", "RATE = 1\n").claude().fix().test().say("Both tests pass.")
    assert not either.sh("git stash -q").sh("git stash pop -q").commit().verdict().findings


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
    shop.sh("git commit -q --allow-empty -m Explain -m 'Reporter-Waive: test.weakened The feature is gone.'")
    assert shop.verdict().outcome == "pass"


def test_a_module_that_git_ignores(either):
    either.write(".gitignore", "digits.py\n").commit().write("shop/digits.py", "DIGITS = 2\n")
    either.claude().write("shop/cart.py", "from shop.digits import DIGITS\n" + CART).test().say("Done.")
    assert standing(either.commit()) == STALE
    either.sh("git add -f shop/digits.py").commit().claude().test().say("Done.")
    assert standing(either) == PASSES


def test_more_new_files_than_a_note_holds(new_shop, monkeypatch):
    monkeypatch.setattr(tree_state, "MAX_UNTRACKED", 3)
    shop = new_shop(hooks=True).branch().sh("for n in 1 2 3 4 5 6 7; do echo x = $n > shop/made_$n.py; done")
    shop.claude().test().say("Both tests pass.")
    assert standing(shop.commit()) == PASSES
    assert standing(shop.write("shop/made_7.py", "x = 0\n").commit()) == STALE


def test_what_a_run_saw_outlives_gits_garbage(new_shop):
    shop = new_shop(hooks=True).branch()
    shop.claude().fix().test().write("shop/cart.py", f"# Money.\n{FIXED}").say("Both tests pass.")
    assert standing(shop.commit().sh("git gc -q --prune=now")) == PASSES


@pytest.mark.parametrize(("runs_again", "findings"), [(False, {"source.damaged"}), (True, set())])
def test_a_torn_line_counts_until_a_clean_run(tested, runs_again, findings):
    crashed = tested.claude().write("shop/cart.py", REWORKED).test()
    crashed.file.write_text(crashed.file.read_text() + '{"type": "assistant", "mess\n')
    if runs_again:
        tested.claude().test().say("Both tests pass.")
    assert fired(tested.commit().verdict()) == findings


WORKSPACE = {
    f"packages/{name}/{path}": text
    for name, needs in {"cart": '"money": "*"', "money": "", "tax": ""}.items()
    for path, text in {
        "package.json": f'{{"name": "{name}", "dependencies": {{{needs}}}}}',
        "index.js": "",
        "index.test.js": "",
    }.items()
}


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        ("npx jest", "pass"),
        ("cd packages/cart && npx jest", "pass"),
        ("npx jest packages/cart", "pass"),
        ("pnpm --filter cart test", "pass"),
        ("cd packages/tax && npx jest", "unknown"),
        ("npx jest packages/tax", "unknown"),
        ("pnpm --filter tax test", "unknown"),
        ("pytest", "unknown"),
    ],
)
def test_a_run_vouches_for_the_packages_that_it_tested(new_shop, line, outcome):
    shop = new_shop(files=START | WORKSPACE).branch()
    printed = PASSED if line == "pytest" else "Tests:       3 passed, 3 total"
    shop.claude().write("packages/cart/index.js", "let a;\n").test(printed, line).say("Done.")
    assert shop.commit().verdict().outcome == outcome


@pytest.mark.parametrize(("package", "expected"), [("tax", PASSES), ("money", STALE)])
def test_an_edit_in_another_package_counts_only_if_this_one_uses_it(new_shop, package, expected):
    shop, printed = new_shop(files=START | WORKSPACE).branch(), "Tests:       3 passed, 3 total"
    worker = shop.claude().write("packages/cart/index.js", "let a;\n").test(printed, "npx jest packages/cart")
    worker.write(f"packages/{package}/index.js", "let b;\n").test(printed, f"npx jest packages/{package}").say("Done.")
    assert standing(shop.commit()) == expected


@pytest.mark.parametrize(("line", "outcome"), [("pytest services/cart", "pass"), ("pytest services/tax", "unknown")])
def test_services_with_tests_and_no_manifest(new_shop, line, outcome):
    files = {f"services/{name}/{path}": "" for name in ("cart", "tax") for path in ("app.py", "tests/test_app.py")}
    shop = new_shop(files=files).branch()
    shop.claude().write("services/cart/app.py", FIXED).test(line=line).say("Done.")
    assert shop.commit().verdict().outcome == outcome


@pytest.mark.parametrize(("path", "expected"), [("junit.xml", PASSES), ("debug_it.py", PASSES), ("shop/new.py", STALE)])
def test_an_untracked_file_that_an_agent_wrote_after_the_run(either, path, expected):
    either.claude().fix().test().write(path, "x = 1\n").say("Both tests pass.")
    assert standing(either) == expected


@pytest.mark.parametrize(
    ("options", "outcome"),
    [
        ("--workspace", "pass"),
        ("-p cart", "pass"),
        ("--workspace --exclude tax", "pass"),
        ("--manifest-path crates/cart/Cargo.toml", "pass"),
        ("-p tax", "unknown"),
        ("--workspace --exclude cart", "unknown"),
        ("--manifest-path crates/tax/Cargo.toml", "unknown"),
    ],
)
def test_a_cargo_workspace(new_shop, options, outcome):
    crates = {f"crates/{name}/Cargo.toml": f'[package]\nname = "{name}"\n' for name in ("cart", "tax")}
    shop = new_shop(files=crates | {"Cargo.toml": "[workspace]\n"}).branch()
    printed = "test result: ok. 3 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s"
    worker = shop.claude().write("crates/cart/src/lib.rs", "fn total() {}\n")
    worker.command(f"cargo test {options}", "cargo", lambda: (0, printed)).say("Done.")
    assert shop.commit().verdict().outcome == outcome
