"""The core works with a stranger's integration, and without any of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest

from reporter import api
from reporter.extensions import integrations
from tests.world import Agent, write_lines

ROOT = Path(__file__).parents[1]
COMMAND = "import sys\nfrom reporter.cli.main import main\nmain(sys.argv[1:])"


def reporter(folder, *arguments, prelude="", path=""):
    command = [sys.executable, "-c", prelude + COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, env=os.environ | {"PYTHONPATH": str(path)}, capture_output=True, text=True
    )


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The manual's integration, built and installed into a folder of its own."""
    project, target = tmp_path_factory.mktemp("deploys"), tmp_path_factory.mktemp("installed")
    manual = (ROOT / "site/contributing.md").read_text("utf-8")
    for name, text in re.findall(r'```\w+ title="(.*?)"\n(.*?)```', manual, re.DOTALL):
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", target, project]
    subprocess.run(pip, check=True, capture_output=True)
    return target


def test_outside_package_adds_a_reader_a_kind_a_rule_and_a_section(installed, tmp_path):
    write_lines(tmp_path / "log.jsonl", [{"deployed_to": "/home/wren/stage", "ok": "ops"}, {"deployed_to": "prod"}])
    done = reporter(tmp_path, "report", "log.jsonl", "-o", "out", path=installed)
    assert (done.returncode, re.findall(r"deploy\.unapproved: .*\s+at (.*)", done.stdout)) == (1, ["log.jsonl:2"])
    assert "- `~/stage`, approved by ops" in (tmp_path / "out/report.md").read_text("utf-8")
    assert reporter(tmp_path, "check", "out", path=installed).returncode == 1

    without_it = api.check(api.load(tmp_path / "out"))
    assert (without_it.consistent, without_it.unknown) == (True, ("deploys",))


def test_new_rule_leaves_the_examples_as_they_are(installed, tmp_path):
    example = ROOT / "evidence/llm-task"
    assert reporter(tmp_path, "report", example, "-o", "out", path=installed).returncode == 0
    for name in ("bundle.json", "report.md"):
        assert (tmp_path / "out" / name).read_bytes() == (example / name).read_bytes()


@pytest.mark.parametrize("left", [[], ["anvil"], ["openclaw"]], ids=str)
def test_product_works_with_integrations_deleted(left, tmp_path):
    kept = [name for name in integrations() if name.rpartition(".")[2] in left]
    prelude = (
        f"import sys, reporter.extensions\nreporter.extensions.integrations = lambda: {kept}\n"
        f"sys.modules.update(dict.fromkeys({sorted(set(integrations()) - set(kept))}))\n"
    )
    (tmp_path / "run").mkdir()
    Agent().runs("pytest", "1 passed in 0.1s").save(tmp_path / "run")
    (tmp_path / "run/junit.xml").write_text('<testsuite name="s" tests="1"><testcase name="t"/></testsuite>')
    assert reporter(tmp_path, "report", "run", "-o", "out", "--require-pass", prelude=prelude).returncode == 0

    checked = reporter(
        tmp_path, "check", ROOT / "tests/stored/format1/weak-runner", "--format", "json", prelude=prelude
    )
    (verdict,) = json.loads(checked.stdout)["bundles"]
    assert ("submissions" in verdict["unknown"]) == ("anvil" not in left)


def test_every_integration_has_an_entry_point():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    folders = {f"reporter.integrations.{file.parent.name}" for file in ROOT.glob("reporter/integrations/*/__init__.py")}
    assert folders == set(project["project"]["entry-points"]["reporter.integrations"].values())


def test_the_wheel_holds_every_module_and_template(tmp_path):
    project = tmp_path / "project"
    for folder in ("reporter", "templates"):
        shutil.copytree(ROOT / folder, project / folder, ignore=shutil.ignore_patterns("__pycache__"))
    files = {path.relative_to(project).as_posix() for path in project.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, project)
    pip = [sys.executable, "-m", "pip", "wheel", "--no-index", "--no-deps", "--no-build-isolation", project]
    subprocess.run(pip, cwd=tmp_path, check=True, capture_output=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        shipped = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert shipped == {f"reporter/{name.removeprefix('reporter/')}" for name in files}
