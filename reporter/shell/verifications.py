"""The runs on a command line, each with what the output says of it."""

import re

from reporter.model.verification import TestSummary, Verification
from reporter.shell.line import ShellLine


def read_verifications(line: ShellLine, output: str) -> list[Verification]:
    """Each test, lint, type-check or build run on the line."""
    runs = [Verification(kind="test", tool="pytest", text=" ".join(a)) for a in line.commands if a[0] == "pytest"]
    for run in runs:
        run.status = "own" if len(line.commands) == 1 else "hidden"
        counts = {word: int(n) for n, word in re.findall(r"\b(\d{1,9}) (passed|failed|skipped)", output[-300:])}
        if counts:
            run.summary = TestSummary.model_validate(counts)
    return runs
