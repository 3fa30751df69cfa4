"""Free rolls, rolls from other tools, notes and marks: on record, with no effect on the game."""

import operator
from collections.abc import Callable, Iterator
from typing import Annotated, Any

from msgspec import Meta

from ledger.errors import Refusal
from ledger.game.dice import DICE_LIMIT, SIDES_LIMIT, Dice, Die, check_face
from ledger.game.expression import Expression, Group, Operation, among, parse
from ledger.game.model import Command, Event, Scene, Stored
from ledger.game.names import Id, check_name, check_text, fold

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}
TOTAL_LIMIT = 2**53


class Thrown(Stored, frozen=True):
    """The faces of one group of dice, as rolled. `dropped` are positions in `faces`."""

    sides: Annotated[int, Meta(ge=1, le=SIDES_LIMIT)]
    faces: tuple[int, ...]
    dropped: tuple[int, ...] = ()
    low: Annotated[int, Meta(ge=-1, le=1)] = 1


class DiceEvent(Event, frozen=True):
    expression: str
    thrown: tuple[Thrown, ...]

    def dice(self) -> list[Die]:
        return [Die(each.sides, face, each.low) for each in self.thrown for face in each.faces]


class Rolled(DiceEvent, frozen=True, tag="rolled"):
    total: int


class RollImported(DiceEvent, frozen=True, tag="roll-imported"):
    total: str  # as its source gave it, which may be a fraction


class FreeRoll(Command, frozen=True, kw_only=True):
    right = "owner"
    expression: str
    who: Id | None = None

    def characters(self) -> tuple[str, ...]:
        return (self.who,) if self.who else ()


class Roll(FreeRoll, frozen=True, tag="roll"):
    rolls = True

    def decide(self, scene: Scene) -> Iterator[Event]:
        if self.who:
            scene.game.character(self.who)
        yield roll(self.expression, scene.dice)


class ImportRoll(Command, frozen=True, tag="import-roll"):
    """A roll made elsewhere. It is never evaluated again, because dialects differ."""

    origin: str  # the source's own id for it, which keeps a second import from doubling it
    roller: str
    expression: str
    thrown: tuple[Thrown, ...]
    total: str
    time: str = ""
    label: str = ""

    def subjects(self) -> tuple[str, ...]:
        return (f"origin:{self.origin}",)

    def check(self) -> None:
        check_name(self.roller)
        check_name(self.total)
        check_text(self.expression, "formula")
        if sum(len(each.faces) for each in self.thrown) > DICE_LIMIT:
            raise Refusal(f"A roll can use {DICE_LIMIT:,} dice at most.")
        for each in self.thrown:
            if not 1 <= each.sides <= SIDES_LIMIT:
                raise Refusal(f"A die has 1 to {SIDES_LIMIT:,} sides.")
            for face in each.faces:
                check_face(face, each.sides, each.low)

    def decide(self, scene: Scene) -> Iterator[Event]:
        self.check()
        yield RollImported(self.expression, self.thrown, self.total)


class Note(Command, frozen=True, tag="note"):
    right = "member"
    text: str

    def decide(self, scene: Scene) -> Iterator[Event]:
        check_text(self.text, "note")
        return iter(())


class Mark(Command, frozen=True, tag="mark"):
    """A name for this point in history."""

    name: str

    def subjects(self) -> tuple[str, ...]:
        return (f"mark:{fold(self.name)}",)

    def decide(self, scene: Scene) -> Iterator[Event]:
        check_name(self.name)
        return iter(())


def roll(text: str, dice: Dice) -> Rolled:
    thrown: list[Thrown] = []

    def value(expression: Expression) -> int:
        match expression:
            case Operation(sign, left, right):
                return int(OPERATORS[sign](value(left), value(right)))
            case Group():
                thrown.append(each := _throw(expression, dice))
                return sum(each.faces) - sum(each.faces[index] for index in each.dropped)
            case _:
                return expression

    total = value(parse(text))
    if abs(total) >= TOTAL_LIMIT:
        raise Refusal("That total is too large to record. Use smaller numbers.")
    return Rolled(text, tuple(thrown), total)


def _throw(group: Group, dice: Dice) -> Thrown:
    """Rolls the group's dice, then in turn each reroll and extra die that they call for."""
    faces: list[int] = []
    standing: list[int] = []
    rerolled_once = [False] * group.number  # one item for each die still to roll, or rolled
    for index, again in enumerate(rerolled_once):
        faces.append(face := dice.roll(group.sides, group.low))
        if among(face, group.reroll):
            rerolled_once.append(again)
        elif not again and among(face, group.reroll_once):
            rerolled_once.append(True)
        else:
            standing.append(index)
            if among(face, group.explode):
                rerolled_once.append(False)

    standing.sort(key=faces.__getitem__)
    kept = {standing[rank] for rank in group.kept(len(standing))}
    dropped = tuple(index for index in range(len(faces)) if index not in kept)
    return Thrown(group.sides, tuple(faces), dropped, group.low)
