"""Installs the committed project outside the checkout in each way that a user might, and runs the main job.

Usage: python -m tests.install.run [PYTHON...]. With none it uses this one.
Last, the tests are run on the lowest versions that we allow.
"""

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


def main(pythons, work):
    clone = work / "clone"
    run("git", "clone", "--quiet", ROOT, clone)
    run(sys.executable, "-m", "build", "--outdir", work / "dist", clone)
    (wheel,), (sdist,) = work.glob("dist/*.whl"), work.glob("dist/*.tar.gz")
    for python in pythons:
        for kind, package in {"wheel": wheel, "sdist": sdist, "git URL": f"git+{clone.as_uri()}"}.items():
            for install in (with_pip, with_uv):
                with tempfile.TemporaryDirectory(dir=work) as folder:
                    install(python, package, Path(folder))
                    main_job(Path(folder), clone)
                print(f"{run(python, '--version').strip()}, {kind}, {install.__name__}: ok", flush=True)
    print(f"Lowest versions: {on_lowest_versions(work / 'lowest', clone)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:] or [sys.executable], Path(scratch))
