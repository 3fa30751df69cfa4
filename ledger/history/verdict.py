"""What the judge says of an entry."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from ledger.game.model import Event
from ledger.history.entry import canonical, hash_of

Status = Literal["applied", "rejudged", "refused", "undone", "kept", "pending"]
UNSETTLING = ("rejudged", "refused")


class Verdict(Struct, gc=False):
    entry: str
    status: Status = "applied"
    events: Sequence[Event] = ()  # those that took effect
    reason: str = ""
    late: bool = False
    answer: str = ""  # for sealed dice, the entry at whose place it was judged
    ordinary: bool = False  # applied on time and exactly as recorded: there is nothing to add

    @property
    def outcome(self) -> str:
        """A short hash of what came of it, the same whenever only its start time shifts."""
        if self.status in ("refused", "undone", "pending"):
            return self.status
        return hash_of(canonical([event.outcome() for event in self.events]))[:16]


class Change(NamedTuple):
    """An entry whose outcome changed. A missing verdict is an ordinary one."""

    entry: str
    before: Verdict | None
    after: Verdict | None


def changes_between(before: Mapping[str, Verdict], after: Mapping[str, Verdict]) -> list[Change]:
    """Compares two sets of the verdicts that are not ordinary."""

    def departure(verdict: Verdict | None) -> str:
        if verdict is None or verdict.status in ("applied", "pending"):
            return ""
        return verdict.outcome

    return [
        Change(id, before.get(id), after.get(id))
        for id in {**before, **after}
        if departure(before.get(id)) != departure(after.get(id))
    ]
