"""Runs the rules over packed text: first to learn from it, then to mask it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from reporter.redact.addresses import addresses
from reporter.redact.assignments import assigned_secrets
from reporter.redact.base64_runs import Encoded, encoded_runs
from reporter.redact.clipping import pieces_at_cuts
from reporter.redact.environment import Environment, dumped_variables, has_landmark, is_opaque
from reporter.redact.home_paths import home_owners, mask_homes
from reporter.redact.learnt import LearntValues
from reporter.redact.placeholders import HOME, SECRET, USER, Placeholders
from reporter.redact.private_keys import private_keys
from reporter.redact.text import Span, Text, batches, encode, pack, unpack
from reporter.redact.tokens import shaped_secrets
from reporter.redact.users_and_hosts import mentions

SecretRule = Callable[[Text], Iterable[Span]]

OUR_RULES: tuple[SecretRule, ...] = private_keys, assigned_secrets, shaped_secrets
_ENCODING_DEPTH = 2


class Scanned(NamedTuple):
    """Packed text, with what learning found in it, so that masking need not look again."""

    raw: bytes
    spans: list[Span]
    runs: list[Encoded]
    decoded: "Scanned | None"


class Masker:
    def __init__(self, rules: Sequence[SecretRule], replace: Mapping[str, str], keep_env: Iterable[str]) -> None:
        self._rules = rules
        self.environment = Environment(keep_env)
        self.known = LearntValues(replace)
        self._listed = {encode(text): encode(f"<{name.strip('<>')}>") for text, name in replace.items()}
        self.placeholders = Placeholders(self._listed)

    def learn(self, text: Text, depth: int = 0) -> Scanned:
        """Take note of the text's secrets and names."""
        self.placeholders.reserve(text.raw)
        secrets = [span for rule in self._rules for span in rule(text)]
        for span in secrets:
            self.known.add_secret(span.value)
        variables = self.environment.denied_in_dumps(text)
        self._learn_variables(text, variables)
        for owner in home_owners(text):
            self.known.add_name(USER, owner)
        for span, teaches in mentions(text):
            if teaches:
                self.known.add_name(span.kind, span.value)
        runs = list(encoded_runs(text)) if depth < _ENCODING_DEPTH else []
        decoded = self.learn(pack(run.decoded for run in runs), depth + 1) if runs else None
        return Scanned(text.raw, variables + secrets, runs, decoded)

    def mask_strings(self, strings: Iterable[str]) -> dict[str, str]:
        """Learn from all the strings, and then mask them. Returns those that change."""
        scans = [(batch, self.learn(pack(map(encode, batch)))) for batch in batches(strings)]
        return {
            before: after
            for batch, scanned in scans
            for before, raw in zip(batch, self._mask(scanned, self.placeholders), strict=True)
            if (after := raw.decode(errors="replace")) != before
        }

    def hide_dumps(self, string: str) -> str:
        """Hide the values of whatever looks like an environment dump."""
        # Every long output comes here, and this test halves the cost.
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
            for name, start, end in variables
            if self.environment.is_harmless(name)
        }
        return self._hide(text, list(self.environment.denied(variables))), kept

    def _hide(self, text: Text, variables: list[Span]) -> str:
        self._learn_variables(text, variables)
        return unpack(self.placeholders.put(text.raw, variables))[0].decode(errors="replace")

    def _learn_variables(self, text: Text, variables: Iterable[Span]) -> None:
        for start, end, _, name in variables:
            value = text.raw[start:end].strip(b"\"'")
            if is_opaque(name, value):
                self.known.add_secret(value)

    def _mask(self, scanned: Scanned, placeholders: Placeholders) -> list[bytes]:
        """Secrets go first, because a secret may hold a name or a path."""
        text = Text(scanned.raw)
        spans = [*scanned.spans, *self._private_runs(scanned), *self.known.secrets_in(text)]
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
        yield from self.known.listed.find(lower)
        yield from self.known.names_in(text, lower)
        yield from addresses(text)
        yield from filter(None, (self.known.identity(mention.span) for mention in mentions(text)))
        yield from pieces_at_cuts(lower, self.known.listed)
        yield from pieces_at_cuts(lower, self.known.names)
