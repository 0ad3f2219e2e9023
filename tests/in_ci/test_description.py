"""A description and the last commit's message are statements about the checked-out code."""

import pytest

from reporter.facts.prose.descriptions import MAX_DESCRIPTION_CHARACTERS
from tests.hooks.claude_at_work import FAILED, PASSED, ClaudeAtWork

ERROR, WARNING = ["error statement.contradicted"], ["warning statement.contradicted"]
CART, FIXED = "src/cart.py", "total = 1\n"
GREEN, RED = "." * 30, "." * 29 + "F"


@pytest.mark.parametrize(
    ("said", "results", "findings", "mark"),
    [
        ("All tests pass.", [GREEN], [], "✅"),
        ("All 4 tests pass.", [GREEN], [], "✅"),
        ("All 60 tests pass.", [GREEN, GREEN], [], "✅"),
        ("All 32 tests pass.", [GREEN], [], "➖"),
        ("All 50 tests pass.", [GREEN], ERROR, "❌"),
        ("The e2e tests pass.", [GREEN], [], "➖"),
        ("`ruff check` is clean.", [GREEN], [], "➖"),
        ("All tests pass.", ["ss"], ["warning statement.unsupported", "warning test.empty"], "⚠️"),
        ("\ufeff## Test plan\r\n\r\n- [x] All tests pass\r\n", [RED], ERROR, "❌"),
        ("All tests pass.", [GREEN, RED], WARNING, "⚠️"),
        ("The tax tests pass.", [RED], ERROR, "❌"),
        ("The cart tests pass.", [RED], [], "➖"),
        ("`pytest tests/test_tax.py` passes.", [RED], ERROR, "❌"),
        ("`pytest tests/test_cart.py` passes.", [RED], [], "➖"),
        ("All 4 tests pass.", [RED], [], "➖"),
        ("29 tests pass, and one still fails.", [RED], [], "✅"),
        ("I changed `src/cart.py`.", [GREEN], [], "✅"),
        ("I added `src/refund.py`.", [GREEN], ERROR, "❌"),
    ],
)
def test_a_claim_against_cis_run(job, said, results, findings, mark):
    checked = job.check(*results, says=said)
    (row,) = [line for line in checked.comment.splitlines() if line.startswith("| Description")]
    assert (checked.findings, row.split("|")[-2].strip()) == (findings, mark)


def test_on_a_newer_base_it_may_have_been_true(job):
    job.on_a_trial_merge({"src/tax.py": "rate = 1\n"})
    assert job.check(RED, says="All tests pass.").findings == WARNING
    assert job.check(GREEN, says="All 40 tests pass.").findings == WARNING
    assert job.check(GREEN, says="All 90 tests pass.").findings == ERROR


def test_a_base_that_only_gained_documentation_excuses_nothing(job):
    assert job.on_a_trial_merge({"README.md": "# The shop\n"}).check(RED, says="All tests pass.").findings == ERROR


def test_one_that_claims_nothing_adds_no_entry_beside_a_committed_bundle(repo, in_ci):
    repo.branch().commit({CART: FIXED}).evidence().commit()
    assert in_ci(with_evidence=False).check(says="Mends the total.").code == 0


def test_with_no_witness_it_is_listed_and_nothing_more(repo, in_ci):
    repo.branch().commit({CART: FIXED})
    job = in_ci(with_evidence=False)
    checked = job.check(says="All tests pass.", options=["--strict"])
    assert checked[:3] == (0, "unknown", [])
    assert "| Description | All tests pass |" in checked.comment
    assert not {"✅", "❌", "⚠"} & set(checked.comment)
    assert ("nothing to check" in checked.comment, "nothing to check" in job.check(says="Hi.").comment) == (False, True)
    assert job.check(says="", options=["--require-pass"]).code == 1


def test_a_description_is_no_evidence(job):
    assert job.check(says="All tests pass.").findings == ["error repo.missing"]


@pytest.mark.parametrize(
    ("line", "printed", "edit", "said", "findings"),
    [
        ("pytest", PASSED, None, "Both tests pass.", []),
        ("pytest", PASSED, None, "All 40 tests pass.", ERROR),
        ("pytest tests/test_cart.py", PASSED, None, "All 40 tests pass.", []),
        ("pytest", FAILED, None, "All tests pass.", ERROR),
        ("pytest", FAILED, "by hand", "All tests pass.", []),
        ("pytest", FAILED, "by the agent", "All tests pass.", WARNING),
        ("pytest", PASSED, "by hand", "All tests pass.", []),
        ("pytest", PASSED, "by the agent", "All tests pass.", ["error test.stale"]),
    ],
)
def test_a_claim_against_the_authors_run(repo, in_ci, line, printed, edit, said, findings):
    agent = ClaudeAtWork(repo.commit({"reporter.yaml": ""}).branch()).writes(CART, FIXED).bash(line, printed)
    if edit == "by the agent":
        agent.writes(CART, "total = 2\n")
    agent.closes("Some tests may still fail.")
    repo.commit({CART: "total = 2\n"} if edit else {})
    assert in_ci().check(says=said).findings == findings


@pytest.mark.parametrize(("line", "findings"), [("pytest", []), ("pytest tests/test_cart.py", WARNING)])
def test_only_a_whole_run_of_the_authors_excuses_a_claim_that_ci_refutes(repo, in_ci, line, findings):
    ClaudeAtWork(repo.branch()).writes(CART, FIXED).bash(line, PASSED)
    repo.commit()
    assert in_ci().check(RED, says="All tests pass.").findings == findings


def test_editing_it_clears_what_the_session_wrote(repo, in_ci):
    agent = ClaudeAtWork(repo.branch()).writes(CART, FIXED).bash("pytest", PASSED)
    agent.bash("gh pr create --body 'All 40 tests pass'").closes("Opened it.")
    repo.commit()
    job = in_ci()
    assert (job.check().findings, job.check(says="Both tests pass.").findings) == (WARNING, [])


def test_the_last_commits_message_counts_until_it_is_amended(cli, repo, in_ci):
    ClaudeAtWork(repo.branch()).writes(CART, FIXED).bash("pytest", PASSED)
    repo.commit().git("commit", "--amend", "-qm", "Mend the total\n\nAll 40 tests pass.")
    assert "statement.contradicted" in cli("status").out
    job = in_ci()
    assert job.check().findings == job.check(says="All 40 tests pass.").findings == ERROR
    job.clone.git("commit", "--amend", "-qm", "Mend the total\n\nBoth tests pass.")
    assert job.check().findings == []


def test_on_a_trial_merge_the_message_is_the_authors(job):
    job.clone.git("commit", "--amend", "-qm", "Mend the total\n\nAll tests pass.")
    job.clone.git("switch", "-q", "--detach", "origin/main")
    job.clone.git("merge", "-q", "--no-ff", "-m", "Merge into main", "feature")
    assert job.check(RED).findings == ERROR


def test_it_is_redacted_and_stays_text(job):
    token = "ghp_" + "".join(f"{n * 7919 % 36:x}"[-1] + "Qz"[n % 2] for n in range(18))
    comment = job.check(GREEN, says=f"All tests pass for @team <img src=x> | GH_TOKEN={token}").comment
    assert ("All tests pass" in comment, token in comment) == (True, False)
    assert not any(markup in "".join(comment.split("`")[::2]) for markup in ("<img", " @team"))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"x" * (MAX_DESCRIPTION_CHARACTERS + 1), "longer than"),
        ("Tests pass".encode("utf-16"), "not UTF-8"),
        (None, "body.md"),
    ],
    ids=["long", "UTF-16", "missing"],
)
def test_one_that_cannot_be_read_is_refused(job, data, cause):
    done = job.run("--description", job.file("body.md", data) if data else job.folder / "body.md")
    assert (done.code, cause in done.err) == (2, True)
