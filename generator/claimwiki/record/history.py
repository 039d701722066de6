"""What the log says about one page."""

from dataclasses import dataclass, field

from claimwiki.base.results import Model
from claimwiki.record import layout
from claimwiki.record.entries import (
    NoticeEntry,
    PageEntry,
    RedactionEntry,
    RevisionEntry,
    WithdrawalEntry,
)


class Head(Model):
    """A page's last revision. The next one must name it as its parent."""

    revision: int
    sha256: str
    withdrawn: bool = False
    redacted: bool = False

    @property
    def is_current(self) -> bool:
        return not (self.withdrawn or self.redacted)


def head_after(head: Head | None, entry: PageEntry) -> Head | None:
    if isinstance(entry, RevisionEntry):
        return Head(revision=entry.revision, sha256=entry.sha256)
    if head and isinstance(entry, WithdrawalEntry):
        return head.model_copy(update={"withdrawn": True})
    if head and isinstance(entry, RedactionEntry) and head.revision in entry.revisions:
        return head.model_copy(update={"redacted": True})
    return head


@dataclass
class History:
    page: str
    revisions: list[RevisionEntry] = field(default_factory=list)
    indexes: list[int] = field(default_factory=list)
    """Where each of `revisions` is in the log."""
    notices: list[NoticeEntry] = field(default_factory=list)
    withdrawal: WithdrawalEntry | None = None
    """The withdrawal in force. A new revision ends it."""
    redactions: list[RedactionEntry] = field(default_factory=list)
    redacted: set[int] = field(default_factory=set)

    @property
    def latest(self) -> RevisionEntry:
        return self.revisions[-1]

    @property
    def is_current(self) -> bool:
        return self.withdrawal is None and self.latest.revision not in self.redacted

    def readable(self) -> list[RevisionEntry]:
        """The revisions whose files are still in the record."""
        return [entry for entry in self.revisions if entry.revision not in self.redacted]

    def files(self) -> dict[str, str]:
        """The path and SHA-256 of each of their files."""
        return {
            layout.revision_file(self.page, entry.revision, suffix): digest
            for entry in self.readable()
            for suffix, digest in (("json", entry.sha256), ("md", entry.markdown_sha256))
        }

    def add(self, index: int, entry: PageEntry) -> None:
        if isinstance(entry, RevisionEntry):
            self.revisions.append(entry)
            self.indexes.append(index)
            self.withdrawal = None
        elif isinstance(entry, NoticeEntry):
            self.notices.append(entry)
        elif isinstance(entry, WithdrawalEntry):
            self.withdrawal = entry
        else:
            self.redactions.append(entry)
            self.redacted.update(entry.revisions)
