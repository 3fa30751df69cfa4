"""The exact chances of an action, found by putting every throw of the dice to the real rules."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from ledger.errors import Refusal
from ledger.game.clock import END_OF_TIME, Turn
from ledger.game.dice import Dice, FaceNeeded
from ledger.game.haven.tested_goals import SeekRandomAbility
from ledger.game.haven.turns import Goal, GoalTried
from ledger.game.model import Command, Event, Scene
from ledger.game.newera.checks import Checked, Result
from ledger.game.newera.training import Train
from ledger.game.state import Game
from ledger.history.rights import check_system
from projections.forecasts import Forecast, Throws, forecast

ACTIONS_AHEAD = 100


class Odds(Struct, omit_defaults=True):
    outcomes: dict[str, str]
    barred: str = ""  # why it cannot be done just now
    next_level: Forecast | None = None
    within_turns: list[str] = []  # the chance of a Haven goal by the end of each turn


def odds(present: Game, command: Command, turns: int) -> Odds:
    check_system(present, command)
    game = _unhindered(present, command)
    throws = list(_throws(game, command))
    chances = dict.fromkeys(_results(command), Fraction(0))
    for chance, events in throws:
        chances[_result(events)] += chance
    return Odds(
        {result: str(chance) for result, chance in chances.items()},
        barred=_barred(present, command),
        next_level=forecast(game, command, throws),
        within_turns=[*map(str, _within(game, command, turns))]
        if isinstance(command, Goal)
        else [],
    )


def _results(command: Command) -> tuple[str, ...]:
    return ("success", "failure") if isinstance(command, Goal) else get_args(Result)


def _result(events: Sequence[Event]) -> str:
    return next(event.result for event in events if isinstance(event, Checked | GoalTried))


def _throws(game: Game, command: Command) -> Throws:
    """Each way that the dice can fall, with its chance and what comes of it."""
    pending = list(_openings(command))
    while pending:
        faces, chance = pending.pop()
        try:
            yield chance, list(command.decide(Scene(game, game.now, Dice(None, faces))))
        except FaceNeeded as needed:
            share = chance / needed.sides
            pending += (((*faces, face), share) for face in range(1, needed.sides + 1))


def _openings(command: Command) -> Iterator[tuple[tuple[int, ...], Fraction]]:
    """Leading faces that each stand for many, where trying every one would take too long."""
    if isinstance(command, SeekRandomAbility):
        # Whichever row the table gives, it is a success.
        yield from (((face, 1), Fraction(1, 20)) for face in range(1, 21))
    elif isinstance(command, Train) and len(command.helpers) > 1:
        # Helpers' dice count only by their sum.
        from icepool import d20

        count = len(command.helpers)
        sums = count @ d20
        for total in sums.outcomes():
            even, over = divmod(total, count)
            faces = (even + 1,) * over + (even,) * (count - over)
            yield from (((own, *faces), sums.probability(total) / 20) for own in range(1, 21))
    else:
        yield (), Fraction(1)


def _within(game: Game, goal: Goal, turns: int) -> Iterator[Fraction]:
    """Every failure leaves the same pool, so there is one line of failures to follow."""
    game, missed = game.copied(), Fraction(1)
    for _ in range(min(turns, ACTIONS_AHEAD // game.rules.actions_per_turn)):
        for _ in range(game.rules.actions_per_turn):
            failures = [each for each in _throws(game, goal) if _result(each[1]) == "failure"]
            missed *= sum(chance for chance, _ in failures)
            for event in failures[0][1] if failures else ():
                event.apply(game, "")
            game.characters[goal.who].turn_actions = []
        yield 1 - missed


def _unhindered(present: Game, command: Command) -> Game:
    """The game once every wait is over, since a wait does not change the odds."""
    game = present.copied()
    game.characters = {id: game.character(id) for id in command.characters()}
    game.now = replace(
        game.now,
        clock=replace(game.now.clock, span=END_OF_TIME),
        turn=Turn(0, game.turns + 1, True),
    )
    for who in game.characters.values():
        who.attempts = []
        for key in [k for k in who.numbers if k in ("confused", "money") or k.endswith(".lockout")]:
            del who.numbers[key]
    return game


def _barred(game: Game, command: Command) -> str:
    try:
        list(command.decide(Scene(game, game.now, Dice("any"))))
    except Refusal as refusal:
        return refusal.reason
    return ""
