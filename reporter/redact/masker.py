"""Runs the rules over packed text: first to learn from it, then to mask it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from reporter.redact.addresses import addresses
from reporter.redact.assignments import assigned_secrets
from reporter.redact.base64_runs import Encoded, encoded_runs, opaque_passages
from reporter.redact.clipping import pieces_at_cuts
from reporter.redact.command_lines import command_secrets
from reporter.redact.environment import Environment, dumped_variables, has_landmark, is_opaque
from reporter.redact.escapes import found_when_decoded
from reporter.redact.home_paths import home_owners, mask_homes
from reporter.redact.learnt import LearntValues
from reporter.redact.machines import hardware_addresses, machines
from reporter.redact.people import people
from reporter.redact.placeholders import HOME, SECRET, USER, Placeholders
from reporter.redact.private_keys import private_keys
from reporter.redact.projects import project_names
from reporter.redact.settings import setting_secrets
from reporter.redact.text import Span, Text, batches, encode, pack, unpack
from reporter.redact.tokens import shaped_secrets
from reporter.redact.users_and_hosts import mentions

SpanRule = Callable[[Text], Iterable[Span]]

_SECRET_RULES = private_keys, assigned_secrets, shaped_secrets, command_secrets, setting_secrets
_NAME_RULES = mentions, people, machines
_ADDRESS_RULES = addresses, hardware_addresses
"""An address shows by its shape wherever it stands, so none is looked for in text that is dropped."""

_ENCODING_DEPTH = 2


class Scanned(NamedTuple):
    """Holds packed text with what learning found in it, so that masking need not look again."""

    raw: bytes
    spans: list[Span]
    runs: list[Encoded]
    decoded: "Scanned | None"


class Masker:
    def __init__(self, maintained: SpanRule, replace: Mapping[str, str], keep_env: Iterable[str]) -> None:
        self._maintained = maintained
        self.environment = Environment(keep_env)
        self.known = LearntValues(replace)
        self._listed = {encode(text): encode(f"<{name.strip('<>')}>") for text, name in replace.items()}
        self.placeholders = Placeholders(self._listed)

    def skim(self, text: Text) -> None:
        """Learn from text that is dropped. The maintained rules are slow, so they see only what may be a token."""
        self._learn(text, lambda text: self._maintained(pack(opaque_passages(text))))

    def _learn(self, text: Text, maintained: SpanRule, depth: int = 0) -> Scanned:
        """Take note of the text's secrets and names."""
        secrets = [span for rule in (*_SECRET_RULES, maintained) for span in rule(text)]
        for span in secrets:
            self.known.add_secret(span.value)
        variables = self.environment.denied_in_dumps(text)
        self._learn_variables(text, variables)
        for owner in home_owners(text.raw):
            self.known.add_name(USER, owner)
        self.known.add_dashed_homes(text)
        for project in set(project_names(text)):
            self.known.add_project(project)
        named = [mention for rule in _NAME_RULES for mention in rule(text)]
        for kind, name in dict.fromkeys((span.kind, span.value) for span, teaches in named if teaches):
            self.known.add_name(kind, name)
        runs = list(encoded_runs(text)) if depth < _ENCODING_DEPTH else []
        decoded = self._learn(pack(run.decoded for run in runs), maintained, depth + 1) if runs else None
        return Scanned(text.raw, variables + secrets, runs, decoded)

    def mask_strings(self, strings: Iterable[str]) -> dict[str, str]:
        """Learn from all the strings, and then mask them. Returns those that change."""
        scans = [(batch, self._learn_stored(batch)) for batch in batches(strings)]
        self.known.settle()
        changes: dict[str, str] = {}
        for batch, found in scans:
            scanned = found._replace(raw=pack(map(encode, batch)).raw)
            masked = (raw.decode(errors="replace") for raw in self._mask(scanned, self.placeholders))
            changes.update(pair for pair in zip(batch, masked, strict=True) if pair[0] != pair[1])
        return changes

    def _learn_stored(self, batch: list[str]) -> Scanned:
        """Learn from a batch, and drop its packed text, which would be a second copy of the bundle."""
        scanned = self._learn(pack(map(encode, batch)), self._maintained)
        self.placeholders.reserve(scanned.raw)
        return scanned._replace(raw=b"")

    def hide_dumps(self, string: str) -> str:
        """Hide the values of whatever looks like an environment dump."""
        # Every long output comes here, and this test saves nine tenths of the cost.
        if "\x1b" not in string and not has_landmark(string):
            return string
        text = pack([encode(string)])
        return self._hide(text, self.environment.denied_in_dumps(text))

    def hide_variables(self, output: str) -> tuple[str, dict[str, str]]:
        """Hide the values in what is known to be an environment dump, and return the harmless variables too."""
        text = pack([encode(output)])
        variables = dumped_variables(text)
        kept = {
            name.decode(): text.raw[start:end].strip(b"\"'").decode()
            for name, start, end, _ in variables
            if self.environment.is_harmless(name)
        }
        return self._hide(text, list(self.environment.denied(variables))), kept

    def _hide(self, text: Text, variables: list[Span]) -> str:
        self._learn_variables(text, variables)
        return unpack(self.placeholders.put(text.raw, variables))[0].decode(errors="replace")

    def _learn_variables(self, text: Text, variables: Iterable[Span]) -> None:
        for start, end, _, name in variables:
            value = text.flat[start:end].partition(b"\n")[0].strip(b"\"'\r")
            if is_opaque(name, value):
                self.known.add_secret(value)

    def _mask(self, scanned: Scanned, placeholders: Placeholders) -> list[bytes]:
        """Secrets go first, because a secret may hold a name or a path."""
        text = Text(scanned.raw)
        spans = [*scanned.spans, *self._private_runs(scanned), *self.known.secrets_in(text)]
        if self.known.secrets:
            spans += found_when_decoded(text.raw, self.known.whole_secrets_in)
        raw, owners = mask_homes(placeholders.put(text.raw, map(self.known.whole, spans)))
        placeholders.count(HOME, owners)
        return unpack(placeholders.put(raw, self._identities(Text(raw))))

    def _private_runs(self, scanned: Scanned) -> Iterator[Span]:
        """Base64 that holds anything private goes whole."""
        if scanned.decoded:
            masked = self._mask(scanned.decoded, Placeholders(self._listed))
            for (start, end, _), before, after in zip(scanned.runs, unpack(scanned.decoded.raw), masked, strict=True):
                if before != after:
                    yield Span(start, end, SECRET, scanned.raw[start:end])

    def _identities(self, text: Text) -> Iterator[Span]:
        lower = text.raw.lower()
        yield from self.known.names_in(text)
        for rule in _ADDRESS_RULES:
            yield from rule(text)
        for naming in _NAME_RULES:
            yield from filter(None, (self.known.identity(mention.span) for mention in naming(text)))
        yield from found_when_decoded(text.raw, self.known.whole_names_in)
        yield from pieces_at_cuts(lower, self.known.listed)
        yield from pieces_at_cuts(lower, self.known.names)
