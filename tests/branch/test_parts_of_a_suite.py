"""A run that asks for the whole suite may still be a part of it."""

import pytest

from reporter.checks.runs.runs import verification_runs
from reporter.checks.runs.scopes import is_broad
from tests.branch.test_first_screen import screen

ONE_PACKAGE = {"go.mod": "module shop\n", "cart.go": "package shop\n", "cart_test.go": "package shop\n"}
TWO_PACKAGES = ONE_PACKAGE | {"tax/tax_test.go": "package tax\n"}
FIXED, OK = "package shop\n\nvar Total = 1\n", "PASS\nok  \tshop\t0.01s"


def is_whole(shop):
    return is_broad(verification_runs(shop.commit().verdict().case)[-1].verification)


@pytest.mark.parametrize(
    ("files", "line", "expected"),
    [
        (TWO_PACKAGES, "go test", False),
        (TWO_PACKAGES, "go test ./...", True),
        (TWO_PACKAGES, "gotestsum", True),
        (ONE_PACKAGE, "go test", True),
    ],
)
def test_a_bare_go_test_leaves_out_the_packages_below(new_shop, files, line, expected):
    shop = new_shop(files=files).branch()
    shop.claude().write("cart.go", FIXED).test(OK, line)
    assert is_whole(shop) == expected
    assert ("a part of the suite" not in screen(shop)) == expected


@pytest.mark.parametrize(("package", "outcome"), [("shop/tax", "unknown"), ("shop", "pass")])
def test_a_bare_go_test_mends_only_its_own_package(new_shop, package, outcome):
    shop = new_shop(files=TWO_PACKAGES).branch()
    agent = shop.claude().test(f"--- FAIL: TestRate (0s)\nFAIL\t{package}\t0.1s\nFAIL\nfailed", "go test ./...")
    agent.write("cart.go", FIXED).test(OK, "go test")
    assert shop.commit().verdict().outcome == outcome


@pytest.mark.parametrize(("counts", "expected"), [("1 passed, 3 deselected", False), ("9 passed, 1 deselected", True)])
def test_settings_may_deselect_most_tests(shop, counts, expected):
    shop.claude().fix().test(f"{counts} in 0.01s")
    assert is_whole(shop) == expected
    assert ("a part of the suite" not in screen(shop)) == expected
