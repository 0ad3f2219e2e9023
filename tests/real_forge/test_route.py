"""From `reporter enable` to a release page, on a real forge."""

import io
import re
from base64 import b64encode
from textwrap import dedent

import pytest
from ruamel.yaml import YAML

from tests.guides.reader import Reader
from tests.real_forge.gitea import URL, eventually

pytestmark = pytest.mark.forge

OWN, THEIRS = ".gitea/workflows/reporter.yml", ".gitea/workflows/tests.yml"
TESTS_WORKFLOW = """\
name: Tests
on:
  pull_request:
  push: {branches: [main], tags: ["v*"]}
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1
      - run: python -m pytest
"""


def module(name, value):
    test = f"import {name}\n\n\ndef test_{name}():\n    assert {name}.VALUE == {value}\n"
    return {f"{name}.py": f"VALUE = {value}\n", f"test_{name}.py": test}


class Member(Reader):
    """A user of the forge, with a clone."""

    def __init__(self, user, repository, folder, programs):
        super().__init__(folder / user.name, user.url(repository), programs)
        self.user = user

    def commits(self, title, files):
        for name, text in files.items():
            self.writes(name, text)
        self.types(f"git add -A && git commit -m '{title}'")

    def proposes(self, title, files, into):
        branch = title.split()[-1]
        self.types(f"git switch -c {branch} origin/main")
        self.commits(title, files)
        self.types("reporter capture -- python -m pytest && git push origin HEAD")
        head = f"{self.user.name}:{branch}"
        number = self.user.api(f"repos/{into}/pulls", title=title, head=head, base="main", body="Tests pass.")["number"]
        return PullRequest(self.user, into, number)

    def evidence_on_the_forge(self):
        return set(self.types("git ls-remote origin 'refs/reporter/*'").splitlines())


class PullRequest:
    def __init__(self, author, repository, number):
        self.author, self.repository, self.number = author, repository, number
        self.path = f"repos/{repository}/pulls/{number}"

    def comments(self):
        return self.author.api(f"repos/{self.repository}/issues/{self.number}/comments")

    def comment(self):
        (only,) = (found for found in self.comments() if found["user"]["login"] == "gitea-actions")
        return only["body"]

    def is_merged_by(self, user, how):
        eventually(lambda: not user.api(f"{self.path}/merge", Do=how))


@pytest.fixture
def team(gitea, programs, tmp_path, request):
    """Gives a keeper whose project has a test and a first tag, and a way to let a guest fork it."""

    def start(private=False):
        keeper, guest = (gitea.new_user(f"{role}-{int(private)}") for role in ("keeper", "guest"))
        keeper.api("user/repos", name="shop", private=private, default_branch="main")
        name = f"{keeper.name}/shop"
        member = Member(keeper, name, tmp_path, programs)
        member.commits("Open the shop", module("till", 1) | {".gitignore": "__pycache__\njunit.xml\n"})
        member.types("git tag v1.0.0 && git push origin main v1.0.0")

        def fork():
            # A stranger's jobs would wait for an approval, which Gitea's API cannot give.
            keeper.api(f"repos/{name}/collaborators/{guest.name}", "PUT", permission="write")
            guest.api(f"repos/{name}/forks", name="shop")
            member = Member(guest, f"{guest.name}/shop", tmp_path, programs)
            member.types("reporter enable --agent claude")
            return member

        return member, name, fork

    return start


def hand_over_results(keeper, advice):
    """Make the edits that `enable` printed."""
    yaml = YAML()
    step, types = (yaml.load(dedent(block)) for block in re.findall(r"(?m)(?:^ {6}.*\n)+", advice))
    own, theirs = (
        yaml.load(keeper.root / OWN),
        yaml.load(TESTS_WORKFLOW.replace("pytest", "pytest --junitxml=junit.xml")),
    )
    assert ("`--junitxml=junit.xml`" in advice, "delete the job `check`" in advice) == (True, True)
    del own["jobs"]["check"]
    theirs["on"]["pull_request"] = types
    job = theirs["jobs"]["test"]
    job |= {"permissions": step["permissions"], "steps": [*job["steps"], *step["steps"]]}
    job["steps"][-1]["with"]["release"] = "${{ startsWith(github.ref, 'refs/tags/') && github.ref_name || '' }}"
    for name, document in ((OWN, own), (THEIRS, theirs)):
        yaml.dump(document, text := io.StringIO())
        keeper.writes(name, text.getvalue())


def test_from_enable_to_a_release_page(team, runner):
    keeper, shop, fork = team()

    # `enable` finds the forge by the team's workflow, and the action by the clone that reporter came from.
    keeper.writes(THEIRS, TESTS_WORKFLOW)
    advice = keeper.types("reporter enable --agent claude")
    assert re.search(rf"uses: {URL}/tools/reporter@[0-9a-f]{{40}}\n", (keeper.root / OWN).read_text())
    keeper.types("git add -A && git commit -m 'Turn on reporter' && git push")
    jobs = runner.works_off(3)
    assert (jobs["test"].passed, jobs["adopt"].passed, "Downloading" in jobs["adopt"].log) == (True, True, True)

    # The workflow, as it was written, comments on the evidence that came with a push.
    pull = keeper.proposes("Count in cents", module("till", 100), shop)
    pull.author.api(f"repos/{shop}/issues/{pull.number}/comments", body="<!-- reporter: evidence -->\nNot ours.")
    jobs = runner.works_off(3)
    assert (jobs["check"].passed, "Downloading" in jobs["check"].log) == (True, False)
    assert ("Count in cents" in pull.comment(), "1 test passed" in pull.comment()) == (True, True)

    # The team's tests hand over their results.
    hand_over_results(keeper, advice)
    keeper.types("git commit -am 'Hand over the results' && git push origin HEAD")
    assert (runner.works_off(2)["test"].passed, "in CI" in pull.comment()) == (True, True)

    # A false description fails the check.
    pull.author.api(pull.path, "PATCH", body="All 40 tests pass.")
    assert (runner.works_off(2)["test"].passed, "40 tests" in pull.comment()) == (False, True)

    # It is mended, and then a suggestion is committed on the forge, with no evidence of its own.
    pull.author.api(pull.path, "PATCH", body="Tests pass.")
    assert (runner.works_off(2)["test"].passed, "40 tests" in pull.comment()) == (True, False)
    file = f"repos/{shop}/contents/till.py"
    edit = {"content": b64encode(b"VALUE = 10 * 10\n").decode(), "sha": pull.author.api(f"{file}?ref=cents")["sha"]}
    commit = pull.author.api(file, "PUT", branch="cents", message="Apply a suggestion", **edit)["commit"]["sha"]
    assert (runner.works_off(2)["test"].passed, commit in pull.comment()) == (True, True)
    assert [found["body"].endswith("Not ours.") for found in pull.comments()] == [True, False]

    # The merge stores CI's run of the default branch.
    before = keeper.evidence_on_the_forge()
    pull.is_merged_by(keeper.user, "squash")
    assert all(job.passed for job in runner.works_off(2).values())
    assert len(keeper.evidence_on_the_forge() - before) == 1

    # A contributor's evidence is read from their fork, and is kept after the merge.
    guest = fork()
    pull = guest.proposes("Add the tax", module("tax", 7), shop)
    assert (runner.works_off(2)["test"].passed, "`python -m pytest` | 2 passed" in pull.comment()) == (True, True)
    pull.is_merged_by(keeper.user, "merge")
    assert all(job.passed for job in runner.works_off(2).values())
    assert re.search(r"(?m)^tax-\w+", keeper.types("git switch main && git pull && reporter fetch && reporter check"))

    # A tag is tested and judged, and anyone can build its page.
    keeper.types("git tag -a -m 'Cents and tax' v1.1.0 && git push origin v1.1.0")
    job = runner.works_off(1)["test"]
    assert (job.passed, "Can we ship? Yes" in job.log) == (True, True)
    keeper.types("reporter fetch && reporter site -o ../public")
    page = (keeper.home / "public/releases/v1.1.0/index.html").read_text("utf-8")
    assert [text in page for text in ("Can we ship? Yes", "Count in cents", "Add the tax")] == [True] * 3


def test_a_private_fork_is_not_taken_for_one_without_evidence(team, runner):
    keeper, shop, fork = team(private=True)
    keeper.types("reporter enable --agent claude --forge gitea")
    keeper.types("git add -A && git commit -m 'Turn on reporter' && git push")
    assert runner.works_off(2)["adopt"].passed

    pull = keeper.proposes("Count in cents", module("till", 100), shop)
    assert (runner.works_off(2)["check"].passed, "1 test passed" in pull.comment()) == (True, True)

    guest = fork()
    pull = guest.proposes("Add the tax", module("tax", 7), shop)
    assert (runner.works_off(2)["check"].passed, "The fork's evidence could not be read" in pull.comment()) == (
        True,
        True,
    )
