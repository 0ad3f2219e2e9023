"""Reads a YAML file that a person typed into a model.

The model's types decide how a value is read: where text is due, `1.10` stays "1.10"; where a list is due, one item
will do; a choice may be in any letter case; and a key without a value counts as absent.
"""

import re
from dataclasses import dataclass
from datetime import date
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from reporter.model.errors import ReporterError, did_you_mean
from reporter.storage.dates import parse_date
from reporter.storage.yaml_text import Spelling, YamlSyntaxError, line_of, load_yaml

M = TypeVar("M", bound=BaseModel)
KeyPath = tuple[str | int, ...]

_NO_BREAK_CURE = "A colon is followed by a no-break space, as in text from a web page. Type an ordinary one."
_OPENS_WITH_BRACES = re.compile(rb"^[ -]*\w+: +\{\{", re.MULTILINE)
_BRACES_CURE = "If a text begins with `{{`, put it in quotes."
_DUE = {
    "string": "text",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "date": "a date",
    "list": "a list",
    "dict": "a mapping of `key: value` pairs",
    "model": "a mapping of `key: value` pairs",
}


@dataclass(frozen=True)
class YamlFile:
    """A parsed file, which can point at a line when a later step finds fault with a value."""

    name: str
    document: Any

    @classmethod
    def parse(cls, data: bytes, name: str) -> "YamlFile":
        from reporter.storage.yaml_spelling import SpellingConstructor  # It needs the parser.

        try:
            document = load_yaml(data, name, SpellingConstructor)
        except YamlSyntaxError as error:
            cure = _NO_BREAK_CURE if ":\N{NO-BREAK SPACE}".encode() in data else error.cure
            cure = _BRACES_CURE if _OPENS_WITH_BRACES.search(data) else cure
            raise YamlSyntaxError(error.problem, cure) from error
        return cls(name, None if _is_null(document) else document)

    def error(self, path: KeyPath, problem: str, cure: str = "") -> ReporterError:
        return ReporterError(f"{self.place(path)}: {problem}", cure)

    def line(self, path: KeyPath) -> int:
        return line_of(self.document, *path)

    def place(self, path: KeyPath) -> str:
        return f"{self.name}, line {self.line(path)}"

    def read_as(self, model: type[M]) -> M:
        data = {} if self.document is None else self._shape(self.document, model, ())
        try:
            return model.model_validate(data)
        except ValidationError as error:
            raise self._explain(error.errors()[0], data) from error

    def _shape(self, value: Any, annotation: Any, path: KeyPath) -> Any:
        options = _options(annotation)
        lists = [option for option in options if get_origin(option) is list]
        if lists and len(options) == 1 and not isinstance(value, list):
            return [self._shape(value, get_args(lists[0])[0], path)]
        if isinstance(value, list):
            item = get_args(lists[0])[0] if lists else Any
            return [self._shape(entry, item, (*path, index)) for index, entry in enumerate(value)]
        if isinstance(value, dict):
            return self._shape_mapping(value, options, path)
        return None if _is_null(value) else self._shape_scalar(value, options, path)

    def _shape_mapping(self, value: Any, options: list[Any], path: KeyPath) -> dict[str, Any]:
        model = next(filter(_is_model, options), None)
        fields = {field.alias or name: field.annotation for name, field in model.model_fields.items()} if model else {}
        item = next((get_args(option)[1] for option in options if get_origin(option) is dict), Any)
        shaped = {}
        for key, entry in value.items():
            if model and key not in fields:
                cure = did_you_mean(str(key), fields) or f"The keys here are {_listed(fields)}."
                raise self.error((*path, key), f"`{key}` is not a known key{_within(path)}.", cure)
            annotation = fields.get(key, item)
            if not _is_null(entry) or not model or _is_free_form(_options(annotation)):
                shaped[str(key)] = self._shape(entry, annotation, (*path, key))
        return shaped

    def _shape_scalar(self, value: Any, options: list[Any], path: KeyPath) -> Any:
        spelling = str(value)
        if date in options:
            try:
                return parse_date(spelling)
            except ValueError as error:
                raise self.error(path, str(error)) from error
        choices = {
            str(word).casefold(): word for kind in options if get_origin(kind) is Literal for word in get_args(kind)
        }
        if choices and len(options) == 1:
            if spelling.casefold() not in choices:
                problem = f"`{spelling}` is not one of {_listed(choices.values())}{_within(path)}."
                raise self.error(path, problem, did_you_mean(spelling, choices))
            return choices[spelling.casefold()]
        plain = value.value if isinstance(value, Spelling) else spelling
        if isinstance(plain, bool) and options in ([int], [float]):
            return spelling  # Refused, where pydantic would take `true` for 1.
        is_text_due = str in options or any(map(_is_model, options))
        return spelling if is_text_due and type(plain) not in options else plain

    def _explain(self, error: ErrorDetails, data: Any) -> ReporterError:
        path, kind = _existing_part(error["loc"], data), error["type"]
        subject = f"`{_dotted(path)}`" if path else "the file"
        if kind == "missing":
            return self.error(path, f"{subject} needs `{error['loc'][-1]}`.", "Add it there.")
        if kind == "value_error":
            return self.error(path, f"{subject} {error['ctx']['error']}")
        if kind.endswith(("_type", "_parsing", "_from_float")) and (due := _DUE.get(kind.partition("_")[0])):
            cure = "Put it in quotes." if due == "text" and error["input"] is not None else "Mend it there."
            return self.error(path, f"{subject} must be {due}.", cure)
        return self.error(path, f"{subject} is not valid: {error['msg']}.", "Mend it there.")


def _options(annotation: Any) -> list[Any]:
    """The types that an annotation allows, None aside."""
    if get_origin(annotation) is Annotated:
        return _options(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [option for member in get_args(annotation) for option in _options(member)]
    return [] if annotation is NoneType else [annotation]


def _is_null(value: Any) -> bool:
    return isinstance(value, Spelling) and value.value is None


def _is_model(option: Any) -> bool:
    return get_origin(option) is None and isinstance(option, type) and issubclass(option, BaseModel)


def _is_free_form(options: list[Any]) -> bool:
    """Whether null is a value like any other here."""
    return any(getattr(option, "__name__", "") == "JsonValue" for option in options)


def _existing_part(location: KeyPath, data: Any) -> KeyPath:
    """Pydantic's location, without the names of union members and of missing keys."""
    path: list[str | int] = []
    for key in location:
        if (isinstance(data, dict) and key in data) or (isinstance(data, list) and isinstance(key, int)):
            path.append(key)
            data = data[key]  # type: ignore[index]
    return tuple(path)


def _dotted(path: KeyPath) -> str:
    return ".".join(key for key in path if isinstance(key, str))


def _within(path: KeyPath) -> str:
    return f" in `{_dotted(path)}`" if path else ""


def _listed(names: Any) -> str:
    return ", ".join(f"`{name}`" for name in names)
