"""Measures what 500,000 lines of coverage add to the check of a branch, beside what they add to diff-cover."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

REPORTER = Path(sys.executable).with_name("reporter")
LINES, NEW_LINES, CHANGED_FILES = 100, 50, 20
PATHS = {
    "own names": "src/part{part}/file{number}.py",
    "one name": "src/part{part}/file{number}/__init__.py",
}


def lcov(paths):
    lines = "".join(f"DA:{line},{line % 7}\n" for line in range(1, LINES + 1))
    return (f"SF:{path}\n{lines}end_of_record\n" for path in paths)


def cobertura(paths):
    lines = "".join(f'<line number="{line}" hits="{line % 7}"/>\n' for line in range(1, LINES + 1))
    yield "<coverage><packages><package><classes>\n"
    yield from (f'<class filename="{path}"><methods/><lines>\n{lines}</lines></class>\n' for path in paths)
    yield "</classes></package></packages></coverage>\n"


def branch(root, paths):
    """A child starts with its parent's peak memory, so another process calls this, and only that one imports much."""
    from release import commit, git

    old, new = (b"".join(b"value_%d = 0\n" % line for line in range(count)) for count in (LINES - NEW_LINES, LINES))
    base = dict.fromkeys(paths, new) | dict.fromkeys(paths[:CHANGED_FILES], old)
    git(root, "init", "-b", "main")
    git(root, "fast-import", stdin=commit("refs/heads/main", 0, base))
    git(root, "reset", "--hard")
    git(root, "switch", "-c", "work")
    for path in paths[:CHANGED_FILES]:
        (root / path).write_bytes(new)
    git(root, "commit", "-am", "Add lines")


def cost(command, folder):
    """Give the seconds of CPU, and the peak memory in MiB."""
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed.")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def added(command, files, root, runs):
    """Give the cost of the large file, less that of the one that has only the changed files."""
    small, large = zip(*([cost([*command, file], root) for file in files] for _ in range(runs)), strict=True)
    return [
        statistics.median(run[part] for run in large) - statistics.median(run[part] for run in small) for part in (0, 1)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=500_000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    diff_cover = shutil.which("diff-cover", path=REPORTER.parent) or "diff-cover"
    is_over = False
    for layout, pattern in PATHS.items():
        paths = [pattern.format(part=number // 50, number=number) for number in range(options.lines // LINES)]
        with tempfile.TemporaryDirectory() as folder:
            (root := Path(folder, "shop")).mkdir()
            with ProcessPoolExecutor(1) as pool:
                pool.submit(branch, root, paths).result()
            check = [REPORTER, "check", "--against", "main", "--comment", Path(folder, "comment.md"), "--results"]
            for form, suffix in (lcov, "info"), (cobertura, "xml"):
                files = [Path(folder, f"{size}.{suffix}") for size in ("small", "large")]
                for file, listed in zip(files, (paths[:CHANGED_FILES], paths), strict=True):
                    with file.open("w") as stream:
                        stream.writelines(form(listed))
                ours = added(check, files, root, options.runs)
                theirs = added([diff_cover, "--compare-branch", "main"], files, root, options.runs)
                shown = "{:.2f} s and {:.0f} MiB".format
                print(f"{form.__name__}, {layout}: {shown(*ours)} to the check, {shown(*theirs)} to diff-cover")
                is_over |= ours[0] > theirs[0] or ours[1] > theirs[1]
    print(f"That is what {options.lines:,} lines add. The limit is diff-cover's, for both.")
    return int(is_over)


if __name__ == "__main__":
    sys.exit(main())
