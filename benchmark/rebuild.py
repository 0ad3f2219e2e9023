"""Measures adding one report to a built site, and what its search fetches. Usage: rebuild.py [REPORTS]."""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

REPORTER = Path(sys.executable).with_name("reporter")
EXAMPLES = sorted(each.parent for each in (Path(__file__).parents[1] / "evidence").glob("*/bundle.json"))
MOST_OF_A_FULL_BUILD = 0.2
MOST_BYTES_FOR_A_SEARCH = 1_000_000


def cpu_of_a_build(work):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [REPORTER, "site", "evidence", "-o", "html", "--allow-inconsistent"]
    own_cache = os.environ | {"REPORTER_SITE_CACHE": str(work / "cache")}
    subprocess.run(command, cwd=work, env=own_cache, check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def add_report(work, name, example):
    shutil.copytree(example, work / "evidence" / name, ignore=lambda folder, _: next(os.walk(folder))[1])


def main(work, number):
    # The examples take turns. Were all pages alike, the index would drop their words, and be smaller than a real one.
    for index, example in enumerate(islice(cycle(EXAMPLES), number)):
        add_report(work, f"run-{index}", example)
    full = cpu_of_a_build(work)
    add_report(work, "added", EXAMPLES[0])
    again = cpu_of_a_build(work)
    index = work / "html/search/search_index.js"  # The one for file://, which is the larger.
    assert "reports/added/index.html" in index.read_text("utf-8")
    fetched = sum(each.stat().st_size for each in (index, *work.glob("html/assets/javascripts/workers/search*.js")))
    print(f"| A full build of {number:,} reports | {full:.1f} s |")
    print(f"| Adding one report | {again:.1f} s, {again / full:.2f} of that |")
    print(f"| Fetched for the first search result, uncompressed | {fetched / 1000:,.0f} kB |")
    return again / full > MOST_OF_A_FULL_BUILD or fetched >= MOST_BYTES_FOR_A_SEARCH


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 1000))
