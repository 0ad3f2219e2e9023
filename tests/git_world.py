"""Real git repositories with evidence in them."""

import subprocess

from reporter import api
from reporter.git.working_tree import code_state
from reporter.model.base import Ref
from reporter.model.bundle import Bundle, stored_form
from reporter.model.declarations import Declarations
from reporter.model.evidence import Evidence, Records
from reporter.model.provenance import SourceFile


def sealed(records=None, declarations=None, **header):
    evidence = Evidence(records=records or Records())
    return Bundle.seal(stored_form(declarations or Declarations()), stored_form(evidence), **header)


class Repo:
    """A repository with two files of code on its trunk."""

    def __init__(self, root, trunk="main"):
        self.root = root
        if not (root / ".git").exists():
            root.mkdir(exist_ok=True)
            self.git("init", "-q", "-b", trunk)
            self.commit({"src/cart.py": "total = 0\n", "src/tax.py": "rate = 0\n", "README.md": "# Shop\n"})

    def git(self, *arguments):
        command = ["git", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def write(self, files):
        for name, text in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(text.encode())
        return self

    def commit(self, files=None):
        self.write(files or {}).git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "Work")
        return self

    def branch(self, name="feature"):
        self.git("switch", "-q", "-c", name)
        return self

    def commit_on_main(self, files):
        self.git("switch", "-q", "main")
        self.commit(files).git("switch", "-q", "-")
        return self

    def forget_old_commits(self):
        self.git("reflog", "expire", "--expire=now", "--all")
        self.git("gc", "-q", "--prune=now")
        return self

    def state(self, when="run"):
        return code_state(self.root, Ref(source="tests.json"), when)

    def evidence(self, name="totals", tied=True, records=None, when="run", **declared):
        """Write a bundle that is about the working tree as it is now."""
        records = records or Records()
        records.sources.append(SourceFile(name="tests.json", kind="capture", sha256=name.encode().hex(), size=1))
        records.code += [self.state(when)] if tied else []
        api.save(sealed(records, Declarations(**declared)), self.root / "evidence" / name)
        return self
