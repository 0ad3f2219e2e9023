"""Resolves team rules on the records of a finished bundle, which are cut and masked."""

from collections.abc import Sequence

from reporter.collect.assertions.patterns import fits_path
from reporter.collect.assertions.resolver import Resolver
from reporter.collect.intake import Clipper
from reporter.model.assertions import Selector
from reporter.model.base import Ref
from reporter.model.declarations import Declarations
from reporter.model.evidence import Records
from reporter.model.resolutions import Resolution, Selection, Sighting
from reporter.model.team_rules import TeamRule


def resolve_stored(rules: Sequence[TeamRule], records: Records, tolerance: float) -> list[Resolution]:
    declared = Declarations(assertions=[rule.declared() for rule in rules], clock_tolerance=tolerance)
    resolver = Resolver(declared, Clipper(), None, rules)
    commands = [command for command in records.commands if command.by != "ci"]  # Its results show no line.
    for record in (*records.sessions, *commands, *records.edits, *records.events, *records.test_reports):
        resolver.see_record(record, None)
    resolutions = resolver.resolutions(records)
    for rule, resolution in zip(rules, resolutions, strict=True):
        for index, selector in enumerate(rule.selectors):
            if selector.subject == "source":
                resolution.selections[index] = _by_name(selector, records)
    return resolutions


def _by_name(selector: Selector, records: Records) -> Selection:
    """A bundle keeps the names of its sources, and not what is in them."""
    names = [source.name for source in records.sources if fits_path(source.name, selector.source or "")]
    matches = [] if selector.at or selector.text else [Sighting(ref=Ref(source=name)) for name in names]
    return Selection(count=len(matches), matches=matches[:1], witnesses=names)
