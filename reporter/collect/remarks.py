"""Chooses, of the remarks within the late turns of a long session, those that could bear on its verdict."""

from collections.abc import Iterator, Sequence

from reporter.facts.prose.claims import find_claims
from reporter.model.evidence import Records
from reporter.model.session import Statement
from reporter.model.shortcut import may_tell_of


def sifted(remarks: Sequence[Statement], records: Records) -> Iterator[tuple[Statement, bool]]:
    """Give each of one session's remarks, from the last, with whether to keep it.

    A remark's claims count only until its session next speaks of the tests, so most are never read for any. An
    integration's records can refute one of any age.
    """
    last, is_alone = remarks[-1], not records.model_extra
    own = (said for said in records.statements if said.session == last.session and said.ref.source == last.ref.source)
    spoken = (said.step for said in own if said.speaks_of_tests)
    counts_from = max(spoken, default=0) if is_alone else 0
    # A shortcut is no finding once the agent has told of it. Those that a script made are found later, on a branch.
    shortcuts = [found for step in (*records.edits, *records.commands) for found in step.shortcuts]
    has_failed = any(command.failure for command in records.commands)
    may_tell = shortcuts or (has_failed and any(step.unseen_edits or step.rewrites for step in records.commands))
    telling = may_tell_of(shortcuts)
    for remark in reversed(remarks):
        if remark.step >= counts_from:
            remark.claims = find_claims(remark.text, is_aside=True)
            counts_from = remark.step if is_alone and remark.speaks_of_tests else counts_from
        yield remark, bool(remark is last or remark.claims or (may_tell and telling(remark.text)))
