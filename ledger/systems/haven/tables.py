"""Each class's advancement table."""

from ledger.game.dice.faces import Die
from ledger.game.model import CharacterEvent, Scene
from ledger.game.state import Character, Table
from ledger.game.tables import AddTable


class RandomAbilityGained(CharacterEvent, frozen=True, tag="random-ability-gained"):
    """A table's row, as text or as a hash; or with no table, an ability for the GM to name."""

    sides: int = 0
    face: int = 0
    text: str = ""
    hash: str = ""

    def change(self, who: Character, entry: str) -> None:
        who.add("random-abilities", 1, entry)
        key = f"ability.{who.numbers['random-abilities']}"
        who.put(key, self.text or ("(hidden)" if self.hash else "(for the GM to name)"), entry)
        if self.hash:
            who.hidden[key] = self.hash

    def hidden_row(self) -> str:
        return self.hash

    def dice(self) -> list[Die]:
        return [Die(self.sides, self.face)] if self.sides else []


class AddClassTable(AddTable, frozen=True, tag="add-table"):
    pass


def roll_row(scene: Scene, who: Character, table: Table) -> RandomAbilityGained:
    sides = table.rows[-1].upto
    face = scene.dice.roll(sides)
    row = next(row for row in table.rows if face <= row.upto)
    return RandomAbilityGained(who.id, sides, face, row.text, row.hash)
