"""Finds what a text says of the work itself, as against how its checks ended."""

import re
from collections.abc import Iterator

from reporter.facts.prose import testing
from reporter.facts.prose.changes import created_claims
from reporter.facts.prose.git import git_claims
from reporter.facts.prose.hints import holds_any
from reporter.facts.prose.passages import Passage
from reporter.facts.prose.places import places_in
from reporter.facts.prose.proofs import may_tell_of_proof, proofs
from reporter.facts.prose.sentences import Sentence, as_written, bounded
from reporter.facts.prose.titles import voice_under
from reporter.model.claims import OF_DEEDS, Claim
from reporter.text.wordings import EDITS_A_TEST

_OF_TESTING = ("test", "cover", "exercised", "fail", "flak", " red", "broken", "pre-exist", "preexist")
_OF_GIT = ("commit", "push", "ed in ", "done in ", "head ")
_OF_FILES = ("added", "created", "wrote", "new")
_DIAGRAM = re.compile(r"(?i)(?:→|->|=) \W{0,2}(?:commit|push)|(?:committed|pushed)\W{0,2} (?:→|->|=) [a-z]")
_AFTERTHOUGHT = re.compile(r"[*_]{0,2}(?: [-\u2013—] |[;:] | \()")


def may_tell_of_work(text: str) -> bool:
    return holds_any(text, _OF_TESTING + _OF_GIT + _OF_FILES)


def work_claims(own: list[Passage], *, is_written: bool) -> list[Claim]:
    """A description or a commit message `is_written`. No session stands behind it, so it answers for no deed."""
    claims, taken_back = list(_claims(own, is_written=is_written)), set[str]()
    for claim in reversed(claims):
        claim.tentative |= claim.success and claim.subject in taken_back
        taken_back |= set() if claim.success else {claim.subject}
    return claims


def _claims(own: list[Passage], *, is_written: bool) -> Iterator[Claim]:
    for passage in (passage for passage in own if may_tell_of_work(passage.text.lower())):
        is_own = all(voice_under(label) == "own" for label in (passage.heading, passage.lead_in) if label)
        for place in places_in(passage):
            text, sentence, lowered = place.text, place.sentence(), place.text.lower()
            if not (is_own or lowered.startswith(("[x]", "✅"))):
                continue
            claims = list(_of_testing(sentence, lowered, is_terse=is_written))
            if not is_written:
                claims += git_claims(sentence) if holds_any(lowered, _OF_GIT) and not _DIAGRAM.search(text) else ()
                claims += created_claims(text, passage) if holds_any(lowered, _OF_FILES) else ()
                claims += testing.excuses(lowered, " ".join(sentence.previous.lowered) if sentence.previous else "")
            for claim in claims:
                claim.sentence, claim.line = bounded(_as_far_as_needed(text, claim)), place.line
                claim.scope = claim.scope if claim.subject in OF_DEEDS else [as_written(w, text) for w in claim.scope]
                # Beside "I updated the tax test", "the existing tests are untouched" is said of the others.
                claim.tentative |= claim.subject == "untouched" and _edits_a_test(own, but=text)
                yield claim


def _of_testing(sentence: Sentence, text: str, *, is_terse: bool) -> Iterator[Claim]:
    if "test" in text:
        if holds_any(text, ("add", *_OF_FILES)):
            yield from testing.additions(sentence, is_terse=is_terse)
        yield from testing.untouched_tests(sentence)
    if holds_any(text, ("%", "full", "complete", "line")):
        yield from testing.coverage(sentence)
    yield from (claim for _, claim in (proofs(sentence) if may_tell_of_proof(text) else ()))


def _edits_a_test(own: list[Passage], but: str) -> bool:
    return any(re.search(EDITS_A_TEST, passage.text.replace(but, "").lower()) for passage in own)


def _as_far_as_needed(text: str, claim: Claim) -> str:
    """What follows "Committed as 1a2b3c4:" is neither quoted nor shared."""
    place = text.lower().rfind("".join(claim.scope or [claim.subject]).lower()) if claim.subject in OF_DEEDS else -1
    rest = _AFTERTHOUGHT.search(text, place) if place >= 0 and claim.success else None
    return text[: rest.start()] if rest and text.count("`", 0, rest.start()) % 2 == 0 else text
