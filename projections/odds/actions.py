"""The exact chances of an action, found by putting every fall of the dice to the real rules."""

from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from ledger.errors import Refusal
from ledger.game.dice.faces import Dice
from ledger.game.dice.outcomes import outcomes_of, result_of
from ledger.game.model import Command, Scene
from ledger.game.registry import SYSTEMS
from ledger.game.state import Game
from ledger.game.time.clock import END_OF_TIME, Moment, Turn
from ledger.game.views import NextLevel
from ledger.history.membership.rights import check_system


class Odds(Struct, omit_defaults=True):
    outcomes: dict[str, str]
    barred: str = ""  # why it cannot be done just now
    next_level: NextLevel | None = None
    within_turns: list[str] = []  # the chance of a goal by the end of each turn


def odds(present: Game, command: Command, turns: int) -> Odds:
    check_system(present, command)
    system, game = SYSTEMS[command.system], _unhindered(present, command)
    outcomes = list(outcomes_of(game, command))
    chances = dict.fromkeys(system.results(command), Fraction(0))
    for chance, events in outcomes:
        result = result_of(events)
        chances[result] = chances.get(result, Fraction(0)) + chance
    next_level, within_turns = system.forecast(game, command, outcomes, turns)
    return Odds(
        {result: str(chance) for result, chance in chances.items()},
        _barred(present, command),
        next_level,
        [*map(str, within_turns)],
    )


def _unhindered(present: Game, command: Command) -> Game:
    """The game once every wait is over, since a wait does not change the odds."""
    game = present.copied()
    game.characters = {id: game.character(id) for id in command.characters()}
    game.now = Moment(replace(game.now.clock, span=END_OF_TIME), Turn(0, game.turns + 1, True))
    for who in game.characters.values():
        who.attempts = {}
        SYSTEMS[command.system].unhinder(who)
    return game


def _barred(game: Game, command: Command) -> str:
    try:
        list(command.decide(Scene(game, game.now, Dice("any"))))
    except Refusal as refusal:
        return refusal.reason
    return ""
