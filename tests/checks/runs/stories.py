"""Short sessions, read as the collector reads them."""

from reporter.checks.case import Case
from reporter.checks.judge import assess_case
from reporter.collect.intake import Intake
from reporter.model.base import Ref
from reporter.model.session import Command, Edit, Session

GREEN = "4 passed in 0.1s"
RED = "FAILED tests/test_cart.py::test_total - assert 0\n1 failed, 3 passed in 0.1s"
PASSED, FAILED = ("pytest", GREEN), ("pytest", RED, 1)


def story(*steps, cwd="/home/ann/shop"):
    """A step is the path of an edit, or a command with its output, its exit code and further fields."""
    intake = Intake.unredacted()
    intake.add(Session(ref=Ref(source="s"), id="s", runtime="x", cwd=cwd))
    for number, step in enumerate(steps, 1):
        place = {"ref": Ref(source="s", line=number), "session": "s", "step": 2 * number, "cwd": cwd}
        if isinstance(step, str):
            intake.add(Edit(**place, path=step, tool="write"))
            continue
        text, output, code, fields = (*step, *("", 0, {})[len(step) - 1 :])
        result = {"output": output, "exit_code": code, "failed": bool(code), "end_step": 2 * number + 1}
        intake.add(Command(**place, **result, **fields, text=text))
    return Case(intake.records)


def outcome(*steps):
    return assess_case(story(*steps)).verdict().outcome
