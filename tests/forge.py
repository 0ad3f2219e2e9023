"""Bare repositories that stand for a forge, and clones that store real reports of scripted test runs."""

import json
import subprocess
from datetime import UTC, datetime, timedelta
from itertools import count

from reporter.git import refs
from reporter.git.program import Repository
from reporter.git.store import Store
from reporter.model.bundle import BUNDLE_FILE, Bundle, header_of
from reporter.model.capture import Capture
from reporter.workflows.branch import report_branch
from reporter.workflows.sharing import open_link, send, store_bundle
from tests.git_world import Repo

TESTS = "def test_total():\n    assert total([1, 2]) == 3\n"
FIX = {"src/cart.py": "total = 1\n"}
PASSED = "2 passed in 0.01s"
FAILED = "FAILED tests/test_cart.py::test_total - assert 1 == 3\n1 failed, 1 passed in 0.02s"

_numbers = count(1)


class Forge:
    """`owner/shop`, whose reporter.yaml requires evidence for src/."""

    def __init__(self, folder):
        self.folder, self.origin = folder, folder / "owner/shop.git"
        first = Repo(folder / "first").commit(
            {"reporter.yaml": "require_evidence: [src/]\n", "tests/test_cart.py": TESTS}
        )
        first.git("clone", "-q", "--bare", ".", self.origin)

    def clone(self, branch="main", *options, of=None):
        root = self.folder / f"clone-{next(_numbers)}"
        subprocess.run(["git", "clone", "-q", "-b", branch, *options, (of or self.origin).as_uri(), root], check=True)
        return Clone(root)

    def fork(self, owner="guest"):
        """A forge copies no evidence into a fork."""
        fork = self.folder / owner / "shop.git"
        subprocess.run(["git", "clone", "-q", "--bare", self.origin, fork], check=True)
        return fork

    def held(self, bare=None):
        """The ids of the evidence refs of a bare repository."""
        listed = refs.listed(Repository(bare or self.origin), refs.ROOT)
        return {refs.parts(ref.removeprefix(refs.SHARED))[0] for ref in listed}


class Clone(Repo):
    def __init__(self, root):
        super().__init__(root)
        self.repository, self.captures = Repository(root), []

    @property
    def store(self):
        return Store(self.repository)

    def tested(self, output=PASSED, *arguments):
        number = next(_numbers)
        at = datetime.now(UTC) + timedelta(seconds=10 * number)
        ending = {"started_at": at, "ended_at": at, "state": "exited", "exit_code": int("failed" in output)}
        run = Capture(argv=["pytest", *arguments], cwd=str(self.root), stdout=output, code=self.state(), **ending)
        self.captures.append(self.root.parent / f"run-{number}.json")
        self.captures[-1].write_text(run.model_dump_json())
        return self

    def bundle(self):
        return report_branch(self.repository, against="origin/main", inputs=self.captures)

    def report(self, bundle=None):
        return store_bundle(self.repository, bundle or self.bundle())

    def push(self, remote="origin"):
        """The branch, and its evidence as it is stored."""
        self.git("push", "-q", "-f", remote, "HEAD")
        pushed = {self.git("rev-parse", "HEAD"): self.git("branch", "--show-current")}
        return self.send(pushed, remote)

    def send(self, pushed, remote="origin"):
        return send(open_link(self.store, str(remote)), pushed).bundles

    def share(self, bundle=None):
        entry = self.report(bundle)
        self.push()
        return entry

    def plant(self, data, label, name=None):
        """Put any bytes on origin as evidence, as a broken or foreign program might."""
        blobs = {
            BUNDLE_FILE: data,
            refs.LABEL_FILE: label if isinstance(label, bytes) else label.model_dump_json().encode(),
        }
        blobs = {file: self.repository.write_object("blob", each) for file, each in blobs.items()}
        name = name or blobs[BUNDLE_FILE][: refs.ID_LENGTH]
        self.git("push", "-q", "-f", "origin", f"{refs.commit_of(self.repository, blobs)}:{refs.SHARED}{name}")
        return name


def forged(bundle, edit):
    """With new digests, which anyone can compute."""
    stored = json.loads(bundle.data)
    edit(stored)
    return Bundle.seal(stored["declarations"], stored["evidence"], **header_of(stored))
