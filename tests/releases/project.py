"""A repository with release tags, whose branches store real reports of scripted test runs."""

import json
from itertools import count

from reporter.workflows.branch import report_branch
from tests.forge import PASSED, TESTS, Clone

SETTINGS = 'require_evidence: [src/]\nrelease_tags: "v*"\n'
LINES = "".join(f"rate_{number} = {number}\n" for number in range(30))
START = {"reporter.yaml": SETTINGS, "tests/test_cart.py": TESTS, "src/rates.py": LINES}

_branches = count(1)


class Project(Clone):
    def __init__(self, root, run):
        super().__init__(root)
        self._run = run
        self.change("Set the rates", START).tag("v1.0.0")

    def change(self, subject, files=None):
        self.write(files or {}).git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject)
        return self

    def rate(self, number, value):
        """An edit of one line of a long file."""
        text = (self.root / "src/rates.py").read_text()
        return {"src/rates.py": text.replace(f"rate_{number} = {number}\n", f"rate_{number} = {value}\n")}

    def tag(self, name, *options):
        self.git("tag", *options, name)
        return self

    def switch(self, name):
        self.git("switch", "-q", name)
        return self

    def test(self, output=PASSED, against="main"):
        """Stores a report of one new run."""
        self.captures = []
        self.tested(output)
        return self.store_report(against)

    def store_report(self, against="main"):
        self.entry = self.report(report_branch(self.repository, against=against, inputs=self.captures))
        return self

    def work(self, *changes, output=PASSED, base="main"):
        """A tested branch, by its name. Each change is a subject and its files."""
        self.switch(base).branch(name := f"work-{next(_branches)}")
        for subject, files in changes:
            self.change(subject, files)
        (self.test(output, base) if output else self).switch(base)
        return name

    def squash(self, branch, subject):
        self.git("merge", "-q", "--squash", branch)
        return self.change(subject).drop(branch)

    def merge(self, branch, subject):
        self.git("merge", "-q", "--no-ff", "-m", subject, branch)
        return self

    def rebase(self, branch):
        self.git("cherry-pick", "--allow-empty", f"HEAD..{branch}")
        return self.drop(branch)

    def drop(self, branch):
        """As in a fresh clone, nothing is left of it."""
        self.git("branch", "-q", "-D", branch)
        return self.forget_old_commits()

    def reporter(self, *arguments):
        return self._run(self, *arguments)

    def release(self, name="v1.1.0", *options):
        """As JSON, with the exit code and the findings."""
        done = self.reporter("check", "--release", name, "--format", "json", *options)
        assert done.out, done.err
        document = json.loads(done.out)
        found = document["release"]
        assert done.code == (found["answer"] == "no") or options
        found["rules"] = [(each["severity"], each["rule"]) for each in document["findings"]]
        found["states"] = [(each["subject"], each["state"]) for each in reversed(found["changes"])]
        return found | {"code": done.code, "bundles": document["bundles"]}

    def pages(self, *evidence):
        folder = self.root.parent / "pages"
        done = self.reporter("site", *evidence, "--pages", folder)
        assert done.code == 0, done.err
        return {
            each.parent.relative_to(folder).as_posix(): each.read_text("utf-8") for each in folder.rglob("index.md")
        }
