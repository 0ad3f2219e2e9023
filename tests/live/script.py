"""What a scripted model does: one step for each reply."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Call:
    """A call of one of the agent's own tools. Text for `arguments` makes it a free-form call."""

    tool: str
    arguments: dict | str = field(default_factory=dict)


@dataclass(frozen=True)
class Run:
    """A shell command, which each agent's driver turns into a `Call`."""

    command: str


@dataclass(frozen=True)
class Write:
    """A new file, from the project's root, which each agent's driver turns into a `Call`."""

    path: str
    text: str
