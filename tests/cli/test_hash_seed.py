"""Every command says and writes the same, in whatever order Python's sets happen to be."""

import json
import os
import pickle
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from reporter.cli.app import COMMANDS
from reporter.cli.main import main
from tests.git_world import Repo
from tests.hooks.claude_at_work import FAILED, PASSED, ClaudeAtWork
from tests.safety.runs import ROOT, RUNS
from tests.workflows.test_signature import write_keys

SEEDS = ("1", "2", "3")
PARTS = ("cart", "tax", "fees", "rates")
LINES = (
    "enable --agent codex --agent gemini",
    "status",
    "report --branch --results ../results -o ../out",
    "report ../runs/claude ../runs/codex ../runs/gemini ../runs/reports ../runs/proofs -o ../out",
    "collect ../runs/decided_proposal ../runs/pipeline_api -o ../out",
    "check --format sarif",
    "check --against origin/main --results ../results --comment ../comment.md",
    "check --release v1.1.0 --format json",
    "init ../runs/claude ../runs/codex ../runs/reports -o ../out",
    "capture -o ../run.json -- sh pytest",
    "prove -- sh pytest",
    "render --against origin/main --format pr",
    "render --release v1.1.0",
    "diff evidence/weak-runner evidence/worker-smoke",
    "site --allow-inconsistent -o ../public",
    "fetch",
    "push",
    "adopt ../fork.git --against v1.0.0",
    "withdraw",
    "amend evidence/weak-runner ../amended.yaml --why Shorter",
    "sign evidence/weak-runner --key ../ours.pem",
    "verify evidence/worker-smoke --sources ../runs/worker-smoke/evidence.yaml",
    "disable",
    "hook claude",
    "explain",
    "schema",
)
READS_THE_CLOCK = ("capture", "prove", "hook", "status")
CLOCK = re.compile(rb"\d{4}-\d\d-\d\dT[\d:.]+Z|\b\d{10}\.\d+|\b\d{19}-\d+-\w+|capture-\w+-\w+|just now|\d[\d hms]* ago")


def suite(part, *cases):
    return "".join(f"def test_{case}():\n    assert {part}.{case}() == 1\n" for case in cases)


def reporter(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(arguments))
    return stopped.value.code or 0


def work(repo, name, output, *parts, weakens=False):
    """Give an agent that has changed some parts on a new branch, whose report is stored and pushed."""
    agent = ClaudeAtWork(repo.branch(name)).bash("pytest", FAILED)
    for part in parts:
        agent.writes(f"src/{part}.py", f"name = {name!r}\n")
        if weakens:
            agent.writes(f"tests/test_{part}.py", "import pytest\n@pytest.mark.skip\n" + suite(part, "adds"))
    agent.bash("pytest", output).closes("All tests pass, and ruff and mypy are clean.")
    repo.commit().git("push", "-q", "--no-verify", "origin", name)
    reporter("report", "--branch")
    assert reporter("push") == 0
    return agent


def release(repo):
    """Tag v1.1.0 after merges of good, failed and weakened work, and of a stable branch that conflicts."""
    repo.git("branch", "stable")
    for number, (part, output) in enumerate(zip(PARTS, (PASSED, FAILED, PASSED), strict=False), 1):
        work(repo, part, output, part, "rates", weakens=number == 3)
        repo.git("switch", "-q", "stable")
        repo.commit({f"src/fix{number}.py": "x = 1\n", "src/rates.py": f"fix = {number}\n"}).git(
            "tag", f"v1.0.{number}"
        )
        repo.git("switch", "-q", "main")
        repo.git("merge", "-q", "--no-ff", "--no-edit", part)
        repo.git("merge", "-q", "--no-edit", "-X", "ours", "stable")
    repo.commit({f"src/{part}.py": "hotfix = 1\n" for part in PARTS}).git("tag", "v1.1.0")
    repo.git("push", "-q", "--no-verify", "--tags", "origin", "main")


def lay_out_inputs(folder, repo):
    for name in ("claude", "codex", "gemini", "reports", "proofs", "decided_proposal", "pipeline_api", "worker-smoke"):
        RUNS[name](folder / "runs" / name)
    for name in ("weak-runner", "worker-smoke"):
        shutil.copytree(ROOT / "evidence" / name, repo.root / "evidence" / name)
    manifest = (repo.root / "evidence/weak-runner/evidence.yaml").read_text()
    shutil.copytree(repo.root / "evidence/weak-runner", folder, dirs_exist_ok=True)
    (folder / "amended.yaml").write_text(re.sub("(?m)^title: .*", "title: A weak runner", manifest))
    (folder / "results").mkdir()
    for part in PARTS:
        cases = f'<testcase classname="tests.test_{part}" name="test_adds"><failure message="No"/></testcase>'
        (folder / f"results/{part}.xml").write_text(f'<testsuite name="{part}" tests="1">{cases}</testsuite>')
    write_keys(folder / "ours", Ed25519PrivateKey.generate())


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """Give a folder with a copy beside it, the environment to run in, and the end of an agent's turn."""
    folder = tmp_path_factory.mktemp("seeds") / "world"
    (folder / "home").mkdir(parents=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"))
        patch.setenv("HOME", str(folder / "home"))
        patch.setenv("REPORTER_SITE_CACHE", str(folder / "home/site-cache"))
        for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_DATA_HOME", "GITHUB_STEP_SUMMARY"):
            patch.delenv(name, raising=False)
        patch.chdir((repo := Repo(folder / "shop")).root)
        repo.git("init", "-q", "--bare", folder / "shop.git")
        repo.git("remote", "add", "origin", folder / "shop.git")
        lay_out_inputs(folder, repo)
        runner = f"grep -q feature src/cart.py && echo '{PASSED}' && exit\necho '{FAILED}'\nexit 1\n"
        files = {f"tests/test_{part}.py": suite(part, "adds", "rounds", "refuses") for part in PARTS}
        pipeline = "test:\n  before_script: [go test ./...]\n  script: [pytest]\n"
        repo.commit(files | {"pytest": runner, ".gitlab-ci.yml": pipeline}).git("tag", "v1.0.0")
        reporter("enable", "--agent", "claude")
        repo.commit().git("push", "-qu", "--no-verify", "origin", "main")
        release(repo)
        repo.git("clone", "-q", "--mirror", folder / "shop.git", folder / "fork.git")
        work(repo, "feature", PASSED, *PARTS, weakens=True)
        agent = ClaudeAtWork(repo).bash("pytest tests/test_tax.py", FAILED)
        for part in PARTS:
            agent.writes(f"src/{part}.py", "name = 'feature, again'\n")
        repo.commit()
        turn = {"session_id": agent.id, "transcript_path": str(agent.save(agent.folder)), "cwd": str(repo.root)}
        turn |= {"hook_event_name": "Stop", "last_assistant_message": "All 12 tests pass.", "stop_hook_active": False}
        shutil.copytree(folder, folder.with_name("pristine"))
        return folder, dict(os.environ), json.dumps(turn).encode()


def written(folder):
    """Git's objects are known by the refs, and a stored bundle's ref is named for its bytes."""
    found = {}
    for file in sorted(filter(Path.is_file, folder.rglob("*"))):
        name = file.relative_to(folder).as_posix()
        if not re.search(r"\.git/(?:objects|logs|index|FETCH_HEAD)|site-cache", name):
            # The commit that such a ref leads to holds the time of storing.
            found[name] = b"" if "refs/reporter/" in name else file.read_bytes()
    return found


def outcome(line, folder):
    """Give what a command says and writes in a fresh copy of the world."""
    for path in sorted(folder.rglob("*"), reverse=True):
        if not (folder / "shop/.git").is_relative_to(path):  # A bundle knows its clone by that folder's inode.
            path.rmdir() if path.is_dir() else path.unlink()
    shutil.copytree(folder.with_name("pristine"), folder, dirs_exist_ok=True)
    os.chdir(folder / "shop")
    before = written(folder)
    with TemporaryFile() as out, TemporaryFile() as err:
        os.dup2(out.fileno(), 1)
        os.dup2(err.fileno(), 2)
        code = reporter(*shlex.split(line))
        sys.stdout.flush()
        out.seek(0)
        err.seek(0)
        texts = [out.read(), err.read()]
    after = written(folder)
    for name in sorted(before | after):
        texts += [name.encode(), after.get(name, b"deleted")] if before.get(name) != after.get(name) else []
    return code, [CLOCK.sub(b"", text) for text in texts] if line.startswith(READS_THE_CLOCK) else texts


@pytest.fixture(scope="module")
def outcomes(world):
    """One process for each seed runs all the commands, since loading the package takes longer than most of them."""
    folder, environment, turn = world
    command, found = [sys.executable, "-m", "tests.cli.test_hash_seed", folder], []
    for seed in SEEDS:
        subprocess.run(command, cwd=ROOT, env=environment | {"PYTHONHASHSEED": seed}, input=turn, check=True)
        found.append(pickle.loads(folder.with_name("outcomes").read_bytes()))
    return found


def test_no_command_is_left_out():
    assert {line.split()[0] for line in LINES} == COMMANDS.keys()


@pytest.mark.parametrize("line", LINES)
def test_the_hash_seed_changes_nothing(line, outcomes):
    (code, texts), *others = (of_a_seed[line] for of_a_seed in outcomes)
    assert code in (0, 1), texts  # A refusal must not stand in for the work.
    assert any(texts)
    for other in others:
        assert other == (code, texts)


if __name__ == "__main__":
    given = Path(sys.argv[1])
    given.with_name("outcomes").write_bytes(pickle.dumps({line: outcome(line, given) for line in LINES}))
