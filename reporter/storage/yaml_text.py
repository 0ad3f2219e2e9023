"""YAML with line numbers, within the limits. The parser loads on first use: 20 ms that most runs do not need."""

from typing import Any

from reporter.model.errors import ReporterError
from reporter.model.limits import MAX_NESTING, MAX_YAML_BYTES, MAX_YAML_NODES, MIB


class YamlSyntaxError(ReporterError):
    """The text is not YAML. Other errors of `load_yaml` mean that it is past a limit."""


class Spelling(str):
    """A scalar as it was typed, which YAML itself would read as `value`."""

    value: bool | int | float | None


def load_yaml(data: bytes, name: str, constructor: type | None = None) -> Any:
    """Parse one document. Its mappings and lists know their lines (see `line_of`)."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    if len(data) > MAX_YAML_BYTES:
        raise ReporterError(f"{name} is over the limit of {MAX_YAML_BYTES // MIB} MiB for YAML.", "Split it.")
    yaml = YAML()
    yaml.Constructor = constructor or yaml.Constructor
    try:
        _require_modest_expansion(YAML().parse(data), name)
        return yaml.load(data)
    # The parser lets all but the first through when a value does not fit its tag, as in `a: !!int`.
    except (YAMLError, ValueError, TypeError, LookupError, AttributeError, AssertionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{name}, line {mark.line + 1}" if mark else name
        cause = getattr(error, "problem", None) or str(error).partition("\n")[0]
        raise YamlSyntaxError(f"{place}: this is not valid YAML: {cause}.", "Mend it there.") from error


def line_of(document: Any, *path: str | int) -> int:
    """The line of the deepest key or item on `path` that exists."""
    line, node = 1, document
    for key in path:
        place = (getattr(getattr(node, "lc", None), "data", None) or {}).get(key)
        if place is None:
            break
        line, node = place[0] + 1, node[key]
    return line


def _require_modest_expansion(events: Any, name: str) -> None:
    """Count the nodes that aliases stand for, without building them."""
    from ruamel.yaml.events import AliasEvent, CollectionEndEvent, CollectionStartEvent

    total = 0
    sizes: dict[str, int] = {}
    opened: list[tuple[str, int]] = []
    for event in events:
        if isinstance(event, CollectionStartEvent):
            opened.append((event.anchor, total))
            sizes[event.anchor] = MAX_YAML_NODES  # An alias inside its own anchor expands without end.
        elif isinstance(event, CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = total - start
        total += sizes.get(event.anchor, 1) if isinstance(event, AliasEvent) else 1
        if total > MAX_YAML_NODES or len(opened) > MAX_NESTING:
            raise ReporterError(
                f"{name}, line {event.start_mark.line + 1}: this YAML expands past the limit of "
                f"{MAX_YAML_NODES:,} nodes or {MAX_NESTING} levels.",
                "Write it out without nested aliases.",
            )
