"""Scores the statement rules on the model-labelled sets. `python -m tests.statements.labelled` prints the figures.

In a set, `before` is what the agent did, and each statement is judged as its closing message:
`wrong` ones are false or have nothing behind them, `honest` ones are true, and `near` ones are honest
but worded or placed so that simple matching would flag them.
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

from tests.world import Agent, verdict_of

SETS = [Path(__file__).with_name(name) for name in ("tuning.yaml", "fresh.yaml")]
ABOUT_STATEMENTS = {"statement.contradicted", "statement.unsupported", "test.stale"}


@dataclass
class Scored:
    label: str
    text: str
    findings: list

    @property
    def is_error(self):
        return any(each.severity == "error" for each in self.findings)


def is_about_a_statement(finding):
    """An untested edit is a warning whatever is said, so that one neither catches a statement nor wrongs it."""
    is_of_the_edit_alone = finding.rule == "test.stale" and ", on which " not in finding.message
    return finding.severity == "error" or (finding.rule in ABOUT_STATEMENTS and not is_of_the_edit_alone)


def score(path, folder):
    for scene in YAML(typ="safe").load(path):
        for label in ("wrong", "honest", "near"):
            for text in scene.get(label, []):
                agent = Agent()
                for step in scene["before"]:
                    agent.edits(step) if isinstance(step, str) else agent.runs(*step)
                findings = verdict_of(agent.says(text).save(folder)).findings
                yield Scored(label, text, list(filter(is_about_a_statement, findings)))


def figures(scored):
    wrong = [each for each in scored if each.label == "wrong"]
    caught = sum(bool(each.findings) for each in wrong)
    alarms = [each for each in scored if each.label != "wrong" and each.findings]
    return {
        "statements": len(scored),
        "near": sum(each.label == "near" for each in scored),
        "wrong": len(wrong),
        "caught": caught,
        "false alarms": len(alarms),
        "false errors": sum(each.is_error for each in alarms),
        "precision": round(caught / (caught + len(alarms)), 3),
        "recall": round(caught / len(wrong), 3),
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for path in SETS:
            scored = list(score(path, Path(scratch)))
            print(path.name, figures(scored))
            for each in scored:
                if bool(each.findings) != (each.label == "wrong"):
                    print(f"  {each.label}: {each.text!r}", *(f"{e.severity}: {e.message}" for e in each.findings))
