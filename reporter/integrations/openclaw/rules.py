"""A plugin that is listed really ran, and it is the copy that was meant."""

from collections.abc import Iterator
from itertools import combinations, pairwise, takewhile

from reporter.checks.captures import worker_arguments
from reporter.checks.case import Case, check, view
from reporter.checks.catalogue import CROSS_MISMATCH
from reporter.checks.grouping import grouped
from reporter.checks.overview import plugin_traces
from reporter.checks.rule import Observation, Rule, first_few, quote
from reporter.integrations.openclaw.command_line import agent_arguments
from reporter.model.probes import HookProbe, LoadPath, Plugin

PLUGIN_UNPROVEN = Rule(
    "plugin.unproven",
    "warning",
    "A plugin is listed, but nothing shows that it ran",
    "OpenClaw prints `loaded` even when none of a plugin's code was loaded.",
    "Add the output of `openclaw plugins inspect ID --runtime --json`, or a hook probe.",
)
PLUGIN_SHADOWED = Rule(
    "plugin.shadowed",
    "warning",
    "Two load paths provide one plugin",
    "The runtime takes one copy and ignores the other, so a stale copy can run in place of the one that you installed.",
    "Remove the stale path from `plugins.load.paths`, and restart the gateway.",
)

_GENERIC_FOLDERS = {"plugin", "plugins", "extension", "extensions", "openclaw", "dist", "src", "index.ts", "index.js"}
_GENERIC_FOLDERS_THAT_TELL = 3
_PATHS_COMPARED = 200


@view
def listings(case: Case) -> dict[str, list[Plugin]]:
    return grouped(case.records.plugins, lambda plugin: plugin.id)


@worker_arguments
def agent_turns(argv: list[str]) -> Iterator[list[str]]:
    if words := agent_arguments(argv):
        yield words


def _probes_of(case: Case, name: str) -> list[HookProbe]:
    """A probe does not name its plugin. It belongs to the one whose traces it shows, or else to the only one."""
    owners = {ref: trace.name for trace in plugin_traces.ask(case) for ref in trace.probes}
    return [
        probe
        for probe in case.records.hook_probes
        if (owners[probe.ref] in name.lower() if probe.ref in owners else len(listings(case)) == 1)
    ]


def _ran(case: Case, name: str) -> bool:
    left_a_mark = any(trace.ran and trace.name in name.lower() for trace in plugin_traces.ask(case))
    return any(plugin.imported for plugin in listings(case)[name]) or bool(_probes_of(case, name)) or left_a_mark


@check
def loaded_plugins_ran(case: Case) -> Iterator[Observation]:
    loaded = {plugin.id: plugin for plugin in case.records.plugins if plugin.status == "loaded"}
    # A list names all that ship with the runtime. If the author configured or inspected some, those are the subject.
    chosen = {config.id for config in case.records.plugin_configs}
    chosen |= {plugin.id for plugin in case.records.plugins if plugin.ref.pointer == "/plugin"}
    subjects = [plugin for name, plugin in loaded.items() if name in chosen or not chosen]
    if unproven := [plugin for plugin in subjects if not _ran(case, plugin.id)]:
        names = first_few([plugin.id for plugin in unproven])
        yield PLUGIN_UNPROVEN.broken(
            f"The runtime lists {names} as loaded, and nothing shows that the code ran.", unproven[0].ref
        )
    elif subjects:
        yield PLUGIN_UNPROVEN.passed()


@check
def witnesses_of_a_plugin_agree(case: Case) -> Iterator[Observation]:
    for name, listed in listings(case).items():
        for first, second in pairwise(plugin for plugin in listed if plugin.version):
            message = f"{quote(name)} is listed as version {quote(first.version)} and as {quote(second.version)}."
            yield CROSS_MISMATCH.expect(first.version == second.version, message, first.ref, second.ref)
        for plugin in (plugin for plugin in listed if plugin.imported):
            for probe in _probes_of(case, name):
                differing = ", ".join(map(quote, sorted(set(plugin.hooks) ^ set(probe.hooks))))
                message = f"The runtime and the hook probe disagree on whether {quote(name)} registers {differing}."
                yield CROSS_MISMATCH.expect(not differing, message, plugin.ref, probe.ref)


@check
def each_plugin_has_one_copy(case: Case) -> Iterator[Observation]:
    roots = {plugin.root: plugin.id for plugin in case.records.plugins}
    paths = case.records.load_paths[:_PATHS_COMPARED]
    twins = [
        (first, second)
        for first, second in combinations(paths, 2)
        if first.ref.source == second.ref.source and _one_plugin(first, second, roots)
    ]
    for first, second in twins:
        used = next((twin for twin in (first, second) if twin.path in roots), None)
        which = f"; the runtime loaded {quote(used.path)}" if used else ", and only one of them is loaded"
        message = f"The load paths {quote(first.path)} and {quote(second.path)} look like copies of one plugin{which}."
        yield PLUGIN_SHADOWED.broken(message, first.ref, second.ref)
    if not twins:
        for plugin in {plugin.id: plugin for plugin in case.records.plugins if plugin.duplicate}.values():
            yield PLUGIN_SHADOWED.broken(f"The runtime found a second copy of {quote(plugin.id)}.", plugin.ref)
    if paths:
        yield PLUGIN_SHADOWED.passed()


def _one_plugin(first: LoadPath, second: LoadPath, roots: dict[str | None, str]) -> bool:
    """The folders are not at hand, so the listings decide and, failing that, the way the two paths end."""
    ours, theirs = (twin.path.replace("\\", "/").rstrip("/").split("/")[::-1] for twin in (first, second))
    if ours == theirs:
        return False
    if first.path in roots and second.path in roots:
        return roots[first.path] == roots[second.path]
    shared = [name for name, _ in takewhile(lambda pair: pair[0] == pair[1], zip(ours, theirs, strict=False))]
    return len(shared) >= _GENERIC_FOLDERS_THAT_TELL or bool(set(shared) - _GENERIC_FOLDERS)
