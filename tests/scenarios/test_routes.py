"""The hook, `status`, a push, `check --against` in a fresh clone and `check --release` give one verdict."""

import json
import re
import subprocess

import pytest

from reporter.sources.agents.hooks import TurnEnd
from reporter.workflows.hook.agents import agent_named
from reporter.workflows.hook.turn_verdict import turn_verdict
from tests.git_world import Repo
from tests.hooks.claude_at_work import ClaudeAtWork
from tests.scenarios.table import SCENARIOS

ANSWERS = re.compile(r"(?:Consistent|Inconsistent) · outcome (\w+)")
OF_A_PART = {"its_own_packages_tests"}
"""Their runs are enough for a change, and not for a release."""


def by_the_hook(repo, agent):
    end = TurnEnd(agent.id, str(repo.root), str(agent.hears("Anything else?").save(agent.folder)), "No.")
    verdict, _ = turn_verdict(agent_named("claude"), end, repo.root)
    return verdict.outcome, sorted(f"{found.severity} {found.rule}" for found in verdict.findings)


def by_status(cli):
    said = cli("status").out
    return ANSWERS.search(said)[1], sorted(re.findall(r"(?m)^  ((?:error|warning) [\w.]+):", said))


def by_a_push():
    """It names the errors, and counts the warnings."""
    said = subprocess.run(["git", "push", "origin", "feature"], capture_output=True, text=True, check=True).stderr
    warnings = re.search(r"· (\d+) warning", said)
    return ANSWERS.search(said)[1], sorted(re.findall(r"   (\w+\.\w+): ", said)), int(warnings[1]) if warnings else 0


def by_check(cli, *options):
    done = cli("check", *options, "--format", "json")
    document = json.loads(done.out)
    (bundle,) = document["bundles"]
    findings = sorted(f"{found['severity']} {found['rule']}" for found in bundle["findings"])
    return (bundle["outcome"], findings), done.code, document


@pytest.fixture
def sent_back(monkeypatch):
    """What the hook said to each closing message."""
    reasons, closes = [], ClaudeAtWork.closes
    monkeypatch.setattr(ClaudeAtWork, "closes", lambda agent, text: reasons.append(closes(agent, text)))
    return reasons


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_route_gives_the_same_verdict(name, cli, repo, remote, sent_back, tmp_path, monkeypatch):
    scenario = SCENARIOS[name]
    expected = scenario.outcome, scenario.findings
    errors = [finding.removeprefix("error ") for finding in scenario.findings if finding.startswith("error")]
    cli("enable", "--agent", "claude")
    settings = scenario.on_main.get("reporter.yaml", "") + 'release_tags: "v*"\n'
    repo.commit(scenario.on_main | {"reporter.yaml": settings}).git("push", "-q", "--no-verify")
    agent = ClaudeAtWork(repo.branch())

    scenario.play(repo, agent)
    repo.commit().git("push", "-q", "--no-verify", "origin", "main")

    assert any(sent_back) == scenario.sent_back, sent_back
    assert by_the_hook(repo, agent) == expected
    assert by_status(cli) == expected
    assert by_a_push() == (scenario.outcome, errors, len(scenario.findings) - len(errors))

    repo.git("clone", "-q", "-b", "feature", remote.as_uri(), tmp_path / "ci")
    monkeypatch.setenv("HOME", str(tmp_path / "nobody"))
    monkeypatch.chdir((clone := Repo(tmp_path / "ci")).root)
    cli("fetch")
    assert by_check(cli, "--against", "origin/main")[:2] == (expected, int(bool(errors)))
    is_green = scenario.outcome == "pass" and not errors
    assert cli("check", "--against", "origin/main", "--require-pass").code == int(not is_green)

    clone.git("switch", "-q", "main")
    clone.git("tag", "v1.0.0")
    clone.git("merge", "-q", "--squash", "feature")
    clone.commit().git("tag", "v1.1.0")
    verdict, _, document = by_check(cli, "--release", "v1.1.0")
    if "require_evidence" in settings and errors:  # A release asks for evidence under a rule of its own.
        assert (verdict[0], [found["rule"] for found in document["findings"]]) == (expected[0], ["release.uncovered"])
    else:
        assert verdict == expected
    assert (document["release"]["answer"] == "yes") == (is_green and name not in OF_A_PART)
