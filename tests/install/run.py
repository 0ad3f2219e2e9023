"""Installs the last commit outside the checkout, from a wheel and from a git URL, and follows the main route each time.

The wheel goes in with pip on the newest Python. The git URL goes in with uv on the oldest, beside the oldest git.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.install.route import follow

ROOT = Path(__file__).parents[2]
UV = sys.executable, "-m", "uv", "--quiet"
TEST_TOOLS = "pytest", "pytest-xdist", "hypothesis", "mkdocs-macros-plugin", "pip", "setuptools>=77"


def run(*command, cwd=None, **variables):
    done = subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}\n{done.stdout[-6000:]}{done.stderr[-3000:]}")
    return done.stdout


def with_pip(python, package, folder):
    run(python, "-m", "venv", folder)
    run(folder / "bin/python", "-m", "pip", "install", "--quiet", package)


def with_uv(python, package, folder):
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    run(*UV, "tool", "install", "--python", python, package, **places)


def main_job(folder, clone):
    """The examples must come out byte for byte as they are committed."""
    reporter, evidence = folder / "bin/reporter", folder / "evidence"
    shutil.copytree(clone / "evidence", evidence, ignore=shutil.ignore_patterns("bundle.json", "report.md"))
    for manifest in evidence.glob("*/evidence.yaml"):
        run(reporter, "report", manifest, cwd=folder)
        for name in ("bundle.json", "report.md"):
            run("cmp", manifest.with_name(name), clone / "evidence" / manifest.parent.name / name)
    run(reporter, "check", evidence, cwd=folder)
    run(reporter, "site", evidence, "-o", "public", cwd=folder)
    assert "risk ceiling" in (folder / "public/index.html").read_text("utf-8")
    (folder / "team").mkdir()
    follow(folder / "bin", folder / "team")


def on_lowest_versions(folder, clone):
    python = folder / "bin/python"
    run(*UV, "venv", "--python", sys.executable, folder)
    run(*UV, "pip", "install", "--python", python, "--resolution", "lowest-direct", "--editable", clone)
    run(*UV, "pip", "install", "--python", python, *TEST_TOOLS)
    return run(python, "-m", "pytest", "-q", "-n", "auto", cwd=clone).splitlines()[-1]


def main(options, work):
    clone = work / "clone"
    run("git", "clone", "--quiet", ROOT, clone)
    if options.lowest:
        print(f"Lowest versions: {on_lowest_versions(work / 'lowest', clone)}")
        return
    run(*UV, "build", "--out-dir", work / "dist", clone)  # It makes the wheel from the sdist, which tries that too.
    (wheel,) = work.glob("dist/*.whl")
    for kind, install, package, python, git in (
        ("wheel", with_pip, wheel, options.newest_python, "git"),
        ("git URL", with_uv, f"git+{clone.as_uri()}", options.oldest_python, options.oldest_git),
    ):
        folder = work / install.__name__
        install(program(python), package, folder)
        (folder / "bin/git").symlink_to(program(git))  # The route has this folder first on its PATH.
        main_job(folder, clone)
        versions = ", ".join(run(name, "--version").strip() for name in (python, git))
        print(f"From a {kind}, on {versions}: ok", flush=True)


def program(name):
    return Path(shutil.which(name) or sys.exit(f"There is no program {name}.")).absolute()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--newest-python", default=sys.executable)
    parser.add_argument("--oldest-python", default=sys.executable)
    parser.add_argument("--oldest-git", default="git")
    parser.add_argument("--lowest", action="store_true", help="run the tests on the lowest dependencies instead")
    with tempfile.TemporaryDirectory() as scratch:
        main(parser.parse_args(), Path(scratch))
