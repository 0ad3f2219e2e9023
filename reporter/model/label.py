"""What is stored beside a bundle in git, so that it can be found without being read."""

from collections.abc import Collection
from datetime import datetime
from typing import Self

from pydantic import BaseModel, ConfigDict

from reporter.model.base import Time
from reporter.model.change import BranchChange
from reporter.model.code import path_digest
from reporter.model.roles import needs_testing


class Label(BaseModel):
    """Only an index: a bundle that it leads to is judged by what the bundle itself says. Unknown fields are ignored."""

    model_config = ConfigDict(defer_build=True, frozen=True)

    stored_at: Time
    format: int = 2
    """The bundle's. Labels have said so since format 3."""
    branch: str | None = None
    commit: str | None = None
    base: str | None = None
    against: str | None = None
    commits: int = 0
    authored: list[int] = []
    """The second at which each commit was written, which a rebase leaves as it is."""
    code: dict[str, str | None] = {}
    """The content id of each file that the change leaves, or None if it deletes it, by the digest of its path."""
    others: dict[str, str | None] = {}
    """The same for documentation, and for files that git did not know yet."""
    witnesses: list[str] = []
    """A key for each session and capture, which stays the same as a session grows."""

    @classmethod
    def of(cls, change: BranchChange, stored_at: datetime) -> Self:
        others = {
            file.path_digest: file.blob for file in change.files if file.untracked or not needs_testing(file.path)
        }
        return cls(
            stored_at=stored_at,
            branch=change.branch,
            commit=change.commit,
            base=change.base,
            against=change.against,
            commits=len(change.commits) + change.earlier_commits,
            authored=sorted({int(commit.at.timestamp()) for commit in change.commits}),
            code={file.path_digest: file.blob for file in change.files if file.path_digest not in others},
            others=others,
            witnesses=sorted({part.key for part in change.contributions}),
        )

    @property
    def files(self) -> dict[str, str | None]:
        return self.others | self.code

    def veiled(self, withdrawn: Collection[str]) -> "Label":
        """Give what a withdrawal leaves: enough to know the branch and the withdrawn witnesses, and no name."""
        return Label(
            stored_at=self.stored_at,
            branch=self.branch and veil(self.branch),
            commit=self.commit,
            base=self.base,
            against=self.against and veil(self.against.removeprefix("refs/tags/")),
            authored=self.authored,
            code=self.code,
            others=dict.fromkeys(self.others, ""),
            witnesses=[key for key in map(veil, self.witnesses) if key in withdrawn],
        )


def veil(name: str) -> str:
    """Give a digest by which only someone who has the name can know it again."""
    return path_digest(f"withdrawn {name}")
