"""The findings on a bundle's assertions: the author's claims, the team's rules, and what the notes quote."""

from collections.abc import Iterator
from itertools import chain, repeat

from reporter.checks.case import Case, Outcome, Signal, check, outcome, view
from reporter.checks.catalogue import ASSERTION_FAILED, ASSERTION_UNPROVEN, NOTES_LINK
from reporter.checks.rule import Citation, Observation, Rule, from_settings, plural, quote
from reporter.checks.rulings import Ruling, Status, ruling_on
from reporter.model.assertions import DeclaredAssertion
from reporter.model.resolutions import Resolution, Sighting

Judged = tuple[DeclaredAssertion, Ruling]

_FAULTS: dict[Status, tuple[Rule, Outcome]] = {
    "failed": (ASSERTION_FAILED, "fail"),
    "unproven": (ASSERTION_UNPROVEN, "unknown"),
}


@view
def _all_judged(case: Case) -> list[Judged]:
    pairs = zip(case.declarations.assertions, chain(case.resolutions, repeat(Resolution())), strict=False)
    return [(assertion, ruling_on(assertion, found)) for assertion, found in pairs if applies(assertion, found)]


@view
def judgements(case: Case) -> list[Judged]:
    """Judge the author's claims and the team rules that apply."""
    return [pair for pair in _all_judged(case) if not pair[0].is_quotation]


@view
def quotations(case: Case) -> list[Judged]:
    """Give the judged assertions that are values or excerpts."""
    return [pair for pair in _all_judged(case) if pair[0].is_quotation]


def applies(assertion: DeclaredAssertion, resolution: Resolution) -> bool:
    """A team rule passes over a bundle that has no source of its kind, unless it asks for that very file."""
    if assertion.role != "team rule" or not resolution.selections or resolution.test_run:
        return True
    if assertion.found and assertion.found.subject == "source":
        return True
    return any(selection.witnesses or selection.gap for selection in resolution.selections)


@check
def assertions_hold(case: Case) -> Iterator[Observation]:
    for assertion, ruling in _all_judged(case):
        observed = observations_on(assertion, ruling)
        yield from from_settings(observed) if assertion.role == "team rule" else observed


def observations_on(assertion: DeclaredAssertion, ruling: Ruling) -> Iterator[Observation]:
    if ruling.status in _FAULTS:
        cited = [Citation(sighting.ref, _quoted(sighting)) for sighting in ruling.sightings]
        yield _FAULTS[ruling.status][0].broken(f"The {_fault(assertion, ruling)}: {ruling.why}.", *cited)
    elif ruling.status == "holds":
        yield from (ASSERTION_FAILED.passed(), ASSERTION_UNPROVEN.passed())


@check
def links_lead_somewhere(case: Case) -> Iterator[Observation]:
    if not (notes := case.declarations.notes):
        return
    for link in case.declarations.links:
        cited = Citation(notes.ref.model_copy(update={"line": link.line}), link.address)
        message = f"The notes link to {quote(link.address)}, which the report cannot show: {link.problem}."
        yield NOTES_LINK.expect(not link.problem, message, cited)


@outcome
def assertions_decide_the_outcome(case: Case) -> Iterator[Signal[Outcome]]:
    for assertion, ruling in _all_judged(case):
        if ruling.status in _FAULTS:
            ref = ruling.sightings[0].ref if ruling.sightings else None
            yield Signal(_FAULTS[ruling.status][1], f"the {_fault(assertion, ruling)}", ref)
    # That a run kept the team's rules does not make it a pass.
    if holding := sum(ruling.status == "holds" and not assertion.role for assertion, ruling in judgements(case)):
        yield Signal("pass", plural(holding, "assertion holds", "assertions hold"))


def _fault(assertion: DeclaredAssertion, ruling: Ruling) -> str:
    words = " ".join(assertion.says.replace("`", "").split()).rstrip(".")
    name = quote(assertion.id) if assertion.is_quotation else f"“{words}”"
    state = "unproven" if ruling.status == "unproven" else "broken" if assertion.role else "false"
    return f"{assertion.role or 'assertion'} {name} is {state}"


def _quoted(sighting: Sighting) -> str | None:
    return "\n".join(filter(None, (sighting.label, sighting.excerpt))) or None
