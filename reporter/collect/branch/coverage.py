"""Merges CI's coverage files into the record of which changed lines ran."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from reporter.collect.branch.versions import Versions, is_text
from reporter.facts.diff.change import excerpt, text_of
from reporter.facts.diff.executable import holds_statements
from reporter.facts.own_results.project import declared_name
from reporter.git.branch import BranchFiles
from reporter.git.program import Submodule
from reporter.git.working_tree import readable_name
from reporter.model.code import path_digest
from reporter.model.coverage import COVERAGE, Coverage, FileLines, stretches
from reporter.model.errors import ReporterError
from reporter.model.packages import language_of
from reporter.model.roles import is_measurable
from reporter.sources.coverage.formats import read_coverage
from reporter.sources.coverage.listing import Entry, Wanted
from reporter.sources.coverage.paths import Resolver, Tree
from reporter.sources.source import Source

_FILES_EXCERPTED = 40
_STRETCHES_EXCERPTED = 5
_BESIDE_THE_PRODUCT = re.compile(r"(?:scripts?|tools?|examples?|samples?|demos?|docs?|bench\w*|migrations|ci|hack)/")


def coverage_of(sources: Sequence[Source], versions: Versions) -> Coverage:
    added = _added_lines(versions.files)
    tree = _tree(versions)
    wanted = _wanted(added, tree)
    ran: dict[str, dict[int, bool]] = defaultdict(dict)
    for source in sources:
        for path, entry in _entries(source, wanted, tree, versions.files):
            lines = ran[path]
            if path in added:
                _require_fit(source, path, entry, versions.now(path))
                lines |= {line: hit or lines.get(line, False) for line, hit in entry.ran.items()}
    measured_folders = {_folder_of(path) for path in ran if is_measurable(path)} if added.keys() - ran.keys() else set()
    files, excerpted = [], 0
    for path, numbers in added.items():
        blob = versions.files.changed[path] or ""
        file = FileLines(path=readable_name(path), path_digest=path_digest(path), blob=blob, measured=path in ran)
        if file.measured:
            file.ran, file.missed = ([line for line in numbers if ran[path].get(line) is hit] for hit in (True, False))
        elif language_of(path):
            file.lacking = not _is_left_out(path, measured_folders) and _has_new_code(path, numbers, versions)
        else:  # With no parse, only coverage that fits none of the project's code is surely not enough.
            file.lacking = not measured_folders
        if file.missed and is_text(content := versions.now(path)) and (excerpted := excerpted + 1) <= _FILES_EXCERPTED:
            sources[0].sink.learn(text := text_of(content))  # An excerpt may hold only a part of a secret.
            file.excerpts = [excerpt(text.split("\n"), *run) for run in stretches(file.missed)[:_STRETCHES_EXCERPTED]]
        files.append(file)
    return Coverage(ref=COVERAGE, files=files)


def _added_lines(files: BranchFiles) -> dict[str, list[int]]:
    present = (path for path, blob in files.changed.items() if blob and not isinstance(blob, Submodule))
    diff = files.hunks(sorted(filter(is_measurable, present)), context=0)
    added = {path: [line.after for hunk in diff[path] for line in hunk if line.text[0] == "+"] for path in diff}
    return {path: lines for path, lines in added.items() if lines}


def _wanted(added: dict[str, list[int]], tree: Tree) -> Wanted:
    last_parts = {path.rpartition("/")[2] for path in added}

    def lines(name: str, roots: Sequence[str]) -> Sequence[int]:
        paths = tree.candidates(name, roots) if name.rpartition("/")[2] in last_parts else ()
        return sorted({line for path in paths for line in added.get(path, ())})

    return lines


def _tree(versions: Versions) -> Tree:
    files = versions.files
    manifests = sorted(path for path in files.paths if f"/{path}".endswith("/go.mod"))
    modules = {path: name for path in manifests if (name := declared_name("go", versions.now(path)))}
    return Tree(files.paths, f"{files.branch_range.repository.root.as_posix()}/", modules)


def _entries(source: Source, wanted: Wanted, tree: Tree, files: BranchFiles) -> Iterator[tuple[str, Entry]]:
    inside = source.path and files.branch_range.repository.name_of(source.path)
    for listing in read_coverage(source, wanted):
        resolver = Resolver(tree, listing, f"./{inside}" if inside else f"/{source.name}")
        yield from ((path, entry) for name, entry in listing.entries.items() if (path := resolver.path_of(name)))


def _require_fit(source: Source, path: str, entry: Entry, content: bytes) -> None:
    """Kotlin's inlined code and Go's `//line` number lines past the end, and V8 counts one after the last break."""
    is_plain = is_text(content) and not path.endswith((".kt", ".scala", ".groovy")) and b"//line " not in content
    if is_plain and entry.last > (length := len(text_of(content).splitlines())) + 1:
        raise ReporterError(
            f"{source.name} measures line {entry.last} of {readable_name(path)}, which ends at line {length}, "
            "so it is the coverage of other code.",
            "Measure and check the same commit. If the code is compiled first, give the coverage tool its source maps.",
        )


def _folder_of(path: str) -> tuple[str | None, str]:
    """Give the language, and the top-level folder."""
    return language_of(path), path.partition("/")[0] if "/" in path else ""


def _is_left_out(path: str, measured: Collection[tuple[str | None, str]]) -> bool:
    """A folder that is no part of the product by custom is left out if the coverage has none of it."""
    is_aside = _BESIDE_THE_PRODUCT.match(path) and _folder_of(path) not in measured
    return bool(is_aside) and any(language == language_of(path) for language, _ in measured)


def _has_new_code(path: str, lines: list[int], versions: Versions) -> bool:
    files = versions.files
    before = files.before(files.old_name(path))
    return holds_statements(path, versions.now(path), lines) and not versions.are_alike(path, before, files.now(path))
