"""Secret rolls: a salted commitment now, and a reveal that must match it later."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ledger.errors import Refusal
from ledger.game.dice.expression import parse
from ledger.game.dice.faces import Dice
from ledger.game.dice.rolling import Rolled, roll
from ledger.game.dice.rolls import FreeRoll
from ledger.game.model import Command, Event, Scene
from ledger.history.entry import DiceSource, Entry, Hash, canonical, hash_of
from ledger.history.rulings.commands import Reference


class Secret(Struct, frozen=True, omit_defaults=True):
    """What a secret roll's box holds. It commits to all but the note."""

    salt: str
    expression: str
    dice: DiceSource
    note: str = ""

    @property
    def commitment(self) -> str:
        return hash_of(canonical(replace(self, note="")))

    def result(self) -> Rolled:
        return roll(self.expression, Dice(self.dice.seed, self.dice.faces))


class RollInSecret(FreeRoll, frozen=True, tag="secret-roll"):
    commitment: Hash
    box: str  # the secret, encrypted for its author

    def decide(self, scene: Scene) -> Iterator[Event]:
        if self.who:
            scene.game.character(self.who)
        parse(self.expression)
        return iter(())


class RevealRoll(Reference, frozen=True, tag="reveal-roll"):
    """Its entry's dice are the secret's."""

    right = "member"
    rolls = True
    undoable = False
    expression: str
    salt: str

    def check(self, own: Entry, target: Command | None, same_member: bool) -> None:
        if not isinstance(target, RollInSecret) or not same_member:
            raise Refusal("Only the member who made a secret roll can reveal it.")
        secret = Secret(self.salt, target.expression, own.dice) if own.dice else None
        if not secret or (secret.commitment, secret.expression) != (
            target.commitment,
            self.expression,
        ):
            raise Refusal("The revealed roll is not the one that was committed to.")

    def decide(self, scene: Scene) -> Iterator[Event]:
        yield roll(self.expression, scene.dice)
