"""Each character's advances, in order: levels gained and Haven goals reached."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from ledger.game.haven.turns import GoalTried
from ledger.game.levels import SkillIncreased
from ledger.storage.timeline import Timeline
from projections.entries import Judged
from projections.log import Filter, log


class Advance(Struct):
    place: int
    id: str
    when: str
    what: str


def advances(timeline: Timeline) -> dict[str, list[Advance]]:
    """By character id."""
    found: defaultdict[str, list[Advance]] = defaultdict(list)
    for kind in (SkillIncreased, GoalTried):
        for each in log(timeline, Filter(type=kind.stored_name()), last=None):
            for who, what in _gains(each):
                when = each.story().when or each.entry.time[:10]
                found[who].append(Advance(each.node.place, each.node.id, when, what))
    return {who: sorted(gains, key=lambda each: each.place) for who, gains in found.items()}


def _gains(each: Judged) -> Iterator[tuple[str, str]]:
    for event in each.effects:
        if isinstance(event, SkillIncreased):
            yield event.who, each.story([event]).effects[0]
        elif isinstance(event, GoalTried) and event.result == "success":
            told = each.story().effects
            yield event.who, next(s for s in told if s.startswith(("Gains", "Learns")))
