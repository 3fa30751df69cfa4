"""Entering what a rule system offers, by the name of its form."""

from collections.abc import Mapping
from typing import NamedTuple

from commands.actor import Request, action
from commands.entering import enter, seen_by, submit_with_dice
from ledger.errors import Refusal
from ledger.game.model import Command, Exhausted
from ledger.game.names import find
from ledger.game.registry import SYSTEMS
from ledger.game.state import Game
from ledger.game.words import count
from ledger.history.catalog import unknown_to_format
from ledger.steps import Option, Phrase
from ledger.writing.rolls import LEDGERS_DICE, DiceChoice
from projections.entries import EntryView

TIMES_LIMIT = 500
Inputs = Mapping[str, object]


class Attempts(NamedTuple):
    entries: list[EntryView]
    stopped: str = ""  # why there are fewer than were asked for


@action
def act(
    request: Request, form: str, inputs: Inputs, dice: DiceChoice = LEDGERS_DICE, during: str = ""
) -> EntryView:
    command = built(request.game, form, inputs)
    if not command.rolls:
        return enter(request, command, during)
    return seen_by(request, submit_with_dice(request, command, dice, during)).view()


@action
def repeat(
    request: Request,
    form: str,
    inputs: Inputs,
    times: int,
    dice: DiceChoice = LEDGERS_DICE,
    during: str = "",
) -> Attempts:
    """Waits out limits between attempts, until the span ends. Typed faces are used in order."""
    command = built(request.game, form, inputs).repeated()
    if not 1 <= times <= TIMES_LIMIT:
        raise Refusal(Phrase("{} runs from 1 to {}.", Option("times"), TIMES_LIMIT))
    dice, ids = dice._replace(spare=True), list[str]()
    stopped, rolled = "", request.campaign.rolled
    try:
        while len(ids) < times:
            ids.append(submit_with_dice(request, command, dice, during))
            if (used := seen_by(request, ids[-1]).entry.dice) and dice.faces:
                dice = dice._replace(faces=dice.faces[len(used.faces) :])
    except Refusal as refusal:
        # A die that the ledger has rolled stands, whatever stops the next attempt.
        if not ids or not (isinstance(refusal, Exhausted) or request.campaign.rolled > rolled):
            raise
        stopped = Phrase("Stopped after {} of {}. {}", len(ids), times, refusal.reason)
    if dice.faces:
        raise Refusal(
            Phrase(
                "{} of {} would be left over after {}. Give only the dice that were used, in "
                "order.",
                *(count(len(dice.faces), "face"), Option("dice"), count(len(ids), "attempt")),
            )
        )
    return Attempts([seen_by(request, id).view() for id in ids], stopped)


def built(game: Game, name: str, inputs: Inputs) -> Command:
    known = {each.name: each for system in SYSTEMS.values() for each in system.forms}
    chosen = known.get(name) or find("action", name, known)
    if chosen.command.since > game.format:
        raise unknown_to_format(chosen.command.stored_name())
    return chosen.build(game, **inputs)
