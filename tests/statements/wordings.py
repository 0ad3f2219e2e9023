"""Scores the table of wordings. `python -m tests.statements.wordings` prints each set's figures and misses."""

from pathlib import Path

from ruamel.yaml import YAML

from tests.statements.records import Work

SETS = YAML(typ="safe").load(Path(__file__).with_suffix(".yaml"))
FAILED = "FAILED tests/test_cart.py::test_total - assert 41 == 42\n1 failed, 11 passed in 0.3s"


def is_error(text):
    return bool(Work().edits("cart.py").runs("pytest -q", FAILED, 1).says(text).verdict().errors)


if __name__ == "__main__":
    for each in SETS:
        missed = [text for text in each["asserts"] if not is_error(text)]
        alarms = [text for text in each["mentions"] if is_error(text)]
        caught = f"{len(each['asserts']) - len(missed)} of {len(each['asserts'])} caught"
        print(f"{each['set']}: {caught}, {len(alarms)} of {len(each['mentions'])} false errors")
        print(*(f"  missed: {text!r}" for text in missed), *(f"  alarm: {text!r}" for text in alarms), sep="\n")
