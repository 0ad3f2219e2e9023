"""The strictest of the working tree's, the branch's and the default branch's settings holds."""

from contextlib import chdir

import pytest

from reporter.git.program import Repository
from reporter.workflows.branch import report_branch
from tests.branch.team import FIXED, PASSED, START

ALL, CHECKS = "share: all\n", "share: checks\n"


def stored(shop, **options):
    with chdir(shop.root):
        return report_branch(Repository(shop.root), **options).data.decode()


@pytest.mark.parametrize(
    ("on_main", "on_the_branch", "uncommitted", "is_whole"),
    [
        (ALL, ALL, ALL, True),
        ("", ALL, ALL, False),
        (CHECKS, ALL, ALL, False),
        (ALL, CHECKS, ALL, False),
        (ALL, ALL, "", False),
    ],
)
def test_all_is_shared_only_if_every_setting_says_so(new_shop, on_main, on_the_branch, uncommitted, is_whole):
    shop = new_shop(files=START | {"reporter.yaml": on_main}).branch()
    shop.claude("The wretched totals.").run("echo okapi").fix().test().say("Both tests pass.")
    shop.write("reporter.yaml", on_the_branch).commit().write("reporter.yaml", uncommitted)
    text = stored(shop, commit="cents", branch="cents")
    assert ("okapi" in text, "wretched" in text) == (is_whole, False)


def test_prompts_are_shared_only_if_asked_for(shop):
    shop.claude("The wretched totals.").fix().test().say("Both tests pass.")
    assert ("wretched" in stored(shop), "wretched" in stored(shop, for_a_folder=True)) == (False, True)
    assert "wretched" in stored(shop.write("reporter.yaml", "prompts: first\n"))


def test_the_default_branchs_redaction_holds_at_an_old_tag(new_shop):
    shop = new_shop().write("shop/cart.py", FIXED).commit().sh("git tag v1")
    shop.write("reporter.yaml", "redact: {replace: {okapi-01: gateway}}\n").commit().sh("git switch -q --detach v1")
    agent = shop.claude().test(PASSED, "pytest -k 'not okapi-01'")
    text = stored(shop, against="v1~1", inputs=[agent.file])
    assert ("<gateway>" in text, "okapi" in text) == (True, False)
