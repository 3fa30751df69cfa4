"""The game as it stands. Bounded: it holds what the rules need next, and no history."""

from collections.abc import Iterable

import msgspec
from msgspec import Struct

from ledger.errors import Refusal
from ledger.game.names import find, fold
from ledger.game.time.clock import Moment
from ledger.steps import Step

Value = int | str  # on a sheet
SettingValue = int | str | tuple[int | str, ...]
Rules = dict[str, SettingValue]  # by setting. They are replaced whole, and never changed.


class Sheet(Struct):
    """Values by sheet key, and in `causes` the entry that last changed each."""

    id: str
    name: str
    numbers: dict[str, int] = {}
    texts: dict[str, str] = {}
    causes: dict[str, str] = {}

    def get(self, key: str) -> Value | None:
        return self.numbers.get(key, self.texts.get(key))

    def put(self, key: str, value: Value, entry: str) -> None:
        """Sets a value. Empty text takes the key off the sheet."""
        self.causes[key] = entry
        if isinstance(value, int):
            self.numbers[key] = value
        elif value:
            self.texts[key] = value
        else:
            self.numbers.pop(key, None)
            self.texts.pop(key, None)

    def add(self, key: str, amount: int, entry: str) -> None:
        self.put(key, max(0, self.numbers.get(key, 0) + amount), entry)

    def key_like(self, key: str) -> str:
        """The sheet's own spelling of a key that holds a name, such as `feat.Goat Puncher`."""
        wanted = fold(key)
        return next((each for each in self.causes if fold(each) == wanted), key)


class Attempt(Struct, frozen=True, array_like=True, gc=False):
    """An action recent enough to count towards a limit."""

    start: int
    subject: str
    daily: bool
    entry: str


class Character(Sheet):
    retired: bool = False
    busy_until: int = 0
    moment: Moment = Moment()  # of its creation or last action: none older can be used again
    attempts: dict[str, list[Attempt]] = {}  # by the kind of action
    last_turn: int = 0
    turn_actions: list[str] = []  # the entries that acted in `last_turn`
    hidden: dict[str, str] = {}  # sheet key to the hash of a table row that awaits its reveal

    def time(self, moment: Moment) -> int:
        return max(moment.clock.time, self.busy_until)


class Definition(Struct, frozen=True):
    name: str
    values: tuple[str, ...]


class Row(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A table row for the faces above the previous row's and up to `upto`: open, or a hash."""

    upto: int
    text: str = ""
    hash: str = ""


class Table(Struct, frozen=True):
    name: str
    rows: tuple[Row, ...]


class Game(Struct):
    format: int = 1
    title: str = ""
    rules: Rules = {}
    now: Moment = Moment()
    turns: int = 0
    members: dict[str, str] = {}  # id to name
    former_members: set[str] = set()
    characters: dict[str, Character] = {}
    trainers: dict[str, Sheet] = {}
    former_trainers: dict[str, str] = {}  # id to name
    definitions: dict[str, dict[str, Definition]] = {}  # by kind, then folded name
    tables: dict[str, Table] = {}  # by folded name
    causes: dict[str, str] = {}  # the entry behind each setting and track

    def copied(self) -> "Game":
        return msgspec.msgpack.decode(msgspec.msgpack.encode(self), type=Game)

    def character(self, id: str) -> Character:
        """A character who can act."""
        who = self.characters.get(id)
        if who is None:
            raise Refusal(f"There is no character {id} at this point.")
        if who.retired:
            cause = who.causes["retired"]
            raise Refusal(f"{who.name} has retired ({cause}).", Step.for_gm("undo", entry=cause))
        return who

    def trainer(self, id: str) -> Sheet:
        if id not in self.trainers:
            raise Refusal(f"There is no trainer {self.name_of(id)} at this point.")
        return self.trainers[id]

    def sheet(self, id: str) -> Sheet | None:
        return self.characters.get(id) or self.trainers.get(id)

    def name_of(self, id: str) -> str:
        if sheet := self.sheet(id):
            return sheet.name
        return self.members.get(id) or self.former_trainers.get(id, id)

    def character_named(self, name: str) -> Character:
        known = {who.name: who for who in self.characters.values()}
        return find("character", name, known, Step("character list"))

    def trainer_named(self, name: str) -> Sheet:
        known = {trainer.name: trainer for trainer in self.trainers.values()}
        return find("trainer", name, known, Step("trainer list"))

    def member_named(self, name: str) -> str:
        known = {each: id for id, each in self.members.items()}
        return find("member", name, known, Step.for_gm("member add", name=name[:200]))

    def present_member_named(self, name: str) -> str:
        if (member := self.member_named(name)) in self.former_members:
            name = self.members[member]
            raise Refusal(f"{name} has left the campaign.", Step.for_gm("member add", name=name))
        return member

    def played_by(self, member: str) -> list[str]:
        """The names of a member's characters."""
        return [who.name for who in self.characters.values() if who.texts.get("player") == member]

    def defined(self, kind: str, name: str) -> Definition | None:
        return self.definitions.get(kind, {}).get(fold(name))

    def moment_for(self, characters: Iterable[str], seen: Moment) -> Moment:
        """What an author had seen, but nothing older than these characters have acted under."""
        for id in characters:
            if (who := self.characters.get(id)) and who.moment != seen:
                seen = seen.no_older_than(who.moment)
        return seen
