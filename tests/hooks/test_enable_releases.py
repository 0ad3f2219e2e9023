"""The first `enable` makes releases of the version tags, and has none of those judged."""

import pytest

from reporter.storage.config import load_config
from tests.git_world import Repo


def tagged(repo, commits):
    """One commit for each word, with the tags that `+` joins."""
    for names in commits.split():
        repo.commit()
        for name in names.split("+"):
            repo.git("tag", name)
    return repo


def settings(repo):
    config = load_config(repo.root)
    return " ".join(config.release_tags), " ".join(config.releases_after)


@pytest.mark.parametrize(
    ("commits", "globs", "newest"),
    [
        ("v1.9.0 v1.10.0-rc.1 v1.10.0 nightly", "v*", "v1.10.0"),
        ("1.9 1.x 1.10", "[0-9]* !*.x", "1.10"),
        ("0.9 v1.0", "[0-9]* v*", "v1.0"),
        ("v1.0 vendor-zlib-1.2 vendor-zlib-1.3 before-django-4.2 nightly-2026.01.02", "v[0-9]*", "v1.0"),
        ("v1.4.1 v1.4.2+v1.4+v1", "v[0-9]*.*.*", "v1.4.2"),
        ("v1.4 v1.4.1+v1", "v[0-9]*.*", "v1.4.1"),
        ("v1 v2 sprint4", "v*", "v2"),
        ("web-v2.0.0 oauth2-v1.0.0", "oauth2-v* web-v*", "oauth2-v1.0.0"),
        ("+".join(f"@shop/{name}@1.0.0" for name in "abcdefghi"), "*@[0-9]*.*", "@shop/i@1.0.0"),
    ],
)
def test_the_globs_fit_the_tags(cli, repo, commits, globs, newest):
    tagged(repo, commits)
    said = cli("enable", "--agent", "claude").out
    assert settings(repo) == (globs, newest)
    assert f'`releases_after: "{newest}"`' in said
    assert "add to reporter.yaml" not in said
    assert "Nothing changed" in cli("enable", "--agent", "claude").out
    cli("disable")
    assert not repo.git("status", "--short")


def test_no_tag_of_any_branch_is_judged_and_the_next_one_is(cli, repo):
    tagged(repo, "v1.0.0").branch("old").commit_on_main({"src/cart.py": "total = 1\n"}).git("tag", "v2.0.0", "main")
    repo.commit({"src/tax.py": "rate = 1\n"})
    with pytest.MonkeyPatch.context() as later:
        later.setenv("GIT_COMMITTER_DATE", "2099-01-01T00:00:00Z")
        repo.git("tag", "-m", "A fix", "v1.0.1")
    repo.git("switch", "-q", "main")
    cli("enable", "--agent", "claude")
    assert settings(repo) == ("v*", "v1.0.1 v2.0.0")
    repo.commit({"src/cart.py": "total = 2\n"}).git("tag", "v2.1.0")
    tags = ("v1.0.0", "v1.0.1", "v2.0.0", "v2.1.0")
    assert [tag for tag in tags if "release.uncovered" in cli("check", "--release", tag).out] == ["v2.1.0"]
    cli("disable")
    assert settings(repo) == ("v*", "v1.0.1 v2.0.0")


@pytest.mark.parametrize("text", ["# Ours\nprompts: all\n", "\ufeffprompts: all\r\n# Ours\r\n", "prompts: all # Ours"])
def test_the_teams_own_file_keeps_its_bytes(cli, repo, text):
    tagged(repo.commit({"reporter.yaml": text}), "1.10")
    assert "Changed reporter.yaml" in cli("enable", "--agent", "claude").out
    written = (repo.root / "reporter.yaml").read_bytes()
    assert written.startswith(text.encode())
    assert written.count(b"\r") == (written.count(b"\n") if "\r" in text else 0)
    assert (settings(repo), load_config(repo.root).prompts) == (("[0-9]*", "1.10"), "all")
    cli("disable")
    assert not repo.git("status", "--short")


@pytest.mark.parametrize(
    ("text", "is_told"),
    [
        ("{prompts: all}\n", True),
        ("# release_tags: v*\n", True),
        ("release_tags: rel-*\n", False),
        ("releases: [{name: v1.0}]\n", False),
    ],
)
def test_a_file_that_has_chosen_or_cannot_be_added_to_is_left(cli, repo, text, is_told):
    tagged(repo.commit({"reporter.yaml": text}), "v1.0")
    said = cli("enable", "--agent", "claude").out
    assert (repo.root / "reporter.yaml").read_text() == text
    assert ('add to reporter.yaml: `release_tags: "v*"` and `releases_after: "v1.0"`' in said) == is_told


@pytest.mark.parametrize("is_committed_first", [True, False])
def test_settings_that_the_team_took_out_stay_out(cli, repo, home, monkeypatch, is_committed_first):
    tagged(repo, "v1.0")
    cli("enable", "--agent", "claude")
    if is_committed_first:
        repo.commit().git("rm", "-rq", ".claude")
    repo.commit({"reporter.yaml": "prompts: all\n"}).git("clone", "-q", ".", home / "teammate")
    for clone in (repo, Repo(home / "teammate")):
        monkeypatch.chdir(clone.root)
        cli("enable", "--agent", "claude")
        assert settings(clone) == ("", "")


def test_a_clone_without_version_tags_is_told_the_line(cli, repo, home, monkeypatch):
    tagged(repo, "v1.0 latest").git("clone", "-q", "--depth=1", repo.root.as_uri(), home / "shallow")
    monkeypatch.chdir(home / "shallow")
    assert 'add to reporter.yaml: `release_tags: "v*"`, and `releases_after' in cli("enable", "--agent", "claude").out
    assert settings(Repo(home / "shallow")) == ("", "")
