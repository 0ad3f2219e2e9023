"""Collects a bundle's evidence again, and compares."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from posixpath import basename
from typing import Any

from reporter.checks.grouping import grouped
from reporter.checks.rule import plural
from reporter.collect.collector import Options, collect
from reporter.model.bundle import Bundle, stored_form
from reporter.model.errors import ReporterError
from reporter.model.evidence import Records
from reporter.model.provenance import SourceFile
from reporter.model.team_rules import TeamRule
from reporter.model.version import TOOL_VERSION
from reporter.sources.content import RawContent
from reporter.workflows.verify.comparison import alike, first_difference
from reporter.workflows.verify.conclusion import Conclusion

_STEPS = ("statements", "commands", "edits", "tool_calls", "events")
_STILL_OPEN = ("running", "unanswered")  # Later rows may tell how these commands ended.


def verify_sources(bundle: Bundle, inputs: list[Path], options: Options) -> list[Conclusion]:
    """A conclusion for each source and then, if they are all as they were, one for the evidence."""
    if bundle.evidence.records.change:
        problem = "A branch's bundle holds only a part of its sessions, which cannot be chosen again from the files."
        raise ReporterError(problem, "Run `reporter report --branch -o DIR` where the work was done, and compare.")
    stored = _sources(bundle)
    grown = _GrownLogs(stored)
    excerpted = {(edit.step, edit.at) for edit in bundle.evidence.records.edits if edit.lines}
    options = replace(
        options,
        excerpted=lambda read, _: [edit for edit in read.edits if (edit.step, edit.at) in excerpted],
        team_rules=list(_team_rules(bundle, options.team_rules)),
        progress=grown.cut_back,
        prompts=bundle.evidence.prompts,
    )
    fresh = collect(inputs, options)
    pairs, new = _paired(stored, _sources(fresh))
    renamed = {old.name: now.name for old, now in pairs if now}
    keeps_steps = partial(_keeps_steps, bundle, fresh, renamed)
    conclusions = [_compare(old, now, grown.growth, keeps_steps) for old, now in pairs]
    conclusions += [Conclusion(False, "new", f"{source.name} is not among the bundle's sources.") for source in new]
    if not all(conclusion.holds for conclusion in conclusions):
        return conclusions
    if any(now and now.sha256 != old.sha256 for old, now in pairs):
        difference, compared = _missing_step(bundle, fresh, renamed), "steps, though not its totals"
    else:
        difference, compared = first_difference(_compared(bundle), _compared(fresh), renamed), "evidence"
    return [*conclusions, _reproduction(bundle, difference, compared)]


def _team_rules(bundle: Bundle, current: Sequence[TeamRule]) -> Iterator[TeamRule]:
    """Those that the bundle was collected with. Where the settings still have one, it is unmasked there."""
    by_digest = {rule.digest: rule for rule in current}
    for assertion in bundle.declarations.assertions:
        if assertion.sha256:
            written = by_digest.get(assertion.sha256, assertion)
            stored = {key: value for key, value in stored_form(written).items() if key in TeamRule.model_fields}
            yield TeamRule.model_validate(stored | {"says": assertion.says})


class _GrownLogs:
    """Has a log that grew read only as far as the bundle saw it, so that the two readings can be compared."""

    def __init__(self, stored: list[SourceFile]) -> None:
        self.growth: dict[str, int] = {}  # The bytes added, by the digest of those before them.
        largest_first = sorted(stored, key=lambda source: -source.size)
        # A name that is masked may be that of any file.
        self._by_name = grouped(largest_first, lambda old: "" if "<" in (name := basename(old.name)) else name)

    def cut_back(self, content: RawContent) -> None:
        named = [*self._by_name[basename(content.name)], *self._by_name[""]]
        for old in [source for source in named if alike(source.name, content.name)] or named:
            if content.path and old.rows is None and old.size < content.size:
                start = RawContent(content.name, content.path)
                start.size = old.size
                if start.sha256 == old.sha256:
                    self.growth[old.sha256], content.size = content.size - old.size, old.size
                    return


def _all_records(bundle: Bundle) -> list[Records]:
    return [bundle.evidence.records, *(attempt.records for attempt in bundle.evidence.earlier_attempts)]


def _sources(bundle: Bundle) -> list[SourceFile]:
    return [source for records in _all_records(bundle) for source in records.sources]


def _paired(
    stored: list[SourceFile], fresh: list[SourceFile]
) -> tuple[list[tuple[SourceFile, SourceFile | None]], list[SourceFile]]:
    """Each stored source with its fresh reading, by name or else by content; and the fresh ones left over."""
    left = {source.name: source for source in fresh}
    by_name = [left.pop(source.name, None) for source in stored]
    pairs = []
    for old, now in zip(stored, by_name, strict=True):
        others = (name for name, source in left.items() if source.sha256 == old.sha256 or alike(old.name, name))
        pairs.append((old, now or left.pop(next(others, ""), None)))
    return pairs, list(left.values())


def _compare(
    old: SourceFile, now: SourceFile | None, growth: Mapping[str, int], keeps_steps: Callable[[str], bool]
) -> Conclusion:
    if now is None:
        return Conclusion(False, "missing", f"{old.name} is not among the sources given, or can no longer be read.")
    if now.sha256 == old.sha256:
        if added := growth.get(old.sha256):
            return Conclusion(True, "grew", f"{old.name} has {plural(added, 'byte')} after those that were read.")
        return Conclusion(True, "unchanged", old.name)
    # The digest of a database with more in it settles nothing.
    if old.rows is not None and now.size > old.size and keeps_steps(old.name):
        return Conclusion(True, "grew", f"{old.name} has more rows, and still has the steps that were read.")
    unit = "rows" if old.rows else "bytes"
    return Conclusion(False, "changed", f"{old.name} no longer has the {unit} that were read.")


def _keeps_steps(bundle: Bundle, fresh: Bundle, renamed: Mapping[str, str], source: str) -> bool:
    has_steps = any(step["ref"]["source"] == source for _, step in _steps(bundle))
    return has_steps and _missing_step(bundle, fresh, renamed, source) is None


def _steps(bundle: Bundle) -> Iterator[tuple[str, dict[str, Any]]]:
    for records in _all_records(bundle):
        yield from ((kind, stored_form(step)) for kind in _STEPS for step in getattr(records, kind))


def _missing_step(bundle: Bundle, fresh: Bundle, renamed: Mapping[str, str], source: str | None = None) -> str | None:
    """The place of a stored step that the fresh reading lacks."""
    found = grouped(_steps(fresh), lambda pair: (pair[0], *pair[1]["ref"].values()))
    for kind, step in _steps(bundle):
        if step.get("state") in _STILL_OPEN:
            continue
        name, *place = step["ref"].values()
        candidates = found[kind, renamed.get(name, name), *place]
        if source in (None, name) and all(first_difference(step, now, renamed) is not None for _, now in candidates):
            return f"/records/{kind}"
    return None


def _compared(bundle: Bundle) -> dict[str, Any]:
    """What the raw files decide. That includes the assertions, since each resolution means nothing without its own."""
    evidence = stored_form(bundle.evidence)
    evidence.pop("masked", None)
    evidence.pop("secret_rules", None)
    for records in (evidence["records"], *(attempt["records"] for attempt in evidence.get("earlier_attempts", ()))):
        for of_the_surroundings in ("skipped", "snapshots", "alike", "packages"):
            records.pop(of_the_surroundings, None)
        for edit in records.get("edits", ()):
            edit.pop("path_digest", None)
        records["code"] = [state for state in records.get("code", ()) if state["when"] == "run"]
    declared = bundle.declarations
    assertions = [stored_form(assertion.model_copy(update={"sha256": None})) for assertion in declared.assertions]
    return {"scope": declared.scope, "assertions": assertions} | evidence


def _reproduction(bundle: Bundle, difference: str | None, compared: str) -> Conclusion:
    version = bundle.content.tool_version
    if difference is None:
        return Conclusion(True, "reproduced", f"These sources give the bundle's {compared}.")
    if difference.startswith(("/scope", "/assertions")):
        text = "The scope or the assertions differ. Give the bundle's own manifest."
        return Conclusion(False, "not reproduced", text)
    if version != TOOL_VERSION:
        text = f"reporter {version} wrote the bundle, and {TOOL_VERSION} reads something else at {difference}."
        return Conclusion(False, "read by another version", f"{text} Verify it with {version}.")
    return Conclusion(False, "not reproduced", f"These sources do not give what the bundle has at {difference}.")
