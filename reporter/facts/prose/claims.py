"""Finds the checkable claims in a text."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from reporter.facts.prose import hints
from reporter.facts.prose import vocabulary as v
from reporter.facts.prose.admissions import admits_no_rerun, admitted_failures
from reporter.facts.prose.anchors import is_anchored
from reporter.facts.prose.grammar import StatedResult, verdicts
from reporter.facts.prose.ids import find_ids
from reporter.facts.prose.languages import is_foreign
from reporter.facts.prose.listed_runs import listed_runs, pasted_count
from reporter.facts.prose.passages import Passage, passages
from reporter.facts.prose.places import Place, places_in
from reporter.facts.prose.proofs import may_tell_of_proof, proofs
from reporter.facts.prose.qualifiers import has_exception, part_named_after, setting_of
from reporter.facts.prose.sentences import Sentence, as_written, bounded, until
from reporter.facts.prose.subjects import Phrase
from reporter.facts.prose.titles import Voice, shown_under, voice_under
from reporter.facts.prose.voice import voice_of, weakest
from reporter.facts.prose.work import may_tell_of_work, work_claims
from reporter.model.claims import OF_WORK, Claim, Subject

_NUMBER = f"([0-9]{{1,7}}|{'|'.join(v.NUMBERS)})"
_ADDED = re.compile(rf"\b(?:(?:added|wrote|created) (?:\S{{1,80}} ){{0,4}}?\**{_NUMBER}\b|{_NUMBER} new\b)")
_UNSEEN_CHECK = re.compile(
    r"(?:^\W*|\bI(?:'ve| have| also)* |\band )(?:(?:manually|visually) (?:tested|checked|verified|confirmed)"
    r"|(?:tested|checked|verified|confirmed)\b[^.;]{0,80}\b(?:manually|visually|by hand|in (?:the|a) browser))"
    r"|^\W*(?:the )?CI (?:run |build )?(?:is (?:now )?(?:green|passing)|passe[sd])\b",
    re.IGNORECASE,
)
_CEILINGS = v.words("ceiling ceilings")
_OUR_CEILINGS = v.words("risk blast blast-radius my configured")
_WITHIN = v.words("within under below inside respected honoured honored")
_OUR_GATES = v.words("evidence anvil anvil's strict")


def find_claims(text: str, within: Iterable[Passage] | None = None, *, is_aside: bool = False) -> list[Claim]:
    """Find the successes that a text states and, if there are any, the failures that it admits beside them.

    Given some of the text's passages, it reads only those. A remark within a turn `is_aside`, and reports on no work.
    """
    lowered = text.lower()
    may_be_of_checks, may_be_of_work = hints.may_claim(lowered), not is_aside and may_tell_of_work(lowered)
    if not (may_be_of_checks or may_be_of_work):
        return []
    own = list(passages(text) if within is None else within)
    of_work = list(work_claims(own, is_written=within is not None)) if may_be_of_work else []
    passes = [claim for claim in of_work if claim.subject == "test"]
    claims = _of_checks(text, own, passes) if may_be_of_checks or passes else []
    return sorted([*claims, *(claim for claim in of_work if claim.subject != "test")], key=lambda claim: claim.line)


def _of_checks(text: str, own: list[Passage], passes: list[Claim]) -> list[Claim]:
    places = list(_places_of_checks(own))
    claims = [claim for place in places for claim in _stated(place)]
    known = {claim.sentence for claim in claims if claim.subject == "test"}
    claims += [claim for claim in passes if claim.sentence not in known]
    claims += [place.claim("other") for place in places if _UNSEEN_CHECK.search(place.text)]
    if not any(claim.success for claim in claims):
        return []
    claims += [claim for place in places for claim in _admitted(place)]
    dated = admits_no_rerun(text)
    added = _added_counts(text) if any(claim.passed for claim in claims) else ()
    for claim in claims:
        claim.dated = dated
        if claim.passed in added:
            claim.extent = "part"
    return claims


def _places_of_checks(own: list[Passage]) -> Iterator[Place]:
    for before, passage in pairwise([Passage("", 0), *own]):
        label, is_next_item = passage.label, (before.lead_in, before.heading) == (passage.lead_in, passage.heading)
        if (hints.may_list_runs(label.lower()) and shown_under(label)) or hints.may_matter(passage.text.lower()):
            yield from places_in(passage, before.text if is_next_item else "")


def find_note_claims(text: str) -> list[Claim]:
    """An author's notes also answer for the ids that they give and the test counts that they paste."""
    pasted = [
        Claim(sentence=bounded(line), line=number, subject="test", extent="part", passed=int(count))
        for passage in passages(text)
        for number, line in enumerate(passage.code.split("\n"), passage.line)
        if (count := pasted_count(line))
    ]
    claims = (claim for claim in find_claims(text) if claim.subject not in OF_WORK)
    return sorted([*claims, *pasted, *find_ids(text)], key=lambda claim: claim.line)


def _added_counts(text: str) -> set[int]:
    """After "I added 4 tests", "all 4 pass" is about those."""
    numbers = (match[1] or match[2] for match in _ADDED.finditer(text.lower()))
    return {int(number) if number.isdigit() else v.NUMBERS[number] for number in numbers}


def _stated(place: Place) -> Iterator[Claim]:
    may_state = hints.may_state_success(lowered := place.text.lower())
    if not (may_state or hints.may_list_runs(f"{lowered} {place.passage.label.lower()}")):
        return
    sentence = place.sentence()
    context = {voice_under(label) for label in (place.passage.heading, place.passage.lead_in) if label}
    if "✅" in sentence.lowered:
        context.discard("unasserted")  # A tick says that the aim was met.
    if "unasserted" in context:
        return
    claims: list[Claim] = []
    for verdict in verdicts(sentence) if may_state else ():
        voice = weakest({*context, voice_of(sentence, verdict.phrase.start, verdict.index)})
        for claim in _claims_of(place, sentence, verdict, voice):
            if claim not in claims:
                claims.append(claim)
    if "reported" not in context and all(claim.success and claim.subject != "other" for claim in claims):
        claims = _with_listed_runs(place, sentence, claims)
    yield from claims
    if _keeps_to_ceiling(sentence):
        yield place.claim("ceiling")


def _with_listed_runs(place: Place, sentence: Sentence, claims: list[Claim]) -> list[Claim]:
    label = "" if place.previous and not place.passage.code else place.passage.label
    subjects = {claim.subject for claim in claims}
    is_planned = any(voice_under(title) == "unasserted" for title in place.passage.sections)
    for phrase, showing in listed_runs(sentence, shown_under(label) if label and not is_planned else None):
        if all(claim.run != phrase.run for claim in claims) if phrase.run else phrase.subject not in subjects:
            claim = _pass_of(place, phrase)
            # A list does not say that the linter saw the last edit too, and a noun may be listed as work done.
            claim.implied |= showing == "implied" or phrase.subject not in ("test", "checks") or not phrase.run
            if shown_under(label) and v.SUCCESS.isdisjoint(sentence.lowered):
                claim.sentence = bounded(f"{label.strip('*:_ ')[-60:]}: {place.text}")  # Alone, it would say nothing.
            claims.append(claim)
    return claims


def _claims_of(place: Place, sentence: Sentence, verdict: StatedResult, voice: Voice) -> Iterator[Claim]:
    phrase = verdict.phrase
    if verdict.negated or phrase.passed == 0:
        yield place.claim(phrase.subject, success=False)
        return
    if voice == "reported":
        yield place.claim("other")
    if voice != "own":
        return
    if phrase.scope and _is_another_kind(phrase.subject, phrase.scope[-1].lower()):
        return
    excepted = has_exception(sentence, verdict)
    if (setting := setting_of(sentence, verdict)) and phrase.subject == "test":
        phrase.narrow(*(word for word in setting if word.startswith("`-")))
    if part := part_named_after(sentence, verdict):
        phrase.narrow(*part)
    if excepted or phrase.short:
        phrase.narrow()
        yield place.claim(phrase.subject, success=False)
    if excepted and "but" in sentence.lowered:
        phrase.passed = None
    claim = _pass_of(place, phrase)
    claim.tentative = not is_anchored(sentence, phrase.start, verdict.index, place.passage, place.above)
    claim.implied |= verdict.is_loose
    yield claim


def _pass_of(place: Place, phrase: Phrase) -> Claim:
    return place.claim(
        phrase.subject,
        extent=phrase.extent,
        scope=[as_written(word, place.text) for word in phrase.scope],
        run=phrase.run and phrase.run.model_copy(deep=True),
        passed=phrase.passed if phrase.subject == "test" else None,
        implied=is_foreign(place.text),
    )


def _is_another_kind(subject: Subject, modifier: str) -> bool:
    """Such as health checks and quality gates. A gate may also go by its task's id."""
    if subject == "gate":
        return modifier not in _OUR_GATES and not any(map(str.isdigit, modifier))
    return subject == "checks" and modifier not in {"local", "quality", "static", "verification"}


def _keeps_to_ceiling(sentence: Sentence) -> bool:
    for before in (sentence.lowered[:at] for at, word in enumerate(sentence.lowered) if word in _CEILINGS):
        if not _OUR_CEILINGS.isdisjoint(near := before[-5:]):
            if _WITHIN.isdisjoint(near):
                return bool(re.search(r"\b(?:not|never|didn't) (?:exceed|breach)", " ".join(before[-7:])))
            is_fact = v.MODALS.isdisjoint(before) and not any(map(v.is_negation, before))
            return is_fact and {"if", "to", "unless", "whether"}.isdisjoint(until(near, _WITHIN))
    return False


def _admitted(place: Place) -> Iterator[Claim]:
    if hints.may_admit_failure(text := place.text.lower()):
        on_purpose = {at for at, _ in proofs(place.sentence())} if may_tell_of_proof(text) else set()
        failing = list(admitted_failures(Sentence.of(place.text), on_purpose))
        for subject, phrase in {phrase.subject: phrase for phrase in failing}.items():
            run = phrase.run if len(failing) == 1 else None
            yield place.claim(subject, success=False, run=run and run.model_copy(deep=True))
