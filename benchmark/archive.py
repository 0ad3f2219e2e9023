"""Times the action on one pull request beside few and beside many stored bundles, and weighs what it downloads."""

import argparse
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from release import REPORTER, START, blob_id, commit, git, history, path_of
from ruamel.yaml import YAML

from reporter.git.hints import hint_of
from reporter.git.refs import ID_LENGTH, SHARED
from reporter.model.code import path_digest
from reporter.model.label import Label

ROOT = Path(__file__).resolve().parents[1]
FEW, LIMIT, LARGEST_SHARE, BUNDLE_BYTES = 10, 2, 0.05, 20_000


def open_pull_request(work):
    """Make a remote with a tested branch of three files, whose evidence is pushed."""
    (root := work / "author").mkdir()
    history(root, 100, 0)
    git(work, "clone", "--bare", root, work / "shop.git")
    git(root, "remote", "add", "origin", work / "shop.git")
    git(root, "fetch")
    git(root, "switch", "-c", "work")
    for number in range(3):
        (root / path_of(number)).write_text("changed = 0\n")
        git(root, "commit", "-am", f"Change file {number}")
    (runner := work / "pytest").write_text("#!/bin/sh\necho '12 passed in 0.10s'\n")
    runner.chmod(0o755)
    git(root, "push", "origin", "work")
    for arguments in (["capture", "--", runner], ["report", "--branch"], ["push"]):
        subprocess.run([REPORTER, *arguments], cwd=root, check=True, capture_output=True)
    return git(root, "rev-parse", "HEAD").strip()


def fill(remote, count):
    """Store the bundles of other branches. Half change up to 4 files, and one in twenty changes more than 28."""
    dice, stream = random.Random(1), []
    for number in range(count):
        files = dice.sample(range(500), min(int(dice.lognormvariate(1.4, 1.2)) + 1, 500))
        label = Label(
            stored_at=datetime.fromtimestamp(START + 60 * number, UTC),
            branch=f"work-{number}",
            commit=dice.randbytes(20).hex(),
            base=dice.randbytes(20).hex(),
            authored=[START + dice.randrange(10**7) for _ in range(len(files) // 3 + 1)],
            code={path_digest(path_of(file)): dice.randbytes(20).hex() for file in files},
            witnesses=[f"session:{number}"],
        )
        data = dice.randbytes(BUNDLE_BYTES)  # As large as a packed bundle. The check would fail if it read one.
        name = f"{SHARED}{blob_id(data)[:ID_LENGTH]}-{hint_of(label)}"
        stream.append(commit(name, 0, {"bundle.json": data, "label.json": label.model_dump_json().encode()}))
    git(remote, "fast-import", stdin=b"".join(stream))
    git(remote, "pack-refs", "--all")


def run_action(remote, head, *, is_named):
    """Give the CPU seconds of the action and of the remote's git, the bytes that came, and the bundles fetched."""
    temp = Path(tempfile.mkdtemp(dir=remote.parent))
    git(temp, "clone", "-b", "work", remote.as_uri(), workspace := temp / "workspace")
    if not is_named:  # So it is for a fork's commit, at which no branch of the clone ends.
        git(workspace, "switch", "--detach")
        git(workspace, "branch", "-D", "work")
        git(workspace, "branch", "-Dr", "origin/work")
    git(workspace, "config", "remote.origin.uploadpack", f"""sh -c 'git-upload-pack "$0" | tee -a {temp}/wire'""")
    step = next(
        step for step in YAML(typ="safe").load(ROOT / "action.yml")["runs"]["steps"] if step.get("id") == "check"
    )
    env = os.environ | dict.fromkeys(step["env"], "")
    env |= {"REPORTER": str(REPORTER), "PYTHON": sys.executable, "INPUT_LEAKS": "true", "INPUT_REQUIRE_PASS": "true"}
    env |= {"PULL_REQUEST": "7", "HEAD_SHA": head, "BASE_BRANCH": "main", "RUNNER_TEMP": str(remote.parent)}
    env |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_EVENT_NAME": "pull_request", "GITHUB_RUN_ID": "1"}
    env |= {"GITHUB_SERVER_URL": temp.as_uri(), "GITHUB_REPOSITORY": "owner/shop"}
    env |= {"GITHUB_OUTPUT": str(temp / "output"), "GITHUB_STEP_SUMMARY": str(temp / "summary")}
    (pulls := temp / "repos/owner/shop/pulls").mkdir(parents=True)
    (pulls / "7").write_text('{"body": "Mends the total."}')
    env |= {"GITHUB_API_URL": temp.as_uri()}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(["bash", ROOT / "action/main.sh"], cwd=workspace, env=env, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, (temp / "wire").stat().st_size, git(workspace, "for-each-ref", "refs/reporter").count("\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bundles", type=int, default=5_000)
    parser.add_argument("--runs", type=int, default=5)
    asked, faults = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        head = open_pull_request(work := Path(folder).resolve())
        remotes = {count: shutil.copytree(work / "shop.git", work / f"{count}.git") for count in (FEW, asked.bundles)}
        for count, remote in remotes.items():
            fill(remote, count - 1)
        run_action(remotes[FEW], head, is_named=True)  # It compiles the secret rules, which the action caches.
        for is_named, kind in ((True, "A branch"), (False, "A commit with no branch")):
            turns = [[run_action(at, head, is_named=is_named) for at in remotes.values()] for _ in range(asked.runs)]
            few, many = (statistics.median(run[0] for run in side) for side in zip(*turns, strict=True))
            for count, seconds, (_, size, fetched) in zip(remotes, (few, many), turns[0], strict=True):
                print(f"| {kind}, beside {count:,} bundles | {seconds:.2f} s | {size / 1e6:.2f} MB | {fetched} |")
            if many > LIMIT * few or turns[0][1][1] > LARGEST_SHARE * asked.bundles * BUNDLE_BYTES:
                faults.append(f"{kind} takes over {LIMIT} times the CPU, or over {LARGEST_SHARE:.0%} of the bytes.")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
