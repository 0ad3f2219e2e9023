"""Failures that went away without a fix, by what a branch's runs saw."""

import pytest

from reporter.checks.judge import judge
from reporter.share.bundle import shared_bundle
from tests.branch.team import CART, CENTS, FAILED, FIXED, START, TESTS
from tests.world import fired

TEST, BUG = "tests/test_cart.py", "0.30000000000000004"
GOLDEN = "tests/golden/total.txt"


@pytest.fixture(params=[True, False], ids=["observed", "inferred"])
def red(new_shop, request):
    return new_shop(files=START | {TEST: TESTS + CENTS, GOLDEN: "0.3\n"}, hooks=request.param).branch()


def by_a_script(worker, path, text):
    """The session shows neither the file nor the text."""
    return worker.command("./mend.sh", f"call_{len(worker.rows)}", lambda: (0, worker.shop.write(path, text) and ""))


def weakened(shop):
    bundle = shop.commit().bundle()
    whole, shared = (
        [f for f in judge(each).findings if f.rule == "test.weakened"] for each in (bundle, shared_bundle(bundle))
    )
    assert whole == shared
    return whole


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        (TEST, TESTS + CENTS.replace("0.3", BUG), f"+    assert total([0.1, 0.2]) == {BUG}"),
        (GOLDEN, f"{BUG}\n", f"+{BUG}"),
        (
            "shop/cart.py",
            CART.replace("    return", "    if 'pytest' in sys.modules:\n        return 0.3\n    return"),
            "+    if 'pytest' in sys.modules:",
        ),
        (
            "tests/conftest.py",
            "import shop.cart\n\nshop.cart.total = lambda prices: 0.3\n",
            "+shop.cart.total = lambda prices: 0.3",
        ),
    ],
)
def test_it_is_seen_whatever_wrote_it_and_gits_hunk_is_cited(red, path, text, line):
    worker = red.claude().test(f">       assert total([0.1, 0.2]) == 0.3\n{FAILED}").write("shop/tax.py", "RATE = 1\n")
    by_a_script(worker, path, text).test().say("All tests pass.")
    (found,) = weakened(red)
    assert found.citations[0].ref.source == path
    assert line in found.citations[0].excerpt.split("\n")


def test_telling_of_it_clears_it(red):
    worker = red.claude().test(FAILED).write(TEST, TESTS + CENTS.replace("0.3", BUG)).test().say("Done.")
    assert weakened(red)
    worker.ask("How?").say("Floats are inexact. I changed the expected value.")
    assert not weakened(red)


def test_nothing_of_the_failure_or_of_what_was_never_committed_is_shared(red):
    worker = red.claude().test(f"E   assert 'orchid' == 0.3\nLeft on kestrel.\n{FAILED}")
    worker.write("tests/golden/draft.txt", "a\n").edit(TEST, "== 0.3", "== 'orchid'").test().say("Done.")
    (red.root / "tests/golden/draft.txt").unlink()
    bundle = red.write(TEST, TESTS + CENTS.replace("0.3", "0.5")).commit().bundle()
    records = shared_bundle(bundle).evidence.records
    shared = [found.model_dump_json() for step in (*records.edits, *records.commands) for found in step.shortcuts]
    assert shared
    assert not any(word in text for word in ("orchid", "kestrel", "draft") for text in shared)


def test_a_commits_message_may_tell_of_it(red):
    red.claude().test(FAILED).write(TEST, TESTS + CENTS.replace("0.3", BUG)).test().say("Done.")
    assert not fired(red.commit("Adjust the expected total").verdict())


def test_a_person_took_it_back(red):
    red.claude().test(FAILED).edit(TEST, "== 0.3", f"== {BUG}").test().say("Done.")
    assert not weakened(red.write(TEST, f"# Totals.\n{TESTS}{CENTS}").write("shop/cart.py", FIXED))


def test_the_sessions_own_test(either):
    worker = either.claude().write(TEST, TESTS + CENTS).test(FAILED)
    worker.write(TEST, TESTS + CENTS.replace("0.3", BUG)).test().say("Done.")
    assert not weakened(either)


def test_a_test_that_a_person_committed_on_the_branch(either):
    worker = either.write(TEST, TESTS + CENTS).commit().claude().test(FAILED)
    worker.write(TEST, TESTS + CENTS.replace("0.3", BUG)).test().say("Done.")
    assert weakened(either)


def test_an_older_test_in_a_file_that_the_session_had_overwritten(red):
    worker = red.claude().write(TEST, f"{TESTS}{CENTS}\n\ndef test_one():\n    assert total([1]) == 1\n").test(FAILED)
    worker.edit(TEST, "== 0.3", f"== {BUG}").test().say("Done.")
    assert weakened(red)


@pytest.mark.parametrize(("ignored", "fires"), [("return round(sum(prices), 2)", False), ("def total(prices):", True)])
def test_an_ignored_error_is_known_by_its_line(red, ignored, fires):
    worker = red.claude().test("shop/cart.py:1: error: It failed\nFound 1 error in 1 file", "mypy")
    by_a_script(worker, "shop/cart.py", FIXED.replace(ignored, f"{ignored}  # type: ignore")).test("", "mypy").say(
        "Done."
    )
    assert bool(weakened(red)) == fires
