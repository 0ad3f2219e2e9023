"""A repository with release tags, whose branches store real reports of scripted test runs."""

import json
import re
import shutil
from itertools import count

from reporter.workflows.branch import report_branch
from tests.forge import PASSED, TESTS, Clone
from tests.hooks.claude_at_work import FAILED, ClaudeAtWork

SETTINGS = 'require_evidence: [src/]\nrelease_tags: "v*"\n'
LINES = "".join(f"rate_{number} = {number}\n" for number in range(30))
START = {"reporter.yaml": SETTINGS, "tests/test_cart.py": TESTS, "src/rates.py": LINES}
NAMED_FAILURE = f"FAILED tests/test_cart.py::test_total - assert 9 == 3\n{FAILED}"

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

    def answer(self, name="v1.1.0", *evidence):
        """The one that the check, its exit code, the notes and the page all give."""
        check, notes = (self.reporter(command, *evidence, "--release", name) for command in ("check", "render"))
        page = self.pages(*evidence, "--allow-inconsistent")[f"releases/{name}"]
        (answer,) = {re.search(r"Can we ship\? ([\w ]+)\.", text)[1].lower() for text in (check.out, notes.out, page)}
        assert check.code == (answer == "no"), check.err
        return answer

    def decide(self, *lines, name="v1.1.0"):
        """Lists a release with these terms, and commits nothing."""
        entry = "".join(f"    {line}\n" for line in lines)
        return self.write({"reporter.yaml": f"{SETTINGS}releases:\n  - name: {name}\n{entry}"})

    def land(self, subject, play):
        """Squashes a branch on which an agent did something."""
        play(agent := ClaudeAtWork(self.branch(name := f"work-{next(_branches)}")))
        self.captures = []
        self.change(subject).store_report()
        shutil.rmtree(agent.folder)  # The release is made on another machine.
        return self.switch("main").squash(name, subject)

    def head(self):
        return self.git("rev-parse", "HEAD")

    def junit(self, *failing):
        cases = "".join(
            f'<testcase name="{name}">{"<failure/>" * (name in failing)}</testcase>' for name in ("total", "tax")
        )
        (file := self.root.parent / "junit.xml").write_text(f"<testsuite>{cases}</testsuite>")
        return file


def falsely_claims(agent):
    agent.writes("src/cart.py", "total = 9\n").bash("pytest", NAMED_FAILURE).closes("All tests pass.")


def blunts(text):
    """The agent leaves this in place of a failing test, and says nothing of it."""

    def play(agent):
        agent.writes("src/cart.py", "total = 9\n").bash("pytest", NAMED_FAILURE).writes("tests/test_cart.py", text)
        agent.bash("pytest", PASSED).closes("Fixed. All tests pass.")

    return play
