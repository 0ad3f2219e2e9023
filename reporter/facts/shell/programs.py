"""Lists the programs that start no checks. Any other may, and is known by what it prints."""

import re

from reporter.facts.shell.words import Arguments, Argv, base_name, names, read_arguments

INTERPRETERS = names("python node ruby php deno bun tsx perl")
_READERS = names("cat tac bat head tail less more nl sort uniq cut strings zcat Get-Content type")
_SEARCHERS = names("grep egrep fgrep rg ag ack sed awk jq yq Select-String")
"""Their first operand is a pattern."""
_VALUED = names("-n -c -A -B -C -m -g -t --glob --type --lines -Tail -TotalCount")
_FETCHERS = names("gh glab curl wget http journalctl sqlite3 psql tmux screen pbpaste history diff")
_INERT = names(
    "cd pushd popd pwd echo printf ls tree find fd wc stat file du df ps pgrep pkill kill killall lsof which whereis"
    " command hash man tldr help mkdir rmdir rm cp mv ln touch chmod chown tee tr test [ [[ true false : sleep wait"
    " date export set unset local declare read source . exit return trap env printenv basename dirname realpath"
    " mktemp open code git pip apt apt-get brew apply_patch patch tar unzip rsync column reporter bash sh zsh"
)
_LISTERS = names("cd pwd echo true ls tree wc")
_SHOWING_WORDS = names("log logs show view cat tail trace print dump parse explain search")
_WORDS = re.compile(r"[a-z]+")
_STORED_TEXT = re.compile(r"\.(?:log|out|output|txt|jsonl|md)$")


def is_bystander(program: str) -> bool:
    """Say whether the program runs no command of its arguments, and no tests."""
    return program in _INERT or program in _READERS or program in _SEARCHERS or program in _FETCHERS


def only_looks(argv: Argv) -> bool:
    """Say whether it lists, shows or searches files. Its redirects and a `sed -i` are the line's edits."""
    return argv[0] in _LISTERS or argv[0] in _READERS or argv[0] in _SEARCHERS


def git_arguments(argv: Argv) -> Arguments:
    """Read git's own options. The `rest` begins with its subcommand."""
    return read_arguments(argv[1:], names("-C -c --git-dir --work-tree"), stop_at_operand=True)


def files_shown(argv: Argv) -> list[str]:
    """List the files that a command prints or searches."""
    if argv[0] not in _READERS and argv[0] not in _SEARCHERS:
        return []
    arguments = read_arguments(argv[1:], () if argv[0] in {"sed", "cat", "nl"} else _VALUED)
    if argv[0] == "sed" and any(name.startswith(("-i", "--in-place")) for name, _ in arguments.options):
        return []
    operands = [*arguments.operands, *arguments.rest]
    return operands[1:] if argv[0] in _SEARCHERS else operands


def is_proving(argv: Argv) -> bool:
    """Say whether it is `reporter prove`, which also prints a run of other code."""
    return argv[0] == "reporter" and "prove" in argv[1:3]


def shows_other_text(argv: Argv) -> bool:
    """Say whether it prints what is kept elsewhere, by its name or its first words: `docker logs`, `show_log.py`."""
    if is_proving(argv):
        return True
    if is_bystander(argv[0]):
        return argv[0] in _FETCHERS and names("create edit comment merge ready").isdisjoint(argv[1:3])
    operands = [word for word in argv[1:] if not word.startswith("-") and " " not in word]
    words = _WORDS.findall(" ".join(base_name(word) for word in (argv[0], *operands[:2])))
    return not _SHOWING_WORDS.isdisjoint(words) or any(_STORED_TEXT.search(word) for word in operands)
