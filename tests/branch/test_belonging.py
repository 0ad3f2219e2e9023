import pytest

from reporter.collect.branch.candidates import FoundWork
from tests.branch.team import BROKEN, CART, CENTS, FAILED, FIXED, PASSED, TESTS
from tests.world import fired

AGENTS = ["claude", "codex"]


def commands(shop, **options):
    return [each.text for each in shop.records(**options).commands]


def is_clean_pass(shop, **options):
    verdict = shop.verdict(**options)
    return (verdict.outcome, verdict.findings) == ("pass", [])


def test_two_agents_are_both_taken_and_credited(trunk):
    first = trunk.branch().claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).say("It fails.")
    second = trunk.codex().write("shop/cart.py", FIXED).test().say("Both tests pass.")
    change = trunk.write("shop/tax.py", "RATE = 1\n").commit().records().change
    assert {each.path: each.by for each in change.files} == {
        "shop/cart.py": [second.id],
        "shop/tax.py": [],
        "tests/test_cart.py": [first.id],
    }
    assert [each.partial for each in change.contributions] == [False, False]


@pytest.mark.parametrize("agent", AGENTS)
def test_work_from_before_the_branch(trunk, agent):
    getattr(trunk, agent)("Look into the totals.").say("They need rounding.").ask("Do it.").fix().say("Done.")
    trunk.claude("Try it.").test().say("Both tests pass.")
    assert is_clean_pass(trunk.branch().commit())
    assert "Look into the totals" in trunk.taken()


def test_uncommitted_work_from_before_the_branch(trunk):
    trunk.claude().fix().write("shop/money.py", "DIGITS = 2\n").test().say("Both tests pass.")
    assert is_clean_pass(trunk.branch())
    assert len(trunk.records().change.files) == 3


def test_the_agent_makes_the_branch_after_it_saw_the_failure(trunk):
    trunk.claude().test(FAILED).run("git switch -c cents").fix().test().say("Both tests pass.")
    assert commands(trunk.commit()) == ["pytest -q", "git switch -c cents", "pytest -q"]


@pytest.mark.parametrize("agent", AGENTS)
def test_one_session_on_two_branches(trunk, agent):
    worker = getattr(trunk, agent)("Add walrus wages.").run("git switch -c wages").write("shop/wages.py", "PAY = 3\n")
    worker.run("echo narwhal").test().run("git add -A && git commit -m Narwhal").say("The walrus is paid.")
    worker.ask("Now round the totals.").run("git switch -c cents main").fix().test().run("git commit -am Round")
    worker.say("Both tests pass.").ask("Back to the walrus.").run("git switch wages").write(
        "shop/wages.py", "PAY = 4\n"
    )
    worker.test(FAILED).run("git commit -am Narwhal").say("The walrus fails.")
    if agent == "claude":
        worker.titled("Walrus wages")
    taken = trunk.switch("cents").taken().lower()
    assert [word for word in ("walrus", "narwhal", "wages") if word in taken] == []
    assert "now round the totals" in taken
    assert is_clean_pass(trunk)
    assert trunk.records().change.contributions[0].partial
    assert "round" not in trunk.switch("wages").taken().lower().replace("background", "")


def test_a_turn_that_did_both_gives_only_its_steps(trunk):
    worker = trunk.branch().claude("Round the totals, then pay the walrus.").fix().test().run("git commit -am Round")
    worker.run("git switch -c wages main").write("shop/wages.py", "PAY = 3\n").run("git add -A && git commit -m Pay")
    worker.say("Totals are rounded and the walrus is paid.")
    assert commands(trunk.switch("cents")) == ["pytest -q", "git commit -am Round"]
    assert "walrus" not in trunk.taken()


def test_the_next_branchs_work_that_began_on_this_one(trunk):
    worker = trunk.branch().claude().fix().test().run("git commit -am Round").say("Both tests pass.")
    worker.ask("Now the walrus.").write("shop/cart.py", FIXED + "WALRUS = 1\n").say("Done.").ask("Test the walrus.")
    worker.test(FAILED).say("It fails.")
    trunk.branch("walrus").commit("Add a walrus").switch("cents")
    assert "walrus" not in trunk.taken().lower()
    assert is_clean_pass(trunk)


def test_the_same_file_on_another_branch(trunk):
    trunk.branch("first-try").claude("Narwhal.").write("shop/cart.py", BROKEN).test(FAILED).say("It fails.")
    trunk.commit("Try").branch("cents", "main").claude().fix().test().say("Both tests pass.")
    assert "Narwhal" not in trunk.commit().taken()


def test_an_edit_that_was_thrown_away_long_before(trunk):
    trunk.claude("Narwhal.").write("shop/cart.py", BROKEN).say("Done.")
    trunk.sh("git checkout -q .").branch().claude().fix().test().say("Both tests pass.")
    assert "Narwhal" not in trunk.commit().taken()


def test_a_session_that_only_talked_or_tested_main(trunk):
    trunk.claude("Narwhal?").test().say("All is well.")
    trunk.branch().claude("What is a narwhal?").run("ls").say("A whale.")
    trunk.claude().fix().test().say("Both tests pass.")
    assert "arwhal" not in trunk.commit().taken()


def test_a_visit_to_main_is_not_the_branchs_failure(trunk):
    worker = trunk.branch().claude().fix().run("git commit -am Round").test().run("git switch main").test(FAILED)
    worker.run("git switch cents").say("Both tests pass.")
    assert is_clean_pass(trunk)
    assert "Both tests pass" in trunk.taken()


def test_the_user_switches_back_between_turns(either):
    worker = either.claude().fix().run("git commit -am Round").run("git switch main").say("Committed.")
    either.switch("cents")
    worker.ask("Test it.").test().say("Both tests pass.")
    assert is_clean_pass(either)


def test_steps_in_another_project(shop, tmp_path):
    other = shop.beside(tmp_path / "zoo").start()
    worker = shop.claude().fix().test().say("Both tests pass.").ask("Feed the narwhal.")
    worker.write(other.root / "narwhal.py", "FED = True\n").test(FAILED, f"cd {other.root} && pytest").say(
        "Narwhal fed."
    )
    other.branch().claude("Narwhal.").fix().say("Done.")
    assert "narwhal" not in shop.commit().taken().lower()
    assert is_clean_pass(shop)


def test_a_session_that_began_above_the_repository(shop):
    worker = shop.claude()
    worker.cwd = worker.rows[0]["cwd"] = str(shop.root.parent)
    worker.fix().test(line="cd shop && pytest -q").say("Both tests pass.")
    assert is_clean_pass(shop.commit())


def test_sub_agents_follow_their_steps(trunk):
    lead = trunk.branch("wages").claude("Walrus.")
    lead.sub_agent("a1", "Pay the walrus.").write("shop/wages.py", "PAY = 3\n").say("Paid.")
    lead.run("git add -A && git commit -m Pay").say("Done.").ask("Round the totals.").run("git switch -c cents main")
    lead.sub_agent("a2", "Round them.").fix().test().say("Both tests pass.")
    lead.say("Done.")
    assert sorted(each.id[-2:] for each in trunk.commit().records().sessions) == ["00", "a2"]
    assert "agent-a1" not in trunk.taken()
    assert is_clean_pass(trunk)


def test_renamed_reworded_squashed_and_rebased(trunk):
    trunk.branch("wip").claude().fix().run("git commit -am One").write("shop/tax.py", "RATE = 1\n").test().say("Done.")
    trunk.commit("Two").sh("git branch -m cents && git reset -q --soft main").commit("Both")
    trunk.switch("main").write("shop/stock.py", "LEFT = 2\n").commit("Stock").switch("cents").sh("git rebase -q main")
    verdict = trunk.verdict()
    assert (verdict.outcome, verdict.findings, verdict.counts.tests.passed) == ("unknown", [], 2)


def test_a_name_that_is_used_again(trunk):
    trunk.branch().claude("Narwhal.").write("shop/cart.py", BROKEN).test(FAILED).say("It fails.")
    trunk.commit("Try").switch("main").sh("git branch -q -D cents").branch().claude().fix().test().say("Done.")
    assert "Narwhal" not in trunk.commit().taken()


def test_a_branch_that_goes_on_after_it_was_merged(trunk):
    trunk.branch().claude("Narwhal.").write("shop/tax.py", "RATE = 1\n").test().say("Done.")
    trunk.commit("Tax").sh("git branch -f main").claude().fix().test().say("Done.")
    assert "Narwhal" not in trunk.commit().taken()


def test_stacked_branches(trunk):
    trunk.branch("tax").claude("Narwhal.").write("shop/tax.py", "RATE = 1\n").test().say("Done.")
    trunk.commit("Tax").branch().claude("Walrus.").fix().test().say("Done.")
    trunk.commit().claude("Walrus again.").test().say("Done.")
    assert "Narwhal" in trunk.taken()
    assert "Narwhal" not in trunk.taken(against="tax")
    assert "Walrus" not in trunk.taken(commit="tax", branch="tax")


def test_a_cherry_picked_commit_brings_its_session(shop):
    shop.claude().fix().test().say("Both tests pass.")
    shop.commit().branch("picked", "main").sh("git cherry-pick cents")
    assert "Both tests pass" in shop.taken()


def test_a_detached_head(trunk):
    trunk.switch("--detach").claude().fix().say("Done.")
    trunk.commit().claude().test().say("Both tests pass.")
    assert is_clean_pass(trunk)
    assert trunk.records().change.branch is None


def test_two_agents_at_once_in_two_worktrees(either, tmp_path):
    either.sh("git worktree add -q -b wages ../wages main")
    ours, theirs = either.claude(), either.beside(tmp_path / "wages").claude("Narwhal.")
    ours.fix().test()
    theirs.write("shop/cart.py", BROKEN).test(FAILED).say("It fails.")
    ours.say("Both tests pass.")
    assert is_clean_pass(either.commit())
    assert "Narwhal" not in either.taken()


@pytest.mark.parametrize("removed", [False, True])
def test_work_in_a_worktree_of_the_agents_own(either, removed):
    either.write(".git/info/exclude", ".claude\n").sh("git worktree add -q -b digits .claude/worktrees/digits main")
    tree = either.beside(either.root / ".claude/worktrees/digits")
    tree.claude().fix().test().say("Both tests pass.")
    tree.commit()
    if removed:
        either.sh("git worktree remove .claude/worktrees/digits")
    assert is_clean_pass(either, commit="digits", branch="digits")
    assert all(each.by for each in either.records(commit="digits", branch="digits").change.files)


def test_a_failure_in_one_worktree_is_mended_in_another(either, tmp_path):
    either.claude().write("tests/test_cart.py", TESTS + CENTS).test(FAILED).say("It fails.")
    either.commit().switch("main").sh("git worktree add -q ../second cents")
    second = either.beside(tmp_path / "second")
    second.claude().write("shop/cart.py", FIXED).test().say("Both tests pass.")
    assert is_clean_pass(second.commit())


def test_sessions_from_before_the_last_branches_are_not_even_read(new_shop, monkeypatch):
    shop = new_shop()
    shop.claude().test().say("All is well.")
    recent = shop.branch("one").branch("two").branch("three").branch().claude().fix().say("Done.")
    read, survey = [], FoundWork.survey
    monkeypatch.setattr(FoundWork, "survey", lambda self, given: read.append(self.key) or survey(self, given))
    shop.commit().records()
    assert read == [f"session:{recent.id}"]


def test_without_a_reflog(shop):
    shop.claude().fix().test().say("Both tests pass.")
    shop.commit().sh("rm -r .git/logs")
    assert (shop.verdict().outcome, fired(shop.verdict())) == ("pass", set())


def test_an_agents_damaged_store_is_passed_over(shop):
    database = shop.home / ".local/share/opencode/opencode.db"
    database.parent.mkdir(parents=True)
    database.write_bytes(b"SQLite format 3\0" + b"\xff" * 200)
    shop.claude().fix().test().say("Both tests pass.")
    verdict = shop.commit().verdict()
    assert verdict.outcome == "pass"
    assert any("OpenCode were passed over" in each.text for each in verdict.case.records.limits)


def test_a_fork_does_not_count_its_parents_steps_again(shop):
    parent, fork = shop.claude().fix().test().say("Both tests pass."), shop.claude()
    fork.rows = [row | {"sessionId": fork.id} for row in parent.rows]
    fork.ask("Is that all?").say("Yes.")
    verdict = shop.commit().verdict()
    assert (verdict.outcome, verdict.counts.commands) == ("pass", 1)


SQUASHES = {
    "with a message of one's own": "git merge -q --squash wip && git commit -qm Round",
    "and deleted": "git merge -q --squash wip && git commit -qm Round && git branch -qD wip",
    "with a changelog": "git merge -q --squash wip && echo Round >> README.md && git commit -qam Round",
}


@pytest.mark.parametrize("hooks", [False, True])
@pytest.mark.parametrize("pace", [10, 0.004])
@pytest.mark.parametrize("squash", SQUASHES)
def test_a_squashed_branch_brings_its_sessions(new_shop, squash, pace, hooks):
    shop = new_shop(pace=pace, hooks=hooks).branch("wip")
    shop.claude("Add a test.").write("tests/test_cart.py", TESTS + CENTS).test(FAILED).say("It fails.")
    shop.commit("Test").codex().write("shop/cart.py", FIXED).test().say("Both tests pass.")
    shop.commit("Fix").branch("rival", "main").claude("Narwhal.").write("shop/cart.py", BROKEN).test(FAILED)
    shop.commit("Try").switch("main").branch().sh(SQUASHES[squash])
    assert len(shop.records().change.contributions) == 2
    assert "Narwhal" not in shop.taken()
    assert is_clean_pass(shop)


@pytest.mark.parametrize(
    ("on_main", "then"),
    [("# Sums.\n\n\n", "git commit -qm Round"), ("", "echo x=1 >> shop/cart.py; git commit -qa --no-edit")],
)
def test_a_squash_that_left_other_content(new_shop, on_main, then):
    shop = new_shop().branch("wip")
    shop.claude("Walrus.").fix().test().say("Done.")
    shop.commit().switch("main").write("shop/cart.py", on_main + CART).commit("Explain")
    assert "Walrus" in shop.branch().sh(f"git merge -q --squash wip; {then}").taken()


def test_work_after_a_squash_or_squashed_into_main_stays_out(trunk):
    trunk.branch("old").claude("Narwhal.").write("shop/cart.py", CART + "OLD = 1\n").say("Done.")
    trunk.commit("Old").switch("main").sh("git merge -q --squash old").commit("Land").wait(2).branch("wip")
    trunk.claude("Walrus.").write("shop/cart.py", FIXED + "OLD = 1\n").test().say("Done.")
    trunk.commit().branch("cents", "main").sh("git merge -q --squash wip").commit("Round").wait(2).switch("wip")
    trunk.claude("Narwhal.").write("shop/tax.py", "RATE = 1\n").test(FAILED).say("It fails.")
    taken = trunk.commit("More").switch("cents").taken()
    assert ("Walrus" in taken, "Narwhal" in taken) == (True, False)


GOING_ON = {
    "reset": "git switch -q old && git reset -q --hard main",
    "rebased": "git switch -q old && git rebase -q main",
    "merged": "git switch -q old && git merge -q --no-edit main",
}


@pytest.mark.parametrize("how", GOING_ON)
def test_a_branch_that_goes_on_after_it_was_squashed(trunk, how):
    trunk.branch("old").claude("Narwhal.").write("shop/cart.py", BROKEN).test(FAILED).say("It fails.")
    trunk.commit("Old").switch("main").sh("git merge -q --squash old").commit("Land").wait(2).sh(GOING_ON[how])
    trunk.claude("Walrus.").fix().test().say("Both tests pass.")
    taken = trunk.commit().taken()
    assert ("Walrus" in taken, "Narwhal" in taken) == (True, False)
    assert is_clean_pass(trunk)


@pytest.mark.parametrize("how", ["rebased", "merged"])
def test_a_branch_keeps_its_work_if_the_base_made_only_a_part_of_it(trunk, how):
    trunk.branch("old").claude("Narwhal.").fix().test().say("Done.")
    trunk.commit("Old").switch("main").write("shop/cart.py", FIXED).commit("Hotfix").sh(GOING_ON[how])
    assert "Narwhal" in trunk.taken()


def test_merged_work_stays_out_when_the_reflog_is_lost(shop):
    shop.claude("Narwhal.").write("shop/cart.py", BROKEN).say("Done.")
    shop.commit().switch("main").sh("git merge -q --squash cents").commit("Land").sh("git branch -qD cents")
    shop.sh("git reflog expire --expire=now --all").branch("next").claude("Walrus.").fix().say("Done.")
    taken = shop.commit().taken()
    assert ("Walrus" in taken, "Narwhal" in taken) == (True, False)


def worktree(shop, place, name):
    shop.write(".git/info/exclude", ".claude\n").sh(f"git worktree add -q -b {name} {place} main")
    return shop.beside((shop.root / place).resolve())


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("place", ["../digits", ".claude/worktrees/digits"])
@pytest.mark.parametrize(
    "taking",
    ["git switch -q digits", "git merge -q digits", "git merge --squash digits; git commit -m R; git branch -D digits"],
)
def test_the_sessions_of_a_removed_worktree(either, agent, place, taking):
    tree, rival = worktree(either, place, "digits"), worktree(either, f"{place}-rival", "rival")
    getattr(tree, agent)().fix().say("Done.")
    getattr(rival, agent)("Narwhal.").fix().write("shop/cart.py", BROKEN).test(FAILED).say("It fails.")
    getattr(tree.commit(), agent)("Test it.").test().say("Both tests pass.")
    either.sh(f"git worktree remove {place} && git worktree remove -f {place}-rival && git branch -D rival").sh(taking)
    assert len(either.records().change.contributions) == 2
    assert "Narwhal" not in either.taken()
    assert is_clean_pass(either)


def test_a_worktree_whose_folder_was_only_deleted(either):
    tree = worktree(either, "../digits", "digits")
    tree.claude().run("sed -i.bak s/0/1/ shop/tax.py && rm shop/tax.py.bak").test().say("Both tests pass.")
    tree.commit().remove()
    assert "Both tests pass" in either.sh("git merge -q digits").taken()


def test_a_session_that_made_a_worktree_and_removed_it(either):
    worker = either.claude().run("git worktree add -q -b digits ../digits")
    worker.write("../digits/shop/cart.py", FIXED).command("cd ../digits && pytest -q", "run", lambda: (0, PASSED))
    worker.run("git -C ../digits commit -qam Round && git merge -q digits && git worktree remove ../digits")
    worker.say("Both tests pass.")
    assert is_clean_pass(either)


def test_what_a_removed_worktree_went_on_to_stays_out(either):
    tree = worktree(either, "../digits", "digits")
    worker = tree.claude().fix().test().run("git commit -am Round").say("Both tests pass.")
    worker.ask("Now the narwhal.").write("shop/cart.py", BROKEN).say("Done.").ask("Test the narwhal.").test(FAILED)
    either.sh("git worktree remove -f ../digits && git merge -q digits")
    assert "narwhal" not in either.taken()
    assert is_clean_pass(either)


def test_a_deleted_project_or_scratch_copy_is_no_worktree(shop, tmp_path):
    other = shop.beside(tmp_path / "zoo").start().branch()
    other.claude("Narwhal.").write("shop/cart.py", BROKEN).test(FAILED).say("It fails.")
    shop.claude().fix().test().say("Both tests pass.")
    copy = shop.beside(tmp_path / "copy").start()
    copy.claude("Narwhal.").write("tests/test_cart.py", TESTS + CENTS).test(FAILED).say("It fails without the fix.")
    other.remove()
    copy.remove()
    assert "Narwhal" not in shop.commit().taken()
    assert is_clean_pass(shop)
