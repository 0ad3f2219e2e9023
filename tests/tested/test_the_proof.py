"""Which runs show whether a test notices the change."""

import json

import pytest

from reporter.git.run_notes.notes import RunNote, line_digest, write_note
from reporter.git.run_notes.tree_state import tree_state
from reporter.git.run_notes.worktree import worktree_at
from reporter.render.verdict_json import verdict_json
from tests.branch.conftest import either, new_shop, shop
from tests.branch.team import BROKEN, CART, CENTS, FAILED, FIXED, START, TESTS
from tests.branch.test_first_screen import screen

__all__ = ["either", "new_shop", "shop"]

ONE = ".\n1 passed in 0.01s"
CANNOT_IMPORT = (
    "E   ImportError: cannot import name 'refund' from 'shop.cart'\nERROR tests/test_cart.py\n"
    "!!! Interrupted: 1 error during collection !!!\n1 error in 0.02s\nfailed"
)


def shown(shop):
    found = verdict_json("", shop.commit().verdict())["tested"]
    return found["without_change"], {test["name"]: test["without_change"] for test in found["tests"]}


def test_a_test_that_was_written_first_is_proof(either):
    either.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).write("shop/cart.py", FIXED).test()
    assert shown(either) == ("failed", {"test_cents": "failed"})
    text = screen(either)
    assert "The new test fails without the change." in text
    assert "| `test_cents` | added | ✅ passed | fails |" in text
    assert "Tested since" not in text
    assert "reporter prove" not in text


def test_a_failure_on_a_first_try_at_the_fix_is_no_proof(either):
    agent = either.claude().write("tests/test_cart.py", TESTS + CENTS).write("shop/cart.py", BROKEN)
    agent.test(FAILED).write("shop/cart.py", FIXED).test()
    assert shown(either) == ("unknown", {"test_cents": "unknown"})
    assert "`reporter prove`" in screen(either)


def test_a_test_that_was_rewritten_after_it_failed_is_no_proof(either):
    agent = either.claude().write("tests/test_cart.py", TESTS + CENTS.replace("0.3", "7")).test(FAILED)
    agent.fix().test()
    assert shown(either) == ("unknown", {"test_cents": "unknown"})


def test_more_tests_in_the_same_file_leave_the_proof_standing(either):
    agent = either.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).write("shop/cart.py", FIXED)
    agent.write("tests/test_cart.py", TESTS + CENTS + "\n\ndef test_one():\n    assert total([1]) == 1\n")
    agent.test("...\n3 passed in 0.01s")
    assert shown(either) == ("failed", {"test_cents": "failed", "test_one": "unknown"})


@pytest.mark.parametrize(("passed", "ending"), [(2, "passed"), (1, "unknown")], ids=["to its end", "stopped early"])
def test_a_new_test_that_is_not_among_the_failures(shop, passed, ending):
    agent = shop.claude().write(
        "tests/test_cart.py", TESTS + CENTS + "\n\ndef test_one():\n    assert total([1]) == 1\n"
    )
    agent.test(FAILED.replace("1 passed", f"{passed} passed")).write("shop/cart.py", FIXED).test("3 passed in 0.01s")
    assert shown(shop) == ("failed", {"test_cents": "failed", "test_one": ending})


def test_a_test_that_may_have_been_skipped_has_not_passed_without_the_change(shop):
    marked = "import pytest\n" + TESTS + CENTS.replace("def ", "@pytest.mark.skipif(OFF, reason='x')\ndef ")
    agent = shop.claude().write("tests/test_cart.py", marked).test("1 passed, 1 skipped in 0.01s")
    agent.write("shop/cart.py", FIXED).test("tests/test_cart.py::test_cents PASSED\n2 passed in 0.01s", "pytest -v")
    assert shown(shop) == ("unknown", {"test_cents": "unknown"})


def test_a_test_that_fails_with_the_change_too_proves_nothing(either):
    either.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).write("shop/cart.py", BROKEN).test(FAILED)
    assert shown(either)[0] == "unknown"
    assert "fails without the change" not in screen(either)


def test_an_old_test_that_the_change_mends_notices_it(new_shop):
    shop = new_shop(files=START | {"tests/test_cart.py": TESTS + CENTS}).branch()
    shop.claude().test(FAILED).write("shop/cart.py", FIXED).test()
    assert shown(shop) == ("failed", {})


def test_a_failure_that_went_away_by_itself_is_no_proof(shop):
    agent = shop.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).test()
    agent.write("shop/cart.py", FIXED).test()
    assert shown(shop) == ("passed", {"test_cents": "passed"})


def test_tests_that_pass_either_way_are_a_fact_and_no_finding(either):
    either.claude().test(ONE).write("shop/cart.py", FIXED).test(ONE)
    assert shown(either) == ("passed", {})
    assert not either.verdict().findings
    assert "No test was added or changed. The tests pass without the change too." in screen(either)


def test_a_pass_before_the_test_was_written_says_nothing_of_it(either):
    either.claude().test(ONE).fix().test()
    assert shown(either) == ("unknown", {"test_cents": "unknown"})


def test_a_pass_of_other_tests_says_nothing_of_it(shop):
    agent = shop.claude().write("tests/test_cart.py", TESTS + CENTS).test(ONE, "pytest -q -k empty")
    agent.write("shop/cart.py", FIXED).test()
    assert shown(shop) == ("unknown", {"test_cents": "unknown"})


def test_a_change_of_tests_alone_has_nothing_to_notice(shop):
    shop.claude().write("tests/test_cart.py", TESTS + CENTS).test()
    assert shown(shop) == ("unknown", {"test_cents": "unknown"})
    assert "Not measured" not in screen(shop)


def test_a_sessions_run_does_not_take_the_note_of_a_capture_right_after_it(new_shop):
    shop = new_shop(pace=0.1).branch().wait(5)
    shop.claude().fix().test()
    state = tree_state(shop.commit().write("shop/cart.py", CART).root)._replace(at=shop.clock.tick())
    note = RunNote("capture", "c", "c.json", line_digest("pytest -q"), str(shop.root), before=state, after=state)
    write_note(worktree_at(shop.root), note)
    assert shop.write("shop/cart.py", FIXED).verdict().outcome == "pass"


def test_a_fix_that_a_newer_base_brought_is_not_the_changes(new_shop):
    shop = new_shop(hooks=True).branch()
    agent = shop.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED)
    shop.commit().switch("main").write("shop/cart.py", FIXED).commit("Mend").switch("cents").sh("git rebase -q main")
    agent.write("shop/tax.py", "RATE = 1\n").test()
    assert shown(shop) == ("unknown", {"test_cents": "unknown"})


def test_a_proof_outlasts_a_newer_base(new_shop):
    shop = new_shop(hooks=True).branch()
    shop.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).write("shop/cart.py", FIXED).test()
    shop.commit().switch("main").write("shop/tax.py", "RATE = 1\n").commit("Tax").switch("cents")
    assert shown(shop.sh("git rebase -q main")) == ("failed", {"test_cents": "failed"})


@pytest.mark.parametrize(
    ("before", "printed"), [("\n\ndef prices():\n    return [9]\n", FAILED), ("import missing\n", CANNOT_IMPORT)]
)
def test_a_failure_of_the_tests_own_file_is_no_proof(shop, before, printed):
    shop.claude().write("tests/test_cart.py", TESTS + CENTS + before).test(printed).fix().test()
    assert shown(shop) == ("unknown", {"test_cents": "unknown"})


def test_a_proof_against_the_branch_below_is_found_in_evidence_against_main(new_shop, cli, monkeypatch):
    shop = new_shop(hooks=True).branch("below").write("shop/cart.py", BROKEN).commit("Below").branch()
    shop.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).write("shop/cart.py", FIXED).test()
    monkeypatch.chdir(shop.commit().root)
    cli("report", "--branch", "--against", "main")
    (verdict,) = json.loads(cli("check", "--against", "below", "--format", "json").out)["bundles"]
    assert verdict["tested"]["without_change"] == "failed"


def test_a_rust_module_holds_its_own_proof(new_shop):
    source = "/// ```\n/// one();\n/// ```\npub fn one() -> u8 {{ {} }}\n"
    tests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn is_one() { assert_eq!(super::one(), 1); }\n}\n"
    printed = "running 1 test\ntest tests::is_one ... {}\n\ntest result: {}. {} passed; {} ignored; finished in 0.00s"
    shop = new_shop(hooks=True, files={"Cargo.toml": '[package]\nname = "shop"\n', "src/lib.rs": source.format(0)})
    agent = shop.branch().claude().write("src/lib.rs", source.format(0) + tests)
    agent.test(printed.format("FAILED", "FAILED", 0, "1 failed; 0"), "cargo test")
    agent.write("src/lib.rs", source.format(1) + tests).test(printed.format("ok", "ok", 1, 0), "cargo test")
    assert shown(shop) == ("failed", {"is_one": "failed"})


def test_a_failed_import_is_called_what_it_is(shop):
    agent = shop.claude().write("tests/test_cart.py", TESTS + CENTS).test(CANNOT_IMPORT)
    agent.write("shop/cart.py", FIXED).test()
    assert shown(shop)[0] == "failed"
    assert verdict_json("", shop.verdict())["tested"]["failed_to_load"]
    assert "could not be imported" in screen(shop)


@pytest.mark.parametrize(
    ("between", "line", "ending"),
    [
        ("pip install tzdata", "pytest -q", "unknown"),
        ("export TZ=UTC", "pytest -q", "unknown"),
        ("git status", "TZ=UTC pytest -q", "unknown"),
        ("git status", "uv sync && pytest -q", "unknown"),
        ("pip list", "pytest -q", "failed"),
        ("echo 'export const source = 1'", "pytest -x", "failed"),
    ],
)
def test_a_failure_in_other_surroundings_is_no_proof(shop, cli, monkeypatch, between, line, ending):
    agent = shop.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).test("", between)
    agent.write("shop/cart.py", FIXED).test(line=line)
    assert shown(shop) == (ending, {"test_cents": ending})
    monkeypatch.chdir(shop.root)
    cli("report", "--branch")
    (shared,) = json.loads(cli("check", "--against", "main", "--format", "json").out)["bundles"]
    assert shared["tested"]["without_change"] == ending


def test_surroundings_that_both_runs_set_up_leave_the_proof_standing(shop):
    line = "source .venv/bin/activate && TZ=UTC pytest -q"
    agent = shop.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED, line)
    agent.write("shop/cart.py", FIXED).test(line=line)
    assert shown(shop)[0] == "failed"
