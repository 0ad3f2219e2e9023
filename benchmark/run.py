"""Prints the tables of the manual's page on speed. Usage: run.py [CASE...], or no case for all."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from inputs import EXAMPLE, copy_bundles, write_event_log, write_session

REPORTER = Path(sys.executable).with_name("reporter")
PEERS = {"claude-code-transcripts": "0.6", "proof-of-done": "0.1.1"}
PARSE_ONLY = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"
IMPORT_PYDANTIC = "import pydantic\nclass Model(pydantic.BaseModel): number: int"
RUNS = 3


def measure(work, *command, runs=RUNS):
    """Prints the median CPU time, child processes included, and the peak memory of the largest process."""
    seconds, kibibytes = [], []
    for _ in range(runs):
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, used = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode:
            sys.exit(f"Exit {child.returncode}: {' '.join(map(str, command))}")
        seconds.append(used.ru_utime + used.ru_stime)
        kibibytes.append(used.ru_maxrss / (1024 if sys.platform == "darwin" else 1))
    print(f"| {work} | {statistics.median(seconds):.2f} s | {max(kibibytes) / 1024:,.0f} MiB |", flush=True)


def in_another_process(function, *arguments):
    """A child starts with its parent's peak memory, so this process must stay small."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def report_on_session(work, megabytes, runs=RUNS):
    calls, token = in_another_process(write_session, path := work / "session.jsonl", megabytes)
    measure(f"`json.loads` on each line of a {megabytes:,} MB session", sys.executable, "-c", PARSE_ONLY, path)
    measure("`report` on that session", REPORTER, "report", path, "-o", work / "out", runs=runs)
    checked = subprocess.run([REPORTER, "check", work / "out", "--format", "json"], capture_output=True, check=True)
    assert json.loads(checked.stdout)["bundles"][0]["counts"]["tool_calls"] == calls
    assert subprocess.run(["grep", "-rq", token, work / "out"]).returncode == 1


def small(work):
    measure("Importing pydantic, and defining one model", sys.executable, "-c", IMPORT_PYDANTIC, runs=7)
    measure("`report` on an example run", REPORTER, "report", EXAMPLE, "-o", work / "example", runs=7)


def session(work):
    report_on_session(work, 10)
    report_on_session(work, 100)


def peers(work):
    programs, path = work / "peers/bin", work / "session.jsonl"
    subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    pinned = [f"{name}=={version}" for name, version in PEERS.items()]
    subprocess.run([programs / "pip", "install", "--quiet", *pinned], check=True, capture_output=True)
    in_another_process(write_session, path, 100)
    arguments = {"claude-code-transcripts": ["json", path, "-o", work / "html"], "proof-of-done": ["audit", path]}
    for name, version in PEERS.items():
        measure(f"{name} {version} on the 100 MB session", programs / name, *arguments[name], runs=1)


def log(work):
    for rows in (10_000, 100_000):
        write_event_log(path := work / "events.jsonl", rows)
        measure(f"`report` on an Anvil log of {rows:,} rows", REPORTER, "report", path, "-o", work / "out")


def bundles(work, numbers=(1, 100, 1000), runs=RUNS):
    for number in numbers:
        tree = copy_bundles(work / str(number), number)
        measure(f"`check` on {number:,} bundle{'s' * (number > 1)}", REPORTER, "check", tree, runs=runs)


def site(work):
    for number in (100, 1000):
        tree = copy_bundles(work / str(number), number)
        measure(f"`site` with {number:,} reports", REPORTER, "site", tree, "-o", work / f"site-{number}", runs=1)


def gigabyte(work):
    report_on_session(work, 1000, runs=1)


def archive(work):
    bundles(work, [10_000], runs=1)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (small, session, peers, log, bundles, site, gigabyte, archive)}
    if not parts.keys() >= set(sys.argv[1:]):
        sys.exit(f"The cases are: {', '.join(parts)}.")
    print("| Work | CPU | Memory |\n|---|--:|--:|")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
