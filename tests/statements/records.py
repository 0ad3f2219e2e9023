"""Builds records directly, for cases that need several sessions or sources."""

from datetime import timedelta

from reporter.checks.case import Case
from reporter.checks.judge import assess_case
from reporter.collect.commands import Examiner
from reporter.facts.prose.claims import find_claims, find_note_claims
from reporter.model.base import Ref
from reporter.model.declarations import Declarations
from reporter.model.evidence import Records
from reporter.model.session import Command, Edit, Session, Statement
from tests.world import START

PASSED = ("pytest", "4 passed in 0.1s")
FAILED = ("pytest", "FAILED tests/test_cart.py::test_total - assert 0\n1 failed, 3 passed in 0.1s", 1)


class Work:
    """Each step takes a second. `by` is the session; None is a capture."""

    def __init__(self, *sessions):
        self.records, self.clock = Records(), 0
        for session in sessions or ["main"]:
            name, _, parent = session.partition("<")
            self.records.add(Session(ref=Ref(source=name), id=name, runtime="x", parent=parent or None, cwd="/shop"))

    def place(self, by, second=None):
        self.clock += 2
        at = START + timedelta(seconds=self.clock if second is None else second)
        return {"ref": Ref(source=by or "capture", line=self.clock), "session": by, "step": self.clock, "at": at}

    def runs(self, text, output="", code=0, by="main", second=None):
        result = {"exit_code": code, "failed": bool(code), "output": output, "end_step": self.clock + 3}
        command = Command(**self.place(by, second), **result, text=text, cwd="/shop")
        for record in (*Examiner(()).examine(command), command):
            self.records.add(record)
        return self

    def edits(self, path, by="main", **facts):
        self.records.add(Edit(**self.place(by), path=path, tool="write", cwd="/shop", **facts))
        return self

    def says(self, text, by="main"):
        said = Statement(**self.place(by), speaker="agent", text=text, claims=find_claims(text), ends_turn=True)
        self.records.add(said)
        return self

    def answers(self, text, session="main"):
        place = self.place("envelope") | {"session": session}
        self.records.add(Statement(**place, speaker="envelope", text=text, claims=find_claims(text)))
        return self

    def verdict(self, notes=None, earlier=()):
        said = notes and Statement(ref=Ref(source="n.md"), speaker="notes", text=notes, claims=find_note_claims(notes))
        attempts = [each.records for each in earlier]
        return assess_case(Case(self.records, Declarations(notes=said), earlier_attempts=attempts)).verdict()


def found(verdict):
    return [(each.rule, each.severity) for each in verdict.findings]
