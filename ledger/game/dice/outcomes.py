"""Every way that an action's dice can fall, found by putting each to the real rules."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from ledger.game.dice.faces import Dice, FaceNeeded
from ledger.game.model import Command, Event, Scene
from ledger.game.registry import SYSTEMS
from ledger.game.state import Game


def outcomes_of(game: Game, command: Command) -> Iterator[tuple[Fraction, Sequence[Event]]]:
    """Each with its chance, and what comes of it."""
    pending = list(SYSTEMS[command.system].openings(command))
    while pending:
        faces, chance = pending.pop()
        try:
            yield chance, list(command.decide(Scene(game, game.now, Dice(None, faces))))
        except FaceNeeded as needed:
            share, possible = chance / needed.sides, range(needed.low, needed.low + needed.sides)
            pending += (((*faces, face), share) for face in possible)


def result_of(events: Sequence[Event]) -> str:
    return next(filter(None, (event.result_name() for event in events)), "done")
