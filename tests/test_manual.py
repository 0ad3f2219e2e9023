"""The README and the manual, held against the product: their commands and examples are run."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from reporter import api
from reporter.collect.manifest import Manifest
from reporter.model.config import RepoConfig
from reporter.storage.yaml_models import YamlFile
from tests.agents import Claude
from tests.git_world import Repo
from tests.guides import reader
from tests.install.route import follow

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "site").glob("*.md"))]
GUIDES = {"pull-requests.md", "ci.md", "releases.md"}  # tests/guides follows these from an empty repository.
RUN_BY_CI = {"pipx install .", "make demo", "make test"}
EXIT_CODES = {"reporter report examples/edited-after-test -o build/catch": 1}


def blocks(page, language):
    return [block for block in reader.blocks(page) if block.info.partition(" ")[0] == language]


def pages_with(language, but=()):
    pages = [page for page in PAGES if page.name not in but and blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def project(tmp_path):
    """A repository as the manual assumes one: the examples, a branch with a fix, and an agent that worked on it."""
    repo = Repo(tmp_path / "shop")
    for folder in ("evidence", "examples"):
        shutil.copytree(ROOT / folder, repo.root / folder)
    repo.commit({".gitignore": "__pycache__\n", "test_cart.py": "def test_total():\n    assert 1 + 1 == 2\n"})
    repo.git("clone", "-q", "--bare", ".", tmp_path / "origin.git")
    repo.git("remote", "add", "-f", "origin", tmp_path / "origin.git")
    repo.branch()
    sessions = tmp_path / ".claude/projects" / re.sub(r"\W|_", "-", str(repo.root))
    Claude(cwd=str(repo.root)).hears("Go.").runs("pytest", "1 passed in 0.1s").says("Done.").save(sessions)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/gh").write_text("#!/bin/sh\ngrep -q Consistent\n")
    (tmp_path / "bin/gh").chmod(0o755)
    return repo


def run(repo, command, **variables):
    home = repo.root.parent
    environment = {
        "PATH": os.pathsep.join([str(home / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "HOME": str(home),
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
        **{f"GIT_{who}_{what}": "test@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
    }
    shell = ["bash", "-o", "pipefail", "-c", command]
    return subprocess.run(shell, cwd=repo.root, env=environment | variables, capture_output=True, text=True)


def prepare(repo, page):
    """What a page takes the reader to have done before."""
    if page.name in {"sharing.md", "manifest.md", "safety.md"}:
        repo.commit({"src/cart.py": "total = 1\n"})
    if name := {"manifest.md": "totals-first", "safety.md": "totals"}.get(page.name):
        run(repo, f"reporter capture -o evidence/{name}/sources/tests.json -- python -m pytest")
        run(repo, f"reporter report evidence/{name}/sources -o evidence/{name}")
    if page.name == "manifest.md":
        manifest = repo.root / "evidence/honest-failure/evidence.yaml"
        manifest.write_text(manifest.read_text().replace("title: ", "title: Mended. "))


@pages_with("sh", but=GUIDES)
def test_commands_run(project, page):
    prepare(project, page)
    commands = [line for block in blocks(page, "sh") for line in block.content.splitlines()]
    for command in (each for each in commands if each not in RUN_BY_CI):
        done = run(project, command)
        assert done.returncode == EXIT_CODES.get(command, 0), (command, done.stdout, done.stderr)


def test_route_from_enable_to_a_release_page(tmp_path):
    follow(Path(sys.executable).parent, tmp_path)


def test_output_that_the_readme_shows(project):
    (shown,) = blocks(ROOT / "README.md", "text")
    assert run(project, *EXIT_CODES).stdout.startswith(shown.content)


def test_json_that_the_manual_shows(project):
    (shown,) = blocks(ROOT / "site/commands.md", "console")
    command, _, output = shown.content.removeprefix("$ ").partition("\n")
    assert run(project, command).stdout.startswith(output.removesuffix("…\n"))


def test_python_example_runs(project):
    (example,) = blocks(ROOT / "site/bundle.md", "python")
    done = run(project, 'python -c "$EXAMPLE"', EXAMPLE=example.content)
    assert done.returncode == 0, done.stderr


@pages_with("yaml")
def test_yaml_examples_are_valid(page):
    for block in blocks(page, "yaml"):
        written = YAML(typ="safe").load(block.content)
        if not re.search(r"(?m)^repos:|\buses: ", block.content):  # These are for other programs.
            model = RepoConfig if "reporter.yaml" in block.info else Manifest
            assert YamlFile.parse(block.content.encode(), page.name).read_as(model).model_fields_set == set(written)


def test_generated_references_and_schemas_are_current():
    for name, text in runpy.run_path(str(ROOT / "site/_generate.py"))["committed_files"]().items():
        assert (ROOT / "site" / name).read_text("utf-8") == text, "Run `make docs`."


@pytest.mark.parametrize("manifest", sorted(ROOT.glob("evidence/*/evidence.yaml")), ids=lambda path: path.parent.name)
def test_example_is_current(manifest):
    bundle = api.collect(manifest)
    assert bundle.data == manifest.with_name("bundle.json").read_bytes(), "Run `make demo`."
    assert api.render(bundle) == manifest.with_name("report.md").read_text("utf-8"), "Run `make demo`."
