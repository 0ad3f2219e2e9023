"""What the files of a proposal folder share: the folder's name, and the facts that several of them repeat."""

from pathlib import Path, PurePosixPath
from typing import Any
from weakref import WeakKeyDictionary

from reporter.integrations.proposals.records import MODEL_OUTCOME, RepeatedFact
from reporter.model.bundle import canonical_digest
from reporter.sources.json_text import Row
from reporter.sources.source import Sink, Source

_FOLDER_NAMES: WeakKeyDictionary[Sink, dict[Path | None, str]] = WeakKeyDictionary()
_SHOWN = 120


def folder_of(source: Source) -> str:
    """One name for all the files of a real folder. Their own names do not tell, when they were given one by one."""
    names = _FOLDER_NAMES.setdefault(source.sink, {})
    real = source.path.parent.resolve() if source.path else None
    if real not in names:
        name = str(PurePosixPath(source.name).parent)
        names[real] = f"{name} ({len(names) + 1})" if name in names.values() else name
    return names[real]


def content_digest(recipe: Row) -> str:
    """The digest that binds a model's review: of the recipe without what a review changes."""
    content = {key: value for key, value in recipe.items() if key not in {"status", "agent_review"}}
    return canonical_digest(content | {"mappings": _unreviewed(recipe["mappings"])})


class RepeatedFacts:
    """Emits one file's copies of the repeated facts, each in a form that is the same in every file."""

    def __init__(self, source: Source) -> None:
        self._source, self._folder = source, folder_of(source)

    def assets(self, pointer: str, ids: list[str]) -> None:
        self.add("the choice of assets", pointer, sorted(ids), ", ".join(sorted(ids)))

    def rationale(self, pointer: str, role: str, text: str) -> None:
        self.add(f"the rationale of the {role} role", pointer, text.strip())

    def judgements(self, pointer: str, judged: list[Row]) -> None:
        pairs = [(verdict["relationship"], float(verdict["confidence"])) for verdict in judged]
        shown = ", ".join(f"{relationship} {confidence:g}" for relationship, confidence in pairs)
        self.add("the semantic judgements", pointer, pairs, shown)

    def mappings(self, pointer: str, mappings: list[Row]) -> None:
        self.add("the mappings", pointer, _unreviewed(mappings))

    def recipe(self, pointer: str, recipe: Row) -> None:
        self.add("the content of the recipe", pointer, content_digest(recipe))

    def model_outcome(self, pointer: str, outcome: str) -> None:
        self.add(MODEL_OUTCOME, pointer, outcome, outcome)

    def model_reasons(self, pointer: str, reasons: list[str]) -> None:
        self.add("the reasons of model QA", pointer, [reason.strip() for reason in reasons])

    def model_reviewer(self, pointer: str, reviewer: str) -> None:
        self.add("the model that reviewed", pointer, reviewer, reviewer)

    def deterministic_outcome(self, pointer: str, outcome: str) -> None:
        self.add("the outcome of deterministic QA", pointer, outcome, outcome)

    def add(self, subject: str, pointer: str, value: Any, shown: str | None = None) -> None:
        shown = shown if shown and len(shown) <= _SHOWN else None
        ref = self._source.ref(pointer=pointer or None)
        self._source.emit(
            RepeatedFact(ref=ref, folder=self._folder, subject=subject, digest=canonical_digest(value), shown=shown)
        )


def _unreviewed(mappings: list[Row]) -> list[Row]:
    return [{key: value for key, value in mapping.items() if key != "review_status"} for mapping in mappings]
