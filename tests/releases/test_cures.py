"""Each printed cure is followed to the letter, and the release can then ship."""

import re
import shlex

import pytest
from markdown_it import MarkdownIt

from reporter.model.bundle import Bundle
from tests.forge import FAILED, FIX, forged
from tests.releases.project import SETTINGS, blunts, falsely_claims

TAX = {"src/tax.py": "rate = 2\n"}


def follow(project, name):
    """Run the commands of the notes, and add their settings to the end of reporter.yaml."""
    (runner := project.root.parent / "pytest").write_text("#!/bin/sh\necho '2 passed in 0.01s'\n")
    runner.chmod(0o755)
    notes, told = (project.reporter(command, "--release", name).out for command in ("render", "check"))
    blocks = [token.content for token in MarkdownIt().parse(notes) if token.type == "fence"]
    assert blocks
    assert "withdraw" not in notes + told + project.reporter("check", "--release", name).err
    assert all(line in told for block in blocks for line in block.splitlines())
    for block in blocks:
        if not block.startswith(("git ", "reporter ")):
            settings = project.root / "reporter.yaml"
            settings.write_text(settings.read_text() + re.sub(r"(?m)^\{", "      - {", block))
            project.change("Decide")
            continue
        filled = block.replace("YOUR TEST COMMAND", str(runner)).replace("YOUR JUNIT FILE", str(project.junit()))
        for program, *arguments in map(shlex.split, filled.splitlines()):
            if program == "git":
                project.git(*arguments)
            elif program == "reporter":
                done = project.reporter(*arguments)
                assert done.code in (0, 1), done.err


def a_commit_with_no_evidence(project):
    project.change("Hotfix", TAX).tag("v1.1.0").change("Later", FIX)


def branches_that_never_met(project):
    first, second = project.work(("Fix", FIX)), project.work(("Tax", TAX))
    project.squash(first, "Fix").squash(second, "Tax").tag("v1.1.0")


def the_same_files_as_the_release_before(project):
    project.change("Hotfix", TAX).git("revert", "--no-edit", "HEAD")
    project.tag("v1.1.0")


def only_documentation(project):
    project.change("Explain", {"README.md": "# A shop\n"}).tag("v1.1.0")


def a_failure_that_was_no_fault_of_the_code(project):
    project.squash(project.work(("Fix", FIX), output=FAILED), "Fix").tag("v1.1.0")


def a_failure_in_ci(project):
    project.change("Hotfix", TAX).tag("v1.1.0").reporter("report", "--branch", "--results", project.junit("tax"))


def a_false_sentence(project):
    project.land("Fix", falsely_claims).tag("v1.1.0")


def a_blunted_test_and_a_signoff(project):
    project.decide("required_signoffs: [qa, 'ops: east']").change("Ask for sign-offs")
    project.land("Fix", blunts("def test_tax():\n    assert tax(1)\n")).tag("v1.1.0")


def a_false_sentence_beside_another_release(project):
    project.decide(name="spring").change("Plan").land("Fix", falsely_claims).change("Hotfix", TAX).tag("v1.1.0")


def a_rejection(project):
    project.squash(project.work(("Fix", FIX)), "Fix").tag("v1.1.0")
    project.decide("signoffs:", "  - {by: qa, decision: rejected}").change("Reject")


def a_decision_that_is_not_committed(project):
    project.change("Hotfix", TAX).tag("v1.1.0").decide().change("List it").decide("required_signoffs: [qa]")


def evidence_that_was_edited(project):
    project.branch("fix").change("Fix", FIX).test().git("update-ref", "-d", project.entry.ref)
    data = project.repository.run("cat-file", "blob", project.entry.blob).replace(b"2 passed", b"3 passed")
    project.store.keep(data, project.entry.label)
    project.switch("main").squash("fix", "Fix").tag("v1.1.0")


def evidence_that_cannot_be_read(project):
    project.branch("fix").change("Fix", FIX).test().git("update-ref", "-d", project.entry.ref)
    project.store.keep(b"{", project.entry.label)
    project.switch("main").squash("fix", "Fix").tag("v1.1.0")


def a_run_of_the_tag_that_is_inconsistent(project):
    project.change("Hotfix", TAX).tag("v1.1.0").test(against=None).git("update-ref", "-d", project.entry.ref)
    bundle = Bundle.parse(project.repository.run("cat-file", "blob", project.entry.blob))
    project.report(forged(bundle, lambda stored: stored["declarations"].update(result="fail")))


BLOCKERS = [
    a_commit_with_no_evidence,
    branches_that_never_met,
    the_same_files_as_the_release_before,
    only_documentation,
    a_failure_that_was_no_fault_of_the_code,
    a_failure_in_ci,
    a_false_sentence,
    a_blunted_test_and_a_signoff,
    a_false_sentence_beside_another_release,
    a_rejection,
    a_decision_that_is_not_committed,
    evidence_that_was_edited,
    evidence_that_cannot_be_read,
    a_run_of_the_tag_that_is_inconsistent,
]


@pytest.mark.parametrize("blocker", BLOCKERS)
def test_the_cure_works_and_leads_back_to_the_branch(project, blocker):
    blocker(project)
    assert project.release("v1.1.0", "--strict")["answer"] != "yes"
    follow(project, "v1.1.0")
    assert (project.answer(), project.git("branch", "--show-current")) == ("yes", "main")


def test_the_run_reaches_the_remote_also_from_a_clone_that_is_on_no_branch(project, forge, run):
    project.git("remote", "add", "origin", forge.origin)
    project.change("Hotfix", TAX).tag("v1.1.0").git("push", "-q", "-f", "--tags", "origin", "main")
    project.reporter("fetch")
    project.git("switch", "-q", "--detach")
    follow(project, "v1.1.0")
    assert run(ci := forge.clone(), "fetch").code == 0
    assert "ship? Yes" in run(ci, "check", "--release", "v1.1.0").out


def test_edits_are_stashed_only_where_there_are_some(project):
    project.change("Hotfix", TAX).tag("v1.1.0").write({"notes.txt": "Not tracked.\n"})
    assert "stash" not in project.reporter("check", "--release", "v1.1.0").out
    assert "stash" not in project.write(FIX).pages()["releases/v1.1.0"]
    follow(project, "v1.1.0")
    assert (project.answer(), (project.root / "src/cart.py").read_text()) == ("yes", FIX["src/cart.py"])


@pytest.mark.parametrize("name", ["v1.0.0", "Unreleased"])
def test_the_first_release_and_what_is_unreleased(project, name):
    follow(project.change("Hotfix", TAX), name)
    assert project.answer(name) == "yes"


def test_a_release_of_a_single_commit(project):
    project.git("checkout", "-q", "--orphan", "fresh")
    project.change("Start", {"reporter.yaml": SETTINGS}).git("branch", "-M", "main")
    follow(project.tag("v1.0.0", "-f"), "v1.0.0")
    assert project.answer("v1.0.0") == "yes"
