"""What each shape of envelope promises."""

from collections.abc import Mapping
from dataclasses import dataclass

from reporter.model.envelopes import Envelope


@dataclass(frozen=True)
class Shape:
    title: str
    is_turn: bool = True
    """An agent's turn, and not a single call to a model."""
    always_replies: bool = False
    """Other agents may end a turn in silence, having answered through a tool."""
    exit_follows_failure: bool = True
    exit_codes: Mapping[str, int] | None = None
    """By status, where each has its own. Any other status exits 1."""


_SHAPES = {
    "exec": Shape("Direct worker", always_replies=True, exit_codes={"ok": 0, "timeout": 2}),
    "gateway": Shape("Gateway turn"),
    "local": Shape("Local turn", exit_follows_failure=False),
    "cli-error": Shape("Failed start"),
    "llm-task": Shape("Model call", is_turn=False, always_replies=True),
}


def shape_of(envelope: Envelope) -> Shape:
    return _SHAPES[envelope.shape]
