"""OpenClaw's own command line."""

from collections.abc import Sequence
from itertools import pairwise

from reporter.text.argv import arguments_of, simple_commands

_OPTIONS_BEFORE_A_SUBCOMMAND = {"--profile", "--container", "--log-level"}


def agent_arguments(argv: Sequence[str]) -> list[str] | None:
    """The words after `openclaw`, if the command has it run an agent's turn."""
    for words in filter(None, (arguments_of("openclaw", command) for command in simple_commands(argv))):
        pairs = pairwise(["", *words])
        named = (word for before, word in pairs if word[:1] != "-" and before not in _OPTIONS_BEFORE_A_SUBCOMMAND)
        if next(named, None) == "agent":
            return words
    return None
