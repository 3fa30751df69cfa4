"""Forms: how a rule system says what people can enter, to any front end."""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, NamedTuple

from ledger.game.model import Command
from ledger.game.sheets.abilities import ABILITIES
from ledger.game.state import Game

Names = Callable[[Game], Iterable[str]]
Build = Callable[..., Command]


class Ask(NamedTuple):
    """Annotates one input of a form."""

    label: str
    about: str
    names: Names | None = None  # what to offer
    long: bool = False  # text that someone may have in a file


class Form(NamedTuple):
    """`build` takes the game and then the inputs, as typed. Its docstring says what it does.

    The inputs that matter most come first, and the rest are keyword-only.
    """

    name: str
    command: type[Command]
    build: Build
    example: Mapping[str, object]

    @property
    def repeats(self) -> bool:
        return self.command.repeated is not Command.repeated


def form(title: str, command: type[Command], /, **example: object) -> Callable[[Build], Form]:
    return lambda build: Form(title, command, build, example)


def characters(game: Game) -> list[str]:
    return [who.name for who in game.characters.values() if not who.retired]


def trainers(game: Game) -> list[str]:
    return [trainer.name for trainer in game.trainers.values()]


def members(game: Game) -> list[str]:
    return list(game.members.values())


def abilities(game: Game) -> list[str]:
    return list(ABILITIES)


Who = Annotated[str, Ask("WHO", "A character.", characters)]
