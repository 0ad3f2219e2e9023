"""The text for a pull request comment or a step summary.

Invariant: it is made to fit by rendering less, never by cutting, so every fence and fold is closed.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import quote

from reporter.checks.change.surroundings import REPO_UNREAD, REPO_WITHDRAWN
from reporter.checks.rule import RULES, plural
from reporter.model.evidence import Records
from reporter.render.escape import Markdown, one_line
from reporter.render.results import Checked, Result, complaint
from reporter.render.screen.findings import FindingRow
from reporter.render.templating import environment

MAX_COMMENT_BYTES = 65_000
MAX_SUMMARY_BYTES = 1 << 20

_MAX_ROWS = 32
_KEPT = 256
_TOO_LONG = "\n---\n\nA report is too long for this page. On the branch, run `reporter fetch && reporter render`.\n"


@dataclass(frozen=True)
class _Room:
    """How many bundles get a row in the table, how many a section, and how many rows a section's lists get."""

    listed: int
    detailed: int
    rows: int


@dataclass
class Comment:
    """Takes any number of results, and keeps those that matter most."""

    report_url: str | None = None
    """Where the whole reports can be read."""
    _kept: list[Checked] = field(default_factory=list)
    _others: list[Result] = field(default_factory=list)
    _counts: Counter[str] = field(default_factory=Counter)

    def add(self, result: Result) -> None:
        if isinstance(result, Checked):
            self._counts.update(bundles=1, failures=result.fails, inconsistent=not result.entry["consistent"])
            self._counts[result.entry["outcome"]] += 1
            self._kept.append(result)
            if len(self._kept) > 2 * _KEPT:
                self._kept = self._worst_first()
        else:
            self._counts.update(others=1, failures=result.fails)
            self._others += [result] if len(self._others) < _MAX_ROWS else []

    def text(self, limit: int = MAX_COMMENT_BYTES) -> str:
        """Give the fullest text that fits in `limit` bytes. It is empty if not even the heading does."""
        texts = (self._render(room) for room in _shrinking(len(self._kept)))
        return next((text for text in texts if len(text.encode()) <= limit), "")

    def with_reports(self, limit: int) -> str:
        """Give the text for a step summary, followed by as many whole reports as fit."""
        text = self.text(limit)
        for result in self._worst_first():
            for more in (f"\n---\n\n{result.report}", _TOO_LONG) if result.report else ():
                if len((text + more).encode()) <= limit:
                    text += more
                    break
        return text

    def _worst_first(self) -> list[Checked]:
        ranked = sorted(
            self._kept, key=lambda result: (not result.fails, result.entry["outcome"] == "pass", not result.findings)
        )
        return ranked[:_KEPT]

    def _render(self, room: _Room) -> str:
        bundles = [result for result in self._worst_first() if result.brief]
        others = self._others[: room.rows]
        loose = [finding for result in others for finding in result.findings]
        return (
            environment()
            .get_template("pr/comment.md.j2")
            .render(
                failed=self._counts["failures"],
                heading=self._heading(),
                alone=self._counts["bundles"] == 1 and not self._counts["others"] and bool(room.detailed),
                empty=not self._counts or self._is_bare(),
                bundles=self._counts["bundles"],
                problems=list(filter(None, map(_complaint, others))),
                loose=[(FindingRow.of(0, found, Records()), RULES[found.rule].cure) for found in loose[: room.rows]],
                listed=bundles[: room.listed],
                unlisted=self._counts["bundles"] - len(bundles[: room.listed]),
                detailed=bundles[: room.detailed],
                rows=room.rows,
                report_url=self.report_url and Markdown(quote(self.report_url, safe=":/?#=&%@+,;~")),
                complaint=_complaint,
            )
        )

    def _is_bare(self) -> bool:
        is_quiet = not (self._counts["failures"] or self._others)
        return is_quiet and all(result.brief and result.brief.is_bare for result in self._kept)

    def _heading(self) -> str:
        counts = self._counts
        verdict = f"The evidence {'fails' if counts['failures'] else 'passes'} the check"
        if not counts["bundles"]:
            found = {finding.rule for result in self._others for finding in result.findings}
            causes = (rule.summary for rule in (REPO_UNREAD, REPO_WITHDRAWN) if rule.id in found)
            return verdict if counts["failures"] else next(causes, "No evidence to check")
        consistency = f"{counts['inconsistent']:,} inconsistent" if counts["inconsistent"] else "consistent"
        outcomes = [f"{counts[state]:,} with outcome {state}" for state in ("fail", "unknown") if counts[state]]
        return f"{verdict}: {', '.join([plural(counts['bundles'], 'bundle'), consistency, *outcomes])}"


def _complaint(result: Result) -> str | None:
    return one_line(text, 400) if (text := complaint(result)) else None


def _shrinking(bundles: int) -> Iterator[_Room]:
    """Long lists go first, then the sections of the bundles that matter least, then the table."""
    rows, detailed, listed = _MAX_ROWS, min(bundles, _MAX_ROWS), min(bundles, _KEPT)
    while True:
        yield _Room(listed, detailed, rows)
        if rows > 4:
            rows //= 2
        elif detailed > 4 or listed > 32:
            detailed, listed = max(detailed // 2, min(detailed, 4)), max(listed // 2, min(listed, 32))
        elif rows or detailed or listed:
            rows, detailed, listed = rows // 2, detailed // 2, listed // 2
        else:
            return
