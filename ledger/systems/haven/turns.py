"""Haven Turns, and what every goal has in common."""

from collections.abc import Generator, Iterator
from typing import Annotated, ClassVar, Literal

from msgspec import Meta
from msgspec.structs import replace

from ledger.errors import Refusal
from ledger.game.dice.faces import Die
from ledger.game.model import Action, CharacterEvent, Command, Event, Scene
from ledger.game.names import check_name
from ledger.game.sheets.abilities import DEFAULT_SCORE
from ledger.game.state import Character, Game
from ledger.game.time.clock import Turn
from ledger.steps import Step
from ledger.systems.haven.settings import ACTIONS_PER_TURN

Pursuit = Generator[Event, None, bool]  # yields what happens, and returns whether it succeeded


class TurnStarted(Event, frozen=True, tag="turn-started"):
    number: int

    def apply(self, game: Game, entry: str) -> None:
        game.now = replace(game.now, turn=Turn(game.now.turn.serial + 1, self.number, open=True))
        game.turns = max(game.turns, self.number)
        game.causes["turn"] = entry


class TurnEnded(Event, frozen=True, tag="turn-ended"):
    def apply(self, game: Game, entry: str) -> None:
        game.now = replace(game.now, turn=Turn(game.now.turn.serial + 1, game.now.turn.number))
        game.causes["turn"] = entry


class Tested(CharacterEvent, frozen=True, tag="tested"):
    """A d20 against a score: at or under it, or with `over`, strictly over it."""

    of: str  # an ability, or "training"
    face: int
    score: int
    trainer_bonus: int = 0  # the part of the score that a trainer gave
    over: bool = False

    @property
    def passed(self) -> bool:
        return (self.face > self.score) == self.over

    def dice(self) -> list[Die]:
        return [Die(20, self.face)]


class GoalTried(CharacterEvent, frozen=True, tag="goal-tried"):
    certain = advances = True
    turn: int
    result: Literal["success", "failure"]

    def result_name(self) -> str:
        return self.result

    def change(self, who: Character, entry: str) -> None:
        if self.turn > who.last_turn:
            who.last_turn, who.turn_actions = self.turn, []
        who.turn_actions.append(entry)


class StartTurn(Command, frozen=True, tag="start-turn"):
    """Holds its number, so two GMs who start the same turn offline start one turn."""

    moves = "turn"
    number: Annotated[int, Meta(ge=1)]

    def decide(self, scene: Scene) -> Iterator[Event]:
        yield TurnStarted(self.number)


class EndTurn(Command, frozen=True, tag="end-turn"):
    moves = "turn"

    def decide(self, scene: Scene) -> Iterator[Event]:
        yield TurnEnded()


class Goal(Action, frozen=True):
    """One Haven action. `name` is the feat, ability, class, weapon or spell that it is about."""

    under = "turn"
    rolls = True
    kind: ClassVar[str]
    name: str

    def most_dice(self, game: Game) -> list[int]:
        return [20]

    def decide(self, scene: Scene) -> Iterator[Event]:
        who, turn = scene.game.character(self.who), scene.moment.turn
        check_name(self.name)
        if not turn.open:
            raise Refusal("No Haven Turn is open. A GM must start one.", Step.for_gm("haven turn"))
        if not actions_left(scene.game, who, turn):
            raise Refusal(
                f"{who.name} has already acted in Haven Turn {who.last_turn} "
                f"({', '.join(who.turn_actions)}), and haven.actions-per-turn is "
                f"{ACTIONS_PER_TURN.of(scene.game)}. A GM must start the next turn.",
                Step.for_gm("haven turn"),
            )
        gained = yield from self.pursue(scene, who)
        yield GoalTried(who.id, turn.number, "success" if gained else "failure")

    def pursue(self, scene: Scene, who: Character) -> Pursuit:
        raise NotImplementedError


def actions_left(game: Game, who: Character, turn: Turn) -> int:
    taken = len(who.turn_actions) if who.last_turn >= turn.number else 0
    return max(0, ACTIONS_PER_TURN.of(game) - taken) if turn.open else 0


def roll_against(scene: Scene, who: Character, ability: str, *, over: bool = False) -> Pursuit:
    score = who.numbers.get(ability, DEFAULT_SCORE)
    test = Tested(who.id, ability, scene.dice.roll(20), score, over=over)
    yield test
    return test.passed
