"""Which rules there are, and which of them the first release had, so that a rescan can tell what is new."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from reporter.redact.addresses import addresses
from reporter.redact.assignments import assigned_secrets
from reporter.redact.command_lines import command_secrets
from reporter.redact.machines import hardware_addresses, machines
from reporter.redact.people import people
from reporter.redact.private_keys import private_keys
from reporter.redact.settings import setting_secrets
from reporter.redact.text import Span, Text
from reporter.redact.tokens import shaped_secrets
from reporter.redact.users_and_hosts import Mention, mentions

SpanRule = Callable[[Text], Iterable[Span]]


class RedactionRules(NamedTuple):
    secrets: tuple[SpanRule, ...]
    names: tuple[Callable[[Text], Iterable[Mention]], ...]
    addresses: tuple[SpanRule, ...]
    """Their shape shows them wherever they stand, so they are not looked for in text that is dropped."""
    decodes: bool
    """Whether known values are also looked for under escapes and in encodings."""


RULESET_1 = RedactionRules((private_keys, assigned_secrets, shaped_secrets), (mentions,), (addresses,), decodes=False)
LATEST = RedactionRules(
    (*RULESET_1.secrets, command_secrets, setting_secrets),
    (*RULESET_1.names, people, machines),
    (*RULESET_1.addresses, hardware_addresses),
    decodes=True,
)
