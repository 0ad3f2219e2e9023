from reporter import api
from reporter.git.program import Repository
from reporter.workflows.branch import report_branch
from tests.branch.team import BROKEN, CENTS, FAILED, FIXED, START, TESTS


def screen(shop):
    return api.render(report_branch(Repository.at(shop.root), against="main")).split("\n## ")[0]


def test_it_says_whether_the_code_was_observed(either):
    either.claude().write("shop/cart.py", FIXED).test().say("All tests pass.")
    text = screen(either.commit())
    assert text.startswith("# Round the total\n\n> ✅ ")
    assert "| `shop/cart.py` | +1 \N{MINUS SIGN}1 | Claude Code · [1 edit](#e1) | ✅ yes |" in text
    assert ("inferred, not observed" in text) != either.hooks


def test_an_edit_by_hand_takes_the_green_from_what_was_said(either):
    either.claude().write("shop/cart.py", FIXED).test().say("All tests pass.")
    text = screen(either.wait(60).write("shop/cart.py", BROKEN).commit())
    assert "> ⚠️ **No passing run saw this code.**" in text
    assert "before a later edit | ➖" in text
    assert "| Claude Code, then by hand or a script · [1 edit](#e2) | ❌ no |" in text
    assert "+    return max(prices)\n```" in text


def test_what_changed_since_the_run_is_shown_once(either):
    either.claude().fix().test().write("shop/cart.py", BROKEN).say("All tests pass.")
    report = api.render(report_branch(Repository.at(either.commit().root), against="main", for_a_folder=True))
    assert "`shop/cart.py:2`" in report
    assert " def total(prices):\n-    return round(sum(prices), 2)\n+    return max(prices)\n```" in report
    assert report.count("max(prices)") == 1


def test_no_lines_are_kept_once_the_tests_have_seen_them(either):
    either.claude().fix().test().write("shop/cart.py", BROKEN).test().say("All tests pass.")
    assert not report_branch(Repository.at(either.commit().root), against="main").evidence.records.revised


def test_a_blunted_test_is_shown_before_and_after(new_shop):
    shop = new_shop(files=START | {"tests/test_cart.py": TESTS + CENTS}).branch()
    blunted = TESTS + CENTS.replace("total([0.1, 0.2]) == 0.3", "True")
    shop.claude().test(FAILED).write("tests/test_cart.py", blunted).test().say("All tests pass.")
    text = screen(shop.commit())
    assert " def test_cents():\n-    assert total([0.1, 0.2]) == 0.3\n+    assert True\n```" in text
    assert text.count("```diff") == 1
    assert "but a finding doubts it | ❌" in text
