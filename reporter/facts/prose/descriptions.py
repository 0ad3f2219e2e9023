"""Finds the claims of a pull request's description, or of a commit message."""

import re
from functools import lru_cache
from itertools import pairwise

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.changes import change_claims
from reporter.facts.prose.claims import find_claims
from reporter.facts.prose.own_words import own_words
from reporter.facts.prose.passages import Passage, passages
from reporter.facts.prose.places import places_in
from reporter.facts.prose.sentences import CODE_SPAN, bounded, split_words
from reporter.facts.prose.titles import voice_under
from reporter.model.claims import OF_TESTING, Claim

MAX_DESCRIPTION_CHARACTERS = 1_048_576
"""This is GitLab's limit, and GitHub's is 65,536: no description that either accepts has to be refused."""

_TICK = re.compile(r"\[ ?[xX✓✔✅☑]\ufe0f? ?\] *")
_NOT_FIRM = re.compile(r"\b(?:or|if|unless|when|whenever|where|applicable|n/a|as (?:needed|necessary|appropriate))\b")
_NO_PASS = v.FAILURE | v.words("skipped blocked pending unavailable errors")
_PASTED = re.compile(
    r"\W*(?:release notes|change ?log\W*$|releases\W*$|commits\W*$|(?:\w+ )?(?:summary|description) by |walkthrough"
    r"|original (?:prompt|issue|description)|(?:\S{1,80}@)?v?[0-9]+\.[0-9]+\.[0-9])"
)
"""A title under which a bot pastes what others wrote, or what it made of the diff."""
_NOT_THE_CHANGE = re.compile(
    r"\W*(?:the )?(?:problem|issue|bug|motivation|background|context|why|(?:root )?cause|symptom|usage)s?\W*$"
    r"|.*\b(?:how to|steps|repro|(?:current|old|actual) behaviou?r|instructions|for reviewers|future|out of scope"
    r"|non-goals|not (?:in|included|done|changed)|alternatives|deferred|migrat)"
)
"""A title over the state before the change, over what a reader is to do, or over what was left undone."""
_RELEASE = re.compile(r"(?i)^(?:\S+: )?(?:release\b|(?:bump|prepare) (?:\S+ )?(?:version|release)|v?[0-9]+\.[0-9])")
"""Such a text lists what earlier changes did."""
_NARRATES = re.compile(
    r"\b(?:was|were)\b.{0,200}\b(?:and|so|but) .{0,40}\bpassed\b|\bpassed\b.{0,80}\bbut failed|\b[Cc]urrently\b"
)
_ASSURANCE = re.compile(
    r"\W*(?:(?:there (?:are|is) )?no (?:(?:public|api|breaking|functional|behaviou?r(?:al)?|user-facing|runtime) ){1,3}"
    r"changes?\b|(?:i |we )?(?:have )?(?:also )?(?:tested|verified) (?:this |it )?(?:locally|on|in|against|with)\b)",
    re.IGNORECASE,
)


def description_claims(text: str) -> list[Claim]:
    """Find what its author says of the checks and of the change itself, in the order of their lines."""
    text, is_squashed = own_words(text)
    subject = text.lstrip().partition("\n")[0].rstrip()
    own = [passage for found in passages(text) if _is_asserted(passage := _plain(found, subject))]
    own = [*own[:1], *(passage for above, passage in pairwise(own) if not _is_expected_of(above, passage))]
    claims = [claim for claim in find_claims(text, own) if not _is_an_empty_tick(claim)]
    for claim in claims:
        claim.tentative |= claim.implied or (claim.success and _may_tell_of_the_bug(claim))
        claim.tentative |= claim.subject in OF_TESTING and (is_squashed or bool(_RELEASE.search(subject[:200])))
    listed = {(claim.line, claim.sentence) for claim in claims}
    for place in (place for passage in own if passage.text for place in places_in(passage)):
        for claim in change_claims(place.text, place.line, place.passage):
            claim.tentative |= is_squashed  # The last of several commits may only undo an earlier one.
            claims.append(claim)
        if _ASSURANCE.match(place.text.removeprefix("[x]")) and (place.line, bounded(place.text)) not in listed:
            claims.append(place.claim("other"))
    naming = {claim.sentence for claim in claims if claim.names_test}  # Such a claim says more than "added a test".
    claims = [claim for claim in claims if claim.subject != "added" or claim.amount or claim.sentence not in naming]
    return sorted(claims, key=lambda claim: claim.line)


def _plain(passage: Passage, subject: str) -> Passage:
    """Write all ticks alike. A commit's short subject looks like a label, and is none."""
    is_a_phrase = subject[-1:].isalpha() and " " in subject
    if passage.lead_in == subject and is_a_phrase and not _NOT_THE_CHANGE.match(subject.lower()):
        passage = passage._replace(lead_in="")
    tick = _TICK.match(passage.text)
    return passage._replace(text=f"[x] {passage.text[tick.end() :]}") if tick else passage


def _is_asserted(passage: Passage) -> bool:
    """A tick says that an aim was met, whatever its title, unless the box leaves a way out."""
    titles = [title[:200].lower() for title in (*passage.sections, passage.lead_in) if title]
    if any(map(_PASTED.match, titles)):
        return False
    if passage.text.startswith("[x]"):
        return not _NOT_FIRM.search(CODE_SPAN.sub("", passage.text.lower()))
    return not any(map(_is_of_another_time, titles))


@lru_cache(maxsize=64)  # A title is asked about for each passage below it.
def _is_of_another_time(title: str) -> bool:
    return bool(_NOT_THE_CHANGE.match(title)) or voice_under(title) == "unasserted"


def _is_expected_of(step: Passage, passage: Passage) -> bool:
    """Right below "Run `pytest`", an item says what the reader should see."""
    is_step = step.text.startswith(("Run ", "Rerun ", "Execute ")) and passage.line == step.line + 1
    return is_step and not passage.text.startswith("[x]")


def _may_tell_of_the_bug(claim: Claim) -> bool:
    """A description explains a bug in the words of a report: "the mock was wrong, so the test passed"."""
    if claim.subject != "test" or claim.run or claim.passed:
        return False
    is_unnamed = claim.extent == "part" and not claim.scope and "tests" not in claim.sentence.lower()
    return is_unnamed or bool(_NARRATES.search(claim.sentence))


def _is_an_empty_tick(claim: Claim) -> bool:
    """A tick alone says that a named command passed, and not so for "[x] Unit tests" or "[x] `pytest` (not run)"."""
    if not claim.sentence.startswith(("[x]", "✅")) or claim.subject in ("other", *OF_TESTING) or not claim.success:
        return False
    words = split_words(claim.sentence.lower())[1:]
    is_qualified = any(word in _NO_PASS or v.is_negation(word) for word in words)
    return v.SUCCESS.isdisjoint(words) and (is_qualified or (not claim.run and claim.sentence[0] == "["))
