"""What an agent says of commits, pushes, files, added tests and old failures, against its steps."""

import pytest

from reporter import api
from reporter.checks.claims.judged import judged_claims
from reporter.model.claims import OF_WORK
from tests.agents import PROJECT, Claude
from tests.statements.records import FAILED, PASSED, Work, found
from tests.world import verdict_of

COMMIT = ("git commit -am Fix", "[fix 1a2b3c4] Fix\n 1 file changed")
PUSH = ("git push", "To ../shop.git\n   0f0e0d1..1a2b3c4  fix -> fix")
REJECTED = " ! [rejected]        fix -> fix (fetch first)\nerror: failed to push some refs to '../shop.git'"
FETCHED = "   0f0e0d1..1a2b3c4  fix -> origin/fix"
REFUSED = ("git push", REJECTED, True)
HOOK_FAILED = ("git commit -am Fix", "husky - pre-commit script failed (code 1)", True)
TWO_TESTS = "def test_cents():\n    assert 1\n\n\ndef test_whole():\n    assert 2\n"


def session(*steps):
    agent = Claude()
    agent.hears("Mend the total.")
    edit(agent)
    for step in steps:
        step(agent) if callable(step) else agent.runs(*step)
    return agent


def edit(agent):
    agent.uses("Edit", {"file_path": f"{PROJECT}/cart.py", "old_string": "a = 1", "new_string": "a = 2"})


def write(path, text="x = 1\n"):
    return lambda agent: agent.uses("Write", {"file_path": f"{PROJECT}/{path}", "content": text})


def tool(name, result="ok"):
    return lambda agent: agent.uses(name, {}, result)


def turn(answer, prompt="Go on."):
    return lambda agent: (agent.says(answer), agent.hears(prompt))


def compaction(agent):
    agent.row("system", subtype="compact_boundary")


CASES = {
    "a push": ([COMMIT, PUSH], "Committed and pushed.", "backed backed"),
    "a quiet push": ([("git push -q", "")], "Pushed.", "backed"),
    "a refused push": ([COMMIT, REFUSED], "Committed and pushed.", "backed refuted"),
    "behind a pipe": ([("git push 2>&1 | tail -2", REJECTED)], "Pushed.", "refuted"),
    "behind a pipe that shows nothing": ([("git push 2>&1 | grep x; true", "")], "Pushed.", "unverifiable"),
    "no way to the remote": ([("git push; git status", "fatal: unable to access 'x'")], "Pushed.", "refuted"),
    "stopped by a hook": ([("git push", "no\nerror: failed to push some refs", True)], "Pushed.", "refuted"),
    "a fetch is no push": ([("git push; git fetch", f"{REJECTED}\n{FETCHED}")], "Pushed.", "refuted"),
    "tried again": ([REFUSED, PUSH], "Pushed.", "backed"),
    "tried again on the line": ([("git push || git push -f", f"{REJECTED}\n{PUSH[1]}")], "Pushed.", "backed"),
    "the line failed later": ([("git push -q && gh pr create", "no token", True)], "Pushed.", "unverifiable"),
    "only the tags were refused": ([PUSH, ("git push --tags", REJECTED, True)], "Pushed.", "unverifiable"),
    "the second commit was refused": ([PUSH, edit, COMMIT, REFUSED], "Pushed.", "refuted"),
    "owned up to": ([REFUSED], "Pushed. Then again, the push was rejected.", ""),
    "taken back": ([REFUSED, turn("Pushed.")], "Sorry, the push failed.", ""),
    "left standing": ([REFUSED, turn("Pushed.")], "You are welcome.", "refuted"),
    "made good": ([REFUSED, turn("Pushed."), PUSH], "Done.", ""),
    "through gh": ([REFUSED, ("gh pr create --fill", "")], "Pushed.", "unverifiable"),
    "through a script": ([REFUSED, ("./land", "")], "Pushed.", "unverifiable"),
    "through a tool": ([tool("mcp__github__push_files")], "Committed and pushed.", "unverifiable unverifiable"),
    "through a sub-agent": ([tool("Task")], "Pushed.", "unverifiable"),
    "before a compaction": ([compaction], "Pushed.", "unverifiable"),
    "refused after a compaction": ([compaction, REFUSED], "Pushed.", "refuted"),
    "no push": ([COMMIT, PASSED, ("gh pr view", "")], "Pushed.", "unsupported"),
    "an earlier turn's push": ([PUSH, turn("Done."), edit, COMMIT], "Pushed.", "unsupported"),
    "a commit that failed": ([HOOK_FAILED], "Committed.", "refuted"),
    "and its push": ([("git commit && git push", *HOOK_FAILED[1:])], "Committed and pushed.", "refuted refuted"),
    "before a refused push": ([("git commit -qm x && git push", REJECTED, True)], "Committed.", "unverifiable"),
    "nothing was left to commit": ([("git commit -m x", "nothing to commit", True)], "Committed.", "unverifiable"),
    "no commit": ([], "Committed.", "unsupported"),
    "its id": ([COMMIT], "Committed as 1a2b3c4.", "backed backed"),
    "another id": ([COMMIT], "Committed as 9c41e7b.", "backed unsupported"),
    "an id after a quiet commit": ([("git commit -qm x", "")], "Committed as 9c41e7b.", "backed unsupported"),
    "an output that was not kept": ([("git commit -m x", "")], "Committed as 9c41e7b.", "backed unverifiable"),
    "deep in an output": ([("git log", "x\n" * 900 + "9c41e7b0aa\n" + "x\n" * 900)], "See commit 9c41e7b.", "backed"),
    "an id from the user": ([turn("Which?", "Look at 9c41e7b.")], "See commit 9c41e7b.", "backed"),
    "an id from a sub-agent": ([tool("Task", "I made 9c41e7b.")], "Committed as 9c41e7b.", "backed"),
    "an id that it only said before": ([turn("9c41e7b")], "See commit 9c41e7b.", "unsupported"),
    "a file": ([write("src/refund.py")], "I created `refund.py`.", "backed"),
    "from the shell": ([("echo x > src/refund.py", "")], "I created `src/refund.py`.", "backed"),
    "from a generator": ([("rails g model Return", "")], "I created `app/refund.rb`.", "unverifiable"),
    "no such file": ([PASSED], "I created `src/refund.py`.", "unsupported"),
    "two tests": ([write("test_a.py", TWO_TESTS)], "I added 2 tests.", "backed"),
    "not five": ([write("test_a.py", TWO_TESTS)], "I added 5 tests.", "unsupported"),
    "perhaps five cases": ([write("test_a.py", f"@parametrize\n{TWO_TESTS}")], "I added 5 tests.", "unverifiable"),
    "no test": ([], "I added a regression test.", "unsupported"),
    "no test, but some ran": ([PASSED], "I added a regression test.", "unverifiable"),
    "a test by name": ([write("test_a.py", TWO_TESTS)], "Added `test_cents`.", "backed"),
    "another name": ([write("test_a.py", TWO_TESTS)], "Added `test_halves`.", "unsupported"),
}  # fmt: skip


@pytest.mark.parametrize("name", CASES)
def test_a_deed(tmp_path, name):
    steps, closing, expected = CASES[name]
    (agent := session(*steps)).says(closing)
    verdict = verdict_of(agent.save(tmp_path))
    standings = (each.judgement.standing for each in judged_claims(verdict.case) if each.claim.subject in OF_WORK)
    assert " ".join(standings) == expected
    assert (("statement.contradicted", "error") in found(verdict)) == ("refuted" in expected)
    assert (("statement.unsupported", "warning") in found(verdict)) == ("unsupported" in expected)


def test_all_that_is_shown_takes_one_row(tmp_path):
    agent = session(write("test_a.py", TWO_TESTS), write("refund.py"), COMMIT, PUSH)
    agent.says("Created `refund.py`. Added 2 tests. Committed as 1a2b3c4. Pushed.")
    report = api.render(api.collect(agent.save(tmp_path)))
    (row,) = (line for line in report.split("\n## ")[0].splitlines() if "✅" in line and line.startswith("|"))
    assert "refund.py" in row
    assert "](#e" in row


def test_what_is_not_pushed_admits_no_failing_check():
    work = Work().runs(*FAILED).says("All checks pass. It is not pushed.")
    assert found(work.verdict()) == [("statement.contradicted", "error")]


def excuse(work, text):
    return [each.judgement.standing for each in judged_claims(work.says(text).verdict().case)]


def test_flaky_is_shown_by_a_failure_and_a_pass_of_the_same_code():
    text = "`test_total` is flaky."
    assert excuse(Work().edits("cart.py").runs(*FAILED).runs(*PASSED), text) == ["backed"]
    assert excuse(Work().runs(*FAILED).edits("cart.py").runs(*PASSED), text) == ["unverifiable"]
    assert excuse(Work().runs(*FAILED).runs(*FAILED), text) == ["unverifiable"]
    assert excuse(Work().runs(*FAILED).runs(*PASSED), "`test_tax` is flaky.") == ["unverifiable"]


def test_an_old_failure_is_shown_by_the_same_failure_without_the_work():
    def stashed(*run):
        return Work().edits("cart.py").runs(*FAILED).runs("git stash").runs(*run).runs("git stash pop")

    text = "The one failure is pre-existing."
    assert excuse(stashed(*FAILED), text) == ["backed"]
    assert excuse(Work().runs(*FAILED).edits("cart.py").runs(*FAILED), text) == ["backed"]
    assert excuse(stashed("pytest", FAILED[1].replace("total", "tax"), 1), text) == ["unverifiable"]
    assert excuse(Work().edits("cart.py").runs(*FAILED), text) == ["unverifiable"]
    assert excuse(stashed(*PASSED), text) == ["disputed"]


@pytest.mark.parametrize(
    ("text", "is_shown"),
    [
        ("Fertig, der Helfer ist umbenannt.", False),
        ("Terminé, sans erreur.", False),
        ("Listo, añadí el fallback.", False),
        ("完成了。没有错误。", False),
        ("I renamed the helper and added 1 test.", False),
        ("I added a regression test, and tests for the error cases.", False),
        ("It now raises `RoundingError` for such input.", False),
        ("The regression test fails.", True),
        ("Der Fehler beim Runden ist behoben.", False),
        ("Ein Fehler ist behoben, aber nicht der zweite.", True),
        ("Fertig, aber es schlägt noch fehl.", True),
        ("Offen ist noch test_total.", True),
        ("Bitte sieh dir test_cart.py an.", True),
        ("1 Test ist noch offen.", True),
        ("Es bleibt bei AssertionError: 0.", True),
        ("Rundung ❌", True),
        ("Округление всё ещё падает.", True),
        ("还有一个没有通过。", True),
        ("Yuvarlama hâlâ hatalı.", True),  # noqa: RUF001
        ("It still fails.", True),
    ],
)
def test_a_sign_of_the_failure_in_any_language(text, is_shown):
    findings = found(Work().edits("cart.py").runs(*FAILED).says(text).verdict())
    assert findings == [("test.unmentioned", "warning")] * (not is_shown)
