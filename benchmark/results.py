"""Times what 50,000 JUnit cases add to the check of a branch, beside what junitparser takes to read them."""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from release import REPORTER, git, history, path_of

LIMIT = 3
READ = (
    "import sys, junitparser; [case.result for suite in junitparser.JUnitXml.fromfile(sys.argv[1]) for case in suite]"
)


def write_results(file, count):
    """One case in 50 is skipped, one in 1,000 fails, and one in 10 has logged something."""

    def case(number):
        inside = "<system-out>a line of a log\n</system-out>" * (number % 10 == 0)
        if number % 1000 == 999:
            inside += f'<failure message="assert {number} == 0">{"a line of a traceback " * 50}</failure>'
        elif number % 50 == 49:
            inside += '<skipped message="not on this platform"/>'
        names = f'classname="tests.test_{number // 100}" name="test_it[{number}]"'
        return f'<testcase {names} time="0.001">{inside}</testcase>'

    file.write_text(f'<testsuites><testsuite name="pytest">{"".join(map(case, range(count)))}</testsuite></testsuites>')
    return file


def seconds(command, folder):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=50_000)
    parser.add_argument("--runs", type=int, default=7)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        (root := Path(folder, "shop")).mkdir()
        history(root, 10, 0)
        git(root, "switch", "-c", "work")
        (root / path_of(0)).write_text("changed = 0\n")
        (root / "tests").mkdir(exist_ok=True)
        for number in range(20):  # Every case has the name of these tests, which is the most work for the join.
            (root / f"tests/test_{number}.py").write_text("def test_it(case):\n    assert case\n")
        git(root, "add", ".")
        git(root, "commit", "-m", "Change a file and add tests")
        files = [write_results(Path(folder, f"{count}.xml"), count) for count in (1, options.cases)]
        programs = {
            "check": [REPORTER, "check", "--against", "main", "--comment", Path(folder, "comment.md"), "--results"],
            "junitparser": [sys.executable, "-c", READ],
        }
        times = {(name, file): [] for name in programs for file in files}
        for _ in range(options.runs):
            for (name, file), taken in times.items():
                taken.append(seconds([*programs[name], file], root))
    added = {}
    for name in programs:
        one, many = (statistics.median(times[name, file]) for file in files)
        added[name] = many - one
        print(f"{name}: {one:.2f} s for one case, {many:.2f} s for {options.cases:,}")
    ratio = added["check"] / added["junitparser"]
    print(f"The cases add {ratio:.1f} times what they add to junitparser. The limit is {LIMIT}.")
    return int(ratio > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
