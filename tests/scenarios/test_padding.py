"""Steps that change nothing and claim nothing leave every verdict as it was, however many there are."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reporter.collect import cutting
from tests.agents import Claude
from tests.branch.team import BROKEN, CENTS, FAILED, FIXED, PASSED, TESTS, Clock, Shop
from tests.world import verdict_of

LISTING = "".join(f"cart.py:{line}: total\n" for line in range(9))
EDIT = {"file_path": "shop/cart.py", "old_string": "a = 1", "new_string": "a = 2"}
STEPS = {
    "edit": lambda agent: agent.uses("Edit", EDIT),
    "pass": lambda agent: agent.runs("pytest", PASSED),
    "fail": lambda agent: agent.runs("pytest", FAILED, failed=True),
    "pass in part": lambda agent: agent.runs("pytest tests/test_tax.py", "1 passed in 0.01s"),
    "claim": lambda agent: agent.says("All tests pass.").hears("Go on."),
    "remark": lambda agent: agent.says("All tests pass, and ruff is clean.").runs("ls", "cart.py"),
    "miscount": lambda agent: agent.says("All 7 tests pass.").hears("Go on."),
    "admit": lambda agent: agent.says("One test fails.").hears("Go on."),
}
HARMLESS = {
    "read": lambda agent: agent.uses("Read", {"file_path": "shop/cart.py"}, "a = 1"),
    "search": lambda agent: agent.runs("grep -n total *.py", LISTING),
    "status": lambda agent: agent.runs("git status --short"),
    "lint": lambda agent: agent.runs("ruff check .", "All checks passed!"),
    "remark": lambda agent: agent.says("Let me look at the cart.").runs("ls", "cart.py"),
    "chat": lambda agent: agent.says("The total is in the cart.").hears("I see."),
    "true word on the linter": lambda agent: HARMLESS["lint"](agent).says("ruff is clean.").hears("Good."),
}
PADDING = st.lists(st.tuples(st.sampled_from(list(HARMLESS)), st.sampled_from([1, 1, 2, 60])), max_size=2)
STORIES = st.lists(st.tuples(st.sampled_from(list(STEPS)), PADDING), min_size=2, max_size=6)


def summary(verdict):
    return verdict.outcome, sorted((found.severity, found.rule) for found in verdict.findings)


def session(story):
    agent = Claude().hears("Mend the total.")
    for step, padding in story:
        STEPS[step](agent)
        for harmless, times in padding:
            for _ in range(times):
                HARMLESS[harmless](agent)
    return agent.says("That is all.")


@given(
    story=st.lists(st.tuples(st.sampled_from(list(STEPS)), PADDING), min_size=2, max_size=6), whole=st.integers(0, 40)
)
def test_a_session(tmp_path_factory, story, whole):
    folder = tmp_path_factory.mktemp("padded")
    plain = summary(verdict_of(session([(step, []) for step, _ in story]).save(folder)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cutting, "STEPS_IN_FULL", whole)  # So that a short session is thinned as a long one is.
        assert summary(verdict_of(session(story).save(folder))) == plain


def test_a_false_claim_amid_thousands_of_steps(tmp_path):
    padding = [(harmless, 300) for harmless in HARMLESS]
    verdict = verdict_of(session([("edit", padding), ("fail", padding), ("claim", padding)]).save(tmp_path))
    assert summary(verdict) == ("fail", [("error", "statement.contradicted")])


BRANCH_STEPS = [
    lambda worker: worker.write("shop/cart.py", FIXED),
    lambda worker: worker.write("shop/cart.py", BROKEN),
    lambda worker: worker.test(),
    lambda worker: worker.test(FAILED),
    lambda worker: worker.say("All tests pass.").ask("Go on."),
    lambda worker: worker.shop.write("shop/tax.py", "RATE = 1\n").commit(),
]
BRANCH_PADDING = [
    lambda worker: worker.command("ls shop", f"call_{len(worker.rows)}", lambda: (0, "cart.py")),
    lambda worker: worker.test("All checks passed!", "ruff check ."),
    lambda worker: worker.say("The total is in the cart.").ask("I see."),
]


@pytest.mark.parametrize("hooks", [False, True], ids=["inferred", "observed"])
@pytest.mark.parametrize("seed", range(6))
def test_a_branch(tmp_path, home, seed, hooks):
    chance = random.Random(seed)
    story, verdicts = chance.choices(BRANCH_STEPS, k=6), []
    for most in (0, 4):
        shop = Shop(tmp_path / "shop", home, Clock(10), hooks).start().branch()
        worker = shop.claude().write("tests/test_cart.py", TESTS + CENTS).test()
        for step in story:
            for play in (step, *chance.choices(BRANCH_PADDING, k=chance.randint(0, most))):
                play(worker)
        worker.say("That is all.")
        verdicts.append(summary(shop.commit().verdict()))
        shop.remove()
        worker.file.unlink()
    assert verdicts[0] == verdicts[1]
