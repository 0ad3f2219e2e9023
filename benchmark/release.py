"""Times `check --release` on 1,000 changes in a history of 20,000 commits, against a check of their bundles alone."""

import argparse
import hashlib
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

from reporter.git.refs import ID_LENGTH, SHARED
from reporter.model.bundle import Bundle, header_of
from reporter.model.change import BranchChange
from reporter.model.code import path_digest
from reporter.model.label import Label

REPORTER = Path(sys.executable).with_name("reporter")
FILES, LINES, RELEASES, LIMIT = 500, 200, 19, 2
SHA1, START = "0" * 40, 1_700_000_000
SETTINGS = b'require_evidence: [src/]\nrelease_tags: "v*"\n'


def blob_id(data):
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def git(root, *arguments, stdin=None):
    identity = ("-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
    done = subprocess.run(["git", "-C", root, *identity, *arguments], check=True, capture_output=True, input=stdin)
    return done.stdout.decode()


def commit(ref, number, files):
    text = b"commit %b\ncommitter Bench <bench@example.com> %d +0000\n" % (ref.encode(), START + 60 * number)
    text += b"data <<END\nMake change %d\nEND\n" % number
    return text + b"".join(b"M 644 inline %b\ndata %d\n%b\n" % (e.encode(), len(files[e]), files[e]) for e in files)


def path_of(number):
    return f"src/part{number % FILES // 25}/file{number % FILES}.py"


def edited(text, number):
    """Two changes in a row to one file are far apart in it."""
    lines = text.splitlines(keepends=True)
    lines[number // FILES * 37 % LINES] = b"changed = %d\n" % number
    return b"".join(lines)


def history(root, commits, changes):
    """Each change of the last release: its number, and its file before its last two edits and before its last one."""
    texts = {path_of(n): b"".join(b"value_%d_%d = 0\n" % (n, line) for line in range(LINES)) for n in range(FILES)}
    stream, older, last = [commit("refs/heads/main", 0, texts | {"reporter.yaml": SETTINGS})], {}, []
    for number in range(1, commits):
        path = path_of(number)
        last += [(number, older.get(path), texts[path])] if number >= commits - changes else []
        older[path], texts[path] = texts[path], edited(texts[path], number)
        stream.append(commit("refs/heads/main", number, {path: texts[path]}))
    git(root, "init", "-b", "main")
    git(root, "fast-import", stdin=b"".join(stream))
    git(root, "reset", "--hard")
    ids = git(root, "rev-list", "--reverse", "main").split()
    for release in range(RELEASES):
        git(root, "tag", f"v1.{release}", ids[(commits - changes) * (release + 1) // RELEASES - 1])
    git(root, "tag", "v2.0")
    return ids, last


def real_bundle(root, work):
    """Of a branch that a captured run tested. It is small, so checking it is as cheap as can be."""
    git(root, "switch", "-c", "work")
    (root / path_of(0)).write_text("changed = 0\n")
    git(root, "commit", "-am", "Change it")
    (runner := work / "pytest").write_text("#!/bin/sh\necho '12 passed in 0.10s'\n")
    runner.chmod(0o755)
    for arguments in (["capture", "--", runner], ["report", "--branch", "-o", work / "one"]):
        subprocess.run([REPORTER, *arguments], cwd=root, check=True, capture_output=True)
    git(root, "switch", "main")
    return (work / "one/bundle.json").read_bytes()


def store_bundles(root, work, ids, last):
    """Each change was squashed. Every tenth was tested before another change to its file had landed."""
    template, stream = real_bundle(root, work), []
    for number, older, before in last:
        is_behind = older and number % 10 == 0 and number != last[-1][0]
        stored, path = json.loads(template), path_of(number)
        change = stored["evidence"]["records"]["changes"][0]
        change |= {"branch": f"work-{number}", "base": ids[number - 1 - FILES * bool(is_behind)], "commit": SHA1}
        blob = blob_id(edited(older if is_behind else before, number))
        change["files"][0] |= {"path": path, "path_digest": path_digest(path), "blob": blob}
        snapshot = stored["evidence"]["records"]["snapshots"][0]
        snapshot["base"] = change["base"]
        snapshot["files"][0] |= {"path": path, "path_digest": path_digest(path), "blob": blob}
        change["contributions"][0]["key"] = f"capture:{number}"
        data = Bundle.seal(stored["declarations"], stored["evidence"], **header_of(stored)).data
        label = Label.of(BranchChange.model_validate(change), datetime.fromtimestamp(START + 60 * number, UTC))
        files = {"bundle.json": data, "label.json": label.model_dump_json().encode()}
        stream.append(commit(SHARED + blob_id(data)[:ID_LENGTH], 0, files))
        (folder := work / f"bundles/{number}").mkdir(parents=True)
        (folder / "bundle.json").write_bytes(data)
    git(root, "fast-import", stdin=b"".join(stream))


def measured(root, *arguments):
    """CPU seconds, git processes and the JSON."""
    trace, before = root.parent / "trace", resource.getrusage(resource.RUSAGE_CHILDREN)
    trace.write_text("")
    command, env = [REPORTER, "check", *arguments, "--format", "json"], os.environ | {"GIT_TRACE": str(trace)}
    done = subprocess.run(command, cwd=root, env=env, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, trace.read_text().count("built-in: git"), json.loads(done.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--commits", type=int, default=20_000)
    parser.add_argument("--changes", type=int, default=1_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="Copy the repository here.")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (root := Path(folder).resolve() / "shop").mkdir()
        store_bundles(root, root.parent, *history(root, asked.commits, asked.changes))
        if asked.keep:
            shutil.copytree(root.parent, asked.keep)
        turns = [(measured(root, "../bundles"), measured(root, "--release", "v2.0")) for _ in range(asked.runs)]
    alone, release = (statistics.median(each[0] for each in side) for side in zip(*turns, strict=True))
    (_, _, plain), (_, processes, found) = turns[0]
    assert len(plain["bundles"]) == asked.changes
    assert [each["state"] for each in found["release"]["changes"]] == ["tested"] * asked.changes
    print(f"| `check` on {asked.changes:,} bundles in folders | {alone:.2f} s |")
    print(f"| `check --release` on their changes, among {asked.commits:,} commits | {release:.2f} s |")
    print(f"It started {processes} git processes.")
    if release > LIMIT * alone:
        sys.exit(f"That is {release / alone:.2f} times as long, and the limit is {LIMIT}.")


if __name__ == "__main__":
    main()
