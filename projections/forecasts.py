"""What the next level is likely to take, in attempts, game time and money."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from ledger.game.clock import HOUR
from ledger.game.dice import Dice
from ledger.game.levels import PointsGained, SkillIncreased
from ledger.game.model import Command, Event, Scene
from ledger.game.newera.practice import Practise
from ledger.game.newera.training import LockedOut, Paid, Train, Trained
from ledger.game.state import Game

Throws = Iterable[tuple[Fraction, Sequence[Event]]]
TRIAL_ATTEMPTS = 2_000


class Forecast(Struct):
    """Averages. `minutes` includes waiting; for practice, it alone is an estimate."""

    attempts: float
    minutes: int | None
    cost: float


def forecast(game: Game, command: Command, throws: Throws) -> Forecast | None:
    """None if the action brings no level, or never could."""
    if isinstance(command, Train):
        return _of_training(throws)
    return _of_practice(game, command, throws) if isinstance(command, Practise) else None


def _of_training(throws: Throws) -> Forecast | None:
    gain = minutes = cost = Fraction(0)
    for chance, events in throws:
        gained = any(isinstance(event, SkillIncreased) for event in events)
        gain += chance * gained
        for event in events:
            if isinstance(event, Trained) or (isinstance(event, LockedOut) and not gained):
                minutes += chance * event.minutes
            elif isinstance(event, Paid):
                cost += chance * event.amount
    return Forecast(float(1 / gain), round(minutes / gain), float(cost / gain)) if gain else None


def _of_practice(game: Game, practise: Practise, throws: Throws) -> Forecast | None:
    gains: defaultdict[int, float] = defaultdict(float)
    for chance, events in throws:
        if points := sum(event.points for event in events if isinstance(event, PointsGained)):
            gains[points] += chance
    if not gains:
        return None
    numbers, skill = game.characters[practise.who].numbers, practise.skill
    short = game.rules.level_costs[numbers.get(skill, 0)] - numbers.get(f"{skill}.points", 0)
    expected, progress = [0.0], sum(gains.values())  # attempts, by the points still to gain
    for left in range(1, max(short, 1) + 1):
        later = sum(chance * expected[max(0, left - points)] for points, chance in gains.items())
        expected.append((1 + later) / progress)
    attempts = expected[-1]
    return Forecast(attempts, _elapsed(game, practise, attempts), 0)


def _elapsed(game: Game, practise: Practise, attempts: float) -> int | None:
    """The limits and confusion depend on the order of results, so this plays trials out."""
    trials, total = min(200, int(TRIAL_ATTEMPTS / attempts)), 0
    patient = replace(practise, patient=True)
    for trial in range(trials):
        scratch = game.copied()
        who = scratch.characters[practise.who]
        start, level = who.time(game.now), who.get(practise.skill)
        while who.get(practise.skill) == level:
            dice = Dice(f"{trial} {who.busy_until}")
            for event in list(patient.decide(Scene(scratch, game.now, dice))):
                event.apply(scratch, "")
        total += who.busy_until - start
    return round(total / trials / HOUR) * HOUR if trials else None
