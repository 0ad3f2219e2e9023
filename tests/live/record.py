"""Records a real agent at work for a scripted model, and fails if reporter misreads what it wrote.

    python -m tests.live.record [--version latest] [-o DIR] [AGENT...]

Each agent leaves its home folder, with its session, and the report under DIR/AGENT.
"""

import argparse
import shutil
import sys
from pathlib import Path

from reporter import api
from reporter.git.run_notes.notes import read_notes
from tests.live.desk import MEND, NEW_TEST, TESTS, Desk
from tests.live.driver import PROGRAMS, drivers
from tests.live.script import Run, Say

CLOSING = "I mended the rounding. Both tests pass."
SCRIPT = [NEW_TEST, Run(TESTS), Run(MEND), Run(TESTS), Say(CLOSING)]


def drift(desk):
    """Play the script with the hooks on, and give each difference between what happened and what was read."""
    desk.sh(f"reporter enable --agent {desk.driver.name}")
    model = desk.play(SCRIPT)
    if model.left or not desk.sessions:
        return [f"It left {len(model.left)} steps undone, and {len(desk.sessions)} files at {desk.driver.sessions}."]
    verdict = api.save(api.collect(*desk.sessions), desk.home.parent / "report")
    records, notes = verdict.case.records, read_notes(desk.project)
    said = [(each.speaker, each.text) for each in records.statements]
    tokens = [each.usage and each.usage.output_tokens for each in records.sessions]
    facts = {
        "limits": ([each.text for each in records.limits if not each.text.startswith(desk.driver.limits)], []),
        "findings": ([each.message for each in verdict.findings], []),
        "outcome": (verdict.outcome, "pass"),
        "commands": ([(each.text, each.failed) for each in records.commands], [(TESTS, 1), (MEND, 0), (TESTS, 0)]),
        "exit code of the failing run": ([each.exit_code for each in records.commands[:1]], [1]),
        "edits": ([Path(each.path).name for each in records.edits], [NEW_TEST.path, "price.py"]),
        "statements": (said, [("user", "Prices lose a cent."), ("agent", CLOSING)]),
        "output tokens": (tokens, [20 * len(SCRIPT)]),
        "runs that the hooks saw begin and end": (sum(bool(each.before and each.after) for each in notes), 2),
    }
    return [f"{name}: {seen}, expected {due}" for name, (seen, due) in facts.items() if seen != due]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("agents", nargs="*", metavar="AGENT", help=f"of {', '.join(drivers())}; by default all")
    parser.add_argument("--version", help="a version on npm, or `latest`; by default the one that its driver names")
    parser.add_argument("-o", "--output", type=Path, default=PROGRAMS / "recordings", metavar="DIR")
    options = parser.parse_args()
    if unknown := set(options.agents) - drivers().keys():
        parser.error(f"there is no driver for {', '.join(sorted(unknown))}")
    failed = False
    for name in options.agents or drivers():
        folder = options.output.resolve() / name
        if (folder / "shop.git").is_dir():  # An earlier recording.
            shutil.rmtree(folder)
        desk = Desk(folder, drivers()[name], options.version)
        faults = drift(desk)
        print(*faults, f"== {desk.programs.parents[1].name}: {'DRIFTED' if faults else 'as expected'}", sep="\n")
        print(*desk.sessions, sep="\n", flush=True)
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
