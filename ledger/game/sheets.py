"""Characters and trainers: adding them, and the GM's changes to their sheets."""

from collections.abc import Iterable, Iterator
from typing import Self

from msgspec.structs import replace

from ledger.errors import Refusal, hint
from ledger.game.keys import (
    CHARACTER_FIELDS,
    FIELDS,
    TRAINER_FIELDS,
    check_value,
    field_of,
    key_named,
    shape_of,
)
from ledger.game.levels import gain_points
from ledger.game.model import CharacterEvent, Command, Contingent, Event, Fit, Scene, SheetEvent
from ledger.game.names import Id, check_name, fold
from ledger.game.state import Character, Game, Sheet, Value


class CharacterAdded(Event, frozen=True, tag="character-added"):
    who: str
    name: str

    def apply(self, game: Game, entry: str) -> None:
        if game.sheet(self.who) is None:
            game.characters[self.who] = Character(self.who, self.name)


class TrainerAdded(Event, frozen=True, tag="trainer-added"):
    who: str
    name: str

    def apply(self, game: Game, entry: str) -> None:
        if game.sheet(self.who) is None:
            game.trainers[self.who] = Sheet(self.who, self.name)


class SheetSet(SheetEvent, frozen=True, tag="sheet-set"):
    values: dict[str, Value]

    def apply(self, game: Game, entry: str) -> None:
        if sheet := game.sheet(self.who):
            for key, value in sorted(self.values.items()):
                _put_within_bounds(sheet, key, value, entry)


class SheetAdjusted(SheetEvent, frozen=True, tag="sheet-adjusted"):
    key: str
    by: int

    def apply(self, game: Game, entry: str) -> None:
        if (sheet := game.sheet(self.who)) and (field := field_of(self.key)):
            value = sheet.numbers.get(self.key, field.default) + self.by
            _put_within_bounds(sheet, self.key, value, entry)

    def fitted(self, game: Game) -> Fit:
        sheet, field = game.sheet(self.who), field_of(self.key)
        if sheet is None or field is None:
            return None, "Its sheet does not exist here."
        was = sheet.numbers.get(self.key, field.default)
        now = min(max(was + self.by, field.low), field.high)
        short = f"{self.key} stopped at {now}, so it changed by {now - was:+}, not {self.by:+}."
        return replace(self, by=now - was), short if now != was + self.by else ""


class Renamed(CharacterEvent, frozen=True, tag="renamed"):
    name: str

    def change(self, who: Character, entry: str) -> None:
        who.name = self.name


class Retired(CharacterEvent, frozen=True, tag="retired"):
    def change(self, who: Character, entry: str) -> None:
        who.retired = True
        who.causes["retired"] = entry


class TrainerRemoved(Event, frozen=True, tag="trainer-removed"):
    who: str

    def apply(self, game: Game, entry: str) -> None:
        if trainer := game.trainers.pop(self.who, None):
            game.former_trainers[self.who] = trainer.name


def _put_within_bounds(sheet: Sheet, key: str, value: Value, entry: str) -> None:
    field = field_of(key)
    if field is None:
        return
    if isinstance(value, int) and field.numeric:
        sheet.put(key, min(max(value, field.low), field.high), entry)
    elif value == "" or (isinstance(value, str) and not field.numeric):
        sheet.put(key, value, entry)


class SheetCommand(Command, frozen=True, kw_only=True):
    """Sets each key of `set`, then adds to each key of `add`."""

    who: Id
    set: dict[str, Value] = {}
    add: dict[str, int] = {}

    def characters(self) -> tuple[str, ...]:
        return (self.who,)

    def amended(self, values: dict[str, Value], changes: dict[str, int]) -> Self:
        amended = {*values, *changes}
        return replace(
            self,
            set={key: self.set[key] for key in self.set.keys() - amended} | values,
            add={key: self.add[key] for key in self.add.keys() - amended} | changes,
        )

    def edits(self, game: Game, sheet: Sheet) -> Iterator[Event]:
        fields = CHARACTER_FIELDS if isinstance(sheet, Character) else TRAINER_FIELDS
        values = {
            sheet.key_like(key_named(game, k, fields)): v for k, v in sorted(self.set.items())
        }
        numbers = dict(sheet.numbers)
        for key, value in values.items():
            check_value(game, key, value)
            numbers.pop(key, None)
            if isinstance(value, int):
                numbers[key] = value
        if values:
            yield SheetSet(sheet.id, values)

        for typed, amount in sorted(self.add.items()):
            key = sheet.key_like(key_named(game, typed, fields))
            total = numbers.get(key, FIELDS[shape_of(key)].default) + amount
            try:
                check_value(game, key, total)
            except Refusal as refusal:
                raise Contingent(refusal.reason) from None
            if amount > 0 and shape_of(key) in ("SKILL.points", "SKILL/SPECIALTY.points"):
                so_far = Sheet(sheet.id, sheet.name, numbers)
                yield from gain_points(so_far, key.removesuffix(".points"), amount, game.rules)
            else:
                yield SheetAdjusted(sheet.id, key, amount)
            numbers[key] = total


class AddCharacter(SheetCommand, frozen=True, tag="add-character"):
    under = "clock"
    name: str

    def decide(self, scene: Scene) -> Iterator[Event]:
        _refuse_taken("character", self.name, scene.game.characters.values())
        _refuse_reused(scene.game, self.who)
        yield CharacterAdded(self.who, self.name)
        yield from self.edits(scene.game, Character(self.who, self.name))


class AddTrainer(SheetCommand, frozen=True, tag="add-trainer"):
    name: str

    def decide(self, scene: Scene) -> Iterator[Event]:
        _refuse_taken("trainer", self.name, scene.game.trainers.values())
        _refuse_reused(scene.game, self.who)
        yield TrainerAdded(self.who, self.name)
        yield from self.edits(scene.game, Sheet(self.who, self.name))


class SetSheet(SheetCommand, frozen=True, tag="set-sheet"):
    def decide(self, scene: Scene) -> Iterator[Event]:
        game = scene.game
        return self.edits(game, game.sheet(self.who) or game.character(self.who))


class Rename(Command, frozen=True, tag="rename"):
    who: Id
    name: str

    def characters(self) -> tuple[str, ...]:
        return (self.who,)

    def decide(self, scene: Scene) -> Iterator[Event]:
        everyone = scene.game.characters
        who = everyone.get(self.who) or scene.game.character(self.who)
        _refuse_taken("character", self.name, (c for c in everyone.values() if c is not who))
        yield Renamed(who.id, self.name)


class Retire(Command, frozen=True, tag="retire"):
    who: Id

    def characters(self) -> tuple[str, ...]:
        return (self.who,)

    def decide(self, scene: Scene) -> Iterator[Event]:
        yield Retired(scene.game.character(self.who).id)


class RemoveTrainer(Command, frozen=True, tag="remove-trainer"):
    who: Id

    def decide(self, scene: Scene) -> Iterator[Event]:
        yield TrainerRemoved(scene.game.trainer(self.who).id)


def _refuse_taken(kind: str, name: str, sheets: Iterable[Sheet]) -> None:
    check_name(name)
    for sheet in sheets:
        if fold(sheet.name) == fold(name):
            raise Refusal(
                f'There is already a {kind} "{sheet.name}". Choose another name, or change it.',
                hint(kind, "set", sheet.name, "KEY=VALUE"),
            )


def _refuse_reused(game: Game, id: str) -> None:
    if game.name_of(id) != id:
        raise Refusal(f"The id {id} is taken by {game.name_of(id)}. Run the command again.")
