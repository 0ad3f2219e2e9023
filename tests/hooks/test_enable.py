import json

import pytest

from reporter.workflows.enable import project, switch
from reporter.workflows.hook.agents import agent_named

GITHUB = "git@github.com:example/shop.git"


def files(repo):
    found = [each for each in repo.root.rglob("*") if ".git" not in each.parts or each.parent.name == "hooks"]
    return {each: each.read_bytes() if each.is_file() else None for each in found}


def test_twice_is_once_and_disable_undoes_it(cli, repo):
    repo.git("remote", "add", "origin", GITHUB)
    repo.commit({"reporter.yaml": "# Ours\r\nrequire_evidence: [src/]\r\n", ".claude/settings.json": '{"model": "x"}'})
    before = files(repo)
    done = cli("enable", "--agent", "claude", "--agent", "Codex", "--action", "example/reporter@abc")
    assert done.code == 0
    for said in (
        "Changed .claude/settings.json",
        "Wrote .codex/hooks.json",
        ".github/workflows",
        "pre-push",
        "/hooks.",
    ):
        assert said in done.out
    assert "is not shared" in done.out
    assert (repo.root / "reporter.yaml").read_bytes().count(b"\r\n") == 2
    enabled = files(repo)
    assert "Nothing changed" in cli("enable", "--agent", "claude").out
    assert files(repo) == enabled
    assert cli("disable").code == 0
    assert files(repo) == before
    assert "Nothing changed" in cli("disable").out


def test_by_default_the_agents_that_the_user_has(cli, repo, home, monkeypatch):
    monkeypatch.setattr(project.shutil, "which", lambda *_, **__: None)
    assert "No agent was found" in cli("enable").out
    (home / ".codex").mkdir()
    monkeypatch.chdir(repo.root / "src")
    cli("enable")
    assert repo.git("status", "--short").split() == ["??", ".codex/", "??", "reporter.yaml"]


def test_a_choice_of_prompts_stands_and_is_stated(cli, repo):
    repo.commit({"reporter.yaml": "prompts: all\n"})
    assert "All that you type" in cli("enable", "--agent", "claude").out
    cli("disable")
    assert not repo.git("status", "--short")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".codex/hooks.json", "{,}", "not valid JSON"),
        ("reporter.yaml", "require_evidence: [", "reporter.yaml"),
    ],
)
def test_a_refusal_changes_nothing(cli, repo, name, text, cause):
    before = files(repo.write({name: text}))
    done = cli("enable", "--agent", "claude", "--agent", "codex")
    assert (done.code, files(repo)) == (2, before)
    assert cause in done.err


def test_outside_a_repository_and_with_an_unknown_agent(cli, repo, home, monkeypatch):
    assert "Did you mean `claude`" in cli("enable", "--agent", "claud").err
    monkeypatch.chdir(home)
    for command in ("enable", "disable", "status"):
        assert "no git repository" in cli(command).err


def test_before_the_first_commit(cli, repo):
    repo.git("switch", "--orphan", "fresh")
    repo.git("remote", "add", "origin", "https://github.com/example/shop")
    assert cli("enable", "--agent", "claude").code == 0
    assert "no commit yet" in cli("status").out


def test_a_link_stays_a_link_and_one_that_leads_outside_is_refused(cli, repo, home):
    repo.write({"conf/claude.json": '{"model": "x"}', ".claude/other": ""})
    (repo.root / "conf/claude.json").chmod(0o600)
    (repo.root / ".claude/settings.json").symlink_to("../conf/claude.json")
    (repo.root / ".codex").symlink_to(home)
    assert "outside the repository" in cli("enable", "--agent", "codex").err
    assert "git add conf/claude.json" in cli("enable", "--agent", "claude").out
    assert "hooks" in json.loads((repo.root / "conf/claude.json").read_text())
    assert (repo.root / "conf/claude.json").stat().st_mode & 0o777 == 0o600
    assert not list(home.iterdir())


def test_settings_that_git_ignores(cli, repo):
    repo.commit({".gitignore": ".claude/\n"})
    said = cli("enable", "--agent", "claude").out
    assert "git add reporter.yaml" in said
    assert "Git ignores .claude/settings.json" in said


def test_an_agent_whose_hooks_are_a_file_of_ours(cli, repo, monkeypatch):
    agent = agent_named("claude")._replace(file=".plugins/reporter.js", settings="// reporter hook claude\n")
    monkeypatch.setattr(switch, "all_agents", lambda: [agent])
    monkeypatch.setattr(project, "user_has", lambda *_: True)
    cli("enable")
    assert (repo.root / agent.file).read_text() == agent.settings
    cli("disable")
    assert not (repo.root / ".plugins").exists()
