"""Reads what a line prints of its own runs' exit codes: `echo "exit=$?"`, or `&& echo passed || echo failed`."""

import re
from collections import Counter, defaultdict

from reporter.facts.shell.calls import ShellCall
from reporter.facts.shell.sections import echoed
from reporter.model.verification import Verification

Read = dict[ShellCall, Verification]


def read_echoes(calls: tuple[ShellCall, ...], read: Read, text: str) -> None:
    echoes = {call: words for call in calls if (words := echoed(call))}
    times = Counter(echoes.values())
    for call, words in echoes.items():
        run = call.unless or call.requires
        if run and run in read and run.status == "hidden" and times[words] == 1 and f"\n{words}\n" in text:
            read[run].printed_exit = 1 if call.unless else 0
    _read_printed_exits(read, text)


def _read_printed_exits(read: Read, text: str) -> None:
    """Read what `echo "exit=$?"` printed."""
    by_label: dict[tuple[str, str], list[ShellCall]] = defaultdict(list)
    for call in read:
        if call.exit_label:
            by_label[call.exit_label].append(call)
    for (before, after), calls in by_label.items():
        printed = list(re.finditer(rf"\n{re.escape(before)} *([0-9]{{1,3}}) *{re.escape(after)}(?=\n)", text))
        if len(printed) < len(calls):
            continue
        for call, match in zip(calls, printed[-len(calls) :], strict=True):
            if int(match[1]) and call.shares_printed_exit:
                continue
            verification = read[call]
            verification.printed_exit = int(match[1])
            if verification.printed_exit and not verification.summary and not verification.idle:
                verification.complaint = match[0].strip()
