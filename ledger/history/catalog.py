"""Decoding commands and events, through a fixed table of their stored names."""

from functools import cache
from typing import Any, Union

import msgspec
from msgspec import Raw

from ledger.errors import Refusal
from ledger.game import catalog
from ledger.game.clock import TRACKS
from ledger.game.model import Command, Event
from ledger.history import members, rulings, sealed, secret

_COMMANDS: tuple[type[Command], ...] = (
    *catalog.COMMANDS,
    *(members.Found, members.RaiseFormat, members.AddMember, members.AskToJoin),
    *(members.Admit, members.Remove, members.Receipt),
    *rulings.RULINGS,
    *(rulings.Dispute, sealed.IssueChain, sealed.Answer, secret.RollInSecret, secret.RevealRoll),
)
COMMANDS = {command.stored_name(): command for command in _COMMANDS}
EVENTS: dict[str, type[Event]] = {event.stored_name(): event for event in catalog.EVENTS}
MOVES = {name: TRACKS.index(each.moves) for name, each in COMMANDS.items() if each.moves}


def read_command(kind: str, raw: Raw) -> Command | None:
    """None for a command that this format does not have, or that is not well formed."""
    try:
        command: Command | None = _decoder(COMMANDS[kind]).decode(raw) if kind in COMMANDS else None
    except msgspec.ValidationError:
        return None
    return command


def check_limits(command: Command) -> None:
    """Refuses a command that could be written, but not read back."""
    try:
        _decoder(type(command)).decode(msgspec.json.encode(command))
    except msgspec.ValidationError as error:
        expected, _, path = str(error).replace("`", "").partition(" - at $.")
        bound = expected.removeprefix("Expected ").partition(" ")[2].removeprefix("of ")
        words = bound.replace("<=", "at most").replace(">=", "at least")
        raise Refusal(f"That is past a limit: {path} must be {words}.") from None


def read_events(raw: Raw | bytes | str) -> list[Event] | None:
    try:
        events: list[Event] = _events_decoder().decode(raw)
    except msgspec.ValidationError:
        return None
    return events


@cache
def _decoder(command: type[Command]) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(command)


@cache
def _events_decoder() -> msgspec.json.Decoder[Any]:
    any_event: Any = Union[catalog.EVENTS]  # noqa: UP007 (a tuple of types has no `|` form)
    return msgspec.json.Decoder(list[any_event])
