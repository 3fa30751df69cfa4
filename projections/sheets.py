"""A character sheet: what every campaign has, and each rule system's part."""

from collections.abc import Iterator

from ledger.game.names import fold
from ledger.game.sheets.abilities import ABILITIES, DEFAULT_SCORE
from ledger.game.sheets.fields import Field
from ledger.game.sheets.schema import Schema, schema_of
from ledger.game.sheets.values import value_text
from ledger.game.state import Character, Game, Sheet, Value
from ledger.game.story import title
from ledger.game.system import systems_of
from ledger.game.time.clock import format_time


class SheetView:
    def __init__(self, game: Game, who: Character) -> None:
        player, sections = who.texts.get("player"), [s.section(game, who) for s in systems_of(game)]
        self.name, self.retired = who.name, who.retired
        self.player = game.name_of(player) if player else None
        self.time = format_time(who.time(game.now))
        self.abilities = {name: who.numbers.get(name, DEFAULT_SCORE) for name in ABILITIES}
        self.money = who.numbers.get("money")
        self.values = values_of(game, who)  # every key that is set, as it would be typed
        self.ratings = [each for section in sections for each in section.ratings]
        self.warnings = [each for section in sections for each in section.warnings]
        self.facts = [] if self.money is None else [("Money", f"{self.money:,}")]
        self.facts += (each for section in sections for each in section.facts)
        self.facts += _listed(schema_of(game), self.values)
        self._data = {key: value for section in sections for key, value in section.data.items()}

    def standing(self) -> str:
        """Who plays the character, and where they are in time, if time has moved at all."""
        parts = [f"played by {self.player}"] if self.player else []
        if self.retired or self.time != format_time(0):
            parts.append("retired" if self.retired else self.time)
        return ", ".join(parts)

    def plain(self) -> dict[str, object]:
        """As JSON has it, with each system's keys among the rest."""
        own = ("name", "player", "retired", "time", "abilities", "money")
        return {key: getattr(self, key) for key in own} | self._data | {"values": self.values}


def values_of(game: Game, sheet: Sheet) -> dict[str, Value]:
    values: dict[str, Value] = {**sheet.numbers, **sheet.texts}
    texts = {key: value_text(game, key, values[key]) for key in sorted(values)}
    return {key: values[key] if text == str(values[key]) else text for key, text in texts.items()}


def sheets_of(game: Game, *, retired: bool = False) -> list[SheetView]:
    wanted = (who for who in game.characters.values() if retired or not who.retired)
    return [SheetView(game, who) for who in sorted(wanted, key=lambda who: fold(who.name))]


def _listed(schema: Schema, values: dict[str, Value]) -> Iterator[tuple[str, str]]:
    """Each value that no section shows, a line at a time, under its label."""
    for key, value in values.items():
        field = schema.field_of(key) or Field("")
        if field.shown:
            head, _, name = key.partition(".")
            named = schema.shape_of(key).endswith(".NAME")
            label = field.label or (
                f"{title(head)} {name}" if named else title(key.replace("-", " "))
            )
            first, *rest = field.shown(value).splitlines()
            yield from [(label, first), *(("", line) for line in rest)]
