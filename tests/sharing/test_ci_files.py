"""The workflows, the action and the recipes, as their linters and their runners see them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from ruamel.yaml import YAML

from reporter.workflows.enable.workflow_text import evidence_workflow
from tests.forge import FIX
from tests.git_world import Repo
from tests.guides.reader import blocks
from tests.sharing.github import ROOT, junit


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"needs {program}")


def workflows():
    files = [*sorted(ROOT.glob(".github/workflows/*.yml")), ROOT / "site/recipes/pages.yml"]
    shown = (block.content for page in sorted(ROOT.glob("site/*.md")) for block in blocks(page))
    texts = [*(file.read_text("utf-8") for file in files), *(text for text in shown if "\njobs:" in text)]
    return [*texts, evidence_workflow("<reporter>", "c++/main")]


@needs("actionlint")
def test_every_workflow_passes_actionlint(tmp_path):
    """With the action as a local one, whose inputs and metadata are then checked too."""
    files = {
        f".github/workflows/{number}.yml": text.replace("uses: <reporter>", "uses: ./")
        for number, text in enumerate(workflows())
    }
    Repo(tmp_path).write(files | {"action.yml": (ROOT / "action.yml").read_text("utf-8")})
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@needs("shellcheck")
def test_the_actions_scripts_pass_shellcheck():
    done = subprocess.run(["shellcheck", "-x", *ROOT.glob("action/*.sh")], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_what_users_are_given_pins_each_action_by_commit():
    texts = [(ROOT / "action.yml").read_text("utf-8"), *(text for text in workflows() if "<reporter>" in text)]
    refs = re.findall(r"uses: [\w/-]+@(\S+)", "".join(texts))
    assert refs
    assert all(re.fullmatch("[0-9a-f]{40}", ref) for ref in refs)


def test_the_action_pins_each_dependency_but_those_of_the_site():
    pins = dict(re.findall(r"(?m)^([\w-]+)==(\S+)", (ROOT / "action/requirements.txt").read_text("utf-8")))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needs = {canonicalize_name(need.name): need.specifier for need in map(Requirement, project["dependencies"])}
    unmet = {name for name, versions in needs.items() if name not in pins or pins[name] not in versions}
    assert unmet == {"mkdocs", "mkdocs-material", "pyromark"}, "Run `make pins`."


def gitlab_job(name, clone, **variables):
    lines = YAML(typ="safe").load(ROOT / "site/recipes/gitlab-ci.yml")[name]["script"]
    env = (
        os.environ
        | {"CI_API_V4_URL": (clone.root / "no-api").as_uri()}
        | variables
        | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    )
    return subprocess.run(["bash", "-ec", "\n".join(lines)], cwd=clone.root, env=env).returncode


@pytest.mark.parametrize("runs_in", ["the project", "the fork"])
def test_the_gitlab_recipe_gates_a_fork_and_adopts_its_evidence(forge, runs_in):
    fork = forge.fork()
    guest = forge.clone(of=fork).branch().commit(FIX)
    guest.git("push", "-q", forge.origin, "HEAD:refs/merge-requests/7/head")
    guest.push()
    variables = {
        "CI_SERVER_URL": forge.folder.as_uri(),
        "CI_JOB_TOKEN": "job",
        "CI_MERGE_REQUEST_PROJECT_URL": forge.origin.with_suffix("").as_uri(),
        "CI_MERGE_REQUEST_SOURCE_PROJECT_URL": fork.with_suffix("").as_uri(),
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
        "CI_MERGE_REQUEST_IID": "7",
        "CI_COMMIT_SHA": guest.git("rev-parse", "HEAD"),
    }
    place = fork if runs_in == "the fork" else None
    assert gitlab_job("evidence", forge.clone(of=place), **variables) == 1
    entry = guest.tested().share()
    assert gitlab_job("evidence", forge.clone(of=place), **variables) == 0
    ci, private = forge.clone(of=place), {"CI_MERGE_REQUEST_SOURCE_PROJECT_URL": (forge.folder / "private").as_uri()}
    assert gitlab_job("evidence", ci, **variables | private) == 1
    assert "repo.unread" in (ci.root / "reporter.xml").read_text("utf-8")
    if not place:
        merge = forge.clone()
        before = merge.git("rev-parse", "HEAD")
        merge.git("pull", "-q", fork, "feature")
        merge.git("push", "-q")
        api = forge.folder / "api"
        (api / "projects/1/repository/commits/merged").mkdir(parents=True)
        merged = [{"iid": 7, "state": "merged", "source_project_id": 2, "target_project_id": 1}]
        (api / "projects/1/repository/commits/merged/merge_requests").write_text(json.dumps(merged))
        (api / "projects/2").write_text(json.dumps({"http_url_to_repo": fork.as_uri()}))
        pushed = {"CI_API_V4_URL": api.as_uri(), "CI_PROJECT_ID": "1", "CI_COMMIT_SHA": "merged"}
        pushed |= {"CI_COMMIT_BEFORE_SHA": before, "CI_PROJECT_URL": variables["CI_MERGE_REQUEST_PROJECT_URL"]}
        if shutil.which("curl") and shutil.which("jq"):
            assert (gitlab_job("adopt", forge.clone(), **pushed, EVIDENCE_TOKEN="t"), forge.held()) == (0, {entry.id})


@needs("curl")
def test_the_gitlab_recipe_checks_the_merged_result_and_the_description(forge, author):
    author.push()
    author.git("push", "-q", "origin", "HEAD:refs/merge-requests/7/head")
    merge = forge.clone().commit({"src/tax.py": "rate = 2\n"})
    merge.git("push", "-q")
    merge.git("merge", "-q", "--no-edit", "origin/feature")
    merge.git("push", "-q", "origin", "HEAD:refs/heads/merged")
    project, api = forge.origin.with_suffix("").as_uri(), forge.folder / "api"
    request = {"PROJECT_URL": project, "SOURCE_PROJECT_URL": project, "TARGET_BRANCH_NAME": "main", "IID": "7"}
    request |= {"PROJECT_ID": "1", "SOURCE_BRANCH_SHA": author.git("rev-parse", "HEAD")}

    def is_refuted(**more):
        ci = forge.clone("merged").write({"junit-1.xml": junit(), "more results/2.xml": junit()})
        variables = {f"CI_MERGE_REQUEST_{key}": value for key, value in (request | more).items()}
        code = gitlab_job("evidence", ci, RESULTS="junit*.xml\nmore results\n", CI_API_V4_URL=api.as_uri(), **variables)
        assert (ci.git("rev-parse", "@"), (ci.root / "written").exists()) == (merge.git("rev-parse", "@"), False)
        report = (ci.root / "report.md").read_text("utf-8")
        assert "refutes a statement" in report if code else "on a merge with the base" in report
        return code == 1

    said = "$(touch written)\n\nAll 40 tests pass"
    assert is_refuted(DESCRIPTION=said, DESCRIPTION_IS_TRUNCATED="false")
    assert not is_refuted(DESCRIPTION=said, DESCRIPTION_IS_TRUNCATED="true")
    (api / "projects/1/merge_requests").mkdir(parents=True)
    for now in (None, f"{'Words. ' * 500}\n\n{said}."):
        (api / "projects/1/merge_requests/7").write_text(json.dumps({"description": now}))
        assert is_refuted(DESCRIPTION="" if now else said) == bool(now)


@pytest.mark.parametrize(("tag", "change", "stored"), [("", FIX, 1), ("", {}, 0), ("v2", FIX, 1), ("other", FIX, 1)])
def test_the_gitlab_recipe_stores_a_failing_run_too(forge, tag, change, stored):
    work = forge.clone().commit({"reporter.yaml": 'release_tags: "v*"\n'})
    work.git("tag", "v1")
    work.commit(change).git("tag", tag or "unused")
    work.git("push", "-q", "--tags", "origin", "main")
    ci = forge.clone(tag or "main", "--single-branch").write({"junit-1.xml": junit(failing=True)})
    pushed = {"CI_COMMIT_TAG": tag, "CI_COMMIT_BEFORE_SHA": "0" * 40, "RESULTS": "junit*.xml"}
    code = gitlab_job("store", ci, CI_PROJECT_URL=forge.origin.with_suffix("").as_uri(), **pushed)
    assert (code, len(forge.held())) == (0, stored)


def test_the_pre_commit_hook_checks_bundles(cli, tmp_path):
    (hook,) = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    names = Repo(tmp_path).evidence(result="pass").commit().git("ls-files").split()
    done = cli(*hook["entry"].split()[1:], *(name for name in names if re.search(hook["files"], name)))
    assert (done.code, "result.mismatch" in done.out) == (1, True)


def test_a_tags_pipeline_on_gitlab_publishes_the_release_and_what_follows_it(forge):
    work = forge.clone().commit({"reporter.yaml": 'release_tags: "v*"\n'})
    work.git("tag", "v1")
    work.commit(FIX).git("push", "-q", "origin", "main", "v1")
    ci = forge.clone("v1", "--single-branch")
    assert gitlab_job("pages", ci, CI_DEFAULT_BRANCH="main") == 0
    assert "1 of 1 change since" in (ci.root / "public/releases/Unreleased/index.html").read_text("utf-8")
