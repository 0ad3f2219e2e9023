"""Takes apart a source file that holds its own tests, as a Rust module may."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tree_sitter import Node

from reporter.facts.diff.languages import language_of
from reporter.facts.diff.syntax import COMMENTS, MAX_DEPTH, parse

_FOR_TESTS = re.compile(
    rb"#!?\[(?:cfg\((?:test\)|all\((?:[^()]*,)?test[,)])|(?:\w+::)*(?:test|rstest|test_case|quickcheck|\w+_test)[(\]])"
)
_ONLY_IN_TESTS = b"#[cfg(test)]\n"


class _Item(NamedTuple):
    """This is a declaration, with the attributes and comments above it."""

    head: bytes
    """All of it, or what comes before the body of a module or an `impl`."""
    is_for_tests: bool
    name: bytes = b""
    """It is the same in two versions of a module or an `impl`."""
    inner: "list[_Item] | None" = None

    @property
    def text(self) -> bytes:
        return self.head if self.inner is None else self.head + b"{\n" + _joined(self.inner) + b"}"


def apart_from_tests(path: str, data: bytes) -> bytes | None:
    """Give the file without what only its tests use. None if its language keeps tests apart, or it cannot be parsed."""
    return None if (items := _read(path, data)) is None else _joined(_merged(items, [], ()))


def with_tests_of(path: str, source: bytes, tested: bytes, new_modules: Collection[str] = ()) -> bytes | None:
    """Give one version's source with another's tests. `new_modules` have files of tests that `source` does not name."""
    old, new = _read(path, source), _read(path, tested)
    if old is None or new is None:
        return None
    return _joined(_merged(old, new, {f"mod {name}".encode() for name in new_modules}))


def _merged(old: list[_Item], new: list[_Item], wanted: Collection[bytes]) -> list[_Item]:
    bodies: dict[bytes, list[_Item]] = {}
    for item in new:
        if item.inner and not item.is_for_tests:
            bodies.setdefault(item.name, []).extend(item.inner)
    merged = [
        item._replace(inner=item.inner and _merged(item.inner, bodies.pop(item.name, []), wanted))
        for item in old
        if not item.is_for_tests
    ]
    known = {item.name for item in merged}
    for item in new:
        if item.is_for_tests:
            merged.append(item)
        elif item.name.startswith(b"mod ") and item.name not in known:
            inner = item.inner and _merged([], item.inner, wanted)
            if inner or (inner is None and item.name in wanted):
                merged.append(_Item(_ONLY_IN_TESTS + item.head, True, item.name, inner))
    return merged


def _joined(items: list[_Item]) -> bytes:
    return b"".join(item.text + b"\n" for item in items)


def _read(path: str, data: bytes) -> list[_Item] | None:
    language = language_of(path)
    root = parse(language[0], data) if language and language[1].inline_tests else None
    return list(_items(root, 0)) if root and not root.has_error else None


def _items(parent: Node, depth: int) -> Iterator[_Item]:
    above: list[bytes] = []
    is_for_tests = is_all_for_tests = False
    for node in parent.named_children:
        text = node.text or b""
        is_mark = bool(_FOR_TESTS.match(b"".join(text[:200].split())))
        is_all_for_tests |= is_mark and node.type == "inner_attribute_item"
        is_for_tests |= is_mark or is_all_for_tests
        if node.type == "attribute_item" or (node.type in COMMENTS and not text.startswith((b"//!", b"/*!"))):
            above.append(text.rstrip() + b"\n")
            continue
        body = node.child_by_field_name("body") if node.type in ("mod_item", "impl_item") else None
        inner = list(_items(body, depth + 1)) if body and depth < MAX_DEPTH else None
        own = text[: body.start_byte - node.start_byte] if body and inner is not None else text.rstrip()
        module = node.child_by_field_name("name") if node.type == "mod_item" else None
        name = b"mod " + (module.text or b"") if module else b"".join(own.split())
        yield _Item(b"".join(above) + own, is_for_tests, name, inner)
        above, is_for_tests = [], is_all_for_tests
    if above:
        yield _Item(b"".join(above).rstrip(), is_for_tests)
