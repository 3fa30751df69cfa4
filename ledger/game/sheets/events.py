"""What happens to sheets, whatever the rules."""

from msgspec.structs import replace

from ledger.game.model import CharacterEvent, Event, Fit, SheetEvent
from ledger.game.sheets.schema import schema_of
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
                _put_within_bounds(game, sheet, key, value, entry)


class SheetAdjusted(SheetEvent, frozen=True, tag="sheet-adjusted"):
    key: str
    by: int

    def apply(self, game: Game, entry: str) -> None:
        if (sheet := game.sheet(self.who)) and (field := schema_of(game).field_of(self.key)):
            value = sheet.numbers.get(self.key, field.default) + self.by
            _put_within_bounds(game, sheet, self.key, value, entry)

    def fitted(self, game: Game) -> Fit:
        sheet, field = game.sheet(self.who), schema_of(game).field_of(self.key)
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


def _put_within_bounds(game: Game, sheet: Sheet, key: str, value: Value, entry: str) -> None:
    field = schema_of(game).field_of(key)
    if field is None:
        return
    if isinstance(value, int) and field.numeric:
        sheet.put(key, min(max(value, field.low), field.high), entry)
    elif value == "" or (isinstance(value, str) and not field.numeric):
        sheet.put(key, value, entry)
