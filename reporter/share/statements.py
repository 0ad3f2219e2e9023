"""What is shared of what was said: the sentences that claim or admit something, and the prompts that were kept."""

from collections.abc import Iterator

from reporter.checks.case import Case
from reporter.checks.claims.admissions import admissions_in
from reporter.checks.claims.judged import counted
from reporter.checks.claims.judgement import SYSTEM_SUBJECTS
from reporter.model.claims import EXCUSES, OF_DEEDS, Claim, Subject
from reporter.model.session import Statement

_CLAIMING = ("agent", "pull-request", "commit")


def shared_statements(case: Case, *, is_settled: bool) -> Iterator[Statement]:
    """A message with nothing to share stays, empty, where it ends a turn or a session.

    With `is_settled`, the claims that an integration's records answer have been judged, and those records are gone.
    """
    spoken = [said for said in case.records.statements if said.speaker in _CLAIMING]
    last = {id(said) for said in {(said.session, said.speaker, said.inherited): said for said in spoken}.values()}
    for said in case.records.statements:
        if said.speaker == "user":  # The `prompts` setting has let it through.
            yield said
        elif said.speaker in _CLAIMING:
            claims = [claim for claim in said.claims if not (is_settled and claim.subject in SYSTEM_SUBJECTS)]
            listed = {claim.subject for claim in claims if id(claim) in counted(case)}
            claims = [claim for claim in claims if _is_needed(case, said, claim, listed)]
            sentences = (claim.sentence for claim in said.claims if claim in claims or claim.subject in SYSTEM_SUBJECTS)
            text = _joined([*admissions_in(case, said), *sentences], said.text)
            if text or said.ends_turn or id(said) in last:
                yield said.model_copy(update={"text": text, "claims": claims})


def _is_needed(case: Case, said: Statement, claim: Claim, listed: set[Subject]) -> bool:
    """Of an agent's deeds, only those are shared that still count, with what it owns up to beside them."""
    if said.is_of_the_change or claim.subject not in (*OF_DEEDS, *EXCUSES):
        return True
    return id(claim) in counted(case) or (claim.subject in listed and not claim.success)


def _joined(sentences: list[str], whole: str) -> str:
    distinct = dict.fromkeys(sentence.strip() for sentence in sentences)
    apart = (one for one in distinct if not any(one != other and one in other for other in distinct))
    return "\n\n".join(sorted(apart, key=whole.find))
