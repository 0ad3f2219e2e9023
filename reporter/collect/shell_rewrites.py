"""Reads what text a command line puts into which file, as far as the line spells that out."""

import re
from collections.abc import Iterator

from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.edits import changed_paths, writes_files
from reporter.facts.shell.line import ShellLine
from reporter.facts.shell.words import join_path
from reporter.model.credentials import holds_credentials
from reporter.model.shortcut import Rewrite
from reporter.sources.agents.edits import hunks, patch_edits, sides

_SUBSTITUTION = re.compile(r"s([/|#@])((?>(?:\\.|(?!\1).)+))\1((?>(?:\\.|(?!\1).)*))\1")
_INSERTION = re.compile(r"(?:\d++|/(?:\\.|[^/\\])+/) ?[aic]\\?\s*+(.+)", re.DOTALL)
_ANCHORS_AND_GROUPS = re.compile(r"\\(?:[b<>1-9]|g<\w++>)|^\^|\$$")
_WILDCARD = re.compile(r"\\[dsSwW]|[.\]][*+]|\[0-9\]")
# A string that is never closed ends with its line, so that no later quote has to search again.
_TEXT = r"""(?>"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|`[^`]*`)"""
_IN_A_SCRIPT = re.compile(
    rf"\.(replace\w*+|sub)\(\s*r?({_TEXT}|\w++),\s*r?({_TEXT}|\w++)|(?:\b(\w++) ?= ?r?)?({_TEXT})"
)
_FILE = re.compile(r"[\w./@-]{1,300}\.[a-z]{1,6}")


def shell_rewrites(text: str, line: ShellLine) -> list[Rewrite]:
    """Paths are as seen from where the line began."""
    calls = line.calls if line.edits or line.unseen_edits else ()
    return [
        found for call in calls if call.argv for found in _of_a_call(call, text) if not holds_credentials(found.path)
    ]


def _of_a_call(call: ShellCall, line: str) -> Iterator[Rewrite]:
    program, words = call.argv[0], call.argv[1:]
    if program in ("cat", "tee", "echo", "printf"):
        text = call.stdin or _unescaped(" ".join(words) if program in ("echo", "printf") else "")
        appends = ">>" in line.partition(text)[0] if text and program != "tee" else "-a" in words
        for path in (*call.logs, *changed_paths(call)) if text else ():
            yield Rewrite(path, "" if appends else None, text, not appends)
    elif program in ("sed", "perl"):
        for path in changed_paths(call):
            found = (found for word in words if not word.endswith(path) for found in _SUBSTITUTION.finditer(word))
            yield from (_by_pattern(path, parts[2], parts[3]) for parts in found)
            yield from (Rewrite(path, "", _unescaped(added[1])) for added in map(_INSERTION.match, words) if added)
    elif program in ("apply_patch", "applypatch"):
        for edit in patch_edits(call.stdin or "".join(words)):
            yield from (Rewrite(join_path(call.directory, edit.path), *sides(hunk)) for hunk in edit.hunks or ())
    elif program == "patch" or (program == "git" and "apply" in words):
        for part in f"\n{call.stdin}".split("\n+++ ")[1:] if changed_paths(call) else ():
            path = join_path(call.directory, re.split(r"\s", part, maxsplit=1)[0].removeprefix("b/"))
            yield from (Rewrite(path, *sides(hunk)) for hunk in hunks(part.partition("\n--- ")[0]))
    elif script := next(filter(writes_files, (call.stdin, *words)), None):
        yield from _of_a_script(script, call.directory)


def _of_a_script(script: str, directory: str) -> Iterator[Rewrite]:
    """Each replacement is taken to be made in the file that was named last."""
    path, texts = None, dict[str, str]()
    for method, old, new, name, text in _IN_A_SCRIPT.findall(script):
        texts[name] = text
        if _FILE.fullmatch(text[1:-1]):
            path = join_path(directory, text[1:-1])
        elif path and old:
            old, new = (_unquoted(texts.get(given, given)) for given in (old, new))
            yield _by_pattern(path, old, new) if method == "sub" else Rewrite(path, _unescaped(old), _unescaped(new))
        elif path and "\n" in (written := _unescaped(_unquoted(text))) and ".replace" not in script:
            yield Rewrite(path, "", written)


def _by_pattern(path: str, pattern: str, replacement: str) -> Rewrite:
    """What a wildcard matched is not known."""
    old, new = (_unescaped(_ANCHORS_AND_GROUPS.sub("", text)) for text in (pattern, replacement))
    return Rewrite(path, None if _WILDCARD.search(pattern) else old, new)


def _unquoted(text: str) -> str:
    width = 3 if text.startswith(('"""', "'''")) else 1
    return text[width:-width] if text[:1] in "\"'`" else ""


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: {"n": "\n", "t": "\t"}.get(found[1], found[1]), text)
