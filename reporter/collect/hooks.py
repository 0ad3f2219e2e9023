"""Where an integration's readers take part in collection."""

from collections.abc import Sequence

from reporter.extensions import Hook
from reporter.model.evidence import Records
from reporter.model.provenance import Limit
from reporter.model.session import Command

narrowing = Hook[[Records, Sequence[str]], Limit]("readers")
"""Once all is read, drops the records that are not about this work, given the manifest's `scope`, and says so."""
run_ids = Hook[[Records], str]("readers")
"""What `--session` may name, other than a session."""
output_digests = Hook[[Command], str]("readers")
"""Digests of a command's raw output, to compare with those that another system logged."""
proved_commands = Hook[[Records], str | None]("readers")
"""The command lines for which another system logged such a digest."""
