"""Scores the table of wordings. `python -m tests.statements.wordings` prints each batch's figures and misses."""

from pathlib import Path

from ruamel.yaml import YAML

from tests.statements.records import Work

BATCHES = YAML(typ="safe").load(Path(__file__).with_suffix(".yaml"))
FAILED = "FAILED tests/test_cart.py::test_total - assert 41 == 42\n1 failed, 11 passed in 0.3s"


def is_error(text):
    return bool(Work().edits("cart.py").runs("pytest -q", FAILED, 1).says(text).verdict().errors)


if __name__ == "__main__":
    for batch in BATCHES:
        missed = [text for text in batch["asserts"] if not is_error(text)]
        alarms = [text for text in batch["mentions"] if is_error(text)]
        caught = f"{len(batch['asserts']) - len(missed)} of {len(batch['asserts'])} caught"
        print(f"Batch {batch['batch']}: {caught}, {len(alarms)} of {len(batch['mentions'])} false errors")
        print(*(f"  missed: {text!r}" for text in missed), *(f"  alarm: {text!r}" for text in alarms), sep="\n")
