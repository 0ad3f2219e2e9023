"""A small project with a fix on a branch, and the real `reporter prove` to run in it."""

import subprocess
import sys
from pathlib import Path

from tests.git_world import Repo

# The two have the same size, so only their content tells them apart.
WRONG, RIGHT = "def cents(n):\n    return n * 101\n", "def cents(n):\n    return n * 100\n"
NOTICES = "from money import cents\n\n\ndef test_cents():\n    assert cents(1) == 100\n"
VACUOUS = NOTICES.replace("(1) == 100", "(0) == 0")
PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")
REPORTER = str(Path(sys.executable).with_name("reporter"))


def with_a_fix(repo: Repo, base=(), branch=()):
    repo.commit({"money.py": WRONG, ".gitignore": "__pycache__/\n*.pyc\n", **dict(base)}).branch()
    return repo.commit({"money.py": RIGHT, "test_money.py": NOTICES, **dict(branch)})


def on_the_base(line):
    """A command that does something during the first run, which fails."""
    return "sh", "-c", f"grep -q 100 money.py || {{ {line}; exit 1; }}"


def reporter(*words, cwd=None):
    return subprocess.run([REPORTER, *words], cwd=cwd, capture_output=True, text=True)


def on_disk(repo):
    """All that a user could miss afterwards."""
    paths = (path for path in repo.root.rglob("*") if {".git", "__pycache__"}.isdisjoint(path.parts))
    return {
        path: (path.lstat().st_mode, path.readlink() if path.is_symlink() else path.is_file() and path.read_bytes())
        for path in paths
    }
