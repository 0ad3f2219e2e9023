"""The assertions that `reporter init` suggests for tracked work."""

from collections.abc import Iterator

from reporter.integrations.anvil.records import Lease, Submission, Task
from reporter.model.assertions import Assertion, Selector
from reporter.model.evidence import Records
from reporter.workflows.init.suggestions import as_code, as_glob, suggestions


@suggestions
def about_tasks(records: Records) -> list[Iterator[Assertion]]:
    return [_tracked_work(records), _unclaimed_tasks(records)]


def _tracked_work(records: Records) -> Iterator[Assertion]:
    for task, commands in {
        sent.task: sent.commands for sent in records.of(Submission) if sent.witness == "log"
    }.items():
        ran = [Selector(command=as_glob(command)) for command in commands[:1] if records.commands]
        lease, submit = (
            Selector(event=action, task=as_glob(task)) for action in ("claim.created", "evidence.submitted")
        )
        steps = "claimed, then verified, then submitted" if ran else "claimed, then submitted"
        yield Assertion(says=f"{as_code(task)} was {steps}", order=[lease, *ran, submit])


def _unclaimed_tasks(records: Records) -> Iterator[Assertion]:
    for task in sorted({task.id for task in records.of(Task)} - {lease.task for lease in records.of(Lease)}):
        yield Assertion(
            says=f"{as_code(task)} stayed unclaimed", never=Selector(event="claim.created", task=as_glob(task))
        )
