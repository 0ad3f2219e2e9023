"""The text of a first manifest, and the paths that it names."""

import io
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from reporter.collect.inputs.walk import real
from reporter.collect.manifest import MANIFEST_FILE
from reporter.git.ignore import would_be_committed
from reporter.model.assertions import Assertion
from reporter.model.bundle import stored_form

_TEXT = """\
# The manifest of an evidence bundle. `reporter report` on this file writes bundle.json and report.md beside it.
# For completion in an editor, save the output of `reporter schema manifest` and point the editor at it.

{heading}
# release: v1.2.0
# summary: The p95 stays at {{{{ p95 }}}} ms.
# notes: notes.md          # The report's body. {{{{ name }}}} places a value, an excerpt or an assertion's id.

# Relative to this file. Globs and ~ work. {{path: FILE, kind: probe}} adds any JSON, and kind: text any log.
{sources}
# What the report claims. Each is checked against the whole raw input, and a false one fails the bundle.
# Use one of found, never, order, tests or manual in each.
{assertions}
# values:                  # Taken from the evidence, for use inside a sentence.
#   p95: {{source: latency.json, at: $.p95_ms}}
# excerpts:                # Output or JSON, shown as it is.
#   tests: {{command: "pytest*"}}
# earlier_attempts:        # Shown with their findings, which do not fail the bundle.
#   - {{name: first try, why: The gate was missed., sources: [first-try/]}}
# waivers:                 # A waived finding is still shown, with its reason.
#   - {{rule: gate.vacuous, reason: The fixture only proves capture.}}
# redact:
#   replace: {{internal-name: build-host}}
#   keep_env: [MYAPP_MODE]
"""
_NO_ASSERTIONS = """\
# assertions:
#   - says: The tests pass
#     tests: {command: "pytest*"}
"""


def manifest_text(heading: dict[str, Any], sources: dict[str, Any], assertions: Sequence[Assertion]) -> str:
    stored = [stored_form(assertion) for assertion in assertions]
    return _TEXT.format(
        heading=_yaml(heading).rstrip("\n"),
        sources=_yaml(sources),
        assertions=_yaml({"assertions": stored}) if stored else _NO_ASSERTIONS,
    )


def manifest_path(output: Path | None) -> Path:
    if output and output.suffix.lower() in (".yaml", ".yml"):
        return output
    return (output or Path()) / MANIFEST_FILE


def raw_sources(inputs: Sequence[Path], folder: Path, files: Mapping[Path, bool]) -> list[Path]:
    """The inputs. One that holds the manifest's folder gives way to those of its entries that have evidence.

    `files` says of each file that was met whether it is evidence.
    """
    evidence = [_absolute(file) for file, is_evidence in files.items() if is_evidence]
    paths: list[Path] = []
    for path in map(_absolute, inputs):
        entries = {path / file.relative_to(path).parts[0] for file in evidence if path in file.parents}
        paths += sorted(entries) if real(folder).is_relative_to(real(path)) else [path]
    return paths


def to_ignore(sources: Sequence[Path], folder: Path, files: Mapping[Path, bool]) -> list[Path]:
    """What git must not take. A folder that is mostly something else, such as code, loses only its evidence."""
    paths: list[Path] = []
    for source in sources:
        inside = {path: counts for file, counts in files.items() if (path := _absolute(file)).is_relative_to(source)}
        is_whole = 2 * sum(inside.values()) >= len(inside) and not real(folder).is_relative_to(real(source))
        paths += [source] if is_whole else [path for path, is_evidence in inside.items() if is_evidence]
    # Other programs' folders, such as an agent's home, are written to only if git would take from them.
    exposed = would_be_committed(paths)
    return [path for path in paths if path in exposed or real(path.parent).is_relative_to(real(folder))]


def written_path(path: Path, folder: Path) -> str:
    """A path as a manifest names it, without the user's name where that can be helped."""
    folder, home = _absolute(folder), Path.home()
    shared = Path(os.path.commonpath([path, folder])) if path.anchor == folder.anchor else None
    if path.is_relative_to(home) and (not shared or home.is_relative_to(shared)) and folder != home:
        written = f"~/{path.relative_to(home).as_posix()}"
    else:
        written = Path(os.path.relpath(real(path.parent) / path.name, real(folder)) if shared else path).as_posix()
        written = f"./{written}" if written.startswith("~") else written
    return written + "/" * path.is_dir()


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps its own name


def _yaml(data: dict[str, Any]) -> str:
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 1000
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump({key: value for key, value in data.items() if value}, stream)
    return stream.getvalue()
