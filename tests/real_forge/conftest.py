import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from tests.git_world import Repo
from tests.real_forge.gitea import serving
from tests.real_forge.runner import Runner

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def gitea(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("gitea")) as gitea:
        yield gitea


@pytest.fixture(scope="session")
def runner(gitea, tmp_path_factory):
    return Runner(gitea, tmp_path_factory.mktemp("runner"))


@pytest.fixture(scope="session")
def programs(gitea, tmp_path_factory):
    """This working tree is put on the forge, and installed from its clone as the README says."""
    folder, owner = tmp_path_factory.mktemp("installed"), gitea.new_user("tools")
    clone = Repo(folder / "reporter")
    wanted = "reporter", "templates", "action", "action.yml", "pyproject.toml", "README.md", "LICENSE"
    for name in wanted:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, clone.root / name)
    owner.api("user/repos", name="reporter")
    clone.commit({".gitignore": (ROOT / ".gitignore").read_text()}).git(
        "remote", "add", "origin", owner.url("tools/reporter")
    )
    clone.git("push", "-q", "origin", "HEAD")

    # No package index is in reach, so the libraries are those of this environment.
    venv.create(folder / "venv")
    next(folder.glob("venv/lib/*/site-packages")).joinpath("libraries.pth").write_text(site.getsitepackages()[0])
    pip = sys.executable, "-m", "pip", "--python", folder / "venv/bin/python", "--quiet"
    subprocess.run([*pip, "install", "--ignore-installed", "--no-deps", "--no-build-isolation", clone.root], check=True)
    return folder / "venv/bin"
