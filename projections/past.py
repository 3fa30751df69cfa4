"""The game as it was at a point in history."""

from collections.abc import Iterable

from ledger.game.state import Game
from ledger.history.entry import SHORT, Entry
from ledger.history.graph import Node
from ledger.history.judge import Judge
from ledger.storage.timeline.index import END, Index
from projections.lookup import Point


def game_at(index: Index, point: Point, *, as_known: bool = False) -> Game:
    """`as_known` leaves out the rulings made since."""
    known = point.known if as_known else END
    judge = index.judge_from(point.place, index.state_before(point.place, known), known)
    return caught_up(judge, index.between(point.place, max(point.later, default=0) + 1), point)


def caught_up(judge: Judge, entries: Iterable[tuple[Node, Entry]], point: Point) -> Game:
    """The judge's game, which is at the point's place, with the effects of its later entries."""
    if point.time is None:
        return judge.state.game
    game, later = judge.state.game.copied(), set(point.later)
    for node, entry in entries:
        for verdict in judge.judge(node, entry):
            for event in verdict.events if node.place in later else ():
                event.apply(game, verdict.entry[:SHORT])
    for who in game.characters.values():
        who.busy_until = min(who.busy_until, point.time + 1)
    return game
