"""What a runtime answered when it was asked to run a turn or a model call."""

from typing import Literal

from pydantic import StrictBool

from reporter.model.base import Model, Record, Ref, Time, Usage


class Route(Model):
    """A provider and a model. A request may name only one of them."""

    provider: str | None = None
    model: str | None = None

    @classmethod
    def parse(cls, name: str) -> "Route":
        """Read `provider/model`. Model ids hold slashes too, so only the first one divides."""
        provider, slash, model = name.partition("/")
        return cls(provider=provider, model=model) if slash else cls(model=name)

    def __str__(self) -> str:
        if self.provider and self.model and self.model.casefold().startswith(f"{self.provider.casefold()}/"):
            return self.model
        return "/".join(filter(None, (self.provider, self.model)))

    def met_by(self, answered: "Route") -> bool:
        """Whether every part that this request names is what answered."""
        if self.provider and answered.provider and self.provider.casefold() != answered.provider.casefold():
            return False
        provider = self.provider or answered.provider
        asked, given = (str(Route(provider=provider, model=route.model)).casefold() for route in (self, answered))
        return not (self.model and answered.model) or asked == given


class SchemaCheck(Model):
    """A result, validated against the schema of its request while both were whole."""

    valid: bool | None
    """None if the schema could not be applied."""
    problem: str | None = None


class Request(Record):
    """What the caller asked for, as a command line, a receipt or an HTTP request shows it."""

    route: Route | None = None
    fallbacks: list[Route] = []
    """Other routes that the caller allowed."""
    schema_check: SchemaCheck | None = None


class Envelope(Record):
    """A runtime's one-object answer, with what is known of the request."""

    shape: Literal["exec", "gateway", "local", "cli-error", "llm-task"]
    ok: StrictBool | None = None
    status: str | None = None
    final: str | None = None
    """The reply, without the warnings that the runtime adds to it."""
    final_ref: Ref | None = None
    parts: int = 1
    """How many of the model's messages `final` joins."""
    incomplete: Literal["cut-short", "stand-in"] | None = None
    copies_differ: list[str] = []
    """What the envelope states twice with different values, such as "reply" or "run id"."""
    error: str | None = None
    error_kind: str | None = None
    run: str | None = None
    session: str | None = None
    agent: str | None = None
    provider: str | None = None
    model: str | None = None
    upstream_model: str | None = None
    """The name that the provider itself gave the model, where the runtime passes it on."""
    request: Request | None = None
    fell_back: bool = False
    """The runtime says that it took a fallback from its configuration."""
    exit_code: int | None = None
    wrapped: bool = False
    """The exit code is that of a script around the runtime, which need not pass it on."""
    http_status: int | None = None
    at: Time | None = None
    """When the answer arrived."""
    during: Time | None = None
    """A moment within the turn, for an envelope that was saved without its time."""
    seconds: float | None = None
    tool_calls: int | None = None
    usage: Usage | None = None

    @property
    def route(self) -> Route | None:
        return Route(provider=self.provider, model=self.model) if self.provider or self.model else None

    @property
    def reports_success(self) -> bool:
        """By its main word. Whether the rest agrees is for the checks to say."""
        if self.ok is not None:
            return self.ok
        return self.status == "ok" if self.status else self.error is None
