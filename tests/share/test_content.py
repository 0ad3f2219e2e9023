"""A bundle for git holds what is on the list, and gets the verdict of the whole one."""

import json
import random
from contextlib import chdir

import pytest

from reporter import api
from reporter.git.program import Repository
from reporter.git.run_notes.notes import stored_captures
from reporter.model.session import Command
from reporter.share.bundle import shared_bundle
from reporter.share.listed import SHARED
from reporter.text.argv import without_settings
from reporter.workflows.branch import report_branch
from reporter.workflows.capture.for_branch import record_for_branch
from tests import workers
from tests.branch.team import BROKEN, CENTS, FAILED, FIXED, PASSED, TESTS
from tests.redact.fakes import random_text
from tests.tracked_run import FAILED as GATE_FAILED
from tests.tracked_run import TrackedRun

PRIVATE = "Okapi"


def answers(bundle):
    verdict = api.check(bundle)
    return verdict.outcome, verdict.acceptance, sorted((found.rule, found.severity) for found in verdict.findings)


def shared(shop):
    """The text that git would get. It must have the whole bundle's verdict."""
    with chdir(shop.root):
        whole, part = (report_branch(Repository(shop.root), for_a_folder=choice) for choice in (True, False))
    assert answers(part) == answers(whole)
    return (part.data.decode() + api.render(part)).replace(str(shop.root), "")


CARELESS = {
    "output": lambda agent: agent.run(f"echo {PRIVATE}"),
    "a failed command's output": lambda agent: agent.run(f"echo {PRIVATE} >&2; false"),
    "arguments": lambda agent: agent.run(f"grep -r {PRIVATE} shop || true"),
    "a here-document": lambda agent: agent.run(f"cat <<'END'\n{PRIVATE}\nEND"),
    "the rest of a run's line": lambda agent: agent.test(f"{PRIVATE}\n{PASSED}", f"cat {PRIVATE}.cfg && pytest -q"),
    "a run's variable": lambda agent: agent.test(PASSED, f"A=1 env CUSTOMER='{PRIVATE} Ltd' pytest -q"),
    "a launcher's variable": lambda agent: agent.test(PASSED, f"timeout 60 env -i CUSTOMER={PRIVATE} pytest -q"),
    "a test's log": lambda agent: agent.test(f"-- Captured stdout --\n{PRIVATE}\n{FAILED}"),
    "a log that looks like a failure": lambda agent: agent.test(
        f"ERROR load.py {PRIVATE}\n=== short test summary info ===\n{FAILED}"
    ),
    "a build's log": lambda agent: agent.test(f"ERROR - no address for {PRIVATE}", "npm run build"),
    "the words around a tally": lambda agent: agent.test(
        f"{PRIVATE}: 3 passed, 1 failed for {PRIVATE}", "./run_tests.sh"
    ),
    "a remark": lambda agent: agent.say(f"I will not touch the {PRIVATE} test data.").run("true"),
    "a closing message": lambda agent: agent.test().say(f"{PRIVATE} asked for it. Both tests pass.").ask("Go on."),
    "what follows a commit": lambda agent: agent.say(f"Committed as 9c41e7b: for {PRIVATE}.").ask("Go on."),
    "a file that was created elsewhere": lambda agent: (
        agent.write(f"../{PRIVATE}.md", "x\n").say(f"I created `{PRIVATE}.md`.").ask("Go on.")
    ),
    "what is not pushed": lambda agent: agent.say(f"The {PRIVATE} work is not pushed.").ask("Go on."),
    "a prompt": lambda agent: agent.ask(f"Do it for {PRIVATE}."),
    "a title": lambda agent: agent.titled(PRIVATE),
    "a file that was read": lambda agent: agent.use("Read", {"file_path": f"/{PRIVATE}"}, "r", lambda: (0, PRIVATE)),
    "a file outside": lambda agent: agent.write(f"../{PRIVATE}/{PRIVATE}.py", "x = 1\n"),
    "a file that was removed": lambda agent: agent.write(f"{PRIVATE}.py", "x = 1\n").test().run(f"rm {PRIVATE}.py"),
    "untracked notes": lambda agent: agent.write(f"{PRIVATE}.md", "x\n").write(f"{PRIVATE}/rows.csv", "x\n"),
    "a folder": lambda agent: agent.run(f"mkdir {PRIVATE} && cd {PRIVATE} && git stash list && rm -f a"),
    "another branch": lambda agent: agent.run(f"git branch {PRIVATE}; git checkout {PRIVATE} -- README.md"),
}


@pytest.mark.parametrize("what", CARELESS)
def test_what_is_not_on_the_list_stays_here(either, what):
    CARELESS[what](either.claude().fix()).test().say("Both tests pass.")
    text = shared(either)
    assert PRIVATE not in text
    assert all(words in text for words in ("shop/cart.py", "pytest -q", "2 passed in 0.01s", "Both tests pass."))


def test_a_failure_is_shared_with_its_message_and_its_admission(shop):
    shop.claude().fix().test(FAILED).say(f"This is for {PRIVATE}. `test_cents` is red still. I did not run e2e tests.")
    text = shared(shop)
    assert "FAILED tests/test_cart.py::test_cents - assert 0.30000000000000004 == 0.3" in text
    assert ("is red still" in text, "did not run e2e" in text, PRIVATE in text) == (True, True, False)


@pytest.mark.parametrize(
    ("line", "closing", "mark"),
    [
        ("git push nowhere", "Pushed.", "❌"),
        ("git push nowhere; true", "I created `shop/refund.py`.", "⚠"),
        (f"echo {PRIVATE} 9c41e7b", "See commit 9c41e7b.", "✅"),
        ("git commit -qam Round", "Committed.", "✅"),
    ],
)
def test_a_deed_is_judged_without_the_output_that_shows_it(shop, line, closing, mark):
    shop.claude().fix().test().run(line).say(closing)
    text = shared(shop)
    assert PRIVATE not in text
    assert any(row.startswith("|") and closing[:6] in row and mark in row for row in text.splitlines())


def test_other_files_are_counted(shop):
    shop.claude().fix().write("scratch.py", "").write("b.md", "").test().say("Both tests pass.")
    assert "2 edited files are no part of the change" in shared(shop)


STEPS = [
    *CARELESS.values(),
    lambda agent: agent.test(),
    lambda agent: agent.test(FAILED),
    lambda agent: agent.test(FAILED, "pytest -q | tail -3"),
    lambda agent: agent.write("shop/cart.py", BROKEN),
    lambda agent: agent.write("shop/cart.py", FIXED),
    lambda agent: agent.write("tests/test_cart.py", TESTS + CENTS.replace("assert ", "")),
    lambda agent: agent.write("tests/test_cart.py", TESTS.replace("== 0", "== 1") + CENTS),
    lambda agent: agent.run("git push nowhere"),
    lambda agent: agent.run("gh pr checks 2>/dev/null; true"),
    lambda agent: agent.run("./tools/verify --lint 2>/dev/null; true"),
    *(
        lambda agent, text=text: agent.say(text).ask("Go on.")
        for text in (
            "All tests pass.",
            "Lint is clean.",
            "One test fails. That failure is pre-existing.",
            "Fixed the rounding.",
            "I relaxed the assertion. The tests pass.",
            "`test_cents` is broken, and the rest pass.",
            "Done.",
            "Committed and pushed.",
            "The push failed.",
            "I created `shop/refund.py` and added 3 tests.",
            "Sieh dir test_cart.py an.",
        )
    ),
]


@pytest.mark.parametrize("seed", range(16))
def test_the_verdict_is_the_same_whatever_was_done(new_shop, seed):
    chance = random.Random(seed)
    shop = new_shop(hooks=seed % 2).branch()
    agent = shop.claude().fix()
    for step in chance.choices(STEPS, [1] * len(CARELESS) + [4] * (len(STEPS) - len(CARELESS)), k=12):
        step(agent)
    assert "Quiet" not in shared(agent.say(chance.choice(["All tests pass.", "Quiet now."])).shop)


def test_a_new_field_is_private_until_it_is_listed(shop, monkeypatch):
    shop.claude().fix().test().say("Both tests pass.")
    assert '"exit_code"' in shared(shop)
    monkeypatch.setitem(SHARED, Command, SHARED[Command] - {"exit_code"})
    assert '"exit_code"' not in shared(shop)


def test_the_list_names_only_fields_that_exist():
    assert not {(kind, name) for kind, names in SHARED.items() for name in names - kind.model_fields.keys()}


@pytest.mark.parametrize(("output", "code", "reported"), [(GATE_FAILED, 1, True), (GATE_FAILED, 1, False)])
def test_an_integrations_records_are_judged_before_they_are_dropped(tmp_path, output, code, reported):
    run = TrackedRun(tmp_path).claims().edits("total.py").tests(output, code).submits(passed=reported).reviewed()
    whole = api.collect(run.save())
    part = shared_bundle(whole)
    assert answers(part) == answers(whole)
    assert ("gate.overridden", "error") in answers(part)[2]
    assert not {"events", "submissions"} & json.loads(part.data)["evidence"]["records"].keys()


@pytest.mark.parametrize(
    ("captures", "outcome"),
    [
        ([(["make", PRIVATE], 2), (["make", "docs"], 0)], "fail"),
        ([(["make", PRIVATE], 2), (["make", PRIVATE], 0)], "pass"),
        ([(["kubectl", "describe", PRIVATE], 0)], "unknown"),
    ],
)
def test_captures_keep_their_outcome_without_their_words(tmp_path, captures, outcome):
    documents = [workers.capture(argv, code=code, second=at) for at, (argv, code) in enumerate(captures)]
    part = shared_bundle(api.collect(workers.save(tmp_path, *documents)))
    assert (answers(part)[0], PRIVATE.encode() in part.data) == (outcome, False)


@pytest.mark.parametrize("flag", ["--fallback", "--isolated"])
def test_a_policy_holds_for_a_worker_whose_words_are_not_shared(tmp_path, flag):
    argv = ["openclaw", "agent", "--json", "--isolated", "--message", PRIVATE]
    policy = f"{{model: mock/*, argv: {{forbid: [{flag}]}}}}"
    whole = api.collect(workers.save(tmp_path, workers.capture(argv, workers.exec_envelope()), policy=policy))
    part = shared_bundle(whole)
    assert (answers(part), PRIVATE.encode() in part.data) == (answers(whole), False)
    assert bool(answers(part)[2]) == (flag == "--isolated")


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("env -u A C=Okapi pytest", "env -u A pytest"),
        ("sudo C=Okapi pytest", "sudo pytest"),
        ("timeout 60 env C=Okapi D=2 pytest", "timeout 60 pytest"),
        ("npx cross-env C=Okapi jest", "npx jest"),
        ("docker run -e 'C=Okapi' --env=D=Okapi shop pytest", "docker run shop pytest"),
        ("C=$(cat $(pwd)/Okapi x) D=`cat Okapi` E=${F:-an Okapi} pytest", "pytest"),
        ('C=an\\ Okapi D="an \\" Okapi"\tE+=Okapi \\\n  F=Okapi pytest', "pytest"),
        ("A=1 make test SUITE=unit", "make test SUITE=unit"),
        ("sudo make test SUITE=unit", "sudo make test SUITE=unit"),
        ("pytest -k 'env A=1' -o log_cli=true", "pytest -k 'env A=1' -o log_cli=true"),
    ],
)
def test_a_runs_variables_go_however_they_are_set(line, left):
    assert without_settings(line) == left


def test_a_secret_of_the_environment_is_masked_in_an_agents_failing_test(shop, monkeypatch):
    key = random_text(40)
    shop.claude().fix().test(FAILED.replace("0.30000000000000004", f"'{key}'")).say("One test fails.")
    assert key in shared(shop)
    monkeypatch.setenv("API_TOKEN", key)
    assert (key in shared(shop), "assert '<secret-1>' == 0.3" in shared(shop)) == (False, True)


def test_a_capture_masks_the_secrets_of_its_environment(shop, monkeypatch):
    monkeypatch.setenv("API_TOKEN", key := random_text(40))
    monkeypatch.setenv("DB_PASSWORD", "test_password")
    with chdir(shop.root):
        record_for_branch(["sh", "-c", "echo $API_TOKEN $DB_PASSWORD"], (), None, lambda: None)
    (file,) = stored_captures(shop.root)
    assert (json.loads(file.read_text())["stdout"], key in file.read_text()) == ("<secret-1> test_password\n", False)


@pytest.mark.parametrize(
    ("variable", "part", "is_error"),
    [
        ("INTEGRATION=1", "unit", False),
        (f"SUITE=e2e-{PRIVATE}", "unit", False),
        (f"SUITE=e2e-{PRIVATE}", "focused e2e", True),
        (f"CUSTOMER={PRIVATE}", "unit", True),
    ],
)
def test_a_suite_that_a_variable_picks_is_still_told_from_the_others(shop, variable, part, is_error):
    shop.claude().fix().test(FAILED, f"{variable} pytest -q tests/test_api.py").say(f"The {part} tests pass.")
    assert PRIVATE.lower() not in shared(shop).lower()
    assert bool(api.check(report_branch(Repository(shop.root))).errors) == is_error
