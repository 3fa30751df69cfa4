"""Tables to roll on. A hidden one holds a salted hash of each row until that row is revealed."""

from collections.abc import Iterator
from hashlib import sha256

from ledger.errors import Refusal
from ledger.game.dice.faces import SIDES_LIMIT
from ledger.game.model import CharacterEvent, Command, Event, Scene
from ledger.game.names import Id, check_name, check_text, fold
from ledger.game.state import Character, Game, Row, Table

ROW_LIMIT = 1_000


class TableAdded(Event, frozen=True, tag="table-added"):
    name: str
    rows: tuple[Row, ...]

    def apply(self, game: Game, entry: str) -> None:
        if self.rows and self.rows[-1].upto > 0:
            game.tables[fold(self.name)] = Table(self.name, self.rows)


class RowRevealed(CharacterEvent, frozen=True, tag="row-revealed"):
    hash: str
    text: str

    def change(self, who: Character, entry: str) -> None:
        for key in [key for key, hidden in who.hidden.items() if hidden == self.hash]:
            del who.hidden[key]
            who.put(key, self.text, entry)


class AddTable(Command, frozen=True):
    """A system that has tables gives this a tag.

    `box` holds a hidden table's rows and salts, encrypted for its author.
    """

    name: str
    rows: tuple[Row, ...]
    box: str = ""

    def decide(self, scene: Scene) -> Iterator[Event]:
        check_name(self.name)
        tops = [row.upto for row in self.rows]
        if not 1 <= len(tops) <= ROW_LIMIT:
            raise Refusal(f"A table has 1 to {ROW_LIMIT:,} rows; this one has {len(tops):,}.")
        if tops != sorted(set(tops)) or tops[0] < 1 or tops[-1] > SIDES_LIMIT:
            raise Refusal(f"A table's ranges must rise from 1 to at most {SIDES_LIMIT:,}.")
        for row in self.rows:
            check_text(row.hash or row.text, "table row")
        yield TableAdded(self.name, self.rows)


class RevealRow(Command, frozen=True, tag="reveal-row"):
    undoable = False
    who: Id
    hash: str
    salt: str
    text: str

    def characters(self) -> tuple[str, ...]:
        return (self.who,)

    def subjects(self) -> tuple[str, ...]:
        return (self.who, self.hash)

    def decide(self, scene: Scene) -> Iterator[Event]:
        if ":" in self.salt or row_hash(self.salt, self.text) != self.hash:
            raise Refusal("The revealed row is not the one that the table committed to.")
        yield RowRevealed(self.who, self.hash, self.text)


def row_hash(salt: str, text: str) -> str:
    return sha256(f"{salt}:{text}".encode()).hexdigest()
