"""Finds the claims of a pull request's description, or of a commit message."""

import re
from collections.abc import Iterator
from functools import lru_cache

from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.changes import change_claims
from reporter.facts.prose.claims import find_claims
from reporter.facts.prose.own_words import own_words
from reporter.facts.prose.passages import Passage, passages
from reporter.facts.prose.sentences import MAX_SENTENCE, bounded, sentences, split_words
from reporter.facts.prose.voice import voice_under
from reporter.model.claims import Claim

MAX_DESCRIPTION_CHARACTERS = 1_048_576
"""This is GitLab's limit, and GitHub's is 65,536: no description that either accepts has to be refused."""

_TICK = re.compile(r"\[ ?[xX✓✔✅] ?\] *")
_NOT_FIRM = re.compile(r"\b(?:or|if|unless|when|whenever|where|applicable|n/a|as (?:needed|necessary|appropriate))\b")
_PASTED = re.compile(
    r"\W*(?:release notes|change ?log\W*$|releases\W*$|commits\W*$|(?:\w+ )?(?:summary|description) by |walkthrough"
    r"|original (?:prompt|issue|description)|(?:\S{1,80}@)?v?[0-9]+\.[0-9]+\.[0-9])"
)
"""A title under which a bot pastes what others wrote, or what it made of the diff."""
_NOT_THE_CHANGE = re.compile(
    r"\W*(?:the )?(?:problem|issue|bug|motivation|background|context|why|root cause|cause|symptoms?|usage|migration)s?\W*$"
    r"|.*\b(?:how to|steps|repro|(?:current|old|actual) behaviou?r|instructions|for reviewers|future|out of scope"
    r"|non-goals|not (?:in|included|done|changed)|alternatives|deferred)"
)
_ASSURANCE = re.compile(
    r"\W*(?:(?:there (?:are|is) )?no (?:(?:public|api|breaking|functional|behaviou?r(?:al)?|user-facing|runtime) ){1,3}"
    r"changes?\b|(?:i |we )?(?:have )?(?:also )?(?:tested|verified) (?:this |it )?(?:locally|on|in|against|with)\b)",
    re.IGNORECASE,
)


def description_claims(text: str) -> list[Claim]:
    """Find what its author says of the checks and of the change itself, in the order of their lines."""
    text = own_words(text)
    own = [passage for passage in map(_plainly_ticked, passages(text)) if _is_asserted(passage)]
    claims = [claim for claim in find_claims(text, own) if not _is_only_a_topic(claim)]
    listed = {(claim.line, claim.sentence) for claim in claims}
    for passage, sentence, line in _sentences(own):
        said = Claim(sentence=bounded(sentence), line=line, subject="other")
        claims += change_claims(sentence, said, passage)
        if _ASSURANCE.match(sentence.removeprefix("[x]")) and (line, said.sentence) not in listed:
            claims.append(said)
    return sorted(claims, key=lambda claim: claim.line)


def _plainly_ticked(passage: Passage) -> Passage:
    tick = _TICK.match(passage.text)
    return passage._replace(text=f"[x] {passage.text[tick.end() :]}") if tick else passage


def _is_asserted(passage: Passage) -> bool:
    """A tick says that an aim was met, whatever its title, unless the box leaves a way out."""
    titles = [title[:200].lower() for title in (*passage.sections, passage.lead_in) if title]
    if any(map(_PASTED.match, titles)):
        return False
    if passage.text.startswith("[x]"):
        return not _NOT_FIRM.search(passage.text.lower())
    nearest = titles[len(passage.sections) - 1 :] if passage.sections else titles
    return passage.text.startswith("✅") or not (
        any(map(_is_of_another_time, nearest)) or any(map(_NOT_THE_CHANGE.match, titles[1:]))
    )


@lru_cache(maxsize=64)  # A title is asked about for each passage below it.
def _is_of_another_time(title: str) -> bool:
    return bool(_NOT_THE_CHANGE.match(title)) or voice_under(title) == "unasserted"


def _is_only_a_topic(claim: Claim) -> bool:
    """A ticked "Unit tests" or "Build" says what kind of change it is, and not that anything passed."""
    if not claim.sentence.startswith("[x]") or claim.run or claim.subject == "other":
        return False
    return v.SUCCESS.isdisjoint(split_words(claim.sentence[3:].lower()))


def _sentences(own: list[Passage]) -> Iterator[tuple[Passage, str, int]]:
    for passage in own:
        for sentence, lines in sentences(passage.text):
            if len(sentence) <= MAX_SENTENCE and not sentence.rstrip("*_)").endswith("?"):
                yield passage, sentence, passage.line + lines
