"""Places bundles in the history: for a release, for a site, or for a check of all the evidence."""

import math
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property
from typing import TypeVar

from reporter.checks.change import trailers
from reporter.checks.release.release_log import NOT_MERGED, UNRELEASED, ReleaseLog
from reporter.git import graph, history
from reporter.git.base import is_shallow
from reporter.git.contents import contents_of
from reporter.git.store import Store
from reporter.git.working_tree import readable_name
from reporter.model.config import RepoConfig
from reporter.model.errors import ReporterError
from reporter.model.roles import needs_testing
from reporter.redact.redactor import redact_lines
from reporter.storage.located import BundleFile
from reporter.workflows.check.settings import ConfigFile
from reporter.workflows.release import clone
from reporter.workflows.release.labelled import labelled, withdrawn
from reporter.workflows.release.logs import unjudged_log
from reporter.workflows.release.placing import Placed, log_writers, placed_in
from reporter.workflows.release.reading import ReleaseReader
from reporter.workflows.release.spans import ReleaseSpan, Spans
from reporter.workflows.release.waivers import Mask, granted_waivers, masked_waivers, reasons

Written = TypeVar("Written")

_SLACK = timedelta(days=90)
"""Without releases, a bundle's change is looked for from this long before the oldest bundle was stored."""


@dataclass(frozen=True)
class HistorySurvey:
    """What it unpacks lasts as long as `stack`."""

    store: Store
    setting: ConfigFile | None
    stack: ExitStack
    on_compile: Callable[[], None] | None = None

    @property
    def _config(self) -> RepoConfig:
        return self.setting.config if self.setting else RepoConfig()

    @cached_property
    def tags(self) -> list[graph.Tag]:
        return clone.release_tags(self.store.repository, self._config)

    @cached_property
    def _trunk(self) -> str | None:
        return clone.trunk_tip(self.store.repository)

    @cached_property
    def _is_shallow(self) -> bool:
        return is_shallow(self.store.repository)

    def of_release(self, name: str, bundles: list[BundleFile]) -> Placed | None:
        """It is None if git knows no such release."""
        wanted = [tag for tag in self.tags if tag.name == name]
        is_unreleased = not wanted and name.casefold() == UNRELEASED.casefold()
        is_listed = self._config.release(name) is not None
        if (wanted or is_unreleased or not is_listed) and self._is_shallow:
            raise ReporterError(clone.SHALLOW)
        if not wanted and not is_unreleased:
            return None
        placed = self._releases(wanted, is_unreleased, bundles)
        has_edits = bool(self.store.repository.line("status", "--porcelain", "-uno", "--ignore-submodules"))
        logs = [replace(log, has_edits=has_edits) for log in placed.logs]
        return replace(placed, bundles=self._on_branches(placed.bundles, None), logs=logs)

    def of_everything(self, bundles: list[BundleFile]) -> Placed:
        config = self._config
        if not config.release_tags:
            return Placed(self.of_bundles(bundles))
        placed = self._releases(self.tags, True, bundles)
        merged = {*placed.landed, *(bundle.name for bundle in placed.bundles if bundle.place)}
        untagged = [release.name for release in config.releases if all(release.name != tag.name for tag in self.tags)]
        logs = [*placed.logs, *clone.planned(config, untagged)]
        return replace(placed, bundles=self._on_branches(placed.bundles, merged), logs=logs)

    def of_bundles(self, bundles: list[BundleFile]) -> list[BundleFile]:
        """Without releases, find only whether each stored bundle was merged, and what is waived for its change."""
        repository, entries = self.store.repository, self.store.entries
        if not any(bundle.stored for bundle in bundles) or not entries or not (tip := self._trunk):
            return bundles
        since = max(1, int((entries[0].label.stored_at - _SLACK).timestamp()))
        spans = Spans(graph.ancestry(repository, [tip], since), [])
        with self._reading(spans, [spans.unreleased(tip)], []) as reading:
            written = (waiver for release in self._config.releases for waiver in release.waivers)
            given = granted_waivers(reading.changes[0], reading.texts, written, self._config.unwaivable)
            granted = {member.name: given[change] for change, group in reading.groups.items() for member in group}
            names = self._landed(reading, bundles) | granted.keys()
        waivers = self._masked(lambda mask: {name: reasons(masked_waivers(own, mask)) for name, own in granted.items()})
        bundles = [replace(bundle, waivers=waivers.get(bundle.name, {})) for bundle in bundles]
        return self._on_branches(bundles, names)

    def _releases(self, wanted: list[graph.Tag], with_unreleased: bool, bundles: list[BundleFile]) -> Placed:
        tips = [self._trunk] if with_unreleased and self._trunk else []
        if self._is_shallow:
            names = self._masked(lambda mask: [mask(tag.name) for tag in wanted] + [UNRELEASED] * len(tips))
            placed = Placed(bundles, [ReleaseLog(name, name != UNRELEASED, lack=clone.SHALLOW) for name in names])
        else:
            spans = Spans(graph.ancestry(self.store.repository, {*(tag.commit for tag in self.tags), *tips}), self.tags)
            placed = self._in_order(spans, [tag for tag in spans.tags if tag in wanted], tips, bundles)
        doubts, has_remote = tuple(clone.doubts(self.store, self._config, self.tags)), bool(self.store.remotes.main)
        listed = frozenset(tag.name for tag in self.tags) & {release.name for release in self._config.releases}
        logs = [replace(log, doubts=doubts, has_remote=has_remote, listed_tags=listed) for log in placed.logs]
        return replace(placed, logs=logs)

    def _in_order(self, spans: Spans, tags: list[graph.Tag], tips: list[str], bundles: list[BundleFile]) -> Placed:
        """A release that is not judged is read only for a site, and only if stored evidence may be of its changes."""
        old, entries = clone.unjudged(spans, self._config), self.store.entries
        first_stored = entries[0].label.stored_at.timestamp() if entries and tips else math.inf
        read = [tag for tag in tags if tag not in old or tag.made_at >= first_stored]
        placed = self._place(spans, [*map(spans.of_tag, read), *map(spans.unreleased, tips)], bundles)
        logs = dict(zip([*read, *tips], placed.logs, strict=True))
        logs |= self._masked(lambda mask: {tag: unjudged_log(tag, mask) for tag in tags if tag in old})
        return replace(placed, logs=[logs[tip] for tip in (*tags, *tips)])

    def _place(self, spans: Spans, wanted: list[ReleaseSpan], bundles: list[BundleFile]) -> Placed:
        with self._reading(spans, wanted, [bundle for bundle in bundles if not bundle.stored]) as reading:
            writers = log_writers(reading, bundles, self._config, self.store, self.stack)
            logs = self._masked(lambda mask: [writer.log(mask) for writer in writers])
            return replace(placed_in(logs, writers, bundles), landed=self._landed(reading, bundles))

    def _landed(self, reading: ReleaseReader, bundles: list[BundleFile]) -> set[str]:
        given = {bundle.name for bundle in bundles if bundle.stored}
        return {entry.name for entry in self.store.entries if entry.name in given and reading.has_landed(entry.label)}

    @contextmanager
    def _reading(self, spans: Spans, wanted: list[ReleaseSpan], folders: list[BundleFile]) -> Iterator[ReleaseReader]:
        repository, evidence = self.store.repository, labelled(self.store.entries, folders)
        with contents_of(repository) as contents:
            yield ReleaseReader(repository, contents, spans, wanted, evidence, withdrawn(self.store), self._requiring)

    def _on_branches(self, bundles: list[BundleFile], merged: Collection[str] | None) -> list[BundleFile]:
        """Add the waivers of each one's own branch, which may be unmerged or squashed without its messages."""
        repository, labels = self.store.repository, {entry.name: entry.label for entry in self.store.entries}
        stored = (bundle.name for bundle in bundles if bundle.stored)
        tips = {name: label.commit for name in stored if (label := labels.get(name.partition("+")[0]))}
        if not tips or not self._trunk:
            return bundles
        written = history.trailers_off_the_trunk(repository, self._trunk, set(filter(None, tips.values())))
        granted = {tip: trailers.granted(found, self._config.unwaivable) for tip, found in written.items()}
        waivers = self._masked(
            lambda mask: {tip: {rule: mask(why) for rule, why in own.items()} for tip, own in granted.items()}
        )
        unmerged = tips.keys() - merged if merged is not None and not self._is_shallow else ()
        return [
            replace(
                bundle,
                waivers={**waivers.get(tips.get(bundle.name) or "", {}), **bundle.waivers},
                place=NOT_MERGED if bundle.name in unmerged else bundle.place,
            )
            for bundle in bundles
        ]

    def _requiring(self, paths: Collection[str]) -> set[str]:
        if self.setting and self.setting.config.require_evidence:
            return self.setting.requiring(self.store.repository.root, paths)
        return set(filter(needs_testing, paths))

    def _masked(self, write: Callable[[Mask], Written]) -> Written:
        """Write once to learn the texts, which are redacted together, and again if that changed any."""
        texts: dict[str, str] = {}
        written = write(lambda text: texts.setdefault(text, readable_name(text)))
        masked = redact_lines(list(texts.values()), self._config.redact, self.on_compile) if texts else []
        return written if masked == list(texts) else write(dict(zip(texts, masked, strict=True)).__getitem__)
