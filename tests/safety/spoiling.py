"""Finds the texts in a file of any format that we read, and rewrites one of them in that format."""

import io
import json
import sqlite3
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from ruamel.yaml import YAML


@dataclass
class Place:
    file: Path
    kind: str
    """The same for places that play one part, such as the `command` of each row."""
    number: int
    text: str

    @contextmanager
    def changed(self, value):
        before, numbers = self.file.read_bytes(), iter(range(10**9))
        rewrite(self.file, lambda _, text: value if next(numbers) == self.number else text)
        try:
            yield
        finally:
            self.file.write_bytes(before)


def places_in(folder):
    """One place of each kind."""
    found = {}
    for file in sorted(each for each in folder.rglob("*") if each.is_file()):
        seen, before = [], file.read_bytes()
        rewrite(file, lambda kind, text, seen=seen: seen.append((kind, text)) or text)
        file.write_bytes(before)
        found |= {(file, kind): Place(file, kind, number, text) for number, (kind, text) in enumerate(seen)}
    return list(found.values())


def rewrite(file, visit):
    data = file.read_bytes()
    if data.startswith(b"SQLite format 3"):
        _rewrite_database(file, visit)
    elif file.suffix == ".xml":
        file.write_bytes(_xml(data, visit))
    elif file.suffix == ".yaml":
        YAML().dump(_value(YAML(typ="safe").load(data), visit, ""), written := io.BytesIO())
        file.write_bytes(written.getvalue())
    else:
        file.write_bytes(_encodable(str(_text(data.decode(), visit, ""))).encode())


def _text(text, visit, kind):
    """A text may itself be JSON, or lines of it."""
    for parts in ([text], text.splitlines()) if text.startswith(("{", "[")) else ():
        try:
            documents = list(map(json.loads, parts))
        except ValueError:
            continue
        return "\n".join(json.dumps(_value(each, visit, kind)) for each in documents)
    return visit(kind, text)


def _value(value, visit, kind):
    match value:
        case dict():
            part = "".join(f"({value[key]})" for key in ("type", "role", "action") if isinstance(value.get(key), str))
            return {
                str(visit(f"{kind}{part} key {key}", key)): _value(inner, visit, f"{kind}{part}/{key}")
                for key, inner in value.items()
            }
        case list():
            return [_value(each, visit, kind) for each in value]
    return _text(value, visit, kind) if isinstance(value, str) else value


def _xml(data, visit):
    root = ElementTree.fromstring(data)
    for element in root.iter():
        element.attrib = {key: str(visit(f"{element.tag}@{key}", text)) for key, text in element.attrib.items()}
        element.text = element.text and str(visit(element.tag, element.text))
    return ElementTree.tostring(root)


def _rewrite_database(file, visit):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        for (table,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            rows = database.execute(f"SELECT rowid, * FROM {table}")
            columns = [each[0] for each in rows.description[1:]]
            for rowid, *cells in rows.fetchall():
                for column, cell in zip(columns, cells, strict=True):
                    if isinstance(cell, str):
                        text = _encodable(str(_text(cell, visit, f"{table}.{column}")))
                        database.execute(f'UPDATE {table} SET "{column}" = ? WHERE rowid = ?', (text, rowid))


def _encodable(text):
    return text.encode(errors="replace").decode()
