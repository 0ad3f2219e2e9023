"""The route that most users take, from `enable` to a comment and a release page, with the `reporter` in a folder."""

import os
import subprocess
import sys
from pathlib import Path

TESTS = """import till, unittest

class Till(unittest.TestCase):
    def test_scale(self):
        assert till.SCALE
"""


def follow(programs, folder):
    own = {name: value for name, value in os.environ.items() if not name.startswith(("CLAUDE", "CODEX", "GIT"))}
    cache = {"XDG_CACHE_HOME": str(Path.home() / ".cache")}
    env = cache | own | {"HOME": str(folder), "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    (folder / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")

    def run(where, line, code=0):
        done = subprocess.run(line, shell=True, cwd=folder / where, env=env, capture_output=True, text=True)
        assert done.returncode == code, f"{line}\n{done.stdout}{done.stderr}"
        return done.stdout

    run(".", "git init -q --bare origin.git && git clone -q origin.git mine")
    settings = 'require_evidence: [till.py]\nrelease_tags: "v*"\n'
    for name, text in {"till.py": "SCALE = 1\n", "test_till.py": TESTS, "reporter.yaml": settings}.items():
        (folder / "mine" / name).write_text(text)
    run("mine", "reporter enable --agent claude && git add -A && git commit -m 'Turn on reporter' && git tag v1")
    run("mine", "git push origin main v1 && git switch -c cents && echo 'SCALE = 100' > till.py")
    run("mine", f"reporter capture -- {sys.executable} -B -m unittest")
    run("mine", "git commit -am 'Count in cents' && git push origin HEAD")

    run(".", "git clone -q -b cents origin.git ci")
    run("ci", "reporter fetch && reporter check --against origin/main --require-pass --comment ../comment.md")
    assert "1 test passed" in (folder / "comment.md").read_text("utf-8")

    run("ci", "git switch main && git merge --squash cents && git commit -m 'Count in cents' && git tag v2")
    run("ci", "reporter check --release v2 && reporter site -o ../public")
    assert "Count in cents" in (folder / "public/releases/v2/index.html").read_text("utf-8")
    run("ci", "echo 'SCALE = 0' > till.py && git commit -am Untested && git tag v3")
    assert "release.uncovered" in run("ci", "reporter check --release v3", 1)
